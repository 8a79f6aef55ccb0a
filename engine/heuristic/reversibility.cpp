#include "engine/heuristic/reversibility.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/analysis/steps.hpp"
#include "engine/search.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostWaysBackTried = 80;
constexpr std::size_t kMostSplits = 48;

/// What moves have written since.
using Changes = std::map<VariableId, Value>;

/// Plays moves on all the states of a region at once. Where they would differ, it notes how to split the
/// region.
class SymbolicExecution {
 public:
  SymbolicExecution(const RelaxedTask& relaxed, const Region& region) : relaxed_(relaxed), region_(region) {}

  /// The first that was wanted: a variable, and some of its values.
  std::optional<std::pair<VariableId, ValueSet>> split;

  [[nodiscard]] const ValueSet& at_first(VariableId variable) const {
    return relaxed_.values_of(variable, region_);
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
      return !ending.won && reads_any(ending.when, [&](VariableId read) { return changes.contains(read); }) &&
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
    ValueSet matching = relaxed_.set_of(test.variable, listed) & values;
    if (matching.none() || matching == values) return matching.any() != test.negated;
    if (!split) split = {test.variable, std::move(matching)};
    return std::nullopt;
  }

  bool run(const std::vector<Step>& steps, Changes& changes) {
    for (const Step& step : steps) {
      const auto runs = is_write(step) ? holds(step.when, changes) : false;
      if (runs == false) continue;
      if (!runs) return false;
      const bool sets = step.kind == Step::Kind::set;
      const auto operand = sets ? std::optional(step.value) : value_of(operand_of(step), changes);
      if (!operand) return false;
      const Value value = changes[step.variable] = sets ? *operand : value_written(task_, step, *operand);
      const ValueSet& first = at_first(step.variable);
      if (first[value] && first.count() == 1) changes.erase(step.variable);
    }
    return true;
  }

  const RelaxedTask& relaxed_;
  const Task& task_ = relaxed_.task;
  const Region& region_;
};

/// A step that follows every move, and that makes its own condition false for good, leaves no state in which
/// that holds.
std::vector<Condition> conditions_never_met(const Task& task) {
  std::vector<Condition> never;
  for (auto step = task.after_move.begin(); step != task.after_move.end(); ++step) {
    const auto is_falsified = [&](const Test& test) {
      return test.variable == step->variable && !test.same_as &&
             std::ranges::binary_search(test.values, step->value) == test.negated;
    };
    const auto may_restore = [&](const Step& later) {
      return is_write(later) && reads_any(step->when, [&](VariableId id) { return id == later.variable; });
    };
    if (step->kind == Step::Kind::set && std::ranges::any_of(step->when, is_falsified) &&
        std::none_of(step + 1, task.after_move.end(), may_restore) && !holds(step->when, task.start))
      never.push_back(step->when);
  }
  return never;
}

class ReversibilityProver {
 public:
  explicit ReversibilityProver(const RelaxedTask& relaxed)
      : relaxed_(relaxed), writers_(task_.variables.size()), walks_(relaxed.room_count()) {
    for (const RelaxedTask::Rule& rule : relaxed.rules) {
      if (const Values* rooms = relaxed.rooms_of(rule); rule.walks_to && rooms != nullptr) {
        for (const Value room : *rooms) walks_[room].insert(rule.action);
        continue;
      }
      for (const Step& step : rule.effect().steps) {
        // A counter is put back along with something else.
        if (is_write(step) && step.kind != Step::Kind::add && step.when.empty())
          writers_[step.variable].insert(rule.action);
      }
    }
  }

  [[nodiscard]] Reversibility of(ActionId action, Budget& budget) const {
    // An outcome that writes nothing has no rule, but the steps after every move still follow it.
    for (const Case& option : task_.actions[action].cases) {
      if (!has_write(task_.after_move) || std::ranges::all_of(option.outcomes, has_write, &Outcome::steps))
        continue;
      if (std::size_t splits = 0; !can_reverse(action, option, {}, {}, splits))
        return Reversibility::not_shown;
    }
    Reversibility verdict = Reversibility::always;
    for (const RelaxedTask::Rule& rule : relaxed_.rules_of(action)) {
      budget.require();
      if (verdict == Reversibility::unless_unlucky && rule.outcome > 0) continue;
      Region region;
      for (const auto& [variable, values] : rule.guard) region[variable] = relaxed_.set_of(variable, values);
      if (std::size_t splits = 0; can_reverse(action, *rule.option, rule.effect(), region, splits)) continue;
      if (rule.outcome == 0) return Reversibility::not_shown;
      verdict = Reversibility::unless_unlucky;
    }
    return verdict;
  }

 private:
  /// Whether `option` is never taken in the region.
  [[nodiscard]] bool is_ruled_out(SymbolicExecution& execution, const Action& action,
                                  const Case& option) const {
    const auto is_sure = [&](const Condition& when) { return execution.holds(when, {}) == true; };
    return execution.holds(action.offered, {}) == false || execution.holds(option.when, {}) == false ||
           std::ranges::any_of(never_so_, is_sure) ||
           std::ranges::any_of(action.cases.data(), &option, is_sure, &Case::when);
  }

  bool can_reverse(ActionId action, const Case& option, const Outcome& outcome, const Region& region,
                   std::size_t& splits) const {
    SymbolicExecution execution(relaxed_, region);
    if (is_ruled_out(execution, task_.actions[action], option)) return true;
    auto by_guard = std::exchange(execution.split, std::nullopt);
    const auto changes = execution.after(outcome, {});
    if (changes && finds_way_back(execution, *changes)) return true;
    if (!execution.split) execution.split = std::move(by_guard);
    if (!execution.split || ++splits > kMostSplits) return false;
    const auto& [variable, some] = *execution.split;
    Region part = region;
    part[variable] = some;
    if (!can_reverse(action, option, outcome, part, splits)) return false;
    part[variable] = execution.at_first(variable) - some;
    return can_reverse(action, option, outcome, part, splits);
  }

  bool finds_way_back(SymbolicExecution& execution, const Changes& first) const {
    // Only a value that is known can be put back.
    for (const auto& [variable, value] : first) {
      if (!execution.value_of(variable, {})) return false;
    }
    const auto successors = [&](const Changes& changes) {
      std::vector<Transition<Changes, ActionId>> next;
      if (execution.may_have_lost(changes)) return next;
      std::set<ActionId> actions;
      for (const auto& [variable, value] : changes) {
        const std::set<ActionId>& more = variable == relaxed_.room ? walks_[value] : writers_[variable];
        actions.insert(more.begin(), more.end());
      }
      for (const ActionId action : actions) {
        for (Changes& result : execution.sure_results(task_.actions[action], changes)) {
          if (result.size() > first.size()) continue;
          next.push_back({action, std::move(result)});
          if (next.back().to.empty()) return next;
        }
      }
      return next;
    };
    return first.empty() ||
           Search<Changes, ActionId>(first, {.expansions = kMostWaysBackTried})
               .breadth_first(successors, [](const Changes& changes) { return changes.empty(); });
  }

  const RelaxedTask& relaxed_;
  const Task& task_ = relaxed_.task;
  std::vector<Condition> never_so_ = conditions_never_met(task_);
  IdVector<VariableId, std::set<ActionId>> writers_;
  std::vector<std::set<ActionId>> walks_;  ///< By the room that they leave.
};

}  // namespace

IdVector<ActionId, Reversibility> reversibility_of_actions(const RelaxedTask& relaxed, Workers& workers,
                                                           Budget& budget) {
  const ReversibilityProver prover(relaxed);
  IdVector<ActionId, Reversibility> verdicts(relaxed.task.actions.size());
  workers.for_each(verdicts.size(), true, [&](std::size_t action, unsigned /*worker*/) {
    verdicts[static_cast<ActionId>(action)] = prover.of(static_cast<ActionId>(action), budget);
  });
  return verdicts;
}

}  // namespace clew
