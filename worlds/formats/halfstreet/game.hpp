#pragma once

#include "worlds/formats/halfstreet/compile/rules.hpp"
#include "worlds/front_end.hpp"
#include "worlds/patcher.hpp"
#include "worlds/world.hpp"

namespace clew::halfstreet {

/// What the model keeps of the parser's memory.
struct ParserMemory {
  struct Attack {
    Value value;
    Command command;
    Condition offered;
  };

  Pronoun it;
  std::optional<VariableId> question;  ///< For a command that has been begun and takes another line.
  std::vector<Attack> attacks;         ///< Among its values.
};

/// Gives `world` an action for each line that can change the state, unless another does the same; the
/// features that they should meet; and what that assumes.
[[nodiscard]] ParserMemory add_actions(const Layout& layout, World& world, DiagnosticLog& log);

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

}  // namespace clew::halfstreet
