#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace clew {

struct MapRequest {
  static constexpr std::size_t kFewestNodes = 6;

  std::string view = "progress";  ///< Or "rooms", "puzzles" or "states".
  std::size_t max_nodes = 150;    ///< At least kFewestNodes.
  /// The rest is for the states view: ids of variables, or the number of a finding, from 1.
  std::vector<std::string> project;
  std::optional<std::size_t> around;
  std::size_t radius = 2;
  bool is_optional = false;  ///< If the answer cannot give this view, that is no error.
};

}  // namespace clew
