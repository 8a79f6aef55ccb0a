#include "reports/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostMovesToAnEnding = 60;
constexpr std::size_t kMostOpenMoves = 12;
constexpr std::size_t kMostEndingsNamed = 8;

std::string stop_words(const std::string& reason) {
  if (reason == "interrupt") return "an interrupt";
  if (reason == "disk") return "a full disk";
  return reason == "capacity" ? "the engine's limit on size" : fmt::format("the {} limit", reason);
}

std::string figures_of(const Report& report) {
  const Counts& counts = report.counts;
  if (counts.states && counts.edges) {
    std::string figures =
        fmt::format("{}, {}", counted(*counts.states, "state"), counted(*counts.edges, "edge"));
    if (counts.win_states && (report.verdict != Verdict::explored || counts.loss_states > 0U))
      figures += fmt::format("; {} won", with_commas(*counts.win_states));
    if (counts.loss_states > 0U) figures += fmt::format(", {} lost", with_commas(*counts.loss_states));
    if (counts.stuck_states) figures += fmt::format(", {} stuck", with_commas(*counts.stuck_states));
    if (report.can_be_ruined && !is_ruinous(report) && counts.stuck_states == 0U && counts.doomed_states)
      figures += fmt::format(", {} bound to lose", with_commas(*counts.doomed_states));
    if (report.quiescent_states)
      figures +=
          fmt::format("{} {} {}", report.verdict == Verdict::explored && counts.loss_states == 0U ? ";" : ",",
                      with_commas(*report.quiescent_states), report.word_for_rest);
    return figures;
  }
  if (!report.reductions.empty() && report.verdict != Verdict::inconclusive) {
    return "too many states to count; the answer is exact, and comes from a model reduced by " +
           listed(report.reductions);
  }
  if (report.engine == "witness")
    return "the states were not all seen; each claim rests on a route or a proof of its own";
  const Extent& seen = report.profile.seen;
  if (seen.states == 0) return "";
  if (seen.states == UINT64_MAX) return "seen so far: over 10^19 states";
  return fmt::format("seen so far: {} and {}, up to {} from the start", counted(seen.states, "state"),
                     counted(seen.edges, "edge"), counted(seen.depth, "move"));
}

std::string ruin_words(const Report& report) {
  const auto& doomed = report.counts.doomed_states;
  return fmt::format("it can be ruined: {} can only lose",
                     doomed ? counted(*doomed, "state") : "some states");
}

std::vector<std::string> missable_endings(const Report& report) {
  std::vector<std::string> ids;
  for (const EndingRoute& route : report.endings.value_or(std::vector<EndingRoute>())) {
    if (route.path && route.can_be_missed == true) ids.push_back(in_quotes(route.id));
  }
  return ids;
}

/// Of a world with a win, and no state that is stuck.
std::string meaning_of_a_proof(const Report& report) {
  if (is_ruinous(report)) return "it can be won, and can always end; but " + ruin_words(report);
  if (!report.judges_each_ending()) {
    const std::string always = what_every_state_can_do(report);
    return always.starts_with("the win") ? always : "it can be won, and " + always;
  }
  const std::vector<std::string> missable = missable_endings(report);
  return what_every_state_can_do(report) +
         (missable.empty() ? ""
                           : fmt::format("; but {} can be missed", some_of(missable, kMostEndingsNamed)));
}

}  // namespace

bool is_ruinous(const Report& report) { return report.can_be_ruined && report.requirement == "ending"; }

const Check* blocking_check(const Report& report) {
  if (report.verdict != Verdict::proved && report.verdict != Verdict::explored) return nullptr;
  for (const std::optional<bool> outcome : {std::optional(false), std::optional<bool>()}) {
    const auto check = std::ranges::find(report.checks, outcome, &Check::passed);
    if (check != report.checks.end()) return &*check;
  }
  return nullptr;
}

Tone tone_of(const Report& report) {
  if (exit_code(report) == 3 || (exit_code(report) == 0 && is_ruinous(report))) return Tone::wary;
  return exit_code(report) == 0 ? Tone::good : Tone::bad;
}

std::string in_a_row(const std::vector<std::string>& path, std::size_t most, std::string_view rest_is_in) {
  std::vector<std::string> moves;
  abridged(
      path.size(), most, [&](std::size_t i) { moves.push_back(path[i]); },
      [&](std::size_t count) {
        moves.push_back(fmt::format("... {} more (see {}) ...", with_commas(count), rest_is_in));
      });
  return fmt::format("{}", fmt::join(moves, ", "));
}

std::vector<Remark> remarks_on(const EndingRoute& route, bool is_judged_by_itself) {
  const auto moves = [](const std::vector<std::string>& path, bool is_shortest) {
    return fmt::format("in {}{}{}{}", is_shortest ? "" : "at most ", counted(path.size(), "move"),
                       path.empty() ? "" : ": ", in_a_row(path, kMostMovesToAnEnding, "--json"));
  };
  std::string how = route.path ? moves(*route.path, route.is_shortest) : "never fires";
  if (!route.shadowed_by.empty()) how += ": it is shadowed by " + listed(route.shadowed_by);
  const char* const kind = !route.won             ? "a loss, "
                           : !is_judged_by_itself ? "a win, "
                           : route.path           ? "reached "
                                                  : "";
  std::vector<Remark> remarks{{kind + how}};
  if (route.path && route.can_be_missed == false)
    remarks.push_back({"cannot be missed while the game goes on"});
  if (route.path && route.can_be_missed == true)
    remarks.push_back(
        {"can be missed " + moves(route.miss.trace, route.miss.is_shortest), route.miss.location});
  return remarks;
}

std::string meaning_of(const Report& report) {
  if (const Check* check = blocking_check(report)) return fmt::format("{}: {}", check->name, check->detail);
  switch (report.verdict) {
    case Verdict::proved: return meaning_of_a_proof(report);
    case Verdict::softlock: return "it can be won, but the player can be stranded";
    case Verdict::unwinnable: return report.after ? "it can no longer be won" : "it cannot be won";
    case Verdict::explored: return "it names no win";
    case Verdict::invalid: return "it was not checked";
    case Verdict::inconclusive: break;
  }
  if (report.growth) return in_quotes(report.growth->fact) + ' ' + report.growth->how;
  if (report.scope) return "it can be won, and no trap was found; but not every state was seen";
  if (report.engine == "witness" && report.stopped_by == "capacity")
    return "there is neither a route to the win nor a proof that none exists";
  return report.stopped_by ? stop_words(*report.stopped_by) + " came before an answer"
                           : "clew does not trust its own answer";
}

std::vector<std::string> notes_on(const Report& report) {
  std::vector<std::string> notes;
  if (!report.win.empty()) notes.push_back("winning means " + listed(report.win, "or"));
  if (!report.lose.empty()) notes.push_back("losing means " + listed(report.lose, "or"));
  for (const std::string& assumption : report.assumptions) notes.push_back("assuming: " + assumption);
  if (std::string figures = figures_of(report); !figures.empty()) notes.push_back(std::move(figures));
  if (is_ruinous(report) && report.win_path) {
    notes.push_back(fmt::format("{}--require win fails such a game, and shows how to fix it.",
                                exit_code(report) == 0 ? "" : "Also, " + ruin_words(report) + ". "));
  }
  if (!missable_endings(report).empty())
    notes.emplace_back("--win ENDING fails a game in which that one can be missed, and shows why.");
  if (report.stopped_by && report.verdict != Verdict::inconclusive) {
    notes.push_back(
        fmt::format("The verdict is certain, but {} cut the rest short, so there may be more to find.",
                    stop_words(*report.stopped_by)));
  }
  return notes;
}

std::string names_of(const std::vector<Loss>& losses) {
  std::vector<std::string> names;
  names.reserve(losses.size());
  for (const Loss& loss : losses) names.push_back(loss.name);
  return listed(names);
}

std::vector<std::string> scope_of(const Report& report) {
  std::vector<std::string> parts;
  if (!report.perhaps_lost.empty()) {
    parts.push_back(fmt::format("Open: for {} there is neither a route home nor a proof that there is none.",
                                names_of(report.perhaps_lost)));
  }
  if (!report.scope) return parts;
  const Scope& scope = *report.scope;
  if (scope.fatal > 0) {
    parts.push_back(
        fmt::format("Proved: each finding. A route wins from just before it, and none can after it. Its {} "
                    "may be fatal in other states too.",
                    scope.fatal == 1 ? "action" : "actions"));
  }
  parts.push_back(fmt::format("Proved: of {}, {} can always be undone, and so never strand the player.",
                              counted(scope.harmless + scope.fatal + scope.open.size(), "action"),
                              with_commas(scope.harmless)));
  std::vector<std::string> open;
  std::size_t unlucky = 0;
  for (const Scope::Move& move : scope.open) {
    unlucky += move.only_by_bad_luck ? 1 : 0;
    if (!move.only_by_bad_luck)
      open.push_back(in_quotes(move.action) +
                     (move.from.empty() ? "" : fmt::format(" in {}", in_quotes(move.from))));
  }
  if (unlucky > 0)
    parts.push_back(fmt::format("Open: {} more can be undone unless chance goes against the player.",
                                with_commas(unlucky)));
  if (!open.empty()) {
    parts.push_back(fmt::format(
        "Open: {} never fatal in the search, but no proof covers every state: {}. --json lists all.",
        open.size() == 1 ? "1 was" : fmt::format("{} were", with_commas(open.size())),
        some_of(open, kMostOpenMoves)));
  }
  return parts;
}

std::string headline_of(const Finding& finding, std::string_view harm) {
  const Finding::Fatal& move = finding.fatal.front();
  const std::string where =
      move.rooms.empty() || !finding.names_room ? "" : " in " + in_quotes(move.rooms.front());
  return fmt::format(
      "{}, {}{} from the start",
      finding.headline.value_or(fmt::format("{}{} can {}", in_quotes(move.action), where, harm)),
      finding.trace_is_shortest ? "" : "at most ", counted(finding.trace.size(), "move"));
}

}  // namespace clew
