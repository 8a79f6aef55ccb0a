#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace clew::cli {

/// Joins the diffs of several worlds into one that applies. A world may be named twice, and two vaults may
/// share a file, but a file can be patched only once.
class PatchSeries {
 public:
  /// The part of `diff` that has not been given before. If it changes a file in another way than an earlier
  /// diff did, that is nothing, and a note says so: a fix was checked only as a whole.
  [[nodiscard]] std::string add(const std::string& world, std::string_view diff);

 private:
  /// By their header, which names a file in one way however it was reached.
  std::map<std::string, std::string, std::less<>> hunks_;
};

}  // namespace clew::cli
