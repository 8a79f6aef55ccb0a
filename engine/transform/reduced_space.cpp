#include "engine/transform/reduced_space.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/transform/lifting.hpp"
#include "engine/way_out.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

/// A reduced task leaves out the moves that change only what it has dropped or merged: they *stutter*. Which
/// endings can be reached does not depend on those, but whether play can go on for ever does.
/// This gives conditions on the reduced task. Wherever `whole` has a move that stutters, one of them holds.
std::vector<Condition> where_moves_may_stutter(const Task& whole, const Reduction& reduction,
                                               Effort& effort) {
  const FlatTask flat = flatten(whole, effort);
  const auto is_forgotten = [&](const Write& one) { return !reduction.forgotten_in[one.variable].empty(); };
  const auto may_go_unseen = [&](const Write& one) {
    return is_forgotten(one) || !reduction.stand_ins[one.variable].empty();
  };
  std::vector<Condition> conditions;
  std::set<std::vector<std::pair<VariableId, Values>>> known;
  for (const Rule& rule : flat.rules) {
    effort.spend(1 + rule.guard.size());
    if (std::ranges::none_of(rule.writes, may_go_unseen)) continue;
    Cube guard = rule.guard;
    const auto may_leave_alone = [&](const Write& one) {
      if (is_forgotten(one)) return true;
      Values alike = flat.possible[one.variable];
      std::erase_if(alike, [&](Value value) {
        return reduction.stand_in(one.variable, value) != reduction.stand_in(one.variable, one.value);
      });
      return flat.narrow(guard, one.variable, alike);
    };
    if (!std::ranges::all_of(rule.writes, may_leave_alone)) continue;
    Condition condition = reduction.loosen(as_condition(guard));
    std::vector<std::pair<VariableId, Values>> key;
    for (const Test& test : condition) key.emplace_back(test.variable, test.values);
    if (known.insert(std::move(key)).second) conditions.push_back(std::move(condition));
  }
  return conditions;
}

class ReducedSpace final : public StateSpace {
 public:
  ReducedSpace(const Task& task, const Reduction& reduction, Budget& budget,
               const std::function<std::unique_ptr<StateSpace>(const Task&)>& solve)
      : StateSpace(task), reduction_(reduction), budget_(budget), inner_(solve(reduced_)) {
    if (!inner_->is_complete()) throw OutOfBudget{};
    summary_ = inner_->summary();
    summary_.are_counts_exact = false;
  }

  EngineCost cost(bool /*with_census*/) override { return {.diagrams = inner_->cost(false).diagrams}; }
  Audit audit(bool whole) override { return inner_->audit(whole); }
  std::optional<Count> blocked_states() override { return std::nullopt; }

  std::optional<Path> shortest_path(const Target& target) override {
    if (target.kind == Target::Kind::fatal_source) return paths_to_firsts_.at(target.action);
    // Whatever tells one ending from another is neither forgotten nor merged.
    auto path = inner_->shortest_path(target);
    if (!path || path->trace.empty()) return path;
    const auto fits = [&](const State& /*from*/, ActionId /*action*/, const State& to) {
      const Ending* ending = ending_of(task_, to);
      return ending != nullptr && (ending->won || target.kind != Target::Kind::win) &&
             holds(target.when, to) &&
             std::ranges::none_of(target.unless, [&](const Condition& other) { return holds(other, to); });
    };
    if (auto near = target.kind != Target::Kind::miss ? nearest(fits) : std::nullopt)
      return Path{std::move(near->trace)};
    Lifted real = lift(task_, reduction_, task_.start, path->trace);
    if (target.kind == Target::Kind::ending && !fits(real.before_last, {}, real.end)) return std::nullopt;
    return Path{std::move(real.trace), path->is_shortest && keeps_lengths()};
  }

  ValueSets values_of(const Selection& states, std::optional<VariableId> only) override {
    const std::vector<VariableId> variables = variables_of(only);
    ValueSets values;
    if (states.kind == Selection::Kind::safe) {
      for (const VariableId variable : variables) values.push_back(safe_values_of(states.where, variable));
      return values;
    }
    for (const VariableId variable : variables) values.emplace_back(task_.domain(variable).size());
    for (const ActionId rule : rules_for(states)) {
      const ValueSets inner = inner_->values_of({states.kind, reduction_.loosen(states.where), rule}, only);
      if (inner.empty() || inner.front().none()) continue;
      for (std::size_t i = 0; i < variables.size(); ++i)
        values.at(i) |= stood_for(states.kind, rule, variables[i], inner.at(i));
    }
    return values;
  }

  std::vector<bool> answer(const std::vector<Question>& questions) override {
    std::vector<Question> loose;
    for (const Question& question : questions)
      loose.push_back({loosened(question.ways), question.endings_count});
    std::vector<bool> met = inner_->answer(loose);
    const auto is_possible = [&](const Condition& way) { return !flat_.cubes_of(way).empty(); };
    for (std::size_t i = 0; i < met.size(); ++i)
      met[i] = met[i] && (!questions[i].feature || std::ranges::any_of(questions[i].ways, is_possible));
    return met;
  }

  std::vector<Departure> departures(const Condition& condition) override {
    std::map<ActionId, ValueSet> rooms;
    for (const Departure& inner : inner_->departures(reduction_.loosen(condition))) {
      ValueSet& known = rooms.try_emplace(rule_of(inner.action).action, inner.rooms.size()).first->second;
      if (flat_.room) known |= within_guard(inner.action, *flat_.room, inner.rooms);
    }
    std::vector<Departure> found;
    for (auto& [action, from] : rooms) found.push_back({action, std::move(from)});
    return found;
  }

  void find_stuck(Requirement requirement) override {
    summary_.counts.stuck_states.reset();
    inner_->find_stuck(requirement);
    if (requirement == Requirement::win_or_loss && inner_->has_doomed_but_safe() &&
        may_stutter_before_a_loss()) {
      budget_.stop(Stop::capacity);
      throw OutOfBudget{};
    }
    summary_.counts = inner_->counts();
    losing_will_do_ = requirement == Requirement::ending && inner_->counts().loss_states > 0U;
  }

  bool is_stuck(const State& state) override { return inner_->is_stuck(reduction_.reduce(state)); }

  std::optional<Quotient> quotient(const std::vector<Condition>& /*groups*/, bool /*with_links*/) override {
    return std::nullopt;
  }

  std::optional<Distance> stuck_depth() override {
    const auto depth = inner_->stuck_depth();
    if (!depth || depth->moves == 0 || keeps_lengths()) return depth;
    const auto near =
        nearest([&](const State& /*from*/, ActionId /*action*/, const State& to) { return is_stuck(to); });
    return near ? Distance{near->trace.size()} : Distance{depth->moves, false};
  }

  std::vector<ActionId> fatal_actions() override {
    fatal_rules_.clear();
    for (const ActionId rule : inner_->fatal_actions()) fatal_rules_[rule_of(rule).action].push_back(rule);
    std::vector<ActionId> actions;
    for (const auto& [action, rules] : fatal_rules_) find_first(actions.emplace_back(action));
    std::ranges::stable_sort(actions, {}, [&](ActionId action) { return firsts_[action].depth.moves; });
    return actions;
  }

  std::optional<FatalMove> fatal_move(ActionId action, const std::vector<Condition>& causes) override {
    if (causes.empty()) return firsts_.at(action);
    // The stand-ins of a move's two ends will do, since they are stuck or safe for the same reasons.
    const std::vector<Condition> loose = loosened(causes);
    for (const ActionId rule : fatal_rules_.at(action)) {
      if (auto move = inner_->fatal_move(rule, loose)) return FatalMove{{action}, move->from, move->to};
    }
    return std::nullopt;
  }

  WayOut way_out_from(const State& from) override {
    const auto steps_from = [&](const State& state) { return safe_steps(moves_from(task_, state), *this); };
    const auto is_in = [&](bool lost, const State& state) {
      const Ending* ending = ending_of(task_, state);
      return ending != nullptr && ending->won != lost;
    };
    return way_out_nearby(from, steps_from, is_in, losing_will_do_);
  }

  std::vector<State> safe_examples(const Condition& condition) override {
    for (const Condition& view : views_of(condition, std::nullopt)) {
      std::vector<State> examples = inner_->safe_examples(view);
      for (State& example : examples) make_it_meet(condition, example);
      if (!examples.empty()) return examples;
    }
    return {};
  }

 private:
  [[nodiscard]] bool keeps_lengths() const { return reduction_.undoable.empty(); }
  [[nodiscard]] const Rule& rule_of(ActionId inner) const { return flat_.rules[index_of(inner)]; }

  [[nodiscard]] std::vector<Condition> loosened(std::vector<Condition> conditions) const {
    for (Condition& condition : conditions) condition = reduction_.loosen(condition);
    return conditions;
  }

  /// The actions of the reduced task that stand for that of `states`. Any will do if it has none.
  [[nodiscard]] std::vector<ActionId> rules_for(const Selection& states) const {
    if (states.kind == Selection::Kind::reached) return {ActionId{}};
    if (states.kind != Selection::Kind::harmless_sources) return fatal_rules_.at(states.action);
    std::vector<ActionId> rules;
    for (const ActionId rule : reduced_.actions.ids()) {
      if (rule_of(rule).action == states.action) rules.push_back(rule);
    }
    return rules;
  }

  ValueSet safe_values_of(const Condition& condition, VariableId variable) {
    ValueSet values(task_.domain(variable).size());
    for (const Condition& view : views_of(condition, variable)) {
      const ValueSet some = inner_->safe_values(view, variable);
      if (some.any() && reduction_.is_forgotten(variable, flat_.room ? view.back().values.front() : 0))
        return values.set();
      values |= some;
    }
    return with_merged(variable, values);
  }

  /// Whether a move was left out in some state from which the reduced task must lose. Play might loop there.
  bool may_stutter_before_a_loss() {
    Effort effort(budget_);
    const std::vector<Condition> places = where_moves_may_stutter(task_, reduction_, effort);
    const auto stuck_there = [&](Requirement requirement) {
      inner_->find_stuck(requirement);
      const Quotient quotient = inner_->quotient(places, false).value();
      std::map<std::size_t, Count> by_place;
      for (const Quotient::Part& part : quotient.parts) {
        if (part.fate == Fate::stuck && part.group < places.size()) by_place[part.group] = part.states;
      }
      return by_place;
    };
    const auto doomed = stuck_there(Requirement::win);
    return stuck_there(Requirement::win_or_loss) != doomed;
  }

  /// The shortest trace whose last move is `wanted`, and of those the one with the earliest actions; nothing
  /// if that is too far. Merging loses lengths, and this wins back those that are short enough.
  std::optional<Lifted> nearest(const std::function<bool(const State&, ActionId, const State&)>& wanted) {
    // In actions tried and values copied: about a quarter of a second.
    constexpr std::size_t kMostWork = 40'000'000;
    constexpr std::size_t kWorkForAMove = 40;
    if (keeps_lengths()) return std::nullopt;
    const auto successors = [&](const State& state) { return transitions_of(moves_from(task_, state)); };
    const auto note = [&](std::size_t from, Choice choice, std::size_t to) {
      edges_.emplace_back(from, choice, to);
    };
    for (std::size_t next = 0;; ++next) {
      while (next == edges_.size()) {
        const std::size_t work = near_.expanded() * task_.actions.size() +
                                 edges_.size() * (task_.variables.size() + kWorkForAMove);
        if (work > kMostWork || !near_.expand_next(successors, note)) return std::nullopt;
      }
      const auto [from, choice, to] = edges_[next];
      if (wanted(near_[from], choice.action, near_[to]))
        return Lifted{joined(near_.trace_to(from), {choice}), near_[from], near_[to]};
    }
  }

  void find_first(ActionId action) {
    auto real = nearest([&](const State& from, ActionId taken, const State& to) {
      return taken == action && is_stuck(to) && !is_stuck(from);
    });
    bool is_least = true;
    if (!real) {
      std::vector<FatalMove> moves;
      for (const ActionId rule : fatal_rules_.at(action))
        moves.push_back(inner_->fatal_move(rule, {}).value());
      const FatalMove& soonest = *std::ranges::min_element(
          moves, {}, [](const FatalMove& move) { return std::tie(move.depth.moves, move.from); });
      real = lift(task_, reduction_, task_.start, inner_->trace_through(soonest));
      is_least = keeps_lengths() &&
                 std::ranges::all_of(moves, [](const FatalMove& move) { return move.depth.is_least; });
    }
    firsts_[action] = {real->trace.back(), real->before_last, real->end, {real->trace.size() - 1, is_least}};
    paths_to_firsts_[action] = {{real->trace.begin(), real->trace.end() - 1}, is_least};
  }

  [[nodiscard]] ValueSet with_merged(VariableId variable, ValueSet values) const {
    for (const Value value : flat_.possible[variable]) {
      if (values[reduction_.stand_in(variable, value)]) values.set(value);
    }
    return values;
  }

  /// Every value that `inner` may stand for, in states of such a kind.
  [[nodiscard]] ValueSet stood_for(Selection::Kind kind, ActionId rule, VariableId variable,
                                   const ValueSet& inner) const {
    ValueSet values = with_merged(variable, inner);
    if (kind == Selection::Kind::fatal_targets) return values;
    if (!reduction_.forgotten_in[variable].empty()) {
      for (const Value value : flat_.possible[variable]) values.set(value);
    }
    return kind == Selection::Kind::reached ? values : within_guard(rule, variable, values);
  }

  [[nodiscard]] ValueSet within_guard(ActionId rule, VariableId variable, const ValueSet& inner) const {
    ValueSet values(inner.size());
    for (const Value value : flat_.allowed(rule_of(rule).guard, variable))
      values[value] = inner[reduction_.stand_in(variable, value)];
    return values;
  }

  /// `condition` as the reduced task sees it, once for each set of rooms that forget the same of its
  /// variables and of `also`. The last test of each is those rooms.
  [[nodiscard]] std::vector<Condition> views_of(const Condition& condition,
                                                std::optional<VariableId> also) const {
    std::map<std::vector<bool>, Values> rooms_by_loss;
    for (const Value room : flat_.rooms_of({})) {
      std::vector<bool> loss;
      for (const Test& test : condition) loss.push_back(reduction_.is_forgotten(test.variable, room));
      loss.push_back(also && reduction_.is_forgotten(*also, room));
      rooms_by_loss[loss].push_back(room);
    }
    std::vector<Condition> views;
    for (const auto& [loss, rooms] : rooms_by_loss) {
      Condition& view = views.emplace_back();
      for (std::size_t i = 0; i < condition.size(); ++i) {
        const Test& test = condition[i];
        if (!loss[i]) view.push_back({test.variable, reduction_.stand_ins_of(test.variable, test.values)});
      }
      if (flat_.room) view.push_back({*flat_.room, rooms});
    }
    return views;
  }

  /// Turns `example` into a state that it stands for, and that meets `condition`.
  void make_it_meet(const Condition& condition, State& example) const {
    const Value room = flat_.room_of(example);
    for (const Test& test : condition) {
      const Value reduced = example[test.variable];
      for (const Value value : test.values) {
        if (reduction_.is_forgotten(test.variable, room) ||
            reduction_.stand_in(test.variable, value) == reduced) {
          example[test.variable] = value;
        }
      }
    }
  }

  const Reduction& reduction_;
  const FlatTask& flat_ = reduction_.flat;
  Budget& budget_;
  Task reduced_ = reduction_.as_task(task_);
  std::unique_ptr<StateSpace> inner_;
  Search<> near_{task_.start, {.budget = &budget_}};                 ///< The real states nearest the start.
  std::vector<std::tuple<std::size_t, Choice, std::size_t>> edges_;  ///< Between those.
  std::map<ActionId, std::vector<ActionId>> fatal_rules_;
  std::map<ActionId, FatalMove> firsts_;
  std::map<ActionId, Path> paths_to_firsts_;
};

}  // namespace

std::unique_ptr<StateSpace> solve_reduced(
    const Task& task, const Reduction& reduction, Budget& budget,
    const std::function<std::unique_ptr<StateSpace>(const Task&)>& solve) {
  return std::make_unique<ReducedSpace>(task, reduction, budget, solve);
}

}  // namespace clew
