#pragma once

// Lantern tales, from JavaScript or JSON. docs/lantern.md gives the format and its rules.

#include <optional>
#include <string_view>

#include "support/diagnostic.hpp"
#include "worlds/model/world.hpp"
#include "worlds/reading.hpp"
#include "worlds/source/source_file.hpp"

namespace clew::lantern {

[[nodiscard]] bool claims_path(std::string_view path);
[[nodiscard]] bool claims_text(std::string_view text);

/// Compiles a tale, or gives nothing if there is any error. It never runs the file.
[[nodiscard]] std::optional<World> read(SourceFile file, const ReadOptions& options,
                                        Diagnostics& diagnostics);

}  // namespace clew::lantern
