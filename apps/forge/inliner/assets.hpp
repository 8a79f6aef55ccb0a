#pragma once

// What `forge:asset` and `forge:json` take. The kinds and sizes are those of Lantern's own tool.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/source/source_file.hpp"

namespace clew::forge {

/// Of an asset in base64.
inline constexpr std::uint64_t kLargeAssetBytes = std::uint64_t{4} << 20;
inline constexpr std::uint64_t kMostAssetBytes = std::uint64_t{24} << 20;

[[nodiscard]] constexpr std::uint64_t base64_size(std::uint64_t bytes) { return (bytes + 2) / 3 * 4; }

/// The endings that an asset's name may have.
[[nodiscard]] std::vector<std::string> asset_endings();
/// By the end of `path`; empty for any other.
[[nodiscard]] std::string_view media_type_of(std::string_view path);

[[nodiscard]] std::string data_address(std::string_view media_type, std::string_view bytes);

/// The first place where `file` is not JSON, if there is one.
[[nodiscard]] std::optional<Diagnostic> json_error_of(const SourceFile& file);

}  // namespace clew::forge
