#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "worlds/source/source_file.hpp"

namespace clew::forge {

inline constexpr std::string_view kIncludeDirective = "forge:include";
inline constexpr std::string_view kAssetDirective = "forge:asset";
inline constexpr std::string_view kJsonDirective = "forge:json";

/// `<!-- forge:NAME TARGET -->`, sound or not.
struct Directive {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view name;  ///< With its "forge:".
  std::string_view target;
  bool is_closed = false;  ///< On the line of its name.
  /// With its indentation and its line's end, if it has the line to itself.
  std::optional<Span> line;

  [[nodiscard]] bool is_complete() const { return is_closed && !target.empty(); }
};

/// The directive that the `<!--` at `at` opens, if it opens one. Lines must end in LF.
[[nodiscard]] std::optional<Directive> directive_at(std::string_view text, std::size_t at);

}  // namespace clew::forge
