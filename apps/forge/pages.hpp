#pragma once

// Forged pages on disk: what they are called, who made them, and whether they are current.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace clew::forge {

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

}  // namespace clew::forge
