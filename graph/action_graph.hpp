#pragma once

// The cast:
//   ActionGraph  every state found and every edge between them, without labels
//   layer        the states at one distance from the start, as a list of Runs
//   Run          consecutive ids whose rows lie end to end
//   row          the targets of one state's edges, in the order of the model's actions
//   EdgeStore    the memory that one thread writes its rows into; the graph ends up owning it
//
// Each thread takes ids in blocks, so a few ids belong to no state. Walk the runs, not the ids.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/state_set.hpp"
#include "support/budget.hpp"
#include "support/pages.hpp"
#include "support/workers.hpp"

namespace clew {

struct Run {
  IdSpan ids;
  /// Null if the search stopped before these states were expanded. Their rows then read as empty.
  const StateId* targets = nullptr;

  [[nodiscard]] bool is_expanded() const { return targets != nullptr; }
};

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
  static constexpr StateId kStart{0};

  /// Makes room for ids below `ids`. Not while other threads are at work.
  void grow(std::size_t ids) { row_ends_.grow(ids); }
  /// Where each state's row ends, counted from the start of its run. The builder fills this in.
  [[nodiscard]] std::uint32_t* row_ends() { return row_ends_.data(); }
  /// Adds the next layer, whose row ends have been filled in.
  void add_layer(std::span<const Run> runs);
  /// Ends the building. Every id is below `id_limit`, and the runs point into `stores`.
  void seal(std::size_t id_limit, std::vector<EdgeStore> stores);

  [[nodiscard]] std::size_t id_limit() const { return id_limit_; }
  [[nodiscard]] std::uint64_t state_count() const { return states_before_.back(); }
  [[nodiscard]] std::uint64_t edge_count() const { return edge_count_; }
  [[nodiscard]] std::size_t layer_count() const { return layer_starts_.size() - 1; }
  [[nodiscard]] std::uint64_t layer_size(std::size_t depth) const {
    return states_before_[depth + 1] - states_before_[depth];
  }
  [[nodiscard]] std::span<const Run> layer(std::size_t depth) const {
    return runs().subspan(layer_starts_[depth], layer_starts_[depth + 1] - layer_starts_[depth]);
  }
  /// All the layers, one after another.
  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  /// The layer that `run`, one of runs(), is in.
  [[nodiscard]] std::size_t depth_of(const Run& run) const;

  [[nodiscard]] std::span<const StateId> row(const Run& run, StateId id) const {
    const std::uint32_t begin = index_of(id) == run.ids.begin ? 0 : row_ends_[index_of(id) - 1];
    return {run.targets + begin, row_ends_[index_of(id)] - begin};
  }
  /// These two cost a binary search.
  [[nodiscard]] const Run& run_of(StateId id) const;
  [[nodiscard]] std::span<const StateId> row(StateId id) const { return row(run_of(id), id); }

  /// Visits each state of `run` with an edge into `set` or, with `members` false, out of it.
  /// It reads the run's edges as one list, with no branch for each row, so it is fast when they are few.
  template <class Visit>
  void for_each_row_with(const Run& run, const StateSet& set, bool members, const Visit& visit) const {
    const std::uint32_t edges = row_ends_[run.ids.end - 1];
    std::uint32_t source = run.ids.begin;
    for (std::uint32_t edge = 0; edge < edges; ++edge) {
      if (set.contains(run.targets[edge]) != members) continue;
      while (row_ends_[source] <= edge) ++source;
      visit(StateId{source});
      edge = row_ends_[source] - 1;
    }
  }

 private:
  PageArray<std::uint32_t> row_ends_;
  std::size_t id_limit_ = 0;
  std::vector<Run> runs_;
  std::vector<std::size_t> layer_starts_{0};
  std::vector<std::uint64_t> states_before_{0};
  std::uint64_t edge_count_ = 0;
  std::vector<std::uint32_t> runs_by_id_;
  std::vector<EdgeStore> stores_;
};

/// Runs passes over parts of a graph, on all workers where there is enough to share.
class Sweeper {
 public:
  Sweeper(Workers& workers, Budget& budget) : workers_(workers), budget_(budget), visits_(workers.count()) {}

  /// Calls `task(run, worker)` for each of `runs`. Throws OutOfBudget.
  template <class Task>
  void for_each(std::span<const Run> runs, const Task& task) {
    constexpr std::size_t kFewestStatesToShare = 2048;
    std::size_t states = 0;
    for (std::size_t i = 0; i < runs.size() && states < kFewestStatesToShare; ++i)
      states += runs[i].ids.size();
    workers_.for_each(runs.size(), states >= kFewestStatesToShare, [&](std::size_t item, unsigned worker) {
      // Reading the clock every time would cost more than some tasks do.
      if (++visits_[worker] % 64 == 0) budget_.require();
      task(runs[item], worker);
    });
  }

  [[nodiscard]] Workers& workers() const { return workers_; }
  [[nodiscard]] Budget& budget() const { return budget_; }

 private:
  Workers& workers_;
  Budget& budget_;
  PerWorker<std::uint32_t> visits_;
};

}  // namespace clew
