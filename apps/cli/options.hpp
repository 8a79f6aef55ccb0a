#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "apps/cli/arguments.hpp"

namespace clew::cli {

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

/// Gives an exit code if the run is over, since help, the version or an error has been printed.
[[nodiscard]] std::optional<int> parse_arguments(std::span<const char* const> words, Arguments& arguments);

}  // namespace clew::cli
