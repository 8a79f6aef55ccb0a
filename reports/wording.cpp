#include "reports/wording.hpp"

#include <fmt/format.h>

#include <tuple>

#include "support/text.hpp"

namespace clew {
namespace {

using document::in_a_row;
using document::List;
using document::list_of;
using document::Section;

constexpr std::size_t kMostMovesOfALoop = 30;
constexpr std::size_t kMostMovesToAnEnding = 60;
constexpr std::size_t kMostOpenMoves = 12;
constexpr std::size_t kMostNamed = 8;
constexpr std::size_t kMostFindingsInTerminal = 20;
constexpr std::size_t kFewestFindingsInAnOverview = 5;

std::string stop_words(const std::string& reason) {
  if (reason == "disk") return "a full disk";
  return reason == "capacity" ? "the engine's limit on size" : limit_words(reason);
}

std::string names_of(const std::vector<Loss>& losses) {
  return listed(mapped(losses, [](const Loss& loss) { return loss.name; }));
}

std::string figures_of(const Report& report) {
  const Counts& counts = report.counts;
  if (counts.states && counts.edges) {
    std::string figures = counted(*counts.states, "state") + ", " + counted(*counts.edges, "edge");
    if (counts.win_states && (report.verdict != Verdict::explored || counts.loss_states > 0U))
      figures += fmt::format("; {} won", with_commas(*counts.win_states));
    if (counts.loss_states > 0U) figures += fmt::format(", {} lost", with_commas(*counts.loss_states));
    if (counts.stuck_states) figures += fmt::format(", {} stuck", with_commas(*counts.stuck_states));
    if (report.can_be_ruined && !is_ruinous(report) && counts.stuck_states == 0U && counts.doomed_states)
      figures += fmt::format(", {} bound to lose", with_commas(*counts.doomed_states));
    const char* joint = report.verdict == Verdict::explored && counts.loss_states == 0U ? "; " : ", ";
    if (report.quiescent_states)
      figures += joint + with_commas(*report.quiescent_states) + ' ' + report.word_for_rest;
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

Strings missable_endings(const Report& report) {
  Strings ids;
  for (const EndingRoute& route : report.endings.value_or(std::vector<EndingRoute>())) {
    if (route.path && route.can_be_missed == true) ids.push_back(in_quotes(route.id));
  }
  return ids;
}

/// Of a world with a win, and no state that is stuck.
std::string meaning_of_a_proof(const Report& report) {
  if (is_ruinous(report)) return "it can be won, and can always end; but " + ruin_words(report);
  std::string always = what_every_state_can_do(report);
  if (!report.judges_each_ending())
    return always.starts_with("the win") ? always : "it can be won, and " + always;
  const Strings missable = missable_endings(report);
  return missable.empty() ? always
                          : fmt::format("{}; but {} can be missed", always, some_of(missable, kMostNamed));
}

std::string meaning_of(const Report& report) {
  if (const Check* check = blocking_check(report)) return check->name + ": " + check->detail;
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

/// The goals and figures that go under the headline.
Strings notes_on(const Report& report) {
  Strings notes;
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

Section section_of(const Growth& growth) {
  Section section;
  for (const auto& [label, moves] : {std::pair("After", growth.approach), std::pair("Repeat", growth.loop)}) {
    if (!moves.empty()) section.lists.push_back({label, {{in_a_row(moves, kMostMovesOfALoop, "--json")}}});
  }
  return section;
}

/// How an ending is reached and, if that was judged, missed.
List list_for(const EndingRoute& route, bool is_judged_by_itself) {
  const auto moves = [](const Strings& path, bool is_shortest) {
    return fmt::format("in {}{}{}{}", is_shortest ? "" : "at most ", counted(path.size(), "move"),
                       path.empty() ? "" : ": ", in_a_row(path, kMostMovesToAnEnding, "--json"));
  };
  std::string how = route.path ? moves(*route.path, route.is_shortest) : "never fires";
  if (!route.shadowed_by.empty()) how += ": it is shadowed by " + listed(route.shadowed_by);
  const char* of_a_win = !is_judged_by_itself ? "a win, " : route.path ? "reached " : "";
  List list{route.id + ' ', {{(route.won ? of_a_win : "a loss, ") + how}}};
  if (route.path && route.can_be_missed == false)
    list.items.push_back({"cannot be missed while the game goes on"});
  if (route.path && route.can_be_missed == true)
    list.items.push_back(
        {"can be missed " + moves(route.miss.trace, route.miss.is_shortest), route.miss.location});
  return list;
}

/// The endings, a win, and what --needs and --no-return ask.
void add_answers(const Report& report, std::vector<document::Block>& blocks) {
  if (report.endings) {
    const auto ending = [&](const EndingRoute& route) {
      return list_for(route, report.judges_each_ending());
    };
    blocks.push_back({Section{"Endings", mapped(*report.endings, ending)}});
  }
  if (report.win_path && !report.win_path->empty() && !(report.endings && report.judges_each_ending())) {
    const document::Route win{report.win_is_shortest ? "Shortest win" : "A win", *report.win_path,
                              report.findings.empty()};
    blocks.push_back({win, report.endings.has_value()});
  }
  if (const auto& needs = report.needs) {
    std::vector<List> lists{{report.has_rooms ? "Things" : "Facts",
                             {{needs->things.empty() ? "(none)" : listed(needs->things)}}}};
    if (report.has_rooms) lists.push_back({"Rooms", {{listed(needs->rooms)}}});
    blocks.push_back({Section{"Every win needs", lists}});
  }
  if (!report.no_return) return;
  List moves{.mark = List::Mark::dash};
  List in_full{.is_minor = true};
  for (const NoReturn& move : *report.no_return) {
    const std::string what =
        in_quotes(move.action) + (move.from.size() == 1 ? " in " + in_quotes(move.from.front()) : "");
    moves.items.push_back({fmt::format("{} can cut off {} ({})", what, some_of(move.rooms_lost, kMostNamed),
                                       file_and_line(move.location))});
    if (move.rooms_lost.size() > kMostNamed)
      in_full.items.push_back({"In full, for " + what + ": " + listed(move.rooms_lost)});
  }
  if (moves.items.empty()) moves = list_of({"None: no move puts a room out of reach for good."});
  blocks.push_back({Section{"Points of no return", {moves, in_full}}});
}

std::vector<Remark> other_fatal_moves(const Finding& finding) {
  const auto when = [](const Finding::Fatal& move, std::size_t first_cause) {
    return fmt::format(", when afterwards {}{}",
                       separated(std::span(move.causes).subspan(first_cause), "; or "),
                       move.has_more_causes ? "; and in other cases" : "");
  };
  std::vector<Remark> others;
  for (const Finding::Fatal& move : finding.fatal) {
    if (&move == &finding.fatal.front()) {
      if (move.causes.size() > 1) others.push_back({"the same move" + when(move, 1)});
      continue;
    }
    const bool is_known = move.causes.empty() || move.causes == std::vector{finding.cause};
    const std::string from =
        move.rooms.size() == 1 && finding.names_room ? " in " + in_quotes(move.rooms.front()) : "";
    others.push_back({in_quotes(move.action) + from + (is_known ? "" : when(move, 0)), move.location});
  }
  return others;
}

/// The same, more briefly: one remark for each place.
std::vector<Remark> other_fatal_places(const Finding& finding) {
  constexpr std::size_t kMostAtAPlace = 4;
  std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t>, std::size_t> numbers;
  std::vector<std::pair<const Location*, Strings>> places;
  for (std::size_t i = 1; i < finding.fatal.size(); ++i) {
    const Location& place = finding.fatal[i].location;
    const auto [entry, is_new] = numbers.try_emplace({place.file, place.line, place.column}, places.size());
    if (is_new) places.emplace_back(&place, Strings());
    places[entry->second].second.push_back(in_quotes(finding.fatal[i].action));
  }
  return mapped(places, [](const auto& place) {
    const char* rest = place.second.size() == 1 ? " is fatal too" : " are fatal too";
    return Remark{some_of(place.second, kMostAtAPlace) + rest, *place.first};
  });
}

/// The least of its moves: which one comes first depends on the length of routes elsewhere in the world.
std::string identity_of(const Finding& finding) {
  const Strings moves = mapped(finding.fatal, [](const Finding::Fatal& move) {
    return move.action + '\n' + (move.rooms.size() == 1 ? move.rooms.front() : "");
  });
  return moves.empty() ? "" : std::ranges::min(moves);
}

std::vector<List> details_of(const Finding& finding) {
  const bool is_root = finding.fatal.empty();
  std::vector<List> details;
  if (!is_root) details.push_back({"Cause", {{finding.cause}}});
  if (finding.lost && !finding.lost->empty())
    details.push_back({"Lost", {{names_of(*finding.lost)}}, {}, Tone::bad});
  details.push_back({"Why", finding.why, List::Mark::dash, Tone::plain, List::Cut::middle});
  const auto add = [&](const char* label, const std::optional<std::string>& text, Tone tone = Tone::plain) {
    if (text) details.push_back({.label = label, .items = {{*text}}, .tone = tone, .is_minor = is_root});
  };
  if (finding.safe_move) {
    std::string text = in_quotes(*finding.safe_move);
    const char* goal = finding.safe_move_wins ? "the win" : "an ending";
    if (finding.safe_distance)
      text += fmt::format(": that way, {} is {} off", goal, counted(*finding.safe_distance, "move"));
    add("Safe instead", text);
  }
  details.push_back(
      {"Also fatal", other_fatal_moves(finding), List::Mark::dash, Tone::plain, List::Cut::end});
  add("Fix", finding.fix, Tone::good);
  add("Try", finding.advice);
  add("No fix", finding.no_fix);
  std::erase_if(details, [](const List& list) { return list.items.empty(); });
  return details;
}

document::Findings findings_of(const Report& report, const std::vector<Finding>& findings, bool are_ruins) {
  const bool fails = !are_ruins && exit_code(report) != 0;
  const char* rule = are_ruins ? "ruin" : "softlock";
  std::size_t number = 0;
  const auto worded = [&](const Finding& finding) -> document::Finding {
    const bool is_root = finding.fatal.empty();
    const std::string headline = is_root ? finding.cause : headline_of(finding, are_ruins);
    return {
        .name = is_root ? "Root cause" : fmt::format("{} {}", are_ruins ? "Ruin" : "Finding", ++number),
        .headline = headline,
        .tone = are_ruins && !is_root ? Tone::wary : Tone::bad,
        .location = location_of(finding),
        .trace = finding.trace,
        .steps = finding.steps,
        .details = details_of(finding),
        .rule = finding.code.value_or(is_root ? "unwinnable" : rule),
        .is_error = fails,
        .identity = identity_of(finding),
        .summary = (is_root ? "The world cannot be won: " : headline + ". Afterwards ") + finding.cause + '.',
        .fix = finding.fix,
        .why = finding.why,
        .other_places = other_fatal_places(finding)};
  };
  // Each of many subgoals has a finding or two.
  const std::size_t most = (!findings.empty() && findings.back().lost ? 2 : 1) * kMostFindingsInTerminal;
  return {mapped(findings, worded), are_ruins ? "ruin" : "finding", most};
}

/// A finding in one line, for a world with many ways to lose subgoals.
std::string overview_of(const Finding& finding) {
  Strings moves;
  for (const Finding::Fatal& move : finding.fatal) add_once(moves, in_quotes(move.action));
  const Finding::Fatal& first = finding.fatal.front();
  const char* at = moves.size() > 1 || first.rooms.size() > 1 ? ", first in " : ", in ";
  return fmt::format("{}: by {}{}{}",
                     finding.lost && !finding.lost->empty() ? names_of(*finding.lost) : "the win",
                     listed(moves, "or"), first.rooms.empty() ? "" : at + in_quotes(first.rooms.front()),
                     first.by_chance ? ", with bad luck" : "");
}

/// Sentences on which part of an answer is proved and which is open. None if every state was seen.
Strings scope_of(const Report& report) {
  Strings parts;
  if (!report.perhaps_lost.empty()) {
    parts.push_back(fmt::format("Open: for {} there is neither a route {} nor a proof that there is none.",
                                names_of(report.perhaps_lost), report.word_for_achieved));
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
  Strings open;
  for (const Scope::Move& move : scope.open) {
    if (!move.only_by_bad_luck)
      open.push_back(in_quotes(move.action) + (move.from.empty() ? "" : " in " + in_quotes(move.from)));
  }
  if (const std::size_t unlucky = scope.open.size() - open.size(); unlucky > 0)
    parts.push_back("Open: " + with_commas(unlucky) +
                    " more can be undone unless chance goes against the player.");
  if (!open.empty()) {
    parts.push_back(fmt::format(
        "Open: {} {} never fatal in the search, but no proof covers every state: {}. --json lists all.",
        with_commas(open.size()), open.size() == 1 ? "was" : "were", some_of(open, kMostOpenMoves)));
  }
  return parts;
}

std::vector<document::Block> body_of(const Report& report, bool is_whole) {
  std::vector<document::Block> blocks;
  if (report.growth) blocks.push_back({section_of(*report.growth)});
  if (is_whole && !report.growth) blocks.push_back({document::Checks(report.checks)});
  if (is_whole) add_answers(report, blocks);
  blocks.push_back({findings_of(report, report.findings, false)});
  const std::span<const Finding> traps = report.traps();
  if (is_whole && traps.size() >= kFewestFindingsInAnOverview && traps.back().lost)
    blocks.push_back(
        {Section{"What can be lost", {list_of(mapped(traps, overview_of), List::Mark::number)}}});
  if (is_whole && report.ruins) blocks.push_back({findings_of(report, *report.ruins, true)});
  if (const Strings scope = scope_of(report); !scope.empty())
    blocks.push_back({Section{"What is proved, and what is open", {list_of(scope, List::Mark::dash)}}});
  if (is_whole && report.patch) blocks.push_back({document::Patch{*report.patch}});
  if (is_whole) blocks.push_back({document::Messages(report.diagnostics)});
  // Its errors are all that there is to say.
  for (document::Block& block : blocks) block.is_minor = block.is_minor || report.verdict == Verdict::invalid;
  return blocks;
}

}  // namespace

document::Document document_of(const Report& report, Telling telling) {
  const int code = exit_code(report);
  const bool is_wary = code == 3 || (code == 0 && is_ruinous(report));
  return {.world = report.world,
          .title = report.title,
          .label = std::string(label_of(report)),
          .qualifier = report.after ? " after " + counted(report.after->size(), "move") : "",
          .meaning = meaning_of(report),
          .tone = is_wary     ? Tone::wary
                  : code == 0 ? Tone::good
                              : Tone::bad,
          .notes = {list_of(notes_on(report))},
          .blocks = telling == Telling::verdict ? std::vector<document::Block>()
                                                : body_of(report, telling == Telling::all),
          .verdict = report.verdict,
          .exit_code = code,
          .stopped_by = report.stopped_by,
          .seconds = report.profile.seconds};
}

bool is_ruinous(const Report& report) { return report.can_be_ruined && report.requirement == "ending"; }

const Check* blocking_check(const Report& report) {
  if (report.verdict != Verdict::proved && report.verdict != Verdict::explored) return nullptr;
  for (const std::optional<bool> outcome : {std::optional(false), std::optional<bool>()}) {
    const auto check = std::ranges::find(report.checks, outcome, &Check::passed);
    if (check != report.checks.end()) return &*check;
  }
  return nullptr;
}

std::string headline_of(const Finding& finding, bool is_ruin) {
  const Finding::Fatal& move = finding.fatal.front();
  const std::string where =
      move.rooms.empty() || !finding.names_room ? "" : " in " + in_quotes(move.rooms.front());
  const char* harm = is_ruin ? " can ruin the game" : " can strand the player";
  return fmt::format("{}, {}{} from the start",
                     finding.headline.value_or(in_quotes(move.action) + where + harm),
                     finding.trace_is_shortest ? "" : "at most ", counted(finding.trace.size(), "move"));
}

Location location_of(const Finding& finding) {
  if (!finding.fatal.empty()) return finding.fatal.front().location;
  return finding.why.empty() ? Location{} : finding.why.back().location;
}

std::string limit_words(const std::string& reason) {
  return reason == "interrupt" ? "an interrupt" : fmt::format("the {} limit", reason);
}

}  // namespace clew
