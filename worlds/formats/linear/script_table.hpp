#pragma once

#include <map>
#include <string>
#include <string_view>

#include "worlds/model/trace.hpp"
#include "worlds/model/world.hpp"

namespace clew::linear {

/// How a program writes a table of the player's actions: `nth_act (s z) 'wave`. It is its world's `native`.
struct Script {
  std::string table = "nth_act";
  std::string first = "z";
  std::string successor = "s";
  bool has_step_first = true;
  std::map<ActionId, std::string> entries;  ///< Of the actions that the table chooses.
};

/// The player's actions in `trace`, as a Celf table. If the world has no script of its own, every move is an
/// action, and the declarations come with it. `what` is for a comment.
[[nodiscard]] std::string as_celf_script(const World& world, const Trace& trace, std::string_view what);

}  // namespace clew::linear
