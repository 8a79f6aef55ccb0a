#include "checker/portfolio/limits/open_checks.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "checker/explain/findings.hpp"
#include "checker/portfolio/limits/playouts.hpp"
#include "checker/explain/warnings.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

// Each is a whole check. If the causes are still not all known then, the answer is left open.
constexpr int kMostSearchesForLocks = 8;

/// `world` with no win. An ending that is added after its own holds only where the game would have gone on.
World without_wins(World world) {
  for (Ending& ending : world.endings) ending.won = false;
  world.requirement = Requirement::ending;
  world.features.clear();
  world.own_checks.clear();
  for (Action& action : world.actions) {
    for (Case& option : action.cases) option.shows.clear();
  }
  return world;
}

World won_by_meeting(const World& world, const std::vector<FeatureId>& wanted) {
  World model = without_wins(world);
  const VariableId shown = model.variables.add({"shown", "shown", Role::mark, model.domains.add(Domain(2))});
  model.start.push_back(0);
  model.endings.insert(model.endings.begin(), {"shown", true, {equals(shown, 1, {})}});
  for (const FeatureId id : wanted) {
    const std::vector<ActionId> actions = actions_showing(world, id);
    for (const ActionId action : actions) {
      for (std::size_t i = 0; i < world.actions[action].cases.size(); ++i) {
        if (std::ranges::count(world.actions[action].cases[i].shows, id) == 0) continue;
        for (Outcome& outcome : model.actions[action].cases[i].outcomes)
          outcome.steps.push_back(assign(shown, 1, {}));
      }
    }
    if (!actions.empty()) continue;
    const Feature& feature = world.features[id];
    for (const Condition& way : feature.ways) {
      model.endings.insert(feature.kind == Feature::Kind::room ? model.endings.begin() : model.endings.end(),
                           {feature.id, true, way});
    }
  }
  return model;
}

void strike_out(const World& world, const std::vector<FeatureId>& never_met, Report& report) {
  World reworded = world;
  FeaturesMet others(world.features.size(), true);
  for (const FeatureId id : never_met) {
    (*report.features_met)[index_of(id)] = others[id] = false;
    Feature& feature = reworded.features[id];
    feature.ways.clear();
    // Where the states were counted, a card is here only if its turn does come.
    feature.why_wayless = feature.kind != Feature::Kind::card ? "in every game, the end comes first"
                          : report.reductions.empty()
                              ? "whenever it could be cast, another card goes first"
                              : "in every game, another card goes first or the end comes too soon";
  }
  warn_of_unmet(reworded, others, report.diagnostics);
}

std::vector<const Stall*> stalls_of(const World& world) {
  std::vector<const Stall*> stalls;
  for (const OwnCheck& check : world.own_checks) {
    for (const Stall& stall : check.stalls) stalls.push_back(&stall);
  }
  return stalls;
}

/// `trace` is of a model that passes over some stalls. In `world`, play must carry on from them.
Trace carrying_on(const World& world, const Trace& trace) {
  Trace whole;
  State state = world.start;
  for (const Choice& choice : trace) {
    if (case_taken(world.actions[choice.action], state) == nullptr) {
      // The other move stops play.
      const std::vector<Move> moves = moves_from(world, state);
      if (moves.empty()) throw std::logic_error("a trace past a stall breaks off");
      whole.push_back({moves.back().action});
      state = moves.back().next;
    }
    whole.push_back(choice);
    state = replay(world, std::move(state), {choice});
  }
  return whole;
}

/// The last move of `trace` comes to `stall`, though perhaps to another one first.
Finding finding_at(const World& world, const Stall& stall, Trace trace) {
  const State from = replay(world, world.start, trace);
  const Move halt = moves_from(world, from).at(0);
  trace.push_back({halt.action});
  const VariableId status = world.actions[stall.action].offered.front().variable;
  Finding finding = unexplained_finding(world, {trace.back(), from, halt.next, {trace.size() - 1, false}},
                                        trace, {equals(status, halt.next[status], {})}, stall.cause);
  finding.fatal.front().action_id = stall.action;
  finding.fatal.front().location = world.locate(world.actions[stall.action].source);
  return finding;
}

}  // namespace

void settle_features(const World& world, const WinSearch& search, Evidence& evidence, Report& report) {
  const auto may_be_met = [&](FeatureId id) -> bool { return (*report.features_met)[index_of(id)]; };
  std::vector<FeatureId> open;
  for (const FeatureId id : world.features.ids()) {
    if (world.features[id].kind == Feature::Kind::room) open.push_back(id);
  }
  for (const OwnCheck& check : world.own_checks) {
    // A gate that is never passed is no fault until it is known to be the first such.
    if (!report.is_of_a_part() && (check.covers_locks || std::ranges::all_of(check.features, may_be_met)))
      extend(open, check.features);
  }
  const auto is_decided = [&](FeatureId id) { return evidence.witnessed[id] || !may_be_met(id); };
  for (std::erase_if(open, is_decided); !open.empty();) {
    const WinAnswer answer = search(won_by_meeting(world, open));
    if (!answer.is_known) return;
    if (!answer.win) return strike_out(world, open, report);
    note_features_along(world, *answer.win, open, evidence.witnessed);
    if (std::erase_if(open, is_decided) == 0) throw std::logic_error("a trace to a feature meets none");
  }
}

void settle_stalls(const World& world, const WinSearch& search, Evidence& evidence, Report& report) {
  std::vector<const Stall*> unfound = stalls_of(world);
  std::vector<const Stall*> open;
  World model = without_wins(world);
  // Without the steps that come to `found`, those after them in the same move have their turn.
  const auto pass_over = [&](const Stall& found) {
    const auto is_found = [&](const Step& step) { return comes_to(world, found, step); };
    for (Action& action : model.actions) {
      for (Case& option : action.cases) {
        std::vector<Step>& steps = option.outcomes.front().steps;
        for (auto step = std::ranges::find_if(steps, is_found); step != steps.end(); ++step) {
          const auto hidden = std::ranges::find_if(
              unfound, [&](const Stall* other) { return comes_to(world, *other, *step); });
          if (hidden != unfound.end() && std::ranges::count(open, *hidden) == 0) open.push_back(*hidden);
        }
        std::erase_if(steps, is_found);
      }
    }
  };
  std::vector<const Stall*> found;
  for (const Finding& finding : report.findings) {
    const Stall* stall = stall_of(world, finding);
    if (std::erase(unfound, stall) > 0) found.push_back(stall);
  }
  for (const Stall* stall : unfound) {
    if ((*report.features_met)[index_of(stall->feature)]) open.push_back(stall);
  }
  for (const Stall* stall : found) pass_over(*stall);

  while (!open.empty()) {
    model.endings.resize(world.endings.size());
    for (const Stall* stall : open)
      model.endings.push_back({stall->code, true, world.actions[stall->action].offered});
    const WinAnswer answer = search(model);
    if (!answer.is_known) return;
    if (!answer.win) break;
    const Ending* reached = ending_of(model, replay(model, model.start, *answer.win));
    const Stall* stall = open.at(static_cast<std::size_t>(reached - &model.endings[world.endings.size()]));
    evidence.stalls.push_back(finding_at(world, *stall, carrying_on(world, *answer.win)));
    evidence.witnessed[stall->feature] = true;
    std::erase(open, stall);
    std::erase(unfound, stall);
    pass_over(*stall);
  }
  for (const Stall* stall : open) (*report.features_met)[index_of(stall->feature)] = false;
}

// No state that meets a cause can win. So once no real game is known to meet them, they may as well end the
// game: whatever is stuck then is a lock with another cause, and if nothing is, there is no other.
void settle_locks(const World& world, World free, const WinSearch& search,
                  const std::function<Report(const World&)>& check, Evidence& evidence, Budget& budget) {
  free.requirement = Requirement::win;
  for (int searches = 0; searches < kMostSearchesForLocks && !evidence.late_locks.empty(); ++searches) {
    World locked = without_wins(world);
    std::vector<const Finding*> owners;
    for (const Finding& lock : evidence.late_locks) {
      for (const Condition& cause : causes_of(lock)) {
        locked.endings.push_back({"locked", true, cause});
        free.endings.push_back({"locked", false, cause});
        owners.push_back(&lock);
      }
    }
    const WinAnswer answer = search(locked);
    if (!answer.is_known) return;
    if (answer.win) {
      const Ending* reached = ending_of(locked, replay(locked, locked.start, *answer.win));
      const auto position = static_cast<std::size_t>(reached - &locked.endings[world.endings.size()]);
      evidence.locks.push_back(lock_along(world, *owners.at(position), *answer.win, budget));
      return evidence.late_locks.clear();
    }
    Report rest = check(free);
    evidence.locks_are_known =
        !rest.stopped_by && (rest.verdict == Verdict::proved || rest.root_causes() < rest.findings.size());
    evidence.late_locks.assign(rest.traps().begin(), rest.traps().end());
  }
}

}  // namespace clew
