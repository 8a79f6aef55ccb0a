#pragma once

#include <cstdint>

#include "worlds/world.hpp"

namespace clew::testing {

struct ModelShape {
  unsigned variables = 6;
  unsigned actions = 14;
  /// Variables that change along with others: they make keys long without adding states.
  unsigned echoes = 0;
  /// Whether to use chance, counters, copies, steps with conditions and steps after every move.
  bool everything = true;
};

/// The requirement for a random number below 100.
inline Requirement requirement_for(unsigned percentile) {
  if (percentile < 30) return Requirement::ending;
  return percentile < 65 ? Requirement::win_or_loss : Requirement::win;
}

/// The same seed gives the same model.
World random_model(std::uint64_t seed, ModelShape shape);

}  // namespace clew::testing
