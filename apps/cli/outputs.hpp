#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "apps/cli/arguments.hpp"
#include "apps/cli/output_kinds.hpp"

namespace clew::cli {

/// Throws OutputError unless every file that `arguments` names can be written without harm, so that a long
/// run is not wasted. An output replaces only an empty file, or one of its own kind that is no input.
void require_safe_outputs(const Arguments& arguments);
/// The same for one file.
void require_safe_output(const std::string& path, OutputKind kind, const Arguments& arguments);

/// Whether one of those is standard output, which must then hold nothing else.
[[nodiscard]] bool claims_standard_output(const Arguments& arguments);

/// "dot", "svg", "png", "pdf", "graphml" or "json", by the end of `path`. Throws OutputError.
[[nodiscard]] std::string map_format(const std::string& path);

/// A pipe gets the diff's own bytes, but a terminal must not obey what a world's lines hold.
[[nodiscard]] std::string diff_to_show(std::string_view diff);

}  // namespace clew::cli
