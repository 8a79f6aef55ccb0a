#pragma once

// Bars made of characters. Each result has its own, so that they need no colour.

#include <cstddef>
#include <string>
#include <vector>

#include "reports/simulation/digest.hpp"
#include "reports/terminal.hpp"

namespace clew::simulation {

/// A full bar takes `width` cells.
void add_bar(Terminal& out, const std::vector<Segment>& bar, std::size_t width);
/// What the character of each result that has a name stands for.
void add_legend(Terminal& out, const ByResult<std::string>& names);
void add_histogram(Terminal& out, const Histogram& histogram, std::size_t indent);

}  // namespace clew::simulation
