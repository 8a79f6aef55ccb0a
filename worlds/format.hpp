#pragma once

// worlds/ turns an author's files into a World. source/ holds files, positions and diagnostics; model/ holds
// the World and says what it means; formats/ holds one folder for each format, and the table that lists them.
//
// A `Format` is all that the rest of clew knows of one. Only its name, a way to tell it and `read` are
// needed. What differs from world to world is data in the World that `read` gives: the names from which facts
// and moves are worded, the checks, and the FrontEnd that parses typed lines.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/model/trace.hpp"
#include "worlds/patcher.hpp"
#include "worlds/reading.hpp"
#include "worlds/source/diagnostic_log.hpp"
#include "worlds/world.hpp"

namespace clew {

/// What a reader is given. After any error, to `log` or to `diagnostics`, its result is thrown away.
struct Reading {
  const ReadOptions& options;
  DiagnosticLog& log;        ///< Holds the world's files, and takes what is wrong in them.
  Diagnostics& diagnostics;  ///< For what has no place in a file, such as a bad option.
  /// Of a folder: the path within it of each file of `log`.
  std::span<const std::string> places;
};

struct Format {
  /// How to find the files of a world that is a folder.
  struct Folder {
    static constexpr std::size_t kMostFiles = 20'000;

    std::string_view main_file;  ///< Every such folder has it, and its path stands for the folder's.
    /// The paths within `folder` to read, in order, with the main file first. It may stop after more than
    /// kMostFiles. With a budget it throws OutOfBudget.
    std::vector<std::string> (*list)(const std::string& folder, Budget* budget);
  };

  /// The ReadOptions that its reader heeds. The others are refused.
  struct Options {
    bool goals = false;  ///< Otherwise they are applied to the world that it gives.
    bool bound = false;
    bool player_input = false;
    bool settings = false;
    bool query = false;
  };

  /// What a report may say about all the diagnostics or findings that have one code.
  struct Code {
    std::string_view code;
    std::string_view summary;
    std::string_view description;
    std::string_view help;
    std::string_view check = {};  ///< The check that it can fail, if any.
  };

  std::string_view name;           ///< As `--format` takes it.
  std::string_view title;          ///< "Lantern"
  std::string_view noun;           ///< For one of its worlds: "tale". Empty if the title is that already.
  std::string_view help;           ///< "a Lantern tale (.js, .json)"
  std::string_view help_for_many;  ///< "Lantern tales (.js, .json)"

  /// A file is of the first format that has its extension or, failing that, claims its text. The first
  /// extension is that of a new world.
  std::vector<std::string_view> extensions;
  /// By its look alone, even if it has mistakes.
  bool (*claims_text)(std::string_view text) = nullptr;
  bool text_outweighs_extension = false;
  std::optional<Folder> folder;

  Options takes;
  /// It need not set the world's `sources` or `format`. It may throw Growth and OutOfBudget.
  World (*read)(const Reading& reading) = nullptr;
  QueryAnswer (*answer_query)(const Reading& reading) = nullptr;
  /// For a world that `read` gave, which must outlive the patcher.
  std::unique_ptr<Patcher> (*make_patcher)(const World& world) = nullptr;
  /// Writes a trace, of a world of any format, in this one's language. `what` is for a comment.
  std::string (*write_trace)(const World& world, const Trace& trace, std::string_view what) = nullptr;

  /// The embedded file or folder that `clew new` copies.
  std::string_view starter;
  /// If a world is a value in JavaScript: the name under which the scripts of a page look for it.
  std::string_view script_variable;
  std::vector<Code> codes;
};

/// The table, in worlds/formats/table.cpp. The first is the format of a new world if none is named.
[[nodiscard]] const std::vector<Format>& formats();

}  // namespace clew
