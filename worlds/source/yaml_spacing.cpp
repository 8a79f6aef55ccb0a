#include "worlds/source/yaml_spacing.hpp"

#include <algorithm>
#include <string>

namespace clew {

void YamlSpacing::check(const YamlEvent& event) {
  using Kind = YamlEvent::Kind;
  low_comment_.reset();
  pass_gap(event.begin);
  if (event.kind == Kind::document || event.kind == Kind::document_end) return;
  if (event.kind == Kind::end) return levels_.pop_back();
  pass_properties(event);
  if (event.kind == Kind::scalar) pass_scalar(event);
  if (event.kind == Kind::list || event.kind == Kind::map) open(event);
}

bool YamlSpacing::is_low(std::size_t offset) const {
  std::size_t line = offset;
  while (line > 0 && is_one_of(text_[line - 1], " \t")) --line;
  if (line > 0 && text_[line - 1] != '\n') return false;
  return std::min(text_.find_first_not_of(' ', line), offset) - line < levels_.back().least_indent;
}

void YamlSpacing::pass_gap(std::size_t end) {
  for (; done_ < end; ++done_) {
    if (text_[done_] == '#') {
      if (done_ > 0 && !is_one_of(text_[done_ - 1], " \t\n"))
        throw YamlError{done_, "a comment needs a space before it"};
      if (is_low(done_) && !is_one_of(at(done_ + 1), " \t\r\n")) low_comment_ = done_;
      done_ = std::min(text_.find('\n', done_), text_.size());
    }
    if (at(done_) == '\n' && is_in_flow()) require_indent(done_ + 1, levels_.back().begin, true);
  }
}

void YamlSpacing::pass_properties(const YamlEvent& event) {
  const int count = (event.anchor.empty() ? 0 : 1) + (event.tag.empty() ? 0 : 1);
  for (int i = 0; i < count; ++i) {
    if (at(done_) == '!') {
      if (event.tag.find('!', 1) != std::string::npos)
        throw YamlError{done_, "text that begins with '!' needs quotes"};
      done_ = text_.find_first_of(at(done_ + 1) == '<' ? " \t\r\n" : " \t\r\n,[]{}", done_);
      done_ = std::min(done_, text_.size());
    } else {
      done_ += event.anchor.size() + 1;
    }
    if (!is_one_of(at(done_), " \t\r\n,]}"))
      throw YamlError{done_, "a space must follow a tag, or a name of letters, digits, '-' and '_'"};
    std::size_t next = done_;
    while (next < event.end && is_one_of(text_[next], " \t\r\n#"))
      next = text_[next] == '#' ? std::min(text_.find('\n', next), event.end) : next + 1;
    pass_gap(next);
  }
}

void YamlSpacing::pass_scalar(const YamlEvent& event) {
  const std::size_t begin = done_;
  if (event.style == YamlEvent::Style::block && is_low(begin))
    throw YamlError{begin, "this line must be indented"};
  // The npm package then takes the fields that follow for more of the value.
  if (low_comment_ && event.style == YamlEvent::Style::plain && !is_in_flow() && begin < event.end &&
      !is_low(begin))
    throw YamlError{*low_comment_, "a comment between a key and its value needs a space after its '#'"};
  if (event.style == YamlEvent::Style::block) {
    const std::size_t after = text_.find_first_not_of("+-0123456789", begin + 1);
    if (at(after) == '#') throw YamlError{after, "a comment needs a space before it"};
  } else if (event.style == YamlEvent::Style::quoted || is_in_flow()) {
    const bool is_quoted = event.style == YamlEvent::Style::quoted;
    if (!is_quoted && at(begin) == '-' && event.end == begin + 1)
      throw YamlError{begin, "'-' alone needs quotes here"};
    for (std::size_t i = begin; i < event.end; ++i) {
      if (text_[i] == '\n') require_indent(i + 1, is_quoted ? begin : levels_.back().begin, false);
    }
  }
  done_ = std::max(done_, event.end);
}

void YamlSpacing::open(const YamlEvent& event) {
  if (event.style == YamlEvent::Style::flow)
    return levels_.push_back({done_, levels_.back().least_indent, true});
  // libyaml gives the first '-' as the opening of a list only where it is not indented under its key.
  const std::size_t first = event.end > done_ ? event.end - 1 : event.end;
  std::size_t line = first;
  for (; line > 0 && text_[line - 1] != '\n'; --line) {
    if (text_[line - 1] == '\t') throw YamlError{line - 1, "a tab cannot indent"};
  }
  levels_.push_back({first, first - line + 1, false});
}

void YamlSpacing::require_indent(std::size_t line, std::size_t opening, bool is_between_tokens) const {
  const std::size_t first = std::min(text_.find_first_not_of(' ', line), text_.size());
  const char content = is_between_tokens ? at(text_.find_first_not_of(" \t", first)) : at(first);
  if (is_one_of(content, is_between_tokens ? "#\r\n" : "\r\n")) return;
  // The last bracket may stand under its key.
  const bool is_last = is_between_tokens && is_one_of(content, "]}") && !levels_[levels_.size() - 2].is_flow;
  if (first - line + (is_last ? 1 : 0) >= levels_.back().least_indent) return;
  if (is_one_of(at(opening), "[{"))
    throw YamlError{first, "a bracket before this line is not closed, or the line must be indented"};
  throw YamlError{opening, "this quote is not closed, or the lines that go on with it must be indented"};
}

}  // namespace clew
