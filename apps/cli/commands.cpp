#include "apps/cli/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <set>

#include "apps/cli/checkpoints.hpp"
#include "apps/cli/forge.hpp"
#include "apps/cli/messages.hpp"
#include "apps/cli/mpi_job.hpp"
#include "apps/cli/new.hpp"
#include "apps/cli/outputs.hpp"
#include "apps/cli/patch_series.hpp"
#include "apps/cli/play/command.hpp"
#include "apps/cli/simulate.hpp"
#include "apps/cli/watch.hpp"
#include "apps/play/replay.hpp"
#include "checker/checker.hpp"
#include "checker/portfolio/profiler.hpp"
#include "clew/clew.hpp"
#include "engine/explicit/external/ranks/ranks.hpp"
#include "reports/exports/exports.hpp"
#include "reports/graphviz.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"
#include "reports/page/page.hpp"
#include "reports/profile_text.hpp"
#include "reports/sarif.hpp"
#include "reports/text.hpp"
#include "support/grace.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

void tell_errors(const Diagnostics& diagnostics) {
  tell(errors_text(diagnostics, wants_colour(STDERR_FILENO)));
}

std::string map_bytes(const Map& map, const std::string& format, Budget& budget) {
  if (format == "graphml") return as_graphml(map);
  if (format == "json") return as_json(map);
  const std::string source = as_dot(map, budget);
  return format == "dot" ? source : render_with_graphviz(source, format, budget);
}

std::optional<Requirement> requirement_of(const Arguments& arguments) {
  if (arguments.require.empty()) return std::nullopt;
  if (arguments.require == name_of(Requirement::win_or_loss)) return Requirement::win_or_loss;
  return arguments.require == "win" ? Requirement::win : Requirement::ending;
}

EngineChoice engine_of(const Arguments& arguments) {
  if (arguments.engine == "explicit") return EngineChoice::explicit_only;
  if (arguments.engine == "witness") return EngineChoice::witness_only;
  return arguments.engine == "symbolic" ? EngineChoice::symbolic_only : EngineChoice::automatic;
}

Fixes fixes_of(const Arguments& arguments) {
  if (arguments.command != Arguments::Command::check) return Fixes::never;
  return arguments.fix ? Fixes::always : Fixes::if_small;
}

std::vector<MapRequest> maps_of(const Arguments& arguments) {
  if (arguments.command == Arguments::Command::map) return {arguments.map};
  if (!arguments.html) return {};
  std::vector<MapRequest> maps;
  for (const char* view : {"progress", "rooms", "puzzles", "states"})
    maps.push_back({.view = view, .is_optional = true});
  return maps;
}

Diagnostic stopped_reading(const std::string& path, const Budget& budget) {
  return file_error(path, "stopped", fmt::format("the reading was stopped by: {}", name_of(budget.reason())));
}

std::string length_of_win(const Report& report) {
  if (report.win_path->empty()) return "It is already won.\n";
  const bool is_any_ending = report.judges_each_ending();
  return fmt::format("{} {}{} takes {}{}.\n{}", report.win_is_shortest ? "The shortest" : "This",
                     is_any_ending ? "way to an ending" : "win", report.after ? " from there" : "",
                     counted(report.win_path->size(), "move"),
                     report.win_is_shortest ? "" : "; a shorter one may exist",
                     is_any_ending && !report.win_ending.empty()
                         ? fmt::format("It leads to {}, good or bad; --win names the ending that you want.\n",
                                       in_quotes(report.win_ending))
                         : "");
}

class Commands {
 public:
  Commands(const Arguments& arguments, Network* network)
      : arguments_(arguments),
        network_(network),
        workers_(arguments.threads > 0 ? arguments.threads : threads_for_a_rank(network)) {}

  int run() {
    const int code = dispatch();
    checkpoints_.discard_spent();
    return code;
  }

 private:
  int dispatch() {
    switch (arguments_.command) {
      case Arguments::Command::check: return arguments_.watch ? check_on_every_save() : check();
      case Arguments::Command::validate: return validate();
      case Arguments::Command::solve: return solve();
      case Arguments::Command::replay: return replay();
      case Arguments::Command::play: return play();
      case Arguments::Command::profile: return profile();
      case Arguments::Command::simulate: return simulate();
      case Arguments::Command::export_world: return export_world();
      case Arguments::Command::forge: return forge();
      case Arguments::Command::new_world: return run_new(arguments_);
      case Arguments::Command::map: break;
    }
    return map();
  }

  int check() {
    // With --fix, standard output holds the diff alone.
    const bool colour = arguments_.fix ? wants_colour(STDERR_FILENO) : colour_;
    const auto show = [&](const std::string& text) {
      arguments_.fix && !claims_standard_output(arguments_) ? tell(text) : print(text);
    };
    std::vector<Report> reports;
    std::vector<Pictures> pictures;
    PatchSeries patches;
    int code = 0;
    for (const std::string& world : arguments_.worlds) {
      Report& report = reports.emplace_back(search(world, check_world));
      if (arguments_.html) {
        Budget budget(with_grace_spent(limits()));
        pictures.push_back(pictures_of(report, pictures.size(), maps_of(arguments_).size(), budget));
      }
      show((reports.size() > 1 ? "\n" : "") + report_text(report, colour) +
           (arguments_.profile ? profile_text(report.profile, colour) : ""));
      if (arguments_.fix && report.patch) print(diff_to_show(patches.add(world, *report.patch)));
      code = worse(code, exit_code(report));
    }
    if (reports.size() > 1) show("\n" + summary_text(reports, colour));
    // The user may have made a file of one of these names meanwhile.
    require_safe_outputs(arguments_);
    if (arguments_.json) write_whole(*arguments_.json, check_json(reports));
    if (arguments_.sarif) write_whole(*arguments_.sarif, as_sarif(reports, version()));
    if (arguments_.junit) write_whole(*arguments_.junit, as_junit(reports));
    if (arguments_.html) write_whole(*arguments_.html, as_html(reports, pictures));
    return code;
  }

  int check_on_every_save() {
    std::vector<std::string> paths = arguments_.worlds;
    if (arguments_.moves) paths.push_back(*arguments_.moves);
    if (std::ranges::count(paths, "-") > 0) throw OutputError("--watch needs files, not standard input");
    const auto files = [&] {
      std::vector<std::string> all;
      for (const std::string& path : paths) {
        for (std::string& file : files_of_world(path)) all.push_back(std::move(file));
      }
      return all;
    };
    return watch(files, count_interrupts(), [this] {
      after_.reset();
      after_errors_.clear();
      return check();
    });
  }

  int profile() {
    Report report = search(arguments_.worlds.front(), [&](Request request, Workers& workers) {
      // A world that never finishes must leave time for the other runs.
      if (arguments_.scaling && request.limits.seconds) *request.limits.seconds /= 2;
      return check_world(request, workers);
    });
    if (arguments_.scaling && report.profile.detail) {
      Request request = request_for(report.world);
      request.limits = limits();
      report.profile.scaling = measure_scaling(std::move(request), workers_.count(), report);
    }
    print(verdict_text(report, colour_) + profile_text(report.profile, colour_));
    require_safe_outputs(arguments_);
    if (arguments_.json) write_whole(*arguments_.json, check_json(std::span(&report, 1)));
    if (arguments_.trace && report.profile.detail) {
      write_whole(*arguments_.trace, trace_events_json(report.profile));
    }
    return exit_code(report);
  }

  Validation validate(const std::string& world) {
    start_clock();
    Budget budget(limits());
    try {
      return validate_world(world, {.format = arguments_.format, .budget = &budget});
    } catch (const OutOfBudget&) {
      return {.world = world, .diagnostics = {stopped_reading(world, budget)}};
    }
  }

  int validate() {
    std::vector<Validation> validations;
    int code = 0;
    for (const std::string& world : arguments_.worlds) {
      const Validation& validation = validations.emplace_back(validate(world));
      tell_errors(validation.diagnostics);
      print(validate_text(validation, colour_));
      code = worse(code, exit_code(validation.diagnostics));
    }
    if (arguments_.json) write_whole(*arguments_.json, validate_json(validations));
    return code;
  }

  int solve() {
    const Report report = search(arguments_.worlds.front(), arguments_.query ? query_world : solve_world);
    // A slip in the moves would otherwise go unseen.
    if (report.after && arguments_.json != "-")
      tell(warnings_text(report.diagnostics, wants_colour(STDERR_FILENO)));
    if (report.win_path && arguments_.json != "-" && !arguments_.query) tell(length_of_win(report));
    print(solve_text(report, colour_));
    require_safe_outputs(arguments_);
    if (arguments_.json) write_whole(*arguments_.json, solve_json(report));
    return report.win_path ? 0 : exit_code(report);
  }

  int replay() {
    const Transcript transcript = replay_world(timed_request(arguments_.worlds.front()), *arguments_.moves);
    print(replay_text(transcript, colour_));
    tell_errors(transcript.diagnostics);
    if (arguments_.json) write_whole(*arguments_.json, replay_json(transcript));
    return exit_code(transcript.diagnostics);
  }

  int play() {
    if (read_moves()) return run_play(arguments_, request_for(arguments_.worlds.front()), workers_);
    tell_errors(after_errors_);
    return exit_code(after_errors_);
  }

  int simulate() {
    if (read_moves()) return run_simulation(arguments_, request_for(arguments_.worlds.front()), workers_);
    tell_errors(after_errors_);
    return exit_code(after_errors_);
  }

  static int draw_no_map(const Report& report, const std::optional<std::string>& stopped_by) {
    tell(verdict_text(report, wants_colour(STDERR_FILENO)) + "No map was drawn: " +
         (stopped_by ? "the work was stopped by: " + *stopped_by : "it needs a check that has finished") +
         ".\n");
    return kNoAnswer;
  }

  int map() {
    const std::string& path = *arguments_.output;
    const std::string format = map_format(path);
    const Report report = search(arguments_.worlds.front(), check_world);
    const std::vector<Map> maps = clew::maps_of(report);
    if (maps.empty()) {
      if (has_errors(report.diagnostics) && report.verdict != Verdict::inconclusive) return kRefused;
      return draw_no_map(report, report.verdict != Verdict::inconclusive ? report.stopped_by : std::nullopt);
    }
    const Map& map = maps.front();
    Budget budget(with_grace_spent(limits()));
    std::string bytes;
    if (!budget.attempt([&] { bytes = map_bytes(map, format, budget); }))
      return draw_no_map(report, name_of(budget.reason()));
    require_safe_outputs(arguments_);
    write_whole(path, bytes);
    print(fmt::format("{}: {} ({})\n", printable(path), printable(map.subtitle), map.figures));
    for (const std::string& note : map.folded) print("  " + printable(note) + "\n");
    return 0;
  }

  int forge() {
    if (read_moves()) return run_forge(arguments_, request_for(""), workers_);
    tell_errors(after_errors_);
    return exit_code(after_errors_);
  }

  int export_script(const Format& format) {
    std::optional<World> model;
    const Report report = search(arguments_.worlds.front(), [&](const Request& request, Workers& workers) {
      return check_keeping_model(request, workers, model);
    });
    if (report.verdict == Verdict::invalid) return kRefused;
    const std::span<const Finding> traps = report.traps();
    const std::size_t number = arguments_.finding.value_or(report.win_path ? 0 : 1);
    if (number > traps.size()) {
      tell(verdict_text(report, wants_colour(STDERR_FILENO)) +
           fmt::format("clew: error: there is no {} to write\n",
                       arguments_.finding ? fmt::format("finding {}", number) : "win and no finding"));
      return report.verdict == Verdict::inconclusive ? kNoAnswer
             : report.verdict == Verdict::unwinnable ? 1
                                                     : kRefused;
    }
    require_safe_outputs(arguments_);
    write_whole(arguments_.output.value_or("-"),
                number == 0 ? format.write_trace(*model, report.win_choices,
                                                 report.win_is_shortest ? "A shortest win" : "A win")
                            : format.write_trace(*model, traps[number - 1].choices, "A way to get stuck"));
    return 0;
  }

  int export_world() {
    if (const Format& format = format_named(arguments_.language); format.write_trace != nullptr)
      return export_script(format);
    if (arguments_.finding) {
      const auto writers = format_names([](const Format& format) { return format.write_trace != nullptr; });
      throw OutputError(fmt::format("--finding is for '--as {}'", listed(writers, "or")));
    }
    const bool has_moves = read_moves();
    Diagnostics diagnostics = after_errors_;
    const auto model =
        has_moves ? read_model(timed_request(arguments_.worlds.front()), diagnostics) : std::nullopt;
    tell_errors(diagnostics);
    if (!model) return std::max(exit_code(diagnostics), kRefused);
    const std::string& language = arguments_.language;
    Budget budget(limits());
    Effort effort(budget);
    const auto write = language == "promela" ? as_promela : language == "murphi" ? as_murphi : as_smv;
    std::string text;
    if (!budget.attempt([&] {
          text = language == "model" ? as_model_json(*model) : write(*model, flatten(*model, effort));
        })) {
      tell(budget.reason() == Stop::capacity
               ? "clew: error: one move of this world would take millions of rules; '--as model' can write "
                 "it\n"
               : fmt::format("clew: error: the export was stopped by: {}\n", name_of(budget.reason())));
      return kNoAnswer;
    }
    require_safe_outputs(arguments_);
    write_whole(arguments_.output.value_or("-"), text);
    return 0;
  }

  void print(std::string_view text) const {
    if (!claims_standard_output(arguments_)) write_whole("-", text);
  }

  [[nodiscard]] Resources resources() const {
    // One world may be searched several times, as when a fix is checked.
    const auto tell_once = [told = std::make_shared<std::set<std::string>>()](const std::string& note) {
      if (told->insert(note).second) tell_note(note);
    };
    return {.steps_down = true,
            .spill_folder = arguments_.spill_folder,
            .disk_bytes = arguments_.disk_bytes,
            .tell = tell_once};
  }

  [[nodiscard]] Request request_for(const std::string& world) const {
    return {
        .world = world,
        .format = arguments_.format,
        .requirement = requirement_of(arguments_),
        .win = arguments_.win,
        .lose = arguments_.lose,
        .bound = arguments_.bound,
        .player_input = arguments_.player_input,
        .after = after_,
        .engine = engine_of(arguments_),
        .reduce = !arguments_.no_reduce,
        .fixes = fixes_of(arguments_),
        .thorough = arguments_.command == Arguments::Command::check,
        .needs = arguments_.needs,
        .no_return = arguments_.no_return,
        .narrate = arguments_.html || arguments_.sarif,
        .observer = map_drawer(maps_of(arguments_)),
        .audit_whole = arguments_.audit_all,
        .limits = {arguments_.seconds, arguments_.bytes, &count_interrupts()},
        .profile = arguments_.profile || arguments_.html || arguments_.command == Arguments::Command::profile,
        .resources = resources()};
  }

  /// From now on, the time limit runs for one more world.
  void start_clock() { began_ = std::chrono::steady_clock::now(); }

  /// For work on that world outside its search.
  [[nodiscard]] Limits limits() const {
    return {.seconds = arguments_.seconds,
            .bytes = arguments_.bytes,
            .interrupts = &count_interrupts(),
            .began = began_,
            .allows_grace = false};
  }

  [[nodiscard]] Request timed_request(const std::string& world) {
    start_clock();
    Request request = request_for(world);
    request.limits.began = began_;
    return request;
  }

  /// Reads them once, since they may be on standard input. Returns whether all is well.
  bool read_moves() {
    if (!arguments_.moves || after_ || !after_errors_.empty()) return after_errors_.empty();
    start_clock();
    Budget budget(limits());
    try {
      after_ = SourceFile::read(*arguments_.moves, after_errors_, &budget);
    } catch (const OutOfBudget&) {
      after_errors_.push_back(stopped_reading(*arguments_.moves, budget));
      after_stop_ = name_of(budget.reason());
    }
    return after_errors_.empty();
  }

  Report search(const std::string& world, const std::function<Report(const Request&, Workers&)>& how) {
    const bool has_moves = read_moves();
    Report report{.world = world, .diagnostics = after_errors_};
    if (has_moves) {
      ProgressLine progress;
      Request request = timed_request(world);
      request.limits.on_progress = [&](const Progress& now) { progress.update(now); };
      request.resources.checkpoint = checkpoints_.begin(world);
      request.resources.network = network_;
      report = how(request, workers_);
      if (network_ != nullptr) external::call_roll(*network_);
      checkpoints_.end(report);
    } else if (exit_code(after_errors_) == kNoAnswer) {
      report.verdict = Verdict::inconclusive;
      report.stopped_by = after_stop_;
    }
    tell_errors(report.diagnostics);
    return report;
  }

  const Arguments& arguments_;
  Network* network_;
  Workers workers_;
  Checkpoints checkpoints_{arguments_};
  bool colour_ = wants_colour(STDOUT_FILENO);
  std::optional<std::chrono::steady_clock::time_point> began_;
  std::optional<SourceFile> after_;
  Diagnostics after_errors_;
  std::optional<std::string> after_stop_;
};

}  // namespace

int worse(int a, int b) {
  constexpr std::array kRank{0, 2, 3, 1};
  return kRank.at(static_cast<std::size_t>(a)) >= kRank.at(static_cast<std::size_t>(b)) ? a : b;
}

int run(const Arguments& arguments, Network* network) {
  require_safe_outputs(arguments);
  return Commands(arguments, network).run();
}

}  // namespace clew::cli
