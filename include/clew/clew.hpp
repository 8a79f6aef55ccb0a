#pragma once

// clew's library interface. A program written against it keeps compiling and working in later releases.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clew/verdict.hpp"

namespace clew {

/// Such as "0.1.0".
[[nodiscard]] std::string_view version();

/// Later releases may add fields at the end.
struct Options {
  unsigned threads = 0;  ///< 0 is one for each core.
  std::optional<double> time_limit_seconds = std::nullopt;
  /// Bounds the resident memory of the whole process. What the machine has left always applies too.
  std::optional<std::uint64_t> memory_bytes = std::nullopt;
  /// Where states go that outgrow memory. The default is TMPDIR, or else /var/tmp.
  std::optional<std::string> spill_folder = std::nullopt;
  /// The most to spill. With 0, the search ends when memory does.
  std::optional<std::uint64_t> disk_bytes = std::nullopt;
};

struct Report;

/// What a check found. It is cheap to copy, and safe to read from any thread.
class Result {
 public:
  /// For clew's own use.
  explicit Result(std::shared_ptr<const Report> report);

  [[nodiscard]] Verdict verdict() const;
  /// Whether every check passed. A proved world with an unreachable room is not ok.
  [[nodiscard]] bool ok() const;
  /// The actions of a shortest win, if one is known.
  [[nodiscard]] std::optional<std::vector<std::string>> win_path() const;
  /// What `clew check --json` writes: every figure, finding and diagnostic.
  [[nodiscard]] std::string json() const;
  /// What `clew check` prints, without colour.
  [[nodiscard]] std::string text() const;

 private:
  std::shared_ptr<const Report> report_;
};

/// Checks a world. Bad input is not an exception: it is the verdict `invalid`.
[[nodiscard]] Result check_file(const std::string& path, const Options& options = {});
/// The same for a world in memory. `name` stands for its path in the report.
[[nodiscard]] Result check_text(std::string_view text, const std::string& name, const Options& options = {});

}  // namespace clew
