#pragma once

// The way into every reader. Nothing after this knows a format.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"
#include "worlds/model/world.hpp"
#include "worlds/patcher.hpp"
#include "worlds/reading.hpp"
#include "worlds/source/source_file.hpp"

namespace clew {

/// What `--format` accepts.
[[nodiscard]] std::vector<std::string> format_names();

/// Compiles a world, or gives nothing and says why in `diagnostics`. Warnings go there too.
/// Throws Growth and OutOfBudget.
[[nodiscard]] std::optional<World> read_world(const std::string& path, const ReadOptions& options,
                                              Diagnostics& diagnostics);

/// Runs the `#query` of a Celf program. It fails and throws as read_world() does.
[[nodiscard]] std::optional<QueryAnswer> answer_query(const std::string& path, const ReadOptions& options,
                                                      Diagnostics& diagnostics);

/// The files that would be read for the world at `path`.
[[nodiscard]] std::vector<std::string> files_of_world(const std::string& path);

/// For a model that read_world() gave, which must outlive it.
[[nodiscard]] std::unique_ptr<Patcher> patcher_for(const World& world);

/// Whether `path` is a file that seems to hold a world, sound or not. Output must not replace one.
[[nodiscard]] bool seems_a_world(const std::string& path);

}  // namespace clew
