#include "worlds/source/edits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <span>

namespace clew {
namespace {

constexpr std::size_t kContextLines = 3;

void put_in_order(std::vector<Edit>& edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.span.offset; });
}

/// The part of `text` from `begin` to `end`, which holds all of `edits`, after them.
std::string apply(std::string_view text, std::size_t begin, std::size_t end, std::span<const Edit> edits) {
  std::string result;
  for (const Edit& edit : edits) {
    result.append(text.substr(begin, edit.span.offset - begin)).append(edit.text);
    begin = edit.span.offset + edit.span.length;
  }
  return result.append(text.substr(begin, end - begin));
}

/// Git's way: a name with odd characters is quoted as in C, and one with a space ends in a tab.
std::string header_name(const std::string& name) {
  std::string escaped;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    escaped += c == '"' || c == '\\' || byte < ' ' || byte >= 0x7F ? fmt::format("\\{:03o}", byte)
                                                                   : std::string(1, c);
  }
  if (escaped != name) return '"' + escaped + '"';
  return name.find(' ') == std::string::npos ? name : name + '\t';
}

/// Lines end in LF alone here, as they do for git.
class Diff {
 public:
  Diff(std::string text, std::vector<Edit> edits) : text_(std::move(text)), edits_(std::move(edits)) {
    for (std::size_t at = 0; at < text_.size(); at = std::min(text_.find('\n', at), text_.size()) + 1)
      starts_.push_back(at);
    starts_.push_back(text_.size());
  }

  std::string hunks() {
    std::string all;
    std::ptrdiff_t shift = 0;
    while (next_ < edits_.size()) {
      const std::size_t first =
          first_line(edits_[next_]) - std::min(first_line(edits_[next_]), kContextLines);
      std::size_t line = first;
      std::string body;
      new_lines_ = 0;
      do {
        add_change(body, line);
      } while (next_ < edits_.size() && first_line(edits_[next_]) <= line + 2 * kContextLines);
      const std::size_t end = std::min(line + kContextLines, starts_.size() - 1);
      add(body, ' ', lines(line, end));
      all += fmt::format("@@ -{},{} +{},{} @@\n{}", first + 1, end - first,
                         static_cast<std::ptrdiff_t>(first) + 1 + shift, new_lines_, body);
      shift += static_cast<std::ptrdiff_t>(new_lines_) - static_cast<std::ptrdiff_t>(end - first);
    }
    return all;
  }

 private:
  [[nodiscard]] std::size_t line_at(std::size_t offset) const {
    return static_cast<std::size_t>(std::upper_bound(starts_.begin(), starts_.end() - 1, offset) -
                                    starts_.begin()) -
           1;
  }
  [[nodiscard]] std::size_t first_line(const Edit& edit) const { return line_at(edit.span.offset); }
  [[nodiscard]] std::string_view lines(std::size_t first, std::size_t end) const {
    return std::string_view(text_).substr(starts_[first], starts_[end] - starts_[first]);
  }

  /// Adds the lines from `line` through the next run of changed ones, and moves `line` past them.
  void add_change(std::string& body, std::size_t& line) {
    const std::size_t first_edit = next_;
    const std::size_t first = first_line(edits_[next_]);
    std::size_t end = first;
    for (; next_ < edits_.size() && first_line(edits_[next_]) <= end; ++next_) {
      end = line_at(edits_[next_].span.offset + edits_[next_].span.length) + 1;
    }
    add(body, ' ', lines(line, first));
    add(body, '-', lines(first, end));
    add(body, '+',
        apply(text_, starts_[first], starts_[end],
              std::span(edits_).subspan(first_edit, next_ - first_edit)));
    line = end;
  }

  void add(std::string& body, char mark, std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      body.append(1, mark).append(line).append(line.size() == text.size() ? "\n\\ No newline at end of file\n"
                                                                          : "\n");
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (mark != '-') ++new_lines_;
    }
  }

  std::string text_;
  std::vector<Edit> edits_;
  std::vector<std::size_t> starts_;
  std::size_t next_ = 0;
  std::size_t new_lines_ = 0;
};

}  // namespace

std::string edited(const SourceFile& file, std::vector<Edit> edits) {
  put_in_order(edits);
  return apply(file.text(), 0, file.text().size(), edits);
}

std::string unified_diff(const SourceFile& file, std::vector<Edit> edits) {
  put_in_order(edits);
  const std::string mark = file.had_byte_order_mark() ? "\xEF\xBB\xBF" : "";
  for (Edit& edit : edits) edit.span.offset += static_cast<std::uint32_t>(mark.size());
  std::error_code ignored;
  const std::string relative = std::filesystem::relative(file.path(), ignored).string();
  const std::string& name = relative.empty() ? file.path() : relative;
  return fmt::format("--- {}\n+++ {}\n{}", header_name("a/" + name), header_name("b/" + name),
                     Diff(mark + std::string(file.text()), std::move(edits)).hunks());
}

std::vector<FileDiff> files_of_diff(std::string_view diff) {
  const auto line_before = [&](std::size_t start) { return diff.rfind('\n', start - 2) + 1; };
  std::vector<FileDiff> files;
  // A changed line can look like a header, but a hunk that follows another follows a line of context.
  for (std::size_t at = 0; (at = diff.find("\n@@ ", at)) != std::string_view::npos;) {
    const std::size_t new_name = line_before(++at);
    if (diff[new_name] != '+') continue;
    const std::size_t old_name = line_before(new_name);
    if (!files.empty()) files.back().hunks.remove_suffix(diff.size() - old_name);
    files.push_back({diff.substr(old_name, at - old_name), diff.substr(at)});
  }
  return files;
}

}  // namespace clew
