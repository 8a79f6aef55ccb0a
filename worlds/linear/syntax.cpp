#include "worlds/linear/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "support/text.hpp"

namespace clew::linear {
namespace {

using Kind = Formula::Kind;

constexpr int kDeepestFormula = 400;
constexpr std::array kOperators{"-o", "-@", "->", "<-", "o-", "@-", "=", "==", "<>"};

struct Token {
  std::string_view text;  ///< Empty at the end of the file.
  Span span;
  bool is_name = false;
};

bool is_name_byte(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c < 0 ||
         std::string_view("_'/-?+=<>|~;^").find(c) != std::string_view::npos;
}

std::vector<Token> tokens_of(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  std::vector<Token> tokens;
  const auto starts = [&](std::size_t at, std::string_view with) {
    return text.substr(at).starts_with(with);
  };
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + (starts(at, kNoBreakSpace) || starts(at, "-@") || starts(at, "@-") ? 2 : 1);
    if (text[at] == '%') end = std::min(text.find_first_of("\r\n", at), text.size());
    if (text[at] == '%' || std::isspace(static_cast<unsigned char>(text[at])) != 0 ||
        starts(at, kNoBreakSpace))
      continue;
    const bool is_word = end == at + 1 && (is_name_byte(text[at]) || text[at] == '#');
    while (is_word && end < text.size() && is_name_byte(text[end]) && !starts(end, kNoBreakSpace)) ++end;
    const std::string_view word = text.substr(at, end - at);
    tokens.push_back({word,
                      {static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end - at)},
                      is_word && text[at] != '#' && std::ranges::count(kOperators, word) == 0});
  }
  tokens.push_back({"", tokens.empty() ? Span{} : tokens.back().span});
  return tokens;
}

class StatementParser {
 public:
  StatementParser(Dialect dialect, Complaints& complaints)
      : dialect_(dialect), complaints_(complaints), tokens_(tokens_of(complaints.file().text())) {}

  std::vector<Statement> statements(bool in_stage) {
    std::vector<Statement> found;
    while (!next().text.empty() && !(in_stage && is_at("}"))) {
      if (accept(".")) continue;
      try {
        found.push_back(statement(in_stage));
      } catch (const Skip&) {
        while (!next().text.empty() && !(in_stage && is_at("}") && is_first_on_its_line()) &&
               !ends_statement())
          ++at_;
      }
    }
    return found;
  }

  Formula whole_formula() {
    try {
      Formula all = list();
      if (!next().text.empty()) fail("the end");
      return all;
    } catch (const Skip&) {
      return {Kind::one};
    }
  }

 private:
  struct Skip {};

  [[nodiscard]] const Token& next(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] bool is_at(std::string_view text) const { return next().text == text; }
  bool accept(std::string_view text) { return is_at(text) && ++at_ > 0; }
  [[nodiscard]] bool is_first_on_its_line(std::size_t ahead = 0) const {
    return at_ + ahead == 0 || complaints_.file().line_of(tokens_[at_ + ahead - 1].span) !=
                                   complaints_.file().line_of(next(ahead).span);
  }
  /// A binder's dot is followed by more on its line.
  [[nodiscard]] bool ends_statement() const {
    return is_at(".") && (next(1).text.empty() || is_first_on_its_line(1) || next(2).text == ":");
  }
  [[nodiscard]] Span since(Span first) const {
    const Span last = tokens_[at_ - 1].span;
    return {first.offset, last.offset + last.length - first.offset};
  }

  [[noreturn]] void refuse(std::string_view what) {
    complaints_.error(next().span, "outside-subset",
                      fmt::format("{} ({}) are outside what clew checks", what, in_quotes(next().text)));
    throw Skip{};
  }
  [[noreturn]] void fail(std::string_view expected) {
    if (is_at("==") || is_at("<>")) refuse("built-in comparisons");
    if (is_at("\"")) refuse("strings");
    if (is_at("[")) refuse("patterns and pairs");
    const bool lacks_dot = expected == "'.'" && is_at(":");
    complaints_.error(next().span, "syntax",
                      fmt::format("expected {}, but found {}", expected,
                                  next().text.empty() ? "the end" : in_quotes(next().text)),
                      lacks_dot ? "does the statement before this one lack its '.'?" : "");
    throw Skip{};
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail(in_quotes(text));
  }

  Formula name() {
    if (is_at("\\")) refuse("higher-order terms");
    if (is_at("Pi") || is_at("PI") || is_at("Exists") || is_at("EXISTS") ||
        (is_at("forall") && next(2).text == "."))
      refuse("binders");
    if (!next().is_name) fail("a name");
    const Token& token = tokens_[at_++];
    return {Kind::name, std::string(token.text), {}, token.span};
  }

  struct Deeper {
    explicit Deeper(StatementParser& owner) : parser(owner) {
      if (++parser.depth_ > kDeepestFormula)
        parser.complaints_.give_up(parser.next().span, "too-deep", "this is nested too deeply");
    }
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { --parser.depth_; }
    StatementParser& parser;
  };

  Formula argument() {
    const Deeper deeper(*this);
    while (dialect_ == Dialect::celf && (accept("!") || accept("@"))) continue;
    if (!accept("(")) return name();
    Formula term = is_at("(") ? argument() : application();
    expect(")");
    return term;
  }

  Formula application() {
    Formula term = name();
    while (next().is_name || is_at("(") || is_at("\\") || (dialect_ == Dialect::celf && is_at("!")))
      term.parts.push_back(argument());
    term.span = since(term.span);
    return term;
  }

  Formula primary() {
    const Deeper deeper(*this);
    const Span first = next().span;
    const auto wrap = [&](Kind kind, Formula part) {
      return Formula{kind, "", {std::move(part)}, since(first)};
    };
    if (accept("@")) return primary();
    if (accept("!")) return wrap(Kind::bang, primary());
    if (accept("$")) return wrap(Kind::keep, primary());
    if (accept("1")) return {Kind::one, "", {}, first};
    const bool is_braced = is_at("{");
    if (!accept("(") && !accept("{")) return application();
    const char* const closer = is_braced ? "}" : ")";
    Formula inner = is_at(closer) ? Formula{Kind::one, "", {}, first} : is_braced ? list() : formula();
    expect(closer);
    return is_braced ? wrap(Kind::braces, std::move(inner)) : inner;
  }

  Formula joined_by(std::string_view symbol, Kind kind, Formula (StatementParser::*part)()) {
    const Span first = next().span;
    Formula all{kind, "", {(this->*part)()}};
    while (accept(symbol) && !(symbol == "," && is_at("}"))) all.parts.push_back((this->*part)());
    all.span = since(first);
    return all.parts.size() == 1 ? std::move(all.parts.front()) : all;
  }
  Formula tensor() { return joined_by("*", Kind::tensor, &StatementParser::primary); }
  Formula list() { return joined_by(",", Kind::tensor, &StatementParser::formula); }

  Formula implication() {
    const Deeper deeper(*this);
    const Span first = next().span;
    Formula left = joined_by("&", Kind::with, &StatementParser::tensor);
    const Kind kind = is_at("->") ? Kind::arrow : Kind::lolli;
    if (!accept("-o") && !accept("-@") && !accept("->")) return left;
    Formula right = implication();
    return {kind, "", {std::move(left), std::move(right)}, since(first)};
  }

  Formula formula() {
    const Span first = next().span;
    Formula head = implication();
    for (int premises = 0; is_at("<-") || is_at("o-") || is_at("@-"); ++premises) {
      if (premises == kDeepestFormula)
        complaints_.give_up(next().span, "too-deep", "this has too many premises");
      const Kind kind = tokens_[at_++].text == "<-" ? Kind::arrow : Kind::lolli;
      Formula premise = implication();
      head = {kind, "<-", {std::move(premise), std::move(head)}, since(first)};
    }
    return head;
  }

  Statement directive() {
    const Token& token = tokens_[at_++];
    Statement statement{Statement::Kind::directive, {Kind::name, std::string(token.text), {}, token.span}};
    if (token.text == "#mode") {
      while (!next().text.empty() && !is_at(".")) ++at_;
    }
    // Step bounds, and Ceptre's stage, are single words.
    const bool runs = token.text == "#trace" || token.text == "#exec";
    const int words = token.text == "#query" ? 4 : runs ? (dialect_ == Dialect::celf ? 1 : 2) : 0;
    for (int word = 0; word < words; ++word)
      statement.body.push_back(accept("*") ? Formula{Kind::one} : name());
    if (!is_at(".")) statement.body.push_back(formula());
    expect(".");
    return statement;
  }

  Statement statement(bool in_stage) {
    if (next().text.starts_with('#')) return directive();
    const bool opens_block =
        dialect_ == Dialect::ceptre && !in_stage && (next(2).text == "=" || next(2).text == "{");
    if (opens_block && accept("stage")) {
      Statement stage{Statement::Kind::stage, name()};
      accept("=");
      expect("{");
      stage.rules = statements(true);
      expect("}");
      return stage;
    }
    if (opens_block && accept("context")) {
      Statement context{Statement::Kind::context, name()};
      accept("=");
      context.body = {primary()};
      return context;
    }
    Statement statement{.head = {Kind::name, "", {}, next().span}, .body = {formula()}};
    if (statement.body[0].kind == Kind::name && accept(":"))
      statement.head = std::exchange(statement.body[0], formula());
    if (is_at("=") && !statement.body[0].is("type")) refuse("definitions with parameters, and of terms,");
    if (accept("=")) {
      statement.kind = Statement::Kind::definition;
      statement.body = {formula()};
    }
    expect(".");
    return statement;
  }

  Dialect dialect_;
  Complaints& complaints_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

std::vector<Statement> parse(Dialect dialect, Complaints& complaints) {
  return StatementParser(dialect, complaints).statements(false);
}

Formula parse_formula(Dialect dialect, Complaints& complaints) {
  return StatementParser(dialect, complaints).whole_formula();
}

}  // namespace clew::linear
