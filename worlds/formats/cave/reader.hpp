#pragma once

// Open Adventure's database, with the rules that the game keeps in code.

#include <memory>
#include <optional>
#include <string_view>

#include "support/diagnostic.hpp"
#include "worlds/model/world.hpp"
#include "worlds/patcher.hpp"
#include "worlds/reading.hpp"
#include "worlds/source/source_file.hpp"

namespace clew::cave {

[[nodiscard]] bool claims_path(std::string_view path);
[[nodiscard]] bool claims_text(std::string_view text);

/// Compiles a database, or gives nothing if there is any error.
[[nodiscard]] std::optional<World> read(SourceFile file, const ReadOptions& options,
                                        Diagnostics& diagnostics);

/// It words no change: most of the rules are in the game's code, which an edit to the file cannot reach.
[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const World& world);

}  // namespace clew::cave
