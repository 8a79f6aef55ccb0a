#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "apps/forge/inliner/linker.hpp"
#include "apps/forge/javascript.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace {

constexpr const char* kModuleHint = "put it in a <script type=\"module\">";

class ScopeFinder {
 public:
  ScopeFinder(Scopes& scopes, const MappedText& page, const PageScript& place, Budget& budget)
      : scopes_(scopes), page_(page), place_(place), budget_(budget) {}

  std::optional<Diagnostic> run() && {
    if (place_.is_module) enter(offset_, kNoBracket, true);
    const std::size_t outermost = open_.size();
    for (std::size_t at = 0; at < script_.tokens.size() && !error_; ++at) {
      if (at % kTokensBetweenLooks == 0) budget_.require();
      // The body of an arrow function that has no braces ends with its expression.
      while (open_.size() > outermost && open_.back().bracket == kNoBracket && script_.ends_expression(at))
        leave(script_[at - 1].end());
      note_conditions(at, open_.size() == outermost);
      script_[at].kind == Kind::word ? read_word(at) : read_punctuation(at);
    }
    for (const Open& one : open_) {
      if (one.bracket != kNoBracket) fail(one.bracket, "this is never closed");
    }
    scopes_.entries.push_back({offset_ + script_.tokens.back().offset + 1, Scopes::kGlobal});
    return std::move(error_);
  }

 private:
  using Kind = ScriptToken::Kind;
  static constexpr std::size_t kNoBracket = std::string_view::npos;
  static constexpr std::size_t kTokensBetweenLooks = 256;

  struct Open {
    std::size_t scope;
    std::size_t bracket;
  };

  [[nodiscard]] std::size_t scope() const { return open_.empty() ? Scopes::kGlobal : open_.back().scope; }

  void fail(std::size_t at, std::string message,
            std::string hint = "a browser would run none of this script") {
    if (error_) return;
    error_ = Diagnostic{Severity::error, "bad-script", std::move(message),
                        page_.locate(offset_ + script_[at].offset, script_[at].text.size()), std::move(hint)};
  }

  void enter(std::size_t offset, std::size_t bracket, bool is_function) {
    const std::size_t fresh = scopes_.all.size();
    scopes_.all.push_back({scope(), is_function ? fresh : scopes_.all[scope()].function});
    open_.push_back({fresh, bracket});
    scopes_.entries.push_back({offset, fresh});
  }

  void leave(std::size_t end) {
    open_.pop_back();
    scopes_.entries.push_back({offset_ + end, scope()});
  }

  void declare(std::size_t in, const std::vector<std::size_t>& names, Declaration like) {
    for (const std::size_t name : names) {
      like.name = script_[name].text;
      like.offset = offset_ + script_[name].offset;
      if (like.may_repeat) {
        const std::size_t end =
            like.is_function ? script_.after(script_.after(name + 1)) : script_.end_of_expression(name + 1);
        like.end = offset_ + script_[end - 1].end();
      }
      scopes_.declare(in, like);
    }
  }

  /// `last` is the one parameter, or the bracket that ends the list of them.
  void enter_function(std::size_t at, std::size_t bracket, std::size_t last) {
    enter(offset_ + script_[at].end(), bracket, true);
    for (const std::size_t name : script_.names_bound_by(script_[last].is(")") ? last_closed_ : last)) {
      const ScriptToken& token = script_[name];
      scopes_.declare(scope(), {.name = token.text,
                                .offset = offset_ + token.offset,
                                .is_variable = true,
                                .may_repeat = true,
                                .end = offset_ + token.end()});
    }
  }

  /// Once a statement has a branch, a block or a function, the rest of it may not run.
  void note_conditions(std::size_t at, bool is_outermost) {
    const ScriptToken& token = script_[at];
    const bool follows_block = script_[at - 1].is("}") && token.kind == Kind::word && token.starts_line;
    if (is_outermost && (script_[at - 1].is(";") || follows_block || token.is_one_of({"const", "let"})))
      may_not_run_ = false;
    may_not_run_ |=
        token.is_one_of({"if", "else", "for", "while", "do", "catch", "function", "class", "typeof", "{"}) ||
        token.text.starts_with('?') || token.text.starts_with("&&") || token.text.starts_with("||") ||
        script_[token.is("(") ? script_.after(at) : at + 1].is("=>");
  }

  void read_punctuation(std::size_t at) {
    const ScriptToken& token = script_[at];
    if (token.kind == Kind::unclosed) return fail(at, "this is never closed");
    if (token.closes()) {
      const std::size_t bracket = open_.empty() ? kNoBracket : open_.back().bracket;
      constexpr std::string_view kOpeners = "([{";
      constexpr std::string_view kClosers = ")]}";
      if (bracket == kNoBracket ||
          kOpeners.find(script_[bracket].text.back()) != kClosers.find(token.text[0]))
        return fail(at, fmt::format("{} cannot stand here", in_quotes(token.text.substr(0, 1))));
      last_closed_ = bracket;
      leave(token.offset + 1);
    }
    const ScriptToken& before = script_[at - 1];
    const bool follows_parameters =
        before.is(")") &&
        !script_[last_closed_ - 1].is_one_of({"if", "for", "await", "while", "switch", "catch", "with"});
    if (token.is("=>") && !script_[at + 1].is("{")) {
      enter_function(at, kNoBracket, at - 1);
    } else if (token.is("{") && std::exchange(awaits_class_body_, false)) {
      enter(offset_ + token.end(), at, true);
    } else if (token.is("{") && (before.is("=>") || follows_parameters)) {
      enter_function(at, at, follows_parameters ? at - 1 : at - 2);
    } else if (token.partner > at) {
      enter(offset_ + token.end(), at, false);
    }
  }

  [[nodiscard]] bool begins_statement(std::size_t at) const {
    while (script_[at - 1].is_one_of({"async", "export", "default"})) --at;
    return at == 0 || script_[at - 1].is_one_of({";", "{", "}"}) || script_.ends_statement(at);
  }

  void read_word(std::size_t at) {
    const ScriptToken& word = script_[at];
    const ScriptToken& next = script_[at + 1];
    if (script_[at - 1].is_one_of({".", "?."})) {
      if (!next.is("=")) return;
      scopes_.properties.insert(word.text);
      if (script_[at - 2].is_one_of({"window", "globalThis", "self"}))
        scopes_.global_properties.insert(word.text);
    } else if (word.is_one_of({"const", "let", "var"})) {
      declare(word.is("var") ? scopes_.all[scope()].function : scope(), script_.names_declared_by(at),
              {.is_variable = !word.is("const"), .may_repeat = word.is("var")});
    } else if (word.is_one_of({"function", "class"})) {
      awaits_class_body_ = word.is("class") && (next.kind == Kind::word || next.is("{"));
      const bool is_function = word.is("function");
      const bool is_at_top_of_module = place_.is_module && open_.size() == 1;
      if (begins_statement(at))
        declare(scope(), script_.names_declared_by(at),
                {.is_function = is_function, .may_repeat = is_function && !is_at_top_of_module});
    } else if (word.is("import")) {
      read_import(at);
    } else if (word.is("await")) {
      if (scopes_.all[scope()].function == Scopes::kGlobal && next.kind == Kind::word && !next.starts_line)
        fail(at, "'await' is outside an async function", kModuleHint);
    } else if (!next.is(":") || !script_[at - 1].is_one_of({"{", ","})) {
      scopes_.uses[word.text].push_back({offset_ + word.offset, scope(), !may_not_run_, next.is("=")});
      const bool is_global = word.is_one_of({"window", "globalThis", "self"}) ||
                             (word.is("this") && scopes_.all[scope()].function == Scopes::kGlobal);
      scopes_.hands_on_global |= is_global && !next.is_one_of({".", "?."}) && !script_[at - 1].is("typeof");
    }
  }

  /// One of the page's own, since those of included files are gone.
  void read_import(std::size_t at) {
    if (script_[at + 1].is_one_of({"(", ":"})) return;
    const bool is_meta = script_[at + 1].is(".");
    if (!place_.is_module)
      return fail(at, is_meta ? "only a module has 'import.meta'" : "only a module has 'import'",
                  kModuleHint);
    while (!is_meta && (script_[++at].kind == Kind::word || script_[at].is_one_of({"{", "}", ",", "*"}))) {
      if (script_[at].kind == Kind::word && script_[at + 1].is_one_of({",", "}", "from"}))
        declare(scope(), {at}, {.is_variable = true});
    }
  }

  Scopes& scopes_;
  const MappedText& page_;
  const PageScript& place_;
  Budget& budget_;
  const std::size_t offset_ = place_.begin;
  const ScannedScript script_ = scan_script(page_.text().substr(offset_, place_.end - offset_), budget_);
  std::vector<Open> open_;
  std::size_t last_closed_ = 0;  ///< Its opening bracket.
  bool awaits_class_body_ = false;
  bool may_not_run_ = false;
  std::optional<Diagnostic> error_;
};

}  // namespace

std::optional<Diagnostic> Scopes::add_script(const MappedText& page, const PageScript& script,
                                             Budget& budget) {
  return ScopeFinder(*this, page, script, budget).run();
}

const Declaration* Scopes::declare(std::size_t scope, Declaration declaration) {
  const Declaration* fresh = &declarations.emplace_back(declaration);
  if (!by_scope.try_emplace({scope, fresh->name}, fresh).second) repeated.emplace_back(scope, fresh);
  return fresh;
}

std::size_t Scopes::at(std::size_t offset) const {
  return std::prev(std::ranges::upper_bound(entries, offset, {}, &Use::offset))->scope;
}

const Declaration* Scopes::find(std::size_t scope, std::string_view name) const {
  for (;; scope = all[scope].parent) {
    if (const auto found = by_scope.find({scope, name}); found != by_scope.end()) return found->second;
    if (scope == kGlobal) return nullptr;
  }
}

bool Scopes::encloses(std::size_t outer, std::size_t scope) const {
  while (scope != outer && scope != kGlobal) scope = all[scope].parent;
  return scope == outer;
}

}  // namespace clew::forge
