#include "checker/cli/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "checker/checker.hpp"
#include "checker/cli/console.hpp"
#include "checker/profiler.hpp"
#include "checker/state_map.hpp"
#include "checker/transcript.hpp"
#include "reports/graphviz.hpp"
#include "reports/json.hpp"
#include "reports/profile_text.hpp"
#include "reports/text.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::cli {
namespace {

/// Of several worlds' exit codes, a refusal outranks a fault, and a fault outranks no answer.
int worse(int a, int b) {
  constexpr std::array kRank{0, 2, 3, 1};
  return kRank.at(static_cast<std::size_t>(a)) >= kRank.at(static_cast<std::size_t>(b)) ? a : b;
}

// `clew check --json a.json b.json` is an easy slip, and would destroy a.json.
void require_safe_output(const std::string& path, const Arguments& arguments) {
  if (path == "-") return;
  const auto is_same = [&](const std::string& input) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) &&
           std::filesystem::equivalent(path, input, ignored);
  };
  if (std::ranges::any_of(arguments.worlds, is_same) || (arguments.moves && is_same(*arguments.moves)) ||
      seems_a_world(path)) {
    throw OutputError(
        fmt::format("will not overwrite {}, which is a world or an input of this run", in_quotes(path)));
  }
  require_writable(path);
}

void tell_errors(const Diagnostics& diagnostics) {
  tell(errors_text(diagnostics, wants_colour(STDERR_FILENO)));
}

std::optional<Requirement> requirement_of(const Arguments& arguments) {
  if (arguments.require.empty()) return std::nullopt;
  return arguments.require == "win" ? Requirement::win : Requirement::ending;
}

EngineChoice engine_of(const Arguments& arguments) {
  if (arguments.engine == "explicit") return EngineChoice::explicit_only;
  return arguments.engine == "symbolic" ? EngineChoice::symbolic_only : EngineChoice::automatic;
}

Fixes fixes_of(const Arguments& arguments) {
  if (arguments.command != Arguments::Command::check) return Fixes::never;
  return arguments.fix ? Fixes::always : Fixes::if_small;
}

/// A pipe gets the diff's own bytes, but a terminal must not obey what a world's lines hold.
std::string diff_to_show(std::string_view diff) {
  if (isatty(STDOUT_FILENO) == 0) return std::string(diff);
  std::string shown;
  for (std::size_t end = 0; (end = diff.find_first_of("\n\t\r")) != std::string_view::npos;
       diff.remove_prefix(end + 1)) {
    shown += printable(diff.substr(0, end));
    if (diff[end] != '\r') shown += diff[end];
  }
  return shown;
}

class Commands {
 public:
  explicit Commands(const Arguments& arguments) : arguments_(arguments), workers_(arguments.threads) {}

  int check() {
    // With --fix, standard output holds the diff alone.
    const bool colour = arguments_.fix ? wants_colour(STDERR_FILENO) : colour_;
    const auto show = [&](const std::string& text) {
      arguments_.fix&& arguments_.json != "-" ? tell(text) : print(text);
    };
    std::vector<Report> reports;
    int code = 0;
    for (const std::string& world : arguments_.worlds) {
      const Report& report = reports.emplace_back(search(world, check_world));
      show((reports.size() > 1 ? "\n" : "") + report_text(report, colour) +
           profile_text(report.profile, colour));
      if (arguments_.fix && report.patch) print(diff_to_show(*report.patch));
      code = worse(code, exit_code(report));
    }
    if (reports.size() > 1) show("\n" + summary_text(reports, colour));
    if (arguments_.json) write_whole(*arguments_.json, check_json(reports));
    return code;
  }

  int profile() {
    if (arguments_.trace == "-" && arguments_.json == "-") {
      throw OutputError("--json and --trace cannot both go to standard output");
    }
    if (arguments_.trace) require_safe_output(*arguments_.trace, arguments_);
    Report report = search(arguments_.worlds.front(), check_world);
    if (arguments_.scaling && report.profile.detail) {
      report.profile.scaling = measure_scaling(request_for(report.world), workers_.count());
    }
    print(verdict_text(report, colour_) + profile_text(report.profile, colour_));
    if (arguments_.json) write_whole(*arguments_.json, check_json(std::span(&report, 1)));
    if (arguments_.trace && report.profile.detail) {
      write_whole(*arguments_.trace, trace_events_json(report.profile));
    }
    return exit_code(report);
  }

  int validate() {
    std::vector<Validation> validations;
    int code = 0;
    for (const std::string& world : arguments_.worlds) {
      const Validation& validation = validations.emplace_back(validate_world(world, arguments_.format));
      tell_errors(validation.diagnostics);
      print(validate_text(validation, colour_));
      if (has_errors(validation.diagnostics)) code = kRefused;
    }
    if (arguments_.json) write_whole(*arguments_.json, validate_json(validations));
    return code;
  }

  int solve() {
    const Report report = search(arguments_.worlds.front(), solve_world);
    if (report.win_path && arguments_.json != "-") {
      tell(report.win_path->empty()
               ? "It is already won.\n"
               : fmt::format("{} win{} takes {}{}.\n", report.win_is_shortest ? "The shortest" : "This",
                             report.after ? " from there" : "", counted(report.win_path->size(), "move"),
                             report.win_is_shortest ? "" : "; a shorter one may exist"));
    }
    print(solve_text(report, colour_));
    if (arguments_.json) write_whole(*arguments_.json, solve_json(report));
    return report.win_path ? 0 : exit_code(report);
  }

  int replay() {
    const Transcript transcript =
        replay_world(arguments_.worlds.front(), arguments_.format, *arguments_.moves);
    print(replay_text(transcript, colour_));
    tell_errors(transcript.diagnostics);
    if (arguments_.json) write_whole(*arguments_.json, replay_json(transcript));
    return has_errors(transcript.diagnostics) ? kRefused : 0;
  }

  int map() {
    const std::string& world = arguments_.worlds.front();
    std::string extension = std::filesystem::path(arguments_.output).extension();
    std::ranges::transform(extension, extension.begin(), ascii_lower);
    if (arguments_.output != "-" && extension != ".dot" && extension != ".gv" && extension != ".svg") {
      throw OutputError(fmt::format("cannot tell what to write to {}: end its name in .dot or .svg",
                                    in_quotes(arguments_.output)));
    }
    require_safe_output(arguments_.output, arguments_);

    Diagnostics diagnostics;
    const auto model = read_world(world, arguments_.format, diagnostics);
    const auto map = model ? state_map(*model, requirement_of(arguments_).value_or(model->requirement),
                                       arguments_.max_nodes, world)
                           : std::nullopt;
    if (model && !map) {
      diagnostics.push_back(file_error(world, "too-many-states",
                                       fmt::format("it has more than {}, too many to draw readably",
                                                   counted(arguments_.max_nodes, "state"))));
      diagnostics.back().hint = "to draw it anyway, raise --max-nodes; 'clew check' counts the states";
    }
    tell_errors(diagnostics);
    if (!map) return kRefused;
    write_whole(arguments_.output,
                extension == ".svg" ? render_with_graphviz(as_dot(*map), "svg") : as_dot(*map));
    if (arguments_.output != "-") print(fmt::format("{}: {}\n", printable(arguments_.output), map->subtitle));
    return 0;
  }

 private:
  void print(std::string_view text) const {
    if (arguments_.json != "-" && arguments_.trace != "-") write_whole("-", text);
  }

  [[nodiscard]] Request request_for(const std::string& world) const {
    return {.world = world,
            .format = arguments_.format,
            .requirement = requirement_of(arguments_),
            .win = arguments_.win,
            .lose = arguments_.lose,
            .after = after_,
            .engine = engine_of(arguments_),
            .reduce = !arguments_.no_reduce,
            .fixes = fixes_of(arguments_),
            .needs = arguments_.needs,
            .no_return = arguments_.no_return,
            .audit_whole = arguments_.audit_all,
            .limits = {arguments_.seconds, arguments_.bytes, &count_interrupts()},
            .profile = arguments_.profile || arguments_.command == Arguments::Command::profile};
  }

  Report search(const std::string& world, Report (*how)(const Request&, Workers&)) {
    // Read once, since it may be standard input.
    if (arguments_.moves && !after_ && after_errors_.empty()) {
      after_ = SourceFile::read(*arguments_.moves, after_errors_);
    }
    Report report{.world = world, .diagnostics = after_errors_};
    if (after_errors_.empty()) {
      ProgressLine progress;
      Request request = request_for(world);
      request.limits.on_progress = [&](const Progress& now) { progress.update(now); };
      report = how(request, workers_);
    }
    tell_errors(report.diagnostics);
    return report;
  }

  const Arguments& arguments_;
  Workers workers_;
  bool colour_ = wants_colour(STDOUT_FILENO);
  std::optional<SourceFile> after_;
  Diagnostics after_errors_;
};

}  // namespace

int run(const Arguments& arguments) {
  if (arguments.json) require_safe_output(*arguments.json, arguments);
  Commands commands(arguments);
  switch (arguments.command) {
    case Arguments::Command::check: return commands.check();
    case Arguments::Command::validate: return commands.validate();
    case Arguments::Command::solve: return commands.solve();
    case Arguments::Command::replay: return commands.replay();
    case Arguments::Command::profile: return commands.profile();
    case Arguments::Command::map: break;
  }
  return commands.map();
}

}  // namespace clew::cli
