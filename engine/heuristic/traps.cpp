#include "engine/heuristic/traps.hpp"

#include <algorithm>
#include <atomic>
#include <set>
#include <stdexcept>

#include "engine/heuristic/dead_ends.hpp"
#include "engine/plain_search.hpp"
#include "engine/search.hpp"

namespace clew {
namespace {

constexpr std::size_t kStatesNearStart = 400;
constexpr std::size_t kMostStatesShownSafe = 24;
constexpr std::size_t kMostRouteStatesProbed = 2000;
constexpr std::size_t kSuppositions = 4;
constexpr std::size_t kRoomsSupposed = 6;
constexpr std::size_t kStatesToReachARule = 1200;
constexpr std::size_t kStatesToConfirm = 6000;
constexpr std::size_t kMostTriesForAnAction = 2;

/// A *candidate* is a move into a dead end. It is a trap once the state before it is shown to be safe.
class TrapFinder {
 public:
  TrapFinder(const Planner& planner, Requirement requirement, Workers& workers, Budget& budget,
             FoundTraps& found)
      : planner_(planner), requirement_(requirement), workers_(workers), budget_(budget), found_(found) {}

  void run(const Trace& win) {
    route_ = states_along(task_, task_.start, win);
    route_.pop_back();
    note_safe(task_.start, win);
    // The quick ways first, so that a limit leaves something to report.
    const std::size_t stride = 1 + route_.size() / kMostRouteStatesProbed;
    add_candidates((route_.size() + stride - 1) / stride, [&](std::size_t i, DeadEndDetector& detector) {
      return candidates_from(route_[i * stride], std::span(win).first(i * stride), detector);
    });
    publish();
    probe_near_start();
    probe_suspects();
    for (std::size_t round = 0; round < kMostTriesForAnAction; ++round) confirm();
    found_.first_is_soonest = is_first_soonest();
  }

 private:
  /// Those of one outcome, in different rooms.
  using Rules = std::vector<const RelaxedTask::Rule*>;

  void note_safe(const State& state, const Trace& way_on) {
    std::vector<State> states = states_along(task_, state, way_on);
    for (std::size_t i = 0; i < way_on.size(); ++i) safe_.try_emplace(std::move(states[i]), way_on[i]);
  }

  [[nodiscard]] std::vector<Trap> candidates_from(const State& from, std::span<const Choice> way,
                                                  DeadEndDetector& detector) const {
    std::vector<Trap> candidates;
    for (const auto& [choice, to] : transitions_of(moves_from(task_, from))) {
      auto doomed = detector.dead_end_after(from, to);
      if (!doomed || !is_shown_stuck(task_, requirement_, to, budget_)) continue;
      candidates.push_back({{way.begin(), way.end()}, from, to, std::move(*doomed)});
      candidates.back().trace.push_back(choice);
    }
    return candidates;
  }

  void probe_near_start() {
    const auto successors = [&](const State& state) {
      auto steps = transitions_of(moves_from(task_, state));
      std::erase_if(steps, [&](const Transition<State>& one) { return ending_of(task_, one.to) != nullptr; });
      return steps;
    };
    near_.breadth_first(successors, [](const State& /*state*/) { return false; });
    add_candidates(near_.size(), [&](std::size_t node, DeadEndDetector& detector) {
      if (detector.is_dead_end(detector.settled(near_[node]))) return std::vector<Trap>();
      return candidates_from(near_[node], near_.trace_to(node), detector);
    });
  }

  /// Whether it would be fatal in some made-up state, like one on the route.
  [[nodiscard]] bool is_suspect(const Rules& rules, DeadEndDetector& detector) const {
    for (std::size_t i = 0; i < rules.size(); i += 1 + rules.size() / kRoomsSupposed) {
      for (std::size_t stage = 0; stage < kSuppositions; ++stage) {
        const State before = supposing(*rules[i], route_[(route_.size() - 1) * stage / (kSuppositions - 1)]);
        const State after = state_after(task_, rules[i]->effect(), before);
        if (detector.dead_end_after(before, after) && !detector.is_dead_end(before)) return true;
      }
    }
    return false;
  }

  /// Plans a way to where one of `rules` is fatal. A short way has done little, and so has most to lose.
  std::vector<Trap> probe(const Rules& rules, DeadEndDetector& detector) {
    const auto is_fatal_in = [&](const State& state) {
      return std::ranges::any_of(rules, [&](const RelaxedTask::Rule* rule) {
        const auto after = holds(rule->guard, state) ? take_rule(task_, *rule, state) : std::nullopt;
        return after && detector.dead_end_after(state, *after) &&
               !detector.is_dead_end(detector.settled(state));
      });
    };
    PlanGoal goal{{}, is_fatal_in, false, {relaxed_.ending_for(requirement_)}};
    for (const RelaxedTask::Rule* rule : rules) goal.nodes.push_back(rule->node);
    const Plan plan = Planner(planner_).plan(task_.start, goal, Luck::avoided, kStatesToReachARule);
    states_ += plan.states;
    if (plan.kind != Plan::Kind::found) return {};
    const Trace way = shortened(relaxed_, task_.start, goal, plan.trace, budget_);
    return candidates_from(replay(task_, task_.start, way), way, detector);
  }

  void probe_suspects() {
    std::map<std::tuple<ActionId, const Case*, std::uint32_t>, Rules> by_outcome;
    for (const RelaxedTask::Rule& rule : relaxed_.rules)
      by_outcome[{rule.action, rule.option, rule.outcome}].push_back(&rule);
    std::vector<Rules> kinds;
    for (auto& [outcome, rules] : by_outcome) kinds.push_back(std::move(rules));
    add_candidates(kinds.size(), [&](std::size_t i, DeadEndDetector& detector) {
      return is_suspect(kinds[i], detector) ? probe(kinds[i], detector) : std::vector<Trap>();
    });
  }

  /// Adds what `find` gives for each item, in order.
  void add_candidates(std::size_t items,
                      const std::function<std::vector<Trap>(std::size_t, DeadEndDetector&)>& find) {
    std::vector<std::vector<Trap>> lists(items);
    workers_.for_each(items, true, [&](std::size_t item, unsigned worker) {
      budget_.require();
      lists[item] = find(item, detectors_[worker]);
    });
    std::vector<Trap> candidates;
    for (std::vector<Trap>& list : lists) std::ranges::move(list, std::back_inserter(candidates));
    std::ranges::stable_sort(candidates, {}, length_of);
    for (Trap& trap : candidates) {
      budget_.require();
      auto group =
          std::ranges::find_if(groups_, [&](const Mistake& one) { return holds(one.cause, trap.doomed); });
      if (group == groups_.end())
        group = groups_.insert(group, {detectors_[0].cause_of(trap.from, trap.doomed)});
      const auto place = std::ranges::upper_bound(group->traps, length_of(trap), {}, length_of);
      group->traps.insert(place, std::move(trap));
    }
  }

  static std::size_t length_of(const Trap& trap) { return trap.trace.size(); }

  [[nodiscard]] Plan way_on_from(const State& state) const {
    budget_.require();
    Planner planner = planner_;
    // It is enough to get back to a state that is known to be safe.
    Walker& walker = planner.walker();
    walker.set_out(state, Luck::allowed);
    for (Value room = 0; relaxed_.room && room < relaxed_.room_count(); ++room) {
      if (walker.reaches(room) && safe_.contains(walker.state_in(room)))
        return {Plan::Kind::found, walker.trace_of({room}, walker.state_in(room))};
    }
    return planner.finish(state, requirement_, Luck::allowed, kStatesToConfirm);
  }

  /// Tries to find a way on from each of `states`, and notes those that have one.
  void show_safe(const std::vector<State>& states) {
    std::vector<Plan> plans(states.size());
    workers_.for_each(states.size(), true,
                      [&](std::size_t i, unsigned /*worker*/) { plans[i] = way_on_from(states[i]); });
    const PlanGoal goal = goal_for(relaxed_, requirement_);
    for (std::size_t i = 0; i < states.size(); ++i) {
      states_ += plans[i].states;
      tried_.insert(states[i]);
      if (plans[i].kind != Plan::Kind::found) continue;
      const State end = replay(task_, states[i], plans[i].trace);
      if (!goal.is_met(end) && !safe_.contains(end))
        throw std::logic_error("a route does not lead where it should");
      note_safe(states[i], plans[i].trace);
    }
  }

  /// For each cause and action, the soonest candidate that is still in doubt, unless a sooner one is certain.
  void confirm() {
    std::set<State> doubtful;
    for (const Mistake& group : groups_) {
      std::set<ActionId> actions;
      for (const Trap& trap : group.traps) {
        const bool is_safe = safe_.contains(trap.from);
        if (!is_safe && tried_.contains(trap.from)) continue;
        if (actions.insert(trap.trace.back().action).second && !is_safe) doubtful.insert(trap.from);
      }
    }
    show_safe({doubtful.begin(), doubtful.end()});
    publish();
  }

  void publish() {
    std::vector<Mistake> mistakes;
    for (const Mistake& group : groups_) {
      Mistake mistake{group.cause};
      std::set<std::pair<ActionId, Value>> known;
      for (const Trap& trap : group.traps) {
        const auto safe = safe_.find(trap.from);
        if (safe != safe_.end() &&
            known.emplace(trap.trace.back().action, relaxed_.room_of(trap.from)).second)
          mistake.traps.emplace_back(trap).safe_move = safe->second;
      }
      if (!mistake.traps.empty()) mistakes.push_back(std::move(mistake));
    }
    std::ranges::stable_sort(mistakes, {}, [](const Mistake& one) { return length_of(one.traps.front()); });
    // A run that starts again after a limit must not lose what the first found.
    if (mistakes.size() >= found_.mistakes.size()) found_.mistakes = std::move(mistakes);
    found_.states = states_;
  }

  bool is_first_soonest() {
    if (found_.mistakes.empty()) return false;
    const std::size_t length = length_of(found_.mistakes.front().traps.front());
    std::vector<State> doubtful;
    for (std::size_t node = 0; node < near_.size() && near_.depth(node) < length; ++node) {
      if (!safe_.contains(near_[node])) doubtful.push_back(near_[node]);
    }
    // It has all the states that are as near as the last that it expanded.
    if (length > near_.depth(near_.expanded() - 1) + 1 || doubtful.size() > kMostStatesShownSafe)
      return false;
    show_safe(doubtful);
    return std::ranges::all_of(doubtful, [&](const State& state) { return safe_.contains(state); });
  }

  const Planner& planner_;
  const RelaxedTask& relaxed_ = planner_.relaxed();
  const Task& task_ = relaxed_.task;
  Requirement requirement_;
  Workers& workers_;
  Budget& budget_;
  FoundTraps& found_;
  PerWorker<DeadEndDetector> detectors_{workers_.count(), DeadEndDetector(relaxed_, requirement_)};
  std::vector<State> route_;
  Search<> near_{task_.start, {.states = kStatesNearStart, .budget = &budget_}};
  std::map<State, Choice> safe_;  ///< With a move that is on the way to an ending.
  std::set<State> tried_;
  std::vector<Mistake> groups_;  ///< Of all the candidates.
  std::atomic<std::size_t> states_ = 0;
};

}  // namespace

void find_traps(const Planner& planner, Requirement requirement, const Trace& win, Workers& workers,
                Budget& budget, FoundTraps& found) {
  if (!win.empty()) TrapFinder(planner, requirement, workers, budget, found).run(win);
}

}  // namespace clew
