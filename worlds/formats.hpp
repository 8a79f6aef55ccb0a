#pragma once

// The way into every reader. All of this follows from the table of formats, and names none of them.

#include "worlds/format.hpp"

namespace clew {

/// One that takes no option and has no hook, if there is none of that name.
[[nodiscard]] const Format& format_named(std::string_view name);
[[nodiscard]] inline const Format& format_of(const World& world) { return format_named(world.format); }

/// What `--format` accepts. With `has`, only the formats of which that is true.
[[nodiscard]] std::vector<std::string> format_names(bool (*has)(const Format&) = nullptr);
[[nodiscard]] std::vector<std::string> titles_taking(bool Format::Options::*option);
/// For the help on an argument that is one world, or many.
[[nodiscard]] std::string help_on_worlds(bool are_many);
/// The end of the sentence "A world is ...".
[[nodiscard]] std::string kinds_of_world();

/// Compiles a world, or gives nothing and says why in `diagnostics`. Warnings go there too.
/// Throws Growth and OutOfBudget.
[[nodiscard]] std::optional<World> read_world(const std::string& path, const ReadOptions& options,
                                              Diagnostics& diagnostics);

/// Answers the question that a world's file asks. It fails and throws as read_world() does.
[[nodiscard]] std::optional<QueryAnswer> answer_query(const std::string& path, const ReadOptions& options,
                                                      Diagnostics& diagnostics);

/// The files that would be read for the world at `path`.
[[nodiscard]] std::vector<std::string> files_of_world(const std::string& path);

/// For a world that read_world() gave, which must outlive it.
[[nodiscard]] std::unique_ptr<Patcher> patcher_for(const World& world);

/// Whether `path` is a file that seems to hold a world, sound or not. Output must not replace one.
[[nodiscard]] bool seems_a_world(const std::string& path);

/// The format of the world that some JavaScript seems to hold, or null.
[[nodiscard]] const Format* format_of_script(std::string_view text);

}  // namespace clew
