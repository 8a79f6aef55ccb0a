#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "apps/play/game.hpp"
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

[[noreturn]] void refuse_save(const std::string& place, std::string_view why) {
  throw OutputError(fmt::format("{}: {}", place, why));
}

Json parse_save(const std::string& path) {
  if (path == "-") refuse_save(path, "a save must be a file");
  Diagnostics diagnostics;
  const auto file = SourceFile::read(path, diagnostics);
  if (!file) refuse_save(path, diagnostics.front().message);
  try {
    Json save = Json::parse(file->text(), [&](int depth, Json::parse_event_t, Json&) {
      if (depth > kDeepestSave) refuse_save(path, "it is not a save of clew's");
      return true;
    });
    if (save.contains(kSaveKey)) return save;
  } catch (const Json::parse_error& error) {
    const auto offset = static_cast<std::uint32_t>(std::min(error.byte, file->text().size()) - 1);
    if (seems_a_save(path))
      refuse_save(fmt::format("{}:{}", path, file->line_of({offset})),
                  "the save is damaged: its JSON breaks off here");
  } catch (const Json::exception&) {
    refuse_save(path, "the save is damaged: a number is out of range");
  }
  refuse_save(path, "it is not a save of clew's");
}

Save read_save(const std::string& path) {
  using Type = Json::value_t;
  const auto field = [&](const Json& object, const char* key, Type type) -> const Json& {
    if (!object.contains(key) || object[key].type() != type)
      refuse_save(path, fmt::format("the save is damaged: '{}' is missing or of the wrong type", key));
    return object[key];
  };
  const auto text = [&](const Json& object, const char* key) {
    return field(object, key, Type::string).get<std::string>();
  };
  const Json json = parse_save(path);
  const auto version = field(json, kSaveKey, Type::number_unsigned).get<std::uint64_t>();
  if (version > kSaveVersion)
    refuse_save(path, fmt::format("it is a save of version {}, from a later clew; this one reads version {}",
                                  version, kSaveVersion));
  if (version == 0) refuse_save(path, "the save is damaged: there is no version 0");
  const Json& world = field(json, "world", Type::object);
  Save save{text(world, "fingerprint"), text(world, "id"), text(world, "title"), text(world, "file")};
  const std::optional<std::uint64_t> seed = whole_number_in(text(json, "seed"));
  if (!seed) refuse_save(path, "the save is damaged: 'seed' is not a whole number");
  save.beginning = {*seed, field(json, "paused", Type::boolean).get<bool>()};
  for (const Json& move : field(json, "moves", Type::array))
    save.entries.push_back({text(move, "line"), field(move, "changed", Type::boolean).get<bool>()});
  return save;
}

}  // namespace

std::string stem_of(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::path whole = std::filesystem::absolute(path, ignored).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).stem();
}

Restored restore_game(const World& world, const std::string& world_path, const std::string& path) {
  const Save save = read_save(path);
  const bool is_edited = save.fingerprint != fingerprint_of(world);
  const bool is_an_edition =
      !save.id.empty() && !world.about.id.empty()
          ? save.id == world.about.id
          : (!save.title.empty() && save.title == world.about.title) || save.file == stem_of(world_path);
  if (is_edited && !is_an_edition)
    refuse_save(path, fmt::format("it is a save of another world, {}",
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
    refuse_save(path, fmt::format("the save is damaged: at move {}, {}", played + 1, *obstacle));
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
