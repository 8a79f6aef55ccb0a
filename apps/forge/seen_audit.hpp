#pragma once

// A site's front page lists its pages in an array named PLACES. Each must record a visit under `ws:seen:ID`
// by itself, or the front page will not know of a visitor who came straight to it.

#include <string>
#include <vector>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace clew::forge {

struct AuditedPlace {
  std::string id;
  std::string page;  ///< As the front page names it.
  Location location;
  std::string fault;  ///< Empty if the page records its visits.
};

/// The places of `root`/index.src.html that are on the site; none if `diagnostics` gains an error. Throws
/// OutOfBudget.
[[nodiscard]] std::vector<AuditedPlace> audit_seen(const std::string& root, Diagnostics& diagnostics,
                                                   Budget& budget);

}  // namespace clew::forge
