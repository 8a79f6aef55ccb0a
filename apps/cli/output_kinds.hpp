#pragma once

// Tells from a file's own bytes which of clew's outputs it is, so that a run replaces only what a run made.

#include <string>

namespace clew::cli {

/// `none` is no file, an empty one, a pipe or a device: writing there loses nothing. `foreign` is all that is
/// not known to be clew's.
enum class OutputKind {
  none,
  foreign,
  json_report,
  report_page,
  sarif,
  junit,
  csv,
  markdown,
  trace,
  map,
  exported_world,
  forged_page,
  transcript,
  save
};

/// Of what writing to `path` would replace. Line endings, indentation and a byte-order mark do not count.
[[nodiscard]] OutputKind kind_of_output(const std::string& path);

/// Such as "a map".
[[nodiscard]] const char* name_of(OutputKind kind);

}  // namespace clew::cli
