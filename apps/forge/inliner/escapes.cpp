#include "apps/forge/inliner/escapes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/forge/html.hpp"
#include "apps/forge/javascript.hpp"

namespace clew::forge {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

std::string_view specials_of(JsonPlace place) {
  switch (place) {
    case JsonPlace::script_string: return "\\'\"\n";
    case JsonPlace::script_template: return "\\`$";
    case JsonPlace::raw_template: return "`$";
    case JsonPlace::text: return "&<>";
    case JsonPlace::attribute: return "&<>'\" \t\n";
    case JsonPlace::other_script: return "<";
    case JsonPlace::code: break;
  }
  return "";
}

}  // namespace

std::string safe_in_script(std::string_view code, Budget& budget) {
  const std::size_t comment = code.find("<!--");
  std::size_t closing = find_tag(code, "</script");
  std::size_t opening = find_tag(code, "<script", comment);
  const ScannedScript script = scan_script(closing == kNone ? "" : code, budget);
  std::string safe;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = std::min(opening, closing)) != kNone;) {
    safe += code.substr(done, at + 1 - done);
    if (at == opening) {
      safe += fmt::format("\\u{:04x}", static_cast<int>(code[at + 1]));
      done = at + 2;
      opening = find_tag(code, "<script", done);
    } else {
      const ScriptToken* token = script.token_at(at);
      const bool compares = token != nullptr && token->kind == ScriptToken::Kind::symbol;
      safe += compares ? ' ' : '\\';
      done = at + 1;
      closing = find_tag(code, "</script", done);
    }
  }
  return safe.append(code.substr(done));
}

std::string safe_in_style(std::string_view style) {
  std::string safe;
  for (std::size_t at = 0; (at = find_tag(style, "</style")) != kNone; style.remove_prefix(at + 1))
    safe.append(style.substr(0, at)).append("<\\");
  return safe.append(style);
}

std::string json_for(JsonPlace place, std::string_view json) {
  std::string spelt;
  for (std::size_t at = 0; (at = json.find_first_of(specials_of(place))) != kNone;
       json.remove_prefix(at + 1)) {
    spelt += json.substr(0, at);
    const char c = json[at];
    if (place == JsonPlace::text || place == JsonPlace::attribute) {
      spelt += fmt::format("&#{};", static_cast<int>(c));
    } else if (place == JsonPlace::script_string || place == JsonPlace::script_template) {
      spelt += {'\\', c == '\n' ? 'n' : c};
    } else {
      // The place has no escapes, but such a character can only be in a string, and there JSON has its own.
      spelt += fmt::format("\\u{:04x}", static_cast<int>(c));
    }
  }
  return spelt.append(json);
}

}  // namespace clew::forge
