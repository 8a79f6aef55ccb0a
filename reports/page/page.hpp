#pragma once

#include <span>
#include <string>

#include "reports/report.hpp"

namespace clew {

/// One HTML page that needs no other file and no network. It runs Graphviz for the maps, and without that
/// says what to install in their place.
[[nodiscard]] std::string as_html(std::span<const Report> reports);

/// The part of that page which charts a profile.
[[nodiscard]] std::string profile_html(const Profile& profile);

}  // namespace clew
