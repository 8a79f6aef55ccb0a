#pragma once

#include <span>
#include <string>

#include "checker/report.hpp"

namespace clew {

/// JUnit XML: a suite for each world, with a case for each check and one for the verdict.
[[nodiscard]] std::string as_junit(std::span<const Report> reports);

}  // namespace clew
