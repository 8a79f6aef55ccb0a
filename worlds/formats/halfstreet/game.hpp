#pragma once

#include "worlds/front_end.hpp"
#include "worlds/formats/halfstreet/actions.hpp"

namespace clew::halfstreet {

/// A vault, and how it lies in its model.
class Game final : public FrontEnd {
 public:
  /// Gives `model` its variables and actions. Throws OutOfBudget.
  Game(Vault source, Model& model, const Complaints& limits)
      : vault(std::move(source)),
        layout(vault, model, limits),
        naming(layout, model, limits),
        pending(add_actions(layout, naming, model, limits)) {}

  [[nodiscard]] std::unique_ptr<Session> begin(const Model& model) const override;

  const Vault vault;
  const Layout layout;
  const Naming naming;
  const Pending pending;
};

}  // namespace clew::halfstreet
