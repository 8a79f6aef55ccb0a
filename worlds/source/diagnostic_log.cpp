#include "worlds/source/diagnostic_log.hpp"

#include <algorithm>
#include <iterator>

#include "support/text.hpp"

namespace clew {

void DiagnosticLog::error(Span at, std::string_view code, std::string message, std::string hint) {
  if (errors_ == kMaxErrors) {
    give_up(at, "too-many-errors", "stopped after " + counted(kMaxErrors, "error"));
  }
  ++errors_;
  add(Severity::error, at, code, std::move(message), std::move(hint));
}

void DiagnosticLog::give_up(Span at, std::string_view code, std::string message, std::string hint) {
  ++errors_;
  add(Severity::error, at, code, std::move(message), std::move(hint));
  throw GaveUp{};
}

void DiagnosticLog::warn(Span at, std::string_view code, std::string message, std::string hint) {
  add(Severity::warning, at, code, std::move(message), std::move(hint));
}

void DiagnosticLog::limit(std::size_t count, std::size_t most, Span at, std::string_view message,
                          std::string_view hint) {
  if (count <= most) return;
  give_up(at, "too-large", std::string(message).replace(message.rfind("{}"), 2, with_commas(most)),
          std::string(hint));
}

void DiagnosticLog::add(Severity severity, Span at, std::string_view code, std::string message,
                        std::string hint) {
  found_.push_back({severity, std::string(code), std::move(message), file(at).locate(at), std::move(hint)});
  if (amend_) amend_(found_.back(), at);
}

std::string DiagnosticLog::suggest(std::string_view word, const std::vector<std::string_view>& candidates) {
  constexpr std::size_t kMostComparisons = 2'000'000;
  candidates_compared_ += candidates.size();
  return candidates_compared_ > kMostComparisons ? "" : did_you_mean(word, candidates);
}

void DiagnosticLog::hand_over(Diagnostics& out) {
  std::ranges::stable_sort(found_, {}, [](const Diagnostic& d) {
    return std::tie(d.location.file, d.location.line, d.location.column);
  });
  std::ranges::move(found_, std::back_inserter(out));
  found_.clear();
}

}  // namespace clew
