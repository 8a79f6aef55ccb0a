#include "engine/heuristic/traps.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <stdexcept>

#include "engine/heuristic/dead_ends.hpp"
#include "engine/heuristic/shortening.hpp"
#include "engine/plain_search.hpp"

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

class Hunter {
 public:
  Hunter(const Planner& planner, Requirement requirement, Workers& workers, Budget& budget, Hunt& hunt)
      : planner_(planner),
        circuit_(planner.circuit()),
        task_(circuit_.task),
        requirement_(requirement),
        workers_(workers),
        budget_(budget),
        hunt_(hunt),
        doom_(workers.count(), DoomFinder(circuit_, requirement)) {}

  void run(const Trace& win) {
    route_ = {task_.start};
    for (const Choice& choice : win) route_.push_back(replay(task_, route_.back(), {choice}));
    route_.pop_back();
    note_safe(task_.start, win);
    // The quick ways first, so that a limit leaves something to report.
    probe_route(win);
    publish();
    probe_near_start();
    chase_suspects();
    for (std::size_t round = 0; round < kMostTriesForAnAction; ++round) confirm();
    hunt_.first_is_soonest = is_first_soonest();
  }

 private:
  struct Group {
    Condition cause;
    std::vector<Trap> leads;  ///< The soonest first. It is not known of all that they start in a safe state.
  };

  /// Runs `work(item, worker)` for each item, and gives the results in order.
  template <class Work>
  auto for_each(std::size_t items, const Work& work) {
    std::vector<decltype(work(0, 0))> results(items);
    workers_.for_each(items, true, [&](std::size_t item, unsigned worker) {
      budget_.require();
      results[item] = work(item, worker);
    });
    return results;
  }

  void note_safe(State state, const Trace& way_on) {
    for (const Choice& choice : way_on) {
      safe_.try_emplace(state, choice);
      state = replay(task_, std::move(state), {choice});
    }
  }

  [[nodiscard]] std::vector<Trap> leads_from(const State& from, std::span<const Choice> way,
                                             DoomFinder& doom) const {
    std::vector<Trap> leads;
    const std::vector<Move> moves = moves_from(task_, from);
    for (std::size_t i = 0; i < moves.size(); ++i) {
      auto doomed = doom.doom_of(from, moves[i].next);
      if (!doomed || !is_shown_stuck(task_, requirement_, moves[i].next, budget_)) continue;
      leads.push_back({{way.begin(), way.end()}, from, moves[i].next, std::move(*doomed)});
      leads.back().trace.push_back(choice_among(moves, i));
    }
    return leads;
  }

  void probe_route(const Trace& win) {
    const std::size_t stride = 1 + route_.size() / kMostRouteStatesProbed;
    add_leads(for_each((route_.size() + stride - 1) / stride, [&](std::size_t i, unsigned worker) {
      return leads_from(route_[i * stride], std::span(win).first(i * stride), doom_[worker]);
    }));
  }

  void probe_near_start() {
    std::set<State> seen{task_.start};
    near_ = {{task_.start, {}}};
    for (std::size_t next = 0; next < near_.size(); ++next) {
      budget_.require();
      if (near_.size() >= kStatesNearStart) break;
      whole_depth_ = near_[next].second.size();
      const std::vector<Move> moves = moves_from(task_, near_[next].first);
      for (std::size_t i = 0; i < moves.size(); ++i) {
        if (ending_of(task_, moves[i].next) != nullptr || !seen.insert(moves[i].next).second) continue;
        Trace way = near_[next].second;
        way.push_back(choice_among(moves, i));
        near_.emplace_back(moves[i].next, std::move(way));
      }
    }
    add_leads(for_each(near_.size(), [&](std::size_t i, unsigned worker) {
      const auto& [state, way] = near_[i];
      DoomFinder& doom = doom_[worker];
      return doom.is_hopeless(doom.settled(state)) ? std::vector<Trap>() : leads_from(state, way, doom);
    }));
  }

  /// Whether it would be fatal in some made-up state, like one on the route.
  [[nodiscard]] bool is_suspect(const std::vector<const Circuit::Rule*>& rules, DoomFinder& doom) const {
    for (std::size_t i = 0; i < rules.size(); i += 1 + rules.size() / kRoomsSupposed) {
      for (std::size_t stage = 0; stage < kSuppositions; ++stage) {
        const State before = supposing(*rules[i], route_[(route_.size() - 1) * stage / (kSuppositions - 1)]);
        const State after = state_after(task_, rules[i]->option->outcomes[rules[i]->outcome], before);
        if (doom.doom_of(before, after) && !doom.is_hopeless(before)) return true;
      }
    }
    return false;
  }

  /// Plans a way to where one of `rules` is fatal. A short way has done little, and so has most to lose.
  std::vector<Trap> chase(const std::vector<const Circuit::Rule*>& rules, DoomFinder& doom) {
    Planner planner = planner_;
    const auto is_fatal_in = [&](const State& state) {
      return std::ranges::any_of(rules, [&](const Circuit::Rule* rule) {
        const auto after = holds(rule->guard, state) ? planner.walker().take(*rule, state) : std::nullopt;
        return after && doom.doom_of(state, *after) && !doom.is_hopeless(doom.settled(state));
      });
    };
    Aim aim{{}, is_fatal_in, false, aim_for(circuit_, requirement_).gates};
    for (const Circuit::Rule* rule : rules) aim.gates.push_back(rule->gate);
    const Plan plan = planner.plan(task_.start, aim, Nerve::cautious, kStatesToReachARule);
    states_ += plan.states;
    if (plan.kind != Plan::Kind::found) return {};
    const Trace way = shortened(circuit_, task_.start, aim, plan.trace, budget_);
    return leads_from(replay(task_, task_.start, way), way, doom);
  }

  void chase_suspects() {
    std::map<std::tuple<ActionId, const Case*, std::uint32_t>, std::vector<const Circuit::Rule*>> by_outcome;
    for (const Circuit::Rule& rule : circuit_.rules)
      by_outcome[{rule.action, rule.option, rule.outcome}].push_back(&rule);
    std::vector<std::vector<const Circuit::Rule*>> kinds;
    kinds.reserve(by_outcome.size());
    for (auto& [outcome, rules] : by_outcome) kinds.push_back(std::move(rules));
    const auto verdicts = for_each(kinds.size(), [&](std::size_t i, unsigned worker) {
      return int{is_suspect(kinds[i], doom_[worker])};
    });
    std::vector<std::size_t> suspects;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (verdicts[i] != 0) suspects.push_back(i);
    }
    add_leads(for_each(suspects.size(), [&](std::size_t i, unsigned worker) {
      return chase(kinds[suspects[i]], doom_[worker]);
    }));
  }

  void add_leads(std::vector<std::vector<Trap>> lists) {
    std::vector<Trap> leads;
    for (std::vector<Trap>& list : lists) std::ranges::move(list, std::back_inserter(leads));
    std::ranges::stable_sort(leads, {}, length_of);
    for (Trap& lead : leads) {
      budget_.require();
      auto group =
          std::ranges::find_if(groups_, [&](const Group& one) { return holds(one.cause, lead.doomed); });
      if (group == groups_.end()) group = groups_.insert(group, {doom_[0].cause_of(lead.from, lead.doomed)});
      group->leads.insert(std::ranges::upper_bound(group->leads, length_of(lead), {}, length_of),
                          std::move(lead));
    }
  }

  static std::size_t length_of(const Trap& trap) { return trap.trace.size(); }

  /// Tries to find a way on from each of `states`, and notes those that have one.
  void show_safe(const std::vector<State>& states) {
    const std::vector<Plan> plans = for_each(states.size(), [&](std::size_t i, unsigned /*worker*/) {
      Planner planner = planner_;
      // It is enough to get back to a state that is known to be safe.
      Walker& walker = planner.walker();
      walker.set_out(states[i], Nerve::bold);
      for (Value room = 0; circuit_.room && room < circuit_.possible[*circuit_.room].size(); ++room) {
        if (!walker.reaches(room) || !safe_.contains(walker.state_in(room))) continue;
        Plan back{Plan::Kind::found};
        walker.append_way(room, back.trace);
        return back;
      }
      return planner.finish(states[i], requirement_, Nerve::bold, kStatesToConfirm);
    });
    const Aim aim = aim_for(circuit_, requirement_);
    for (std::size_t i = 0; i < states.size(); ++i) {
      states_ += plans[i].states;
      tried_.insert(states[i]);
      if (plans[i].kind != Plan::Kind::found) continue;
      const State end = replay(task_, states[i], plans[i].trace);
      if (!aim.is_met(end) && !safe_.contains(end))
        throw std::logic_error("a route does not lead where it should");
      note_safe(states[i], plans[i].trace);
    }
  }

  /// For each cause and action, the soonest lead that is still in doubt, unless a sooner one is certain.
  void confirm() {
    std::set<State> doubtful;
    for (const Group& group : groups_) {
      std::set<ActionId> actions;
      for (const Trap& lead : group.leads) {
        const bool is_safe = safe_.contains(lead.from);
        if (!is_safe && tried_.contains(lead.from)) continue;
        if (actions.insert(lead.trace.back().action).second && !is_safe) doubtful.insert(lead.from);
      }
    }
    show_safe({doubtful.begin(), doubtful.end()});
    publish();
  }

  void publish() {
    std::vector<Mistake> mistakes;
    for (const Group& group : groups_) {
      Mistake mistake{group.cause};
      std::set<std::pair<ActionId, Value>> known;
      for (const Trap& lead : group.leads) {
        const auto safe = safe_.find(lead.from);
        const Value room = circuit_.room ? lead.from[*circuit_.room] : 0;
        if (safe != safe_.end() && known.emplace(lead.trace.back().action, room).second)
          mistake.traps.emplace_back(lead).safe_move = safe->second;
      }
      if (!mistake.traps.empty()) mistakes.push_back(std::move(mistake));
    }
    std::ranges::stable_sort(mistakes, {}, [](const Mistake& one) { return length_of(one.traps.front()); });
    // A hunt that starts again after a limit must not lose what the first found.
    if (mistakes.size() >= hunt_.mistakes.size()) hunt_.mistakes = std::move(mistakes);
    hunt_.states = states_;
  }

  bool is_first_soonest() {
    if (hunt_.mistakes.empty()) return false;
    const std::size_t length = length_of(hunt_.mistakes.front().traps.front());
    std::vector<State> doubtful;
    for (const auto& [state, way] : near_) {
      if (way.size() < length && !safe_.contains(state)) doubtful.push_back(state);
    }
    if (length > whole_depth_ + 1 || doubtful.size() > kMostStatesShownSafe) return false;
    show_safe(doubtful);
    return std::ranges::all_of(doubtful, [&](const State& state) { return safe_.contains(state); });
  }

  const Planner& planner_;
  const Circuit& circuit_;
  const Task& task_;
  Requirement requirement_;
  Workers& workers_;
  Budget& budget_;
  Hunt& hunt_;
  PerWorker<DoomFinder> doom_;
  std::vector<State> route_;
  /// The states nearest the start, with a shortest way to each. It has all up to `whole_depth_` moves away.
  std::vector<std::pair<State, Trace>> near_;
  std::size_t whole_depth_ = 0;
  std::map<State, Choice> safe_;  ///< With a move that is on the way to an ending.
  std::set<State> tried_;
  std::vector<Group> groups_;
  std::atomic<std::size_t> states_ = 0;
};

}  // namespace

void hunt_traps(const Planner& planner, Requirement requirement, const Trace& win, Workers& workers,
                Budget& budget, Hunt& hunt) {
  if (!win.empty()) Hunter(planner, requirement, workers, budget, hunt).run(win);
}

}  // namespace clew
