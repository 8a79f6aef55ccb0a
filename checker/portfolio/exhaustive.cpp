#include "checker/portfolio/engine_run.hpp"

#include <algorithm>
#include <stdexcept>

#include "checker/explain/cause.hpp"
#include "checker/explain/findings.hpp"
#include "worlds/formats/dungeon/faults.hpp"
#include "checker/explain/root_cause.hpp"
#include "checker/explain/shallow_trap.hpp"
#include "checker/moves_file.hpp"
#include "checker/explain/endings.hpp"
#include "checker/verdict/checks.hpp"
#include "checker/explain/own_findings.hpp"
#include "checker/explain/warnings.hpp"
#include "engine/analysis/possible_values.hpp"
#include "engine/heuristic/greedy_win.hpp"
#include "engine/transform/lifting.hpp"
#include "engine/transform/slicing.hpp"
#include "support/text.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {

Inspection::Inspection(const Brief& brief, Limits limits, Solver solver,
                       std::function<bool(const Effort&)> may_go_on)
    : brief_(brief),
      world_(brief.world),
      requirement_(brief.request.requirement.value_or(world_.requirement)),
      budget_(std::move(limits)),
      effort_(budget_, std::move(may_go_on)),
      solver_(std::move(solver)),
      report_(brief.opening) {
  report_.requirement = name_of(requirement_);
  report_.has_neutral_endings = world_.endings_are_neutral;
  report_.assumptions = world_.assumptions;
  report_.has_rooms = world_.own_room().has_value();
  report_.waived_checks = world_.waived_checks;
  report_.word_for_rest = world_.glossary.at_rest;
  report_.verdict = Verdict::inconclusive;
}

void Inspection::run() {
  try {
    phase("explore", [&] { solution_ = solver_(effort_); });
    if (solution_) examine();
    if (brief_.unsliced != nullptr) confirm_traces();
    word_own_findings(world_, report_);
  } catch (const std::logic_error& flaw) {
    distrust(flaw.what());
  }
  effort_.dismiss_referee();
  if (audit_ && !audit_->agreed) distrust("the engine and the interpreter disagree");
  if (solution_) {
    report_.engine = solution_->engine();
    report_.profile.seen = solution_->extent();
    report_.profile.diagrams = solution_->cost(false).diagrams;
    report_.profile.lean = solution_->cost(false).external;
  }
  if (brief_.unsliced != nullptr) report_.counts = report_.counts.of_zeros();
  note_stop();
  report_.checks = five_checks(report_, audit_);
}

void Inspection::run_without_solver(const std::function<void(Trace& win)>& work) {
  try {
    work(win_);
  } catch (const std::logic_error& flaw) {
    distrust(flaw.what());
  }
  if (is_distrusted_) report_.verdict = Verdict::inconclusive;
  report_.checks = five_checks(report_, audit_);
}

void Inspection::add_phase(const char* name, const std::function<void()>& work) {
  try {
    phase(name, work);
  } catch (const std::logic_error& flaw) {
    distrust(flaw.what());
    report_.checks = five_checks(report_, audit_);
  }
}

bool Inspection::phase(const char* name, const std::function<void()>& work) {
  const double began = budget_.seconds();
  budget_.enter(name);
  const bool finished = budget_.attempt([&] {
    // Before the grace is spent: whoever sent a signal may not wait that long.
    if (solution_ && budget_.reason() != Stop::none) solution_->save();
    work();
  });
  if (solution_ && budget_.reason() != Stop::none) solution_->save();
  report_.profile.phases.push_back(
      {name, began, budget_.seconds() - began, brief_.request.profile ? budget_.take_peak_bytes() : 0});
  whole_ = whole_ && finished;
  note_stop();
  return finished;
}

void Inspection::release() {
  if (solution_ && brief_.request.profile) census_ = solution_->cost(true).census;
  solution_.reset();
}

void Inspection::note_stop() {
  if (!whole_ && budget_.reason() != Stop::none) report_.stopped_by = name_of(budget_.reason());
}

void Inspection::examine() {
  StateSpace& solution = *solution_;
  const bool names_a_win = std::ranges::any_of(world_.endings, &Ending::won);
  report_.counts = solution.counts();
  const bool win_is_settled = phase("trace", [&] { find_win(); });
  if (brief_.until == Until::first_win && report_.win_path) return;
  whole_ = whole_ && solution.is_complete();

  const bool unwinnable = names_a_win && win_is_settled && !report_.win_path && explain_unwinnable();
  if (brief_.until == Until::first_win) return;
  const bool stuck = names_a_win && find_softlocks(unwinnable);
  if (solution.is_complete()) phase("coverage", [&] { survey(); });
  if (solution.is_complete() && world_.endings_are_neutral)
    phase("endings", [&] { survey_endings(world_, solution, report_); });
  phase("audit", [&] { audit_ = solution.audit(brief_.request.audit_whole); });

  if (unwinnable) return;
  if (stuck && (report_.win_path || report_.counts.win_states > 0U)) report_.verdict = Verdict::softlock;
  if (whole_ && !stuck) report_.verdict = names_a_win ? Verdict::proved : Verdict::explored;
}

void Inspection::find_win() {
  auto path = solution_->shortest_win();
  if (!path && !solution_->is_complete()) {
    if (auto trace = find_any_win(world_, budget_)) path = Path{std::move(*trace), false};
  }
  if (!path) return;
  win_ = std::move(path->trace);
  report_.win_is_shortest = path->is_shortest;
  const Ending* ending = ending_of(world_, replay(world_, world_.start, win_));
  if (ending == nullptr || !ending->won) throw std::logic_error("a winning trace does not win");
  report_.win_ending = ending->id;
  report_.win_path = labels_of(world_, win_);
  report_.win_choices = win_;
}

/// No win was seen. Returns whether there is certainly none.
bool Inspection::explain_unwinnable() {
  const bool complete = solution_->is_complete();
  const ValueSets possible = possible_values(world_);
  if (!complete && may_meet(world_, Requirement::win, possible)) return false;
  report_.verdict = Verdict::unwinnable;
  if (requirement_ == Requirement::win && ending_of(world_, world_.start) == nullptr) {
    report_.shortest_softlock = 0;
  }
  phase("root-cause", [&] {
    const auto ever_holds = [&](const Condition& condition) {
      return !complete || solution_->ever_holds(condition);
    };
    const std::optional<Finding> gate =
        brief_.opening.has_new_goals ? std::nullopt : impassable_gate(world_, ever_holds);
    Finding root =
        gate ? *gate : root_cause(world_, complete ? solution_->values_reached() : possible, ever_holds);
    if (brief_.request.after) blame_moves(root);
    report_.findings.push_back(std::move(root));
  });
  return true;
}

void Inspection::blame_moves(Finding& root) {
  const World& world = brief_.unsliced != nullptr ? *brief_.unsliced : world_;
  const auto may_win = [&](const State& state) {
    budget_.require();
    return may_meet(world, Requirement::win, possible_values(world, sets_of(world, state)));
  };
  if (!may_win(brief_.start_of_game)) return;
  root.cause.insert(0, "from here on, ");
  // The last, since `undo` and `restart` may have taken an earlier one back.
  const std::vector<Precedent>& moves = brief_.precedents;
  auto fatal = moves.end();
  while (fatal != moves.begin() && !may_win(std::prev(fatal)->after)) --fatal;
  if (fatal == moves.end()) return;
  root.why.insert(root.why.begin(),
                  {"the win was out of reach by the time of the move " + in_quotes(fatal->label),
                   brief_.request.after->locate(fatal->line)});
}

/// Returns whether some state is certainly stuck.
bool Inspection::find_softlocks(bool unwinnable) {
  StateSpace& solution = *solution_;
  std::optional<CauseFinder> causes;
  std::optional<Finding> shallow;
  // This goes first, since it is quick and the pass over a huge graph may not fit in the grace.
  if (!solution.is_complete() && !unwinnable) {
    causes.emplace(world_, requirement_, budget_);
    phase("probe", [&] { shallow = find_shallow_trap(world_, requirement_, *causes, budget_); });
  }
  std::optional<Distance> depth;
  phase("reverse", [&] {
    solution.find_stuck(requirement_);
    report_.can_be_ruined = solution.has_doomed_but_safe();
    depth = solution.stuck_depth();
  });
  report_.counts = solution.counts();
  if (depth && depth->is_least) report_.shortest_softlock = depth->moves;
  if (depth && depth->moves > 0 && (!shallow || depth->moves <= shallow->trace.size())) {
    if (!causes) causes.emplace(world_, requirement_, budget_);
    phase("findings", [&] {
      whole_ = find_mistakes(world_, solution, *causes, brief_.request.most_causes_of_an_action, budget_,
                             report_.findings) &&
               whole_;
    });
  }
  if (shallow && report_.findings.empty()) report_.findings.push_back(std::move(*shallow));
  return depth || shallow || report_.counts.stuck_states > 0U;
}

void Inspection::survey() {
  const FeaturesMet met = solution_->features_met();
  report_.unreachable_rooms = rooms_unmet(world_, met);
  report_.features_met.emplace(met.begin(), met.end());
  if (!world_.glossary.at_rest.empty()) report_.quiescent_states = solution_->blocked_states();
  if (!report_.is_of_a_part()) warn_of_unmet(world_, met, report_.diagnostics);
}

void Inspection::confirm_traces() {
  require_real(*brief_.unsliced, world_, win_);
  for (const Finding& finding : report_.findings) require_real(*brief_.unsliced, world_, finding.choices);
  for (const EndingRoute& route : report_.endings.value_or(std::vector<EndingRoute>()))
    require_real(*brief_.unsliced, world_, route.choices);
}

void Inspection::distrust(const std::string& flaw) {
  is_distrusted_ = true;
  report_.verdict = Verdict::inconclusive;
  report_.counts = {};
  report_.findings.clear();
  report_.ruins.reset();
  report_.shortest_softlock.reset();
  report_.diagnostics.push_back(
      file_error(report_.world, "internal-error", flaw + "; this is a bug in clew"));
}

}  // namespace clew
