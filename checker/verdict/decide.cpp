#include "checker/verdict/decide.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "checker/validation.hpp"

namespace clew {
namespace {

/// The ending that `trace` leads to, or null. Throws std::logic_error if the interpreter refuses a move.
const Ending* ending_after(const World& world, const Trace& trace) {
  State state = world.start;
  for (const Choice& choice : trace) {
    // The file allows such a move. Only the bound has left out what it does.
    const Case* taken = case_taken(world.actions[choice.action], state);
    if (taken == nullptr || !taken->is_beyond_bound) state = replay(world, std::move(state), {choice});
  }
  return ending_of(world, state);
}

void replay_traces(const World& world, Claims& claims) {
  try {
    claims.for_each_trace([&](const Trace& trace, bool to_an_ending) {
      const Ending* ending = ending_after(world, trace);
      if (&trace == &claims.win_choices && (ending == nullptr || !ending->won))
        throw std::logic_error("a winning trace does not win");
      if (to_an_ending != (ending != nullptr))
        throw std::logic_error(to_an_ending ? "a trace leads to no ending"
                                            : "the game is over after a fatal move");
    });
  } catch (const std::logic_error& flaw) {
    claims.flaw = claims.flaw.value_or(flaw.what());
    claims.set_win(world, std::nullopt, false);
    claims.endings.reset();
  }
}

bool has_check(const Report& report, std::optional<bool> passed) {
  return std::ranges::find(report.checks, passed, &Check::passed) != report.checks.end();
}

}  // namespace

Verdict verdict_of(const Claims& claims) {
  if (claims.flaw) return Verdict::inconclusive;
  if (claims.no_win) return Verdict::unwinnable;
  if (claims.is_explored) return Verdict::explored;
  if (!claims.win_path && !claims.some_win) return Verdict::inconclusive;
  if (claims.some_stuck) return Verdict::softlock;
  return claims.none_stuck && claims.win_path ? Verdict::proved : Verdict::inconclusive;
}

Report decide(const Request& request, const Opening& opening, const World* world, Claims claims) {
  if (world != nullptr) replay_traces(*world, claims);
  if (claims.flaw) {
    claims.retract();
    claims.diagnostics.push_back(
        file_error(request.world, "internal-error", *claims.flaw + "; this is a bug in clew"));
  }
  Report report{std::move(claims)};
  report.world = request.world;
  report.win = request.win;
  report.lose = request.lose;
  report.has_new_goals = opening.has_new_goals;
  report.growth = opening.growth;
  report.diagnostics.insert(report.diagnostics.begin(), opening.diagnostics.begin(),
                            opening.diagnostics.end());
  if (opening.moves)
    std::ranges::transform(*opening.moves, std::back_inserter(report.after.emplace()), &Precedent::label);
  if (world != nullptr) {
    report.title = world->about.title;
    report.requirement = name_of(request.requirement.value_or(world->requirement));
    report.assumptions = world->assumptions;
    report.has_neutral_endings = world->endings_are_neutral;
    report.has_rooms = world->own_room().has_value();
    report.word_for_rest = world->glossary.at_rest;
    report.word_for_achieved = world->glossary.achieved;
  }
  report.verdict = opening.is_refused ? Verdict::invalid : verdict_of(report);
  if (!report.growth) report.checks = checks_of(report, world);
  return report;
}

void Claims::set_win(const Task& task, const std::optional<Trace>& trace, bool is_shortest) {
  win_path = trace ? std::optional(labels_of(task, *trace)) : std::nullopt;
  win_choices = trace.value_or(Trace());
  win_is_shortest = is_shortest;
}

void Claims::retract() {
  no_win = some_stuck = none_stuck = std::nullopt;
  some_win = false;
  counts = {};
  shortest_softlock.reset();
  findings.clear();
  ruins.reset();
}

void Claims::for_each_trace(const std::function<void(Trace&, bool to_an_ending)>& visit) {
  if (win_path) visit(win_choices, true);
  for (std::size_t i = root_causes(); i < findings.size(); ++i) visit(findings[i].choices, false);
  for (std::size_t i = 0; ruins && i < ruins->size(); ++i) visit((*ruins)[i].choices, false);
  if (!endings) return;
  for (EndingRoute& route : *endings) {
    if (route.path) visit(route.choices, true);
    if (!route.miss.choices.empty()) visit(route.miss.choices, false);
  }
}

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::proved: return "proved";
    case Verdict::softlock: return "softlock";
    case Verdict::unwinnable: return "unwinnable";
    case Verdict::explored: return "explored";
    case Verdict::invalid: return "invalid";
    case Verdict::inconclusive: break;
  }
  return "inconclusive";
}

int exit_code(const Report& report) {
  switch (report.verdict) {
    case Verdict::proved:
    case Verdict::explored: return has_check(report, false) ? 1 : has_check(report, std::nullopt) ? 3 : 0;
    case Verdict::softlock:
    case Verdict::unwinnable: return 1;
    case Verdict::invalid: return 2;
    case Verdict::inconclusive: break;
  }
  return 3;
}

std::string what_every_state_can_do(const Report& report) {
  // A reduction may leave it unknown whether any state is doomed.
  if (report.requirement == "win-or-loss" && report.counts.doomed_states != 0U)
    return "every play that can no longer win ends in a loss";
  const bool is_any = report.requirement == "ending" || report.judges_each_ending();
  return fmt::format("{} can be reached from every state", is_any ? "an ending" : "the win");
}

std::string_view label_of(const Report& report) {
  const bool has_no_fault = report.verdict == Verdict::proved || report.verdict == Verdict::explored;
  if (!has_no_fault || exit_code(report) == 0) return name_of(report.verdict);
  return has_check(report, false) ? "failed" : "undecided";
}

std::string_view label_of(const Validation& validation) {
  const int code = exit_code(validation.diagnostics);
  return code == 0 ? "valid" : name_of(code == 2 ? Verdict::invalid : Verdict::inconclusive);
}

int exit_code(const Diagnostics& diagnostics) {
  if (std::ranges::count(diagnostics, "stopped", &Diagnostic::code) > 0) return 3;
  return has_errors(diagnostics) ? 2 : 0;
}

}  // namespace clew
