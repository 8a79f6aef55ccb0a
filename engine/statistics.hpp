#pragma once

// What a search counted and what it cost, as plain data that an engine fills in and a report prints.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/count.hpp"

namespace clew {

/// Counts of the whole world, each missing if a limit or a reduction left it unknown.
struct Counts {
  std::optional<Count> states;
  std::optional<Count> edges;
  std::optional<Count> win_states;
  std::optional<Count> loss_states;
  std::optional<Count> stuck_states;
  std::optional<Count> doomed_states;

  /// What the counts of a reduced task say of the whole: only that there are none.
  [[nodiscard]] Counts of_zeros() const {
    const auto if_none = [](const std::optional<Count>& count) { return count == 0U ? count : std::nullopt; };
    return {{}, {}, if_none(win_states), if_none(loss_states), if_none(stuck_states), if_none(doomed_states)};
  }

  bool operator==(const Counts&) const = default;
};

/// How far a search got, state by state.
struct Extent {
  std::uint64_t states = 0;
  std::uint64_t edges = 0;
  std::size_t depth = 0;
};

/// A world of up to this many states always gets its counts and its shortest traces, whatever they cost.
inline constexpr std::uint64_t kCountableStates = std::uint64_t{1} << 27;

/// How full a hash table is. Of a large one, the keys are a sample.
struct TableUse {
  std::uint64_t slots = 0;
  std::uint64_t bytes = 0;
  std::uint64_t slots_sampled = 0;
  std::vector<std::uint64_t> keys_by_probes;  ///< Keys found in the first line read, the second, and so on.
};

struct SearchCost {
  std::size_t key_bits = 0;
  std::size_t key_words = 0;
  unsigned cell_bits = 0;
  TableUse table;
  std::uint64_t probed_bytes = 0;  ///< All that looking up a state may read.
  std::uint64_t state_bytes = 0;   ///< The table, the keys, and all else that grows with the states.
  std::uint64_t edge_bytes = 0;
  std::vector<std::uint64_t> frontier;  ///< States by depth.
};

struct DiagramCost {
  std::size_t levels = 0;
  std::uint64_t nodes = 0;  ///< Of the reachable states.
  std::uint64_t nodes_made = 0;
};

/// Of an explicit search that kept no graph. Sums are over all ranks.
struct ExternalCost {
  std::vector<std::string> steps;  ///< Of "edges", "keys", "tree" and "disk", those that it took.
  std::uint64_t disk_bytes = 0;    ///< The most that was spilled at once.
  std::uint64_t bytes_sent = 0;
  std::vector<std::uint64_t> peak_bytes;  ///< By rank.
  std::uint64_t states_restored = 0;      ///< From a checkpoint.
};

}  // namespace clew
