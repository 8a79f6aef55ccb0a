#pragma once

#include <string>
#include <vector>

#include "worlds/model/world.hpp"

namespace clew {

/// What a wall map says is in a room.
struct Contents {
  std::vector<std::string> prizes;  ///< One that only turns up there later is in brackets.
  std::vector<std::string> things;
  bool is_home = false;  ///< Some prize must be brought here.
};

/// By room. The model must have rooms.
[[nodiscard]] std::vector<Contents> contents_of(const World& world);

}  // namespace clew
