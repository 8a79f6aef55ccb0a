#include "checker/forge/script_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checker/forge/javascript.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace script_parsing {
namespace {

constexpr std::size_t kDeepestNesting = 1000;
constexpr std::size_t kTokensBetweenLooks = 1 << 14;
constexpr const char* kUseAModule = "put it in a <script type=\"module\">";

/// Each function that is named for a part of the grammar reads one, or throws SyntaxError.
class ScriptParser {
 public:
  ScriptParser(std::string_view text, std::size_t offset, bool is_module, Scopes& scopes, Budget& budget)
      : script_(scan_script(text, budget)),
        base_(offset),
        is_module_(is_module),
        scopes_(scopes),
        budget_(budget) {}

  void run() {
    if (is_module_ && !script_.markup_comments.empty())
      throw SyntaxError{base_ + script_.markup_comments.front(), 4, "a module cannot hold an HTML comment",
                        "use //"};
    if (is_module_) top_ = open_scope(true, base_);
    context_ = {.is_async = is_module_};
    while (next().kind != Kind::end) statement();
    if (is_module_) close_scope(base_ + next().offset + 1);
  }

 private:
  using Kind = ScriptToken::Kind;
  using Declared = Declaration::Kind;

  struct Context {
    bool is_function = false;
    bool is_async = false;
    bool is_generator = false;
  };

  /// Bounds the recursion, which every cycle of the grammar passes.
  class Nesting {
   public:
    explicit Nesting(ScriptParser& parser) : depth_(++parser.depth_) {
      if (depth_ > kDeepestNesting)
        parser.fail(fmt::format("this is nested more than {} deep", kDeepestNesting));
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    std::size_t& depth_;
  };

  [[nodiscard]] const ScriptToken& next(std::size_t ahead = 0) const { return script_[at_ + ahead]; }
  [[nodiscard]] std::size_t here() const { return base_ + next().offset; }
  [[nodiscard]] std::size_t end_of_last() const { return base_ + (at_ == 0 ? 0 : script_[at_ - 1].end()); }

  void advance() {
    if (++at_ % kTokensBetweenLooks == 0) budget_.require();
  }

  bool accept(std::string_view text) {
    if (!next().is(text)) return false;
    advance();
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) unexpected();
  }

  [[noreturn]] void fail(std::string message, std::string hint = "") const {
    throw SyntaxError{here(), next().text.size(), std::move(message), std::move(hint)};
  }

  [[noreturn]] void unexpected() {
    if (next().kind == Kind::unclosed) fail("this is never closed");
    if (at_ > 0 && script_[at_ - 1].is("await") && !context_.is_async) {
      --at_;
      fail("'await' is outside an async function", context_.is_function ? "" : kUseAModule);
    }
    if (next().kind != Kind::end)
      fail(fmt::format("{} cannot stand here in JavaScript", in_quotes(next().text)));
    const std::size_t last = at_ - 1;
    while (at_ > 0 && next().partner <= last) --at_;
    if (next().partner > last) fail("this is never closed");
    at_ = last;
    fail("the script ends too soon after this");
  }

  [[nodiscard]] static bool is_name(const ScriptToken& token) {
    return token.kind == Kind::word && !is_reserved_word(token.text);
  }

  std::size_t open_scope(bool is_function, std::size_t offset) {
    scopes_.all.push_back({scope_, is_function ? scopes_.all.size() : scopes_.all[scope_].function});
    return scopes_.from_offset[offset] = scope_ = scopes_.all.size() - 1;
  }
  void open_scope(bool is_function = false) { open_scope(is_function, end_of_last()); }
  void close_scope(std::size_t offset) { scopes_.from_offset[offset] = scope_ = scopes_.all[scope_].parent; }
  void close_scope() { close_scope(end_of_last()); }

  /// Reads the name. `made` gains its declaration.
  void declare(Declared kind, std::vector<Declaration*>* made = nullptr) {
    if (!is_name(next())) unexpected();
    Declaration& declaration = scopes_.declarations.emplace_back(Declaration{next().text, kind, here()});
    const std::size_t scope = kind == Declared::var ? scopes_.all[scope_].function : scope_;
    if (!scopes_.by_scope.emplace(std::pair(scope, next().text), &declaration).second)
      scopes_.repeated.emplace_back(scope, &declaration);
    if (made != nullptr) made->push_back(&declaration);
    advance();
  }

  void use() {
    if (!is_name(next())) unexpected();
    scopes_.uses[next().text].push_back({here(), scope_, is_for_node_});
    advance();
  }

  /// Reads `item`s between commas, and then `closing`.
  template <class Item>
  void list(std::string_view closing, const Item& item) {
    while (!accept(closing)) {
      item();
      if (!next().is(closing)) expect(",");
    }
  }

  // Statements.

  [[nodiscard]] bool is_at_statement_end() const {
    return next().is_one_of({";", "}"}) || next().kind == Kind::end || next().starts_line;
  }

  void semicolon() {
    if (!is_at_statement_end()) unexpected();
    accept(";");
  }

  [[nodiscard]] bool is_at_variables() const {
    if (next().is("let")) return is_name(next(1)) || next(1).is_one_of({"[", "{"});
    const std::size_t word = next().is("await") ? 1 : 0;
    if (next(word).is("using"))
      return is_name(next(word + 1)) && next(word + 2).is("=") && !next(word + 1).starts_line;
    return next().is_one_of({"var", "const"});
  }

  [[nodiscard]] bool is_at_function() const {
    return next().is("function") || (next().is("async") && next(1).is("function") && !next(1).starts_line);
  }

  void statement() {
    const Nesting nesting(*this);
    if (is_at_variables() || is_at_function() || next().is("class")) return declaration();
    if (next().is("{")) return block();
    if (next().is("if")) return if_statement();
    if (next().is("export") || (next().is("import") && !next(1).is_one_of({"(", "."})))
      return module_statement();
    if (accept(";")) return;
    if (accept("for")) return for_statement();
    if (accept("try")) return try_statement();
    if (accept("switch")) return switch_statement();
    if (accept("while") || accept("with")) {
      condition();
      return statement();
    }
    if (accept("do")) {
      statement();
      expect("while");
      condition();
      accept(";");
      return;
    }
    if (is_name(next()) && next(1).is(":")) {
      at_ += 2;
      return statement();
    }
    simple_statement();
  }

  void simple_statement() {
    if (next().is("return") && !context_.is_function) fail("'return' is outside a function");
    if (accept("break") || accept("continue")) {
      if (is_name(next()) && !next().starts_line) advance();
    } else if (accept("return")) {
      if (!is_at_statement_end()) expression();
    } else if (!accept("debugger")) {
      accept("throw");
      expression();
    }
    semicolon();
  }

  void declaration() {
    const std::size_t begin = here();
    std::vector<Declaration*> made;
    if (is_at_function()) {
      function(&made);
    } else if (next().is("class")) {
      class_definition(&made);
    } else {
      variables(made, false);
      semicolon();
    }
    for (Declaration* one : made) {
      one->begin = begin;
      one->end = end_of_last();
    }
  }

  void variables(std::vector<Declaration*>& made, bool is_in_loop_head) {
    accept("await");
    const Declared kind = next().is("var")   ? Declared::var
                          : next().is("let") ? Declared::let
                                             : Declared::constant;
    advance();
    do {
      pattern(kind, &made);
      if (accept("=")) {
        assignment(is_in_loop_head);
      } else if (kind == Declared::constant && !is_in_loop_head) {
        unexpected();
      }
    } while (accept(","));
  }

  void pattern(Declared kind, std::vector<Declaration*>* made) {
    const Nesting nesting(*this);
    if (accept("[")) {
      list("]", [&] {
        if (!next().is(",")) pattern_item(kind, made);
      });
    } else if (accept("{")) {
      list("}", [&] {
        if (script_[script_.after(at_)].is(":")) {
          property_name();
          advance();
        }
        pattern_item(kind, made);
      });
    } else {
      declare(kind, made);
    }
  }

  void pattern_item(Declared kind, std::vector<Declaration*>* made) {
    accept("...");
    pattern(kind, made);
    if (accept("=")) assignment();
  }

  void block() {
    expect("{");
    open_scope();
    while (!accept("}")) statement();
    close_scope();
  }

  void condition() {
    expect("(");
    expression();
    expect(")");
  }

  [[nodiscard]] bool asks_for_node(std::size_t at) const {
    return script_[at].is("typeof") && script_[at + 1].is("process");
  }

  void if_statement() {
    const bool was_for_node = is_for_node_;
    while (accept("if")) {
      for (std::size_t at = at_; at < next().partner; ++at) is_for_node_ |= asks_for_node(at);
      condition();
      statement();
      is_for_node_ = was_for_node;
      if (!accept("else")) return;
    }
    statement();
  }

  void for_statement() {
    if (context_.is_async) accept("await");
    expect("(");
    open_scope();
    if (std::vector<Declaration*> made; is_at_variables()) {
      variables(made, true);
    } else if (!next().is(";")) {
      expression(true);
    }
    if (!accept("of") && !accept("in")) {
      expect(";");
      if (!next().is(";")) expression();
      expect(";");
    }
    if (!next().is(")")) expression();
    expect(")");
    statement();
    close_scope();
  }

  void try_statement() {
    block();
    if (!next().is_one_of({"catch", "finally"})) unexpected();
    if (accept("catch")) {
      open_scope();
      if (accept("(")) {
        pattern(Declared::parameter, nullptr);
        expect(")");
      }
      block();
      close_scope();
    }
    if (accept("finally")) block();
  }

  void switch_statement() {
    condition();
    expect("{");
    open_scope();
    while (!accept("}")) {
      if (!accept("default")) {
        expect("case");
        expression();
      }
      expect(":");
      while (!next().is_one_of({"case", "default", "}"})) statement();
    }
    close_scope();
  }

  /// One that the page itself has: those of included scripts are gone.
  void module_statement() {
    if (!is_module_ || scope_ != top_) {
      fail(fmt::format("{} can stand only at the top level of a module", in_quotes(next().text)),
           is_module_ ? "" : kUseAModule);
    }
    const bool is_import = next().is("import");
    advance();
    if (!is_import && accept("default")) {
      if (!is_at_function() && !next().is("class")) return simple_statement();
      const std::size_t name =
          (next().is("async") ? 2U : 1U) + (next(1).is("*") || next(2).is("*") ? 1U : 0U);
      return is_name(next(name)) ? declaration() : primary();
    }
    if (!is_import && next().kind == Kind::word) return declaration();
    if (!is_import && next().is("{") && !script_[script_.after(at_)].is("from")) {
      at_ = std::min(script_.after(at_), script_.tokens.size() - 1);
      return semicolon();
    }
    while (!next().is_string() || next(1).is_one_of({"as", ",", "}"})) {
      if (next().kind == Kind::end || next().is(";")) unexpected();
      const bool is_bound = is_import && is_name(next()) &&
                            (next(1).is_one_of({",", "}"}) || (next(1).is("from") && next(2).is_string()));
      is_bound ? declare(Declared::constant) : advance();
    }
    advance();
    if (accept("with")) primary();
    semicolon();
  }

  // Functions and classes. With `made` they are declarations, and without it expressions.

  void function(std::vector<Declaration*>* made) {
    const bool is_async = accept("async");
    advance();
    const bool is_generator = accept("*");
    if (made != nullptr) {
      declare(is_module_ && scope_ == top_ ? Declared::module_function : Declared::function, made);
      return function_rest({true, is_async, is_generator});
    }
    open_scope();
    if (!next().is("(")) declare(Declared::parameter);
    function_rest({true, is_async, is_generator});
    close_scope();
  }

  /// The parameters and the body.
  void function_rest(Context context, bool is_arrow = false, bool excludes_in = false) {
    open_scope(true);
    const Context outer = std::exchange(context_, context);
    if (is_arrow && !next().is("(")) {
      declare(Declared::parameter);
    } else {
      expect("(");
      list(")", [&] { pattern_item(Declared::parameter, nullptr); });
    }
    if (is_arrow) expect("=>");
    if (is_arrow && !next().is("{")) {
      assignment(excludes_in);
    } else {
      expect("{");
      while (!accept("}")) statement();
    }
    context_ = outer;
    close_scope();
  }

  void class_definition(std::vector<Declaration*>* made) {
    advance();
    if (made != nullptr) declare(Declared::constant, made);
    open_scope();
    if (made == nullptr && is_name(next())) declare(Declared::parameter);
    if (accept("extends")) operand();
    expect("{");
    while (!accept("}")) {
      if (!accept(";")) class_member();
    }
    close_scope();
  }

  void class_member() {
    const bool is_static = accept_modifier("static");
    const bool is_block = is_static && next().is("{");
    if (!is_block && method()) return;
    open_scope(true);
    const Context outer = std::exchange(context_, {});
    if (is_block) {
      block();
    } else {
      if (accept("=")) assignment();
      semicolon();
    }
    context_ = outer;
    close_scope();
  }

  /// Such a word may also be the member's own name.
  bool accept_modifier(std::string_view word) {
    return !next(1).is_one_of({"(", "=", ";", "}", ",", ":"}) && accept(word);
  }

  /// Reads a member's name and, if it is a method, the rest. Gives whether it is one.
  bool method() {
    const bool is_async = accept_modifier("async");
    const bool is_generator = accept("*");
    const bool is_accessor = !is_async && !is_generator && (accept_modifier("get") || accept_modifier("set"));
    property_name();
    if (!is_async && !is_generator && !is_accessor && !next().is("(")) return false;
    function_rest({true, is_async, is_generator});
    return true;
  }

  void property_name() {
    if (accept("[")) {
      assignment();
      return expect("]");
    }
    if (next().kind != Kind::word && next().kind != Kind::value && !next().is_string()) unexpected();
    advance();
  }

  // Expressions. Precedence makes no difference to what is valid, so a chain of operators is read flat. In a
  // loop's head, `excludes_in` leaves an `in` to the loop.

  void expression(bool excludes_in = false) {
    do {
      assignment(excludes_in);
    } while (accept(","));
  }

  [[nodiscard]] bool is_arrow_at(std::size_t at) const {
    return (script_[at].is("(") || script_[at].kind == Kind::word) && script_[script_.after(at)].is("=>");
  }

  [[nodiscard]] bool is_at_assignment_operator() const {
    return next().kind == Kind::symbol && next().text.ends_with('=') &&
           !next().is_one_of({"==", "===", "!=", "!==", "<=", ">="});
  }

  [[nodiscard]] bool is_at_binary_operator(bool excludes_in) const {
    if (next().kind == Kind::word) return next().is("instanceof") || (next().is("in") && !excludes_in);
    return next().is_one_of({"+", "-",  "*",  "/",  "%",   "**", "==", "===", "!=", "!==", "<", "<=",
                             ">", ">=", "<<", ">>", ">>>", "&",  "|",  "^",   "&&", "||",  "??"});
  }

  void assignment(bool excludes_in = false) {
    const Nesting nesting(*this);
    for (;;) {
      if (context_.is_generator && accept("yield")) {
        if (is_at_statement_end() || next().is_one_of({")", "]", ",", ":"}) || next().text.starts_with('}'))
          return;
        accept("*");
        continue;
      }
      const bool is_async =
          next().is("async") && !next(1).starts_line && is_arrow_at(at_ + 1) && accept("async");
      if (is_arrow_at(at_)) return function_rest({true, is_async}, true, excludes_in);
      const bool was_for_node = is_for_node_;
      is_for_node_ |= asks_for_node(at_);
      unary();
      if (is_at_assignment_operator()) {
        is_for_node_ = was_for_node;
        advance();
        continue;
      }
      while (is_at_binary_operator(excludes_in)) {
        advance();
        unary();
      }
      is_for_node_ = was_for_node;
      if (!accept("?")) return;
      assignment();
      expect(":");
    }
  }

  void unary() {
    while (next().is_one_of({"!", "~", "+", "-", "++", "--", "typeof", "void", "delete"}) ||
           (context_.is_async && next().is("await")))
      advance();
    operand();
    if (next().is_one_of({"++", "--"}) && !next().starts_line) advance();
  }

  [[nodiscard]] bool is_at_template() const {
    return next().kind == Kind::literal && next().text.starts_with('`');
  }

  void note_global_property() {
    const auto is_global = [](const ScriptToken& token) {
      return token.is_one_of({"window", "globalThis", "self", "global", "root", "this"});
    };
    if (!next(1).is(".")) return;
    if (is_global(next()) && next(3).is("=")) scopes_.global_properties.insert(next(2).text);
    if (next().is("Object") && next(2).is("assign") && is_global(next(4)) && !next(4).is("this") &&
        next(5).is(","))
      scopes_.global_properties.insert("*");
  }

  /// With its calls and members.
  void operand() {
    const Nesting nesting(*this);
    while (!next(1).is(".") && accept("new")) {
    }
    note_global_property();
    primary();
    for (;;) {
      if (accept("(")) {
        list(")", [&] { spread_or_value(); });
      } else if (accept("[")) {
        expression();
        expect("]");
      } else if (is_at_template()) {
        template_literal();
      } else if (next().is("?.") && next(1).is_one_of({"(", "["})) {
        advance();
      } else if (accept(".") || accept("?.")) {
        if (next().kind != Kind::word) unexpected();
        advance();
      } else {
        return;
      }
    }
  }

  void spread_or_value() {
    accept("...");
    assignment();
  }

  void template_literal() {
    // Only a piece that opens a "${" has a partner.
    while (next().partner != 0) {
      advance();
      expression();
      if (next().kind != Kind::literal || !next().text.starts_with('}')) unexpected();
    }
    advance();
  }

  void property() {
    if (next().is("...")) return spread_or_value();
    // `{ a = 1 }` is a pattern that is being assigned to.
    if (next().kind == Kind::word && next(1).is_one_of({",", "}", "="})) return assignment();
    if (method()) return;
    expect(":");
    assignment();
  }

  void primary() {
    if (is_at_function()) return function(nullptr);
    if (next().is("class")) return class_definition(nullptr);
    if (next().is("(")) return condition();
    if (is_at_template()) return template_literal();
    if (accept("{")) return list("}", [&] { property(); });
    if (accept("[")) {
      return list("]", [&] {
        if (!next().is(",")) spread_or_value();
      });
    }
    if (next().is("import") && next(1).is(".") && !is_module_)
      fail("only a module has 'import.meta'", kUseAModule);
    const bool is_whole = next().kind == Kind::value ||
                          (next().kind == Kind::literal && !next().text.starts_with('}')) ||
                          next().is_one_of({"this", "super", "null", "true", "false"}) ||
                          (next().is_one_of({"new", "import"}) && next(1).is_one_of({".", "("}));
    is_whole ? advance() : use();
  }

  ScannedScript script_;
  std::size_t base_;
  bool is_module_;
  Scopes& scopes_;
  Budget& budget_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::size_t scope_ = Scopes::kGlobal;
  std::size_t top_ = Scopes::kGlobal;
  Context context_;
  bool is_for_node_ = false;
};

}  // namespace
}  // namespace script_parsing

std::optional<SyntaxError> parse_script(std::string_view text, std::size_t offset, bool is_module,
                                        Scopes& scopes, Budget& budget) {
  try {
    script_parsing::ScriptParser(text, offset, is_module, scopes, budget).run();
    return std::nullopt;
  } catch (const SyntaxError& error) {
    return error;
  }
}

}  // namespace clew::forge
