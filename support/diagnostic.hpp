#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clew {

/// A place in a file, as people count: lines and characters from 1. Line 0 means the file as a whole.
struct Location {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  /// The line, or a window on it if it is long, in three pieces: before, at and after the place.
  std::string before;
  std::string marked;
  std::string after;
};

enum class Severity { error, warning };

struct Diagnostic {
  Severity severity = Severity::error;
  std::string code;  ///< Stable, for programs.
  std::string message;
  Location location;
  std::string hint;      ///< A next step, such as "did you mean ...?". May be empty.
  bool follows = false;  ///< It is a consequence of another diagnostic.
  std::optional<std::string> pointer = std::nullopt;  ///< The place in a JSON document, by RFC 6901.
};

using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] inline bool has_errors(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::error) return true;
  }
  return false;
}

/// An error about a file as a whole.
[[nodiscard]] inline Diagnostic file_error(std::string file, std::string code, std::string message) {
  Diagnostic error{.code = std::move(code), .message = std::move(message)};
  error.location.file = std::move(file);
  return error;
}

}  // namespace clew
