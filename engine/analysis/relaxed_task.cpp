#include "engine/analysis/relaxed_task.hpp"

#include <bit>

#include "engine/analysis/possible_values.hpp"
#include "engine/analysis/steps.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostFactsInATest = 8;

bool looks_at(const Condition& condition, VariableId room) {
  return std::ranges::any_of(condition, [&](const Test& test) { return test.same_as == room; });
}

bool looks_at(const Step& step, VariableId room) {
  return is_write(step) &&
         (looks_at(step.when, room) || (step.kind == Step::Kind::copy && step.from == room));
}

bool looks_at(const Action& action, VariableId room) {
  const auto has_step_that_does = [&](const Outcome& outcome) {
    return std::ranges::any_of(outcome.steps, [&](const Step& step) { return looks_at(step, room); });
  };
  return looks_at(action.offered, room) || std::ranges::any_of(action.cases, [&](const Case& option) {
           return looks_at(option.when, room) || std::ranges::any_of(option.outcomes, has_step_that_does);
         });
}

/// Below, `known` is what is known at one point of a rule, and `needs` has the nodes for what it cannot say.
class Relaxer {
 public:
  Relaxer(RelaxedTask& relaxed, Budget& budget) : relaxed_(relaxed), task_(relaxed.task), budget_(budget) {}

  void run() {
    for (const ActionId id : task_.actions.ids())
      in_each_room(task_.actions[id], [&](Region known) { add_action(id, std::move(known)); });
    // They are taken to run at any time, each alone.
    for (const Step& step : task_.after_move)
      in_each_room(step, [&](Region known) { add_step(step, relaxed_.all_of(nodes_of(known)), known); });
    relaxed_.win = relaxed_.any_of({});
    relaxed_.any_ending = relaxed_.any_of({});
    for (const Ending& ending : task_.endings) {
      const NodeId node = node_of(ending.when);
      relaxed_.add_edge(node, relaxed_.any_ending);
      if (ending.won) relaxed_.add_edge(node, relaxed_.win);
    }
    if (std::ranges::count(task_.endings, true, &Ending::won) == 1) {
      for (const Test& test : std::ranges::find(task_.endings, true, &Ending::won)->when)
        relaxed_.parts_of_win.push_back({{test}, node_of({test})});
    }
    for (const Subgoal& subgoal : task_.subgoals)
      relaxed_.subgoals.push_back({subgoal.when, node_of(subgoal.when)});
    relaxed_.finish();
  }

 private:
  /// Calls `add` for each room by itself if `part` looks at the room, and otherwise once.
  template <class Part, class Add>
  void in_each_room(const Part& part, const Add& add) {
    const auto room = relaxed_.room;
    budget_.require();
    if (!room || !looks_at(part, *room)) return add(Region());
    for (const Value value : values_in(relaxed_.possible[*room])) {
      budget_.require();
      add(Region{{*room, relaxed_.set_of(*room, {value})}});
    }
  }

  NodeId node_of(VariableId variable, const ValueSet& values) {
    if (values.count() == 1) return relaxed_.fact(variable, static_cast<Value>(values.find_first()));
    const auto [entry, is_new] = tests_.try_emplace({variable, values});
    if (!is_new) return entry->second;
    const Values all = values_in(values);
    if (all.size() <= kMostFactsInATest) return entry->second = relaxed_.any_of(facts_of(variable, all));
    // A wide test is made of halves, which others share.
    const Value middle = all.back() & ~(std::bit_floor(all.front() ^ all.back()) - 1);
    const NodeId upper = node_of(variable, ValueSet(values).reset(0, middle));
    const NodeId lower = node_of(variable, ValueSet(values).reset(middle, values.size() - middle));
    return entry->second = relaxed_.any_of({upper, lower});
  }

  [[nodiscard]] std::vector<NodeId> facts_of(VariableId variable, const Values& values) const {
    std::vector<NodeId> facts;
    for (const Value value : values) facts.push_back(relaxed_.fact(variable, value));
    return facts;
  }

  std::vector<NodeId> nodes_of(const Region& known) {
    std::vector<NodeId> nodes;
    for (const auto& [variable, values] : known) {
      if (values != relaxed_.possible[variable]) nodes.push_back(node_of(variable, values));
    }
    return nodes;
  }

  NodeId node_of(const Condition& condition) {
    Region known;
    std::vector<NodeId> needs;
    if (!assume(condition, known, needs)) return relaxed_.any_of({});
    return relaxed_.add_node({.is_and = true}, joined(needs, nodes_of(known)));
  }

  /// The values that pass; nothing if that depends on another variable.
  [[nodiscard]] std::optional<ValueSet> passing(const Test& test, const Region& known) const {
    ValueSet values = relaxed_.set_of(test.variable, test.values);
    if (test.same_as) {
      const ValueSet& other = relaxed_.values_of(*test.same_as, known);
      if (other.count() != 1) return std::nullopt;
      if (other.find_first() < values.size()) values.set(other.find_first());
    }
    return (test.negated ? ~values : values) & relaxed_.values_of(test.variable, known);
  }

  /// Returns false if `condition` cannot hold.
  bool assume(const Condition& condition, Region& known, std::vector<NodeId>& needs) {
    for (const Test& test : condition) {
      if (auto values = passing(test, known)) {
        if (values->none()) return false;
        known[test.variable] = std::move(*values);
      } else if (!test.negated) {
        needs.push_back(meeting(test));
      }
    }
    return true;
  }

  NodeId meeting(const Test& test) {
    std::vector<NodeId> ways = facts_of(test.variable, test.values);
    const ValueSet& others = relaxed_.possible[*test.same_as];
    for (const Value value : values_in(relaxed_.possible[test.variable])) {
      if (value < others.size() && others[value])
        ways.push_back(
            relaxed_.all_of({relaxed_.fact(test.variable, value), relaxed_.fact(*test.same_as, value)}));
    }
    return relaxed_.any_of(ways);
  }

  /// The same for the opposite of `condition`.
  bool deny(const Condition& condition, Region& known, std::vector<NodeId>& needs) {
    Region failing;
    for (const Test& test : condition) {
      const auto values = passing(test, known);
      if (!values || values->none()) return true;
      const ValueSet others = relaxed_.values_of(test.variable, known) - *values;
      // "It is somewhere else" nearly always may be so, and would cost nodes in every room.
      if (test.same_as && others.count() > kMostFactsInATest) return true;
      if (others.any()) failing.try_emplace(test.variable, others).first->second |= others;
    }
    if (failing.size() == 1) known[failing.begin()->first] = failing.begin()->second;
    if (failing.size() <= 1) return !failing.empty();
    std::vector<NodeId> ways;
    for (const auto& [variable, values] : failing) ways.push_back(node_of(variable, values));
    const auto [entry, is_new] = denials_.try_emplace(ways);
    if (is_new) entry->second = relaxed_.any_of(ways);
    needs.push_back(entry->second);
    return true;
  }

  void add_action(ActionId id, Region offered) {
    const Action& action = task_.actions[id];
    std::vector<NodeId> shared;
    if (!assume(action.offered, offered, shared)) return;
    for (const Case& option : action.cases) {
      Region known = offered;
      std::vector<NodeId> needs = shared;
      bool is_possible = assume(option.when, known, needs);
      for (const Case* earlier = action.cases.data(); is_possible && earlier != &option; ++earlier)
        is_possible = deny(earlier->when, known, needs);
      for (std::uint32_t outcome = 0; is_possible && outcome < option.outcomes.size(); ++outcome)
        add_rule({id, &option, outcome}, known, needs);
    }
  }

  /// What is the same in every room goes through one node, which halves the edges.
  void add_guard(const Action& action, const Case& option, const Region& known, std::vector<NodeId>& needs) {
    std::vector<NodeId> common;
    for (const auto& [variable, values] : known) {
      const auto varies = [id = variable](const Test& test) { return test.variable == id && test.same_as; };
      const bool is_local = variable == relaxed_.room || std::ranges::any_of(action.offered, varies) ||
                            std::ranges::any_of(option.when, varies);
      if (values != relaxed_.possible[variable])
        (is_local ? needs : common).push_back(node_of(variable, values));
    }
    if (common.empty()) return;
    const auto [entry, is_new] = conjunctions_.try_emplace(common);
    if (is_new) entry->second = relaxed_.all_of(common);
    needs.push_back(entry->second);
  }

  void add_rule(RelaxedTask::Rule rule, Region known, std::vector<NodeId> needs) {
    const std::vector<Step>& steps = rule.effect().steps;
    const auto happens = where_it_can_happen(rule.effect());
    if (!happens || !assume(*happens, known, needs) || !has_write(steps)) return;
    add_guard(task_.actions[rule.action], *rule.option, known, needs);
    rule.node =
        relaxed_.add_node({.is_and = true, .rule = static_cast<std::uint32_t>(relaxed_.rules.size())}, needs);
    for (const auto& [variable, values] : known) rule.guard.push_back({variable, values_in(values)});
    for (const Step& step : steps) {
      add_step(step, rule.node, known);
      if (!is_write(step) || step.variable != relaxed_.room) continue;
      rule.moves_player = true;
      if (step.kind == Step::Kind::set && step.when.empty() && std::ranges::count_if(steps, is_write) == 1)
        rule.walks_to = step.value;
    }
    relaxed_.rules.push_back(std::move(rule));
  }

  /// Every value that a step writes is a fact, even if a later step overwrites it. So a test that follows may
  /// be put to the facts.
  void add_step(const Step& step, NodeId cause, Region& known) {
    if (!is_write(step)) return;
    Region narrower;
    for (const Test& test : step.when) {
      for (const VariableId variable : {test.variable, test.same_as.value_or(test.variable)})
        narrower.try_emplace(variable, relaxed_.values_of(variable, known));
    }
    std::vector<NodeId> needs{cause};
    if (!assume(step.when, narrower, needs)) return;
    bool is_certain =
        std::ranges::all_of(step.when, [&](const Test& test) { return passing(test, known).has_value(); });
    for (const auto& [variable, values] : narrower) {
      if (values == relaxed_.values_of(variable, known)) continue;
      needs.push_back(node_of(variable, values));
      is_certain = false;
    }
    ValueSet written = add_write(step, relaxed_.all_of(needs), known);
    if (!is_certain) written |= relaxed_.values_of(step.variable, known);
    known[step.variable] = std::move(written);
  }

  /// Gives the values that it may write.
  ValueSet add_write(const Step& step, NodeId cause, const Region& known) {
    if (step.kind == Step::Kind::add) {
      const auto [entry, is_new] = additions_.try_emplace({step.variable, step.amount});
      if (is_new) {
        entry->second = relaxed_.add_node({.is_addition = true}, {});
        add_for_each_operand(step, entry->second, values_in(relaxed_.possible[step.variable]));
      }
      relaxed_.add_edge(cause, entry->second);
      return relaxed_.possible[step.variable];
    }
    const Values values =
        step.kind == Step::Kind::set ? Values{step.value} : values_in(relaxed_.values_of(step.from, known));
    values.size() == 1 ? relaxed_.add_edge(cause, relaxed_.fact(step.variable, values.front()))
                       : add_for_each_operand(step, cause, values);
    return relaxed_.set_of(step.variable, values);
  }

  void add_for_each_operand(const Step& step, NodeId cause, const Values& operands) {
    for (const Value operand : operands) {
      relaxed_.add_edge(relaxed_.all_of({cause, relaxed_.fact(operand_of(step), operand)}),
                        relaxed_.fact(step.variable, value_written(task_, step, operand)));
    }
  }

  RelaxedTask& relaxed_;
  const Task& task_;
  Budget& budget_;
  std::map<std::pair<VariableId, ValueSet>, NodeId> tests_;
  std::map<std::vector<NodeId>, NodeId> denials_;
  std::map<std::vector<NodeId>, NodeId> conjunctions_;
  std::map<std::pair<VariableId, std::int32_t>, NodeId> additions_;
};

}  // namespace

const ValueSet& RelaxedTask::values_of(VariableId variable, const Region& region) const {
  const auto found = region.find(variable);
  return found == region.end() ? possible[variable] : found->second;
}

ValueSet RelaxedTask::set_of(VariableId variable, const Values& values) const {
  ValueSet set(possible[variable].size());
  for (const Value value : values) {
    if (value < set.size()) set.set(value);
  }
  return set;
}

const Values* RelaxedTask::rooms_of(const Rule& rule) const {
  const auto bound = std::ranges::find(rule.guard, room, &Bound::variable);
  return bound == rule.guard.end() ? nullptr : &bound->values;
}

RelaxedTask relax(const Task& task, Budget& budget, std::optional<ValueSets> starts) {
  IdVector<VariableId, Values> domains;
  for (const VariableId variable : task.variables.ids())
    domains.push_back(values_between(0, static_cast<Value>(task.domain(variable).size())));
  RelaxedTask relaxed{RelaxedGraph(domains), task, task.room_variable(),
                      starts ? possible_values(task, std::move(*starts)) : possible_values(task)};
  Relaxer(relaxed, budget).run();
  return relaxed;
}

}  // namespace clew
