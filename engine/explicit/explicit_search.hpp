#pragma once

// The explicit engine visits every reachable state, breadth-first, a layer at a time, on all workers.
//
// It keeps the whole graph in memory while that fits, which is fastest: explorer.cpp builds it, and
// graph_space.cpp reads it. Then it *steps down*: it starts again as an external-memory search (external/),
// which keeps no edges, and may use a disk, a checkpoint and other machines. Both give the same answers.

#include <functional>
#include <memory>
#include <string>

#include "engine/resources.hpp"
#include "engine/state_space.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew {

enum class Until { exhausted, first_win };

struct SearchOptions {
  Until until = Until::exhausted;
  bool tally_actions = false;
  /// How many states a task has at least. If memory and disk could not hold so many, nothing is spilled.
  std::function<double(const Task&, const Budget&)> least_states;
};

/// One of the two ways to search.
class LayeredSearch {
 public:
  virtual ~LayeredSearch() = default;

  [[nodiscard]] virtual Extent extent() const = 0;
  /// Returns whether the search goes on. A limit ends it, and what is known by then stands.
  [[nodiscard]] virtual bool expand_layer() = 0;
  [[nodiscard]] virtual std::unique_ptr<StateSpace> finish() = 0;
};

/// A search that its caller runs a step at a time, and may drop between any two. An external-memory search
/// throws OutOfBudget if it cannot even start, and BadCheckpoint.
class ExplicitSearch {
 public:
  /// `task`, `workers` and `budget` must outlive this, and the state space that it gives.
  ExplicitSearch(const Task& task, SearchOptions options, Resources resources, Workers& workers,
                 Budget& budget);

  [[nodiscard]] bool is_over() const { return is_over_; }
  /// Whether the graph has just been given up, so that its memory is free until the next step.
  [[nodiscard]] bool is_stepping_down() const { return !is_over_ && !search_; }
  /// What is known so far. It falls back whenever the search starts again.
  [[nodiscard]] Extent extent() const { return search_ ? search_->extent() : Extent(); }

  /// Expands one layer, or starts the search that follows a step down.
  void advance();
  /// Once it is over. Null only if memory ran out after another limit had struck.
  [[nodiscard]] std::unique_ptr<StateSpace> finish() { return std::move(space_); }

 private:
  /// Does `work` on a graph, and gives that up if it outgrows its memory.
  void try_in_memory(const std::function<void()>& work);
  [[nodiscard]] bool is_hopeless() const;

  const Task& task_;
  SearchOptions options_;
  Resources resources_;
  Workers& workers_;
  Budget& budget_;
  const char* why_step_down_ = nullptr;  ///< Null unless it still may.
  bool is_over_ = false;
  std::unique_ptr<LayeredSearch> search_;
  std::unique_ptr<StateSpace> space_;
};

/// The whole search, in memory only.
[[nodiscard]] std::unique_ptr<StateSpace> solve_explicitly(const Task& task, const SearchOptions& options,
                                                           Workers& workers, Budget& budget);

/// What to tell the user of a step down.
[[nodiscard]] std::string step_down_note(const Task& task, const char* why);

}  // namespace clew
