#pragma once

#include "reports/lists.hpp"

namespace clew {

/// `text` on one line, to go between the tags or the quotes of XML or HTML and stay text.
[[nodiscard]] inline std::string xml_text(std::string_view text) {
  // printable() also removes every character that XML forbids.
  return escaped(printable(text), {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

}  // namespace clew
