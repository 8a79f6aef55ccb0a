#include "checker/portfolio/inquest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "checker/explain/dead_ends.hpp"
#include "checker/explain/findings.hpp"
#include "checker/explain/subgoals.hpp"
#include "checker/explain/root_cause.hpp"
#include "checker/explain/warnings.hpp"
#include "engine/analysis/possible_values.hpp"
#include "engine/heuristic/dead_ends.hpp"
#include "engine/heuristic/planner.hpp"
#include "engine/heuristic/reversibility.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

// Things that can each lie anywhere defeat the diagrams early.
constexpr double kMostBitsSearchedFirst = 40;
constexpr double kMostBitsSearchedWhole = 64;
constexpr std::size_t kStatesForARoom = 1000;
constexpr std::size_t kWiresReadForAWin = 4'000'000'000;

class Inquest {
 public:
  Inquest(const Brief& brief, Inspection& answer, Trace& win)
      : brief_(brief),
        world_(brief.world),
        answer_(answer),
        report_(answer.report()),
        budget_(answer.effort().budget()),
        requirement_(brief.request.requirement.value_or(world_.requirement)),
        win_(win) {}

  void run() {
    report_.engine = "witness";
    answer_.add_phase("circuit", [&] { relaxed_.emplace(relax(world_, budget_)); });
    if (!relaxed_) return;
    planner_.emplace(*relaxed_, budget_);
    answer_.add_phase("plan", [&] { find_win(); });
    if (report_.win_path && brief_.until == Until::first_win) return;
    if (report_.verdict == Verdict::unwinnable)
      answer_.add_phase("root-cause", [&] { explain_unwinnable(); });
    if (report_.win_path) hunt();
    answer_.add_phase("losses", [&] { count_losses(*planner_, brief_.workers, report_); });
    if (report_.verdict == Verdict::inconclusive && !report_.win_path && every_win_asks_for_a_loss()) {
      report_.verdict = Verdict::unwinnable;
      report_.findings = {{.cause = "no way brings home all that the win asks for", .lost = report_.lost}};
    }
    if (report_.win_path && !report_.stopped_by) answer_.add_phase("undo", [&] { mark_out_scope(); });
    if (brief_.until == Until::exhausted && !report_.is_of_a_part() && !report_.stopped_by)
      answer_.add_phase("coverage", [&] { survey(); });
    if (report_.verdict == Verdict::inconclusive && !report_.stopped_by)
      report_.stopped_by = name_of(Stop::capacity);
  }

 private:
  [[nodiscard]] bool every_win_asks_for_a_loss() const {
    return report_.lost && std::ranges::all_of(world_.endings, [&](const Ending& ending) {
             return !ending.won || std::ranges::any_of(world_.subgoals, [&](const Subgoal& prize) {
               return std::ranges::count(*report_.lost, prize.id, &Loss::id) > 0 && asks_for(ending, prize);
             });
           });
  }

  void find_win() {
    const std::size_t most = states_within(*relaxed_, kWiresReadForAWin);
    const State settled = DeadEndDetector(*relaxed_, Requirement::win).settled(world_.start);
    const Plan plan = RelaxedExploration(*relaxed_).may_reach(settled, relaxed_->win)
                          ? planner_->finish(world_.start, Requirement::win, Luck::avoided, most)
                          : Plan{Plan::Kind::impossible};
    report_.profile.seen.states = plan.states;
    if (plan.kind == Plan::Kind::impossible) report_.verdict = Verdict::unwinnable;
    if (plan.kind != Plan::Kind::found) return;
    note_win(plan.trace);
    note_win(shortened(*relaxed_, world_.start, goal_for(*relaxed_, Requirement::win), plan.trace, budget_));
  }

  void note_win(Trace trace) {
    const Ending* ending = ending_of(world_, replay(world_, world_.start, trace));
    if (ending == nullptr || !ending->won) throw std::logic_error("a winning trace does not win");
    win_ = std::move(trace);
    report_.win_is_shortest = win_.size() <= 1;
    report_.win_path = labels_of(world_, win_);
    report_.win_choices = win_;
  }

  void explain_unwinnable() {
    if (requirement_ == Requirement::win && ending_of(world_, world_.start) == nullptr)
      report_.shortest_softlock = 0;
    auto root = blame_moves();
    if (!root) {
      RelaxedExploration exploration(*relaxed_);
      exploration.explore(world_.start);
      root =
          root_cause(world_, exploration.values(world_), [](const Condition& /*condition*/) { return true; });
    }
    report_.findings = {std::move(*root)};
  }

  /// The move of `--after` that put the win out of reach. That takes the circuit of the whole game.
  std::optional<Finding> blame_moves() {
    const std::vector<Precedent>& moves = brief_.precedents;
    if (moves.empty() || ending_of(world_, world_.start) != nullptr) return std::nullopt;
    ValueSets seen = sets_of(world_, brief_.start_of_game);
    for (const Precedent& move : moves) {
      for (const VariableId variable : world_.variables.ids()) seen[variable].set(move.after[variable]);
    }
    const RelaxedTask whole = relax(world_, budget_, std::move(seen));
    DeadEndDetector detector(whole, Requirement::win);
    const auto is_stuck = [&](const State& state) {
      budget_.require();
      return detector.is_dead_end(detector.settled(state));
    };
    if (is_stuck(brief_.start_of_game) || !is_stuck(world_.start)) return std::nullopt;
    auto fatal = moves.end() - 1;
    while (fatal != moves.begin() && is_stuck(std::prev(fatal)->after)) --fatal;
    const State& before = fatal == moves.begin() ? brief_.start_of_game : std::prev(fatal)->after;
    const State doomed = detector.settled(world_.start);
    Finding root{.cause = fmt::format("from here on, {}",
                                      words_for(world_, whole.possible, detector.cause_of(before, doomed))),
                 .why = why_hopeless(world_, whole, Requirement::win, before, doomed)};
    root.why.insert(root.why.begin(),
                    {"the win was out of reach by the time of the move " + in_quotes(fatal->label),
                     brief_.request.after->locate(fatal->line)});
    return root;
  }

  void hunt() {
    FoundTraps hunt;
    answer_.add_phase("hunt",
                      [&] { find_traps(*planner_, requirement_, win_, brief_.workers, budget_, hunt); });
    report_.profile.seen.states += hunt.states;
    if (hunt.mistakes.empty()) return;
    const std::size_t soonest = hunt.mistakes.front().traps.front().trace.size();
    for (const Mistake& mistake : hunt.mistakes) {
      Finding& finding = report_.findings.emplace_back(finding_for(world_, *relaxed_, requirement_, mistake));
      finding.trace_is_shortest = hunt.first_is_soonest && finding.trace.size() == soonest;
    }
    if (hunt.first_is_soonest) report_.shortest_softlock = soonest;
    report_.verdict = Verdict::softlock;
  }

  void mark_out_scope() {
    const IdVector<ActionId, Reversibility> reversibility =
        reversibility_of_actions(*relaxed_, brief_.workers, budget_);
    std::set<ActionId> fatal;
    for (const Finding& finding : report_.findings) {
      for (const Finding::Fatal& move : finding.fatal) fatal.insert(move.action_id);
    }
    Scope scope{.fatal = fatal.size()};
    for (const ActionId id : world_.actions.ids()) {
      if (reversibility[id] == Reversibility::always && fatal.contains(id))
        throw std::logic_error("a fatal move can be undone");
      if (reversibility[id] == Reversibility::always) ++scope.harmless;
      if (reversibility[id] == Reversibility::always || fatal.contains(id)) continue;
      const Action& action = world_.actions[id];
      const auto room = std::ranges::find(action.offered, relaxed_->room, &Test::variable);
      const bool is_tied = room != action.offered.end() && room->values.size() == 1 && !room->negated;
      scope.open.push_back(
          {action.label, is_tied ? world_.domain(room->variable)[room->values.front()].id : "",
           world_.locate(action.source), reversibility[id] == Reversibility::unless_unlucky});
    }
    report_.scope = std::move(scope);
  }

  /// Whether there is a route to each room that is not ruled out.
  bool reaches_every_room(const FeaturesMet& met) {
    std::vector<State> seen{world_.start};
    for (const Choice& choice : win_) seen.push_back(replay(world_, seen.back(), {choice}));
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
      State state = world_.start;
      for (const Choice& choice : plan.trace) seen.push_back(state = replay(world_, state, {choice}));
    }
    return true;
  }

  /// What the circuit rules out is never met. Of the rest, only the rooms are looked for.
  void survey() {
    RelaxedExploration exploration(*relaxed_);
    exploration.explore(world_.start);
    const ValueSets values = exploration.values(world_);
    FeaturesMet met;
    for (const Feature& feature : world_.features)
      met.push_back(
          std::ranges::any_of(feature.ways, [&](const Condition& way) { return may_hold(way, values); }));
    if (relaxed_->room && reaches_every_room(met)) report_.unreachable_rooms = rooms_unmet(world_, met);
    warn_of_unmet(world_, met, report_.diagnostics);
  }

  const Brief& brief_;
  const World& world_;
  Inspection& answer_;
  Report& report_;
  Budget& budget_;
  Requirement requirement_;
  Trace& win_;
  std::optional<RelaxedTask> relaxed_;
  std::optional<Planner> planner_;
};

}  // namespace

Witnesses witnesses_for(const World& world, const Request& request) {
  if (request.engine != EngineChoice::automatic)
    return request.engine == EngineChoice::witness_only ? Witnesses::only : Witnesses::none;
  if (world.subgoals.empty()) return Witnesses::none;
  double bits = 0;
  for (const ValueSet& values : possible_values(world))
    bits += std::log2(static_cast<double>(values.count()));
  return bits > kMostBitsSearchedWhole   ? Witnesses::only
         : bits > kMostBitsSearchedFirst ? Witnesses::first
                                         : Witnesses::none;
}

std::unique_ptr<Inspection> inspect_by_witnesses(const Brief& brief) {
  auto answer = std::make_unique<Inspection>(brief, brief.request.limits, nullptr);
  answer->run_without_solver([&](Trace& win) { Inquest(brief, *answer, win).run(); });
  return answer;
}

}  // namespace clew
