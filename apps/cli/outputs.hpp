#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "apps/cli/arguments.hpp"
#include "checker/report.hpp"
#include "engine/explicit/external/checkpoint/checkpoint.hpp"

namespace clew::cli {

/// Of what writing to `path` would replace. Line endings, indentation and a byte-order mark do not count.
[[nodiscard]] OutputKind kind_of_output(const std::string& path);

/// Such as "a map".
[[nodiscard]] const char* name_of(OutputKind kind);

/// Throws OutputError unless every file that `arguments` names can be written without harm, so that a long
/// run is not wasted. An output replaces only an empty file, or one of its own kind that is no input.
void require_safe_outputs(const Arguments& arguments);
/// The same for one file.
void require_safe_output(const std::string& path, OutputKind kind, const Arguments& arguments);

/// Whether one of those is standard output, which must then hold nothing else.
[[nodiscard]] bool claims_standard_output(const Arguments& arguments);

struct Output {
  OutputKind kind;
  std::function<std::string()> make;
};

/// Makes and writes those that `arguments` asks for, if all of its outputs are still safe: the user may have
/// made a file of one of their names meanwhile. Throws OutputError.
void write_outputs(const Arguments& arguments, std::initializer_list<Output> outputs);

/// The folder that --checkpoint names, and that of each world.
[[nodiscard]] std::vector<std::string> checkpoint_folders(const Arguments& arguments);

/// What --checkpoint asks for, for each world of a command in turn.
class Checkpoints {
 public:
  explicit Checkpoints(const Arguments& arguments) : arguments_(arguments) {}

  /// For the next world; null if none is wanted.
  [[nodiscard]] Checkpoint* begin(const std::string& world);
  void end(const Report& report);
  /// Once all output is written, removes those whose searches need not go on.
  void discard_spent();

 private:
  const Arguments& arguments_;
  std::deque<Checkpoint> all_;
  std::vector<Checkpoint*> spent_;
  bool makes_folder_ = false;  ///< The one that holds those of several worlds.
};

}  // namespace clew::cli
