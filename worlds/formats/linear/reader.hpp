#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "worlds/formats/linear/parse/syntax.hpp"
#include "worlds/model/world.hpp"
#include "worlds/patcher.hpp"
#include "worlds/reading.hpp"

namespace clew::linear {

/// By its look alone.
[[nodiscard]] std::optional<Dialect> dialect_of(std::string_view text);

/// Both may throw Growth and OutOfBudget.
[[nodiscard]] std::optional<World> read(Dialect dialect, SourceFile file, const ReadOptions& options,
                                        Diagnostics& diagnostics);
[[nodiscard]] std::optional<QueryAnswer> answer_query(Dialect dialect, const SourceFile& file,
                                                      const ReadOptions& options, Diagnostics& diagnostics);

[[nodiscard]] std::unique_ptr<Patcher> make_patcher(Dialect dialect, const World& world);

}  // namespace clew::linear
