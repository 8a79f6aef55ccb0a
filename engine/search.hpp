#pragma once

// The one small search: breadth-first or best-first, on one thread, over any kind of state. Whoever looks at
// some thousands of states uses it. The engines that see millions have their own.

#include <boost/container_hash/hash.hpp>

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/budget.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// One of a state's successors, and the move that leads there.
template <class AnyState, class Label = Choice>
struct Transition {
  Label label;
  AnyState to;
};

/// `moves` are all those from one state.
[[nodiscard]] inline std::vector<Transition<State>> transitions_of(std::vector<Move> moves) {
  std::vector<Transition<State>> transitions;
  transitions.reserve(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i)
    transitions.push_back({choice_among(moves, i), std::move(moves[i].next)});
  return transitions;
}

/// Each is looked at before a state is expanded.
struct SearchLimits {
  std::size_t states = SIZE_MAX;
  std::size_t expansions = SIZE_MAX;
  Budget* budget = nullptr;  ///< Throws OutOfBudget.
};

/// A tree of the states met so far. Its nodes are numbered in the order that they came, from the start, 0.
///
/// Below, `successors(state)` gives a list of Transitions, which is moved from, and `is_goal(state)` a bool.
/// Ties go to the earlier node, so the order of the successors decides among equally good traces.
template <class AnyState = State, class Label = Choice>
class Search {
 public:
  explicit Search(AnyState start, SearchLimits limits = {}) : limits_(limits) {
    nodes_.push_back({&numbers_.try_emplace(std::move(start), 0).first->first});
  }

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// How many nodes have had their turn.
  [[nodiscard]] std::size_t expanded() const { return expanded_; }
  /// The reference lasts as long as the search.
  [[nodiscard]] const AnyState& operator[](std::size_t node) const { return *nodes_[node].state; }
  [[nodiscard]] std::size_t parent(std::size_t node) const { return nodes_[node].parent; }
  [[nodiscard]] std::size_t depth(std::size_t node) const { return nodes_[node].depth; }
  [[nodiscard]] std::vector<Label> trace_to(std::size_t node) const {
    std::vector<Label> trace(depth(node));
    for (; node != 0; node = parent(node)) trace[depth(node) - 1] = nodes_[node].label;
    return trace;
  }

  /// One step of breadth-first search, for those who want every edge: `on_edge(from, label, to)` takes nodes.
  /// Returns false if no node was left, or a limit is reached.
  template <class Successors, class OnEdge>
  bool expand_next(const Successors& successors, const OnEdge& on_edge) {
    if (expanded_ == size() || !may_expand()) return false;
    for (auto& [label, to] : successors((*this)[expanded_]))
      on_edge(expanded_, label, add(expanded_, label, std::move(to), false).first);
    ++expanded_;
    return true;
  }

  /// The nearest goal but for the start. Each state is tested once, when it is first met, so another call
  /// gives the next goal.
  template <class Successors, class IsGoal>
  std::optional<std::size_t> breadth_first(const Successors& successors, const IsGoal& is_goal) {
    for (; expanded_ < size() && may_expand(); ++expanded_) {
      for (auto& [label, to] : successors((*this)[expanded_])) {
        const auto [node, is_new] = add(expanded_, label, std::move(to), false);
        if (is_new && is_goal((*this)[node])) return node;
      }
    }
    return std::nullopt;
  }

  /// Expands the node of the least `rank(state, depth)`, until that is a goal. A rank is a std::optional, and
  /// nothing leaves the state out. With `reopens`, as A* needs, a shorter way to a state makes a new node.
  template <class Successors, class IsGoal, class Rank>
  std::optional<std::size_t> best_first(const Successors& successors, const IsGoal& is_goal, const Rank& rank,
                                        bool reopens = false) {
    std::set<std::pair<decltype(rank((*this)[0], 0)), std::size_t>> open{{std::nullopt, 0}};
    for (; !open.empty() && may_expand(); ++expanded_) {
      const std::size_t from = open.extract(open.begin()).value().second;
      if (reopens && numbers_.at((*this)[from]) != from) continue;
      if (is_goal((*this)[from])) return from;
      for (auto& [label, to] : successors((*this)[from])) {
        const auto [node, is_new] = add(from, label, std::move(to), reopens);
        if (!is_new) continue;
        if (const auto key = rank((*this)[node], depth(node))) open.emplace(key, node);
      }
    }
    return std::nullopt;
  }

 private:
  struct Node {
    const AnyState* state = nullptr;
    std::size_t parent = 0;
    std::size_t depth = 0;
    Label label{};
  };

  [[nodiscard]] bool may_expand() const {
    if (limits_.budget != nullptr) limits_.budget->require();
    return size() < limits_.states && expanded_ < limits_.expansions;
  }

  /// Gives the state's node, and whether that is new.
  std::pair<std::size_t, bool> add(std::size_t from, const Label& label, AnyState to, bool reopens) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(to), size());
    if (!is_new && (!reopens || depth(entry->second) <= depth(from) + 1)) return {entry->second, false};
    entry->second = size();
    nodes_.push_back({&entry->first, from, depth(from) + 1, label});
    return {entry->second, true};
  }

  SearchLimits limits_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<AnyState, std::size_t, boost::hash<AnyState>> numbers_{&memory_};
  std::vector<Node> nodes_;
  std::size_t expanded_ = 0;
};

/// For states that are small numbers, where no trace is wanted: `marked`, and all that they lead to.
/// `successors(number)` gives a list of numbers, and is called once for each that comes to be marked.
template <class Successors>
[[nodiscard]] std::vector<bool> reachable_from(std::vector<bool> marked, const Successors& successors) {
  std::vector<std::size_t> pending;
  for (std::size_t number = 0; number < marked.size(); ++number) {
    if (marked[number]) pending.push_back(number);
  }
  while (!pending.empty()) {
    const std::size_t from = pending.back();
    pending.pop_back();
    for (const std::size_t to : successors(from)) {
      if (!marked[to]) pending.push_back(to);
      marked[to] = true;
    }
  }
  return marked;
}

}  // namespace clew
