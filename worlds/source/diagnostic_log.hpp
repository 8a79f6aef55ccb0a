#pragma once

// What all readers share: files and places in them (source_file), what is wrong there (this), trees of values
// and the parsers that give them (node, yaml, js_lexer), ways to read those (field_reader, name_table,
// words), and changes to a file (edits).

#include <functional>
#include <span>

#include "support/budget.hpp"
#include "worlds/source/source_file.hpp"

namespace clew {

/// Collects what a reader finds wrong with a world's files, so that all of it is reported in one run.
class DiagnosticLog {
 public:
  /// Thrown after an error past which nothing more can be made of the file.
  struct GaveUp {};

  static constexpr std::size_t kMaxErrors = 1000;

  explicit DiagnosticLog(const SourceFile& file, Budget* budget = nullptr)
      : files_(&file, 1), budget_(budget) {}
  explicit DiagnosticLog(std::span<const SourceFile> files, Budget* budget = nullptr)
      : files_(files), budget_(budget) {}

  /// Throws OutOfBudget if the run must stop, or cannot have `bytes` more. Every long loop of a reader asks.
  void heed_limits(std::uint64_t bytes = 0) const {
    if (budget_ != nullptr) budget_->require(bytes);
  }

  /// Each diagnostic from this call on is shown to `amend`, with its place.
  void amend_with(std::function<void(Diagnostic&, Span)> amend) { amend_ = std::move(amend); }

  /// Throws GaveUp at the error after kMaxErrors.
  void error(Span at, std::string_view code, std::string message, std::string hint = "");
  [[noreturn]] void give_up(Span at, std::string_view code, std::string message, std::string hint = "");
  void warn(Span at, std::string_view code, std::string message, std::string hint = "");
  /// Gives up, as "too-large", if `count` is above `most`. That stands for the {} of `message`.
  void limit(std::size_t count, std::size_t most, Span at, std::string_view message,
             std::string_view hint = "");

  /// "did you mean ...?", or nothing. A huge file with many errors gets these for the first ones only.
  [[nodiscard]] std::string suggest(std::string_view word, const std::vector<std::string_view>& candidates);

  [[nodiscard]] const SourceFile& file(Span at = {}) const { return files_[at.file]; }
  [[nodiscard]] bool failed() const { return errors_ > 0; }
  /// Appends everything to `out`, in the order of the files and their lines.
  void hand_over(Diagnostics& out);

 private:
  void add(Severity severity, Span at, std::string_view code, std::string message, std::string hint);

  std::span<const SourceFile> files_;
  Budget* budget_;
  std::function<void(Diagnostic&, Span)> amend_;
  Diagnostics found_;
  std::size_t errors_ = 0;
  std::size_t candidates_compared_ = 0;
};

}  // namespace clew
