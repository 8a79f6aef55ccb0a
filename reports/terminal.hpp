#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/diagnostic.hpp"

namespace clew {

enum class Tone { plain, strong, faint, good, bad, wary };

/// Builds text for a terminal. All that is added goes through printable(), so a world cannot steer it.
class Terminal {
 public:
  explicit Terminal(bool colour) : colour_(colour) {}

  Terminal& add(std::string_view text, Tone tone = Tone::plain);
  /// Adds `text`, breaking it at spaces. Further lines start below the first.
  Terminal& wrap(std::string_view text, Tone tone = Tone::plain);
  /// Adds spaces up to `column`, and at least one unless the line is empty.
  Terminal& pad(std::size_t column);
  Terminal& end_line();

  /// The source line with its number, and a mark below the place.
  Terminal& quote(const Location& location, Tone tone);
  Terminal& add(const Diagnostic& diagnostic);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  bool colour_;
  std::string text_;
  std::size_t column_ = 0;
};

/// "tale.js:12", or "tale.js:12:5".
[[nodiscard]] std::string file_and_line(const Location& location, bool with_column = false);
/// "text (tale.js:12)", or only the text if there is no line.
[[nodiscard]] std::string with_place(const std::string& text, const Location& location);
/// Its message and its hint in one sentence.
[[nodiscard]] std::string with_hint(const Diagnostic& diagnostic);

}  // namespace clew
