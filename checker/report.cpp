#include "checker/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/validation.hpp"

namespace clew {
namespace {

bool has_check(const Report& report, std::optional<bool> passed) {
  return std::ranges::find(report.checks, passed, &Check::passed) != report.checks.end();
}

}  // namespace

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
