#include "engine/symbolic/invariant.hpp"

#include <functional>
#include <map>
#include <set>
#include <stdexcept>

namespace clew::symbolic {
namespace {

using VariableSet = std::set<VariableId>;

VariableSet weights_of(const Task& task) {
  VariableSet weights;
  for (const Action& action : task.actions) {
    if (action.weight_from) weights.insert(*action.weight_from);
  }
  return weights;
}

/// Such a variable says when a token may move, and so keeps the setup from being done twice.
bool is_asked_by_all_draws(const Task& task, VariableId variable) {
  return std::ranges::all_of(task.actions, [&](const Action& action) {
    return !action.weight_from || mentions(action.offered, variable);
  });
}

/// For each outcome, what it always adds to which counter.
std::set<std::map<VariableId, std::int32_t>> shifts_of(const Task& task) {
  std::set<std::map<VariableId, std::int32_t>> all;
  for (const Action& action : task.actions) {
    for (const Case& option : action.cases) {
      for (const Outcome& outcome : option.outcomes) {
        std::map<VariableId, std::int32_t> shifts;
        for (const Step& step : outcome.steps) {
          if (step.kind == Step::Kind::add && step.when.empty()) shifts[step.variable] += step.amount;
        }
        all.insert(std::move(shifts));
      }
    }
  }
  return all;
}

/// Guesses, which may be wrong.
struct WeightTies {
  std::set<VariableSet> tokens;                ///< Weights between which something moves.
  std::map<VariableId, VariableSet> parts_of;  ///< By the counter that may be their sum.
};

WeightTies ties_of(const Task& task) {
  const VariableSet weights = weights_of(task);
  WeightTies ties;
  VariableSet moves_alone;
  for (const auto& shifts : shifts_of(task)) {
    VariableSet moved;
    for (const auto& [variable, amount] : shifts) {
      if (weights.contains(variable)) moved.insert(variable);
    }
    if (moved.size() > 1) ties.tokens.insert(moved);
    for (const auto& shift : shifts) {
      if (weights.contains(shift.first)) continue;
      const auto part =
          std::ranges::find(moved, shift.second, [&](VariableId weight) { return shifts.at(weight); });
      part == moved.end() ? moves_alone.insert(shift.first) : ties.parts_of[shift.first].insert(*part);
    }
  }
  for (const VariableId variable : moves_alone) ties.parts_of.erase(variable);
  return ties;
}

Encoding hiding(Encoding encoding, const std::function<bool(VariableId)>& is_hidden) {
  for (Level level = 1; level <= encoding.top(); ++level) {
    if (is_hidden(encoding.variable(level))) encoding.hide(level);
  }
  return encoding;
}

Node reachable_in(TransitionSystem& system, TransitionSystem& abstract) {
  return system.translate(abstract, abstract.reachable(abstract.only(system.encoding().flat().start)));
}

/// The states of `set` in which `total` is the sum of `parts`.
Node where_sum(TransitionSystem& system, Node set, VariableId total, const VariableSet& parts) {
  const FlatTask& flat = system.encoding().flat();
  Forest& forest = system.forest();
  const auto having = [&](Node among, VariableId variable, Value value) {
    return flat.possible[variable].size() == 1 ? among : system.where(among, {{variable, {value}}});
  };
  std::vector<Node> by_sum(flat.possible[total].back() + 1, kEmpty);
  by_sum.front() = set;
  for (const VariableId part : parts) {
    std::vector<Node> next(by_sum.size(), kEmpty);
    for (const Value value : flat.possible[part]) {
      for (std::size_t sum = value; sum < next.size(); ++sum)
        next[sum] = forest.unite(next[sum], having(by_sum[sum - value], part, value));
    }
    by_sum = std::move(next);
  }
  Node fitting = kEmpty;
  for (const Value value : flat.possible[total])
    fitting = forest.unite(fitting, having(by_sum[value], total, value));
  return fitting;
}

}  // namespace

std::vector<VariableId> invariant_order(const Task& task, const FlatTask& flat) {
  const VariableSet weights = weights_of(task);
  std::vector<VariableId> order;
  for (const VariableId variable : flat.possible.ids()) {
    if (flat.possible[variable].size() > 1) order.push_back(variable);
  }
  // Readers list first what decides most, and a backward search wants that on top.
  std::ranges::sort(order, {}, [&](VariableId variable) {
    const auto position = static_cast<std::int64_t>(index_of(variable));
    return weights.contains(variable) ? std::pair(0, position)
                                      : std::pair(variable == flat.room ? 2 : 1, -position);
  });
  return order;
}

Encoding without_weights(const Task& task, Encoding encoding) {
  const VariableSet weights = weights_of(task);
  return hiding(std::move(encoding), [&](VariableId variable) { return weights.contains(variable); });
}

Node invariant_of(const Task& task, TransitionSystem& system, TransitionSystem& abstraction) {
  const FlatTask& flat = system.encoding().flat();
  Forest& forest = system.forest();
  const WeightTies ties = ties_of(task);
  Node invariant = reachable_in(system, abstraction);
  for (const VariableSet& token : ties.tokens) {
    const auto is_hidden = [&](VariableId variable) {
      return !token.contains(variable) && variable != flat.room && !is_asked_by_all_draws(task, variable);
    };
    TransitionSystem alone(hiding(system.encoding(), is_hidden), {}, forest.effort());
    invariant = forest.intersect(invariant, reachable_in(system, alone));
  }
  for (const auto& [total, parts] : ties.parts_of) {
    const Node smaller = where_sum(system, invariant, total, parts);
    if (system.contains(smaller, flat.start) && system.spread(smaller) == smaller) invariant = smaller;
  }
  if (!system.contains(invariant, flat.start) || system.spread(invariant) != invariant)
    throw std::logic_error("an invariant is not inductive");
  return invariant;
}

}  // namespace clew::symbolic
