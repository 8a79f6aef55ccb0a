#pragma once

#include "worlds/formats/halfstreet/compile/naming.hpp"
#include "worlds/formats/halfstreet/compile/rules.hpp"
#include "worlds/model/world.hpp"

namespace clew::halfstreet {

/// The variable for a command that has been begun and takes another line, and the attacks among its values.
struct Pending {
  struct Attack {
    Value value;
    Command command;
    Condition offered;
  };

  std::optional<VariableId> variable;
  std::vector<Attack> attacks;
};

/// Gives `world` an action for each line that can change the state, unless another does the same, and the
/// features that they should meet.
[[nodiscard]] Pending add_actions(const Layout& layout, const Naming& naming, World& world,
                                  const DiagnosticLog& limits);

}  // namespace clew::halfstreet
