#include "worlds/formats/linear/parse/syntax.hpp"

#include <fmt/format.h>

#include <utility>

#include "support/text.hpp"

namespace clew::linear {
namespace {

using Kind = Formula::Kind;

constexpr int kDeepestFormula = 400;
constexpr std::size_t kTokensParsedBetweenChecks = 1 << 10;

/// A list in braces would copy its parts.
template <class... Parts>
std::vector<Formula> list_of(Parts... parts) {
  std::vector<Formula> list;
  (list.push_back(std::move(parts)), ...);
  return list;
}

class StatementParser {
 public:
  StatementParser(Dialect dialect, DiagnosticLog& log)
      : is_celf_(dialect == Dialect::celf), log_(log), tokens_(tokens_of(dialect, log)) {}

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
    return at_ + ahead == 0 ||
           log_.file().line_of(tokens_[at_ + ahead - 1].span) != log_.file().line_of(next(ahead).span);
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
    refuse_as_outside(log_, next().span, fmt::format("{} ({}) are", what, in_quotes(next().text)));
    throw Skip{};
  }
  [[noreturn]] void fail(std::string_view expected) {
    if (is_at("==") || is_at("<>")) refuse("built-in comparisons");
    if (is_at("\"")) refuse("strings");
    if (is_at("[") || is_at("#1") || is_at("#2")) refuse("patterns and pairs");
    const bool lacks_dot = expected == "'.'" && is_at(":");
    log_.error(next().span, "syntax",
               fmt::format("expected {}, but found {}", expected,
                           next().text.empty() ? "the end" : in_quotes(next().text)),
               lacks_dot ? "does the statement before this one lack its '.'?" : "");
    throw Skip{};
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail(in_quotes(text));
  }

  Formula name() {
    if (at_ >= next_check_) {
      log_.heed_limits();
      next_check_ = at_ + kTokensParsedBetweenChecks;
    }
    if (is_celf_ && (is_at("PI") || is_at("EXISTS"))) refuse("binders with patterns");
    if (!next().is_name) fail("a name");
    return take();
  }
  Formula take() {
    const Token& token = tokens_[at_++];
    return {Kind::name, std::string(token.text), {}, token.span};
  }

  struct Deeper {
    explicit Deeper(StatementParser& owner) : parser(owner) {
      if (++parser.depth_ > kDeepestFormula)
        parser.log_.give_up(parser.next().span, "too-deep",
                            fmt::format("this is nested too deeply: more than {} levels", kDeepestFormula));
    }
    ~Deeper() { --parser.depth_; }
    StatementParser& parser;
  };

  /// What follows `Pi`, `Exists` or a backslash.
  Formula binder(Kind kind, Span first) {
    const bool is_bracketed = kind == Kind::lambda && accept("(");
    if (kind == Kind::lambda && !accept("!")) accept("@");
    Formula bound = name();
    if (is_bracketed) expect(")");
    std::vector<Formula> type = accept(":") ? list_of(formula()) : list_of();
    expect(".");
    bound.kind = kind;
    bound.parts = list_of(kind == Kind::lambda ? term() : formula());
    if (!type.empty()) bound.parts.push_back(std::move(type[0]));
    bound.span = since(first);
    return bound;
  }

  Formula argument() {
    const Deeper deeper(*this);
    const Span first = next().span;
    while (is_celf_ && (accept("!") || accept("@"))) continue;
    if (is_celf_ && is_at("{")) refuse("proofs as terms");
    if (accept("\\")) return binder(Kind::lambda, first);
    if (!accept("(")) return name();
    Formula inner = term();
    if (is_celf_ && accept(":")) (void)formula();
    expect(")");
    return inner;
  }

  /// `head`, with the arguments that follow it.
  Formula applied(Formula head, Span first) {
    const auto has_more = [&] {
      return next().is_name || is_at("(") || (is_celf_ && (is_at("\\") || is_at("!") || is_at("@")));
    };
    if (!has_more()) return head;
    if (head.kind != Kind::name) head = {Kind::application, "", list_of(std::move(head))};
    while (has_more()) head.parts.push_back(argument());
    head.span = since(first);
    return head;
  }

  Formula term() {
    const Span first = next().span;
    return applied(next().is_name ? name() : argument(), first);
  }

  /// The body of a definition may be any proof, which matters only if a rule uses it.
  Formula defined_term() {
    const Span first = next().span;
    bool is_proof = false;
    std::size_t length = 0;
    for (int binders = 0; !next(length).text.empty() && (next(length).text != "." || binders-- > 0);
         ++length) {
      const std::string_view word = next(length).text;
      if (is_among(word, {"\\", "Pi", "PI", "Exists", "EXISTS"})) ++binders;
      is_proof = is_proof || is_among(word, {"{", ",", "1", "#1", "#2"});
    }
    if (!is_proof) return term();
    at_ += length;
    return {Kind::proof, "", {}, since(first)};
  }

  Formula primary() {
    const Deeper deeper(*this);
    const Span first = next().span;
    const auto wrap = [&](Kind kind, Formula part) {
      return Formula{kind, "", list_of(std::move(part)), since(first)};
    };
    if (accept("@")) return is_celf_ ? wrap(Kind::affine, primary()) : primary();
    if (accept("!")) return wrap(Kind::bang, primary());
    if (accept("$")) return wrap(Kind::keep, primary());
    if (accept("1")) return {Kind::one, "", {}, first};
    if (is_celf_ && accept("Pi")) return binder(Kind::pi, first);
    if (is_celf_ && accept("Exists")) return binder(Kind::exists, first);
    const bool is_braced = is_at("{");
    if (!accept("(") && !accept("{")) return applied(name(), first);
    const char* const closer = is_braced ? "}" : ")";
    Formula inner = is_at(closer) ? Formula{Kind::one, "", {}, first} : is_braced ? list() : formula();
    expect(closer);
    if (is_braced) return wrap(Kind::braces, std::move(inner));
    return !is_celf_ && inner.kind == Kind::name ? applied(std::move(inner), first) : std::move(inner);
  }

  Formula list() {
    const Span first = next().span;
    Formula all{Kind::tensor, "", list_of(formula())};
    while (accept(",") && !is_at("}")) all.parts.push_back(formula());
    return unless_alone(std::move(all), first);
  }
  Formula unless_alone(Formula all, Span first) const {
    all.span = since(first);
    return std::move(all.parts.size() == 1 ? all.parts.front() : all);
  }

  /// `*` and `&` bind equally, and to the right: `a * b & c` is `a * (b & c)`.
  Formula conjunction() {
    const Span first = next().span;
    Span last = first;
    Formula all{Kind::tensor, "", list_of(primary())};
    while (accept("*")) {
      last = next().span;
      all.parts.push_back(primary());
    }
    if (is_at("&")) {
      Formula choice{Kind::with, "", list_of(std::move(all.parts.back()))};
      while (accept("&")) choice.parts.push_back(primary());
      if (is_at("*")) {
        log_.error(next().span, "syntax", "a branch of a choice may not be a '*' of facts",
                   "put the branch in braces, as in 'a & {b * c}', or the choice in brackets");
        throw Skip{};
      }
      choice.span = since(last);
      all.parts.back() = std::move(choice);
    }
    return unless_alone(std::move(all), first);
  }

  /// `symbol` is the arrow as it is written, whichever way it points.
  Formula implying(Formula premise, Formula conclusion, std::string_view symbol, Span first) const {
    const Span at = premise.span;
    if (is_celf_ && symbol.find('@') != std::string_view::npos)
      premise = {Kind::affine, "", list_of(std::move(premise)), at};
    return {symbol == "->" || symbol == "<-" ? Kind::arrow : Kind::lolli, std::string(symbol),
            list_of(std::move(premise), std::move(conclusion)), since(first)};
  }

  Formula implication() {
    const Deeper deeper(*this);
    const Span first = next().span;
    Formula left = conjunction();
    const Token& arrow = next();
    if (!accept("-o") && !accept("-@") && !accept("->")) return left;
    const bool is_empty = !is_celf_ && arrow.text == "-o" && (is_at(".") || is_at(")"));
    Formula right =
        is_empty ? Formula{Kind::one, "", {}, {arrow.span.offset + arrow.span.length, 0}} : implication();
    return implying(std::move(left), std::move(right), arrow.text, first);
  }

  Formula formula() {
    const Span first = next().span;
    Formula head = implication();
    for (int premises = 0; is_at("<-") || is_at("o-") || is_at("@-"); ++premises) {
      if (premises == kDeepestFormula)
        log_.give_up(next().span, "too-deep", fmt::format("this has more than {} premises", kDeepestFormula));
      const std::string_view arrow = tokens_[at_++].text;
      Formula premise = implication();
      head = implying(std::move(premise), std::move(head), arrow, first);
    }
    return head;
  }

  Statement directive() {
    Statement statement{Statement::Kind::directive, take()};
    while (statement.head.is("#mode") && !next().text.empty() && !is_at(".")) ++at_;
    // Step bounds, and Ceptre's stage, are single words.
    const int words = statement.head.is("#query") ? 4 : !statement.starts_run() ? 0 : is_celf_ ? 1 : 2;
    for (int word = 0; word < words; ++word)
      statement.body.push_back(accept("*") ? Formula{Kind::one} : name());
    if (!is_at(".")) statement.body.push_back(formula());
    expect(".");
    return statement;
  }

  Statement statement(bool in_stage) {
    if (next().text.starts_with('#') && next(1).text != ":") return directive();
    const bool opens_block = !is_celf_ && !in_stage && (next(2).text == "=" || next(2).text == "{");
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
      context.body = list_of(primary());
      return context;
    }
    Statement statement{.head = {Kind::name, "", {}, next().span}, .body = list_of(formula())};
    if (statement.body[0].kind == Kind::name && accept(":"))
      statement.head = std::exchange(statement.body[0], formula());
    const bool is_of_type = statement.body[0].is("type");
    if (is_at("=") && !is_of_type && (!is_celf_ || tokens_[at_ - 1].text == "type"))
      refuse(is_celf_ ? "definitions of types with parameters" : "definitions of terms");
    if (accept("=")) {
      statement.kind = is_of_type ? Statement::Kind::definition : Statement::Kind::term_definition;
      statement.body = list_of(is_of_type ? formula() : defined_term());
    }
    expect(".");
    return statement;
  }

  bool is_celf_;
  DiagnosticLog& log_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t next_check_ = 0;
  int depth_ = 0;
};

}  // namespace

std::vector<Statement> parse(Dialect dialect, DiagnosticLog& log) {
  return StatementParser(dialect, log).statements(false);
}

Formula parse_formula(Dialect dialect, DiagnosticLog& log) {
  return StatementParser(dialect, log).whole_formula();
}

}  // namespace clew::linear
