#pragma once

#include <span>
#include <string>
#include <string_view>

#include "checker/report.hpp"

namespace clew {

/// SARIF 2.1.0, within the limits past which GitHub refuses an upload. A world whose exit code is not 0
/// always has a result that is an error. docs/reports.md says what is written.
[[nodiscard]] std::string as_sarif(std::span<const Report> reports, std::string_view version);

}  // namespace clew
