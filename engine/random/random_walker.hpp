#pragma once

#include "engine/random/compiled_walks.hpp"

namespace clew {

/// Walks any world on keys, many runs abreast. They reach `sink` as they end.
void walk_in_batches(const CompiledWalks& walks, Runs runs, WalkSink& sink);

/// Does the same for a small world, with all its walks written out, so that a move is one multiplication and
/// one load. The interpreter is at its fastest on such a world, and a guard table cannot beat it twenty times
/// over. Empty if the world is not small. Finding that out takes a few milliseconds.
[[nodiscard]] std::function<void(Runs, WalkSink&)> tabulate(const CompiledWalks& walks);

/// Gives just the walks of walk_plainly(), but fast.
class RandomWalker {
 public:
  /// `rules` must outlive this.
  explicit RandomWalker(const WalkRules& rules) : walks_(rules) {}

  /// Calls `take(run, walk)` for each of the `count` runs from `first`, in any order. Safe from any thread.
  void walk(std::uint64_t seed, std::uint64_t first, std::uint64_t count, const WalkSink::Take& take) const {
    WalkSink sink(walks_, take);
    const Runs runs{seed, first, count};
    walk_by_table_ ? walk_by_table_(runs, sink) : walk_in_batches(walks_, runs, sink);
  }

 private:
  CompiledWalks walks_;
  std::function<void(Runs, WalkSink&)> walk_by_table_ = tabulate(walks_);
};

}  // namespace clew
