#pragma once

// A page while it is put together. It knows the file and line that each byte came from.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "apps/forge/html.hpp"

namespace clew::forge {

/// The files must outlive it.
class MappedText {
 public:
  struct Origin {
    const SourceFile* file = nullptr;
    std::size_t offset = 0;
  };

  void copy(const SourceFile& file, std::size_t begin, std::size_t end) {
    if (begin >= end) return;
    runs_.push_back({size(), {&file, begin}, true});
    text_ += file.text().substr(begin, end - begin);
  }
  /// Adds `text`, which stands for what `origin` has.
  void write(std::string_view text, Origin origin) {
    if (text.empty()) return;
    runs_.push_back({size(), origin, false});
    text_ += text;
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  /// It must not be empty.
  [[nodiscard]] Origin origin_of(std::size_t at) const {
    const Run& run = *std::prev(std::ranges::upper_bound(runs_, at, {}, &Run::begin));
    return {run.origin.file, run.origin.offset + (run.is_copy ? at - run.begin : 0)};
  }
  [[nodiscard]] Location locate(std::size_t at, std::size_t length) const {
    const Origin origin = origin_of(at);
    return origin.file->locate(span_between(origin.offset, origin.offset + length));
  }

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
