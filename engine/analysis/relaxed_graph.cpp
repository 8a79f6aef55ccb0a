#include "engine/analysis/relaxed_graph.hpp"

#include <algorithm>
#include <numeric>

namespace clew {

RelaxedGraph::RelaxedGraph(const IdVector<VariableId, Values>& values) {
  for (const VariableId variable : values.ids()) {
    first_facts_.push_back(static_cast<NodeId>(facts.size()));
    for (const Value value : values[variable]) facts.push_back({variable, value});
  }
  nodes.resize(facts.size());
  always = any_of({});
}

NodeId RelaxedGraph::add_node(Node node, const std::vector<NodeId>& from) {
  const auto added = static_cast<NodeId>(nodes.size());
  nodes.push_back(node);
  for (const NodeId input : from) add_edge(input, added);
  if (node.is_and && from.empty()) add_edge(always, added);
  return added;
}

void RelaxedGraph::finish() {
  std::ranges::sort(edges_);
  edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
  for (Lists* lists : {&outputs_, &inputs_}) {
    *lists = {std::vector<std::uint32_t>(nodes.size() + 1), std::vector<NodeId>(edges_.size())};
    for (const auto& [from, to] : edges_) ++lists->starts[from];
    std::partial_sum(lists->starts.begin(), lists->starts.end(), lists->starts.begin());
    for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge) {
      lists->nodes[--lists->starts[edge->first]] = edge->second;
      std::swap(edge->first, edge->second);
    }
  }
  edges_ = decltype(edges_)();
}

NodeId RelaxedGraph::fact(VariableId variable, Value value) const {
  const Write wanted{variable, value};
  // It is right unless some lesser value has no fact.
  const NodeId guess = first_facts_[variable] + value;
  if (guess < facts.size() && facts[guess] == wanted) return guess;
  return static_cast<NodeId>(std::ranges::lower_bound(facts, wanted) - facts.begin());
}

// Every way from one rule to the next is three edges long, so breadth first takes the rules as they come.
RelaxedGraph relax(const FlatTask& flat) {
  RelaxedGraph graph(flat.possible);
  const NodeId after_the_first_bounds = graph.any_of({graph.any_of({graph.always})});
  const auto add_cube = [&](const Cube& cube, std::uint32_t rule) {
    std::vector<NodeId> bounds{after_the_first_bounds};
    for (const auto& [variable, values] : cube) {
      bounds.push_back(graph.any_of({}));
      for (const Value value : values) graph.add_edge(graph.fact(variable, value), bounds.back());
    }
    return graph.add_node({.is_and = true, .rule = rule}, bounds);
  };
  for (std::uint32_t rule = 0; rule < flat.rules.size(); ++rule) {
    const NodeId node = add_cube(flat.rules[rule].guard, rule);
    for (const auto& [variable, value] : flat.rules[rule].writes)
      graph.add_edge(node, graph.fact(variable, value));
  }
  graph.win = graph.any_of({});
  for (const Cube& cube : flat.won) graph.add_edge(add_cube(cube, RelaxedGraph::kNoRule), graph.win);
  graph.finish();
  return graph;
}

RelaxedExploration::RelaxedExploration(const RelaxedGraph& graph)
    : graph_(graph), needed_(graph.nodes.size() + 1, 1), queue_(needed_.size()) {
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    if (graph.nodes[node].is_and) needed_[node] = static_cast<std::int32_t>(graph.inputs(node).size());
  }
}

void RelaxedExploration::reset() {
  waiting_ = needed_;
  done_ = queued_ = 0;
  start(graph_.always);
}

void RelaxedExploration::start(NodeId node) {
  waiting_[node] = 0;
  queue_[queued_++] = node;
}

void RelaxedExploration::start_from(const State& state) {
  reset();
  for (const VariableId variable : state.ids()) start(graph_.fact(variable, state[variable]));
}

bool RelaxedExploration::run_until(NodeId node) {
  while (done_ < queued_ && !is_reached(node)) {
    std::size_t queued = queued_;
    for (const NodeId next : graph_.outputs(queue_[done_++])) {
      queue_[queued] = next;
      queued += --waiting_[next] == 0 ? 1U : 0U;
    }
    queued_ = queued;
  }
  return is_reached(node);
}

bool RelaxedExploration::may_reach(const State& state, std::span<const NodeId> goals) {
  start_from(state);
  return std::ranges::all_of(goals, [&](NodeId goal) { return run_until(goal); });
}

bool RelaxedExploration::may_still_reach(const State& before, const State& after,
                                         std::span<const NodeId> goals) {
  start_from(after);
  for (const VariableId variable : before.ids()) {
    if (!run_until(graph_.fact(variable, before[variable])))
      return std::ranges::all_of(goals, [&](NodeId goal) { return is_reached(goal); });
  }
  return true;
}

bool RelaxedExploration::may_reach(const ValueSets& sets, NodeId goal) {
  reset();
  for (const VariableId variable : sets.ids()) {
    for (const Value value : values_in(sets[variable])) start(graph_.fact(variable, value));
  }
  return run_until(goal);
}

void RelaxedExploration::explore(const State& state, std::optional<Write> banned) {
  start_from(state);
  if (banned) {
    for (const NodeId rule : graph_.inputs(graph_.fact(banned->variable, banned->value))) ++waiting_[rule];
  }
  run_until(static_cast<NodeId>(graph_.nodes.size()));
}

std::vector<std::uint32_t> RelaxedExploration::rules() const {
  std::vector<std::uint32_t> rules;
  for (const NodeId node : reached()) {
    if (graph_.nodes[node].rule != RelaxedGraph::kNoRule) rules.push_back(graph_.nodes[node].rule);
  }
  return rules;
}

ValueSets RelaxedExploration::values(const Task& task) const {
  ValueSets sets;
  for (const VariableId variable : task.variables.ids()) sets.emplace_back(task.domain(variable).size());
  for (const NodeId node : reached()) {
    if (node < graph_.facts.size()) sets[graph_.facts[node].variable].set(graph_.facts[node].value);
  }
  return sets;
}

}  // namespace clew
