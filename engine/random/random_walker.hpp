#pragma once

#include <memory>

#include "engine/random/compiled_walks.hpp"

namespace clew {

/// Walks any world on keys, many runs abreast. They reach `sink` as they end.
void walk_in_batches(const CompiledWalks& walks, Runs runs, WalkSink& sink);

/// All the walks of a small world, written out, so that a move is one multiplication and one load. The
/// interpreter is at its fastest on such a world, and a guard table cannot beat it twenty times over.
struct WalkTable;
/// Null if the world is not small. Finding that out takes a few milliseconds.
[[nodiscard]] std::shared_ptr<const WalkTable> tabulate(const CompiledWalks& walks);
void walk_by_table(const WalkTable& table, const CompiledWalks& walks, Runs runs, WalkSink& sink);

/// Gives just the walks of walk_plainly(), but fast.
class RandomWalker {
 public:
  /// `rules` must outlive this.
  explicit RandomWalker(const WalkRules& rules) : walks_(rules), table_(tabulate(walks_)) {}

  /// Calls `take(run, walk)` for each of the `count` runs from `first`, in any order. Safe from any thread.
  void walk(std::uint64_t seed, std::uint64_t first, std::uint64_t count, const WalkSink::Take& take) const {
    WalkSink sink(walks_, take);
    const Runs runs{seed, first, count};
    table_ ? walk_by_table(*table_, walks_, runs, sink) : walk_in_batches(walks_, runs, sink);
  }

 private:
  CompiledWalks walks_;
  std::shared_ptr<const WalkTable> table_;
};

}  // namespace clew
