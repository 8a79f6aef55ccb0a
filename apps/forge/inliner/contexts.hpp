#pragma once

// What a browser takes each part of a page for, which decides whether a directive counts there and how what
// it puts there is escaped.

#include <cstddef>
#include <string>
#include <string_view>

#include "apps/forge/html.hpp"
#include "apps/forge/javascript.hpp"

namespace clew::forge {

/// A `script` is JavaScript or JSON, in which the same escapes work.
enum class Context { markup, tag, comment, script, other_script, style, plain_text };

[[nodiscard]] Context context_of(const Piece& piece);
/// These are for a script.
[[nodiscard]] std::string_view type_of(const Piece& piece);
[[nodiscard]] bool is_javascript(const Piece& piece);

/// Where a directive stands.
struct Placement {
  enum class Kind { open, string, comment };

  Kind kind = Kind::open;
  JsonEscapes escapes = {};
};

/// Tells the placements of one stretch of a file, which must be asked for in order.
class PlacementFinder {
 public:
  /// `script` is the scan of `text`, if that is JavaScript.
  PlacementFinder(std::string_view text, Context context, const ScannedScript* script)
      : text_(text), context_(context), script_(script) {}

  [[nodiscard]] Placement at(std::size_t offset);

 private:
  [[nodiscard]] Placement in_script(std::size_t offset) const;
  [[nodiscard]] bool is_in_style_comment(std::size_t offset);

  std::string_view text_;
  Context context_;
  const ScannedScript* script_;
  std::size_t read_ = 0;
  bool is_in_comment_ = false;
};

/// The same JavaScript or JSON, with nothing that would end its element or keep the real end from being seen.
[[nodiscard]] std::string safe_in_script(std::string_view code, Budget& budget);
[[nodiscard]] std::string safe_in_style(std::string_view style);

}  // namespace clew::forge
