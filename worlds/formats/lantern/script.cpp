#include "worlds/formats/lantern/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "support/text.hpp"
#include "worlds/formats/lantern/literal_parser.hpp"

namespace clew::lantern {
namespace {

constexpr std::array kDeclarations{
    "const WORLD =",      "let WORLD =",        "var WORLD =", "export const WORLD =",
    "export let WORLD =", "export var WORLD =", "WORLD ="};
constexpr std::array kExportTargets{
    "module . exports =",   "module . exports . WORLD =", "exports . WORLD =", "window . WORLD =",
    "globalThis . WORLD =", "global . WORLD =",           "self . WORLD =",    "export default"};
constexpr std::array kExportedWorlds{"{ WORLD }", "{ WORLD , }", "{ WORLD : WORLD }", "{ WORLD : WORLD , }",
                                     "WORLD"};
constexpr std::array kHostTestWords{
    "typeof", "module", "exports", "window", "globalThis", "global", "self", "undefined", "null",
    ".",      "!",      "!=",      "!==",    "==",         "===",    "&",    "|"};

class Script {
 public:
  Script(DiagnosticLog& log, Unread& unread) : log_(log), parser_(log, unread) {}

  Node read() && {
    const Span first = parser_.peek().span;
    while (parser_.peek().kind != Token::Kind::end) {
      const Span start = parser_.peek().span;
      if (statement()) continue;
      if (strays_.size() <= DiagnosticLog::kMaxErrors) strays_.push_back(start);
      parser_.skip_code(true);
    }
    parser_.take();
    if (!world_) {
      log_.give_up(strays_.empty() ? first : strays_.front(), "no-world", "the file defines no WORLD",
                   "a Lantern file is 'const WORLD = { ... };', or that object as JSON");
    }
    for (const Span stray : strays_) {
      const std::string_view typed = log_.file().text(stray);
      if (typed == "}" && strays_.size() == 1 && ends_file(stray)) {
        log_.error(stray, "syntax", "this '}' closes nothing");
        continue;
      }
      if (typed == "}" || typed == "]" || typed == ",") {
        log_.give_up(stray, "syntax", fmt::format("'{}' comes after the end of the world", typed),
                     "is there one '}' too many before this?");
      }
      log_.error(stray, "not-data", "this is code, but a world is pure data",
                 "clew never runs JavaScript, so all of the world must be written out in WORLD");
    }
    parser_.refuse_duplicates(*world_);
    return std::move(*world_);
  }

 private:
  template <std::size_t N>
  bool take_any(const std::array<const char*, N>& choices) {
    return std::ranges::any_of(choices, [&](const char* typed) { return parser_.take_if(typed); });
  }

  [[nodiscard]] bool ends_file(Span token) const {
    return log_.file().text().find_first_not_of("; \t\r\n", token.offset + token.length) ==
           std::string_view::npos;
  }

  bool statement() {
    if (parser_.take_if(";") || parser_.take_if("export { WORLD }") ||
        parser_.take_if("export { WORLD , }") || parser_.take_if("export { WORLD as default }")) {
      return true;
    }
    if (parser_.peek().kind == Token::Kind::string && parser_.peek().text == "use strict") {
      parser_.take();
      return true;
    }
    if (world_ && parser_.peek().is("if")) return guarded_export();
    if (world_ && parser_.take_if("Object . freeze ( WORLD )")) {
      is_open_ = false;
      return true;
    }
    if (!world_ && parser_.peek(2).is("=") && parser_.peek(3).is("{") && !parser_.peek(1).is("WORLD")) {
      const Token& name = parser_.peek(1);
      log_.give_up(name.span, "no-world",
                   fmt::format("a tale must be named WORLD, not {}", in_quotes(name.text)));
    }
    if (take_any(kExportTargets)) return (world_ && take_any(kExportedWorlds)) || define();
    if (take_any(kDeclarations)) {
      take_any(kExportTargets);
      is_open_ = parser_.peek().is("{");
      return define();
    }
    if (parser_.peek().is("{") || (!world_ && parser_.peek().is("["))) return define();
    return add_member();
  }

  bool define() {
    const Span at = parser_.peek().span;
    Node value = parser_.value("WORLD");
    if (world_) {
      log_.error(at, "duplicate-key", "the world is defined twice",
                 fmt::format("it was first defined on line {}", log_.file().line_of(world_->span)));
    } else {
      world_ = std::move(value);
    }
    return true;
  }

  // Lantern's own document writes `WORLD.allowSoftlock = true`.
  bool add_member() {
    const bool fits = is_open_ && world_->kind == Node::Kind::object &&
                      parser_.peek(2).kind == Token::Kind::word && parser_.peek(3).is("=");
    if (!fits || !parser_.take_if("WORLD .")) return false;
    const Token key = parser_.take();
    parser_.take();
    Node& member = world_->children.emplace_back(parser_.value(key.text));
    member.key = key.text;
    member.key_span = key.span;
    return true;
  }

  // if (typeof module !== 'undefined' && module.exports) { module.exports = { WORLD }; }
  bool guarded_export() {
    bool more = true;
    while (more && parser_.take_if("if (")) {
      while (parser_.peek().kind == Token::Kind::string || take_any(kHostTestWords)) {
        if (parser_.peek().kind == Token::Kind::string) parser_.take();
      }
      if (!parser_.take_if(")") || !export_block()) return false;
      more = parser_.take_if("else");
    }
    return !more || export_block();
  }

  bool export_block() {
    const bool braced = parser_.take_if("{");
    do {
      if (!take_any(kExportTargets) || !take_any(kExportedWorlds)) return false;
      parser_.take_if(";");
    } while (braced && !parser_.take_if("}"));
    return true;
  }

  DiagnosticLog& log_;
  LiteralParser parser_;
  std::optional<Node> world_;
  bool is_open_ = false;  ///< WORLD names it and it is not frozen, so an assignment would change it.
  std::vector<Span> strays_;
};

}  // namespace

Node find_world(DiagnosticLog& log, Unread& unread) { return Script(log, unread).read(); }

}  // namespace clew::lantern
