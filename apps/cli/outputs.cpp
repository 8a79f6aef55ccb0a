#include "apps/cli/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/formats/formats.hpp"

namespace clew::cli {
namespace {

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
  for (const auto& [kind, path] : arguments.outputs) {
    // `forge --check` only reads its page.
    if (!arguments.forge.only_compares) require_safe_output(path, kind, arguments);
    const std::filesystem::path place = place_of_output(path);
    if (path == "/dev/null" || taken.insert(place).second) continue;
    throw OutputError(
        fmt::format("two outputs cannot both go to {}", place.empty() ? "standard output" : in_quotes(path)));
  }
}

bool claims_standard_output(const Arguments& arguments) {
  return std::ranges::any_of(arguments.outputs, [](const auto& output) { return output.second == "-"; });
}

void write_outputs(const Arguments& arguments, std::initializer_list<Output> outputs) {
  require_safe_outputs(arguments);
  for (const Output& output : outputs) {
    if (const auto path = arguments.output(output.kind)) write_whole(*path, output.make());
  }
}

}  // namespace clew::cli
