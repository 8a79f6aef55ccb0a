#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <stdexcept>

#include "apps/cli/commands.hpp"
#include "support/numbers.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"
#include "worlds/model/building.hpp"

namespace clew::cli {
namespace {

constexpr unsigned kMostBound = 2000;
constexpr unsigned kMostThreads = 1024;
constexpr std::size_t kMostNodes = 100'000;
constexpr std::size_t kMostSweptValues = 64;

void require_value(bool is_fit, const std::string& text, const std::string& what) {
  if (!is_fit) throw std::invalid_argument(fmt::format("{} is not {}", in_quotes(text), what));
}

/// A positive number, or else 0; and whatever follows it.
std::pair<double, std::string_view> split_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return {error == std::errc() && std::isfinite(number) ? std::max(number, 0.0) : 0, {end, text.end()}};
}

/// A value has no '=', but a pattern may.
Setting parse_setting(const std::string& text, const char* form) {
  const std::size_t equals = text.rfind('=');
  require_value(equals != std::string::npos && equals > 0 && equals + 1 < text.size(), text, form);
  return {std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
}

OptionValue flag(bool& target, bool value = true) {
  return {"", [&target, value](const std::string& /*text*/) { target = value; }, OptionValue::Count::none};
}

template <class Target>
OptionValue any_text(const char* name, Target& target) {
  return {name, [&target](const std::string& text) { target = text; }};
}

OptionValue texts(const char* name, std::vector<std::string>& target, OptionValue::Count count) {
  return {name, [&target](const std::string& text) { target.push_back(text); }, count};
}

template <class Target, class Meaning>
OptionValue choice(Target& target, const std::vector<std::string>& words,
                   const std::vector<Meaning>& meanings) {
  const auto store = [&target, words, meanings](const std::string& text) {
    const auto word = std::ranges::find(words, text);
    require_value(word != words.end(), text, listed(words, "or"));
    target = meanings[static_cast<std::size_t>(word - words.begin())];
  };
  return {fmt::format("{}", fmt::join(words, "|")), store};
}

OptionValue choice(std::string& target, const std::vector<std::string>& words) {
  return choice(target, words, words);
}

/// CLI11 would take -1 for a huge number, and 010 for eight.
template <class Target>
OptionValue whole_number(Target& target, std::uint64_t least, std::uint64_t most) {
  const auto store = [&target, least, most](const std::string& text) {
    const std::optional<std::uint64_t> number = whole_number_in(text);
    require_value(number >= least && number <= most, text,
                  fmt::format("a whole number from {} to {}", least, with_commas(most)));
    target = static_cast<Target>(*number);
  };
  return {"N", store};
}

/// The same, but read, and refused, in CLI11's way.
template <class Target>
OptionValue in_range(Target& target, std::uint64_t least, std::uint64_t most, const char* name = "N") {
  return {name, whole_number(target, least, most).store, OptionValue::Count::one, std::pair(least, most)};
}

template <class Target>
OptionValue duration(Target& target, bool takes_zero = false) {
  const auto store = [&target, takes_zero](const std::string& text) {
    const auto [number, unit] = split_number(text);
    require_value((number > 0 && (unit.empty() || unit == "s")) || (takes_zero && text == "0"), text,
                  "a number of seconds above 0");
    target = number;
  };
  return {"SECONDS", store};
}

OptionValue byte_size(std::optional<std::uint64_t>& target, bool takes_zero = false) {
  const auto store = [&target, takes_zero](const std::string& text) {
    auto [bytes, rest] = split_number(text);
    const std::string unit = as_typed(rest);
    if (takes_zero && text == "0") target = 0;
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
      if (bytes > 0 && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib"))
        target = static_cast<std::uint64_t>(std::clamp(bytes, 1.0, 0x1p62));
      bytes *= 1024;
    }
    require_value(target.has_value(), text, "a size such as 512M or 4G");
  };
  return {"SIZE", store};
}

OptionRule required() { return {.is_required = true}; }
OptionRule needing(const char* other) { return {.needs = other}; }
OptionRule excluding(const char* others) { return {.excludes = others}; }

std::string only_for(bool Format::Options::*option, const char* help) {
  return fmt::format("{}: {}", fmt::join(titles_taking(option), ", "), help);
}

}  // namespace

std::vector<Option> all_options(Arguments& arguments) {
  using enum OptionValue::Count;
  Request& request = arguments.request;
  ForgeOptions& forge = arguments.forge;
  PlayOptions& play = arguments.play;
  simulation::Plan& plan = arguments.plan;
  MapRequest& map = arguments.map;

  const auto output = [&arguments](OutputKind kind) {
    return OptionValue{"FILE",
                       [&arguments, kind](const std::string& path) { arguments.outputs[kind] = path; }};
  };
  const auto store_player = [&play](const std::string& name) {
    const bool is_bot = name.starts_with(kBotPrefix) && !trimmed(name.substr(kBotPrefix.size())).empty();
    require_value(is_bot || name == "human" || name == "solver" || name == "random", name,
                  "human, solver, random or exec:COMMAND");
    play.player = name;
  };
  const auto store_setting = [&plan](const std::string& text) {
    plan.settings.push_back(parse_setting(text, "PARAM=VALUE"));
  };
  const auto store_sweep = [&plan](const std::string& text) {
    const Setting sweep = parse_setting(text, "PARAM=a,b,c");
    plan.parameter = sweep.name;
    for (const std::string& value : split(sweep.value, ',')) plan.values.emplace_back(trimmed(value));
    if (plan.values.size() < 2 || plan.values.size() > kMostSweptValues)
      throw std::invalid_argument(
          fmt::format("it takes 2 to {} values; for one, use --set", kMostSweptValues));
  };
  const auto store_spill = [&request](const std::string& path) {
    require_value(is_writable_folder(path), path, "a folder that can be written to");
    request.resources.spill_folder = path;
  };
  const auto store_checkpoint = [&arguments](const std::string& path) {
    if (path.empty()) throw std::invalid_argument("it needs a folder's name");
    arguments.checkpoint = path;
  };
  const std::vector requirements{Requirement::win, Requirement::win_or_loss, Requirement::ending};
  const std::vector engines{EngineChoice::automatic, EngineChoice::explicit_only, EngineChoice::symbolic_only,
                            EngineChoice::witness_only};
  const auto starters = format_names([](const Format& format) { return !format.starter.empty(); });
  const auto writers = format_names([](const Format& format) { return format.write_trace != nullptr; });
  const std::string searching = "check solve play map profile simulate forge";
  const std::string with_goals = searching + " replay export";
  const std::string reading = with_goals + " validate";

  return {
      {"check validate", "WORLD", texts("", arguments.worlds, repeated), help_on_worlds(true), required()},
      {"solve replay play map profile simulate export", "WORLD", texts("", arguments.worlds, one),
       help_on_worlds(false), required()},
      {"generate", "WHAT", choice(arguments.language, {"man", "bash", "zsh"}), "What to print", required()},
      {"new", "NAME", texts("", arguments.worlds, one),
       "The file or folder to make, which gives the world its id and title", required()},
      {"new", "--format", choice(request.format, starters),
       fmt::format("The format (default: as NAME ends, or else {})", formats().front().name)},

      {"forge", "INPUT", texts("", arguments.worlds, repeated),
       "Worlds, or .src.html files to inline; with --all, --shelf or --audit-seen, folders"},
      {"forge", "-o,--output", output(OutputKind::forged_page),
       "The page (default: NAME.html beside the input); - is standard output"},
      {"forge", "--all", flag(forge.all),
       "Inline every .src.html in the folder and below it (default: the git root)"},
      {"forge", "--shelf", flag(forge.shelf),
       "Write index.html, with a card for each forged page in the folder (default: this one)"},
      {"forge", "--title", any_text("TEXT", forge.shelf_title), "The heading of the shelf",
       needing("--shelf")},
      {"forge", "--check", flag(forge.only_compares),
       "Write nothing; exit 1 if a page is stale or missing. With no input, it means --all"},
      {"forge", "--audit-seen", flag(forge.audits_seen),
       "Warn of each page in index.src.html's PLACES that does not set its ws:seen:ID",
       excluding("--output --all --shelf --check")},
      {"forge", "--strict", flag(forge.is_strict),
       "Fail on an asset over 4 MiB, or on a warning of --audit-seen"},
      {"forge", "--force", flag(forge.force),
       "Forge a world that fails its checks, or replace a file that no forge made"},
      {"forge", "--back-link", any_text("URL", forge.back_link), "Link a world's page back to this address"},
      {"forge", "--back-label", any_text("TEXT", forge.back_label), "The words of that link",
       needing("--back-link")},

      {reading, "--format", choice(request.format, format_names()),
       "The format, if the path and content do not tell"},
      {"check validate solve replay play profile simulate", "--json", output(OutputKind::json_report),
       "Write JSON to FILE; - is standard output"},
      {"replay", "MOVES", any_text("", arguments.moves), "One move a line; - is standard input", required()},

      {"play", "--player", OptionValue{"human|solver|random|exec:", store_player},
       "Who plays (default: human); exec:COMMAND is a bot"},
      {"play", "--seed", whole_number(play.seed, 0, UINT64_MAX),
       "For the game's dice and the random player (default: 1)"},
      {"play", "--warn", flag(play.warn), "Say when a move has just made the game unwinnable"},
      {"play", "--finding", whole_number(arguments.finding, 1, INT_MAX),
       "Start one move before the trap of this finding"},
      {"play", "--restore", any_text("FILE", play.restore), "Start from this saved game",
       excluding("--finding")},
      {"play", "--save", output(OutputKind::save), "Save the game when play stops"},
      {"play", "--transcript", output(OutputKind::transcript), "Write the game as a script that replays it"},
      {"play", "--max-moves", whole_number(play.max_moves, 1, UINT32_MAX),
       "Stop a player that is not human after this many (default: 1000)"},
      {"play", "--reply-timeout", duration(play.reply_seconds),
       "How long a bot may take over a move (default: 60)"},

      {"simulate", "--runs", whole_number(plan.runs, 0, simulation::kMostRuns),
       "How many games to play (default: 10000)"},
      {"simulate", "--seed", whole_number(plan.seed, 0, UINT64_MAX),
       "The same seed gives the same games (default: 1)"},
      {"simulate", "--max-moves", whole_number(plan.max_moves, 1, UINT32_MAX),
       "Leave a run unfinished after this many (default: 10000)"},
      {"simulate", "--exact", flag(plan.is_exact), "Add the exact odds, if the world is small enough"},
      {"simulate", "--max-states", whole_number(plan.max_states, 1, UINT32_MAX),
       "How small that is (default: 20000000)", needing("--exact")},
      {"simulate", "--set", OptionValue{"PARAM=VALUE", store_setting, repeated},
       "Change weight:PATTERN, start:VARIABLE, max-moves or a number of a scenario"},
      {"simulate", "--sweep", OptionValue{"PARAM=A,B,C", store_sweep},
       "Compare these values with the first, on the same luck"},
      {"simulate", "--unpaired", flag(plan.is_paired, false), "Give each value of a sweep its own seed",
       needing("--sweep")},
      {"simulate", "--no-check", flag(plan.checks, false), "Skip the check that tells when a run is stuck"},
      {"simulate", "--csv", output(OutputKind::csv), "Write each figure as a row of CSV"},
      {"simulate", "--markdown", output(OutputKind::markdown), "Write the tables as Markdown"},
      {"simulate", "--html", output(OutputKind::report_page), "Write a page with the tables and histograms"},
      {"simulate", "--trace", output(OutputKind::trace), "Write each move of the first runs as JSON Lines"},
      {"simulate", "--trace-runs", whole_number(plan.logged_runs, 1, simulation::kMostRuns),
       "How many runs (default: 100)", needing("--trace")},

      {"map", "--view", choice(arguments.view, {"progress", "rooms", "puzzles", "states"}),
       "What to draw (default: progress)"},
      {"map", "-o,--output", output(OutputKind::map),
       "A .dot, .svg, .png, .pdf, .graphml or .json file; - is DOT on standard output", required()},
      {"map", "--max-nodes", in_range(map.max_nodes, MapRequest::kFewestNodes, kMostNodes),
       "Fold the map to at most this many boxes (default: 150)"},
      {"map", "--project", texts("VARS", map.project, comma_separated),
       "States, by these things and flags and 'room' alone"},
      {"map", "--around", in_range(map.around, 1, INT_MAX, "FINDING"),
       "States near the fatal move of this finding", excluding("--project")},
      {"map", "--radius", in_range(map.radius, 0, INT_MAX), "How many moves from there (default: 2)",
       needing("--around")},

      {"export", "--as", choice(arguments.language, joined({"model", "promela", "murphi", "smv"}, writers)),
       fmt::format("The language; model is clew's own, as JSON, and {} a win as a table of actions",
                   listed(writers, "or")),
       required()},
      {"export", "-o,--output", output(OutputKind::exported_world),
       "Write it to FILE (default: standard output)"},
      {"export", "--finding", in_range(arguments.finding, 1, INT_MAX),
       fmt::format("With {}: the trace of this finding, and not the win", listed(writers, "or"))},

      {"check play map profile simulate export forge", "--require",
       choice(request.requirement, {"win", "win-or-loss", "ending"}, requirements),
       "What must stay reachable (default: win; win-or-loss for Celf and Ceptre; "
       "ending for a tale with allowSoftlock and for a scenario)"},
      {with_goals, "--win", texts("GOAL", request.win, repeated),
       "Win here instead: an ending, at:cellar, has:lamp,flag:dawn or home:VASE"},
      {with_goals, "--lose", texts("GOAL", request.lose, repeated),
       fmt::format("Lose here too; in {}, in place of 'lose'",
                   listed(titles_taking(&Format::Options::goals)))},
      {with_goals, "--bound", in_range(request.bound, 1, kMostBound),
       only_for(&Format::Options::bound, "let no count or number grow past N")},
      {with_goals, "--player-input", any_text("PREDICATE", request.player_input),
       only_for(&Format::Options::player_input, "the player chooses this fact, and no script does")},
      {searching + " export", "--after", any_text("FILE", arguments.moves),
       "Start after these moves, one a line"},
      {searching, "--engine", choice(request.engine, {"auto", "explicit", "symbolic", "witness"}, engines),
       "Which engine searches (default: auto, the one that is faster)"},
      {searching, "--no-reduce", flag(request.reduce, false),
       "Search only the world as written, however large"},
      {searching, "--threads", in_range(arguments.threads, 1, kMostThreads),
       "Threads to use (default: all cores, within a cgroup's CPU quota)"},
      {"play", "--time-limit", duration(request.limits.seconds),
       "For each search, as for a hint (default: 30)"},
      {"check validate solve replay map profile simulate export forge", "--time-limit",
       duration(request.limits.seconds), "Stop work on a world after this long"},
      {reading, "--memory", byte_size(request.limits.bytes),
       "Such as 512M or 4G (default: what the machine or cgroup has)"},
      {searching, "--spill", OptionValue{"DIR", store_spill},
       "Where states go that outgrow memory (default: TMPDIR, or /var/tmp)"},
      {searching, "--disk", byte_size(request.resources.disk_bytes, true),
       "The most to spill; 0 is never (default: what the disk has)"},
      {"check solve map", "--checkpoint", OptionValue{"DIR", store_checkpoint},
       "Save a long search here; the same command resumes it"},
      {"check solve map", "--checkpoint-every", duration(arguments.checkpoint_seconds, true),
       "The least time between saves (default: 60)", needing("--checkpoint")},

      {"check", "--html", output(OutputKind::report_page),
       "Write a page with the findings, maps and profile"},
      {"check", "--sarif", output(OutputKind::sarif), "Write SARIF, for code scanning"},
      {"check", "--junit", output(OutputKind::junit), "Write JUnit XML, for CI"},
      {"check", "--watch", flag(arguments.watch), "Check again on every save", excluding("--checkpoint")},
      {"check", "--fix", flag(arguments.fix), "Print the fixes as a diff, and the report on standard error"},
      {"check", "--needs", flag(request.needs), "List the things and rooms that every win needs"},
      {"check", "--no-return", flag(request.no_return),
       "List the moves that put a room out of reach for good"},
      {"check", "--profile", flag(request.profile), "Add what 'clew profile' shows"},
      {"check", "--audit-all", flag(request.audit_whole),
       "Run the determinism check on every state of a large world (slow)"},
      {"solve", "--query", flag(arguments.query),
       only_for(&Format::Options::query, "answer the file's #query instead"),
       excluding("--win --lose --after")},
      {"profile", "--scaling", flag(arguments.scaling), "Run again at 1, 2, ... threads"},
      {"profile", "--trace", output(OutputKind::trace), "Write trace events, for Perfetto"},
  };
}

}  // namespace clew::cli
