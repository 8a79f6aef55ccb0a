#include "worlds/formats/lantern/literal_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <unordered_map>

#include "support/text.hpp"

namespace clew::lantern {
namespace {

using Kind = Token::Kind;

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

}  // namespace

LiteralParser::LiteralParser(DiagnosticLog& log, Unread& unread, std::size_t offset)
    : log_(log), unread_(unread), lexer_(log, offset) {}

const Token& LiteralParser::peek(std::size_t ahead) {
  while (ahead_.size() <= ahead) ahead_.push_back(lexer_.next());
  return ahead_[ahead];
}

Token LiteralParser::take() {
  if (const Token::Flaw& flaw = peek().flaw; !flaw.message.empty()) {
    if (flaw.runs_away) log_.give_up(flaw.at, "syntax", flaw.message, flaw.hint);
    log_.error(flaw.at, flaw.is_code ? "not-data" : "syntax", flaw.message, flaw.hint);
  }
  Token token = std::move(ahead_.front());
  ahead_.pop_front();
  if (token.kind != Kind::end) last_ = token.span;
  return token;
}

bool LiteralParser::take_if(std::string_view typed) {
  std::size_t count = 0;
  for (; !typed.empty(); ++count) {
    const std::string_view word = typed.substr(0, typed.find(' '));
    if (!peek(count).is(word)) return false;
    typed.remove_prefix(std::min(word.size() + 1, typed.size()));
  }
  for (; count > 0; --count) take();
  return true;
}

void LiteralParser::skip_code(bool to_line_end) {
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

Node LiteralParser::value(std::string_view owner) {
  if (++depth_ > kMaxNesting) {
    log_.give_up(peek().span, "too-deep", fmt::format("values are nested more than {} deep", kMaxNesting));
  }
  if (++values_ > kMaxValues) {
    log_.give_up(peek().span, "too-large", "the file holds more than " + counted(kMaxValues, "value"));
  }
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
  // Any other operator would compute something. A brace or a colon is rather a slip, and left to the caller.
  const Token& next = peek();
  if (next.kind == Kind::symbol && !ends_value(next) && !next.is("{") && !next.is(":")) {
    if (node.kind == Node::Kind::broken) skip_code(false);
    if (node.kind != Node::Kind::broken) {
      unread_.add(node);
      node = refuse_code(owner);
    }
  }
  --depth_;
  return node;
}

Node LiteralParser::operand(std::string_view owner) {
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

Node LiteralParser::refuse_code(std::string_view owner) {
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
      log_.error(first.span, "not-data", fmt::format("{} is a name, but a world is pure data", shown(first)),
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

Node LiteralParser::container(std::string_view owner) {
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

bool LiteralParser::closes(const Token& opener, std::string_view closer) {
  const Token& next = peek();
  if (next.is(closer)) {
    note_indentation(opener, take());
    return true;
  }
  const bool at_end = next.kind == Kind::end;
  if (!at_end && !is_closer(next) && !(next.is(";") && !peek(2).is(":") && !peek(1).is(closer))) return false;

  const Token found = take();
  const SourceFile& file = log_.file();
  const std::string open = fmt::format("the {} on line {}", shown(opener), file.line_of(opener.span));
  std::string hint = at_end ? "is the file cut short?" : "";
  if (suspect_) {
    hint =
        fmt::format("by its indentation, the bracket on line {} lacks its partner", file.line_of(*suspect_));
  }
  log_.give_up(last_, "syntax",
               at_end ? fmt::format("the file ends before {} is closed", open)
                      : fmt::format("expected '{}' to close {}, but found {}", closer, open, shown(found)),
               hint);
}

void LiteralParser::note_indentation(const Token& opener, const Token& closer) {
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

void LiteralParser::separator(std::string_view closer) {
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

std::optional<std::string> LiteralParser::key() {
  const Token& next = peek();
  const bool is_integer = next.kind == Kind::number && next.text.size() < 16 &&
                          next.text.find_first_not_of("0123456789") == std::string::npos &&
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

std::optional<Node> LiteralParser::member() {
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

void LiteralParser::refuse_duplicates(Node& object) {
  if (object.children.size() < 2) return;
  std::unordered_map<std::string_view, Span> firsts;
  std::vector<bool> repeats;
  for (const Node& child : object.children) {
    if (repeats.size() % 1024 == 1023) log_.heed_limits();
    const auto [first, is_new] = firsts.try_emplace(child.key, child.key_span);
    repeats.push_back(!is_new);
    if (is_new) continue;
    unread_.add(child);
    log_.error(
        child.key_span, "duplicate-key", fmt::format("the key {} is repeated", in_quotes(child.key)),
        fmt::format("JavaScript would silently drop the one on line {}", log_.file().line_of(first->second)));
  }
  if (firsts.size() == repeats.size()) return;
  std::erase_if(object.children, [&](const Node& child) {
    return repeats[static_cast<std::size_t>(&child - object.children.data())];
  });
}

}  // namespace clew::lantern
