#pragma once

// The keys of the messages for commands that the model has no rule for.

#include <string_view>

#include "worlds/formats/cave/play/dwarves.hpp"
#include "worlds/formats/cave/play/playthrough.hpp"

namespace clew::cave {

/// Empty if there is nothing more particular to say than the verb's own message.
[[nodiscard]] std::string_view why_refused(const Playthrough& play, const Dwarves& dwarves,
                                           std::string_view verb, std::string_view object);

[[nodiscard]] std::string_view why_no_way(std::string_view motion);

}  // namespace clew::cave
