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

void refuse_if_too_large(const Vault& vault, DiagnosticLog& log) {
  if (vault.rooms.size() * vault.items.size() > kMostFloors)
    log.give_up({}, "too-large",
                fmt::format("rooms times items may be at most {}", with_commas(kMostFloors)));
  if (static_cast<std::size_t>(std::ranges::count_if(vault.items, &Item::lighter)) > kMostLighters)
    log.give_up({}, "too-large", fmt::format("there may be at most {} lighters", kMostLighters));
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
  refuse_if_too_large(vault, log);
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
