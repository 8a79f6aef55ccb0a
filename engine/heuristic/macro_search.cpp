#include "engine/heuristic/macro_search.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>
#include <unordered_set>

namespace clew {
namespace {

// Among errands from equally good states, the nearest goes first. These count as further than any.
constexpr std::uint32_t kMovesForMakingRoom = 1000;
constexpr std::uint32_t kMovesForAPlainMove = 2000;
// Where plain moves have a turn, they rank this much worse than an errand from the same state.
constexpr std::uint32_t kTasksForAPlainMove = 8;
constexpr std::uint32_t kTasksForAStroll = 2;
constexpr std::uint32_t kShunningOfADeadEnd = 1000;
constexpr std::uint32_t kShunningOfASetback = 15;
constexpr std::uint32_t kMostShunningOfSetbacks = 90;

constexpr Value kAnyRoom = UINT32_MAX;

struct StateHash {
  std::size_t operator()(const State& state) const { return boost::hash_range(state.begin(), state.end()); }
};

/// A state is estimated only when its turn comes, and until then is ranked by its parent.
class ErrandSearch {
 public:
  ErrandSearch(SearchKit& kit, const Aim& aim, Nerve nerve)
      : kit_(kit),
        circuit_(kit.circuit),
        task_(circuit_.task),
        walker_(kit.walker),
        aim_(aim),
        nerve_(nerve) {}

  Plan run(const State& from, std::size_t most_states, Budget& budget) && {
    errands_.push({});
    stops_.push_back({from});
    std::size_t states = 0;
    while (!errands_.empty() || !plain_.empty()) {
      if (states >= most_states) return {.states = states};
      budget.require();
      const auto [rank, moves, stop, is_for_plain_moves] = take_next(states);
      if (is_for_plain_moves) add_plain_moves(stop);
      if (is_for_plain_moves || !seen_.insert(stops_[stop].state).second) continue;
      ++states;
      const State& state = stops_[stop].state;
      const bool is_kept =
          aim_.kept.empty() ||
          (stop == 0 ? kit_.horizon.may_reach(state, aim_.kept)
                     : kit_.horizon.may_still_reach(stops_[stops_[stop].parent].state, state, aim_.kept));
      if (is_kept && aim_.is_met(state) && is_kept_with_care(state))
        return {Plan::Kind::found, trace_to(stop), states};
      const bool goes_on = is_kept && ending_of(task_, state) == nullptr && expand(stop);
      if (goes_on) plain_.emplace(stops_[stop].tasks + kTasksForAPlainMove, kMovesForAPlainMove, stop, true);
      if (learn_from(stops_[stop], goes_on)) expand(stops_[stop].parent);
    }
    return {nerve_ == Nerve::cautious ? Plan::Kind::unknown : Plan::Kind::impossible, {}, states};
  }

 private:
  struct Stop {
    State state;
    std::size_t parent = 0;
    Trace way;  ///< From the parent.
    /// The rule that ends the way, if the estimate asked for it.
    std::uint32_t rule = Circuit::kNoRule;
    bool undoes_a_need = false;
    std::uint32_t tasks = 0;
  };
  /// Rank, moves, the stop, and whether it stands for the plain moves from there.
  using Entry = std::tuple<std::uint32_t, std::uint32_t, std::size_t, bool>;

  using Queue = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

  /// Errands have two turns in three whatever their rank, since the only way out of a corner may look far
  /// worse than staying in it.
  Entry take_next(std::size_t turn) {
    const bool is_plain =
        errands_.empty() || (turn % 3 == 0 && !plain_.empty() && plain_.top() < errands_.top());
    Queue& queue = is_plain ? plain_ : errands_;
    const Entry next = queue.top();
    queue.pop();
    return next;
  }

  /// A cautious route should not end where going on takes luck, as with the lamp left behind.
  bool is_kept_with_care(const State& state) {
    return nerve_ == Nerve::bold || !aim_.needs_all || kit_.estimator.to_all(state, aim_.kept);
  }

  /// The circuit does not see what a rule undoes. So one that turned out a dead end or a setback is made
  /// dearer, and the estimate may then find another. Returns whether it was.
  bool learn_from(const Stop& stop, bool goes_on) {
    if (stop.rule == Circuit::kNoRule) return false;
    const Circuit::Rule& rule = circuit_.rules[stop.rule];
    if (!goes_on) return shun_everywhere(rule);
    if (!stop.undoes_a_need || stop.tasks < stops_[stop.parent].tasks) return false;
    const std::uint32_t moves =
        std::min(kit_.estimator.shunning_of(stop.rule) + kShunningOfASetback, kMostShunningOfSetbacks);
    const State before = supposing(rule, stops_[stop.parent].state);
    return shun(rule.action, moves, [&](const Circuit::Rule& other) {
      return room_of(supposing(other, before)) == room_of(before);
    });
  }

  /// Tries each new rule of an estimate on a made-up state, which spares the walk to a dead end. Returns
  /// whether it found one.
  bool foresee(const Estimator::Estimate& estimate, const State& state) {
    if (aim_.kept.empty() && aim_.gates.size() > 1) return false;
    const std::vector<Gate>& needed = aim_.kept.empty() ? aim_.gates : aim_.kept;
    return std::ranges::any_of(estimate.rules, [&](std::uint32_t index) {
      const Circuit::Rule& rule = circuit_.rules[index];
      if (rule.walks_to || kit_.estimator.shunning_of(index) >= kShunningOfADeadEnd ||
          !foreseen_.insert(index).second)
        return false;
      const State before = supposing(rule, state);
      const State after = state_after(task_, rule.option->outcomes[rule.outcome], before);
      return !kit_.horizon.may_still_reach(before, after, needed) && kit_.horizon.may_reach(before, needed) &&
             shun_everywhere(rule);
    });
  }

  bool shun_everywhere(const Circuit::Rule& rule) {
    return shun(rule.action, kShunningOfADeadEnd, [&](const Circuit::Rule& other) {
      return other.option == rule.option && other.outcome == rule.outcome;
    });
  }

  template <class Which>
  bool shun(ActionId action, std::uint32_t moves, const Which& which) {
    bool is_news = false;
    for (const Circuit::Rule& rule : circuit_.rules_of(action))
      is_news = (which(rule) && kit_.estimator.shun(circuit_.parts[rule.gate].rule, moves)) || is_news;
    return is_news;
  }

  /// Whether `rule` changes something that another part of the estimate counts on. Counters come and go.
  [[nodiscard]] bool undoes_a_need(const Circuit::Rule& rule, const State& before, const State& after) const {
    return std::ranges::any_of(uses_, [&](VariableId variable) {
      const Role role = task_.variables[variable].role;
      return before[variable] != after[variable] && role != Role::room && role != Role::counter &&
             std::ranges::count(uses_, variable) > std::ranges::count(rule.guard, variable, &Bound::variable);
    });
  }

  /// Returns false if the aim is out of reach from there.
  bool expand(std::size_t stop) {
    const State state = stops_[stop].state;
    std::optional<Estimator::Estimate> estimate;
    do {
      estimate = aim_.needs_all ? kit_.estimator.to_all(state, aim_.gates)
                                : kit_.estimator.to_any(state, aim_.gates);
    } while (estimate && foresee(*estimate, state));
    if (!estimate) return false;
    stops_[stop].tasks = estimate->tasks;
    uses_ = estimate->uses;
    walker_.set_out(state, nerve_);
    for (const std::uint32_t index : estimate->rules) {
      const Circuit::Rule& rule = circuit_.rules[index];
      const auto room = walker_.nearest_for(rule);
      if (!room) continue;
      if (std::ranges::count(aim_.gates, rule.gate) > 0) {
        add_errand(stop, *room, Circuit::kNoRule, 0);
      } else if (!rule.walks_to) {
        if (!add_errand(stop, *room, index, 0)) add_other_case(stop, *room, rule);
      } else if (walker_.reaches(*rule.walks_to)) {
        if (aim_.is_met(walker_.state_in(*rule.walks_to)))
          add_errand(stop, *rule.walks_to, Circuit::kNoRule, 0);
      } else if (!add_errand(stop, *room, index, 0)) {
        // Whatever bars the way may be best dealt with on the spot.
        add_errand(stop, *room, Circuit::kNoRule, kMovesForMakingRoom / 2);
        add_other_case(stop, *room, rule);
      }
    }
    for (const Gate tally : estimate->tallies) {
      for (const Gate input : circuit_.inputs.of(tally)) {
        const std::uint32_t index = rule_behind(input);
        if (index != Circuit::kNoRule && holds(circuit_.rules[index].guard, state))
          add_errand(stop, walker_.origin(), index, kMovesForMakingRoom);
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
  bool add_errand(std::size_t parent, Value room, std::uint32_t index, std::uint32_t delay) {
    const State& there = walker_.state_in(room);
    auto next = index == Circuit::kNoRule ? there : walker_.take(circuit_.rules[index], there);
    if (!next) return false;
    if (seen_.contains(*next)) return true;
    Stop stop{std::move(*next), parent, {}, delay == 0 ? index : Circuit::kNoRule};
    walker_.append_way(room, stop.way);
    if (index != Circuit::kNoRule) {
      stop.way.push_back(choice_between(task_, circuit_.rules[index].action, there, stop.state));
      stop.undoes_a_need = undoes_a_need(circuit_.rules[index], there, stop.state);
    }
    if (!stop.way.empty()) add(std::move(stop), 0, walker_.moves_to(room) + delay);
    return true;
  }

  /// The estimate may have counted on a fact that the walk has undone.
  void add_other_case(std::size_t parent, Value room, const Circuit::Rule& rule) {
    const State& there = walker_.state_in(room);
    const Case* taken = case_taken(task_.actions[rule.action], there);
    if (taken == nullptr || taken == rule.option || taken->outcomes.size() > 1) return;
    for (const Circuit::Rule& other : circuit_.rules_of(rule.action)) {
      if (other.option == taken && holds(other.guard, there))
        return void(add_errand(parent, room, circuit_.parts[other.gate].rule, 1));
    }
  }

  void add_plain_moves(std::size_t parent) {
    const State state = stops_[parent].state;
    const std::vector<Move> all = moves_from(task_, state);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const bool strolls = room_of(state) != room_of(all[i].next);
      if (!seen_.contains(all[i].next))
        add({all[i].next, parent, {choice_among(all, i)}},
            kTasksForAPlainMove + (strolls ? kTasksForAStroll : 0), kMovesForAPlainMove);
    }
  }

  /// Things that do not matter multiply the states, and the same move is then tried from each. Every repeat
  /// ranks one worse.
  void add(Stop stop, std::uint32_t handicap, std::uint32_t moves) {
    if (nerve_ == Nerve::cautious && moves_by_luck(stop)) return;
    const std::uint32_t tasks = stops_[stop.parent].tasks;
    const ActionId action = stop.way.back().action;
    const std::uint32_t repeats =
        tries_[{action, room_of(stop.state), tasks}]++ + tries_[{action, kAnyRoom, tasks}]++ / 2;
    (handicap == 0 ? errands_ : plain_).emplace(tasks + handicap + repeats, moves, stops_.size(), false);
    stops_.push_back(std::move(stop));
  }

  /// Whether the last move to `stop` takes the player to another room by luck.
  [[nodiscard]] bool moves_by_luck(const Stop& stop) const {
    const State before = replay(task_, stops_[stop.parent].state, {stop.way.begin(), stop.way.end() - 1});
    return room_of(before) != room_of(stop.state) &&
           case_taken(task_.actions[stop.way.back().action], before)->outcomes.size() > 1;
  }

  [[nodiscard]] Value room_of(const State& state) const { return circuit_.room ? state[*circuit_.room] : 0; }

  [[nodiscard]] Trace trace_to(std::size_t stop) const {
    Trace trace;
    for (; stop != 0; stop = stops_[stop].parent)
      trace.insert(trace.end(), stops_[stop].way.rbegin(), stops_[stop].way.rend());
    std::ranges::reverse(trace);
    return trace;
  }

  SearchKit& kit_;
  const Circuit& circuit_;
  const Task& task_;
  Walker& walker_;
  const Aim& aim_;
  Nerve nerve_;
  std::vector<Stop> stops_;
  std::unordered_set<State, StateHash> seen_;
  std::unordered_set<std::uint32_t> foreseen_;
  std::vector<VariableId> uses_;  ///< Of the latest estimate.
  std::map<std::tuple<ActionId, Value, std::uint32_t>, std::uint32_t> tries_;
  Queue errands_;
  Queue plain_;
};

}  // namespace

Plan search_by_errands(SearchKit& kit, const State& from, const Aim& aim, Nerve nerve,
                       std::size_t most_states, Budget& budget) {
  return ErrandSearch(kit, aim, nerve).run(from, most_states, budget);
}

}  // namespace clew
