#include "engine/heuristic/planner.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <array>
#include <queue>
#include <random>
#include <tuple>
#include <unordered_set>

#include "engine/search.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

// Among macros from equally good states, the nearest goes first. These count as further than any.
constexpr std::uint32_t kMovesForMakingRoom = 1000;
constexpr std::uint32_t kMovesForAPlainMove = 2000;
// Where plain moves have a turn, they rank this much worse than a macro from the same state.
constexpr std::uint32_t kHandicapOfAPlainMove = 8;
constexpr std::uint32_t kHandicapOfAStroll = 2;
constexpr std::uint32_t kPenaltyForADeadEnd = 1000;
constexpr std::uint32_t kPenaltyForASetback = 15;
constexpr std::uint32_t kMostPenaltyForSetbacks = 90;

constexpr Value kAnyRoom = UINT32_MAX;

constexpr std::size_t kStatesInFirstTry = 300;
constexpr std::array<std::size_t, 3> kStatesForAPart{100, 400, 2500};
constexpr std::size_t kTriesWithoutLuck = 4;
constexpr std::size_t kStatesWithoutLuck = 700;
constexpr std::size_t kStatesInAQuickFailure = 2;
constexpr std::size_t kThingsInALoad = 4;
constexpr std::size_t kOrdersTried = 3;

}  // namespace

/// One greedy best-first search for a route. A step of it is a macro-action, whose rule the relaxed plan asks
/// for. Plain moves stand by in a second queue, so that a search that runs dry has seen every state that the
/// relaxation does not rule out. Evaluation is deferred: until a state's turn comes, its parent ranks it.
class Planner::MacroSearch {
 public:
  MacroSearch(Planner& planner, const PlanGoal& goal, Luck luck)
      : planner_(planner), goal_(goal), luck_(luck) {}

  /// Only a search that allows luck can show that there is no route.
  Plan run(const State& from, std::size_t most_states) && {
    macros_.push({});
    nodes_.push_back({from});
    std::size_t states = 0;
    while (!macros_.empty() || !plain_.empty()) {
      if (states >= most_states) return {.states = states};
      planner_.budget_.require();
      const auto [rank, moves, node, is_for_plain_moves] = take_next(states);
      if (is_for_plain_moves) add_plain_moves(node);
      if (is_for_plain_moves || !seen_.insert(nodes_[node].state).second) continue;
      ++states;
      const State& state = nodes_[node].state;
      const bool is_kept =
          goal_.kept.empty() ||
          (node == 0 ? exploration_.may_reach(state, goal_.kept)
                     : exploration_.may_still_reach(nodes_[nodes_[node].parent].state, state, goal_.kept));
      if (is_kept && goal_.is_met(state) && is_kept_without_luck(state))
        return {Plan::Kind::found, trace_to(node), states};
      const bool goes_on = is_kept && ending_of(task_, state) == nullptr && expand(node);
      if (goes_on)
        plain_.emplace(nodes_[node].estimate + kHandicapOfAPlainMove, kMovesForAPlainMove, node, true);
      if (learn_from(nodes_[node], goes_on)) expand(nodes_[node].parent);
    }
    return {luck_ == Luck::avoided ? Plan::Kind::unknown : Plan::Kind::impossible, {}, states};
  }

 private:
  using Rule = RelaxedTask::Rule;
  struct Node {
    State state;
    std::size_t parent = 0;
    Trace way;  ///< From the parent.
    /// The rule that ends the way, if the relaxed plan asked for it.
    const Rule* rule = nullptr;
    bool undoes_a_need = false;
    std::uint32_t estimate = 0;
  };
  /// Rank, moves, the node, and whether it stands for the plain moves from there.
  using Entry = std::tuple<std::uint32_t, std::uint32_t, std::size_t, bool>;
  using Queue = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

  /// Macros have two turns in three whatever their rank, since the only way out of a corner may look far
  /// worse than staying in it.
  Entry take_next(std::size_t turn) {
    const bool is_plain =
        macros_.empty() || (turn % 3 == 0 && !plain_.empty() && plain_.top() < macros_.top());
    Queue& queue = is_plain ? plain_ : macros_;
    const Entry next = queue.top();
    queue.pop();
    return next;
  }

  /// A route that avoids luck should not end where going on takes it, as with the lamp left behind.
  bool is_kept_without_luck(const State& state) {
    return luck_ == Luck::allowed || !goal_.needs_all || heuristic_.plan(state, goal_.kept);
  }

  /// The relaxation does not see what a rule undoes. So one that turned out a dead end or a setback is made
  /// dearer, and the relaxed plan may then find another. Returns whether it was.
  bool learn_from(const Node& node, bool goes_on) {
    if (node.rule == nullptr) return false;
    if (!goes_on) return penalize_everywhere(*node.rule);
    if (!node.undoes_a_need || node.estimate < nodes_[node.parent].estimate) return false;
    const std::uint32_t moves =
        std::min(heuristic_.penalty_of(number_of(*node.rule)) + kPenaltyForASetback, kMostPenaltyForSetbacks);
    const State before = supposing(*node.rule, nodes_[node.parent].state);
    return penalize(node.rule->action, moves, [&](const Rule& other) {
      return relaxed_.room_of(supposing(other, before)) == relaxed_.room_of(before);
    });
  }

  /// Tries each new rule of `plan` on a made-up state, which spares the walk to a dead end. Returns whether
  /// it found one.
  bool foresee(const AdditiveHeuristic::RelaxedPlan& plan, const State& state) {
    if (goal_.kept.empty() && goal_.nodes.size() > 1) return false;
    const std::vector<NodeId>& needed = goal_.kept.empty() ? goal_.nodes : goal_.kept;
    return std::ranges::any_of(plan.rules, [&](std::uint32_t number) {
      const Rule& rule = relaxed_.rules[number];
      if (rule.walks_to || heuristic_.penalty_of(number) >= kPenaltyForADeadEnd ||
          !foreseen_.insert(number).second)
        return false;
      const State before = supposing(rule, state);
      return !exploration_.may_still_reach(before, state_after(task_, rule.effect(), before), needed) &&
             exploration_.may_reach(before, needed) && penalize_everywhere(rule);
    });
  }

  [[nodiscard]] std::uint32_t number_of(const Rule& rule) const { return relaxed_.nodes[rule.node].rule; }

  bool penalize_everywhere(const Rule& rule) {
    return penalize(rule.action, kPenaltyForADeadEnd,
                    [&](const Rule& other) { return &other.effect() == &rule.effect(); });
  }

  bool penalize(ActionId action, std::uint32_t moves, const std::function<bool(const Rule&)>& which) {
    bool is_news = false;
    for (const Rule& rule : relaxed_.rules_of(action))
      is_news = (which(rule) && heuristic_.penalize(number_of(rule), moves)) || is_news;
    return is_news;
  }

  /// Whether `rule` changes something that another part of the relaxed plan counts on. Counters come and go.
  [[nodiscard]] bool undoes_a_need(const Rule& rule, const State& before, const State& after) const {
    return std::ranges::any_of(uses_, [&](VariableId variable) {
      const Role role = task_.variables[variable].role;
      return before[variable] != after[variable] && role != Role::room && role != Role::counter &&
             std::ranges::count(uses_, variable) > std::ranges::count(rule.guard, variable, &Bound::variable);
    });
  }

  /// Returns false if the goal is out of reach from there.
  bool expand(std::size_t node) {
    const State state = nodes_[node].state;
    std::optional<AdditiveHeuristic::RelaxedPlan> plan;
    do {
      plan = heuristic_.plan(state, goal_.nodes, goal_.needs_all);
    } while (plan && foresee(*plan, state));
    if (!plan) return false;
    nodes_[node].estimate = plan->length;
    uses_ = plan->uses;
    walker_.set_out(state, luck_);
    for (const std::uint32_t number : plan->rules) {
      const Rule& rule = relaxed_.rules[number];
      const auto room = walker_.nearest_for(rule);
      if (!room) continue;
      if (std::ranges::count(goal_.nodes, rule.node) > 0) {
        add_macro(node, {*room}, 0);
      } else if (rule.walks_to && walker_.reaches(*rule.walks_to)) {
        if (goal_.is_met(walker_.state_in(*rule.walks_to))) add_macro(node, {*rule.walks_to}, 0);
      } else if (!add_macro(node, {*room, &rule}, 0)) {
        // Whatever bars the way may be best dealt with on the spot.
        if (rule.walks_to) add_macro(node, {*room}, kMovesForMakingRoom / 2);
        add_other_case(node, *room, rule);
      }
    }
    for (const NodeId addition : plan->additions) {
      for (const NodeId input : relaxed_.inputs(addition)) {
        if (const Rule* rule = rule_behind(input); rule != nullptr && holds(rule->guard, state))
          add_macro(node, {walker_.origin(), rule}, kMovesForMakingRoom);
      }
    }
    return true;
  }

  /// Of a node that is a rule's, or that of one of its steps.
  [[nodiscard]] const Rule* rule_behind(NodeId node) const {
    std::uint32_t number = relaxed_.nodes[node].rule;
    for (const NodeId input : relaxed_.inputs(node)) {
      if (number == RelaxedGraph::kNoRule && relaxed_.nodes[node].is_and) number = relaxed_.nodes[input].rule;
    }
    return number == RelaxedGraph::kNoRule ? nullptr : &relaxed_.rules[number];
  }

  /// Returns whether its rule applies in that room.
  bool add_macro(std::size_t parent, const Macro& macro, std::uint32_t delay) {
    auto next = walker_.state_after(macro);
    if (!next || seen_.contains(*next)) return next.has_value();
    Node node{std::move(*next), parent, {}, delay == 0 ? macro.rule : nullptr};
    node.way = walker_.trace_of(macro, node.state);
    node.undoes_a_need =
        macro.rule != nullptr && undoes_a_need(*macro.rule, walker_.state_in(macro.room), node.state);
    if (!node.way.empty()) add(std::move(node), 0, walker_.moves_to(macro.room) + delay);
    return true;
  }

  /// The relaxed plan may have counted on a fact that the walk has undone.
  void add_other_case(std::size_t parent, Value room, const Rule& rule) {
    const State& there = walker_.state_in(room);
    const Case* taken = case_taken(task_.actions[rule.action], there);
    if (taken == nullptr || taken == rule.option || taken->outcomes.size() > 1) return;
    for (const Rule& other : relaxed_.rules_of(rule.action)) {
      if (other.option == taken && holds(other.guard, there))
        return void(add_macro(parent, {room, &other}, 1));
    }
  }

  void add_plain_moves(std::size_t parent) {
    const Value room = relaxed_.room_of(nodes_[parent].state);
    for (auto& [choice, to] : transitions_of(moves_from(task_, nodes_[parent].state))) {
      const std::uint32_t handicap =
          kHandicapOfAPlainMove + (relaxed_.room_of(to) != room ? kHandicapOfAStroll : 0);
      if (!seen_.contains(to)) add({std::move(to), parent, {choice}}, handicap, kMovesForAPlainMove);
    }
  }

  /// Things that do not matter multiply the states, and the same move is then tried from each. Every repeat
  /// ranks one worse.
  void add(Node node, std::uint32_t handicap, std::uint32_t moves) {
    const ActionId action = node.way.back().action;
    if (luck_ == Luck::avoided) {
      const State before = replay(task_, nodes_[node.parent].state, {node.way.begin(), node.way.end() - 1});
      const bool changes_room = relaxed_.room_of(before) != relaxed_.room_of(node.state);
      if (changes_room && case_taken(task_.actions[action], before)->outcomes.size() > 1) return;
    }
    const std::uint32_t estimate = nodes_[node.parent].estimate;
    const std::uint32_t repeats = tries_[{action, relaxed_.room_of(node.state), estimate}]++ +
                                  tries_[{action, kAnyRoom, estimate}]++ / 2;
    (handicap == 0 ? macros_ : plain_).emplace(estimate + handicap + repeats, moves, nodes_.size(), false);
    nodes_.push_back(std::move(node));
  }

  [[nodiscard]] Trace trace_to(std::size_t node) const {
    Trace trace;
    for (; node != 0; node = nodes_[node].parent)
      trace.insert(trace.end(), nodes_[node].way.rbegin(), nodes_[node].way.rend());
    std::ranges::reverse(trace);
    return trace;
  }

  Planner& planner_;
  const RelaxedTask& relaxed_ = planner_.relaxed_;
  const Task& task_ = relaxed_.task;
  AdditiveHeuristic& heuristic_ = planner_.heuristic_;
  RelaxedExploration& exploration_ = planner_.exploration_;
  Walker& walker_ = planner_.walker_;
  const PlanGoal& goal_;
  Luck luck_;
  std::vector<Node> nodes_;
  std::unordered_set<State, boost::hash<State>> seen_;
  std::unordered_set<std::uint32_t> foreseen_;
  std::vector<VariableId> uses_;  ///< Of the latest relaxed plan.
  std::map<std::tuple<ActionId, Value, std::uint32_t>, std::uint32_t> tries_;
  Queue macros_;
  Queue plain_;
};

PlanGoal goal_for(const RelaxedTask& relaxed, Requirement requirement) {
  const auto is_met = [&task = relaxed.task, requirement](const State& state) {
    const Ending* ending = ending_of(task, state);
    return ending != nullptr && (ending->won || requirement == Requirement::ending);
  };
  return {{relaxed.ending_for(requirement)}, is_met};
}

std::size_t states_within(const RelaxedTask& relaxed, std::size_t edges) {
  // A search keeps some twenty more for each.
  constexpr std::size_t kMostStates = 200'000;
  return std::min(edges / (relaxed.edge_count() + 1), kMostStates);
}

// A greedy search either does well or is lost for long, so it starts again often.
Plan Planner::plan(const State& from, const PlanGoal& goal, Luck luck, std::size_t most_states) {
  std::size_t states = 0;
  for (std::size_t attempt = 0, allowed = kStatesInFirstTry; states < most_states; ++attempt) {
    if (states >= kStatesWithoutLuck || (attempt > 0 && states <= kStatesInAQuickFailure) ||
        attempt == kTriesWithoutLuck)
      luck = Luck::allowed;
    heuristic_.configure(luck, seed_ + attempt);
    Plan plan = MacroSearch(*this, goal, luck).run(from, std::min(allowed, most_states - states));
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::unknown) return plan;
    allowed += allowed / 2;
  }
  return {.states = states};
}

Plan Planner::plan_laden(const State& from, const PlanGoal& goal, std::size_t most_states) {
  const Task& task = relaxed_.task;
  std::vector<RelaxedTask::Goal> things;
  exploration_.explore(from);
  for (const VariableId thing : task.variables.ids()) {
    const Value carried = carried_value(task, thing);
    if (carried < task.domain(thing).size() && exploration_.is_reached(relaxed_.fact(thing, carried)))
      things.push_back({{{thing, {carried}}}, relaxed_.fact(thing, carried)});
  }
  std::size_t states = 0;
  for (std::mt19937_64 random(seed_); !things.empty() && states < most_states;) {
    std::vector<RelaxedTask::Goal> load;
    for (std::size_t i = 0; i < kThingsInALoad; ++i) load.push_back(things[random() % things.size()]);
    const Plan first = gather(from, load, Luck::allowed, kStatesInFirstTry / 2);
    const Plan rest = plan(replay(task, from, first.trace), goal, Luck::allowed, kStatesInFirstTry / 2);
    states += first.states + rest.states;
    if (rest.kind == Plan::Kind::found) return {Plan::Kind::found, joined(first.trace, rest.trace), states};
  }
  return {.states = states};
}

Plan Planner::gather(State state, std::span<const RelaxedTask::Goal> parts, Luck luck,
                     std::size_t most_states) {
  Condition wanted;
  PlanGoal goal{{}, [&](const State& there) { return holds(wanted, there); }, true};
  // How often each has been put off this time.
  std::vector<std::pair<std::size_t, const RelaxedTask::Goal*>> left;
  for (const RelaxedTask::Goal& part : parts) {
    left.emplace_back(0, &part);
    goal.kept.push_back(part.node);
  }
  Plan whole;
  while (!left.empty()) {
    const auto may_do = [&](Luck how) {
      heuristic_.configure(how, seed_);
      return heuristic_.plan(state, goal.kept).has_value();
    };
    const Luck how = luck == Luck::avoided && may_do(luck) ? luck : Luck::allowed;
    if (whole.states >= most_states || (how == Luck::allowed && !may_do(how))) return whole;
    const auto next = std::ranges::min_element(left, {}, [&](const auto& one) {
      return std::tuple(one.first, setbacks_[one.second->node], heuristic_.cost_of(one.second->node));
    });
    auto& [tries, part] = *next;
    if (tries == kStatesForAPart.size()) return whole;
    extend(wanted, part->when);
    goal.nodes.push_back(part->node);
    const Plan leg = plan(state, goal, how, std::min(kStatesForAPart.at(tries), most_states - whole.states));
    whole.states += leg.states;
    if (leg.kind == Plan::Kind::impossible) return whole;
    if (leg.kind == Plan::Kind::unknown) {
      // It may be easier once another is met.
      ++tries;
      ++setbacks_[part->node];
      wanted.resize(wanted.size() - part->when.size());
      goal.nodes.pop_back();
      continue;
    }
    left.erase(next);
    state = replay(relaxed_.task, std::move(state), leg.trace);
    extend(whole.trace, leg.trace);
  }
  whole.kind = Plan::Kind::found;
  return whole;
}

Plan Planner::finish(const State& from, Requirement requirement, Luck luck, std::size_t most_states) {
  const PlanGoal goal = goal_for(relaxed_, requirement);
  if (goal.is_met(from)) return {Plan::Kind::found};
  if (!exploration_.may_reach(from, goal.nodes)) return {Plan::Kind::impossible};
  std::size_t states = 0;
  const bool has_parts = requirement != Requirement::ending && relaxed_.parts_of_win.size() > 1;
  for (seed_ = 0; has_parts && seed_ < kOrdersTried && states < most_states / 2; ++seed_) {
    Plan plan = gather(from, relaxed_.parts_of_win, luck, most_states / 2 - states);
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::found || !goal.is_met(replay(relaxed_.task, from, plan.trace))) continue;
    seed_ = 0;
    return plan;
  }
  seed_ = 0;
  Plan whole = plan(from, goal, luck, most_states - states);
  whole.states += states;
  return whole;
}

}  // namespace clew
