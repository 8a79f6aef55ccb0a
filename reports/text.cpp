#include "reports/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "reports/terminal.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostMoves = 30;
constexpr std::size_t kMostWarnings = 12;
constexpr std::size_t kMostFindings = 20;
constexpr std::size_t kFewestFindingsInAnOverview = 5;
constexpr std::size_t kMostOtherMoves = 8;
constexpr std::size_t kMostRemarks = 16;
constexpr std::size_t kBodyColumn = 15;

void add_headline(Terminal& out, const Report& report) {
  out.add(report.world + ": ", Tone::strong).add(label_of(report), tone_of(report));
  if (report.after) out.add(" after " + counted(report.after->size(), "move"));
  out.add(": " + meaning_of(report)).end_line();
  for (const std::string& note : notes_on(report)) out.pad(2).wrap(note).end_line();
}

void add_checks(Terminal& out, const Report& report) {
  out.end_line();
  for (const Check& check : report.checks) {
    const auto [word, tone] = !check.passed   ? std::pair("?", Tone::wary)
                              : *check.passed ? std::pair("ok", Tone::good)
                                              : std::pair("FAIL", Tone::bad);
    out.pad(2).add(word, tone).pad(8).add(check.name).pad(23).wrap(check.detail).end_line();
  }
}

void add_win(Terminal& out, const std::vector<std::string>& path, bool is_shortest) {
  if (path.empty()) return;
  out.end_line()
      .add(is_shortest ? "Shortest win" : "A win", Tone::strong)
      .pad(kBodyColumn)
      .wrap(in_a_row(path, kMostMoves, "clew solve"))
      .end_line();
}

Terminal& heading(Terminal& out, std::string_view label) {
  return out.pad(2).add(label, Tone::strong).pad(kBodyColumn);
}

std::string with_place(const Remark& remark) {
  return remark.text +
         (remark.location.line == 0 ? "" : fmt::format(" ({})", file_and_line(remark.location)));
}

void add_remarks(Terminal& out, std::string_view label, const std::vector<Remark>& remarks) {
  const auto add = [&](std::size_t i) {
    heading(out, i == 0 ? label : "").add("- ").wrap(with_place(remarks[i])).end_line();
  };
  abridged(remarks.size(), kMostRemarks, add, [&](std::size_t count) {
    out.pad(kBodyColumn)
        .add(fmt::format("... {} more (see --json) ...", with_commas(count)), Tone::faint)
        .end_line();
  });
}

void add_trace(Terminal& out, const std::vector<std::string>& trace) {
  const std::size_t digits = std::to_string(trace.size()).size();
  const auto add = [&](std::size_t i) {
    const bool last = i + 1 == trace.size();
    heading(out, i == 0 ? "Trace" : "").add(fmt::format("{:>{}}. ", i + 1, digits), Tone::faint);
    out.add(trace[i], last ? Tone::bad : Tone::plain).add(last ? "   <- fatal" : "", Tone::bad).end_line();
  };
  abridged(trace.size(), kMostMoves, add, [&](std::size_t count) {
    out.pad(kBodyColumn)
        .add(fmt::format("... {} more (see --json) ...", with_commas(count)), Tone::faint)
        .end_line();
  });
}

std::string when(const Finding::Fatal& move, std::size_t first_cause) {
  const auto causes = std::span(move.causes).subspan(std::min(first_cause, move.causes.size()));
  return fmt::format("{}{}", fmt::join(causes, "; or "), move.has_more_causes ? "; and in other cases" : "");
}

void add_other_moves(Terminal& out, const Finding& finding) {
  std::vector<Remark> others;
  for (const Finding::Fatal& move : finding.fatal) {
    if (others.size() == kMostOtherMoves) {
      others.push_back({"and more (see --json)"});
      break;
    }
    if (&move == &finding.fatal.front()) {
      if (move.causes.size() > 1) others.push_back({"the same move, when afterwards " + when(move, 1)});
      continue;
    }
    const bool same_cause = move.causes == std::vector{finding.cause};
    const std::string from =
        move.rooms.size() == 1 && finding.names_room ? " in " + in_quotes(move.rooms.front()) : "";
    others.push_back(
        {fmt::format("{}{}{}", in_quotes(move.action), from,
                     same_cause || move.causes.empty() ? "" : ", when afterwards " + when(move, 0)),
         move.location});
  }
  add_remarks(out, "Also fatal", others);
}

void add_losses(Terminal& out, const Finding& finding) {
  if (finding.lost && !finding.lost->empty())
    heading(out, "Lost").wrap(names_of(*finding.lost), Tone::bad).end_line();
}

void add_finding(Terminal& out, const Finding& finding, std::size_t number, bool is_ruin) {
  out.end_line();
  if (finding.fatal.empty()) {
    out.add("Root cause", Tone::bad).pad(kBodyColumn).wrap(finding.cause).end_line();
    add_losses(out, finding);
    add_remarks(out, "Why", finding.why);
    return;
  }
  const Finding::Fatal& move = finding.fatal.front();
  out.add(fmt::format("{} {}: ", is_ruin ? "Ruin" : "Finding", number), is_ruin ? Tone::wary : Tone::bad)
      .add(is_ruin ? headline_of(finding, kRuinHarm) : headline_of(finding), Tone::strong)
      .end_line();
  out.pad(2).add(file_and_line(move.location, true)).end_line().quote(move.location, 0, Tone::bad);
  add_trace(out, finding.trace);
  heading(out, "Cause").wrap(finding.cause).end_line();
  add_losses(out, finding);
  add_remarks(out, "Why", finding.why);
  if (finding.safe_move) {
    const std::string then =
        !finding.safe_distance
            ? ""
            : fmt::format(": that way, {} is {} off", finding.safe_move_wins ? "the win" : "an ending",
                          counted(*finding.safe_distance, "move"));
    heading(out, "Safe instead").wrap(in_quotes(*finding.safe_move) + then).end_line();
  }
  add_other_moves(out, finding);
  if (finding.fix) heading(out, "Fix").wrap(*finding.fix, Tone::good).end_line();
  if (finding.advice) heading(out, "Try").wrap(*finding.advice).end_line();
  if (finding.no_fix) heading(out, "No fix").wrap(*finding.no_fix).end_line();
}

void add_findings(Terminal& out, const std::vector<Finding>& findings, bool are_ruins = false) {
  std::size_t number = 0;
  // Each of many prizes has a finding or two.
  const std::size_t most = !findings.empty() && findings.back().lost ? 2 * kMostFindings : kMostFindings;
  for (const Finding& finding : std::span(findings).first(std::min(findings.size(), most))) {
    add_finding(out, finding, finding.fatal.empty() ? 0 : ++number, are_ruins);
  }
  if (findings.size() > most) {
    out.end_line()
        .add(fmt::format("--json lists {}.",
                         counted(findings.size() - most, are_ruins ? "more ruin" : "more finding")))
        .end_line();
  }
}

/// One line for each finding, where there are many ways to lose prizes.
void add_overview(Terminal& out, std::span<const Finding> findings) {
  if (findings.size() < kFewestFindingsInAnOverview || !findings.back().lost) return;
  out.end_line().add("What can be lost", Tone::strong).end_line();
  for (std::size_t i = 0; i < findings.size(); ++i) {
    std::vector<std::string> moves;
    for (const Finding::Fatal& move : findings[i].fatal) {
      if (std::ranges::count(moves, in_quotes(move.action)) == 0) moves.push_back(in_quotes(move.action));
    }
    const Finding::Fatal& first = findings[i].fatal.front();
    const std::string where =
        first.rooms.empty()
            ? ""
            : fmt::format(", {}in {}", moves.size() > 1 || first.rooms.size() > 1 ? "first " : "",
                          in_quotes(first.rooms.front()));
    const std::string lost =
        findings[i].lost && !findings[i].lost->empty() ? names_of(*findings[i].lost) : "the win";
    out.pad(2)
        .add(fmt::format("{:>2}. ", i + 1), Tone::faint)
        .wrap(fmt::format("{}: by {}{}{}", lost, listed(moves, "or"), where,
                          first.by_chance ? ", with bad luck" : ""))
        .end_line();
  }
}

void add_scope(Terminal& out, const Report& report) {
  const std::vector<std::string> parts = scope_of(report);
  if (!parts.empty()) out.end_line().add("What is proved, and what is open", Tone::strong).end_line();
  for (const std::string& part : parts) out.pad(2).add("- ").wrap(part).end_line();
}

void add_endings(Terminal& out, const Report& report) {
  out.end_line().add("Endings", Tone::strong).end_line();
  for (const EndingRoute& route : report.endings.value()) {
    std::string label = route.id + ' ';
    for (const Remark& remark : remarks_on(route, report.judges_each_ending()))
      heading(out, std::exchange(label, "")).wrap(with_place(remark)).end_line();
  }
}

void add_growth(Terminal& out, const Growth& growth) {
  out.end_line();
  if (!growth.approach.empty())
    heading(out, "After").wrap(in_a_row(growth.approach, kMostMoves, "--json")).end_line();
  if (!growth.loop.empty())
    heading(out, "Repeat").wrap(in_a_row(growth.loop, kMostMoves, "--json")).end_line();
}

void add_answers(Terminal& out, const Report& report) {
  if (report.needs) {
    out.end_line().add("Every win needs", Tone::strong).end_line();
    heading(out, report.has_rooms ? "Things" : "Facts")
        .wrap(report.needs->things.empty() ? "(none)" : listed(report.needs->things))
        .end_line();
    if (report.has_rooms) heading(out, "Rooms").wrap(listed(report.needs->rooms)).end_line();
  }
  if (!report.no_return) return;
  out.end_line().add("Points of no return", Tone::strong).end_line();
  if (report.no_return->empty())
    out.pad(2).add("None: no move puts a room out of reach for good.").end_line();
  for (const NoReturn& move : *report.no_return) {
    const std::string from = move.from.size() == 1 ? " in " + in_quotes(move.from.front()) : "";
    out.pad(2)
        .add("- ")
        .wrap(fmt::format("{}{} can cut off {} ({})", in_quotes(move.action), from,
                          some_of(move.rooms_lost, kMostOtherMoves), file_and_line(move.location)))
        .end_line();
  }
}

void add_warnings(Terminal& out, const Diagnostics& diagnostics) {
  std::size_t shown = 0;
  std::size_t left_out = 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::warning) continue;
    if (diagnostic.follows || shown == kMostWarnings) {
      ++left_out;
      continue;
    }
    if (shown++ == 0 && !out.text().empty()) out.end_line();
    out.add(diagnostic);
  }
  if (left_out == 0) return;
  out.add(fmt::format("--json lists {}{}.", counted(left_out, "more warning"),
                      shown < kMostWarnings ? ", which these imply" : ""),
          Tone::faint)
      .end_line();
}

// Prose keeps its own line breaks.
void add_prose(Terminal& out, std::string_view prose, std::size_t indent) {
  while (!prose.empty()) {
    const std::string_view line = prose.substr(0, prose.find('\n'));
    prose.remove_prefix(std::min(line.size() + 1, prose.size()));
    out.pad(indent).wrap(line).end_line();
  }
}

}  // namespace

std::string errors_text(const Diagnostics& diagnostics, bool colour) {
  Terminal out(colour);
  std::size_t errors = 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::error) continue;
    out.add(diagnostic);
    ++errors;
  }
  if (errors > 1) out.add(counted(errors, "error"), Tone::bad).end_line();
  return out.text();
}

std::string warnings_text(const Diagnostics& diagnostics, bool colour) {
  Terminal out(colour);
  add_warnings(out, diagnostics);
  return out.text();
}

std::string report_text(const Report& report, bool colour) {
  Terminal out(colour);
  add_headline(out, report);
  if (report.verdict == Verdict::invalid) return out.text();

  report.growth ? add_growth(out, *report.growth) : add_checks(out, report);
  if (report.endings) add_endings(out, report);
  if (report.win_path && !report.endings) add_win(out, *report.win_path, report.win_is_shortest);
  add_answers(out, report);
  add_findings(out, report.findings);
  add_overview(out, report.traps());
  if (report.ruins) add_findings(out, *report.ruins, true);
  add_scope(out, report);
  add_warnings(out, report.diagnostics);
  return out.text();
}

std::string verdict_text(const Report& report, bool colour) {
  Terminal out(colour);
  add_headline(out, report);

  return out.text();
}

std::string summary_text(std::span<const Report> reports, bool colour) {
  std::map<std::tuple<Verdict, int, std::string_view>, std::size_t> tally;
  for (const Report& report : reports) ++tally[{report.verdict, exit_code(report), label_of(report)}];
  std::vector<std::string> parts;
  parts.reserve(tally.size());
  for (const auto& [kind, count] : tally)
    parts.push_back(fmt::format("{} {}", count, std::get<std::string_view>(kind)));
  const auto passed =
      std::ranges::count_if(reports, [](const Report& report) { return exit_code(report) == 0; });
  const std::string line = fmt::format("{} of {} passed every check: {}", passed,
                                       counted(reports.size(), "world"), fmt::join(parts, ", "));
  return Terminal(colour).add(line, Tone::strong).end_line().text();
}

std::string validate_text(const Validation& validation, bool colour) {
  Terminal out(colour);
  const bool ok = !has_errors(validation.diagnostics);
  out.add(validation.world + ": ", Tone::strong)
      .add(label_of(validation), ok ? Tone::good : Tone::bad)
      .end_line();
  for (const Invariant& invariant : validation.invariants) {
    out.pad(2).add("- ").wrap(fmt::format("{}: {}", invariant.name, invariant.detail)).end_line();
    for (const Invariant::Group& group : invariant.groups)
      out.pad(6)
          .add(group.name + ": ", Tone::strong)
          .wrap(fmt::format("{}", fmt::join(group.ids, ", ")))
          .end_line();
  }
  add_warnings(out, validation.diagnostics);
  return out.text();
}

std::string replay_text(const Transcript& transcript, bool colour) {
  Terminal out(colour);
  for (const std::string& prose : transcript.opening) add_prose(out, prose, 0);
  for (const Transcript::Step& step : transcript.steps) {
    out.end_line().add("> " + step.action, Tone::strong).end_line();
    for (const std::string& prose : step.said) add_prose(out, prose, 2);
    // A game that keeps a score tells of each change in its own words.
    if (step.score) continue;
    const std::string changes =
        step.changed ? fmt::format("{}", fmt::join(step.changes, "; ")) : "nothing changes";
    out.pad(2).wrap("[" + changes + "]", Tone::faint).end_line();
  }
  if (transcript.steps.empty()) return out.text();
  const Transcript::Step& last = transcript.steps.back();
  out.end_line().add("After " + counted(transcript.steps.size(), "move"), Tone::strong).end_line();
  const auto add_list = [&](std::string_view label, const std::vector<std::string>& items) {
    heading(out, label).wrap(items.empty() ? "(none)" : fmt::format("{}", fmt::join(items, ", "))).end_line();
  };
  if (last.facts.empty()) {
    if (last.room) add_list("Room", {*last.room});
    add_list("Carrying", last.inventory);
    last.score ? add_list("Score", {std::to_string(*last.score)}) : add_list("Flags", last.flags);
  } else {
    if (last.room && std::ranges::count(last.facts, *last.room) == 0) add_list("Room", {*last.room});
    add_list("Facts", last.facts);
  }
  if (last.ending) add_list("Ending", {*last.ending});
  return out.text();
}

std::string solve_text(const Report& report, bool colour) {
  Terminal out(colour);
  if (report.win_path) {
    for (const std::string& move : *report.win_path) out.add(move).end_line();
    // As comments, so that the output is still a file of moves.
    for (const auto& [name, value] : report.bindings.value_or(Datum::Object())) {
      const auto* text = std::get_if<std::string>(&value.value);
      out.add(fmt::format("# {} = {}", name,
                          text != nullptr ? *text : fmt::format("{}", std::get<double>(value.value))))
          .end_line();
    }
  } else if (report.verdict != Verdict::invalid) {
    add_headline(out, report);
    if (report.growth) add_growth(out, *report.growth);

    add_findings(out, report.findings);
    add_scope(out, report);
  }
  return out.text();
}

}  // namespace clew
