#pragma once

#include <optional>
#include <string>

namespace CLI {
class App;
}

namespace clew::cli {

struct Arguments;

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

/// The operands, examples and own options of `clew forge`.
void add_forge_options(CLI::App& app, Arguments& arguments);

}  // namespace clew::cli
