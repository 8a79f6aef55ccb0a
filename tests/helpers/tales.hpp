#pragma once

#include <string>

#include "checker/checker.hpp"
#include "worlds/world.hpp"

namespace clew::testing {

/// A whole Lantern file around `body`, which gives `rooms` and `things`. It starts in 'a', and is won by
/// the flag 'won'. The body's first line is line 1.
std::string tale(const std::string& body);

/// Throws if the text is refused.
World read_tale(const std::string& text);
/// Leaves out the warning that nothing sets the win flag, which most tiny tales would draw.
Diagnostics diagnostics_of(const std::string& text);
Report check_tale(const std::string& body, Request request = {});

}  // namespace clew::testing
