#pragma once

// What a search cost, as plain data that an engine fills in and a report prints.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clew {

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
struct LeanCost {
  std::vector<std::string> steps;  ///< Of "edges", "keys", "tree" and "disk", those that it took.
  std::uint64_t disk_bytes = 0;    ///< The most that was spilled at once.
  std::uint64_t bytes_sent = 0;
  std::vector<std::uint64_t> peak_bytes;  ///< By rank.
  std::uint64_t states_restored = 0;      ///< From a checkpoint.
};

/// A stretch of a run, in seconds from its start.
struct Interval {
  double begin = 0;
  double end = 0;
};

}  // namespace clew
