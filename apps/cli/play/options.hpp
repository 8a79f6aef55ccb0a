#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clew::cli {

inline constexpr std::string_view kBotPrefix = "exec:";

struct PlayOptions {
  std::string player = "human";
  std::optional<std::uint64_t> seed;
  bool warn = false;
  std::uint32_t max_moves = 1000;
  double reply_seconds = 60;
  std::optional<std::string> restore;
  std::optional<std::string> save;
  std::optional<std::string> transcript;
};

}  // namespace clew::cli
