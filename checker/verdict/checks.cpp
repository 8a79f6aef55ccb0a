#include "checker/verdict/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostRoomsNamed = 10;

bool has_error(const Report& report, std::initializer_list<std::string_view> codes) {
  return std::ranges::any_of(report.diagnostics, [&](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::error && std::ranges::find(codes, diagnostic.code) != codes.end();
  });
}

Check undecided(const char* name, const Report& report) {
  return {name, std::nullopt, report.verdict == Verdict::invalid ? "not run" : "not known"};
}

Check winnable(const Report& report) {
  const char* const name = "winnable";
  if (report.win_path) {
    if (report.win_path->empty()) return {name, true, "it is already won"};
    const std::string moves = counted(report.win_path->size(), "move");
    if (report.judges_each_ending()) return {name, true, "an ending can be reached in " + moves};
    return {name, true,
            report.win_is_shortest ? "the shortest win takes " + moves
                                   : "it can be won in " + moves + ", and perhaps in fewer"};
  }
  if (report.counts.win_states > 0U) return {name, true, "a win can be reached"};
  if (report.verdict == Verdict::unwinnable) return {name, false, "no win can be reached"};
  return undecided(name, report);
}

Check reachable_map(const Report& report) {
  const char* const name = "reachable-map";
  if (has_error(report, {"unknown-room", "unknown-place", "unknown-thing", "flag-never-set"})) {
    return {name, false, "an id is not real"};
  }
  if (!report.unreachable_rooms) return undecided(name, report);
  const std::vector<std::string>& rooms = *report.unreachable_rooms;
  if (rooms.empty()) return {name, true, "every id is real, and every room can be reached"};
  // Leaving rooms behind for good is ordinary play.
  if (report.is_of_a_part())
    return {name, true,
            (report.after ? "every id is real; out of reach from here: "
                          : "every id is real; not reached before these goals: ") +
                some_of(rooms, kMostRoomsNamed)};
  return {name, false, "never reached: " + some_of(rooms, kMostRoomsNamed)};
}

Check no_softlock(const Report& report) {
  const char* const name = "no-softlock";
  if (report.counts.stuck_states == 0U) {
    return {name, true, what_every_state_can_do(report)};
  }
  if (report.shortest_softlock == 0U) {
    return {name, false, report.after ? "the player is already stuck" : "the player is stuck from the start"};
  }
  if (report.shortest_softlock) {
    return {name, false, "the player can be stranded in " + counted(*report.shortest_softlock, "move")};
  }
  const bool is_trap =
      std::ranges::any_of(report.findings, [](const Finding& finding) { return !finding.fatal.empty(); });
  if (is_trap || report.verdict == Verdict::softlock) return {name, false, "the player can be stranded"};
  return undecided(name, report);
}

Check every_ending(const Report& report) {
  const char* const name = "endings";
  if (!report.endings) return undecided(name, report);
  std::vector<std::string> dead;
  for (const EndingRoute& route : *report.endings) {
    if (route.won && !route.path) dead.push_back(route.id);
  }
  if (dead.empty()) return {name, true, "every ending can be reached"};
  if (report.after) return {name, true, "out of reach from here: " + some_of(dead, kMostRoomsNamed)};
  return {name, false, "no play reaches " + some_of(dead, kMostRoomsNamed)};
}

Check determinism(const Report& report, const std::optional<Audit>& audit) {
  const char* const name = "determinism";
  if (!audit || audit->states == 0) return undecided(name, report);
  if (!audit->agreed) return {name, false, "running the same move again gave another result"};
  const bool whole = report.counts.states == audit->states;
  return {name, true,
          fmt::format("the same moves, run again, gave the same results in {}{}",
                      whole ? "all " : "a sample of ", counted(audit->states, "state"))};
}

// The reader refuses whatever it does not implement, so a world that was read has passed.
Check effects_total(const Report& report) {
  const char* const name = "effects-total";
  if (has_error(report, {"unknown-effect", "unknown-guard-clause"})) {
    return {name, false, "a guard or effect is not part of the format"};
  }
  if (!report.engine) return undecided(name, report);
  return {name, true, "every guard and effect is one that clew implements"};
}

}  // namespace

std::vector<Check> five_checks(const Report& report, const std::optional<Audit>& audit) {
  if (report.growth) return {};
  const bool names_a_win = report.verdict != Verdict::explored;
  std::vector checks = names_a_win ? std::vector{winnable(report), reachable_map(report), no_softlock(report)}
                                   : std::vector{reachable_map(report)};
  checks.insert(checks.end(), {determinism(report, audit), effects_total(report)});
  if (names_a_win && report.judges_each_ending()) checks.push_back(every_ending(report));
  std::erase_if(checks,
                [&](const Check& check) { return std::ranges::count(report.waived_checks, check.name) > 0; });
  return checks;
}

}  // namespace clew
