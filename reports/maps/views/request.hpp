#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "checker/request.hpp"
#include "reports/maps/map.hpp"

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

/// For `Request::observer`. The maps that are done stay if the budget runs out.
[[nodiscard]] Observer map_drawer(std::vector<MapRequest> requests);
/// What that drew.
[[nodiscard]] std::vector<Map> maps_of(const Report& report);

}  // namespace clew
