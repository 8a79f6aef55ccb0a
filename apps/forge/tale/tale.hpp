#pragma once

// A world as one web page that plays it. docs/forge.md is the guide.

#include <optional>
#include <string>
#include <string_view>

#include "checker/report.hpp"
#include "worlds/model/world.hpp"

namespace clew::forge {

struct TaleOptions {
  std::optional<std::string> back_link;  ///< Left out of the page unless is_safe_link().
  std::string back_label;
};

/// Whether `link` is relative, or of the scheme http, https or file, so that following it runs no script.
[[nodiscard]] bool is_safe_link(std::string_view link);

/// "can be ruined" if any ending will do and some state can only lose; "might be ruined" if that is not
/// known.
[[nodiscard]] std::string_view ruin_warning(const World& world, const Report& check);

/// `check` is the report on `world`. The same arguments always give the same bytes.
[[nodiscard]] std::string as_tale(const World& world, const Report& check, const TaleOptions& options);

/// About how much memory as_tale() takes.
[[nodiscard]] std::uint64_t bytes_to_forge(const World& world);

}  // namespace clew::forge
