#pragma once

#include "worlds/formats/halfstreet/compile/actions.hpp"
#include "worlds/front_end.hpp"
#include "worlds/model/world.hpp"
#include "worlds/patcher.hpp"

namespace clew::halfstreet {

/// A vault, and how it lies in its model.
class Game final : public FrontEnd {
 public:
  /// Gives `world` its variables and actions. Throws OutOfBudget.
  Game(Vault source, World& world, const DiagnosticLog& limits)
      : vault(std::move(source)),
        layout(vault, world, limits),
        naming(layout, world, limits),
        pending(add_actions(layout, naming, world, limits)) {}

  [[nodiscard]] std::unique_ptr<Session> begin(const World& world) const override;

  const Vault vault;
  const Layout layout;
  const Naming naming;
  const Pending pending;
};

/// For a world whose front end is a Game.
[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const World& world);

}  // namespace clew::halfstreet
