#pragma once

// Living Dungeon scenarios. docs/dungeon.md gives the format and its rules.

#include <memory>
#include <optional>
#include <string_view>

#include "support/diagnostic.hpp"
#include "worlds/model/world.hpp"
#include "worlds/patcher.hpp"
#include "worlds/reading.hpp"
#include "worlds/source/source_file.hpp"

namespace clew::dungeon {

/// Whether it has several of a scenario's sections, even if others are missing or its syntax is broken.
[[nodiscard]] bool claims_text(std::string_view text);

/// Compiles a scenario, or gives nothing if there is any error.
[[nodiscard]] std::optional<World> read(SourceFile file, const ReadOptions& options,
                                        Diagnostics& diagnostics);

/// It words no change: the model is an abstraction, and a fix belongs in the rules text.
[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const World& world);

}  // namespace clew::dungeon
