#include "engine/analysis/relaxed_task.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "engine/analysis/possible_values.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostFactsInATest = 8;

/// What is known of some variables at one point of a rule. The others have any possible value.
using Known = std::map<VariableId, ValueSet>;

bool looks_at(const Condition& condition, VariableId room) {
  return std::ranges::any_of(condition, [&](const Test& test) { return test.same_as == room; });
}

bool looks_at(const std::vector<Step>& steps, VariableId room) {
  return std::ranges::any_of(steps, [&](const Step& step) {
    return step.kind != Step::Kind::say &&
           (looks_at(step.when, room) || (step.kind == Step::Kind::copy && step.from == room));
  });
}

bool looks_at(const Action& action, VariableId room) {
  return looks_at(action.offered, room) || std::ranges::any_of(action.cases, [&](const Case& option) {
           return looks_at(option.when, room) ||
                  std::ranges::any_of(option.outcomes,
                                      [&](const Outcome& one) { return looks_at(one.steps, room); });
         });
}

class Wirer {
 public:
  Wirer(const Task& task, ValueSets starts, Budget& budget) : task_(task), budget_(budget), circuit_{task} {
    circuit_.room = task.room_variable();
    circuit_.possible = possible_values(task, std::move(starts));
    for (const VariableId variable : task.variables.ids()) {
      circuit_.first_fact.push_back(circuit_.facts);
      circuit_.facts += static_cast<Gate>(task.domain(variable).size());
    }
    circuit_.parts.resize(circuit_.facts);
    circuit_.always = any_of({});
  }

  Circuit run() && {
    for (const ActionId id : task_.actions.ids()) {
      const bool by_room = circuit_.room && looks_at(task_.actions[id], *circuit_.room);
      in_each_room(by_room, [&](Known known) { add_action(id, std::move(known)); });
    }
    // They are taken to run at any time, each alone.
    for (const Step& step : task_.after_move) {
      in_each_room(circuit_.room && looks_at(std::vector{step}, *circuit_.room), [&](Known known) {
        const Gate there = all_of(gates_of(known));
        add_step(step, there, known);
      });
    }
    circuit_.win = any_of({});
    circuit_.any_ending = any_of({});
    for (const Ending& ending : task_.endings) {
      const Gate gate = gate_of(ending.when);
      wires_.emplace_back(gate, circuit_.any_ending);
      if (ending.won) wires_.emplace_back(gate, circuit_.win);
    }
    if (std::ranges::count(task_.endings, true, &Ending::won) == 1) {
      for (const Test& test : std::ranges::find(task_.endings, true, &Ending::won)->when)
        circuit_.parts_of_win.push_back({{test}, gate_of({test})});
    }
    for (const Subgoal& prize : task_.subgoals) circuit_.prizes.push_back({prize.when, gate_of(prize.when)});
    circuit_.outputs = wiring();
    for (auto& [from, to] : wires_) std::swap(from, to);
    circuit_.inputs = wiring();
    return std::move(circuit_);
  }

 private:
  template <class Add>
  void in_each_room(bool by_room, const Add& add) {
    budget_.require();
    if (!by_room) return add(Known());
    const ValueSet& rooms = circuit_.possible[*circuit_.room];
    for (const Value room : values_in(rooms)) {
      budget_.require();
      add(Known{{*circuit_.room, ValueSet(rooms.size()).set(room)}});
    }
  }

  Circuit::Wiring wiring() {
    std::ranges::sort(wires_);
    wires_.erase(std::unique(wires_.begin(), wires_.end()), wires_.end());
    Circuit::Wiring made{std::vector<std::uint32_t>(circuit_.parts.size() + 1)};
    for (const auto& [from, to] : wires_) {
      ++made.starts[from + 1];
      made.gates.push_back(to);
    }
    std::partial_sum(made.starts.begin(), made.starts.end(), made.starts.begin());
    return made;
  }

  Gate add_gate(Circuit::Part part, const std::vector<Gate>& inputs) {
    const auto gate = static_cast<Gate>(circuit_.parts.size());
    circuit_.parts.push_back(part);
    for (const Gate input : inputs) wires_.emplace_back(input, gate);
    if (part.is_and && inputs.empty()) wires_.emplace_back(circuit_.always, gate);
    return gate;
  }
  Gate any_of(const std::vector<Gate>& inputs) { return add_gate({}, inputs); }
  Gate all_of(const std::vector<Gate>& inputs) {
    return inputs.size() == 1 ? inputs.front() : add_gate({.is_and = true}, inputs);
  }

  Gate gate_of(VariableId variable, const ValueSet& values) {
    if (values.count() == 1) return circuit_.fact(variable, static_cast<Value>(values.find_first()));
    const auto [entry, is_new] = tests_.try_emplace({variable, values});
    if (!is_new) return entry->second;
    // A wide test is made of halves, which others share.
    std::vector<Gate> inputs;
    if (values.count() <= kMostFactsInATest) {
      for (const Value value : values_in(values)) inputs.push_back(circuit_.fact(variable, value));
      return entry->second = any_of(inputs);
    }
    const Values all = values_in(values);
    const Value middle = all.back() & ~(std::bit_floor(all.front() ^ all.back()) - 1);
    inputs.push_back(gate_of(variable, ValueSet(values).reset(0, middle)));
    inputs.push_back(gate_of(variable, ValueSet(values).reset(middle, values.size() - middle)));
    return entry->second = any_of(inputs);
  }

  std::vector<Gate> gates_of(const Known& known) {
    std::vector<Gate> gates;
    for (const auto& [variable, values] : known) {
      if (values != circuit_.possible[variable]) gates.push_back(gate_of(variable, values));
    }
    return gates;
  }

  Gate gate_of(const Condition& condition) {
    Known known;
    std::vector<Gate> gates;
    if (!assume(condition, known, gates)) return any_of({});
    for (const Gate gate : gates_of(known)) gates.push_back(gate);
    return add_gate({.is_and = true}, gates);
  }

  [[nodiscard]] const ValueSet& values_of(VariableId variable, const Known& known) const {
    const auto found = known.find(variable);
    return found == known.end() ? circuit_.possible[variable] : found->second;
  }

  /// The values that pass; nothing if that depends on another variable.
  [[nodiscard]] std::optional<ValueSet> passing(const Test& test, const Known& known) const {
    const ValueSet& before = values_of(test.variable, known);
    ValueSet values(before.size());
    for (const Value value : test.values) values.set(value);
    if (test.same_as) {
      const ValueSet& other = values_of(*test.same_as, known);
      if (other.count() != 1) return std::nullopt;
      if (other.find_first() < values.size()) values.set(other.find_first());
    }
    return (test.negated ? ~values : values) & before;
  }

  /// Narrows `known`. What it cannot hold goes to `gates`. Returns false if `condition` cannot hold.
  bool assume(const Condition& condition, Known& known, std::vector<Gate>& gates) {
    for (const Test& test : condition) {
      if (auto values = passing(test, known)) {
        if (values->none()) return false;
        known[test.variable] = std::move(*values);
      } else if (!test.negated) {
        gates.push_back(meeting(test));
      }
    }
    return true;
  }

  Gate meeting(const Test& test) {
    std::vector<Gate> ways;
    for (const Value value : test.values) ways.push_back(circuit_.fact(test.variable, value));
    const ValueSet& others = circuit_.possible[*test.same_as];
    for (const Value value : values_in(circuit_.possible[test.variable])) {
      if (value < others.size() && others[value])
        ways.push_back(all_of({circuit_.fact(test.variable, value), circuit_.fact(*test.same_as, value)}));
    }
    return any_of(ways);
  }

  /// The same for the opposite of `condition`.
  bool deny(const Condition& condition, Known& known, std::vector<Gate>& gates) {
    Known failing;
    for (const Test& test : condition) {
      const auto values = passing(test, known);
      if (!values || values->none()) return true;
      const ValueSet others = values_of(test.variable, known) - *values;
      // "It is somewhere else" nearly always may be so, and would cost gates in every room.
      if (test.same_as && others.count() > kMostFactsInATest) return true;
      if (others.any()) failing.try_emplace(test.variable, others).first->second |= others;
    }
    if (failing.size() == 1) known[failing.begin()->first] = failing.begin()->second;
    if (failing.size() <= 1) return !failing.empty();
    std::vector<Gate> ways;
    for (const auto& [variable, values] : failing) ways.push_back(gate_of(variable, values));
    const auto [entry, is_new] = denials_.try_emplace(ways);
    if (is_new) entry->second = any_of(ways);
    gates.push_back(entry->second);
    return true;
  }

  void add_action(ActionId id, Known offered) {
    const Action& action = task_.actions[id];
    std::vector<Gate> shared;
    if (!assume(action.offered, offered, shared)) return;
    for (const Case& option : action.cases) {
      Known known = offered;
      std::vector<Gate> gates = shared;
      bool is_possible = assume(option.when, known, gates);
      for (const Case* earlier = action.cases.data(); is_possible && earlier != &option; ++earlier)
        is_possible = deny(earlier->when, known, gates);
      for (std::uint32_t outcome = 0; is_possible && outcome < option.outcomes.size(); ++outcome)
        add_rule({id, &option, outcome}, known, gates);
    }
  }

  /// What is the same in every room goes through one gate, which halves the wires.
  void add_guard(const Action& action, const Case& option, const Known& known, std::vector<Gate>& gates) {
    std::vector<Gate> common;
    for (const auto& [variable, values] : known) {
      const auto varies = [id = variable](const Test& test) { return test.variable == id && test.same_as; };
      const bool is_local = variable == circuit_.room || std::ranges::any_of(action.offered, varies) ||
                            std::ranges::any_of(option.when, varies);
      if (values != circuit_.possible[variable])
        (is_local ? gates : common).push_back(gate_of(variable, values));
    }
    if (common.empty()) return;
    const auto [entry, is_new] = conjunctions_.try_emplace(common);
    if (is_new) entry->second = all_of(common);
    gates.push_back(entry->second);
  }

  void add_rule(Circuit::Rule rule, Known known, std::vector<Gate> gates) {
    const Outcome& outcome = rule.option->outcomes[rule.outcome];
    if (outcome.weight_from ? !assume({{*outcome.weight_from, {0}, true}}, known, gates)
                            : outcome.weight == 0)
      return;
    std::vector<const Step*> writes;
    for (const Step& step : outcome.steps) {
      if (step.kind != Step::Kind::say) writes.push_back(&step);
    }
    if (writes.empty()) return;
    add_guard(task_.actions[rule.action], *rule.option, known, gates);
    rule.gate = add_gate({.is_and = true, .rule = static_cast<std::uint32_t>(circuit_.rules.size())}, gates);
    for (const auto& [variable, values] : known) rule.guard.push_back({variable, values_in(values)});
    rule.moves_player = std::ranges::count(writes, circuit_.room, &Step::variable) > 0;
    const Step& first = *writes.front();
    if (writes.size() == 1 && first.kind == Step::Kind::set && first.variable == circuit_.room &&
        first.when.empty())
      rule.walks_to = first.value;
    for (const Step* step : writes) add_step(*step, rule.gate, known);
    circuit_.rules.push_back(std::move(rule));
  }

  /// Every value that a step writes is a fact, even if a later step overwrites it. So a test that follows may
  /// be put to the facts.
  void add_step(const Step& step, Gate cause, Known& known) {
    if (step.kind == Step::Kind::say) return;
    Known narrower;
    for (const Test& test : step.when) {
      for (const VariableId variable : {test.variable, test.same_as.value_or(test.variable)})
        narrower.try_emplace(variable, values_of(variable, known));
    }
    std::vector<Gate> gates{cause};
    if (!assume(step.when, narrower, gates)) return;
    bool is_certain =
        std::ranges::all_of(step.when, [&](const Test& test) { return passing(test, known).has_value(); });
    for (const auto& [variable, values] : narrower) {
      if (values == values_of(variable, known)) continue;
      gates.push_back(gate_of(variable, values));
      is_certain = false;
    }
    ValueSet written = wire_write(step, all_of(gates), known);
    if (!is_certain) written |= values_of(step.variable, known);
    known[step.variable] = std::move(written);
  }

  /// Gives the values that it may write.
  ValueSet wire_write(const Step& step, Gate cause, const Known& known) {
    ValueSet written(circuit_.possible[step.variable].size());
    if (step.kind == Step::Kind::add) {
      wires_.emplace_back(cause, tally(step));
      return circuit_.possible[step.variable];
    }
    const Values values =
        step.kind == Step::Kind::set ? Values{step.value} : values_in(values_of(step.from, known));
    for (const Value value : values) {
      written.set(value);
      wires_.emplace_back(values.size() == 1 ? cause : all_of({cause, circuit_.fact(step.from, value)}),
                          circuit_.fact(step.variable, value));
    }
    return written;
  }

  Gate tally(const Step& step) {
    const auto [entry, is_new] = tallies_.try_emplace({step.variable, step.amount});
    if (!is_new) return entry->second;
    entry->second = add_gate({.is_tally = true}, {});
    const auto last = static_cast<std::int64_t>(circuit_.possible[step.variable].size()) - 1;
    for (const Value value : values_in(circuit_.possible[step.variable])) {
      const auto sum =
          static_cast<Value>(std::clamp<std::int64_t>(std::int64_t{value} + step.amount, 0, last));
      const Gate gate = all_of({entry->second, circuit_.fact(step.variable, value)});
      wires_.emplace_back(gate, circuit_.fact(step.variable, sum));
    }
    return entry->second;
  }

  const Task& task_;
  Budget& budget_;
  Circuit circuit_;
  std::vector<std::pair<Gate, Gate>> wires_;
  std::map<std::pair<VariableId, ValueSet>, Gate> tests_;
  std::map<std::vector<Gate>, Gate> denials_;
  std::map<std::vector<Gate>, Gate> conjunctions_;
  std::map<std::pair<VariableId, std::int32_t>, Gate> tallies_;
};

}  // namespace

Write Circuit::meaning_of(Gate fact) const {
  const auto variable =
      static_cast<VariableId>(std::ranges::upper_bound(first_fact, fact) - first_fact.begin() - 1);
  return {variable, fact - first_fact[variable]};
}

Circuit circuit_of(const Task& task, Budget& budget) {
  return circuit_of(task, sets_of(task, task.start), budget);
}

Circuit circuit_of(const Task& task, ValueSets starts, Budget& budget) {
  return Wirer(task, std::move(starts), budget).run();
}

}  // namespace clew
