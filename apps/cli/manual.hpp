#pragma once

// The man page and shell completion, made from the parser's own list of options so that they cannot drift.

#include <string>
#include <vector>

namespace clew::cli {

struct OptionHelp {
  std::string name;  ///< "--json", or "WORLD" for an operand.
  std::string short_name;
  std::string value;  ///< Empty for a flag; "FILE"; "a|b" for a choice.
  std::string help;
  bool repeats = false;
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::string examples;  ///< One a line.
  std::vector<OptionHelp> options;
};

[[nodiscard]] std::string man_page(const std::vector<CommandHelp>& commands);
[[nodiscard]] std::string bash_completion(const std::vector<CommandHelp>& commands);
[[nodiscard]] std::string zsh_completion(const std::vector<CommandHelp>& commands);

}  // namespace clew::cli
