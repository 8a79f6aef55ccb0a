#include "checker/verdict/decide.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "checker/explain/own_findings.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostRoomsNamed = 10;
constexpr std::size_t kMostFeaturesNamed = 6;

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
  if (report.none_stuck || report.counts.stuck_states == 0U)
    return {name, true, what_every_state_can_do(report)};
  if (report.shortest_softlock == 0U) {
    return {name, false, report.after ? "the player is already stuck" : "the player is stuck from the start"};
  }
  if (report.shortest_softlock) {
    return {name, false, "the player can be stranded in " + counted(*report.shortest_softlock, "move")};
  }
  if (report.verdict == Verdict::softlock || (report.some_stuck && !report.traps().empty()))
    return {name, false, "the player can be stranded"};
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

Check determinism(const Report& report) {
  const char* const name = "determinism";
  if (report.audit.states == 0) return undecided(name, report);
  if (!report.audit.agreed) return {name, false, "running the same move again gave another result"};
  return {
      name, true,
      fmt::format("the same moves, run again, gave the same results in {}{}",
                  report.audit.is_whole ? "all " : "a sample of ", counted(report.audit.states, "state"))};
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

std::string words_for_stop(const OwnClaims& own) {
  if (!own.stopped_by) return "";
  if (*own.stopped_by == kStoppedByWork)
    return "; the search came to its work limit, which --time-limit replaces";
  return "; the search was stopped by: " + *own.stopped_by;
}

Check own_check(const World& world, const OwnCheck& check, const Report& report) {
  const OwnClaims& own = *report.own;
  const auto may_be_met = [&](FeatureId id) { return !report.perhaps_met || (*report.perhaps_met)[id]; };
  std::vector<std::string> faults;
  std::vector<std::string> doubts;
  for (const Stall& stall : check.stalls) {
    const bool is_found =
        own.surely_met[stall.feature] || std::ranges::any_of(report.findings, [&](const Finding& finding) {
          return stall_of(world, finding) == &stall;
        });
    if (is_found || may_be_met(stall.feature)) (is_found ? faults : doubts).push_back(stall.headline);
  }
  std::vector<std::string> unmet;
  std::vector<std::string> unseen;
  for (const FeatureId id : check.features) {
    const Feature& feature = world.features[id];
    if (report.is_of_a_part() || own.surely_met[id]) continue;
    if (may_be_met(id)) {
      unseen.push_back(in_quotes(feature.id));
    } else if (!check.locks || std::ranges::all_of(feature.needs, may_be_met)) {
      unmet.push_back(in_quotes(feature.id));
    }
  }
  if (!unmet.empty()) {
    faults.push_back(fmt::format("the {}{} {} can never be {}", check.noun, unmet.size() > 1 ? "s" : "",
                                 some_of(unmet, kMostFeaturesNamed), check.participle));
  }
  if (!unseen.empty())
    doubts.push_back(fmt::format("{} can be {}", some_of(unseen, kMostFeaturesNamed), check.participle));
  if (check.locks) {
    if (own.has_lock == true) faults.push_back(check.locks->if_some + ", so that the win is lost");
    if (!own.has_lock) doubts.push_back(check.locks->if_some);
    if (own.is_locked_from_the_start && report.is_of_a_part())
      faults.push_back(check.locks->if_from_the_start);
  }

  if (!faults.empty()) return {check.name, false, fmt::format("{}", fmt::join(faults, "; "))};
  if (!report.perhaps_met) return {check.name, std::nullopt, "not known"};
  if (!doubts.empty())
    return {check.name, std::nullopt,
            fmt::format("not known: whether {}{}", listed(doubts, "or"), words_for_stop(own))};
  return {check.name, true, report.is_of_a_part() && check.locks ? check.locks->if_none : check.if_passed};
}

}  // namespace

std::vector<Check> checks_of(const Report& report, const World* world) {
  std::vector checks = report.verdict == Verdict::explored
                           ? std::vector{reachable_map(report)}
                           : std::vector{winnable(report), reachable_map(report), no_softlock(report)};
  checks.insert(checks.end(), {determinism(report), effects_total(report)});
  if (world == nullptr) return checks;
  if (report.verdict != Verdict::explored && report.judges_each_ending())
    checks.push_back(every_ending(report));
  std::erase_if(checks,
                [&](const Check& check) { return std::ranges::count(world->waived_checks, check.name) > 0; });
  for (const OwnCheck& check : world->own_checks) {
    // In a part of the game, much is rightly never met.
    const bool is_moot = report.is_of_a_part() && !check.features.empty() && !check.locks;
    if (report.own && !is_moot) checks.push_back(own_check(*world, check, report));
  }
  return checks;
}

}  // namespace clew
