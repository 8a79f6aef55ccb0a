#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "worlds/model/trace.hpp"

namespace clew {

/// A state that a search has met, and the move by which it first did. The first visit is of the start.
template <class Place>
struct Visit {
  const Place* place;
  std::size_t parent;
  Choice choice;
};

/// The moves from the start to the visit at `position`.
template <class Place>
[[nodiscard]] Trace trace_to(const std::vector<Visit<Place>>& visits, std::size_t position) {
  Trace trace;
  for (; position != 0; position = visits[position].parent) trace.push_back(visits[position].choice);
  std::ranges::reverse(trace);
  return trace;
}

}  // namespace clew
