#include "checker/forge/module_stripping.hpp"

#include <algorithm>
#include <optional>

#include "worlds/lantern/reader.hpp"

namespace clew::forge {
namespace {

/// Positions are those of tokens. Each `strip_` function gives the position from which to read on.
class Stripper {
 public:
  Stripper(const SourceFile& file, const ScannedScript& script, Diagnostics& diagnostics)
      : file_(file), script_(script), diagnostics_(diagnostics) {}

  std::vector<Edit> run() && {
    if (file_.text().starts_with("#!")) cut(0, file_.line(1).length);
    std::size_t top = 0;  // The next token that is in no bracket.
    for (std::size_t at = 0; script_[at].kind != Kind::end;) {
      while (top < at) top = script_.after(top);
      const bool is_property = at > 0 && script_[at - 1].is(".");
      at = is_property            ? at + 1
           : script_[at].is("if") ? strip_guard(at)
           : at == top            ? strip_statement(at)
                                  : at + 1;
    }
    return std::move(edits_);
  }

 private:
  using Kind = ScriptToken::Kind;

  [[nodiscard]] bool spells(std::size_t at, std::initializer_list<std::string_view> words) const {
    return std::ranges::all_of(words, [&](std::string_view word) { return script_[at++].is(word); });
  }

  [[nodiscard]] bool holds(std::size_t first, std::size_t end, std::string_view word) const {
    while (first < end && !script_[first].is(word)) ++first;
    return first < end;
  }

  [[nodiscard]] bool ends_statement(std::size_t at) const {
    const ScriptToken& token = script_[at];
    if (token.kind == Kind::end || token.is(";") || token.is("}")) return true;
    const ScriptToken& before = script_[at - 1];
    return token.starts_line && token.kind == Kind::word &&
           (before.kind != Kind::symbol || before.is(")") || before.is("]") || before.is("}"));
  }

  [[nodiscard]] std::size_t past_semicolon(std::size_t at) const { return script_[at].is(";") ? at + 1 : at; }

  void replace(std::size_t begin, std::size_t end, const char* text) {
    edits_.push_back({{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)}, text});
  }

  /// Removes those bytes, and their line if nothing else is on it.
  void cut(std::size_t begin, std::size_t end) {
    const std::string_view text = file_.text();
    std::size_t left = begin;
    while (left > 0 && (text[left - 1] == ' ' || text[left - 1] == '\t')) --left;
    const std::size_t right = std::min(text.find_first_not_of(" \t", end), text.size());
    const bool is_alone =
        (left == 0 || text[left - 1] == '\n') && (right == text.size() || text[right] == '\n');
    is_alone ? replace(left, std::min(right + 1, text.size()), "") : replace(begin, end, "");
  }

  /// Leaves an empty statement where its neighbours would otherwise run together.
  std::size_t remove_statement(std::size_t first, std::size_t end) {
    const std::string_view before = first == 0 ? ";" : script_[first - 1].text;
    const ScriptToken& next = script_[end];
    const bool could_continue = next.kind != Kind::end && (next.kind != Kind::word || !next.starts_line);
    const bool may_be_a_body = before == ")" || before == "else" || before == ":";
    if (may_be_a_body || (before != ";" && before != "{" && could_continue)) {
      replace(script_[first].offset, script_[end - 1].end(), ";");
    } else {
      cut(script_[first].offset, script_[end - 1].end());
    }
    return end;
  }

  std::size_t remove_words(std::size_t first, std::size_t end) {
    replace(script_[first].offset, script_[end].offset, "");
    return end;
  }

  /// Whether the tokens are a test such as `typeof module !== 'undefined'`, either way round.
  [[nodiscard]] bool tests_for_module(std::size_t first, std::size_t end) const {
    constexpr std::size_t kLongest = 12;
    if (end - first > kLongest) return false;
    std::string test;
    for (; first < end; ++first) {
      for (const char c : script_[first].text) {
        if (c != '(' && c != ')' && c != '=') test += c == '"' ? '\'' : c;
      }
    }
    for (const std::string subject : {"typeofmodule", "typeofexports"}) {
      if (test == subject + "!'undefined'" || test == "'undefined'!" + subject ||
          test == subject + "'object'" || test == "'object'" + subject) {
        return true;
      }
    }
    return false;
  }

  /// Whether the condition in the brackets at `opening` is false in a browser before it does anything else.
  [[nodiscard]] bool is_for_node(std::size_t opening) const {
    const std::size_t closing = script_[opening].partner;
    std::size_t end_of_first = closing;
    for (std::size_t at = opening + 1; at < closing; at = script_.after(at)) {
      if (script_[at].is("|") || script_[at].is("?") || script_[at].is(",")) return false;
      if (script_[at].is("&")) end_of_first = std::min(end_of_first, at);
    }
    return tests_for_module(opening + 1, end_of_first);
  }

  [[nodiscard]] std::optional<std::size_t> end_of_guarded(std::size_t body) const {
    if (script_[body].is("{")) {
      return script_[script_[body].partner].is("}") ? std::optional(script_.after(body)) : std::nullopt;
    }
    if (!script_[body].is("module") && !script_[body].is("exports") && !script_[body].is("Object"))
      return std::nullopt;
    std::size_t end = body + 1;
    while (!ends_statement(end)) end = script_.after(end);
    return past_semicolon(end);
  }

  std::size_t strip_guard(std::size_t at) {
    if (!script_[at + 1].is("(") || !is_for_node(at + 1)) return at + 1;
    const std::size_t body = script_.after(at + 1);
    const std::optional<std::size_t> end = end_of_guarded(body);
    if (!end || *end >= script_.tokens.size()) return at + 1;
    // A `var` is declared even where its block does not run.
    if (!holds(body, *end, "exports") || holds(body, *end, "var")) return *end;
    return script_[*end].is("else") ? remove_words(at, *end + 1) : remove_statement(at, *end);
  }

  std::size_t complain(Severity severity, std::size_t at, const char* code, const char* message,
                       const char* hint) {
    const Span span{static_cast<std::uint32_t>(script_[at].offset),
                    static_cast<std::uint32_t>(script_[at].text.size())};
    diagnostics_.push_back({severity, code, message, file_.locate(span), hint});
    return at + 1;
  }

  std::size_t warn_of_import(std::size_t at) {
    return complain(Severity::warning, at, "import-left",
                    "this needs another file, which will not be in the page",
                    "include that file too, and remove this line");
  }

  /// A Lantern world may be exported without a name, but a page's engine looks for it as WORLD.
  bool name_world(std::size_t at, std::size_t value) {
    if (holds(0, script_.tokens.size(), "WORLD") || !lantern::claims_text(file_.text())) return false;
    replace(script_[at].offset, script_[value].offset, "const WORLD = ");
    return true;
  }

  std::size_t strip_default(std::size_t at) {
    const std::size_t value = at + 2;
    std::size_t name = script_[value].is("async") ? value + 1 : value;
    if (script_[name].is("function") || script_[name].is("class")) {
      name += script_[name + 1].is("*") ? 2U : 1U;
      if (script_[name].kind == Kind::word && !script_[name].is("extends")) return remove_words(at, value);
    } else if (script_[value].kind == Kind::word && ends_statement(value + 1)) {
      return remove_statement(at, past_semicolon(value + 1));
    } else if (name_world(at, value)) {
      return value;
    }
    return complain(Severity::error, at, "nameless-export",
                    "this has no name, so nothing in the page could reach it",
                    "give it one, as in 'export const NAME = ...'");
  }

  std::size_t strip_statement(std::size_t at) {
    const ScriptToken& next = script_[at + 1];
    if (script_[at].is("import") && !next.is("(") && !next.is(".")) return warn_of_import(at);
    if (spells(at, {"module", ".", "exports", "="}) &&
        (at == 0 || ends_statement(at) || script_[at - 1].is(";"))) {
      if (name_world(at, at + 4)) return at + 4;
      return complain(Severity::warning, at, "unguarded-export",
                      "a browser has no 'module', so this will throw",
                      "guard it with: if (typeof module !== 'undefined')");
    }
    if (!script_[at].is("export")) return at + 1;
    if (next.is("default")) return strip_default(at);
    if (next.kind == Kind::word) return remove_words(at, at + 1);
    const std::size_t end = script_.after(at + 1);
    if (next.is("*") || script_[end].is("from")) return warn_of_import(at);
    return next.is("{") && script_[end - 1].is("}") ? remove_statement(at, past_semicolon(end)) : at + 1;
  }

  const SourceFile& file_;
  const ScannedScript& script_;
  Diagnostics& diagnostics_;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> module_stripping(const SourceFile& file, const ScannedScript& script,
                                   Diagnostics& diagnostics) {
  return Stripper(file, script, diagnostics).run();
}

}  // namespace clew::forge
