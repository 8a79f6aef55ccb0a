#include "worlds/halfstreet/note.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "worlds/yaml.hpp"

namespace clew::halfstreet {
namespace {

void unwrap_links(Node& node) {
  for (Node& child : node.children) unwrap_links(child);
  const std::string& text = node.text;
  if (node.kind != Node::Kind::string || !text.starts_with("[[") || !text.ends_with("]]")) return;
  const std::string inner = text.substr(2, text.size() - 4);
  const std::string target(trimmed(std::string_view(inner).substr(0, inner.find('|'))));
  if (!target.empty() && inner.find(']') == std::string::npos) node.text = target;
}

bool is_section_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
  });
}

}  // namespace

Note read_note(std::uint32_t file, NoteStyle style, Complaints& complaints) {
  const SourceFile& source = complaints.file({.file = file});
  const auto line = [&](std::uint32_t number) {
    const Span span = source.line(number);
    return Span{span.offset, span.length, file};
  };
  const auto is_fence = [&](std::uint32_t number) {
    const std::string_view text = source.text(line(number));
    return text.starts_with("---") && trimmed(text) == "---";
  };
  Note note{{.kind = Node::Kind::object, .span = line(1)}, line(1)};
  std::uint32_t body = 1;
  if (is_fence(1)) {
    for (body = 2; body <= source.line_count() && !is_fence(body);) ++body;
    if (body > source.line_count()) {
      complaints.error(line(1), "unclosed-front-matter", "the front matter has no closing '---'");
      note.fields.kind = Node::Kind::broken;
      return note;
    }
    Node fields = read_yaml({line(2).offset, line(body).offset - line(2).offset, file}, complaints);
    if (fields.kind == Node::Kind::object) {
      note.fields.children = std::move(fields.children);
    } else if (fields.kind != Node::Kind::null) {
      if (fields.kind != Node::Kind::broken)
        complaints.error(fields.span, "wrong-type", "the front matter must be fields such as 'id: hall'");
      note.fields.kind = Node::Kind::broken;
    }
    if (style.unwraps_links) unwrap_links(note.fields);
    ++body;
  }
  std::string* text = &note.preamble;
  for (; body <= source.line_count(); ++body) {
    const std::string_view row = source.text(line(body));
    if (!style.has_sections || !row.starts_with("## ")) {
      text->append(row).push_back('\n');
      continue;
    }
    const std::string name(trimmed(row.substr(3)));
    if (!is_section_name(name)) {
      complaints.error(line(body), "bad-section", in_quotes(name) + " cannot name a section",
                       "use only ASCII letters, digits, '_' and '-'");
    }
    text = &(note.sections[name] = {"", line(body)}).text;
  }
  note.preamble = trimmed(note.preamble);
  for (auto& [name, section] : note.sections) section.text = trimmed(section.text);
  return note;
}

}  // namespace clew::halfstreet
