#include "apps/forge/inliner/mapped_text.hpp"

#include <algorithm>
#include <iterator>

namespace clew::forge {

void MappedText::copy(const SourceFile& file, std::size_t begin, std::size_t end) {
  if (begin >= end) return;
  runs_.push_back({size(), {&file, begin}, true});
  text_ += file.text().substr(begin, end - begin);
}

void MappedText::write(std::string_view text, Origin origin) {
  if (text.empty()) return;
  runs_.push_back({size(), origin, false});
  text_ += text;
}

MappedText::Origin MappedText::origin_of(std::size_t at) const {
  const Run& run = *std::prev(std::ranges::upper_bound(runs_, at, {}, &Run::begin));
  return {run.origin.file, run.origin.offset + (run.is_copy ? at - run.begin : 0)};
}

Location MappedText::locate(std::size_t at, std::size_t length) const {
  const Origin origin = origin_of(at);
  return origin.file->locate(span_between(origin.offset, origin.offset + length));
}

}  // namespace clew::forge
