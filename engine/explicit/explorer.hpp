#pragma once

// The search in memory: the graph that it builds, and the passes over that.

#include <memory>
#include <optional>

#include "engine/explicit/cells.hpp"
#include "engine/explicit/explicit_search.hpp"
#include "engine/successor/successor_generator.hpp"
#include "graph/action_graph.hpp"
#include "graph/state_set.hpp"

namespace clew {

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
    const std::optional<StateId> id = cells.find(key);
    return id && seen.contains(*id) ? id : std::nullopt;
  }
};

class Expander;

/// Breadth-first search from the task's start, on all workers.
class Explorer {
 public:
  /// All but `options` must outlive this.
  Explorer(const Successors& successors, SearchOptions options, Workers& workers, Budget& budget);
  ~Explorer();

  /// Only layers that have been expanded are in its graph yet.
  [[nodiscard]] const StateGraph& found() const { return *found_; }
  /// These three are as for LayeredSearch.
  [[nodiscard]] Extent extent() const {
    return {placed_, found_->graph.edge_count(), found_->graph.layer_count()};
  }
  [[nodiscard]] bool expand_layer();
  [[nodiscard]] std::unique_ptr<StateGraph> finish();

 private:
  void start(unsigned low_bits);
  [[nodiscard]] std::vector<Range> pieces_of_layer() const;
  [[nodiscard]] bool expand_pieces();
  [[nodiscard]] std::size_t states_found() const;
  [[nodiscard]] bool place_found();
  void make_room(std::size_t states);
  [[nodiscard]] Stop grow_cells();
  void grow_sets(std::size_t cells);

  const Successors& successors_;
  SearchOptions options_;
  Workers& workers_;
  Budget& budget_;
  std::unique_ptr<StateGraph> found_;
  std::vector<Expander> expanders_;
  Range layer_;  ///< The positions that are next to be expanded.
  std::size_t placed_ = 0;
  std::size_t room_ = 0;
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

/// A search that keeps the whole graph, and then answers from it. Of `resources`, it uses only the
/// checkpoint.
[[nodiscard]] std::unique_ptr<LayeredSearch> start_graph_search(const Task& task,
                                                                const SearchOptions& options,
                                                                const Resources& resources, Workers& workers,
                                                                Budget& budget);

}  // namespace clew
