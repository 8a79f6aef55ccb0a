#pragma once

// A page while it is put together. It knows the file and line that each byte came from.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/source/source_file.hpp"

namespace clew::forge {

[[nodiscard]] inline Span span_between(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin)};
}

/// The files must outlive it.
class MappedText {
 public:
  struct Origin {
    const SourceFile* file = nullptr;
    std::size_t offset = 0;
  };

  void copy(const SourceFile& file, std::size_t begin, std::size_t end);
  /// Adds `text`, which stands for what `origin` has.
  void write(std::string_view text, Origin origin);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  /// It must not be empty.
  [[nodiscard]] Origin origin_of(std::size_t at) const;
  [[nodiscard]] Location locate(std::size_t at, std::size_t length) const;

 private:
  struct Run {
    std::size_t begin = 0;
    Origin origin;
    bool is_copy = false;
  };

  std::string text_;
  std::vector<Run> runs_;
};

}  // namespace clew::forge
