#pragma once

// Numbers from the files of /proc and /sys. Each is missing if the file is, or has a word in its place.

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace clew {

[[nodiscard]] inline std::optional<std::uint64_t> number_in(const std::filesystem::path& file) {
  std::uint64_t number = 0;
  if (std::ifstream(file) >> number) return number;
  return std::nullopt;
}

[[nodiscard]] inline std::optional<std::uint64_t> number_after(const std::string& label,
                                                               const std::filesystem::path& file) {
  std::ifstream in(file);
  std::uint64_t number = 0;
  for (std::string word; in >> word;) {
    if (word == label && in >> number) return number;
  }
  return std::nullopt;
}

}  // namespace clew
