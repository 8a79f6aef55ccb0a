#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "apps/cli/forge_options.hpp"
#include "apps/cli/play/options.hpp"
#include "reports/maps/views/request.hpp"
#include "apps/simulate/plan.hpp"

namespace clew::cli {

inline constexpr int kRefused = 2;
inline constexpr int kNoAnswer = 3;

struct Arguments {
  enum class Command {
    check,
    validate,
    solve,
    replay,
    play,
    map,
    profile,
    simulate,
    export_world,
    forge,
    new_world
  };

  Command command = Command::check;
  std::vector<std::string> worlds;
  std::string format;
  std::optional<std::string> json;
  std::optional<std::string> html;
  std::optional<std::string> sarif;
  std::optional<std::string> junit;
  std::optional<std::string> csv;
  std::optional<std::string> markdown;
  bool watch = false;
  std::optional<std::string> moves;  ///< Of `replay`, or of `--after`.
  std::string require;
  std::vector<std::string> win;
  std::vector<std::string> lose;
  std::optional<std::uint32_t> bound;
  std::optional<std::string> player_input;
  bool query = false;
  std::optional<std::size_t> finding;
  std::string engine;
  bool no_reduce = false;
  bool fix = false;
  bool needs = false;
  bool no_return = false;
  unsigned threads = 0;
  std::optional<double> seconds;
  std::optional<std::uint64_t> bytes;
  std::string spill_folder;
  std::optional<std::uint64_t> disk_bytes;
  std::optional<std::string> checkpoint;
  double checkpoint_seconds = 60;
  bool audit_all = false;
  bool profile = false;
  bool scaling = false;
  std::optional<std::string> trace;
  std::optional<std::string> output;
  MapRequest map;
  std::string language;
  ForgeOptions forge;
  PlayOptions play;
  simulation::Plan plan;
};

/// The arguments; or an exit code, once help, the version, a manual or an error has been printed.
[[nodiscard]] std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv);

}  // namespace clew::cli
