#include "apps/cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <charconv>
#include <climits>
#include <cmath>
#include <cstdio>

#include "apps/cli/manual.hpp"
#include "clew/clew.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/formats/formats.hpp"
#include "worlds/model/building.hpp"

namespace clew::cli {
namespace {

using Command = Arguments::Command;

constexpr unsigned kMostBound = 2000;
constexpr unsigned kMostThreads = 1024;
constexpr std::size_t kMostNodes = 100'000;
constexpr std::size_t kMostSweptValues = 64;

constexpr const char* kOverview = R"(Examples:
  clew new tale                               start from a small world that works
  clew check tale.js                          prove it, or find how a player gets stranded
  clew check tales/*.js --json report.json    check many, with a report for CI
  clew check tale.js --fix | git apply        apply the fixes that it has checked
  clew solve tale.js --after moves.txt        can I still win from here, and how?
  clew play tale.js --warn                    play it, and hear at once if a move is fatal
  clew check tale.js --html report.html       step through each finding, with maps
  clew map tale.js -o map.svg                 draw how the game advances
  clew profile tale.js --time-limit 10        why is it slow, and what do I change?
  clew simulate tale.js --exact               how often, and how soon, does it end each way?
  clew forge tale.js -o tale.html             ship it as one web page that plays it
  clew check --help                           the options of one command

Exit codes: 0 all is well, 1 the world has a fault, 2 the input was refused,
3 a limit or an interrupt came before an answer, or a check was not decided.)";

/// A positive number, and whatever follows it.
std::optional<std::pair<double, std::string_view>> split_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || !std::isfinite(number) || number <= 0) return std::nullopt;
  return std::pair(number, std::string_view(end, text.end()));
}

double parse_seconds(const std::string& text, const char* option = "--time-limit") {
  const auto parts = split_number(text);
  if (parts && (parts->second.empty() || parts->second == "s")) return parts->first;
  throw CLI::ValidationError(option, in_quotes(text) + " is not a number of seconds above 0");
}

std::uint64_t parse_size(const std::string& text, const char* option) {
  if (const auto parts = split_number(text)) {
    const std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(std::string(parts->second)));
    double scale = 1;
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
      if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") {
        return static_cast<std::uint64_t>(std::clamp(parts->first * scale, 1.0, 0x1p62));
      }
      scale *= 1024;
    }
  }
  throw CLI::ValidationError(option, in_quotes(text) + " is not a size such as 512M or 4G");
}

/// A value has no '=', but a pattern may.
Setting parse_setting(const char* option, const std::string& text, const char* form) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == text.size())
    throw CLI::ValidationError(option, fmt::format("{} is not {}", in_quotes(text), form));
  return {std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
}

void parse_sweep(const std::string& text, simulation::Plan& plan) {
  const Setting sweep = parse_setting("--sweep", text, "PARAM=a,b,c");
  plan.parameter = sweep.name;
  for (const std::string& value : split(sweep.value, ',')) plan.values.emplace_back(trimmed(value));
  if (plan.values.size() >= 2 && plan.values.size() <= kMostSweptValues) return;
  throw CLI::ValidationError("--sweep",
                             fmt::format("it takes 2 to {} values; for one, use --set", kMostSweptValues));
}

/// CLI11 would take -1 for a huge number, and 010 for eight.
template <class Target>
CLI::Option* whole_number(CLI::App& app, const char* name, Target& target, std::uint64_t least,
                          std::uint64_t most, const char* help) {
  const auto parse = [name, &target, least, most](const std::string& text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
      throw CLI::ValidationError(name, fmt::format("{} is not a whole number from {} to {}", in_quotes(text),
                                                   least, with_commas(most)));
    }
    target = static_cast<Target>(number);
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name("N");
}

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", fmt::format("clew {}", version()), "Print the version and exit");
    app_.require_subcommand(1);
    app_.get_formatter()->column_width(28);
    add_new();
    add_check();
    add_validate();
    add_solve();
    add_replay();
    add_play();
    add_map();
    add_profile();
    add_simulate();
    add_export();
    add_forge();
    add_generate();
    app_.footer(kOverview);
  }

  std::variant<Arguments, int> parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
      if (manual_.empty()) return arguments_;
      const auto write = manual_ == "man" ? man_page : manual_ == "bash" ? bash_completion : zsh_completion;
      write_whole("-", write(describe()));
      return 0;
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      if (argc <= 1) {
        fmt::print(stderr, "{}", app_.help());
      } else {
        complain(error, argv[1]);
      }
      return kRefused;
    }
  }

 private:
  [[nodiscard]] std::vector<CommandHelp> describe() const {
    std::vector<CommandHelp> commands;
    for (const CLI::App* app : app_.get_subcommands({})) {
      const std::string footer = app->get_footer();
      CommandHelp& command = commands.emplace_back(
          CommandHelp{app->get_name(), app->get_description(), footer.substr(footer.find('\n') + 1)});
      for (const CLI::Option* option : app->get_options()) {
        if (option == app->get_help_ptr()) continue;
        command.options.push_back({option->get_name(),
                                   option->get_snames().empty() ? "" : "-" + option->get_snames().front(),
                                   option->get_expected_max() == 0 ? "" : option->get_type_name(),
                                   option->get_description(), option->get_expected_max() > 1});
      }
    }
    return commands;
  }

  void complain(const CLI::ParseError& error, const std::string& first) {
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    std::string message = error.what();
    std::string unknown = first;
    std::vector<std::string> known;
    if (chosen.empty()) {
      message = fmt::format("{} is not a command", in_quotes(first));
      for (const CLI::App* command : app_.get_subcommands({})) known.push_back(command->get_name());
      known.insert(known.end(), {"--help", "--version"});
    } else if (const auto extras = chosen.front()->remaining(); !extras.empty()) {
      unknown = extras.front().substr(0, extras.front().find('='));
      message = fmt::format("'{}' does not take {}", chosen.front()->get_name(), in_quotes(unknown));
      for (const CLI::Option* option : chosen.front()->get_options()) known.push_back(option->get_name());
    }
    std::string hint = did_you_mean(unknown, {known.begin(), known.end()});
    if (hint.empty() && chosen.empty() && seems_a_world(first)) {
      hint = fmt::format("did you mean 'clew check {}'?", first);
    }
    if (hint.empty()) {
      hint = fmt::format("see 'clew {}--help'", chosen.empty() ? "" : chosen.front()->get_name() + " ");
    }
    fmt::print(stderr, "clew: error: {}\nnote: {}\n", printable(message), printable(hint));
  }

  CLI::App& command(Command which, const char* name, const char* summary, const char* examples) {
    CLI::App& app = *app_.add_subcommand(name, summary);
    app.footer(std::string("Examples:\n") + examples);
    app.callback([this, which] { arguments_.command = which; });
    if (which == Command::check || which == Command::validate) {
      app.add_option("WORLD", arguments_.worlds, help_on_worlds(true))->required()->type_name("");
    } else {
      app.add_option_function<std::string>(
             "WORLD", [this](const std::string& path) { arguments_.worlds = {path}; }, help_on_worlds(false))
          ->required()
          ->type_name("");
    }
    choice(app, "--format", arguments_.format, format_names(),
           "The format, if the path and content do not tell");
    if (which != Command::map && which != Command::export_world) {
      app.add_option("--json", arguments_.json, "Write JSON to FILE; - is standard output")
          ->type_name("FILE");
    }
    return app;
  }

  static CLI::Option* choice(CLI::App& app, const char* name, std::string& target,
                             const std::vector<std::string>& values, const std::string& help) {
    const auto check = [values](const std::string& value) {
      return std::ranges::count(values, value) > 0
                 ? ""
                 : fmt::format("{} is not {}", in_quotes(value), listed(values, "or"));
    };
    return app.add_option(name, target, help)
        ->check(check)
        ->type_name(fmt::format("{}", fmt::join(values, "|")));
  }

  static std::string only_for(bool Format::Options::*option) {
    return fmt::format("{}: ", fmt::join(titles_taking(option), ", "));
  }

  void add_require(CLI::App& app) {
    choice(app, "--require", arguments_.require, {"win", "win-or-loss", "ending"},
           "What must stay reachable (default: win; win-or-loss for Celf and Ceptre; "
           "ending for a tale with allowSoftlock and for a scenario)");
  }

  void add_goals(CLI::App& app) {
    app.add_option("--win", arguments_.win,
                   "Win here instead: an ending, at:cellar, has:lamp,flag:dawn or home:VASE")
        ->allow_extra_args(false)
        ->type_name("GOAL");
    app.add_option("--lose", arguments_.lose,
                   fmt::format("Lose here too; in {}, in place of 'lose'",
                               listed(titles_taking(&Format::Options::goals))))
        ->allow_extra_args(false)
        ->type_name("GOAL");
    app.add_option("--bound", arguments_.bound,
                   only_for(&Format::Options::bound) + "let no count or number grow past N")
        ->check(CLI::Range(1U, kMostBound).description(""))
        ->type_name("N");
    app.add_option(
           "--player-input", arguments_.player_input,
           only_for(&Format::Options::player_input) + "the player chooses this fact, and no script does")
        ->type_name("PREDICATE");
  }

  void add_start(CLI::App& app) {
    add_goals(app);
    app.add_option("--after", arguments_.moves, "Start after these moves, one a line")->type_name("FILE");
  }

  void add_limits(CLI::App& app) {
    app.add_option_function<std::string>(
           "--time-limit", [this](const std::string& text) { arguments_.seconds = parse_seconds(text); },
           "Stop work on a world after this long")
        ->type_name("SECONDS");
    app.add_option_function<std::string>(
           "--memory", [this](const std::string& text) { arguments_.bytes = parse_size(text, "--memory"); },
           "Such as 512M or 4G (default: what the machine or cgroup has)")
        ->type_name("SIZE");
  }

  void add_search_options(CLI::App& app) {
    add_start(app);
    choice(app, "--engine", arguments_.engine, {"auto", "explicit", "symbolic", "witness"},
           "Which engine searches (default: auto, the one that is faster)");
    app.add_flag("--no-reduce", arguments_.no_reduce, "Search only the world as written, however large");
    app.add_option("--threads", arguments_.threads,
                   "Threads to use (default: all cores, within a cgroup's CPU quota)")
        ->check(CLI::Range(1U, kMostThreads).description(""))
        ->type_name("N");
    add_limits(app);
    const auto is_writable_folder = [](const std::string& path) {
      const bool is_fit = access((path + "/.").c_str(), W_OK | X_OK) == 0 && !path.empty();
      return is_fit ? "" : in_quotes(path) + " is not a folder that can be written to";
    };
    app.add_option("--spill", arguments_.spill_folder,
                   "Where states go that outgrow memory (default: TMPDIR, or /var/tmp)")
        ->check(is_writable_folder)
        ->type_name("DIR");
    app.add_option_function<std::string>(
           "--disk",
           [this](const std::string& text) {
             arguments_.disk_bytes = text == "0" ? 0 : parse_size(text, "--disk");
           },
           "The most to spill; 0 is never (default: what the disk has)")
        ->type_name("SIZE");
  }

  CLI::Option* add_checkpoint(CLI::App& app) {
    CLI::Option* folder =
        app.add_option("--checkpoint", arguments_.checkpoint,
                       "Save a long search here; the same command resumes it")
            ->check([](const std::string& path) { return path.empty() ? "it needs a folder's name" : ""; })
            ->type_name("DIR");
    const auto parse = [this](const std::string& text) {
      arguments_.checkpoint_seconds = text == "0" ? 0 : parse_seconds(text, "--checkpoint-every");
    };
    app.add_option_function<std::string>("--checkpoint-every", parse,
                                         "The least time between saves (default: 60)")
        ->needs(folder)
        ->type_name("SECONDS");
    return folder;
  }

  void add_check() {
    CLI::App& app =
        command(Command::check, "check", "Prove that the win stays reachable, or show how it does not",
                "  clew check tale.js\n"
                "  clew check vault --win escape --win mercy\n"
                "  clew check tale.js --after moves.txt\n"
                "  clew check tale.js --fix | git apply\n"
                "  clew check tale.js --win has:lamp,at:cellar --needs\n"
                "  clew check tales/*.js --json report.json --time-limit 60\n"
                "  clew check huge.js --memory 8G --checkpoint saved\n"
                "  mpirun -n 4 clew check huge.js");
    add_require(app);
    add_search_options(app);
    CLI::Option* checkpoint = add_checkpoint(app);
    app.add_option("--html", arguments_.html, "Write a page with the findings, maps and profile")
        ->type_name("FILE");
    app.add_option("--sarif", arguments_.sarif, "Write SARIF, for code scanning")->type_name("FILE");
    app.add_option("--junit", arguments_.junit, "Write JUnit XML, for CI")->type_name("FILE");
    app.add_flag("--watch", arguments_.watch, "Check again on every save")->excludes(checkpoint);
    app.add_flag("--fix", arguments_.fix, "Print the fixes as a diff, and the report on standard error");
    app.add_flag("--needs", arguments_.needs, "List the things and rooms that every win needs");
    app.add_flag("--no-return", arguments_.no_return, "List the moves that put a room out of reach for good");
    app.add_flag("--profile", arguments_.profile, "Add what 'clew profile' shows");
    app.add_flag("--audit-all", arguments_.audit_all,
                 "Run the determinism check on every state of a large world (slow)");
  }

  void add_validate() {
    add_limits(command(Command::validate, "validate", "Report a world's errors without searching it",
                       "  clew validate tales/*.js"));
  }

  void add_solve() {
    CLI::App& app = command(Command::solve, "solve", "Print a shortest win, one move a line",
                            "  clew solve tale.js > walkthrough.txt\n"
                            "  clew solve tale.js --after moves.txt\n"
                            "  clew solve game.clf --query");
    add_search_options(app);
    add_checkpoint(app);
    app.add_flag("--query", arguments_.query,
                 only_for(&Format::Options::query) + "answer the file's #query instead")
        ->excludes("--win", "--lose", "--after");
  }

  void add_replay() {
    CLI::App& app = command(Command::replay, "replay", "Play a file of moves, and show the state after each",
                            "  clew replay tale.js moves.txt\n"
                            "  clew solve tale.js | clew replay tale.js -");
    app.add_option("MOVES", arguments_.moves, "One move a line; - is standard input")
        ->required()
        ->type_name("");
    add_goals(app);
    add_limits(app);
  }

  void add_play() {
    PlayOptions& play = arguments_.play;
    CLI::App& app = command(Command::play, "play", "Play a world, or let the solver or a bot play it",
                            "  clew play tale.js --warn\n"
                            "  clew play tale.js --finding 1\n"
                            "  clew play tale.js --transcript game.txt < moves.txt\n"
                            "  clew play tale.js --restore tale.save --player solver\n"
                            "  clew play tale.js --player 'exec:python3 bot.py' --json score.json");
    const auto check_player = [](const std::string& name) {
      const bool is_bot = name.starts_with(kBotPrefix) && !trimmed(name.substr(kBotPrefix.size())).empty();
      return is_bot || name == "human" || name == "solver" || name == "random"
                 ? ""
                 : fmt::format("{} is not human, solver, random or exec:COMMAND", in_quotes(name));
    };
    app.add_option("--player", play.player, "Who plays (default: human); exec:COMMAND is a bot")
        ->check(check_player)
        ->type_name("human|solver|random|exec:");
    whole_number(app, "--seed", play.seed, 0, UINT64_MAX,
                 "For the game's dice and the random player (default: 1)");
    app.add_flag("--warn", play.warn, "Say when a move has just made the game unwinnable");
    CLI::Option* finding = whole_number(app, "--finding", arguments_.finding, 1, INT_MAX,
                                        "Start one move before the trap of this finding");
    app.add_option("--restore", play.restore, "Start from this saved game")
        ->excludes(finding)
        ->type_name("FILE");
    app.add_option("--save", play.save, "Save the game when play stops")->type_name("FILE");
    app.add_option("--transcript", play.transcript, "Write the game as a script that replays it")
        ->type_name("FILE");
    whole_number(app, "--max-moves", play.max_moves, 1, UINT32_MAX,
                 "Stop a player that is not human after this many (default: 1000)");
    app.add_option_function<std::string>(
           "--reply-timeout",
           [&play](const std::string& text) { play.reply_seconds = parse_seconds(text, "--reply-timeout"); },
           "How long a bot may take over a move (default: 60)")
        ->type_name("SECONDS");
    add_require(app);
    add_search_options(app);
    app.get_option("--time-limit")->description("For each search, as for a hint (default: 30)");
  }

  void add_profile() {
    CLI::App& app =
        command(Command::profile, "profile", "Show why a world is slow to check, and what to change",
                "  clew profile tale.js --time-limit 10\n"
                "  clew profile tale.js --scaling --trace trace.json");
    add_require(app);
    add_search_options(app);
    app.add_flag("--scaling", arguments_.scaling, "Run again at 1, 2, ... threads");
    app.add_option("--trace", arguments_.trace, "Write trace events, for Perfetto")->type_name("FILE");
  }

  void add_simulate() {
    simulation::Plan& plan = arguments_.plan;
    CLI::App& app = command(Command::simulate, "simulate",
                            "Play a world at random: how often each end comes, and how soon",
                            "  clew simulate tale.js --exact\n"
                            "  clew simulate scenario.json --runs 100000 --html report.html\n"
                            "  clew simulate scenario.json --sweep party_life=40,50,60 --csv sweep.csv\n"
                            "  clew simulate tale.js --set 'weight:drop *=0.1' --trace runs.jsonl");
    whole_number(app, "--runs", plan.runs, 0, simulation::kMostRuns,
                 "How many games to play (default: 10000)");
    whole_number(app, "--seed", plan.seed, 0, UINT64_MAX, "The same seed gives the same games (default: 1)");
    whole_number(app, "--max-moves", plan.max_moves, 1, UINT32_MAX,
                 "Leave a run unfinished after this many (default: 10000)");
    CLI::Option* exact =
        app.add_flag("--exact", plan.is_exact, "Add the exact odds, if the world is small enough");
    whole_number(app, "--max-states", plan.max_states, 1, UINT32_MAX, "How small that is (default: 20000000)")
        ->needs(exact);
    const auto set = [&plan](const std::vector<std::string>& texts) {
      for (const std::string& text : texts)
        plan.settings.push_back(parse_setting("--set", text, "PARAM=VALUE"));
    };
    app.add_option_function<std::vector<std::string>>(
           "--set", set, "Change weight:PATTERN, start:VARIABLE, max-moves or a number of a scenario")
        ->allow_extra_args(false)
        ->type_name("PARAM=VALUE");
    CLI::Option* sweep = app.add_option_function<std::string>(
                                "--sweep", [&plan](const std::string& text) { parse_sweep(text, plan); },
                                "Compare these values with the first, on the same luck")
                             ->type_name("PARAM=A,B,C");
    app.add_flag_callback(
           "--unpaired", [&plan] { plan.is_paired = false; }, "Give each value of a sweep its own seed")
        ->needs(sweep);
    app.add_flag_callback(
        "--no-check", [&plan] { plan.checks = false; }, "Skip the check that tells when a run is stuck");
    app.add_option("--csv", arguments_.csv, "Write each figure as a row of CSV")->type_name("FILE");
    app.add_option("--markdown", arguments_.markdown, "Write the tables as Markdown")->type_name("FILE");
    app.add_option("--html", arguments_.html, "Write a page with the tables and histograms")
        ->type_name("FILE");
    CLI::Option* trace =
        app.add_option("--trace", arguments_.trace, "Write each move of the first runs as JSON Lines")
            ->type_name("FILE");
    whole_number(app, "--trace-runs", plan.logged_runs, 1, simulation::kMostRuns,
                 "How many runs (default: 100)")
        ->needs(trace);
    add_require(app);
    add_search_options(app);
    app.callback([this, &plan] {
      arguments_.command = Command::simulate;
      if (plan.runs == 0 && !plan.is_exact) throw CLI::ValidationError("--runs 0 is for --exact alone");
    });
  }

  void add_map() {
    MapRequest& map = arguments_.map;
    CLI::App& app = command(Command::map, "map", "Draw a world: its progress, rooms, puzzles or states",
                            "  clew map tale.js -o progress.svg\n"
                            "  clew map tale.js --view rooms -o rooms.png\n"
                            "  clew map tale.js --view states --around 1 --radius 2 -o trap.svg\n"
                            "  clew map tale.js --view states --project room,key -o key.pdf");
    const CLI::Option* view = choice(app, "--view", map.view, {"progress", "rooms", "puzzles", "states"},
                                     "What to draw (default: progress)");
    app.add_option("-o,--output", arguments_.output,
                   "A .dot, .svg, .png, .pdf, .graphml or .json file; - is DOT on standard output")
        ->required()
        ->type_name("FILE");
    app.add_option("--max-nodes", map.max_nodes, "Fold the map to at most this many boxes (default: 150)")
        ->check(CLI::Range(MapRequest::kFewestNodes, kMostNodes).description(""))
        ->type_name("N");
    CLI::Option* project =
        app.add_option("--project", map.project, "States, by these things and flags and 'room' alone")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->type_name("VARS");
    CLI::Option* around = app.add_option("--around", map.around, "States near the fatal move of this finding")
                              ->check(CLI::Range(1, INT_MAX).description(""))
                              ->excludes(project)
                              ->type_name("FINDING");
    app.add_option("--radius", map.radius, "How many moves from there (default: 2)")
        ->check(CLI::Range(0, INT_MAX).description(""))
        ->needs(around)
        ->type_name("N");
    add_require(app);
    add_search_options(app);
    add_checkpoint(app);
    app.callback([this, &map, view] {
      arguments_.command = Command::map;
      if (map.project.empty() && !map.around) return;
      if (view->count() > 0 && map.view != "states")
        throw CLI::ValidationError("--project and --around are for '--view states'");
      map.view = "states";
    });
  }

  void add_export() {
    CLI::App& app = command(Command::export_world, "export", "Write a world for another model checker",
                            "  clew export tale.js --as murphi -o tale.m\n"
                            "  clew export tale.js --as model > model.json\n"
                            "  clew export game.clf --as celf --player-input cur_act --finding 1");
    const auto writers = format_names([](const Format& format) { return format.write_trace != nullptr; });
    choice(app, "--as", arguments_.language, joined({"model", "promela", "murphi", "smv"}, writers),
           fmt::format("The language; model is clew's own, as JSON, and {} a win as a table of actions",
                       listed(writers, "or")))
        ->required();
    app.add_option("-o,--output", arguments_.output, "Write it to FILE (default: standard output)")
        ->type_name("FILE");
    app.add_option("--finding", arguments_.finding,
                   fmt::format("With {}: the trace of this finding, and not the win", listed(writers, "or")))
        ->check(CLI::Range(1, INT_MAX).description(""))
        ->type_name("N");
    add_require(app);
    add_start(app);
    add_limits(app);
  }

  void add_forge() {
    CLI::App& app =
        *app_.add_subcommand("forge", "Ship a checked world as one web page, or inline a .src.html");
    add_forge_options(app, arguments_);
    choice(app, "--format", arguments_.format, format_names(),
           "The format, if the path and content do not tell");
    add_require(app);
    add_search_options(app);
  }

  void add_new() {
    CLI::App& app = *app_.add_subcommand("new", "Write a commented starter world that passes its checks");
    app.footer(
        "Examples:\n  clew new fog-bell\n  clew new fog-bell.cep\n  clew new fog-bell --format halfstreet");
    app.callback([this] { arguments_.command = Command::new_world; });
    app.add_option_function<std::string>(
           "NAME", [this](const std::string& name) { arguments_.worlds = {name}; },
           "The file or folder to make, which gives the world its id and title")
        ->required()
        ->type_name("");
    choice(app, "--format", arguments_.format,
           format_names([](const Format& format) { return !format.starter.empty(); }),
           fmt::format("The format (default: as NAME ends, or else {})", formats().front().name));
  }

  void add_generate() {
    CLI::App& app = *app_.add_subcommand("generate", "Print the man page, or completion for a shell");
    app.footer("Examples:\n  source <(clew generate bash)\n  clew generate man | man -l -");
    choice(app, "WHAT", manual_, {"man", "bash", "zsh"}, "What to print")->required();
  }

  CLI::App app_{"clew proves that a game world can always be won, or shows how a player gets stranded.\n",
                "clew"};
  Arguments arguments_;
  std::string manual_;
};

}  // namespace

std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv) {
  return Parser().parse(argc, argv);
}

}  // namespace clew::cli
