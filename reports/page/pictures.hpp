#pragma once

#include <string>
#include <vector>

#include "checker/report.hpp"
#include "reports/maps/map.hpp"
#include "support/budget.hpp"

namespace clew {

/// A report's maps, laid out for a page.
struct Pictures {
  std::vector<Map> maps;
  std::vector<std::string> svgs;  ///< Of the first of them.
  std::string note;               ///< A sentence on why some are missing.
};

/// Runs Graphviz for the report at `position` on a page. If `budget` runs out, that is the report's
/// `stopped_by`. `wanted` is how many maps the check was asked for.
[[nodiscard]] Pictures pictures_of(Report& report, std::size_t position, std::size_t wanted, Budget& budget);

}  // namespace clew
