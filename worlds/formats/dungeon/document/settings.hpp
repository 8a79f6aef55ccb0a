#pragma once

#include <optional>
#include <string>

#include "worlds/source/node.hpp"
#include "worlds/reading.hpp"

namespace clew::dungeon {

struct BadSetting {
  std::string message;
  std::string hint;
};

/// Gives one scalar of `document` a new value. docs/dungeon.md says how it may be named. A key that has to be
/// added takes the place in the file of the object that holds it.
[[nodiscard]] std::optional<BadSetting> apply_setting(const Setting& setting, Node& document);

}  // namespace clew::dungeon
