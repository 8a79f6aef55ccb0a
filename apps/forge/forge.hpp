#pragma once

// `clew forge` makes three kinds of page: tale/ ships a checked world, inliner/ joins a .src.html with the
// files that it names, and shelf/ lists the pages of a folder. They share the scanners of html.hpp and
// javascript.hpp, and pages.hpp, which knows pages on disk.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/report.hpp"
#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "worlds/model/world.hpp"

namespace clew::forge {

// A world as one web page that plays it. docs/forge.md is the guide.

struct TaleOptions {
  std::optional<std::string> back_link;  ///< Left out of the page unless is_safe_link().
  std::string back_label;
};

/// Whether `link` is relative, or of the scheme http, https or file, so that following it runs no script.
[[nodiscard]] bool is_safe_link(std::string_view link);

/// "can be ruined" if any ending will do and some state can only lose; "might be ruined" if that is not
/// known.
[[nodiscard]] std::string_view ruin_warning(const World& world, const Report& check);

/// `check` is the report on `world`. The same arguments always give the same bytes.
[[nodiscard]] std::string as_tale(const World& world, const Report& check, const TaleOptions& options);

/// About how much memory as_tale() takes.
[[nodiscard]] std::uint64_t bytes_to_forge(const World& world);

// Makes NAME.src.html into one page, by putting each file that it names in place of its directive.
// docs/inliner.md gives the rules.

struct Inlined {
  std::string page;
  std::vector<std::string> includes;  ///< Their paths, each once, in the order of the page.
};

/// Gives nothing if there is any error; `is_strict` makes a large asset one. The page depends on the files'
/// contents, and not on where they are. Throws OutOfBudget.
[[nodiscard]] std::optional<Inlined> inline_source(const std::string& path, bool is_strict,
                                                   Diagnostics& diagnostics, Budget& budget);

// The landing page of a folder of tales.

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

// A site's front page lists its pages in an array named PLACES. Each must record a visit under `ws:seen:ID`
// by itself, or the front page will not know of a visitor who came straight to it.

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
