#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace clew::cli {

inline constexpr int kRefused = 2;

struct Arguments {
  enum class Command { check, validate, solve, replay, map, profile };

  Command command = Command::check;
  std::vector<std::string> worlds;
  std::string format;
  std::optional<std::string> json;
  std::optional<std::string> moves;  ///< Of `replay`, or of `--after`.
  std::string require;
  std::vector<std::string> win;
  std::vector<std::string> lose;
  std::string engine;
  bool no_reduce = false;
  bool fix = false;
  bool needs = false;
  bool no_return = false;
  unsigned threads = 0;
  std::optional<double> seconds;
  std::optional<std::uint64_t> bytes;
  bool audit_all = false;
  bool profile = false;
  bool scaling = false;
  std::optional<std::string> trace;
  std::string output;
  std::size_t max_nodes = 150;
};

/// The arguments; or an exit code, once help, the version or an error has been printed.
[[nodiscard]] std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv);

}  // namespace clew::cli
