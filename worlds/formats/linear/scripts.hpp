#pragma once

// A scripted game reads the player's actions from a table, by a rule such as
//
//     next : tick * cur N * nth_act N A -o {cur_act A * cur (s N)}.

#include "support/budget.hpp"
#include "worlds/formats/linear/program.hpp"
#include "worlds/model/trace.hpp"
#include "worlds/world.hpp"

namespace clew::linear {

/// How a program writes a table of the player's actions: `nth_act (s z) 'wave`. It is its world's `native`.
struct Script {
  std::string table = "nth_act";
  std::string first = "z";
  std::string successor = "s";
  bool has_step_first = true;
  std::map<ActionId, std::string> entries;  ///< Of the actions that the table chooses.
};

/// Marks the rules that read a script, and says how its table is written; nothing if there is none.
///
/// With `player_input`, only rules that make that predicate count. Each is replaced by one rule for each
/// action that there is, which reads no table. Throws Refusal if that cannot be done.
std::optional<Script> find_script(Program& program, const std::optional<std::string>& player_input,
                                  Budget& budget);

/// The player's actions in `trace`, as a Celf table. If the world has no script of its own, every move is an
/// action, and the declarations come with it. `what` is for a comment.
[[nodiscard]] std::string as_celf_script(const World& world, const Trace& trace, std::string_view what);

}  // namespace clew::linear
