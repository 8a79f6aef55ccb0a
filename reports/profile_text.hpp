#pragma once

#include <string>

#include "checker/report.hpp"

namespace clew {

/// Where the time, the memory and the states went. Empty unless the profile has its detail.
[[nodiscard]] std::string profile_text(const Profile& profile, bool colour);

}  // namespace clew
