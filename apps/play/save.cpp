#include "apps/play/save.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "reports/json_values.hpp"
#include "support/numbers.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::play {
namespace {

constexpr const char* kSaveKey = "clew_save";
constexpr std::uint64_t kSaveVersion = 1;
constexpr int kDeepestSave = 16;

struct Save {
  std::string fingerprint;
  std::string id;
  std::string title;
  std::string file;
  Beginning beginning;
  std::vector<Entry> entries;
};

class SaveReader {
 public:
  explicit SaveReader(const std::string& path) : path_(path) {}

  [[nodiscard]] Save read() const {
    const Json save = parse();
    if (!save.is_object() || !save.contains(kSaveKey)) refuse("it is not a save of clew's");
    const auto version = field(save, kSaveKey, Json::value_t::number_unsigned).get<std::uint64_t>();
    if (version > kSaveVersion)
      refuse(fmt::format("it is a save of version {}, from a later clew; this one reads version {}", version,
                         kSaveVersion));
    if (version == 0) refuse("the save is damaged: there is no version 0");
    const Json& about = field(save, "world", Json::value_t::object);
    Save result{text(about, "fingerprint"),
                text(about, "id"),
                text(about, "title"),
                text(about, "file"),
                {seed_of(text(save, "seed")), truth(save, "paused")},
                {}};
    for (const Json& move : field(save, "moves", Json::value_t::array))
      result.entries.push_back({text(move, "line"), truth(move, "changed")});
    return result;
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw OutputError(fmt::format("{}: {}", path_, why));
  }

 private:
  [[nodiscard]] Json parse() const {
    Diagnostics diagnostics;
    if (path_ == "-") refuse("a save must be a file");
    const auto file = SourceFile::read(path_, diagnostics);
    if (!file) refuse(diagnostics.front().message);
    try {
      return Json::parse(file->text(), [this](int depth, Json::parse_event_t, Json&) {
        if (depth > kDeepestSave) refuse("it is not a save of clew's");
        return true;
      });
    } catch (const Json::parse_error& error) {
      if (!seems_a_save(path_)) refuse("it is not a save of clew's");
      const std::size_t offset = std::min(error.byte, file->text().size()) - 1;
      throw OutputError(fmt::format("{}:{}: the save is damaged: its JSON breaks off here", path_,
                                    file->line_of({static_cast<std::uint32_t>(offset)})));
    } catch (const Json::exception&) {
      refuse("the save is damaged: a number is out of range");
    }
  }

  const Json& field(const Json& object, const char* key, Json::value_t type) const {
    if (!object.is_object() || !object.contains(key) || object[key].type() != type)
      refuse(fmt::format("the save is damaged: '{}' is missing or of the wrong type", key));
    return object[key];
  }
  std::string text(const Json& object, const char* key) const {
    return field(object, key, Json::value_t::string).get<std::string>();
  }
  bool truth(const Json& object, const char* key) const {
    return field(object, key, Json::value_t::boolean).get<bool>();
  }
  [[nodiscard]] std::uint64_t seed_of(const std::string& digits) const {
    if (const auto seed = whole_number_in(digits)) return *seed;
    refuse("the save is damaged: 'seed' is not a whole number");
  }

  const std::string& path_;
};

bool is_an_edition_of(const Save& save, const World& world, const std::string& world_path) {
  if (!save.id.empty() && !world.about.id.empty()) return save.id == world.about.id;
  return (!save.title.empty() && save.title == world.about.title) || save.file == stem_of(world_path);
}

}  // namespace

std::string stem_of(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::path whole = std::filesystem::absolute(path, ignored).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).stem();
}

Restored restore_game(const World& world, const std::string& world_path, const std::string& path) {
  const SaveReader reader(path);
  const Save save = reader.read();
  const bool is_edited = save.fingerprint != fingerprint_of(world);
  if (is_edited && !is_an_edition_of(save, world, world_path))
    reader.refuse(fmt::format("it is a save of another world, {}",
                              in_quotes(save.title.empty() ? save.file : save.title)));
  Restored restored{Game(world, save.beginning), "", true};
  std::size_t played = 0;
  std::optional<std::string> obstacle;
  for (; played < save.entries.size(); ++played) {
    const Entry& entry = save.entries[played];
    obstacle = restored.game.enter(entry.line);
    if (obstacle) break;
    if (!entry.changed || restored.game.entries().back().changed) continue;
    obstacle = fmt::format("{} no longer does anything", in_quotes(entry.line));
    if (restored.game.entries().back().is_understood) restored.game.undo();
    break;
  }
  (void)restored.game.take_told();
  restored.is_whole = !obstacle;
  if (obstacle && !is_edited)
    reader.refuse(fmt::format("the save is damaged: at move {}, {}", played + 1, *obstacle));
  if (is_edited) {
    restored.notice = "The world or its goals have changed since this save. ";
    restored.notice += obstacle ? fmt::format("Only {} of its {} could be played: {}.", played,
                                              counted(save.entries.size(), "move"), *obstacle)
                                : "All of its moves could still be played.";
  }
  return restored;
}

void require_replaceable(const World& world, const std::string& world_path, const std::string& path) {
  if (path == "-") throw OutputError("a save must be a file");
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored) || std::filesystem::is_empty(path, ignored)) return;
  try {
    if (!restore_game(world, world_path, path).is_whole)
      throw OutputError(fmt::format("{}: it holds moves that this edition of the world cannot play", path));
  } catch (const OutputError& error) {
    throw OutputError(fmt::format("will not overwrite {}", error.what()));
  }
}

void save_game(const Game& game, const std::string& world_path, const std::string& path) {
  const World& world = game.world();
  require_replaceable(world, world_path, path);
  const auto entry_json = [](const Entry& entry) {
    return Json{{"line", entry.line}, {"changed", entry.changed}};
  };
  const Json save{{kSaveKey, kSaveVersion},
                  {"world",
                   {{"fingerprint", fingerprint_of(world)},
                    {"id", world.about.id},
                    {"title", world.about.title},
                    {"file", stem_of(world_path)}}},
                  {"seed", std::to_string(game.beginning().seed)},
                  {"paused", game.beginning().is_paused},
                  {"moves", list(game.entries(), entry_json)}};
  write_whole(path, save.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

bool seems_a_save(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  Diagnostics ignored;
  const auto file = SourceFile::read(path, ignored);
  return file && trimmed(file->text()).starts_with('{') &&
         file->text().find(fmt::format("\"{}\"", kSaveKey)) != std::string_view::npos;
}

}  // namespace clew::play
