#pragma once

// The landing page of a folder of tales.

#include <string>
#include <vector>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace clew::forge {

/// One tale. The fields that its page lends are as HTML writes text: "&amp;" stands for "&". Any may be
/// empty.
struct Card {
  std::string path;  ///< Of the page, from the shelf's folder.
  std::string id;
  std::string title;
  std::string byline;
  std::string accent;
  std::string blurb;
  std::string chip;
  bool is_green = false;
};

/// A card for each forged page in `folder`, by file name, for the shelf at `shelf_path`. Only the pages are
/// read. Throws OutOfBudget.
[[nodiscard]] std::vector<Card> cards_of(const std::string& folder, const std::string& shelf_path,
                                         Diagnostics& diagnostics, Budget& budget);

/// The same arguments always give the same bytes.
[[nodiscard]] std::string as_shelf(const std::string& title, const std::vector<Card>& cards);

}  // namespace clew::forge
