#pragma once

// The search in memory: the graph that it builds, and the passes over that.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/explicit/explicit_search.hpp"
#include "engine/successor/key_table.hpp"
#include "engine/successor/successor_generator.hpp"
#include "graph/action_graph.hpp"
#include "graph/state_set.hpp"

namespace clew {

/// States that differ only in the low bits of their keys form a *cell*: the same inventory and flags, say,
/// in each of the rooms. Only cells are hashed. A state's id is its cell's number followed by those bits.
///
/// So the table is many times smaller than the state space and stays in cache, a long key is stored once for
/// its whole cell, and a move within a cell, such as walking, needs no lookup at all. Nothing is lost: an id
/// gives back its whole key.
class Cells {
 public:
  Cells(std::vector<Word> start, unsigned low_bits)
      : low_bits_(low_bits),
        start_(take_low_bits(start)),
        table_(start.size(), start.data(), 4 * block_for(low_bits), block_for(low_bits)) {}

  [[nodiscard]] unsigned low_bits() const { return low_bits_; }
  [[nodiscard]] std::uint32_t low_mask() const { return (1U << low_bits_) - 1; }
  [[nodiscard]] StateId start() const { return start_; }
  [[nodiscard]] std::size_t id_limit() const { return table_.ids().taken() << low_bits_; }
  /// Keys here have their low bits clear.
  [[nodiscard]] KeyTable& table() { return table_; }
  [[nodiscard]] const KeyTable& table() const { return table_; }

  /// Clears them too.
  [[nodiscard]] StateId take_low_bits(std::vector<Word>& key) const {
    return static_cast<StateId>(std::exchange(key[0], key[0] & ~Word{low_mask()}) & low_mask());
  }

 private:
  // Cells that a thread holds unused still cost their ids, so large ones are taken few at a time.
  static std::uint32_t block_for(unsigned low_bits) {
    return std::clamp((1U << 17) >> low_bits, 1U, KeyTable::kLargestBlock);
  }

  unsigned low_bits_;
  StateId start_;
  KeyTable table_;
};

/// Turns ids back into keys, for one thread.
class KeyReader {
 public:
  explicit KeyReader(const Cells& cells)
      : stored_(cells.table().key_of(KeyId{0})), key_(cells.table().words()), low_bits_(cells.low_bits()) {}

  /// Valid until the next call.
  Word* operator()(StateId id) {
    const Word* cell = stored_ + (index_of(id) >> low_bits_) * key_.size();
    key_[0] = cell[0] | (index_of(id) & ((Word{1} << low_bits_) - 1));
    for (std::size_t word = 1; word < key_.size(); ++word) key_[word] = cell[word];
    return key_.data();
  }

 private:
  const Word* stored_;
  std::vector<Word> key_;
  unsigned low_bits_;
};

/// All that a search in memory has found.
struct StateGraph {
  StateGraph(std::vector<Word> start, unsigned low_bits) : cells(std::move(start), low_bits) {}

  Cells cells;
  ActionGraph graph;
  StateSet seen;
  /// Endings among the states that were expanded.
  StateSet won;
  StateSet lost;
  std::optional<std::size_t> win_depth;
  /// Whether every state was expanded. If not, none of the last layer was.
  bool complete = false;
  Extent extent;      ///< It counts what a layer that was cut short had found, which the graph leaves out.
  ActionTally tally;  ///< Empty unless it was asked for.

  [[nodiscard]] bool is_ending(StateId id) const { return won.contains(id) || lost.contains(id); }
  /// Nothing if the search never got there. It spoils `key`.
  [[nodiscard]] std::optional<StateId> find(std::vector<Word>& key) const {
    const StateId low = cells.take_low_bits(key);
    const std::optional<KeyId> cell = cells.table().find(key.data());
    if (!cell) return std::nullopt;
    const auto id = static_cast<StateId>(index_of(*cell) << cells.low_bits() | index_of(low));
    return seen.contains(id) ? std::optional(id) : std::nullopt;
  }
};

/// The whole search. It stops early if the budget runs out, and then returns what it has.
[[nodiscard]] std::unique_ptr<StateGraph> explore(const Successors& successors, const SearchOptions& options,
                                                  Workers& workers, Budget& budget);

/// Adds to `marked` the states that lead to it, by undoing rules and not by reading the graph. So it costs in
/// proportion to what it finds, which in a world of traps is a sliver of the whole. It gives up past
/// `most_states` and returns false; what it has added is still right. `space` must be complete.
bool search_backward(const SuccessorGenerator& generator, const StateGraph& space, StateSet& marked,
                     std::size_t most_states, Budget& budget);

/// What the states that were seen have in common, and what they cost. `values` are those that they have.
[[nodiscard]] Census take_census(const SuccessorGenerator& generator, const StateGraph& space,
                                 ValueSets values);

/// Writes the layers of a graph to a checkpoint. It is empty if there is none.
using GraphSaver = std::function<void(const StateGraph&)>;

/// Answers from the graph that `generator` has `explored`.
[[nodiscard]] std::unique_ptr<StateSpace> space_of(std::unique_ptr<const SuccessorGenerator> generator,
                                                   std::unique_ptr<const StateGraph> explored,
                                                   GraphSaver saver, Workers& workers, Budget& budget);

/// A search that keeps the whole graph. Of `resources`, it uses only the checkpoint.
[[nodiscard]] std::unique_ptr<LayeredSearch> start_graph_search(const Task& task,
                                                                const SearchOptions& options,
                                                                const Resources& resources, Workers& workers,
                                                                Budget& budget);

}  // namespace clew
