#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.hpp"

namespace clew {

class Budget;

inline constexpr std::size_t kMaxFileBytes = std::size_t{32} << 20;

/// Bytes of a source file. `file` counts among the files of one world.
struct Span {
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
  std::uint32_t file = 0;
};

/// A text file that is known to be UTF-8. Lines may end in LF, CRLF or CR.
class SourceFile {
 public:
  /// Refuses, with a diagnostic, what is too large, binary or not UTF-8. Drops a byte-order mark.
  [[nodiscard]] static std::optional<SourceFile> from_bytes(std::string path, std::string bytes,
                                                            Diagnostics& diagnostics);
  /// The same for a file on disk; "-" is standard input. With a budget it throws OutOfBudget.
  [[nodiscard]] static std::optional<SourceFile> read(const std::string& path, Diagnostics& diagnostics,
                                                      Budget* budget = nullptr);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool had_byte_order_mark() const { return had_byte_order_mark_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::string_view text(Span span) const { return text().substr(span.offset, span.length); }

  [[nodiscard]] std::uint32_t line_count() const { return static_cast<std::uint32_t>(line_starts_.size()); }
  /// Line `number`, from 1, without its ending.
  [[nodiscard]] Span line(std::uint32_t number) const;
  [[nodiscard]] std::uint32_t line_of(Span span) const;
  [[nodiscard]] Location locate(Span span) const;

 private:
  SourceFile(std::string path, std::string text);
  [[nodiscard]] std::uint32_t characters_before(std::size_t offset) const;

  std::string path_;
  std::string text_;
  bool had_byte_order_mark_ = false;
  std::vector<std::uint32_t> line_starts_;
  /// Characters before each block of bytes, so that a column on a minified line is cheap to find.
  std::vector<std::uint32_t> block_characters_;
};

}  // namespace clew
