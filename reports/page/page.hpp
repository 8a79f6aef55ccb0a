#pragma once

#include <span>
#include <string>
#include <string_view>

#include "checker/report.hpp"
#include "reports/page/pictures.hpp"

namespace clew {

/// One HTML page that needs no other file and no network. `pictures` are those of each report.
[[nodiscard]] std::string as_html(std::span<const Report> reports, std::span<const Pictures> pictures);

/// A page in that style, which may ask for nothing. `title` is text; the rest is taken as it is.
[[nodiscard]] std::string whole_page(std::string_view title, std::string_view body,
                                     std::string_view more_style, std::string_view script);

/// The part of that page which charts a profile.
[[nodiscard]] std::string profile_html(const Profile& profile);

}  // namespace clew
