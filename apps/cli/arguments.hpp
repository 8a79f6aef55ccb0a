#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "apps/simulate/plan.hpp"
#include "checker/request.hpp"
#include "reports/maps/views/request.hpp"

namespace clew::cli {

inline constexpr int kRefused = 2;
inline constexpr int kNoAnswer = 3;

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

inline constexpr std::string_view kBotPrefix = "exec:";

struct PlayOptions {
  std::string player = "human";
  std::optional<std::uint64_t> seed;
  bool warn = false;
  std::uint32_t max_moves = 1000;
  double reply_seconds = 60;
  std::optional<std::string> restore;
};

struct ForgeOptions {
  bool all = false;
  bool shelf = false;
  std::string shelf_title = "The Shelf";
  bool only_compares = false;
  bool audits_seen = false;
  bool is_strict = false;
  bool force = false;
  std::optional<std::string> back_link;
  std::string back_label;
};

/// What the command line says.
struct Arguments {
  std::string command;
  std::vector<std::string> worlds;
  Request request{.fixes = Fixes::never};  ///< For each of them.
  std::map<OutputKind, std::string> outputs;
  std::optional<std::string> moves;  ///< Of `replay`, or of `--after`.
  bool watch = false;
  bool fix = false;
  bool query = false;
  bool scaling = false;
  std::optional<std::size_t> finding;
  unsigned threads = 0;
  std::optional<std::string> checkpoint;
  double checkpoint_seconds = 60;
  std::string language;  ///< Of `export` or `generate`.
  std::string view;
  MapRequest map;
  ForgeOptions forge;
  PlayOptions play;
  simulation::Plan plan;

  [[nodiscard]] std::optional<std::string> output(OutputKind kind) const {
    return outputs.contains(kind) ? std::optional(outputs.at(kind)) : std::nullopt;
  }
};

}  // namespace clew::cli
