#pragma once

// This folder has algorithms on graphs, and knows no task. reverse_reach and paths work on the graph below,
// which the explicit engine fills in; components is for small graphs, and markov for those whose edges have
// chances.
//
// Its terms:
//   ActionGraph  every state found and every edge between them, without labels
//   position     a state's place in the list of all, layer after layer; rows are found by it, and name ids
//   layer        the states at one distance from the start, as a list of Runs
//   Run          consecutive positions whose rows lie end to end
//   row          the targets of one state's edges, in the order of the task's actions
//   EdgeStore    the memory that one thread writes its rows into; the graph ends up owning it

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/state_set.hpp"
#include "support/budget.hpp"
#include "support/number_supply.hpp"
#include "support/pages.hpp"
#include "support/workers.hpp"

namespace clew {

struct Run {
  static constexpr std::uint32_t kLongest = 256;

  Range positions;
  /// Null if the search stopped before these states were expanded. They then have no rows.
  const StateId* targets = nullptr;

  [[nodiscard]] bool is_expanded() const { return targets != nullptr; }
};

/// Of neighbouring runs, such as a layer's.
[[nodiscard]] inline std::size_t states_in(std::span<const Run> runs) {
  return runs.empty() ? 0 : runs.back().positions.end - runs.front().positions.begin;
}

/// Append-only memory for rows. What has been written never moves.
class EdgeStore {
 public:
  /// Room for `count` targets in one piece, right after the last commit if they fit there.
  [[nodiscard]] StateId* reserve(std::size_t count) {
    if (next_ == nullptr || count > static_cast<std::size_t>(end_ - next_)) add_chunk(count);
    return next_;
  }
  void commit(std::size_t count) { next_ += count; }

 private:
  void add_chunk(std::size_t count);

  std::vector<Pages> chunks_;
  StateId* next_ = nullptr;
  StateId* end_ = nullptr;
};

class ActionGraph {
 public:
  /// Makes room for positions below `positions`. Not while other threads are at work.
  void grow(std::size_t positions) {
    states_.grow(positions);
    row_ends_.grow(positions);
  }
  /// By position: the state, and where its row ends, counted from the start of its run. The builder fills
  /// these in, with the start at position 0.
  [[nodiscard]] StateId* states() const { return states_.data(); }
  [[nodiscard]] std::uint32_t* row_ends() const { return row_ends_.data(); }
  /// Adds the next layer, whose row ends have been filled in.
  void add_layer(std::span<const Run> runs);
  /// Ends the building. Every id is below `id_limit`, and the runs point into `stores`.
  void seal(std::size_t id_limit, std::vector<EdgeStore> stores);

  [[nodiscard]] std::size_t id_limit() const { return id_limit_; }
  [[nodiscard]] std::uint64_t state_count() const { return states_in(runs_); }
  [[nodiscard]] std::uint64_t edge_count() const { return edge_count_; }
  [[nodiscard]] std::size_t layer_count() const { return layer_starts_.size() - 1; }
  [[nodiscard]] std::uint64_t layer_size(std::size_t depth) const { return states_in(layer(depth)); }
  [[nodiscard]] std::span<const Run> layer(std::size_t depth) const {
    return runs().subspan(layer_starts_[depth], layer_starts_[depth + 1] - layer_starts_[depth]);
  }
  /// All the layers, one after another.
  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  /// The layers from `depth` on.
  [[nodiscard]] std::span<const Run> runs_from(std::size_t depth) const {
    return runs().subspan(layer_starts_[depth]);
  }
  /// The layer that `run`, one of runs(), is in.
  [[nodiscard]] std::size_t depth_of(const Run& run) const;

  [[nodiscard]] StateId state(std::uint32_t position) const { return states_[position]; }
  [[nodiscard]] std::span<const StateId> states(const Run& run) const {
    return {&states_[run.positions.begin], run.positions.size()};
  }
  [[nodiscard]] std::span<const StateId> edges(const Run& run) const {
    return {run.targets, run.is_expanded() ? row_ends_[run.positions.end - 1] : 0};
  }
  [[nodiscard]] std::span<const StateId> row(const Run& run, std::uint32_t position) const {
    const std::uint32_t begin = position == run.positions.begin ? 0 : row_ends_[position - 1];
    return {run.targets + begin, row_ends_[position] - begin};
  }

  /// Visits the position of each state of `run` with an edge into `set` or, with `Members` false, out of it.
  /// It reads the run's edges as one list, with no branch for each row, so it is fast when they are few.
  template <bool Members, class Visit>
  void for_each_row_with(const Run& run, const StateSet& set, const Visit& visit) const {
    const StateSet::View view = set.view();
    const std::span<const StateId> targets = edges(run);
    std::uint32_t source = run.positions.begin;
    for (std::size_t edge = 0; edge < targets.size(); ++edge) {
      if (view.contains(targets[edge]) != Members) [[likely]] {
        continue;
      }
      while (row_ends_[source] <= edge) ++source;
      visit(source);
      edge = row_ends_[source] - 1;
    }
  }

 private:
  PageArray<StateId> states_;
  PageArray<std::uint32_t> row_ends_;
  std::size_t id_limit_ = 0;
  std::vector<Run> runs_;
  std::vector<std::size_t> layer_starts_{0};
  std::uint64_t edge_count_ = 0;
  std::vector<EdgeStore> stores_;
};

/// Runs passes over parts of a graph, on all workers where there is enough to share.
class Sweeper {
 public:
  Sweeper(Workers& workers, Budget& budget) : workers_(workers), budget_(budget), visits_(workers.count()) {}

  /// Calls `work(run, worker)` for each of `runs`. Throws OutOfBudget.
  template <class Work>
  void for_each(std::span<const Run> runs, const Work& work) {
    for_each(runs, states_in(runs), work);
  }
  /// The same, for work that reads only so many `states` of them.
  template <class Work>
  void for_each(std::span<const Run> runs, std::size_t states, const Work& work) {
    workers_.for_each(runs.size(), states >= kFewestStatesToShare, [&](std::size_t item, unsigned worker) {
      // Reading the clock every time would cost more than some work does.
      if (++visits_[worker] % 64 == 0) budget_.require();
      work(runs[item], worker);
    });
  }

  /// An empty set with room for the states of `graph`. Throws OutOfBudget.
  [[nodiscard]] StateSet new_set(const ActionGraph& graph) const {
    budget_.require(graph.id_limit() / 8);
    return StateSet(graph.id_limit());
  }

  [[nodiscard]] Workers& workers() const { return workers_; }
  [[nodiscard]] Budget& budget() const { return budget_; }

 private:
  static constexpr std::size_t kFewestStatesToShare = 1024;

  Workers& workers_;
  Budget& budget_;
  PerWorker<std::uint32_t> visits_;
};

}  // namespace clew
