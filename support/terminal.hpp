#pragma once

// What the process was started with: its environment, and the three standard streams.

#include <cstddef>
#include <string_view>

namespace clew {

/// Empty if it is not set.
[[nodiscard]] std::string_view environment(const char* name);

enum class Stream { input, output, error };

[[nodiscard]] bool is_terminal(Stream stream);
/// From now on, no output goes to one.
void distrust_terminals();
/// Whether it is a terminal that obeys escape sequences.
[[nodiscard]] bool is_capable_terminal(Stream stream);
/// The same, and NO_COLOR does not forbid it.
[[nodiscard]] bool wants_colour(Stream stream);
/// 0 if that is not known.
[[nodiscard]] std::size_t columns_of(Stream stream);

}  // namespace clew
