#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

/// What follows an option, and where that goes.
struct OptionValue {
  /// `repeated` is one each time that the option is given.
  enum class Count { none, one, repeated, comma_separated };

  std::string name;  ///< "FILE"; "a|b" for a choice; empty for a flag or for an operand that is a path.
  /// Throws std::invalid_argument, which says why, for a text that it does not take.
  std::function<void(const std::string&)> store;
  Count count = Count::one;
  /// If the parser is to read it as a number: the least and the most.
  std::optional<std::pair<std::int64_t, std::int64_t>> range = std::nullopt;
};

/// It names only options of earlier rows.
struct OptionRule {
  bool is_required = false;
  std::string needs;
  std::string excludes;  ///< With spaces between them.
};

struct Option {
  std::string commands;  ///< With spaces between them.
  std::string names;     ///< "--json", "-o,--output", or "WORLD" for an operand.
  OptionValue value;
  std::string help;
  OptionRule rule = {};

  [[nodiscard]] bool is_for(std::string_view command) const {
    return (' ' + commands + ' ').find(' ' + std::string(command) + ' ') != std::string::npos;
  }
  [[nodiscard]] bool is_operand() const { return !names.starts_with('-'); }
  [[nodiscard]] bool repeats() const { return value.count >= OptionValue::Count::repeated; }
};

/// The table, in the order in which each command's help lists them. They store into `arguments`.
[[nodiscard]] std::vector<Option> all_options(Arguments& arguments);

}  // namespace clew::cli
