#pragma once

#include "worlds/front_end.hpp"
#include "worlds/halfstreet/actions.hpp"

namespace clew::halfstreet {

/// A vault, and how it lies in its model.
class Game final : public FrontEnd {
 public:
  /// Gives `model` its variables and actions.
  Game(Vault source, Model& model)
      : vault(std::move(source)),
        layout(vault, model),
        naming(layout, model),
        pending(add_actions(layout, naming, model)) {}

  [[nodiscard]] std::unique_ptr<Session> begin(const Model& model) const override;

  const Vault vault;
  const Layout layout;
  const Naming naming;
  const Pending pending;
};

}  // namespace clew::halfstreet
