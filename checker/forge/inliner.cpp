#include "checker/forge/inliner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "checker/forge/html.hpp"
#include "checker/forge/module_stripping.hpp"
#include "checker/forge/pages.hpp"
#include "clew/clew.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace inlining {
namespace {

namespace fs = std::filesystem;

// Files that each include the next twice would otherwise fill the memory.
constexpr std::size_t kDeepest = 64;
constexpr std::size_t kMostIncludes = 10'000;
constexpr std::size_t kMostBytes = std::size_t{128} << 20;

constexpr std::string_view kInclude = "forge:include";
constexpr std::size_t kNone = std::string_view::npos;

/// What a browser takes the text for.
enum class Context { markup, script, other_raw_text };

bool has_ending(const std::string& path, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings,
                             [&](std::string_view ending) { return ends_with_any_case(path, ending); });
}

/// JavaScript or JSON, in which the same escapes work.
bool is_code(const Piece& piece) {
  const std::string_view type = trimmed(piece.attribute("type").substr(0, piece.attribute("type").find(';')));
  return piece.is_of("script") &&
         (type.empty() ||
          has_ending(std::string(type), {"module", "javascript", "ecmascript", "json", "importmap"}));
}

/// The same code, but with nothing that would end its element or keep the real end from being seen.
std::string safe_in_script(std::string_view code) {
  const std::size_t comment = code.find("<!--");
  std::size_t closing = find_tag(code, "</script");
  std::size_t opening = find_tag(code, "<script", comment);
  const ScannedScript script = scan_script(closing == kNone ? "" : code);
  std::string safe;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = std::min(opening, closing)) != kNone;) {
    safe += code.substr(done, at + 1 - done);
    if (at == opening) {
      safe += fmt::format("\\u{:04x}", static_cast<int>(code[at + 1]));
      done = at + 2;
      opening = find_tag(code, "<script", done);
    } else {
      const bool compares = std::ranges::binary_search(script.tokens, at, {}, &ScriptToken::offset);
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

/// After the doctype, since what comes before that may put a browser in quirks mode.
void stamp(std::string& page, const std::string& banner) {
  std::size_t at = 0;
  for (HtmlScanner scanner(page); const auto piece = scanner.next();) {
    at += piece->text.size();
    if (starts_with_any_case(piece->text, "<!doctype")) {
      page.insert(at, fmt::format("\n{}{}", banner, page[at] == '\n' ? "" : "\n"));
      return;
    }
    if (piece->kind == Piece::Kind::start_tag) break;
  }
  page.insert(0, banner + "\n");
}

struct Directive {
  Span span;
  std::string_view target;
  /// With its indentation and its line's end, if it has the line to itself.
  std::optional<Span> line;
};

Span span_of(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)};
}

class Inliner {
 public:
  explicit Inliner(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  std::optional<Inlined> run(const std::string& path) && {
    const auto source = read(path);
    if (!source) return std::nullopt;
    page_path_ = page_path_of(path);
    chain_.push_back({&*source});
    std::string page = expand_markup(*source);
    if (has_errors(diagnostics_)) return std::nullopt;
    if (!page.ends_with('\n')) page += '\n';
    stamp(page,
          fmt::format(
              "{} (clew {}{}). Do not edit this page: edit {} or what it includes, and forge it again. -->",
              kBannerOpening, version(), engine_.empty() ? "" : ", engine: lantern v" + for_banner(engine_),
              for_banner(fs::path(path).filename().string())));
    return Inlined{std::move(page), std::move(includes_)};
  }

 private:
  struct Link {
    const SourceFile* file;
    Span directive = {};  ///< The one that is being followed.
  };

  std::optional<SourceFile> read(const std::string& path) {
    const auto file = SourceFile::read(path, diagnostics_);
    if (file && trimmed(file->text()).empty()) {
      // A failed save leaves such a file. An include may be empty on purpose, but a source may not.
      diagnostics_.push_back(file_error(path, "empty-file", "the file is empty"));
      if (!chain_.empty()) diagnostics_.back().severity = Severity::warning;
    }
    return file ? SourceFile::from_bytes(path, with_plain_lines(file->text()), diagnostics_) : std::nullopt;
  }

  /// "a.src.html:4 includes b.html:2, which includes c.js"
  [[nodiscard]] std::string chain_to(const std::string& last) const {
    std::string words;
    for (const Link& link : chain_) {
      words += fmt::format("{}:{}{} includes ", link.file->path(), link.file->line_of(link.directive),
                           words.empty() ? "" : ", which");
    }
    return words + last;
  }

  void complain(Severity severity, Span span, const char* code, std::string message, std::string hint = "") {
    Location location = chain_.back().file->locate(span);
    const auto is_same = [&](const Diagnostic& old) {
      return old.location.file == location.file && old.location.line == location.line &&
             old.message == message;
    };
    if (std::ranges::none_of(diagnostics_, is_same))
      diagnostics_.push_back({severity, code, std::move(message), std::move(location), std::move(hint)});
  }

  /// The directive that the comment at `at` is, if it is one.
  std::optional<Directive> directive_at(const SourceFile& file, std::size_t at) {
    const std::string_view text = file.text();
    const std::size_t word = text.find_first_not_of(kBlanks, at + 4);
    if (word == kNone || !text.substr(word).starts_with("forge:")) return std::nullopt;
    const std::size_t closing = text.find("-->", word);
    const std::string_view words = trimmed(text.substr(word, closing - word));
    const std::string_view name = words.substr(0, words.find_first_of(kBlanks));
    if (name != kInclude) {
      // "forge: such and such" is only a remark.
      if (name != "forge:" || trimmed(words.substr(name.size())).starts_with("include ")) {
        complain(Severity::warning, span_of(word, word + name.size()), "unknown-directive",
                 fmt::format("{} is no directive, so it stays a comment", in_quotes(name)),
                 fmt::format("the one directive is '{} PATH'", kInclude));
      }
      return std::nullopt;
    }
    std::string_view target = trimmed(words.substr(name.size()));
    if (target.size() > 1 && target.front() == target.back() &&
        (target.front() == '"' || target.front() == '\''))
      target = target.substr(1, target.size() - 2);
    if (closing == kNone || target.empty() || target.find('\n') != kNone) {
      complain(Severity::error, span_of(word, word + name.size()), "bad-directive",
               target.empty() ? "this directive names no file" : "this directive is not closed on its line",
               fmt::format("write <!-- {} PATH -->", kInclude));
      return std::nullopt;
    }
    Directive directive{span_of(at, closing + 3), target};
    const std::size_t left = at == 0 ? kNone : text.find_last_not_of(" \t", at - 1);
    const std::size_t right = text.find_first_not_of(" \t", closing + 3);
    if ((left == kNone || text[left] == '\n') && (right == kNone || text[right] == '\n'))
      directive.line = span_of(left == kNone ? 0 : left + 1, right == kNone ? text.size() : right + 1);
    return directive;
  }

  /// Of the file that `directive` names, if it may be included. Otherwise it says why not.
  std::optional<std::string> path_of(const Directive& directive) {
    const auto refuse = [&](const char* code, std::string message, std::string hint) {
      complain(Severity::error, directive.span, code, std::move(message), std::move(hint));
      return std::nullopt;
    };
    std::string target(directive.target);
    std::ranges::replace(target, '\\', '/');
    if (target.starts_with('/') || target.find("://") != kNone) {
      return refuse("bad-directive", fmt::format("{} is not a relative path", in_quotes(directive.target)),
                    "name a file by its path from this file's folder");
    }
    fs::path path = fs::path(chain_.back().file->path()).parent_path() / target;
    std::error_code error;
    // The shorter name is another file only where ".." follows a symbolic link.
    if (const fs::path shorter = path.lexically_normal(); fs::equivalent(path, shorter, error))
      path = shorter;
    if (path == "-") path = "./-";
    const auto is_same = [&](const Link& link) { return fs::equivalent(link.file->path(), path, error); };
    if (!fs::is_regular_file(path, error)) {
      const std::string cause = error ? error.message() : "it is not a file";
      const std::string guess = guess_at(path);
      return refuse("missing-include",
                    fmt::format("cannot include {}: {}", in_quotes(directive.target), cause),
                    guess.empty() ? chain_to(path) : fmt::format("{}; {}", chain_to(path), guess));
    }
    if (std::ranges::any_of(chain_, is_same))
      return refuse("circular-include",
                    fmt::format("circular include: {} would include itself", in_quotes(directive.target)),
                    chain_to(path));
    if (fs::equivalent(path, page_path_, error))
      return refuse("circular-include",
                    fmt::format("circular include: {} is the page itself", in_quotes(directive.target)),
                    chain_to(path));
    bytes_ += fs::file_size(path, error);
    is_overgrown_ = chain_.size() > kDeepest || ++count_ > kMostIncludes || bytes_ > kMostBytes;
    if (!is_overgrown_) return path;
    return refuse("too-large", "the page includes too much",
                  fmt::format("the limits are {} deep, {} includes and {}", kDeepest,
                              with_commas(kMostIncludes), as_size(kMostBytes)));
  }

  static std::string guess_at(const fs::path& missing) {
    Diagnostics ignored;
    std::vector<std::string> names =
        names_in(missing.has_parent_path() ? missing.parent_path() : ".", ignored);
    std::erase(names, missing.filename().string());
    return did_you_mean(missing.filename().string(), {names.begin(), names.end()});
  }

  /// What takes the place of `directive`.
  Edit include(const Directive& directive, Context context) {
    Edit edit{directive.line.value_or(directive.span)};
    chain_.back().directive = directive.span;
    const auto path = is_overgrown_ ? std::nullopt : path_of(directive);
    if (!path) return edit;
    const auto file = read(*path);
    if (!file) {
      std::string& hint = diagnostics_.back().hint;
      hint = hint.empty() ? chain_to(*path) : fmt::format("{}; {}", chain_to(*path), hint);
      return edit;
    }
    if (std::ranges::count(includes_, *path) == 0) includes_.push_back(*path);
    const bool is_script = has_ending(*path, {".js", ".mjs", ".cjs"});
    if (is_script && context == Context::markup) {
      complain(Severity::warning, directive.span, "script-as-text",
               fmt::format("{} is not inside <script>, so it will not run", in_quotes(directive.target)));
    }
    chain_.push_back({&*file});
    edit.text = is_script ? expand_script(*file)
                : context == Context::markup && has_ending(*path, {".html", ".htm", ".svg"})
                    ? expand_markup(*file)
                    : expand_lines(*file, span_of(0, file->text().size()), context, false);
    chain_.pop_back();
    if (edit.text.ends_with('\n')) edit.text.pop_back();
    // A script's last line may be a comment, which must not swallow what follows.
    if (directive.line || is_script) edit.text += '\n';
    return edit;
  }

  std::string expand_script(const SourceFile& file) {
    const ScannedScript script = scan_script(file.text());
    for (std::size_t at = 0; engine_.empty() && at < script.tokens.size(); ++at) {
      const ScriptToken& value = script[at + 2];
      if (script[at].is("LANTERN_VERSION") && script[at + 1].is("=") &&
          value.kind == ScriptToken::Kind::literal)
        engine_ = value.text.substr(1, value.text.size() - 2);
    }
    std::vector<Edit> edits = module_stripping(file, script, diagnostics_);
    std::size_t done = 0;
    for (const std::size_t at : script.markup_comments) {
      const auto directive = at < done ? std::nullopt : directive_at(file, at);
      if (!directive) continue;
      const Span span = directive->line.value_or(directive->span);
      done = span.offset + span.length;
      const auto overlaps = [&](const Edit& edit) {
        return edit.span.offset < done && span.offset < edit.span.offset + edit.span.length;
      };
      if (std::ranges::none_of(edits, overlaps)) edits.push_back(include(*directive, Context::script));
    }
    return edited(file, std::move(edits));
  }

  /// In text that is not markup, a directive counts if it has a line to itself. In a script or a style that
  /// is written in a page, it also counts within a line, unless it is in a string or a comment of the script.
  std::string expand_lines(const SourceFile& file, Span span, Context context, bool is_in_page) {
    const std::string_view text = file.text(span);
    const ScannedScript script = scan_script(is_in_page && context == Context::script ? text : "");
    std::string out;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = text.find("<!--", std::max(at, done))) != kNone; ++at) {
      const std::size_t left = at == 0 ? kNone : text.find_last_not_of(" \t", at - 1);
      const bool is_bare = is_in_page && (context != Context::script ||
                                          std::ranges::binary_search(script.markup_comments, at));
      if (!is_bare && left != kNone && text[left] != '\n') continue;
      const auto directive = directive_at(file, span.offset + at);
      if (!directive || (!directive->line && !is_bare)) continue;
      const Edit edit = include(*directive, context);
      out.append(text.substr(done, edit.span.offset - span.offset - done)).append(edit.text);
      done = std::min<std::size_t>(edit.span.offset + edit.span.length - span.offset, text.size());
    }
    return out.append(text.substr(done));
  }

  std::string expand_element(const SourceFile& file, const Piece& piece, Span span) {
    std::string text =
        expand_lines(file, span, is_code(piece) ? Context::script : Context::other_raw_text, true);
    if (text == piece.text) return text;
    if (is_code(piece)) return safe_in_script(text);
    if (piece.is_of("style")) return safe_in_style(text);
    for (const std::string_view end_tag : {"</script", "</title", "</textarea"}) {
      if (!piece.is_of(end_tag.substr(2)) || find_tag(text, end_tag) == kNone) continue;
      complain(Severity::error, span_of(span.offset - piece.tag.size(), span.offset), "ends-element",
               fmt::format("a file that is included here holds '{}>', which would end this element", end_tag),
               "only JavaScript, JSON and CSS have an escape for that");
    }
    return text;
  }

  std::string expand_markup(const SourceFile& file) {
    std::vector<Edit> edits;
    std::size_t at = 0;
    for (HtmlScanner scanner(file.text()); const auto piece = scanner.next();) {
      const Span span = span_of(at, at + piece->text.size());
      at += piece->text.size();
      if (piece->kind == Piece::Kind::raw_text) edits.push_back({span, expand_element(file, *piece, span)});
      if (piece->kind != Piece::Kind::comment) continue;
      if (const auto directive = directive_at(file, span.offset))
        edits.push_back(include(*directive, Context::markup));
    }
    return edited(file, std::move(edits));
  }

  Diagnostics& diagnostics_;
  std::string page_path_;
  std::vector<Link> chain_;
  std::vector<std::string> includes_;
  std::string engine_;  ///< Its version.
  std::size_t count_ = 0;
  std::uintmax_t bytes_ = 0;
  bool is_overgrown_ = false;
};

}  // namespace
}  // namespace inlining

std::optional<Inlined> inline_source(const std::string& path, Diagnostics& diagnostics) {
  return inlining::Inliner(diagnostics).run(path);
}

}  // namespace clew::forge
