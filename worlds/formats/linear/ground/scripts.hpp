#pragma once

// A scripted game reads the player's actions from a table, by a rule such as
//
//     next : tick * cur N * nth_act N A -o {cur_act A * cur (s N)}.

#include "support/budget.hpp"
#include "worlds/formats/linear/program.hpp"
#include "worlds/formats/linear/script_table.hpp"

namespace clew::linear {

/// Marks the rules that read a script, and says how its table is written; nothing if there is none.
///
/// With `player_input`, only rules that make that predicate count. Each is replaced by one rule for each
/// action that there is, which reads no table. Throws Refusal if that cannot be done.
std::optional<Script> find_script(Program& program, const std::optional<std::string>& player_input,
                                  Budget& budget);

}  // namespace clew::linear
