#pragma once

#include <span>
#include <string_view>

#include "apps/cli/invocation.hpp"

namespace clew::cli {

struct Command {
  std::string_view name;
  std::string_view summary;
  /// Gives the exit code. Throws OutputError.
  int (*run)(Invocation& run);
  std::string_view examples;  ///< One a line.
  /// Fills in what its options imply. Throws std::invalid_argument if they make no sense together.
  void (*complete)(Arguments& arguments) = nullptr;
};

[[nodiscard]] std::span<const Command> commands();

int run_new(Invocation& run);
int run_check(Invocation& run);
int run_validate(Invocation& run);
int run_solve(Invocation& run);
int run_replay(Invocation& run);
int run_play(Invocation& run);
int run_map(Invocation& run);
int run_profile(Invocation& run);
int run_simulate(Invocation& run);
int run_export(Invocation& run);
int run_forge(Invocation& run);
int run_generate(Invocation& run);

}  // namespace clew::cli
