#include "worlds/source/source_file.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "support/input_file.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kBlockBytes = 1024;
constexpr std::size_t kWindowBytes = 100;

Diagnostic too_large(const std::string& path) {
  return file_error(path, "too-large", fmt::format("the file is larger than {}", as_size(kMaxFileBytes)));
}

std::uint32_t characters_in(std::string_view text) {
  return static_cast<std::uint32_t>(
      std::ranges::count_if(text, [](char c) { return !continues_character(c); }));
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), line_starts_{0}, block_characters_{0} {
  for (std::uint32_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_starts_.push_back(i + 1);
  }
  for (std::size_t at = 0; at < text_.size(); at += kBlockBytes) {
    block_characters_.push_back(block_characters_.back() +
                                characters_in(this->text().substr(at, kBlockBytes)));
  }
}

std::optional<SourceFile> SourceFile::from_bytes(std::string path, std::string bytes,
                                                 Diagnostics& diagnostics) {
  if (bytes.size() > kMaxFileBytes) {
    diagnostics.push_back(too_large(path));
    return std::nullopt;
  }
  const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const bool is_marked = bytes.starts_with("\xEF\xBB\xBF");
  if (is_marked) bytes.erase(0, 3);
  SourceFile file(std::move(path), std::move(bytes));
  file.had_byte_order_mark_ = is_marked;
  const std::string_view text = file.text();
  const auto refuse = [&](const char* code, std::size_t offset, std::string message, const char* hint) {
    const Span span{static_cast<std::uint32_t>(offset), 1};
    diagnostics.push_back({Severity::error, code, std::move(message), file.locate(span), hint});
    return std::nullopt;
  };
  if (utf16) return refuse("not-utf8", 0, "the file is UTF-16, not UTF-8", "save it as UTF-8");
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    return refuse("binary-file", nul, "this is a binary file, not text: it holds a NUL byte", "");
  }
  if (const auto* bad = utf8::find_invalid(text.begin(), text.end()); bad != text.end()) {
    return refuse("not-utf8", static_cast<std::size_t>(bad - text.begin()),
                  fmt::format("the byte 0x{:02X} is not UTF-8", static_cast<unsigned char>(*bad)),
                  "save the file as UTF-8");
  }
  return file;
}

std::optional<SourceFile> SourceFile::read(const std::string& path, Diagnostics& diagnostics,
                                           Budget* budget) {
  std::string bytes;
  const int failure = read_whole_file(path, kMaxFileBytes, budget, bytes);
  // The table of lines may be several times the size of the text.
  if (budget != nullptr && bytes.size() <= kMaxFileBytes)
    budget->require(static_cast<std::size_t>(std::ranges::count(bytes, '\n')) * 2 * sizeof(std::uint32_t));
  if (failure == 0) return from_bytes(path, std::move(bytes), diagnostics);
  diagnostics.push_back(
      failure == EFBIG ? too_large(path)
                       : file_error(path, "unreadable",
                                    "cannot read the file: " + std::generic_category().message(failure)));
  return std::nullopt;
}

Span SourceFile::line(std::uint32_t number) const {
  const std::uint32_t begin = line_starts_[number - 1];
  auto end = number < line_count() ? line_starts_[number] : static_cast<std::uint32_t>(text_.size());
  while (end > begin && (text_[end - 1] == '\n' || text_[end - 1] == '\r')) --end;
  return {begin, end - begin};
}

std::uint32_t SourceFile::line_of(Span span) const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(line_starts_, span.offset) -
                                    line_starts_.begin());
}

std::uint32_t SourceFile::characters_before(std::size_t offset) const {
  const std::size_t block = offset / kBlockBytes;
  return block_characters_[block] + characters_in(text().substr(block * kBlockBytes, offset % kBlockBytes));
}

Location SourceFile::locate(Span span) const {
  span.offset = std::min(span.offset, static_cast<std::uint32_t>(text_.size()));
  const std::uint32_t number = line_of(span);
  const Span whole = line(number);
  const std::string_view row = text(whole);
  // Cuts fall between characters. The bound keeps a run of stray bytes from being walked to its end.
  const auto boundary = [&](std::size_t at) {
    at = std::min(at, row.size());
    for (int step = 0; step < 3 && at < row.size() && continues_character(row[at]); ++step) ++at;
    return at;
  };
  const std::size_t begin = std::min<std::size_t>(span.offset - whole.offset, row.size());
  const std::size_t end = boundary(begin + std::min<std::size_t>(span.length, kWindowBytes));
  const bool is_long = row.size() > 2 * kWindowBytes;
  const std::size_t left = is_long && begin > kWindowBytes / 2 ? boundary(begin - kWindowBytes / 2) : 0;
  const std::size_t right = is_long ? boundary(end + kWindowBytes / 2) : row.size();
  return {.file = path_,
          .line = number,
          .column = characters_before(whole.offset + begin) - characters_before(whole.offset) + 1,
          .before = fmt::format("{}{}", left > 0 ? "..." : "", row.substr(left, begin - left)),
          .marked = std::string(row.substr(begin, end - begin)),
          .after = fmt::format("{}{}", row.substr(end, right - end), right < row.size() ? "..." : "")};
}

}  // namespace clew
