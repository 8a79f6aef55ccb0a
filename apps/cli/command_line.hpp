#pragma once

// The program. A command is a row of the table in commands.cpp and a function in commands/, and an option is
// a row of the table in options.cpp. Parsing, --help, the man page and the completions follow from the two
// tables. An `Invocation` gives a command what they all share: the limits, the search, and the guarded write.

namespace clew::cli {

/// Runs clew as the shell would, and gives its exit code.
[[nodiscard]] int run_command_line(int argc, const char* const* argv);

}  // namespace clew::cli
