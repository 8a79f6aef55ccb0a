#include "engine/heuristic/reversibility.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace clew {
namespace {

constexpr std::size_t kMostWaysBackTried = 80;
constexpr std::size_t kMostSplits = 48;

/// Stands for every state in which each of these variables has one of these values.
using Region = std::map<VariableId, ValueSet>;
/// What moves have written since.
using Changes = std::map<VariableId, Value>;

bool writes(const Step& step) { return step.kind != Step::Kind::say; }

/// Plays moves on all the states of a region at once. Where they would differ, it notes how to split the
/// region.
class Rehearsal {
 public:
  Rehearsal(const Circuit& circuit, const Region& region)
      : circuit_(circuit), task_(circuit.task), region_(region) {}

  /// The first that was wanted: a variable, and some of its values.
  std::optional<std::pair<VariableId, ValueSet>> split;

  [[nodiscard]] const ValueSet& at_first(VariableId variable) const {
    const auto found = region_.find(variable);
    return found == region_.end() ? circuit_.possible[variable] : found->second;
  }

  std::optional<Value> value_of(VariableId variable, const Changes& changes) {
    if (const auto changed = changes.find(variable); changed != changes.end()) return changed->second;
    const ValueSet& values = at_first(variable);
    if (values.find_next(values.find_first()) == ValueSet::npos)
      return static_cast<Value>(values.find_first());
    if (!split) split = {variable, ValueSet(values.size()).set(values.find_first())};
    return std::nullopt;
  }

  std::optional<bool> holds(const Condition& condition, const Changes& changes) {
    auto before = split;
    bool is_known = true;
    for (const Test& test : condition) {
      const auto passes = holds(test, changes);
      is_known = is_known && passes;
      if (passes != false) continue;
      split = std::move(before);
      return false;
    }
    return is_known ? std::optional(true) : std::nullopt;
  }

  std::optional<Changes> after(const Outcome& outcome, Changes changes) {
    return run(outcome.steps, changes) && run(task_.after_move, changes) ? std::optional(std::move(changes))
                                                                         : std::nullopt;
  }

  /// What `action` is sure to be able to lead to, whichever case is taken.
  std::vector<Changes> sure_results(const Action& action, const Changes& changes) {
    if (holds(action.offered, changes) != true) return {};
    const auto before = split;
    std::optional<std::vector<Changes>> common;
    for (const Case& option : action.cases) {
      const auto is_taken = holds(option.when, changes);
      if (is_taken == false) continue;
      std::vector<Changes> results;
      for (const Outcome& outcome : option.outcomes) {
        auto result = outcome.weight > 0 && !outcome.weight_from ? after(outcome, changes) : std::nullopt;
        if (result && (!common || std::ranges::count(*common, *result) > 0))
          results.push_back(std::move(*result));
      }
      common = std::move(results);
      if (!is_taken) continue;
      if (!common->empty()) split = before;
      return *common;
    }
    return {};
  }

  /// No ending held at first, so one holds now only by a change. A win on the way does no harm.
  bool may_have_lost(const Changes& changes) {
    return std::ranges::any_of(task_.endings, [&](const Ending& ending) {
      const auto is_touched = [&](const Test& test) {
        return changes.contains(test.variable) || (test.same_as && changes.contains(*test.same_as));
      };
      return !ending.won && std::ranges::any_of(ending.when, is_touched) &&
             holds(ending.when, changes) != false;
    });
  }

 private:
  std::optional<bool> holds(const Test& test, const Changes& changes) {
    Values listed = test.values;
    if (test.same_as) {
      const auto other = value_of(*test.same_as, changes);
      if (!other) return std::nullopt;
      listed.push_back(*other);
    }
    if (const auto changed = changes.find(test.variable); changed != changes.end())
      return (std::ranges::count(listed, changed->second) > 0) != test.negated;
    const ValueSet& values = at_first(test.variable);
    ValueSet matching(values.size());
    for (const Value value : listed) {
      if (value < values.size()) matching.set(value);
    }
    matching &= values;
    if (matching.none() || matching == values) return matching.any() != test.negated;
    if (!split) split = {test.variable, std::move(matching)};
    return std::nullopt;
  }

  bool run(const std::vector<Step>& steps, Changes& changes) {
    for (const Step& step : steps) {
      const auto runs = writes(step) ? holds(step.when, changes) : false;
      if (runs == false) continue;
      const auto value = runs ? written_by(step, changes) : std::nullopt;
      if (!value) return false;
      const ValueSet& first = at_first(step.variable);
      if (first[*value] && first.count() == 1) {
        changes.erase(step.variable);
      } else {
        changes[step.variable] = *value;
      }
    }
    return true;
  }

  std::optional<Value> written_by(const Step& step, const Changes& changes) {
    if (step.kind == Step::Kind::set) return step.value;
    const auto read = value_of(step.kind == Step::Kind::copy ? step.from : step.variable, changes);
    if (!read || step.kind == Step::Kind::copy) return read;
    const auto last = static_cast<std::int64_t>(task_.domain(step.variable).size()) - 1;
    return static_cast<Value>(std::clamp<std::int64_t>(std::int64_t{*read} + step.amount, 0, last));
  }

  const Circuit& circuit_;
  const Task& task_;
  const Region& region_;
};

class Undoer {
 public:
  explicit Undoer(const Circuit& circuit)
      : circuit_(circuit),
        task_(circuit.task),
        writers_(task_.variables.size()),
        walks_(circuit.room ? circuit.possible[*circuit.room].size() : 0) {
    note_what_is_never_so();
    for (const Circuit::Rule& rule : circuit.rules) {
      const auto rooms = std::ranges::find(rule.guard, circuit.room, &Bound::variable);
      if (rule.walks_to && rooms != rule.guard.end()) {
        for (const Value room : rooms->values) walks_[room].insert(rule.action);
        continue;
      }
      for (const Step& step : rule.option->outcomes[rule.outcome].steps) {
        // A counter is put back along with something else.
        if (writes(step) && step.kind != Step::Kind::add && step.when.empty())
          writers_[step.variable].insert(rule.action);
      }
    }
  }

  [[nodiscard]] Undoing of(ActionId action, Budget& budget) const {
    // An outcome that writes nothing has no rule, but the steps after every move still follow it.
    for (const Case& option : task_.actions[action].cases) {
      for (const Outcome& outcome : option.outcomes) {
        if (std::ranges::none_of(outcome.steps, writes) && !is_idle(action, option))
          return Undoing::not_shown;
      }
    }
    Undoing verdict = Undoing::always;
    for (const Circuit::Rule& rule : circuit_.rules_of(action)) {
      budget.require();
      if (verdict == Undoing::unless_unlucky && rule.outcome > 0) continue;
      Region region;
      for (const auto& [variable, values] : rule.guard) {
        ValueSet& set = region[variable] = ValueSet(circuit_.possible[variable].size());
        for (const Value value : values) set.set(value);
      }
      if (std::size_t splits = 0;
          can_undo(action, *rule.option, rule.option->outcomes[rule.outcome], region, splits))
        continue;
      if (rule.outcome == 0) return Undoing::not_shown;
      verdict = Undoing::unless_unlucky;
    }
    return verdict;
  }

 private:
  [[nodiscard]] bool is_idle(ActionId action, const Case& option) const {
    std::size_t splits = 0;
    return std::ranges::none_of(task_.after_move, writes) || can_undo(action, option, {}, {}, splits);
  }

  /// A step that follows every move, and that makes its own condition false for good, leaves no state in
  /// which that holds.
  void note_what_is_never_so() {
    const std::vector<Step>& steps = task_.after_move;
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      const auto is_falsified = [&](const Test& test) {
        return test.variable == step->variable && !test.same_as &&
               std::ranges::binary_search(test.values, step->value) == test.negated;
      };
      const auto may_restore = [&](const Step& later) {
        return writes(later) && std::ranges::any_of(step->when, [&](const Test& test) {
                 return test.variable == later.variable || test.same_as == later.variable;
               });
      };
      if (step->kind == Step::Kind::set && std::ranges::any_of(step->when, is_falsified) &&
          std::none_of(step + 1, steps.end(), may_restore) && !holds(step->when, task_.start))
        never_so_.push_back(&step->when);
    }
  }

  /// Whether `option` is never taken in the region.
  [[nodiscard]] bool is_ruled_out(Rehearsal& rehearsal, const Action& action, const Case& option) const {
    if (rehearsal.holds(action.offered, {}) == false || rehearsal.holds(option.when, {}) == false)
      return true;
    if (std::ranges::any_of(never_so_,
                            [&](const Condition* when) { return rehearsal.holds(*when, {}) == true; }))
      return true;
    return std::any_of(action.cases.data(), &option,
                       [&](const Case& earlier) { return rehearsal.holds(earlier.when, {}) == true; });
  }

  bool can_undo(ActionId action, const Case& option, const Outcome& outcome, const Region& region,
                std::size_t& splits) const {
    Rehearsal rehearsal(circuit_, region);
    if (is_ruled_out(rehearsal, task_.actions[action], option)) return true;
    auto by_guard = std::exchange(rehearsal.split, std::nullopt);
    const auto changes = rehearsal.after(outcome, {});
    if (changes && finds_way_back(rehearsal, *changes)) return true;
    if (!rehearsal.split) rehearsal.split = std::move(by_guard);
    if (!rehearsal.split || ++splits > kMostSplits) return false;
    const auto& [variable, some] = *rehearsal.split;
    Region part = region;
    part[variable] = some;
    if (!can_undo(action, option, outcome, part, splits)) return false;
    part[variable] = rehearsal.at_first(variable) - some;
    return can_undo(action, option, outcome, part, splits);
  }

  bool finds_way_back(Rehearsal& rehearsal, const Changes& first) const {
    // Only a value that is known can be put back.
    for (const auto& [variable, value] : first) {
      if (!rehearsal.value_of(variable, {})) return false;
    }
    std::set<Changes> seen{first};
    std::vector<const Changes*> open{&*seen.begin()};
    for (std::size_t next = 0; next < std::min(open.size(), kMostWaysBackTried); ++next) {
      const Changes& changes = *open[next];
      if (changes.empty()) return true;
      if (rehearsal.may_have_lost(changes)) continue;
      std::set<ActionId> actions;
      for (const auto& [variable, value] : changes) {
        const std::set<ActionId>& more = variable == circuit_.room ? walks_[value] : writers_[variable];
        actions.insert(more.begin(), more.end());
      }
      for (const ActionId action : actions) {
        for (Changes& result : rehearsal.sure_results(task_.actions[action], changes)) {
          if (result.empty()) return true;
          if (result.size() > first.size()) continue;
          if (const auto [entry, is_new] = seen.insert(std::move(result)); is_new) open.push_back(&*entry);
        }
      }
    }
    return false;
  }

  const Circuit& circuit_;
  const Task& task_;
  std::vector<const Condition*> never_so_;
  IdVector<VariableId, std::set<ActionId>> writers_;
  std::vector<std::set<ActionId>> walks_;  ///< By the room that they leave.
};

}  // namespace

IdVector<ActionId, Undoing> undoing_of_actions(const Circuit& circuit, Workers& workers, Budget& budget) {
  const Undoer undoer(circuit);
  IdVector<ActionId, Undoing> verdicts(circuit.task.actions.size());
  workers.for_each(verdicts.size(), true, [&](std::size_t action, unsigned /*worker*/) {
    verdicts[static_cast<ActionId>(action)] = undoer.of(static_cast<ActionId>(action), budget);
  });
  return verdicts;
}

}  // namespace clew
