#include "apps/cli/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "apps/cli/checkpoints.hpp"
#include "apps/cli/messages.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/formats/formats.hpp"

namespace clew::cli {
namespace {

struct Output {
  std::string path;
  OutputKind kind;
};

std::vector<Output> outputs_of(const Arguments& arguments) {
  std::vector<Output> outputs;
  const auto add = [&](const std::optional<std::string>& path, OutputKind kind) {
    if (path) outputs.push_back({*path, kind});
  };
  add(arguments.json, OutputKind::json_report);
  add(arguments.html, OutputKind::report_page);
  add(arguments.sarif, OutputKind::sarif);
  add(arguments.junit, OutputKind::junit);
  add(arguments.csv, OutputKind::csv);
  add(arguments.markdown, OutputKind::markdown);
  add(arguments.trace, OutputKind::trace);
  add(arguments.output, arguments.command == Arguments::Command::map     ? OutputKind::map
                        : arguments.command == Arguments::Command::forge ? OutputKind::forged_page
                                                                         : OutputKind::exported_world);
  add(arguments.play.transcript, OutputKind::transcript);
  add(arguments.play.save, OutputKind::save);
  return outputs;
}

/// The same for any name of one file, whether that is there yet or not.
std::filesystem::path place_of_output(const std::string& path) {
  if (path == "-" || path == "/dev/stdout" || path == "/dev/fd/1") return {};
  return is_stream(path) ? path : resolved_path(path);
}

/// A checkpoint replaces and removes its own files, so no output may take one of their names.
void require_clear_of_checkpoint(const std::string& path, const Arguments& arguments) {
  const std::filesystem::path place = place_of_output(path);
  for (const std::string& folder : checkpoint_folders(arguments)) {
    const std::filesystem::path real = place_of_output(folder + "/name").parent_path();
    if (place == real || (place.parent_path() == real && Checkpoint::uses_name(place.filename()))) {
      throw OutputError(
          fmt::format("cannot write {}, since the checkpoint needs that name", in_quotes(path)));
    }
    // The run would make the folder anyway, and a report may go there.
    if (std::error_code ignored; place.parent_path() == real)
      std::filesystem::create_directories(real, ignored);
  }
}

}  // namespace

// `clew check --json a.json b.json` is an easy slip, and would destroy a.json.
void require_safe_output(const std::string& path, OutputKind kind, const Arguments& arguments) {
  if (path == "-") return;
  const auto refuse = [&](const std::string& what) {
    throw OutputError(fmt::format("will not overwrite {}, which is {}", in_quotes(path), what));
  };
  const auto is_same = [&](const std::string& input) { return is_same_file(path, input); };
  const auto is_of_world = [&](const std::string& world) {
    return std::ranges::any_of(files_of_world(world), is_same);
  };
  const OutputKind old = kind_of_output(path);
  if (std::ranges::any_of(arguments.worlds, is_of_world) || (arguments.moves && is_same(*arguments.moves)) ||
      (old == OutputKind::foreign && seems_a_world(path))) {
    refuse("a world or an input of this run");
  }
  if (old == OutputKind::save && kind != old) refuse(name_of(old));
  if (old != OutputKind::none && old != kind && !arguments.forge.force) {
    if (kind == OutputKind::forged_page)
      refuse(fmt::format("{} that no forge made; --force replaces it", name_of(old)));
    refuse(fmt::format("{}; remove it, or name another file",
                       old == OutputKind::foreign
                           ? fmt::format("not {} that clew made", name_of(kind))
                           : fmt::format("{}, and not {}", name_of(old), name_of(kind))));
  }
  require_clear_of_checkpoint(path, arguments);
  require_writable(path);
}

void require_safe_outputs(const Arguments& arguments) {
  std::set<std::filesystem::path> taken;
  for (const auto& [path, kind] : outputs_of(arguments)) {
    // `forge --check` only reads its page.
    if (!arguments.forge.only_compares) require_safe_output(path, kind, arguments);
    const std::filesystem::path place = place_of_output(path);
    if (path == "/dev/null" || taken.insert(place).second) continue;
    throw OutputError(
        fmt::format("two outputs cannot both go to {}", place.empty() ? "standard output" : in_quotes(path)));
  }
}

bool claims_standard_output(const Arguments& arguments) {
  return std::ranges::count(outputs_of(arguments), "-", &Output::path) > 0;
}

std::string map_format(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(), ascii_lower);
  if (path == "-" || extension == ".gv") return "dot";
  const std::vector<std::string> known{".dot", ".svg", ".png", ".pdf", ".graphml", ".json"};
  if (std::ranges::count(known, extension) > 0) return extension.substr(1);
  throw OutputError(fmt::format("cannot tell what to write to {}: end its name in {}", in_quotes(path),
                                listed(known, "or")));
}

std::string diff_to_show(std::string_view diff) {
  if (!is_terminal(STDOUT_FILENO)) return std::string(diff);
  std::string shown;
  for (std::size_t end = 0; (end = diff.find_first_of("\n\t\r")) != std::string_view::npos;
       diff.remove_prefix(end + 1)) {
    shown += printable(diff.substr(0, end));
    if (diff[end] != '\r') shown += diff[end];
  }
  return shown;
}

}  // namespace clew::cli
