#pragma once

// The author's words, cut down to fit beside a line or in a small box.

#include <string>
#include <string_view>
#include <vector>

#include "checker/report.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Those that are not empty, joined.
[[nodiscard]] std::string spaced(std::vector<std::string> words, std::string_view separator = " ");

/// "lamp" of "the lamp".
[[nodiscard]] std::string bare(std::string_view name);
/// "Hall of mists" of "the hall of mists".
[[nodiscard]] std::string as_heading(std::string_view name);

/// "loses the vase", or nothing if no prize is known to be lost.
[[nodiscard]] std::string loss_words(const Finding& finding);

/// "grate open", "no troll", "key".
[[nodiscard]] std::string brief_words(const World& world, const Test& test);
/// The same for conditions of which any one will do. Empty if one asks nothing.
[[nodiscard]] std::string brief_words(const World& world, const std::vector<Condition>& needs);

}  // namespace clew
