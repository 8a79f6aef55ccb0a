#pragma once

#include <deque>
#include <string>
#include <vector>

#include "apps/cli/arguments.hpp"
#include "engine/explicit/external/checkpoint/checkpoint.hpp"
#include "checker/report.hpp"

namespace clew::cli {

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
