#pragma once

// Styles, scripts and starter worlds are compiled in, so that the program needs no other file.
// cmake/embed.cmake says which files those are, and defines embedded_files().

#include <map>
#include <string_view>

namespace clew {

/// The text of each file, by its path in the repository.
[[nodiscard]] const std::map<std::string_view, std::string_view>& embedded_files();

[[nodiscard]] inline std::string_view embedded(std::string_view path) { return embedded_files().at(path); }

}  // namespace clew
