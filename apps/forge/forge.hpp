#pragma once

// `clew forge` makes three kinds of page: tale/ ships a checked world, inliner/ joins a .src.html with the
// files that it names, and shelf/ lists the pages of a folder. They share the scanners of html.hpp and
// javascript.hpp, and pages.cpp, which knows pages on disk.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/report.hpp"
#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "worlds/world.hpp"

namespace clew::forge {

// Forged pages on disk: what they are called, who made them, and whether they are current.

/// Whether `path` ends in ".src.html".
[[nodiscard]] bool is_source(std::string_view path);

/// NAME.html, beside a source or a world, which may be a folder.
[[nodiscard]] std::string page_path_of(const std::string& input);

/// Every source under `root`, sorted. It skips node_modules, .git and links to folders.
/// Throws OutOfBudget.
[[nodiscard]] std::vector<std::string> sources_under(const std::string& root, Diagnostics& diagnostics,
                                                     Budget& budget);

/// The way from the current folder up to the nearest that has a `.git`; or ".", if none has.
[[nodiscard]] std::string git_root();

/// The names in `folder`, sorted.
[[nodiscard]] std::vector<std::string> names_in(const std::string& folder, Diagnostics& diagnostics);

/// The path of `name` in `folder`, without a leading "./".
[[nodiscard]] std::string path_in(const std::string& folder, const std::string& name);

/// With LF for every line ending, and no byte-order mark.
[[nodiscard]] std::string with_plain_lines(std::string_view text);

/// The first bytes of a regular file; nothing if it cannot be read.
[[nodiscard]] std::optional<std::string> read_bytes_of(const std::string& path, std::size_t most);

/// The text of a regular file, with plain lines; nothing if it cannot be read.
[[nodiscard]] std::optional<std::string> read_page(const std::string& path);

enum class PageKind { hand_written, tale, inlined, shelf };

[[nodiscard]] PageKind kind_of_page(std::string_view page);

/// An error at the first place where the file at `path` differs from `fresh`, if it does.
[[nodiscard]] std::optional<Diagnostic> drift_of(const std::string& path, std::string_view fresh);

// A world as one web page that plays it. docs/tasks/publish.md is the guide.

/// Whether `link` is relative, or of the scheme http, https or file, so that following it runs no script.
[[nodiscard]] bool is_safe_link(std::string_view link);

/// "can be ruined" if any ending will do and some state can only lose; "might be ruined" if that is not
/// known.
[[nodiscard]] std::string_view ruin_warning(const World& world, const Report& check);

/// `check` is the report on `world`. `back_link` is left out unless it is safe. The same arguments always
/// give the same bytes.
[[nodiscard]] std::string as_tale(const World& world, const Report& check,
                                  const std::optional<std::string>& back_link, const std::string& back_label);

/// About how much memory as_tale() takes.
[[nodiscard]] std::uint64_t bytes_to_forge(const World& world);

// Makes NAME.src.html into one page, by putting each file that it names in place of its directive.
// docs/reference/inliner.md gives the rules.

struct Inlined {
  std::string page;
  std::vector<std::string> includes;  ///< Their paths, each once, in the order of the page.
};

/// Gives nothing if there is any error; `is_strict` makes a large asset one. The page depends on the files'
/// contents, and not on where they are. Throws OutOfBudget.
[[nodiscard]] std::optional<Inlined> inline_source(const std::string& path, bool is_strict,
                                                   Diagnostics& diagnostics, Budget& budget);

// The landing page of a folder of tales.

struct Shelf {
  std::string page;
  std::size_t tales = 0;
};

/// With a card for each forged page in `folder`, by file name, to be written to `path`. Only those pages are
/// read, and the same ones give the same bytes. Throws OutOfBudget.
[[nodiscard]] Shelf make_shelf(const std::string& title, const std::string& folder, const std::string& path,
                               Diagnostics& diagnostics, Budget& budget);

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
