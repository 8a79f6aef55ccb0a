#include "reports/markup.hpp"

#include "support/text.hpp"

namespace clew {

std::string xml_text(std::string_view text) {
  std::string out;
  // printable() also removes every character that XML forbids.
  for (const char c : printable(text)) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      default: out += c;
    }
  }
  return out;
}

}  // namespace clew
