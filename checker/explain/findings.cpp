#include "checker/explain/findings.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "engine/plain_search.hpp"
#include "engine/search.hpp"
#include "worlds/model/building.hpp"
#include "worlds/phrasing.hpp"

namespace clew {
namespace {

// Traces can be most of a report, and there must be memory left to write it.
constexpr std::uint64_t kBytesToWriteAMove = 96;
constexpr std::size_t kFewSteps = 20'000;
constexpr std::size_t kBytesForAStep = 2048;

/// An action that is sometimes fatal.
struct Culprit {
  FatalMove first;
  std::vector<Condition> causes;
  bool has_more_causes = false;
  /// The rooms that may be reached after `first`, if its cause is about the room.
  ValueSet rooms_after;
};

class Grouping {
 public:
  Grouping(const World& world, StateSpace& space, const CauseFinder& causes, std::size_t actions)
      : world_(world), space_(space), causes_(causes), room_(world.room_variable()), groups_(actions) {}

  /// Adds nothing if it throws.
  void add(ActionId action, std::size_t most_causes) {
    std::optional<FatalMove> move = space_.fatal_move(action, {});
    Culprit culprit{.first = *move};
    std::vector<std::size_t> kin;
    for (; move && culprit.causes.size() < most_causes; move = space_.fatal_move(action, culprit.causes)) {
      Condition cause = cause_of(*move, kin);
      if (space_.is_complete()) causes_.widen(cause, action, space_);
      culprit.causes.push_back(std::move(cause));
    }
    culprit.has_more_causes = move.has_value();
    // One whose causes were all known adds nothing to compare, and a pit may have thousands of ways in.
    if (kin.size() < culprit.causes.size()) {
      find_kin(culprit, kin);
      add_pioneer(culprit);
    }
    for (const std::size_t other : kin) groups_.union_set(other, culprits_.size());
    culprits_.push_back(std::move(culprit));
  }

  /// In the order that their first members were added.
  [[nodiscard]] std::vector<std::vector<const Culprit*>> groups() {
    std::vector<std::vector<const Culprit*>> groups;
    std::map<std::size_t, std::size_t> positions;
    for (std::size_t i = 0; i < culprits_.size(); ++i) {
      const auto [entry, is_new] = positions.try_emplace(groups_.find_set(i), groups.size());
      if (is_new) groups.emplace_back();
      groups[entry->second].push_back(&culprits_[i]);
    }
    return groups;
  }

 private:
  /// A culprit's position, and that of one of its causes.
  using Known = std::pair<std::size_t, std::size_t>;

  void add_pioneer(const Culprit& culprit) {
    const std::size_t position = culprits_.size();
    if (const auto object = world_.actions[culprit.first.choice.action].object)
      by_object_[*object].push_back(position);
    if (!culprit.rooms_after.empty()) by_room_[culprit.first.to[*room_]].push_back(position);
    for (std::size_t i = 0; i < culprit.causes.size(); ++i) {
      if (culprit.causes[i].empty()) {
        without_facts_.emplace_back(position, i);
        continue;
      }
      // The last fact explains most, so few other causes share it.
      const Test& fact = culprit.causes[i].back();
      for (const Value value : fact.values) by_fact_[fact.variable][value].emplace_back(position, i);
    }
  }

  void find_kin(Culprit& culprit, std::vector<std::size_t>& kin) {
    if (const auto object = world_.actions[culprit.first.choice.action].object) {
      for (const std::size_t other : by_object_[*object]) {
        if (are_twins(culprit, culprits_[other])) kin.push_back(other);
      }
    }
    if (!room_ || !mentions(culprit.causes.front(), *room_)) return;
    culprit.rooms_after = causes_.possible_after(culprit.first.to)[*room_];
    for (const Value room : values_in(culprit.rooms_after)) {
      for (const std::size_t other : by_room_[room]) {
        if (falls_in_with(culprit, culprits_[other]) && falls_in_with(culprits_[other], culprit))
          kin.push_back(other);
      }
    }
  }

  /// The first cause of a pioneer that fits, or else a new one.
  Condition cause_of(const FatalMove& move, std::vector<std::size_t>& kin) const {
    std::optional<Known> first;
    const auto consider = [&](const std::vector<Known>& candidates) {
      const auto fits = std::ranges::find_if(candidates, [&](const Known& known) {
        return holds(culprits_[known.first].causes[known.second], move.to);
      });
      if (fits != candidates.end() && (!first || *fits < *first)) first = *fits;
    };
    consider(without_facts_);
    for (const auto& [variable, by_value] : by_fact_) {
      if (const auto found = by_value.find(move.to[variable]); found != by_value.end())
        consider(found->second);
    }
    if (!first) return causes_.minimal_cause(move, space_);
    kin.push_back(first->first);
    return culprits_[first->first].causes[first->second];
  }

  /// Of two that are done to one thing.
  [[nodiscard]] bool are_twins(const Culprit& one, const Culprit& other) const {
    const FatalMove& a = one.first;
    const FatalMove& b = other.first;
    const auto is_shared = [&](const Test& fact) {
      return fact.variable != room_ && mentions(other.causes.front(), fact.variable);
    };
    if (std::ranges::none_of(one.causes.front(), is_shared)) return false;
    for (const VariableId variable : world_.variables.ids()) {
      const bool both_change = a.from[variable] != a.to[variable] && b.from[variable] != b.to[variable];
      if (variable != room_ && both_change && a.to[variable] == b.to[variable]) return true;
    }
    return false;
  }

  /// Whether the cause of `a` fits `b` too, but for a room that `a` can walk to.
  [[nodiscard]] bool falls_in_with(const Culprit& a, const Culprit& b) const {
    return a.rooms_after[b.first.to[*room_]] && std::ranges::all_of(a.causes.front(), [&](const Test& fact) {
             return fact.variable == room_ || holds(fact, b.first.to);
           });
  }

  const World& world_;
  StateSpace& space_;
  const CauseFinder& causes_;
  std::optional<VariableId> room_;
  std::vector<Culprit> culprits_;
  // The pioneers, which are the culprits that brought a new cause.
  std::map<VariableId, std::vector<std::size_t>> by_object_;
  std::map<Value, std::vector<std::size_t>> by_room_;
  std::map<VariableId, std::map<Value, std::vector<Known>>> by_fact_;
  std::vector<Known> without_facts_;
  boost::disjoint_sets_with_storage<> groups_;
};

Finding::Fatal entry_of(const World& world, const Culprit& culprit, StateSpace& space,
                        const CauseFinder& causes) {
  Finding::Fatal entry = fatal_entry(world, culprit.first.choice.action, culprit.first.from);
  if (const auto room = world.room_variable()) {
    ValueSet others = space.fatal_origins(culprit.first.choice.action, *room);
    extend(entry.rooms, ids_of(world.domain(*room), values_in(others.reset(culprit.first.from[*room]))));
  }
  for (const Condition& cause : culprit.causes) entry.causes.push_back(causes.words_for(cause));
  entry.conditions = culprit.causes;
  entry.has_more_causes = culprit.has_more_causes;
  return entry;
}

Finding finding_of(const World& world, const std::vector<const Culprit*>& group, StateSpace& space,
                   const CauseFinder& causes, std::size_t rank) {
  const FatalMove& move = group.front()->first;
  Finding finding =
      finding_for(world, move, space.trace_through(move), group.front()->causes.front(), causes, rank);
  finding.fatal.clear();
  for (const Culprit* culprit : group) {
    finding.fatal.push_back(entry_of(world, *culprit, space, causes));
  }
  if (const WayOut way = space.way_out(move); !way.moves.empty()) {
    const Ending* ending = ending_of(world, replay(world, move.from, way.moves));
    finding.safe_move = world.actions[way.moves.front().action].label;
    if (way.is_whole) finding.safe_distance = way.moves.size();
    finding.safe_move_wins = ending != nullptr && ending->won;
  }
  return finding;
}

void narrate_some(const World& world, std::vector<Finding>& findings, Budget& budget) {
  const auto room = world.room_variable();
  std::size_t steps = 0;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    steps += findings[i].choices.size();
    if (steps > kFewSteps &&
        (i >= kFindingsOnAPage || budget.exhausted() || !budget.affords(steps * kBytesForAStep)))
      return;
    State state = world.start;
    for (const Choice& choice : findings[i].choices) {
      State next = replay(world, state, {choice});
      findings[i].steps.push_back({world.locate(world.actions[choice.action].source),
                                   phrase_changes(world, state, next),
                                   room ? world.domain(*room)[next[*room]].id : ""});
      state = std::move(next);
    }
  }
}

}  // namespace

Finding finding_for(const World& world, const FatalMove& move, const Trace& trace, const Condition& cause,
                    const CauseFinder& causes, std::size_t rank) {
  Finding finding = make_finding(world, move, trace, cause, causes.words_for(cause));
  finding.why = explain_losses(world, move, cause, causes, rank);
  return finding;
}

Finding make_finding(const World& world, const FatalMove& move, const Trace& trace, const Condition& cause,
                     std::string words) {
  if (replay(world, world.start, trace) != move.to) {
    throw std::logic_error("a trace does not lead to its stuck state");
  }
  Finding finding{.fatal = {fatal_entry(world, move.choice.action, move.from)},
                  .trace = labels_of(world, trace),
                  .trace_is_shortest = move.depth.is_least,
                  .names_room = world.own_room().has_value(),
                  .choices = trace,
                  .cause = std::move(words),
                  .condition = cause};
  finding.fatal.front().causes = {finding.cause};
  finding.fatal.front().conditions = {cause};
  for (const Test& fact : cause)
    finding.facts.push_back(
        {world.variables[fact.variable].id, ids_of(world.domain(fact.variable), fact.values)});
  return finding;
}

Finding::Fatal fatal_entry(const World& world, ActionId id, const State& from) {
  const Action& action = world.actions[id];
  Finding::Fatal entry{.action = action.label, .location = world.locate(action.source), .action_id = id};
  if (const auto room = world.room_variable()) entry.rooms = {world.domain(*room)[from[*room]].id};
  return entry;
}

FatalMove last_move_of(const World& world, const Trace& trace) {
  const State from = replay(world, world.start, {trace.begin(), trace.end() - 1});
  return {trace.back(), from, replay(world, from, {trace.back()}), {trace.size() - 1, false}};
}

std::set<ActionId> fatal_actions_in(const std::vector<Finding>& findings) {
  std::set<ActionId> actions;
  for (const Finding& finding : findings) {
    for (const Finding::Fatal& move : finding.fatal) actions.insert(move.action_id);
  }
  return actions;
}

std::optional<Finding> find_shallow_trap(const World& world, Requirement requirement,
                                         const CauseFinder& causes, Budget& budget) {
  // Each state costs a pass over the world, and this many actions take about a tenth of a second.
  constexpr std::size_t kMostActionsProbed = 1'000'000;
  const std::size_t most_states = kMostActionsProbed / (world.actions.size() + world.variables.size());

  Search search(world.start, {.states = most_states});
  const auto successors = [&](const State& state) { return transitions_of(moves_from(world, state)); };
  const auto stuck = search.breadth_first(successors, [&](const State& state) {
    budget.require();
    return causes.is_hopeless(state) && is_shown_stuck(world, requirement, state, budget);
  });
  if (!stuck) return std::nullopt;
  const Trace trace = search.trace_to(*stuck);
  const FatalMove fatal = last_move_of(world, trace);
  return finding_for(world, fatal, trace, *causes.evident_cause(fatal), causes);
}

bool find_mistakes(const Problem& problem, StateSpace& space, const CauseFinder& causes, Budget& budget,
                   std::vector<Finding>& findings) {
  const World& world = problem.world;
  std::vector<ActionId> actions;
  if (!budget.attempt([&] { actions = space.fatal_actions(); })) return false;
  Grouping grouping(world, space, causes, actions.size());
  bool whole = true;
  for (const ActionId action : actions) {
    whole = budget.attempt([&] {
      budget.require();
      grouping.add(action, problem.request.most_causes_of_an_action);
    });
    // Once a limit has struck, the time that is left goes to explaining the first mistakes, not to finding
    // more.
    if (!whole || budget.is_late()) {
      whole = whole && action == actions.back();
      break;
    }
  }
  std::uint64_t moves = 0;
  for (const auto& group : grouping.groups()) {
    moves += group.front()->first.depth.moves;
    if (!budget.attempt([&] {
          budget.require(findings.empty() ? 0 : moves * kBytesToWriteAMove);
          findings.push_back(finding_of(world, group, space, causes, findings.size()));
        })) {
      return false;
    }
  }
  return whole;
}

void list_ruins(const Problem& problem, StateSpace& space, Budget& budget, Claims& claims) {
  space.find_stuck(Requirement::win);
  std::vector<Finding> ruins;
  const bool is_whole =
      !space.stuck_depth() ||
      find_mistakes(problem, space, CauseFinder(problem.world, Requirement::win, budget), budget, ruins);
  const std::set<ActionId> stranding = fatal_actions_in(claims.findings);
  std::erase_if(ruins, [&](const Finding& ruin) {
    return std::ranges::all_of(
        ruin.fatal, [&](const Finding::Fatal& move) { return stranding.contains(move.action_id); });
  });
  claims.ruins = std::move(ruins);
  if (!is_whole) throw OutOfBudget{};
}

void narrate(const World& world, Claims& claims, const Limits& limits) {
  Budget budget(limits);
  narrate_some(world, claims.findings, budget);
  if (claims.ruins) narrate_some(world, *claims.ruins, budget);
}

}  // namespace clew
