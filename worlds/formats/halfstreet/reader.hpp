#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"
#include "worlds/model/world.hpp"
#include "worlds/patcher.hpp"
#include "worlds/reading.hpp"

namespace clew::halfstreet {

/// The folder of the vault that `path` names, which is that folder or its game.md; nothing if it is neither.
[[nodiscard]] std::optional<std::string> folder_of(const std::string& path);

/// The paths within `folder` of the files that are read, in order. The first two may be missing. Of a
/// vault with too many files it gives only enough to show that. With a budget it throws OutOfBudget.
[[nodiscard]] std::vector<std::string> files_in(const std::string& folder, Budget* budget = nullptr);

/// Whether those files are few and small enough, and none is a pipe or a device. It opens none of them.
[[nodiscard]] bool can_be_read(const std::string& folder, const std::vector<std::string>& places,
                               Diagnostics& diagnostics);

/// `files` are those at `places`, as files_in() gives them.
[[nodiscard]] std::optional<World> read(std::vector<SourceFile> files, const std::vector<std::string>& places,
                                        const ReadOptions& options, Diagnostics& diagnostics);

[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const World& world);

}  // namespace clew::halfstreet
