#pragma once

#include <span>
#include <string>
#include <string_view>

#include "reports/report.hpp"

namespace clew {

/// SARIF 2.1.0: a result for each finding and diagnostic, with fatal moves as locations and traces as code
/// flows.
[[nodiscard]] std::string as_sarif(std::span<const Report> reports, std::string_view version);

}  // namespace clew
