#include "worlds/formats/halfstreet/reader.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/game.hpp"
#include "worlds/formats/halfstreet/read/loader.hpp"

namespace clew::halfstreet {
namespace {

namespace fs = std::filesystem;

// Each item can lie in each room, and that is a variable.
constexpr std::size_t kMostFloors = 250'000;
constexpr std::size_t kMostLighters = 32;

void add_endings(const Game& game, World& world) {
  const Vault& vault = game.vault;
  std::vector<const Finale*> finales;
  for (const Finale& finale : vault.finales) finales.push_back(&finale);
  std::map<std::string_view, std::size_t> ranks;
  for (const Name& name : vault.priority) ranks.try_emplace(name.id, ranks.size());
  std::ranges::stable_sort(finales, {}, [&](const Finale* finale) {
    const auto rank = ranks.find(finale->name.id);
    return rank != ranks.end() ? rank->second : ranks.size();
  });
  for (const Finale* finale : finales) {
    Ending ending{.id = finale->name.id,
                  .won = true,
                  .epilogue = world.epilogues.add({.text = finale->text}),
                  .source = finale->name.at};
    for (const Setting& flag : finale->flags) {
      ending.when.push_back(game.layout.flag(flag.key).is(flag.value, flag.at));
      if (std::holds_alternative<Datum::List>(flag.value.value))
        ending.why_never = "it wants " + in_quotes(flag.key) + " to be a list, which equals nothing";
    }
    if (!ranks.contains(ending.id)) ending.why_never = "it is not in the 'endingPriority' of game.md";
    if (!ending.why_never.empty()) ending.when = {among(game.layout.room, {}, ending.source)};
    if (ending.when.empty()) ending.when = {equals(*game.layout.begun, 1, ending.source)};
    world.endings.push_back(std::move(ending));
  }
  world.endings_are_neutral = true;
}

/// The first two may be missing.
std::vector<std::string> files_in(const std::string& folder, Budget* budget) {
  std::vector<std::string> places{"game.md", "parser.md"};
  std::error_code ignored;
  for (const char* place : {"ui.md", "messages.md", "mechanics/light.md", "mechanics/resolve.md"}) {
    if (fs::exists(fs::symlink_status(fs::path(folder) / place, ignored))) places.emplace_back(place);
  }
  for (const std::string kind : {"rooms", "items", "encounters", "endings", "actions"}) {
    std::vector<std::string> found;
    std::error_code failure;
    for (fs::directory_iterator entry(fs::path(folder) / kind, failure);
         !failure && entry != fs::directory_iterator() &&
         places.size() + found.size() <= Format::Folder::kMostFiles;
         entry.increment(failure)) {
      if (budget != nullptr) budget->require();
      const std::string name = entry->path().filename();
      if (name.ends_with(".md") && !name.starts_with('.') && !entry->is_directory(ignored))
        found.push_back(kind + '/' + name);
    }
    // A folder that cannot be listed must not pass for an empty one: reading it as a file gives the error.
    if (failure && failure != std::errc::no_such_file_or_directory && failure != std::errc::not_a_directory)
      found = {kind};
    std::ranges::sort(found);
    extend(places, found);
  }
  return places;
}

World read(const Reading& reading) {
  DiagnosticLog& log = reading.log;
  Vault vault = load_vault(reading.places, log);
  log.limit(vault.rooms.size() * vault.items.size(), kMostFloors, {}, "rooms times items may be at most {}");
  log.limit(static_cast<std::size_t>(std::ranges::count_if(vault.items, &Item::lighter)), kMostLighters, {},
            "there may be at most {} lighters");
  check_references(vault, log);
  if (log.failed()) return {};
  fill_gaps(vault);
  World world;
  world.prose = vault.prose;
  world.about = vault.about;
  const auto game = std::make_shared<const Game>(std::move(vault), world, log);
  add_endings(*game, world);
  world.front_end = game;
  return world;
}

/// The one guard that a vault can write is a lock on an exit: one item, or one flag.
class LockPatcher final : public Patcher {
 public:
  explicit LockPatcher(const World& world)
      : world_(world), vault_(static_cast<const Game&>(*world.front_end).vault), flags_(lock_flags(vault_)) {}

  std::optional<Patch> guard(ActionId action, const Condition& tests) override {
    if (tests.size() != 1 || tests[0].negated) return std::nullopt;
    const Variable& key = world_.variables[tests[0].variable];
    const Value opening = key.is_thing() ? carried_value(world_, tests[0].variable) : 1;
    const bool can_lock = key.is_thing() || (key.role == Role::flag && flags_.contains(key.id));
    // Between quotes, such an id would need an escape, or be taken for a link.
    if (!can_lock || tests[0].values != std::vector{opening} ||
        key.id.find_first_of("\"\\]|`") != std::string::npos || printable(key.id) != key.id)
      return std::nullopt;
    const Span at = world_.actions[action].source;
    for (const Room& room : vault_.rooms) {
      for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
        const std::optional<Exit>& exit = room.exits.at(direction);
        if (exit && !exit->lock && exit->key && exit->to.at.file == at.file &&
            exit->to.at.offset == at.offset)
          return lock(*exit->key, "NSEWUD"[direction], key);
      }
    }
    return std::nullopt;
  }

 private:
  /// Whether the value of a field on line `number` may go on below it.
  static bool goes_on(const SourceFile& file, std::uint32_t number, std::size_t indent) {
    while (++number <= file.line_count()) {
      const std::string_view line = file.text(file.line(number));
      if (!trimmed(line).empty())
        return line.find_first_not_of(' ') > indent || trimmed(line).starts_with('#');
    }
    return false;
  }

  [[nodiscard]] std::optional<Patch> lock(Span field, char direction, const Variable& key) const {
    const SourceFile& file = world_.sources[field.file];
    const std::uint32_t number = file.line_of(field);
    const Span line = file.line(number);
    const std::string_view indent = file.text(line).substr(0, field.offset - line.offset);
    if (indent.find_first_not_of(' ') != std::string_view::npos) return std::nullopt;
    const std::string requires_line =
        fmt::format(fmt::runtime(key.is_thing() ? "exit{}Requires: \"[[{}]]\"" : "exit{}Requires: \"{}\""),
                    direction, key.id);
    const std::string text_line =
        fmt::format("exit{}LockedText: You are not ready to go that way.", direction);
    const std::uint32_t end = line.offset + line.length;
    const char* const newline = file.text().substr(end).starts_with("\r\n") ? "\r\n" : "\n";
    const std::string lines = fmt::format("{0}{1}{2}{0}{3}", indent, requires_line, newline, text_line);
    const bool is_above = goes_on(file, number, indent.size());
    return Patch{
        fmt::format("add the lines `{}` and `{}` {} `exit{}`{}, line {} of {}", requires_line, text_line,
                    is_above ? "above" : "below", direction, indent.empty() ? "" : " and indented like it",
                    number, file.path()),
        {{{is_above ? line.offset : end, 0, field.file}, is_above ? lines + newline : newline + lines}}};
  }

  const World& world_;
  const Vault& vault_;
  std::set<std::string> flags_;
};

std::unique_ptr<Patcher> make_patcher(const World& world) { return std::make_unique<LockPatcher>(world); }

}  // namespace

Format format() {
  return {.name = "halfstreet",
          .title = "Halfstreet",
          .noun = "vault",
          .help = "a Halfstreet vault (a folder)",
          .help_for_many = "Halfstreet vaults (folders)",
          .folder = Format::Folder{"game.md", files_in},
          .read = read,
          .make_patcher = make_patcher,
          .starter = "worlds/formats/halfstreet/starter/"};
}

}  // namespace clew::halfstreet
