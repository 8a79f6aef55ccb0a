#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "apps/cli/commands.hpp"
#include "checker/checker.hpp"
#include "clew/clew.hpp"
#include "reports/reports.hpp"
#include "support/grace.hpp"
#include "support/input_file.hpp"
#include "support/output_file.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"
#include "worlds/source/edits.hpp"

namespace clew::cli {
namespace {

/// The part of `diff` that is not among `hunks` yet, which are by their headers. A world may be named twice,
/// and two worlds may share a file, but a file can be patched only once. If `diff` changes one in another way
/// than before, that is nothing, and a note says so: a fix was checked only as a whole.
std::string new_part_of(std::string_view diff, const std::string& world,
                        std::map<std::string, std::string, std::less<>>& hunks) {
  const std::vector<FileDiff> files = files_of_diff(diff);
  for (const FileDiff& file : files) {
    if (const auto known = hunks.find(file.header); known != hunks.end() && known->second != file.hunks) {
      tell_note(
          fmt::format("the fixes of {} are left out, since the diff already changes one of its files; "
                      "apply the diff, and check again",
                      in_quotes(world)));
      return "";
    }
  }
  std::string fresh;
  for (const FileDiff& file : files) {
    if (hunks.emplace(file.header, file.hunks).second) fresh.append(file.header).append(file.hunks);
  }
  return fresh;
}

/// A pipe gets the diff's own bytes, but a terminal must not obey what a world's lines hold.
std::string diff_to_show(std::string_view diff) {
  if (!is_terminal(Stream::output)) return std::string(diff);
  std::string shown;
  for (std::size_t end = 0; (end = diff.find_first_of("\n\t\r")) != std::string_view::npos;
       diff.remove_prefix(end + 1)) {
    shown += printable(diff.substr(0, end));
    if (diff[end] != '\r') shown += diff[end];
  }
  return shown;
}

int check_once(Invocation& run) {
  const Arguments& arguments = run.arguments;
  const bool has_page = arguments.outputs.contains(OutputKind::report_page);
  std::vector<MapRequest> maps;
  for (const char* view : {"progress", "rooms", "puzzles", "states"})
    maps.push_back({.view = view, .is_optional = true});
  const auto check = [&](Request request, Workers& workers) {
    request.thorough = true;
    request.fixes = arguments.fix ? Fixes::always : Fixes::if_small;
    request.narrate = has_page || arguments.outputs.contains(OutputKind::sarif);
    request.profile |= has_page;
    if (has_page) request.observer = map_drawer(maps);
    return check_world(request, workers);
  };
  // With --fix, standard output holds the diff alone.
  const bool colour = wants_colour(arguments.fix ? Stream::error : Stream::output);
  const auto show = [&](const std::string& text) {
    arguments.fix && !claims_standard_output(arguments) ? tell(text) : run.print(text);
  };
  std::vector<Report> reports;
  std::vector<Pictures> pictures;
  std::map<std::string, std::string, std::less<>> hunks;
  int code = 0;
  for (const std::string& world : arguments.worlds) {
    Report& report = reports.emplace_back(run.search(world, check));
    if (has_page) {
      Budget budget(with_grace_spent(run.limits()));
      pictures.push_back(pictures_of(report, pictures.size(), maps.size(), budget));
    }
    show((reports.size() > 1 ? "\n" : "") + report_text(report, colour) +
         (arguments.request.profile ? profile_text(report.profile, colour) : ""));
    if (arguments.fix && report.patch) run.print(diff_to_show(new_part_of(*report.patch, world, hunks)));
    code = worse(code, exit_code(report));
  }
  if (reports.size() > 1) show("\n" + summary_text(reports, colour));
  write_outputs(arguments, {{OutputKind::json_report, [&] { return check_json(reports); }},
                            {OutputKind::sarif, [&] { return as_sarif(reports, version()); }},
                            {OutputKind::junit, [&] { return as_junit(reports); }},
                            {OutputKind::report_page, [&] { return as_html(reports, pictures); }}});
  return code;
}

/// Until there is an interrupt. Gives the last exit code.
int check_on_every_save(Invocation& run) {
  // Polling by name sees a save however the editor makes it, and works on shared folders, where inotify does
  // not.
  constexpr std::chrono::milliseconds kPause(80);
  std::vector<std::string> paths = run.arguments.worlds;
  if (run.arguments.moves) paths.push_back(*run.arguments.moves);
  if (std::ranges::count(paths, "-") > 0) throw OutputError("--watch needs files, not standard input");
  const auto read_stamps = [&] {
    std::vector<FileStamp> stamps;
    for (const std::string& path : paths) {
      for (const std::string& file : files_of_world(path)) stamps.push_back(stamp_of_file(file));
    }
    return stamps;
  };
  for (;;) {
    // Taken first, so that a save during the check is not missed.
    const std::vector<FileStamp> checked = read_stamps();
    run.forget_moves();
    const int code = check_once(run);
    if (!is_interrupted()) tell("\nWatching for changes. Ctrl-C stops.\n");
    // A file must have stopped changing, or half of a save would be read.
    for (std::vector<FileStamp> last = checked;;) {
      if (is_interrupted()) return code;
      std::this_thread::sleep_for(kPause);
      std::vector<FileStamp> now = read_stamps();
      if (now != checked && now == last) break;
      last = std::move(now);
    }
    tell("\n");
  }
}

}  // namespace

int run_check(Invocation& run) { return run.arguments.watch ? check_on_every_save(run) : check_once(run); }

}  // namespace clew::cli
