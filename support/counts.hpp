#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace clew {

/// Counts of the whole world, each missing if a limit left it unknown.
struct Counts {
  std::optional<std::uint64_t> states;
  std::optional<std::uint64_t> edges;
  std::optional<std::uint64_t> win_states;
  std::optional<std::uint64_t> loss_states;
  std::optional<std::uint64_t> stuck_states;
  std::optional<std::uint64_t> doomed_states;

  bool operator==(const Counts&) const = default;
};

/// How far a search got.
struct Extent {
  std::uint64_t states = 0;
  std::uint64_t edges = 0;
  std::size_t depth = 0;
};

}  // namespace clew
