#pragma once

// The author's words, cut down to fit beside a line or in a small box.

#include "checker/report.hpp"
#include "reports/lists.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Lines of a width that suits a box or a label.
[[nodiscard]] Strings box_lines(const std::string& text);
/// The label of an arrow that stands for so many moves, given that of the first.
[[nodiscard]] Strings or_others(Strings label, std::size_t moves);
[[nodiscard]] inline std::string in_brackets(const std::string& text) {
  return text.empty() ? "" : '(' + text + ')';
}
/// The variable that has the name of the thing which `id` places.
[[nodiscard]] const Variable& thing_of(const World& world, VariableId id);

/// "lamp" of "the lamp".
[[nodiscard]] std::string bare(std::string_view name);
/// "Hall of mists" of "the hall of mists".
[[nodiscard]] std::string as_heading(std::string_view name);

/// "loses the vase", or nothing if no subgoal is known to be lost.
[[nodiscard]] std::string loss_words(const Finding& finding);

/// "grate open", "no troll", "key".
[[nodiscard]] std::string brief_words(const World& world, const Test& test);
/// The same for conditions of which any one will do. Empty if one asks nothing.
[[nodiscard]] std::string brief_words(const World& world, const std::vector<Condition>& needs);
/// The facts of `state` that are not so in `base`, but for the room, as "has: a, b" and the like.
/// Only the variables that `shown` marks count, unless it is empty.
[[nodiscard]] Strings differences(const World& world, const State& base, const State& state,
                                  const IdVector<VariableId, bool>& shown = {});

}  // namespace clew
