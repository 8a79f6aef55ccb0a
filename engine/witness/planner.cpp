#include "engine/witness/planner.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <queue>
#include <tuple>
#include <unordered_set>

namespace clew {
namespace {

constexpr std::size_t kStatesInFirstTry = 1500;
// An errand that only makes room comes after any other.
constexpr std::uint32_t kMovesForMakingRoom = 1000;

struct StateHash {
  std::size_t operator()(const State& state) const { return boost::hash_range(state.begin(), state.end()); }
};

/// One try. A state is estimated only when its turn comes, and until then is ranked by its parent.
class Attempt {
 public:
  Attempt(const Circuit& circuit, const Aim& aim, Estimator& estimator, Walker& walker)
      : circuit_(circuit), model_(circuit.model), aim_(aim), estimator_(estimator), walker_(walker) {}

  Plan run(const State& from, std::size_t most_states, bool takes_turns, Budget& budget) && {
    errands_.push({});
    stops_.push_back({from});
    std::size_t states = 0;
    while (states < most_states) {
      budget.require();
      if (!plain_.empty() && (errands_.empty() || (takes_turns && states % 4 == 3))) add_plain_moves();
      if (errands_.empty() && plain_.empty()) return {Plan::Kind::impossible, {}, states};
      if (errands_.empty()) continue;
      const std::size_t stop = std::get<2>(errands_.top());
      errands_.pop();
      if (!seen_.insert(stops_[stop].state).second) continue;
      ++states;
      if (aim_.is_met(stops_[stop].state)) return {Plan::Kind::found, trace_to(stop), states};
      if (ending_of(model_, stops_[stop].state) != nullptr) continue;
      if (!expand(stop) && stops_[stop].rule != Circuit::kNoRule && learn_from(stops_[stop].rule))
        expand(stops_[stop].parent);
    }
    return {.states = states};
  }

 private:
  struct Stop {
    State state;
    std::size_t parent = 0;
    Trace way;  ///< From the parent.
    std::uint32_t rule = Circuit::kNoRule;
  };
  /// Tasks left, moves, and the stop.
  using Entry = std::tuple<std::uint32_t, std::uint32_t, std::size_t>;
  using Queue = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

  /// What led nowhere in one room seldom does better in another.
  bool learn_from(std::uint32_t fatal) {
    const Circuit::Rule& rule = circuit_.rules[fatal];
    const auto siblings = std::ranges::equal_range(circuit_.rules, rule.action, {}, &Circuit::Rule::action);
    bool is_news = false;
    for (const Circuit::Rule& other : siblings) {
      if (other.option == rule.option && other.outcome == rule.outcome)
        is_news = estimator_.shun(circuit_.parts[other.gate].rule) || is_news;
    }
    return is_news;
  }

  /// Returns false if the aim is out of reach from there.
  bool expand(std::size_t stop) {
    const auto estimate = estimator_.estimate(stops_[stop].state, aim_.gates, aim_.kept);
    if (!estimate) return false;
    plain_.emplace(estimate->tasks, 0, stop);
    walker_.set_out(stops_[stop].state);
    for (const std::uint32_t index : estimate->rules) {
      const Circuit::Rule& rule = circuit_.rules[index];
      const auto room = walker_.nearest_for(rule);
      if (!room) continue;
      const bool is_goal = std::ranges::count(aim_.gates, rule.gate) > 0;
      if (rule.walks_to && !is_goal && walker_.reaches(*rule.walks_to)) continue;
      // Where a walk is barred, whatever is in the way is best dealt with on the spot.
      if (is_goal || (!add_errand(stop, *room, index, estimate->tasks, 0) && rule.walks_to))
        add_errand(stop, *room, Circuit::kNoRule, estimate->tasks, 0);
    }
    for (const Gate tally : estimate->tallies) {
      for (const Gate input : circuit_.inputs.of(tally)) {
        const std::uint32_t index = rule_behind(input);
        if (index != Circuit::kNoRule && holds(circuit_.rules[index].guard, stops_[stop].state))
          add_errand(stop, walker_.origin(), index, estimate->tasks, kMovesForMakingRoom);
      }
    }
    return true;
  }

  /// Of a gate that is a rule's, or that of one of its steps.
  [[nodiscard]] std::uint32_t rule_behind(Gate gate) const {
    if (circuit_.parts[gate].rule != Circuit::kNoRule || !circuit_.parts[gate].is_and)
      return circuit_.parts[gate].rule;
    for (const Gate input : circuit_.inputs.of(gate)) {
      if (circuit_.parts[input].rule != Circuit::kNoRule) return circuit_.parts[input].rule;
    }
    return Circuit::kNoRule;
  }

  /// Returns whether the rule applies in that room.
  bool add_errand(std::size_t parent, Value room, std::uint32_t index, std::uint32_t tasks,
                  std::uint32_t delay) {
    const State& there = walker_.state_in(room);
    auto next = index == Circuit::kNoRule ? there : walker_.take(circuit_.rules[index], there);
    if (!next) return false;
    if (seen_.contains(*next)) return true;
    Stop stop{std::move(*next), parent, {}, index};
    walker_.append_way(room, stop.way);
    if (index != Circuit::kNoRule)
      stop.way.push_back(choice_between(model_, circuit_.rules[index].action, there, stop.state));
    errands_.emplace(tasks, walker_.moves_to(room) + delay, stops_.size());
    stops_.push_back(std::move(stop));
    return true;
  }

  void add_plain_moves() {
    const auto [tasks, moves, parent] = plain_.top();
    plain_.pop();
    const std::vector<Move> all = moves_from(model_, stops_[parent].state);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (seen_.contains(all[i].next)) continue;
      errands_.emplace(tasks, 2 * kMovesForMakingRoom, stops_.size());
      stops_.push_back({all[i].next, parent, {choice_among(all, i)}});
    }
  }

  [[nodiscard]] Trace trace_to(std::size_t stop) const {
    Trace trace;
    for (; stop != 0; stop = stops_[stop].parent)
      trace.insert(trace.end(), stops_[stop].way.rbegin(), stops_[stop].way.rend());
    std::ranges::reverse(trace);
    return trace;
  }

  const Circuit& circuit_;
  const Model& model_;
  const Aim& aim_;
  Estimator& estimator_;
  Walker& walker_;
  std::vector<Stop> stops_;
  std::unordered_set<State, StateHash> seen_;
  Queue errands_;
  Queue plain_;
};

}  // namespace

Aim aim_for(const Circuit& circuit, Requirement requirement) {
  const auto is_met = [&model = circuit.model, requirement](const State& state) {
    const Ending* ending = ending_of(model, state);
    return ending != nullptr && (ending->won || requirement == Requirement::ending);
  };
  return {{requirement == Requirement::win ? circuit.win : circuit.any_ending}, is_met, circuit.always};
}

// A greedy search either does well or is lost for long, so it starts again often.
Plan Planner::plan(const State& from, const Aim& aim, std::size_t most_states) {
  std::size_t states = 0;
  for (std::size_t attempt = 0, allowed = kStatesInFirstTry; states < most_states; ++attempt) {
    estimator_.vary(attempt);
    Plan plan = Attempt(circuit_, aim, estimator_, walker_)
                    .run(from, std::min(allowed, most_states - states), attempt % 3 == 2, budget_);
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::unknown) return plan;
    allowed += allowed / 2;
  }
  return {.states = states};
}

}  // namespace clew
