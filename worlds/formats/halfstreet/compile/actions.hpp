#pragma once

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

/// What the model keeps of the parser's memory.
struct ParserMemory {
  Pronoun it;
  Pending pending;
};

/// Gives `world` an action for each line that can change the state, unless another does the same; the
/// features that they should meet; and what that assumes.
[[nodiscard]] ParserMemory add_actions(const Layout& layout, World& world, DiagnosticLog& log);

}  // namespace clew::halfstreet
