#include <utf8.h>

#include <algorithm>
#include <optional>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/read/loader.hpp"
#include "worlds/source/js_lexer.hpp"
#include "worlds/source/yaml.hpp"

namespace clew::halfstreet {
namespace {

bool is_in_line(char32_t c) { return !js::is_newline(c); }
bool is_javascript_space(char32_t c) { return js::is_space(c) || js::is_newline(c); }

bool is_in_section_name(char32_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
}

/// Where the run of such characters that starts at `at` ends.
std::size_t past_run(std::string_view text, std::size_t at, bool (*test)(char32_t)) {
  for (const char* rest = text.data() + at; at < text.size() && test(utf8::unchecked::next(rest));)
    at = static_cast<std::size_t>(rest - text.data());
  return at;
}

void unwrap_links(Node& node) {
  for (Node& child : node.children) unwrap_links(child);
  const std::string& text = node.text;
  if (node.kind != Node::Kind::string || !text.starts_with("[[") || !text.ends_with("]]")) return;
  const std::string inner = text.substr(2, text.size() - 4);
  const std::string target = inner.substr(0, inner.find('|'));
  if (!target.empty() && inner.find(']') == std::string::npos) node.text = target;
}

class NoteReader {
 public:
  NoteReader(std::uint32_t file, NoteStyle style, DiagnosticLog& log)
      : file_(file), style_(style), log_(log), source_(log.file({.file = file})), text_(source_.text()) {}

  Note run() && {
    note_.start = span(0, source_.line(1).length);
    note_.fields = {.kind = Node::Kind::object, .span = note_.start};
    if (const auto body = read_front_matter()) {
      read_body(*body);
    } else {
      note_.fields.kind = Node::Kind::broken;
    }
    return std::move(note_);
  }

 private:
  [[nodiscard]] Span span(std::size_t begin, std::size_t end) const {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin), file_};
  }

  /// Gives where the body begins, unless that cannot be told.
  std::optional<std::size_t> read_front_matter() {
    const bool is_fenced = text_.starts_with("---\n") || text_.starts_with("---\r\n");
    const std::size_t first = std::min(text_.find_first_not_of(" \t\r\n"), text_.size());
    const Span opening = source_.line(source_.line_of(span(first, first)));
    if (!is_fenced && trimmed(source_.text(opening)) == "---" && source_.line_count() > 1) {
      log_.error({opening.offset, opening.length, file_}, "bad-fence",
                 "the game finds front matter only after a first line of just '---'",
                 "remove any spaces on this line and any lines above it, and end lines with LF or CRLF");
      return std::nullopt;
    }
    if (!is_fenced) return 0;
    if (source_.had_byte_order_mark()) {
      log_.warn(note_.start, "byte-order-mark",
                style_.heeds_mark
                    ? "the game ignores these fields, since the file begins with a byte-order mark"
                    : "the game's own loader refuses the byte-order mark that this file begins with",
                "save it as UTF-8 without the mark");
      if (style_.heeds_mark) return 0;
    }
    const std::size_t begin = text_.find('\n') + 1;
    const std::size_t fence = text_.find("\n---", begin);
    if (fence == std::string_view::npos) {
      if (text_.substr(begin).starts_with("---")) return 0;
      log_.error(note_.start, "unclosed-front-matter", "the front matter has no closing '---'");
      return std::nullopt;
    }
    // The game drops the last line's ending, but then reads a `|` text as if it had one.
    const std::size_t end = fence - (text_[fence - 1] == '\r' ? 1 : 0);
    take_fields(
        read_yaml(span(begin, text_[end - 1] == '\n' ? end : fence + 1), YamlDialect::javascript, log_));
    return fence + 4;
  }

  void take_fields(Node fields) {
    if (fields.kind == Node::Kind::object) {
      note_.fields.children = std::move(fields.children);
      note_.is_flow = !note_.fields.children.empty() && source_.text(fields.span).starts_with('{');
      refuse_prototypes(note_.fields);
      if (style_.unwraps_links) unwrap_links(note_.fields);
    } else if (fields.kind == Node::Kind::broken) {
      note_.fields.kind = Node::Kind::broken;
    } else if (fields.kind == Node::Kind::array && !style_.ignores_list) {
      log_.error(fields.span, "wrong-type", "the front matter must be fields such as 'id: hall'");
      note_.fields.kind = Node::Kind::broken;
    } else if (fields.kind != Node::Kind::null) {
      log_.warn(fields.span, "wrong-type",
                "the game ignores front matter that is not fields such as 'id: hall'");
    }
  }

  void refuse_prototypes(const Node& node) {
    for (const Node& child : node.children) {
      if (child.key == "__proto__")
        log_.error(child.key_span, "reserved-name", "'__proto__' has a meaning of its own in JavaScript");
      refuse_prototypes(child);
    }
  }

  /// Its name, or nothing. The game's pattern is /^##\s+([\w-]+)\s*$/m, so the name may be on a later line.
  [[nodiscard]] std::string_view heading_at(std::size_t line) const {
    const std::size_t begin = past_run(text_, line + 2, is_javascript_space);
    const std::size_t end = past_run(text_, begin, is_in_section_name);
    const std::size_t last = past_run(text_, end, js::is_space);
    if (begin == line + 2 || end == begin || past_run(text_, last, is_in_line) != last) return {};
    return text_.substr(begin, end - begin);
  }

  void check_heading(std::size_t begin, std::size_t end) {
    const std::string_view rest = text_.substr(begin + 2, end - begin - 2);
    if (rest.size() < 2 || (rest.front() != ' ' && rest.front() != '\t')) return;
    const std::string_view name = trimmed(rest);
    if (!name.empty() && past_run(name, 0, is_in_section_name) == name.size()) return;
    log_.error(span(begin, end), "bad-section", in_quotes(name) + " cannot name a section",
               "use only ASCII letters, digits, '_' and '-'");
  }

  void read_body(std::size_t begin) {
    std::string* prose = &note_.preamble;
    const auto end_prose = [&](std::size_t end) {
      const std::string_view text = without_spaces(text_.substr(begin, end - begin));
      log_.heed_limits(text.size());
      for (std::size_t i = 0; i < text.size(); ++i) {
        if (!text.substr(i).starts_with("\r\n")) prose->push_back(text[i] == '\r' ? '\n' : text[i]);
      }
    };
    for (std::size_t line = begin; style_.has_sections && line < text_.size();) {
      const std::size_t end = past_run(text_, line, is_in_line);
      if (text_.substr(line).starts_with("##")) {
        log_.heed_limits();
        if (const std::string_view heading = heading_at(line); !heading.empty()) {
          end_prose(line);
          prose = &(note_.sections[std::string(heading)] = {"", span(line, end)}).text;
          begin = static_cast<std::size_t>(heading.data() - text_.data()) + heading.size();
        }
        if (!style_.has_description || !note_.sections.empty()) check_heading(line, end);
      }
      line = past_run(text_, end, js::is_newline);
    }
    end_prose(text_.size());
  }

  std::uint32_t file_;
  NoteStyle style_;
  DiagnosticLog& log_;
  const SourceFile& source_;
  std::string_view text_;
  Note note_;
};

}  // namespace

Note read_note(std::uint32_t file, NoteStyle style, DiagnosticLog& log) {
  return NoteReader(file, style, log).run();
}

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(past_run(text, 0, is_javascript_space));
  const char* end = text.data() + text.size();
  for (const char* last = end; last != text.data() && is_javascript_space(utf8::unchecked::prior(last));)
    end = last;
  return {text.data(), end};
}

}  // namespace clew::halfstreet
