#include "worlds/formats/lantern/literal_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>

#include "support/text.hpp"
#include "worlds/source/js_lexer.hpp"
#include "worlds/source/words.hpp"

namespace clew::lantern {
namespace {

using js::Token;
using Kind = Token::Kind;

constexpr std::size_t kMaxNesting = 64;
constexpr std::size_t kMaxValues = 4'000'000;

bool is_opener(const Token& token) { return token.is("{") || token.is("[") || token.is("("); }
bool is_closer(const Token& token) { return token.is("}") || token.is("]") || token.is(")"); }
bool ends_value(const Token& token) {
  return token.kind == Kind::end || is_closer(token) || token.is(",") || token.is(";");
}

bool spells_number(std::string text) {
  std::erase(text, '_');
  const char* const end = text.data() + text.size();
  const std::size_t prefix =
      text.size() > 2 && text[0] == '0' ? std::string_view("box").find(ascii_lower(text[1])) : 3;
  constexpr std::array kBases{2, 8, 16};
  std::uint64_t whole = 0;
  double real = 0;
  return (prefix < kBases.size() ? std::from_chars(text.data() + 2, end, whole, kBases[prefix])
                                 : std::from_chars(text.data(), end, real))
             .ptr == end;
}

std::string shown(const Token& token) {
  return token.kind == Kind::end ? "the end of the file" : in_quotes(token.text);
}

/// Parses JavaScript's literals, of which JSON is a part, and carries on after a mistake where it can.
///
/// It is written by hand because no packaged parser gives positions and recovers without running code.
class LiteralParser {
 public:
  /// Starts at `offset` in the file. Any call may throw OutOfBudget.
  LiteralParser(DiagnosticLog& log, Unread& unread, std::size_t offset = 0)
      : log_(log), unread_(unread), lexer_(log, offset) {}

  /// Parses one value. `owner` is the key that it belongs to, for messages.
  [[nodiscard]] Node value(std::string_view owner) {
    if (++depth_ > kMaxNesting)
      log_.give_up(peek().span, "too-deep", fmt::format("values are nested more than {} deep", kMaxNesting));
    log_.limit(++values_, kMaxValues, peek().span, "the file holds more than {} values");
    Node node = operand(owner);
    while (node.kind == Node::Kind::string && take_if("+")) {
      const Node piece = operand(owner);
      if (piece.kind != Node::Kind::string && piece.kind != Node::Kind::broken) {
        log_.error(piece.span, "not-data", "only strings can be joined with +");
      }
      node.kind = piece.kind == Node::Kind::string ? node.kind : Node::Kind::broken;
      node.text += piece.text;
      node.span.length = last_.offset + last_.length - node.span.offset;
    }
    // Any other operator would compute something. A brace or a colon is rather a slip, and left to the
    // caller.
    const Token& next = peek();
    if (next.kind == Kind::symbol && !ends_value(next) && !next.is("{") && !next.is(":")) {
      if (node.kind == Node::Kind::broken) {
        skip_code(false);
      } else {
        unread_.add(node);
        node = refuse_code(owner);
      }
    }
    --depth_;
    return node;
  }

  /// Parses `key: value`, or gives nothing after an error.
  [[nodiscard]] std::optional<Node> member() {
    Span key_span = peek().span;
    auto name = key();
    if (!name) return std::nullopt;

    // An id such as brass-key, typed without its quotes, is read as it was meant.
    if ((peek().is("-") || peek().kind == Kind::word) && !peek().starts_line) {
      std::size_t count = 0;
      while (count < 16 &&
             (peek(count).is("-") || peek(count).kind == Kind::word || peek(count).kind == Kind::number)) {
        ++count;
      }
      if (peek(count).is(":")) {
        for (; count > 0; --count) take();
        key_span.length = last_.offset + last_.length - key_span.offset;
        name = log_.file().text(key_span);
        log_.error(key_span, "syntax", fmt::format("the key {} needs quotes", *name),
                   fmt::format("did you mean {}?", in_quotes(*name)));
      }
    }

    Node node{.span = key_span};
    if (take_if(":")) {
      node = value(*name);
    } else if (peek().is("(")) {
      node = refuse_code(*name);
    } else if (peek().kind != Kind::end) {
      log_.error(peek().span, "syntax", fmt::format("expected ':' after {}", in_quotes(*name)));
      if (take_if("=") || !ends_value(peek())) node = value(*name);
    }
    node.key = std::move(*name);
    node.key_span = key_span;
    return node;
  }

  /// Removes, with an error, each member of `object` whose key came before.
  void refuse_duplicates(Node& object) {
    if (object.children.size() < 2) return;
    std::unordered_map<std::string_view, Span> firsts;
    std::vector<bool> repeats;
    for (const Node& child : object.children) {
      if (repeats.size() % 1024 == 1023) log_.heed_limits();
      const auto [first, is_new] = firsts.try_emplace(child.key, child.key_span);
      repeats.push_back(!is_new);
      if (is_new) continue;
      unread_.add(child);
      log_.error(child.key_span, "duplicate-key", fmt::format("the key {} is repeated", in_quotes(child.key)),
                 fmt::format("JavaScript would silently drop the one on line {}",
                             log_.file().line_of(first->second)));
    }
    if (firsts.size() == repeats.size()) return;
    std::erase_if(object.children, [&](const Node& child) {
      return repeats[static_cast<std::size_t>(&child - object.children.data())];
    });
  }

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) {
    while (ahead_.size() <= ahead) ahead_.push_back(lexer_.next());
    return ahead_[ahead];
  }

  /// Consumes a token, reporting its flaw.
  Token take() {
    if (const Token::Flaw& flaw = peek().flaw; !flaw.message.empty()) {
      if (flaw.runs_away) log_.give_up(flaw.at, "syntax", flaw.message, flaw.hint);
      log_.error(flaw.at, flaw.is_code ? "not-data" : "syntax", flaw.message, flaw.hint);
    }
    Token token = std::move(ahead_.front());
    ahead_.pop_front();
    if (token.kind != Kind::end) last_ = token.span;
    return token;
  }

  /// Consumes the tokens `typed`, which spaces separate, if all of them come next.
  bool take_if(std::string_view typed) {
    std::size_t count = 0;
    for (; !typed.empty(); ++count) {
      const std::string_view word = typed.substr(0, typed.find(' '));
      if (!peek(count).is(word)) return false;
      typed.remove_prefix(std::min(word.size() + 1, typed.size()));
    }
    for (; count > 0; --count) take();
    return true;
  }

  /// Consumes code without remark, up to the end of its value or, with `to_line_end`, of its line.
  void skip_code(bool to_line_end) {
    bool first = true;
    for (std::size_t depth = 0; peek().kind != Kind::end; ahead_.pop_front(), first = false) {
      const Token& token = peek();
      const bool over = to_line_end ? !first && (token.starts_line || token.is(";")) : ends_value(token);
      if (depth == 0 && over) return;
      if (is_opener(token)) ++depth;
      if (is_closer(token) && depth > 0) --depth;
      if (token.kind == Kind::string) unread_.strings.insert(token.text);
      last_ = token.span;
    }
  }

 private:
  Node operand(std::string_view owner) {
    const Token& next = peek();
    Node node{.span = next.span};
    if (next.is("{") || next.is("[")) return container(owner);
    if (next.kind == Kind::string) {
      node.kind = next.flaw.message.empty() ? Node::Kind::string : Node::Kind::broken;
      node.text = take().text;
    } else if (next.kind == Kind::number || (next.is("-") && peek(1).kind == Kind::number)) {
      take_if("-");
      node.text = take().text;
      if (spells_number(node.text)) {
        node.kind = Node::Kind::number;
      } else {
        log_.error(last_, "syntax", fmt::format("{} is not a number", in_quotes(node.text)),
                   "put text in quotes");
      }
    } else if (next.is("true") || next.is("false") || next.is("null") || next.is("undefined")) {
      node.kind = next.is("true") || next.is("false") ? Node::Kind::boolean : Node::Kind::null;
      node.truth = take().is("true");
    } else if (take_if("Object . freeze (") ||
               ((peek(1).kind == Kind::string || peek(1).is("{")) && take_if("("))) {
      node = value(owner);
      if (!take_if(")")) log_.give_up(peek().span, "syntax", "expected ')' before " + shown(peek()));
    } else if (ends_value(next)) {
      // At the end of the file, the enclosing bracket has a better message.
      if (next.kind != Kind::end || depth_ == 1) {
        log_.error(next.span, "syntax", fmt::format("{} has no value", in_quotes(owner)));
      }
    } else {
      return refuse_code(owner);
    }
    return node;
  }

  Node container(std::string_view owner) {
    const Token opener = take();
    const bool is_object = opener.is("{");
    const std::string_view closer = is_object ? "}" : "]";
    Node node{.kind = is_object ? Node::Kind::object : Node::Kind::array, .span = opener.span};
    while (!closes(opener, closer)) {
      if (peek().is(",") || peek().is(";")) {
        const Token stray = take();
        log_.error(stray.span, "syntax", fmt::format("there is nothing before this {}", shown(stray)));
        continue;
      }
      node.has_gaps = node.has_gaps || peek().is("...") || (is_object && peek().is("["));
      // Growing copies the whole list at once.
      if (node.children.size() == node.children.capacity())
        log_.heed_limits(node.children.size() * sizeof(Node));
      if (auto child = is_object ? member() : value(owner)) node.children.push_back(std::move(*child));
      separator(closer);
    }
    if (is_object) refuse_duplicates(node);
    return node;
  }

  Node refuse_code(std::string_view owner) {
    const Token& first = peek();
    Node broken{.span = first.span};
    const bool is_function =
        first.is("function") || first.is("async") || first.is("=>") || first.is("(") || peek(1).is("=>");
    if (is_function) {
      log_.error(first.span, "not-data",
                 fmt::format("{} is a function, but a world is pure data", in_quotes(owner)),
                 "say what it does with 'if', 'do' and 'say'");
    } else if (first.kind == Kind::word && ends_value(peek(1))) {
      if (peek(1).kind != Kind::end) {
        const std::string guess = did_you_mean(first.text, {"true", "false"});
        log_.error(
            first.span, "not-data", fmt::format("{} is a name, but a world is pure data", shown(first)),
            guess.empty() ? fmt::format("did you mean the string {}, in quotes?", shown(first)) : guess);
      }
      unread_.strings.insert(first.text);
    } else {
      log_.error(first.span, "not-data",
                 fmt::format("{} is computed here, but a world is pure data", in_quotes(owner)),
                 "write the value out");
    }
    skip_code(false);
    return broken;
  }

  std::optional<std::string> key() {
    const Token& next = peek();
    const bool is_integer = next.kind == Kind::number && next.text.size() < 16 && is_digits(next.text) &&
                            (next.text[0] != '0' || next.text.size() == 1);
    if (next.kind == Kind::string || next.kind == Kind::word || is_integer) {
      if (next.text == "__proto__") {
        log_.error(next.span, "not-data", "JavaScript does not treat '__proto__' as a key");
      }
      return take().text;
    }
    if (next.is("...") || next.is("[")) {
      log_.error(next.span, "not-data", "keys are computed here, but a world is pure data", "write them out");
    } else if (peek(1).kind != Kind::end) {
      log_.error(next.span, "syntax", "expected a key, but found " + shown(next),
                 next.kind == Kind::number ? "put it in quotes" : "");
    }
    skip_code(false);
    return std::nullopt;
  }

  bool closes(const Token& opener, std::string_view closer) {
    const Token& next = peek();
    if (next.is(closer)) {
      note_indentation(opener, take());
      return true;
    }
    const bool at_end = next.kind == Kind::end;
    if (!at_end && !is_closer(next) && !(next.is(";") && !peek(2).is(":") && !peek(1).is(closer)))
      return false;

    const Token found = take();
    const SourceFile& file = log_.file();
    const std::string open = fmt::format("the {} on line {}", shown(opener), file.line_of(opener.span));
    std::string hint = at_end ? "is the file cut short?" : "";
    if (suspect_) {
      hint = fmt::format("by its indentation, the bracket on line {} lacks its partner",
                         file.line_of(*suspect_));
    }
    log_.give_up(last_, "syntax",
                 at_end ? fmt::format("the file ends before {} is closed", open)
                        : fmt::format("expected '{}' to close {}, but found {}", closer, open, shown(found)),
                 hint);
  }

  void separator(std::string_view closer) {
    const Token& next = peek();
    if (take_if(",") || is_closer(next) || next.kind == Kind::end) return;
    if (next.is(";")) {
      if (peek(2).is(":") || peek(1).is(closer)) {
        log_.error(take().span, "syntax", "expected ',' but found ';'");
      }
    } else if (next.is(":")) {
      log_.error(take().span, "syntax", "this ':' is out of place", "is a '{' missing, or a value?");
      skip_code(false);
      take_if(",");
    } else if (!next.flaw.runs_away) {
      log_.error(next.span, "syntax", fmt::format("expected ',' before {}", shown(next)),
                 next.kind == Kind::string && !peek(1).is(":") && closer == "}"
                     ? "to join two strings, put + between them"
                     : "");
      if (closer == "}" && !peek(1).is(":")) {
        skip_code(false);
        take_if(",");
      }
    }
  }

  void note_indentation(const Token& opener, const Token& closer) {
    if (suspect_ || !closer.starts_line) return;
    const SourceFile& file = log_.file();
    const auto indentation = [&](const Token& token) {
      return file.text(file.line(file.line_of(token.span))).find_first_not_of(" \t");
    };
    // A bracket that starts by sharing its line is often closed further left, so only lone ones count.
    const Span line = file.line(file.line_of(opener.span));
    const bool ends_line = opener.span.offset + 1 == line.offset + line.length;
    if (ends_line && indentation(closer) < indentation(opener)) suspect_ = opener.span;
  }

  DiagnosticLog& log_;
  Unread& unread_;
  js::Lexer lexer_;
  std::deque<Token> ahead_;
  Span last_;
  std::size_t depth_ = 0;
  std::size_t values_ = 0;
  /// The first bracket whose partner is indented less than it is: the likely one to lack its own.
  std::optional<Span> suspect_;
};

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

/// Reads the statements around the literal that is the world.
class Script {
 public:
  Script(DiagnosticLog& log, Unread& unread) : log_(log), parser_(log, unread) {}

  Node read() && {
    const Span first = parser_.peek().span;
    while (parser_.peek().kind != Kind::end) {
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
      if (typed == "}" && strays_.size() == 1 &&
          log_.file().text().find_first_not_of("; \t\r\n", stray.offset + 1) == std::string_view::npos) {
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
  bool take_any(std::span<const char* const> choices) {
    return std::ranges::any_of(choices, [&](const char* typed) { return parser_.take_if(typed); });
  }

  bool statement() {
    if (take_any(std::array{";", "export { WORLD }", "export { WORLD , }", "export { WORLD as default }"}))
      return true;
    if (parser_.peek().kind == Kind::string && parser_.peek().text == "use strict") {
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
    const bool fits = is_open_ && world_->kind == Node::Kind::object && parser_.peek(2).kind == Kind::word &&
                      parser_.peek(3).is("=");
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
      while (parser_.peek().kind == Kind::string || take_any(kHostTestWords)) {
        if (parser_.peek().kind == Kind::string) parser_.take();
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

Node member_at(const SourceFile& file, std::size_t offset) {
  DiagnosticLog log(file);
  Unread unread;
  return LiteralParser(log, unread, offset).member().value_or(Node{});
}

}  // namespace clew::lantern
