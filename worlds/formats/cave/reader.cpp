#include "worlds/formats/cave/reader.hpp"

#include "worlds/formats/cave/compile/rule_builder.hpp"
#include "worlds/formats/cave/read/loader.hpp"

namespace clew::cave {
namespace {

bool claims_text(std::string_view text) {
  const auto has_section = [&](const std::string& heading) {
    return text.starts_with(heading) || text.find('\n' + heading) != std::string_view::npos ||
           text.find('\r' + heading) != std::string_view::npos;
  };
  return has_section("motions:") && has_section("locations:");
}

World read(const Reading& reading) {
  const auto game = std::make_shared<Game>();
  game->database = load(reading.log);
  if (reading.log.failed()) return {};
  World world = Compiler(*game, reading.log).run();
  world.invariants = invariants_of(game->database);
  world.front_end = make_front_end(game);
  world.glossary = {.subgoal = "treasure", .achieved = "home"};
  return world;
}

}  // namespace

Format format() {
  return {.name = "cave",
          .title = "Open Adventure's database",
          .help = "Colossal Cave (.yaml)",
          .help_for_many = "Colossal Cave (.yaml)",
          .extensions = {".yaml", ".yml"},
          .claims_text = claims_text,
          .read = read,
          .starter = "worlds/formats/cave/starter/cave.yaml"};
}

}  // namespace clew::cave
