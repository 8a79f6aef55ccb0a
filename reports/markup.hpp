#pragma once

#include <string>
#include <string_view>

namespace clew {

/// `text` on one line, to go between the tags or the quotes of XML or HTML and stay text.
[[nodiscard]] std::string xml_text(std::string_view text);

}  // namespace clew
