#include "worlds/formats/lantern/reader.hpp"

#include <utility>

#include "worlds/formats/lantern/tale.hpp"
#include "worlds/source/js_lexer.hpp"

namespace clew::lantern {
namespace {

bool claims_text(std::string_view text) {
  js::Lexer lexer(text);
  bool has_rooms = false;
  bool has_start = false;
  js::Token before;
  for (js::Token token = lexer.next(); token.kind != js::Token::Kind::end;
       before = std::exchange(token, lexer.next())) {
    has_rooms |= before.text == "rooms" && token.is(":");
    has_start |= before.text == "start" && token.is(":");
    if ((has_rooms && has_start) || (before.is("WORLD") && token.is("="))) return true;
  }
  return false;
}

}  // namespace

Format format() {
  return {.name = "lantern",
          .title = "Lantern",
          .noun = "tale",
          .help = "a Lantern tale (.js, .json)",
          .help_for_many = "Lantern tales (.js, .json)",
          .extensions = {".js", ".mjs", ".cjs", ".json"},
          .claims_text = claims_text,
          .read = read_tale,
          .make_patcher = make_patcher,
          .starter = "worlds/formats/lantern/starter/lantern.js",
          .script_variable = "WORLD",
          .codes = {{"not-data", "Code in a world", "A tale is pure data, and clew never runs JavaScript.",
                     "Write the value out."}}};
}

}  // namespace clew::lantern
