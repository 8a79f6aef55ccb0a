#include "worlds/formats/cave/reader.hpp"

#include "worlds/formats/cave/game.hpp"
#include "worlds/formats/cave/read/invariants.hpp"
#include "worlds/formats/cave/read/loader.hpp"

namespace clew::cave {
namespace {

bool has_section(std::string_view text, std::string_view heading) {
  for (std::size_t at = text.find(heading); at != std::string_view::npos; at = text.find(heading, at + 1)) {
    if (at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r') return true;
  }
  return false;
}

class IdlePatcher final : public Patcher {
 public:
  std::optional<Patch> guard(ActionId /*action*/, const Condition& /*tests*/) override {
    return std::nullopt;
  }
  std::optional<Patch> disarm(ActionId /*action*/) override { return std::nullopt; }
};

}  // namespace

bool claims_path(std::string_view path) { return path.ends_with(".yaml") || path.ends_with(".yml"); }

bool claims_text(std::string_view text) {
  return has_section(text, "motions:") && has_section(text, "locations:");
}

std::optional<World> read(SourceFile file, const ReadOptions& options, Diagnostics& diagnostics) {
  Complaints complaints(file, options.budget);
  std::optional<World> world;
  try {
    if (auto database = load(complaints)) {
      const auto game = std::make_shared<Game>();
      game->database = std::move(*database);
      world = compile(*game, complaints);
      world->invariants = invariants_of(game->database);
      world->front_end = make_front_end(game);
    }
  } catch (const Complaints::GaveUp&) {
    world.reset();
  }
  complaints.hand_over(diagnostics);
  if (complaints.failed()) return std::nullopt;
  if (world) world->sources.push_back(std::move(file));
  return world;
}

std::unique_ptr<Patcher> make_patcher(const World& /*model*/) { return std::make_unique<IdlePatcher>(); }

}  // namespace clew::cave
