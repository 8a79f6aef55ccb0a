#include "engine/transform/reduced_space.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "engine/transform/lifting.hpp"
#include "engine/transform/stuttering.hpp"
#include "engine/way_out.hpp"

namespace clew {
namespace {

class ReducedSpace final : public StateSpace {
 public:
  ReducedSpace(const Task& world, const Reduction& reduction, Budget& budget,
               const std::function<std::unique_ptr<StateSpace>(const Task&)>& solve)
      : world_(world),
        reduction_(reduction),
        flat_(reduction.flat),
        budget_(budget),
        task_(reduction.as_task(world)),
        inner_(solve(task_)),
        near_start_(world, budget) {
    if (!inner_->is_complete()) throw OutOfBudget{};
  }

  [[nodiscard]] std::string_view engine() const override { return inner_->engine(); }
  [[nodiscard]] bool is_complete() const override { return true; }
  [[nodiscard]] Extent extent() const override { return inner_->extent(); }
  [[nodiscard]] std::optional<DiagramCost> diagram_cost() override { return inner_->diagram_cost(); }

  [[nodiscard]] Counts counts() const override {
    Counts known = inner_->counts().of_zeros();
    if (!knows_stuck_) known.stuck_states.reset();
    return known;
  }

  std::optional<Path> shortest_win() override {
    auto path = inner_->shortest_win();
    if (!path || path->trace.empty()) return path;
    const auto wins = [&](const State& /*from*/, ActionId /*action*/, const State& to) {
      const Ending* ending = ending_of(world_, to);
      return ending != nullptr && ending->won;
    };
    if (auto near = nearest(wins)) return Path{std::move(near->trace)};
    return Path{lift(world_, reduction_, world_.start, path->trace).trace,
                path->is_shortest && keeps_lengths()};
  }

  std::optional<Path> shortest_ending(const Condition& when, const std::vector<Condition>& unless) override {
    // Whatever tells one ending from another is neither forgotten nor merged.
    auto path = inner_->shortest_ending(when, unless);
    if (!path || path->trace.empty()) return path;
    const auto fits = [&](const State& /*from*/, ActionId /*action*/, const State& to) {
      return ending_of(world_, to) != nullptr && holds(when, to) &&
             std::ranges::none_of(unless, [&](const Condition& other) { return holds(other, to); });
    };
    if (auto near = nearest(fits)) return Path{std::move(near->trace)};
    Lifted real = lift(world_, reduction_, world_.start, path->trace);
    if (!fits(real.before_last, {}, real.end)) return std::nullopt;
    return Path{std::move(real.trace), path->is_shortest && keeps_lengths()};
  }

  std::optional<Path> shortest_miss(const Condition& when, const std::vector<Condition>& unless) override {
    auto path = inner_->shortest_miss(when, unless);
    if (!path || path->trace.empty()) return path;
    return Path{lift(world_, reduction_, world_.start, path->trace).trace,
                path->is_shortest && keeps_lengths()};
  }

  Audit audit(bool whole) override { return inner_->audit(whole); }

  IdVector<FeatureId, bool> features_met() override {
    IdVector<FeatureId, bool> met = inner_->features_met();
    for (const FeatureId id : world_.features.ids()) {
      const auto is_possible = [&](const Condition& way) { return !flat_.cubes_of(way).empty(); };
      met[id] = met[id] && std::ranges::any_of(world_.features[id].ways, is_possible);
    }
    return met;
  }

  bool ever_holds(const Condition& condition) override {
    return inner_->ever_holds(reduction_.loosen(condition));
  }
  ValueSets values_reached() override { return stood_for(inner_->values_reached()); }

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
    knows_stuck_ = false;
    inner_->find_stuck(requirement);
    if (requirement == Requirement::win_or_loss && inner_->has_doomed_but_safe() &&
        may_stutter_before_a_loss()) {
      budget_.stop(Stop::capacity);
      throw OutOfBudget{};
    }
    knows_stuck_ = true;
    losing_will_do_ = requirement == Requirement::ending && inner_->counts().loss_states > 0U;
  }

  [[nodiscard]] bool has_doomed_but_safe() const override { return inner_->has_doomed_but_safe(); }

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
    for (const auto& [action, rules] : fatal_rules_)
      firsts_[actions.emplace_back(action)] = find_first(action);
    std::ranges::stable_sort(actions, {}, [&](ActionId action) { return firsts_[action].trace.size(); });
    return actions;
  }

  FatalMove first_fatal(ActionId action) override { return firsts_.at(action).move; }

  // The stand-ins of a move's two ends will do, since they are stuck or safe for the same reasons.
  std::optional<FatalMove> other_fatal(ActionId action, const std::vector<Condition>& causes) override {
    std::vector<Condition> loose;
    for (const Condition& cause : causes) loose.push_back(reduction_.loosen(cause));
    for (const ActionId rule : fatal_rules_.at(action)) {
      if (auto move = inner_->other_fatal(rule, loose)) return FatalMove{{action}, move->from, move->to};
    }
    return std::nullopt;
  }

  ValueSet fatal_values(ActionId action, const Condition& condition, VariableId variable) override {
    ValueSet values(world_.domain(variable).size());
    for (const ActionId rule : fatal_rules_.at(action)) {
      values |= inner_->fatal_values(rule, reduction_.loosen(condition), variable);
    }
    return with_merged(variable, values);
  }

  ValueSet fatal_origins(ActionId action, VariableId variable) override {
    ValueSet values(world_.domain(variable).size());
    for (const ActionId rule : fatal_rules_.at(action)) {
      values |= within_guard(rule, variable, inner_->fatal_origins(rule, variable));
    }
    return values;
  }

  ValueSets source_values(ActionId action, Harm harm, const Condition& condition) override {
    ValueSets values = sets_of(world_, world_.start);
    for (ValueSet& set : values) set.reset();
    for (const ActionId rule : task_.actions.ids()) {
      if (rule_of(rule).action != action) continue;
      if (harm == Harm::fatal && std::ranges::count(fatal_rules_.at(action), rule) == 0) continue;
      const ValueSets inner = inner_->source_values(rule, harm, reduction_.loosen(condition));
      if (inner.front().none()) continue;
      const ValueSets real = stood_for(inner);
      for (const VariableId variable : values.ids())
        values[variable] |= within_guard(rule, variable, real[variable]);
    }
    return values;
  }

  Trace trace_through(const FatalMove& move) override { return firsts_.at(move.choice.action).trace; }

  WayOut way_out(const FatalMove& move) override {
    const auto steps_from = [&](const State& state) { return safe_steps(moves_from(world_, state), *this); };
    const auto is_in = [&](bool lost, const State& state) {
      const Ending* ending = ending_of(world_, state);
      return ending != nullptr && ending->won != lost;
    };
    return way_out_nearby(move.from, steps_from, is_in, losing_will_do_);
  }

  std::vector<State> safe_examples(const Condition& condition) override {
    for (const Condition& view : views_of(condition, std::nullopt)) {
      std::vector<State> examples = inner_->safe_examples(view);
      for (State& example : examples) make_it_meet(condition, example);
      if (!examples.empty()) return examples;
    }
    return {};
  }

  ValueSet safe_values(const Condition& condition, VariableId variable) override {
    ValueSet values(world_.domain(variable).size());
    for (const Condition& view : views_of(condition, variable)) {
      const ValueSet some = inner_->safe_values(view, variable);
      if (some.any() && reduction_.is_forgotten(variable, flat_.room ? view.back().values.front() : 0))
        return values.set();
      values |= some;
    }
    return with_merged(variable, values);
  }

 private:
  struct First {
    FatalMove move;
    Trace trace;
  };

  [[nodiscard]] bool keeps_lengths() const { return reduction_.undoable.empty(); }
  [[nodiscard]] const Rule& rule_of(ActionId inner) const { return flat_.rules[index_of(inner)]; }

  /// Whether a move was left out in some state from which the reduced model must lose. Play might loop there.
  bool may_stutter_before_a_loss() {
    Effort effort(budget_);
    const std::vector<Condition> places = where_moves_may_stutter(world_, reduction_, effort);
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

  std::optional<Lifted> nearest(const NearStart::Wanted& wanted) {
    return keeps_lengths() ? std::nullopt : near_start_.nearest(wanted);
  }

  First find_first(ActionId action) {
    auto real = nearest([&](const State& from, ActionId taken, const State& to) {
      return taken == action && is_stuck(to) && !is_stuck(from);
    });
    bool is_least = true;
    if (!real) {
      std::vector<FatalMove> moves;
      for (const ActionId rule : fatal_rules_.at(action)) moves.push_back(inner_->first_fatal(rule));
      const FatalMove& soonest = *std::ranges::min_element(
          moves, {}, [](const FatalMove& move) { return std::tie(move.depth.moves, move.from); });
      real = lift(world_, reduction_, world_.start, inner_->trace_through(soonest));
      is_least = keeps_lengths() &&
                 std::ranges::all_of(moves, [](const FatalMove& move) { return move.depth.is_least; });
    }
    return {{real->trace.back(), real->before_last, real->end, {real->trace.size() - 1, is_least}},
            real->trace};
  }

  [[nodiscard]] ValueSet with_merged(VariableId variable, ValueSet values) const {
    for (const Value value : flat_.possible[variable]) {
      if (values[reduction_.stand_in(variable, value)]) values.set(value);
    }
    return values;
  }

  /// Every value that `sets` may stand for.
  [[nodiscard]] ValueSets stood_for(ValueSets sets) const {
    for (const VariableId variable : sets.ids()) {
      sets[variable] = with_merged(variable, std::move(sets[variable]));
      if (reduction_.forgotten_in[variable].empty()) continue;
      for (const Value value : flat_.possible[variable]) sets[variable].set(value);
    }
    return sets;
  }

  [[nodiscard]] ValueSet within_guard(ActionId rule, VariableId variable, const ValueSet& inner) const {
    ValueSet values(inner.size());
    for (const Value value : flat_.allowed(rule_of(rule).guard, variable)) {
      values[value] = inner[reduction_.stand_in(variable, value)];
    }
    return values;
  }

  /// `condition` as the reduced model sees it, once for each set of rooms that forget the same of its
  /// variables and of `also`. The last test of each is those rooms.
  [[nodiscard]] std::vector<Condition> views_of(const Condition& condition,
                                                std::optional<VariableId> also) const {
    std::map<std::vector<bool>, Values> rooms_by_loss;
    for (const Value room : reduction_.flat.rooms_of({})) {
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
    const Value room = flat_.room ? example[*flat_.room] : 0;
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

  const Task& world_;
  const Reduction& reduction_;
  const FlatTask& flat_;
  Budget& budget_;
  Task task_;
  std::unique_ptr<StateSpace> inner_;
  NearStart near_start_;
  bool knows_stuck_ = false;
  bool losing_will_do_ = false;
  std::map<ActionId, std::vector<ActionId>> fatal_rules_;
  std::map<ActionId, First> firsts_;
};

}  // namespace

std::unique_ptr<StateSpace> solve_reduced(
    const Task& world, const Reduction& reduction, Budget& budget,
    const std::function<std::unique_ptr<StateSpace>(const Task&)>& solve) {
  return std::make_unique<ReducedSpace>(world, reduction, budget, solve);
}

}  // namespace clew
