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
  Game(Vault source, World& world, DiagnosticLog& log)
      : vault(std::move(source)),
        layout(lay_out(vault, world, log)),
        memory(add_actions(layout, world, log)) {}

  [[nodiscard]] std::unique_ptr<Session> begin(const World& world) const override;

  const Vault vault;
  const Layout layout;
  const ParserMemory memory;
};

/// For a world whose front end is a Game.
[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const World& world);

}  // namespace clew::halfstreet
