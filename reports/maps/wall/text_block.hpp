#pragma once

// Text whose size is known before Graphviz sets it, so that it can be placed.

#include <string>
#include <string_view>

#include "reports/maps/wall/geometry.hpp"

namespace clew {

[[nodiscard]] constexpr char ascii_upper(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

/// For an HTML-like label, and cut short if it is very long.
[[nodiscard]] std::string label_text(std::string_view text);

inline constexpr std::string_view kSans = "DejaVu Sans,Verdana,sans-serif";
inline constexpr std::string_view kSerif = "DejaVu Serif,Georgia,serif";

struct Type {
  double size = 8;
  std::string_view colour = "#22201c";
  bool is_bold = false;
  bool is_italic = false;
};

/// Close for DejaVu Sans and Verdana, and too much for most other faces.
[[nodiscard]] double width_of(std::string_view text, const Type& type);

/// Lines of text, one under another.
class Lettering {
 public:
  Lettering() = default;
  Lettering(std::string_view text, const Type& type, double width) { add(text, type, width); }

  /// Breaks `text` into lines that are no wider than `width`, unless one word is.
  void add(std::string_view text, const Type& type, double width);

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] Point size() const { return size_; }
  /// A table for an HTML-like label. `align` is "left", "center" or "right".
  [[nodiscard]] std::string markup(std::string_view align = "center", double least_width = 0) const;

 private:
  struct Row {
    std::string markup;
    double height;
  };

  std::vector<Row> rows_;
  Point size_;
};

}  // namespace clew
