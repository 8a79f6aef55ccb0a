#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.hpp"
#include "worlds/invariant.hpp"

namespace clew {

/// What `validate` found.
struct Validation {
  std::string world;
  Diagnostics diagnostics;
  std::vector<Invariant> invariants;
};

/// "valid", "invalid" or "inconclusive".
[[nodiscard]] std::string_view label_of(const Validation& validation);

[[nodiscard]] inline Diagnostic stopped_reading(std::string path, const std::string& limit) {
  return file_error(std::move(path), "stopped", "the reading was stopped by: " + limit);
}

/// For a command that searches nothing: 0, or 2 after an error, or 3 if that error is a limit.
[[nodiscard]] int exit_code(const Diagnostics& diagnostics);

}  // namespace clew
