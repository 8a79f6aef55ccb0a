// The witness engine never sees every state, so each claim has a proof of its own: a route that the
// interpreter replays, or a relaxation that rules something out.

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "checker/explain/dead_ends.hpp"
#include "checker/explain/findings.hpp"
#include "checker/explain/warnings.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "engine/heuristic/dead_ends.hpp"
#include "engine/heuristic/planner.hpp"
#include "engine/heuristic/reversibility.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr std::size_t kStatesForARoom = 1000;
constexpr std::size_t kEdgesReadForAWin = 4'000'000'000;

class WitnessSearch {
 public:
  explicit WitnessSearch(EngineRun& run) : run_(run) {}

  void run() {
    if (!run_.phase("circuit", [&] { relaxed_.emplace(relax(world_, budget_)); })) return;
    planner_.emplace(*relaxed_, budget_);
    run_.phase("plan", [&] { find_win(); });
    if (claims_.win_path && problem_.until == Until::first_win) return;
    if (claims_.no_win) run_.phase("root-cause", [&] { explain_unwinnable(); });
    if (claims_.win_path) hunt();
    run_.phase("losses", [&] { count_losses(problem_, *planner_, claims_); });
    if (!claims_.no_win && !claims_.win_path && every_win_asks_for_a_loss()) {
      claims_.no_win = Proof::search;
      claims_.findings = {
          {.cause = fmt::format("no way brings {} all that the win asks for", world_.glossary.achieved),
           .lost = claims_.lost}};
    }
    if (claims_.win_path && !claims_.stopped_by) run_.phase("undo", [&] { mark_out_scope(); });
    if (problem_.until == Until::exhausted && !problem_.opening.is_of_a_part() && !claims_.stopped_by)
      run_.phase("coverage", [&] { survey(); });
    if (!claims_.no_win && !claims_.some_stuck && !claims_.stopped_by)
      claims_.stopped_by = name_of(Stop::capacity);
  }

 private:
  [[nodiscard]] bool every_win_asks_for_a_loss() const {
    return claims_.lost && std::ranges::all_of(world_.endings, [&](const Ending& ending) {
             return !ending.won || std::ranges::any_of(world_.subgoals, [&](const Subgoal& subgoal) {
               return std::ranges::count(*claims_.lost, subgoal.id, &Loss::id) > 0 &&
                      asks_for(ending, subgoal);
             });
           });
  }

  void find_win() {
    const std::size_t most = states_within(*relaxed_, kEdgesReadForAWin);
    const State settled = DeadEndDetector(*relaxed_, Requirement::win).settled(world_.start);
    if (!RelaxedExploration(*relaxed_).may_reach(settled, relaxed_->win))
      return run_.claim_no_win(Proof::relaxation);
    const Plan plan = planner_->finish(world_.start, Requirement::win, Luck::avoided, most);
    claims_.profile.seen.states = plan.states;
    if (plan.kind == Plan::Kind::impossible) run_.claim_no_win(Proof::search);
    if (plan.kind != Plan::Kind::found) return;
    run_.claim_win(plan.trace, plan.trace.size() <= 1);
    const Trace shorter =
        shortened(*relaxed_, world_.start, goal_for(*relaxed_, Requirement::win), plan.trace, budget_);
    run_.claim_win(shorter, shorter.size() <= 1);
  }

  [[nodiscard]] ValueSets values_in_reach() const {
    RelaxedExploration exploration(*relaxed_);
    exploration.explore(world_.start);
    return exploration.values(world_);
  }

  void explain_unwinnable() {
    auto root = blame_moves();
    if (!root)
      root = root_cause(world_, values_in_reach(), [](const Condition& /*condition*/) { return true; });
    claims_.findings = {std::move(*root)};
  }

  /// The move of `--after` that put the win out of reach. That takes the relaxation of the whole game.
  std::optional<Finding> blame_moves() {
    const Opening& opening = problem_.opening;
    if (!problem_.has_moves() || opening.moves->empty() || ending_of(world_, world_.start) != nullptr)
      return std::nullopt;
    ValueSets seen = sets_of(world_, opening.start_of_game);
    for (const Precedent& move : *opening.moves) {
      for (const VariableId variable : world_.variables.ids()) seen[variable].set(move.after[variable]);
    }
    const RelaxedTask whole = relax(world_, budget_, std::move(seen));
    DeadEndDetector detector(whole, Requirement::win);
    const auto is_stuck = [&](const State& state) {
      budget_.require();
      return detector.is_dead_end(detector.settled(state));
    };
    if (is_stuck(opening.start_of_game) || !is_stuck(world_.start)) return std::nullopt;
    const std::size_t fatal = first_hopeless_move(opening, is_stuck);
    const State& before = fatal == 0 ? opening.start_of_game : (*opening.moves)[fatal - 1].after;
    const State doomed = detector.settled(world_.start);
    Finding root{.cause = words_for(world_, whole.possible, detector.cause_of(before, doomed)),
                 .why = why_hopeless(world_, whole, Requirement::win, before, doomed)};
    blame_move(problem_, fatal, root);
    return root;
  }

  void hunt() {
    FoundTraps hunt;
    run_.phase("hunt", [&] {
      find_traps(*planner_, requirement_, claims_.win_choices, problem_.workers, budget_, hunt);
    });
    claims_.profile.seen.states += hunt.states;
    if (hunt.mistakes.empty()) return;
    const std::size_t soonest = hunt.mistakes.front().traps.front().trace.size();
    for (const Mistake& mistake : hunt.mistakes) {
      Finding& finding = claims_.findings.emplace_back(finding_for(world_, *relaxed_, requirement_, mistake));
      finding.trace_is_shortest = hunt.first_is_soonest && finding.trace.size() == soonest;
    }
    if (hunt.first_is_soonest) claims_.shortest_softlock = soonest;
    claims_.some_stuck = Proof::relaxation;
  }

  void mark_out_scope() {
    const IdVector<ActionId, Reversibility> reversibility =
        reversibility_of_actions(*relaxed_, problem_.workers, budget_);
    const std::set<ActionId> fatal = fatal_actions_in(claims_.findings);
    Scope scope{.fatal = fatal.size()};
    for (const ActionId id : world_.actions.ids()) {
      if (reversibility[id] == Reversibility::always && fatal.contains(id))
        throw std::logic_error("a fatal move can be undone");
      if (reversibility[id] == Reversibility::always) ++scope.harmless;
      if (reversibility[id] == Reversibility::always || fatal.contains(id)) continue;
      const Action& action = world_.actions[id];
      const DomainValue* room = only_room_of(world_, action);
      scope.open.push_back({action.label, room != nullptr ? room->id : "", world_.locate(action.source),
                            reversibility[id] == Reversibility::unless_unlucky});
    }
    claims_.scope = std::move(scope);
  }

  /// Whether there is a route to each room that is not ruled out.
  bool reaches_every_room(const FeaturesMet& met) {
    std::vector<State> seen = states_along(world_, world_.start, claims_.win_choices);
    for (const FeatureId id : world_.features.ids()) {
      const Feature& room = world_.features[id];
      const auto is_there = [&](const State& state) {
        return std::ranges::any_of(room.ways, [&](const Condition& way) { return holds(way, state); });
      };
      if (room.kind != Feature::Kind::room || !met[id] || std::ranges::any_of(seen, is_there)) continue;
      PlanGoal aim{{}, is_there};
      for (const Value value : values_in(relaxed_->possible[*relaxed_->room])) {
        State state = world_.start;
        state[*relaxed_->room] = value;
        if (is_there(state)) aim.nodes.push_back(relaxed_->fact(*relaxed_->room, value));
      }
      const Plan plan =
          aim.nodes.empty() ? Plan() : planner_->plan(world_.start, aim, Luck::allowed, kStatesForARoom);
      if (plan.kind != Plan::Kind::found) return false;
      extend(seen, states_along(world_, world_.start, plan.trace));
    }
    return true;
  }

  /// What the relaxation rules out is never met. Of the rest, only the rooms are looked for.
  void survey() {
    const FeaturesMet met = features_within(world_, values_in_reach());
    if (relaxed_->room && reaches_every_room(met)) claims_.unreachable_rooms = rooms_unmet(world_, met);
    warn_of_unmet(world_, met, claims_.diagnostics);
  }

  EngineRun& run_;
  const Problem& problem_ = run_.problem;
  const World& world_ = problem_.world;
  Claims& claims_ = run_.claims;
  Budget& budget_ = run_.budget;
  Requirement requirement_ = problem_.requirement();
  std::optional<RelaxedTask> relaxed_;
  std::optional<Planner> planner_;
};

}  // namespace

void claim_from_witnesses(EngineRun& run) {
  const Request& request = run.problem.request;
  run.claims.engine = kWitnessEngine;
  if (request.needs || request.no_return || request.fixes == Fixes::always) {
    run.claims.diagnostics.push_back(
        {Severity::warning,
         "needs-every-state",
         "--needs, --no-return and --fix need every state, and the witness engine sees only some",
         {request.world}});
  }
  run.guard([&] { WitnessSearch(run).run(); });
}

}  // namespace clew
