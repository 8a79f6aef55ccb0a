#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>
#include <utility>

#include "apps/forge/forge.hpp"
#include "apps/forge/html.hpp"
#include "apps/forge/inliner/linker.hpp"
#include "apps/forge/inliner/page_files.hpp"
#include "clew/clew.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::forge {
namespace {

/// What a browser takes a part of a page for, which decides whether a directive counts there and how what it
/// puts there is escaped. A `script` is JavaScript or JSON, in which the same escapes work.
enum class Context { markup, tag, comment, script, other_script, style, plain_text };

/// Of a script.
std::string_view type_of(const Piece& piece) {
  return trimmed(piece.attribute("type").substr(0, piece.attribute("type").find(';')));
}

bool is_javascript(const Piece& piece) {
  const std::string_view type = type_of(piece);
  return type.empty() || equals_in_any_case(type, "module") ||
         has_ending(type, {"/javascript", "/ecmascript"});
}

Context context_of(const Piece& piece) {
  if (piece.kind == Piece::Kind::comment) return Context::comment;
  if (piece.kind != Piece::Kind::raw_text)
    return piece.kind == Piece::Kind::text ? Context::markup : Context::tag;
  if (!piece.is_of("script")) return piece.is_of("style") ? Context::style : Context::plain_text;
  return is_javascript(piece) || has_ending(type_of(piece), {"javascript", "ecmascript", "json", "importmap"})
             ? Context::script
             : Context::other_script;
}

/// Where a directive stands.
struct Placement {
  enum class Kind { open, string, comment };

  Kind kind = Kind::open;
  JsonEscapes escapes = {};
};

Placement placement_in_script(const ScannedScript& script, std::size_t offset) {
  using Kind = Placement::Kind;
  const ScriptToken* token = script.token_at(offset);
  if (token == nullptr)
    return {std::ranges::binary_search(script.markup_comments, offset) ? Kind::open : Kind::comment};
  if (token->kind == ScriptToken::Kind::value) return {};
  if (!token->text.starts_with('`') && !token->text.starts_with('}'))
    return {Kind::string, {"\\'\"\n", JsonEscapes::Form::backslash}};
  const auto index = static_cast<std::size_t>(token - script.tokens.data());
  const bool is_raw = index > 0 && script[index - 1].is("raw");
  return {Kind::string, is_raw ? JsonEscapes{"`$"} : JsonEscapes{"\\`$", JsonEscapes::Form::backslash}};
}

/// Tells the placements of one stretch of a file that is no JavaScript. They must be asked for in order.
struct PlacementFinder {
  std::string_view text;
  Context context;
  std::size_t read = 0;
  bool is_in_comment = false;  ///< Of a style, at `read`.

  Placement at(std::size_t offset) {
    using Kind = Placement::Kind;
    constexpr JsonEscapes kInText{"&<>", JsonEscapes::Form::entity};
    for (; context == Context::style && read < offset; ++read) {
      if (text.substr(read, 2) != (is_in_comment ? "*/" : "/*")) continue;
      is_in_comment = !is_in_comment;
      ++read;
    }
    switch (context) {
      case Context::tag: return {Kind::string, {"&<>'\" \t\n", JsonEscapes::Form::entity}};
      case Context::comment: return {offset == 0 ? Kind::open : Kind::comment, kInText};
      case Context::style: return {is_in_comment ? Kind::comment : Kind::open};
      case Context::script: return {};
      case Context::other_script: return {Kind::open, {"<"}};
      default: return {Kind::open, kInText};
    }
  }
};

/// The same JavaScript or JSON, with nothing that would end its element or keep the real end from being seen.
std::string safe_in_script(std::string_view code, Budget& budget) {
  const std::size_t comment = code.find("<!--");
  std::size_t closing = find_tag(code, "</script");
  std::size_t opening = find_tag(code, "<script", comment);
  const ScannedScript script = scan_script(closing == kNone ? "" : code, budget);
  std::string safe;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = std::min(opening, closing)) != kNone;) {
    safe += code.substr(done, at + 1 - done);
    if (at == opening) {
      safe += fmt::format("\\u{:04x}", static_cast<int>(code[at + 1]));
      done = at + 2;
      opening = find_tag(code, "<script", done);
    } else {
      const ScriptToken* token = script.token_at(at);
      const bool compares = token != nullptr && token->kind == ScriptToken::Kind::symbol;
      safe += compares ? ' ' : '\\';
      done = at + 1;
      closing = find_tag(code, "</script", done);
    }
  }
  return safe.append(code.substr(done));
}

std::string safe_in_style(std::string_view style) {
  std::string safe;
  for (std::size_t at = 0; (at = find_tag(style, "</style")) != kNone; style.remove_prefix(at + 1))
    safe.append(style.substr(0, at)).append("<\\");
  return safe.append(style);
}

/// What is safe in a comment, and the same in any encoding.
std::string for_banner(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  std::string plain(text.substr(0, kLongest));
  std::ranges::replace_if(
      plain, [](char c) { return c < ' ' || c > '~' || c == '<' || c == '>'; }, '?');
  return plain;
}

/// The engine of a format whose worlds are scripts declares its version as NAME_VERSION.
std::string engine_declared_in(const ScannedScript& script) {
  for (std::size_t at = 0; at < script.tokens.size(); ++at) {
    const std::string_view name = script[at].text;
    const std::string_view value = script[at + 2].text;
    if (!name.ends_with("_VERSION") || !script[at + 1].is("=") ||
        script[at + 2].kind != ScriptToken::Kind::literal || value.size() <= 2)
      continue;
    const Format& format = format_named(as_typed(name.substr(0, name.rfind('_'))));
    if (!format.script_variable.empty())
      return fmt::format(", engine: {} v{}", format.name, for_banner(value.substr(1, value.size() - 2)));
  }
  return "";
}

/// After the doctype, since what comes before that may put a browser in quirks mode.
void stamp(std::string& page, const std::string& banner) {
  std::size_t at = 0;
  for (HtmlScanner scanner(page); const auto piece = scanner.next();) {
    at += piece->text.size();
    if (starts_with_any_case(piece->text, "<!doctype")) {
      page.insert(at, fmt::format("\n{}{}", banner, page[at] == '\n' ? "" : "\n"));
      return;
    }
    if (piece->kind == Piece::Kind::start_tag || piece->is_visible_text()) break;
  }
  page.insert(0, banner + "\n");
}

/// How far a file has been copied to the unlinked page.
struct Cursor {
  const SourceFile& file;
  std::span<const Edit> edits = {};  ///< Those still to make, in order.
  std::size_t done = 0;
};

/// What a file is to the page, which decides where a `forge:include` counts in it.
enum class Role { markup, script, other };

/// The inside of a script, a style or the like, into which something was put.
struct Element {
  std::size_t begin = 0;
  std::size_t end = 0;
  Piece piece;
  const SourceFile* file = nullptr;
  Span tag;
};

class Inliner {
 public:
  Inliner(bool is_strict, Diagnostics& diagnostics, Budget& budget)
      : diagnostics_(diagnostics), budget_(budget), files_(is_strict, diagnostics, budget) {}

  std::optional<Inlined> run(const std::string& path) && {
    const SourceFile* source = files_.enter_source(path);
    if (source == nullptr) return std::nullopt;
    code_.folder = std::filesystem::path(path).parent_path();
    expand_markup(*source, source->text().size());
    if (has_errors(diagnostics_)) return std::nullopt;
    for (Edit& edit : link_page(page_, code_, diagnostics_, budget_)) edits_.push_back(std::move(edit));
    std::string page = finished_page();
    if (has_errors(diagnostics_)) return std::nullopt;
    page.erase(page.find_last_not_of('\n') + 1) += '\n';
    stamp(
        page,
        fmt::format(
            "{} (clew {}{}). Do not edit this page: edit {} or what it includes, and forge it again. -->",
            kBannerOpening, version(), engine_, for_banner(std::filesystem::path(path).filename().string())));
    return Inlined{std::move(page), files_.paths()};
  }

 private:
  /// An edit that begins before `end` is made whole.
  void copy_to(Cursor& cursor, std::size_t end) {
    for (; !cursor.edits.empty() && cursor.edits.front().span.offset <= end;
         cursor.edits = cursor.edits.subspan(1)) {
      const Edit& edit = cursor.edits.front();
      page_.copy(cursor.file, cursor.done, edit.span.offset);
      page_.write(edit.text, {&cursor.file, edit.span.offset});
      cursor.done = std::max<std::size_t>(cursor.done, edit.span.offset + edit.span.length);
    }
    page_.copy(cursor.file, cursor.done, end);
    cursor.done = std::max(cursor.done, end);
  }

  /// Whether `directive` is to be followed. It tells of one that may be left in the page by mistake.
  bool counts(const Directive& directive, Placement::Kind placement, Context context, Role role) {
    const bool is_include = directive.name == kIncludeDirective;
    const bool is_known = is_include || directive.name == kAssetDirective || directive.name == kJsonDirective;
    // An included file's comments often show how it is included.
    const bool has_own_line =
        directive.line && role != Role::script &&
        (placement != Placement::Kind::comment || files_.is_in_source() || context == Context::script);
    const bool is_meant = has_own_line || (placement == Placement::Kind::open && role != Role::other) ||
                          context == Context::tag;
    if (is_known && directive.is_complete() &&
        (!is_include || (is_meant && (context != Context::tag || has_own_line))))
      return true;
    const auto name_at = static_cast<std::size_t>(directive.name.data() - files_.current().text().data());
    const auto complain = [&](Severity severity, const char* code, std::string message, std::string hint) {
      files_.complain(severity, span_between(name_at, name_at + directive.name.size()), code,
                      std::move(message), std::move(hint));
    };
    if (!is_known) {
      const bool has_path =
          directive.is_complete() && std::filesystem::path(directive.target).extension().string().size() > 1;
      // The prefix would make any short word look near.
      const std::string_view word = directive.name.substr(directive.name.find(':') + 1);
      const bool is_misspelt = word.empty() || closest(word, {"include", "asset", "json"}).has_value();
      const std::string guess =
          is_misspelt ? did_you_mean(directive.name, {kIncludeDirective, kAssetDirective, kJsonDirective})
                      : "";
      if (!has_path || (!is_meant && (placement == Placement::Kind::comment || !is_misspelt))) return false;
      complain(is_misspelt ? Severity::error : Severity::warning, "unknown-directive",
               fmt::format("{} is no directive", in_quotes(directive.name)),
               !guess.empty() ? guess
                              : fmt::format("the directives are {}, {} and {}", kIncludeDirective,
                                            kAssetDirective, kJsonDirective));
    } else if (is_meant && directive.is_complete()) {
      complain(Severity::warning, "bad-directive", "inside a tag, an include needs a line to itself",
               fmt::format("for a picture or a sound, use {}", kAssetDirective));
    } else if (is_meant) {
      complain(Severity::warning, "bad-directive",
               directive.target.empty() ? "this directive names no file"
                                        : "this directive is not closed on its line",
               fmt::format("it stays in the page as it is; write <!-- {} PATH -->", directive.name));
    }
    return false;
  }

  /// Follows the directives in `span`, and copies the file up to the last of them.
  void expand(Cursor& cursor, Span span, Context context, Role role, const ScannedScript* script) {
    const std::string_view text = cursor.file.text(span);
    PlacementFinder placements{text, context};
    for (std::size_t at = 0; (at = text.find("<!--", at)) != kNone && !files_.has_given_up(); ++at) {
      budget_.require();
      const auto directive =
          span.offset + at < cursor.done ? std::nullopt : directive_at(cursor.file.text(), span.offset + at);
      if (!directive) continue;
      const Placement placement = script != nullptr ? placement_in_script(*script, at) : placements.at(at);
      if (!counts(*directive, placement.kind, context, role)) continue;
      const bool is_include = directive->name == kIncludeDirective;
      const Span whole = is_include && directive->line ? *directive->line : directive->span();
      copy_to(cursor, whole.offset);
      if (cursor.done > directive->begin) continue;  // It was in a guard that is gone.
      cursor.done = whole.offset + whole.length;
      ++directives_;
      const MappedText::Origin origin{&cursor.file, directive->begin};
      if (is_include) {
        const bool is_whole_comment = context == Context::comment && placement.kind == Placement::Kind::open;
        include(*directive, origin, is_whole_comment ? Context::markup : context, placement.kind);
      } else if (directive->name == kAssetDirective) {
        page_.write(files_.asset(*directive).value_or(""), origin);
      } else if (const auto json = files_.json(*directive)) {
        add_json(*json, origin, placement, context);
      }
    }
  }

  void add_json(std::string_view json, MappedText::Origin origin, Placement placement, Context context) {
    if (context != Context::script || placement.kind == Placement::Kind::string)
      return page_.write(escaped_json(json, placement.escapes), origin);
    // The linker need not read it again. In a comment it would do nothing, but might end the comment.
    const std::size_t begin = page_.size();
    page_.write("null", origin);
    if (placement.kind == Placement::Kind::open)
      edits_.push_back({span_between(begin, page_.size()), std::string(json)});
  }

  void include(const Directive& directive, MappedText::Origin origin, Context context,
               Placement::Kind placement) {
    const bool is_script = has_ending(directive.target, {".js", ".mjs", ".cjs"});
    if (is_script && context == Context::markup) {
      files_.complain(
          Severity::warning, directive.span(), "script-as-text",
          fmt::format("{} is not inside <script>, so it will not run", in_quotes(directive.target)));
    }
    const SourceFile* file = files_.enter(directive);
    if (file == nullptr) return;
    const std::size_t begin = page_.size();
    const std::size_t end = file->text().size() - (file->text().ends_with('\n') ? 1 : 0);
    const bool was_in_code = std::exchange(is_in_code_, is_in_code_ && placement == Placement::Kind::open);
    if (is_script) {
      expand_script(*file, origin, context);
    } else if (context == Context::markup) {
      expand_markup(*file, end);
    } else {
      Cursor cursor{*file};
      expand(cursor, span_between(0, end), context, Role::other, nullptr);
      copy_to(cursor, end);
    }
    is_in_code_ = was_in_code;
    files_.leave();
    if (directive.line && !is_script &&
        (page_.size() == begin || !page_.text().ends_with('\n') || file->text().ends_with("\n\n")))
      page_.write("\n", origin);
  }

  void expand_script(const SourceFile& file, MappedText::Origin origin, Context context) {
    const ScannedScript script = scan_script(file.text(), budget_);
    if (engine_.empty()) engine_ = engine_declared_in(script);
    Diagnostics found;
    const std::size_t number = script_numbers_.emplace(&file, script_numbers_.size() + 1).first->second;
    PageModule module{&file, strip_module(file, script, fmt::format("forgedDefault{}", number), found),
                      page_.size(), 0, is_in_code_};
    for (Diagnostic& one : found) files_.add(std::move(one));
    Cursor cursor{file, module.stripped.edits};
    expand(cursor, span_between(0, file.text().size()), context, Role::script, &script);
    copy_to(cursor, file.text().size());
    // Its last line may be a comment, which must not swallow what follows.
    if (page_.size() == module.begin || !page_.text().ends_with('\n')) page_.write("\n", origin);
    module.end = page_.size();
    code_.modules.push_back(std::move(module));
  }

  void expand_element(Cursor& cursor, const Piece& piece, Span span) {
    copy_to(cursor, span.offset);
    const std::size_t begin = page_.size();
    const std::size_t directives = directives_;
    const Context context = context_of(piece);
    // In SVG a script may be wrapped in CDATA, which is not JavaScript.
    is_in_code_ = context == Context::script && is_javascript(piece) && piece.attribute("src").empty() &&
                  !trimmed(piece.text).starts_with("<![CDATA[");
    const bool needs_scan = context == Context::script && piece.text.find("<!--") != kNone;
    const ScannedScript script = scan_script(needs_scan ? piece.text : "", budget_);
    expand(cursor, span, context, Role::markup, needs_scan ? &script : nullptr);
    copy_to(cursor, span.offset + span.length);
    if (std::exchange(is_in_code_, false))
      code_.scripts.push_back({begin, page_.size(), equals_in_any_case(type_of(piece), "module")});
    if (context == Context::script && equals_in_any_case(type_of(piece), "importmap"))
      code_.import_map += page_.text().substr(begin);
    if (directives_ != directives)
      elements_.push_back({begin, page_.size(), piece, &cursor.file,
                           span_between(span.offset - piece.tag.size(), span.offset)});
  }

  void expand_markup(const SourceFile& file, std::size_t end) {
    Cursor cursor{file};
    std::size_t at = 0;
    for (HtmlScanner scanner(file.text().substr(0, end)); const auto piece = scanner.next();) {
      const Span span = span_between(at, at + piece->text.size());
      at += piece->text.size();
      budget_.require();
      code_.fetches_scripts |= piece->opens("script") && !piece->attribute("src").empty();
      if (piece->kind == Piece::Kind::raw_text) {
        expand_element(cursor, *piece, span);
      } else {
        expand(cursor, span, context_of(*piece), Role::markup, nullptr);
      }
    }
    copy_to(cursor, end);
  }

  std::string escaped(const Element& element, std::string text) {
    const Context context = context_of(element.piece);
    if (context == Context::script) return safe_in_script(text, budget_);
    if (context == Context::style) return safe_in_style(text);
    for (const std::string_view end_tag : {"</script", "</title", "</textarea"}) {
      if (!element.piece.is_of(end_tag.substr(2)) || find_tag(text, end_tag) == kNone) continue;
      files_.add(
          {Severity::error, "ends-element",
           fmt::format("a file that is included here holds '{}>', which would end this element", end_tag),
           element.file->locate(element.tag), "only JavaScript, JSON and CSS have an escape for that"});
    }
    return text;
  }

  /// `page_` with its edits, all of which are in `elements_`.
  std::string finished_page() {
    std::ranges::stable_sort(
        edits_, {}, [](const Edit& edit) { return std::pair(edit.span.offset, edit.span.length > 0); });
    const std::string_view unlinked = page_.text();
    std::string page;
    std::size_t done = 0;
    auto edit = edits_.begin();
    for (const Element& element : elements_) {
      budget_.require(2 * (element.end - element.begin));
      page += unlinked.substr(done, element.begin - done);
      std::string text;
      for (done = element.begin; edit != edits_.end() && edit->span.offset <= element.end; ++edit) {
        if (edit->span.offset < done) continue;  // It is in a statement that is gone.
        text.append(unlinked.substr(done, edit->span.offset - done)).append(edit->text);
        done = edit->span.offset + edit->span.length;
      }
      text += unlinked.substr(done, element.end - done);
      page += escaped(element, std::move(text));
      done = element.end;
    }
    return page.append(unlinked.substr(done));
  }

  Diagnostics& diagnostics_;
  Budget& budget_;
  PageFiles files_;
  MappedText page_;
  std::vector<Edit> edits_;  ///< Of `page_`.
  std::vector<Element> elements_;
  PageCode code_;
  std::map<const SourceFile*, std::size_t> script_numbers_;
  std::string engine_;  ///< Its part of the banner.
  std::size_t directives_ = 0;
  bool is_in_code_ = false;
};

}  // namespace

std::optional<Inlined> inline_source(const std::string& path, bool is_strict, Diagnostics& diagnostics,
                                     Budget& budget) {
  return Inliner(is_strict, diagnostics, budget).run(path);
}

}  // namespace clew::forge
