#include <algorithm>
#include <optional>
#include <utility>

#include "apps/forge/html.hpp"
#include "apps/forge/inliner/linker.hpp"
#include "worlds/formats.hpp"

namespace clew::forge {
namespace {

/// Positions are those of tokens. Each `strip_` function gives the position from which to read on.
class ModuleStripper {
 public:
  ModuleStripper(const SourceFile& file, const ScannedScript& script, std::string default_name,
                 Diagnostics& diagnostics)
      : file_(file), script_(script), default_name_(std::move(default_name)), diagnostics_(diagnostics) {}

  StrippedModule run() && {
    if (file_.text().starts_with("#!")) cut(0, file_.line(1).length);
    std::size_t top = 0;  // The next token that is in no bracket.
    for (std::size_t at = 0; script_[at].kind != Kind::end && !has_failed_;) {
      while (top < at) top = script_.after(top);
      const bool is_property = at > 0 && script_[at - 1].is_one_of({".", "?."});
      at = is_property            ? at + 1
           : script_[at].is("if") ? strip_guard(at)
           : at == top            ? strip_statement(at)
                                  : at + 1;
    }
    std::ranges::stable_sort(module_.edits, {}, [](const Edit& edit) { return edit.span.offset; });
    return std::move(module_);
  }

 private:
  using Kind = ScriptToken::Kind;

  [[nodiscard]] bool holds(std::size_t first, std::size_t end, std::string_view word) const {
    while (first < end && !script_[first].is(word)) ++first;
    return first < end;
  }

  [[nodiscard]] std::size_t past_semicolon(std::size_t at) const { return script_[at].is(";") ? at + 1 : at; }

  void replace(std::size_t begin, std::size_t end, std::string text) {
    module_.edits.push_back({span_between(begin, end), std::move(text)});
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
          test == subject + "'object'" || test == "'object'" + subject)
        return true;
    }
    return false;
  }

  /// Whether the condition in the brackets at `opening` is false in a browser before it does anything else.
  [[nodiscard]] bool is_for_node(std::size_t opening) const {
    const std::size_t closing = script_[opening].partner;
    std::size_t end_of_first = closing;
    for (std::size_t at = opening + 1; at < closing; at = script_.after(at)) {
      if (script_[at].is_one_of({"|", "||", "?", "??", ","})) return false;
      if (script_[at].is("&&")) end_of_first = std::min(end_of_first, at);
    }
    return tests_for_module(opening + 1, end_of_first);
  }

  [[nodiscard]] std::optional<std::size_t> end_of_guarded(std::size_t body) const {
    if (script_[body].is("{"))
      return script_[script_[body].partner].is("}") ? std::optional(script_.after(body)) : std::nullopt;
    if (!script_[body].is_one_of({"module", "exports", "Object"})) return std::nullopt;
    std::size_t end = body + 1;
    while (!script_.ends_statement(end)) end = script_.after(end);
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

  [[nodiscard]] Span span_of(std::size_t at) const {
    return span_between(script_[at].offset, script_[at].end());
  }

  std::size_t refuse_statement(std::size_t at) {
    has_failed_ = true;
    diagnostics_.push_back({Severity::error, "bad-script",
                            "this statement is not complete, or not JavaScript", file_.locate(span_of(at))});
    return at + 1;
  }

  void add_export(std::string name, std::string local, std::size_t at) {
    module_.exports.push_back({std::move(name), std::move(local), "", span_of(at)});
  }

  /// A world may be exported without a name, but a page's engine looks for it by its format's.
  bool name_world(std::size_t at, std::size_t value) {
    const Format* format = std::exchange(has_sought_world_, true) ? nullptr : format_of_script(file_.text());
    if (format == nullptr || holds(0, script_.tokens.size(), format->script_variable)) return false;
    replace(script_[at].offset, script_[value].offset, fmt::format("const {} = ", format->script_variable));
    add_export("default", std::string(format->script_variable), at);
    return true;
  }

  std::size_t strip_default(std::size_t at) {
    if (std::ranges::count(module_.exports, "default", &Binding::name) > 0) return refuse_statement(at);
    const std::size_t value = at + 2;
    std::size_t end = script_.end_of_expression(script_.after(value));
    std::size_t name = script_[value].is("async") ? value + 1 : value;
    if (script_[name].is_one_of({"function", "class"})) {
      name += script_[name + 1].is("*") ? 2U : 1U;
      if (script_[name].kind == Kind::word && !script_[name].is("extends")) {
        add_export("default", std::string(script_[name].text), at);
        return remove_words(at, value);
      }
      while (script_[name].kind != Kind::end && !script_[name].is("{")) name = script_.after(name);
      end = script_.after(name);
    } else if (script_[value].kind == Kind::word && !is_reserved_word(script_[value].text) &&
               script_.ends_statement(value + 1)) {
      add_export("default", std::string(script_[value].text), at);
      return remove_statement(at, past_semicolon(value + 1));
    } else if (name_world(at, value)) {
      return value;
    }
    add_export("default", default_name_, at);
    module_.is_only_a_default = at == 0 && script_[past_semicolon(end)].kind == Kind::end;
    module_.has_nameless_default = true;
    replace(script_[at].offset, script_[value].offset, "const " + default_name_ + " = ");
    if (!script_[end].is(";")) replace(script_[end - 1].end(), script_[end - 1].end(), ";");
    return value;
  }

  /// Reads `a`, `a as b`, `*` or `* as b`, and gives whether it is one of them.
  bool read_binding(std::size_t& at, std::vector<Binding>& bindings) const {
    const auto is_name = [](const ScriptToken& one) { return one.kind == Kind::word || one.is_string(); };
    const ScriptToken& original = script_[at];
    if (script_[at + 1].is("as")) at += 2;
    bindings.push_back(
        {std::string(script_[at].unquoted()), std::string(original.unquoted()), "", span_of(at)});
    const ScriptToken& name = script_[at++];
    return (is_name(original) || original.is("*")) && (is_name(name) || &name == &original);
  }

  /// Reads `{ a, b as c }`, `*` or `* as b`.
  bool read_bindings(std::size_t& at, std::vector<Binding>& bindings) const {
    if (!script_[at].is("{")) return script_[at].is("*") && read_binding(at, bindings);
    for (++at; !script_[at].is("}"); at += script_[at].is(",") ? 1U : 0U) {
      if (!read_binding(at, bindings) || !script_[at].is_one_of({",", "}"})) return false;
    }
    ++at;
    return true;
  }

  /// Ends the statement at `first`, whose `bindings` are of the file that is named at `path`.
  std::size_t take_from(std::size_t first, std::size_t path, std::vector<Binding> bindings,
                        std::vector<Binding>& into) {
    if (!script_[path].is_string() || script_[path].unquoted().empty()) return refuse_statement(first);
    const bool has_attributes = script_[path + 1].is_one_of({"with", "assert"}) && script_[path + 2].is("{");
    const std::size_t end = has_attributes ? script_.after(path + 2) : path + 1;
    const std::string_view head = file_.text(span_between(script_[first].offset, script_[path].end()));
    const bool spans_lines = script_[first].is("import") && head.find('\n') != std::string_view::npos;
    for (Binding& binding : bindings) {
      binding.file = script_[path].unquoted();
      binding.attributes = file_.text(span_between(script_[path].end(), script_[end - 1].end()));
      binding.spans_lines = spans_lines;
      into.push_back(std::move(binding));
    }
    return remove_statement(first, past_semicolon(end));
  }

  std::size_t strip_import(std::size_t first) {
    std::size_t at = first + 1;
    if (script_[at].is_string()) return take_from(first, at, {{.span = span_of(at)}}, module_.imports);
    std::vector<Binding> bindings;
    bool has_more = true;
    if (script_[at].kind == Kind::word) {
      bindings.push_back({std::string(script_[at].text), "default", "", span_of(at)});
      has_more = script_[++at].is(",");
      at += has_more ? 1U : 0U;
    }
    if ((has_more && !read_bindings(at, bindings)) || !script_[at].is("from")) return refuse_statement(first);
    return take_from(first, at + 1, std::move(bindings), module_.imports);
  }

  std::size_t strip_export(std::size_t first) {
    std::size_t at = first + 1;
    if (script_[at].is("default")) return strip_default(first);
    if (script_[at].kind == Kind::word) {
      for (const std::size_t name : script_.names_declared_by(script_[at].is("async") ? at + 1 : at))
        add_export(std::string(script_[name].text), std::string(script_[name].text), name);
      return remove_words(first, at);
    }
    std::vector<Binding> bindings;
    if (!read_bindings(at, bindings)) return refuse_statement(first);
    if (script_[at].is("from")) return take_from(first, at + 1, std::move(bindings), module_.exports);
    if (script_[first + 1].is("*")) return refuse_statement(first);
    module_.exports.insert(module_.exports.end(), bindings.begin(), bindings.end());
    return remove_statement(first, past_semicolon(at));
  }

  std::size_t strip_statement(std::size_t at) {
    if (script_[at].is("import") && !script_[at + 1].is_one_of({"(", "."})) return strip_import(at);
    if (script_[at].is("export")) return strip_export(at);
    const bool is_export = script_[at].is("module") && script_[at + 1].is(".") &&
                           script_[at + 2].is("exports") &&
                           (at == 0 || script_.ends_statement(at) || script_[at - 1].is(";"));
    if (!is_export) return at + 1;
    if (script_[at + 3].is("=") && name_world(at, at + 4)) return at + 4;
    // Without a `module`, the script would stop here.
    replace(script_[at].offset, script_[at].offset, "typeof module === 'undefined' ? 0 : ");
    if (!std::exchange(has_warned_, true)) {
      diagnostics_.push_back({Severity::warning, "unguarded-export",
                              "a browser has no 'module', so the page gets nothing from this",
                              file_.locate(span_of(at)),
                              "guard it with: if (typeof module !== 'undefined')"});
    }
    return at + 1;
  }

  const SourceFile& file_;
  const ScannedScript& script_;
  std::string default_name_;
  Diagnostics& diagnostics_;
  StrippedModule module_;
  bool has_sought_world_ = false;
  bool has_warned_ = false;
  bool has_failed_ = false;
};

}  // namespace

StrippedModule strip_module(const SourceFile& file, const ScannedScript& script, std::string default_name,
                            Diagnostics& diagnostics) {
  return ModuleStripper(file, script, std::move(default_name), diagnostics).run();
}

}  // namespace clew::forge
