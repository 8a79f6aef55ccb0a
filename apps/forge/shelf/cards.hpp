#pragma once

#include <string>
#include <vector>

#include "apps/forge/shelf/shelf.hpp"
#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace clew::forge {

/// A card for each forged page in `folder`, by file name, for the shelf at `shelf_path`. Only the pages are
/// read. Throws OutOfBudget.
[[nodiscard]] std::vector<Card> cards_of(const std::string& folder, const std::string& shelf_path,
                                         Diagnostics& diagnostics, Budget& budget);

}  // namespace clew::forge
