#pragma once

#include <optional>
#include <string>
#include <vector>

#include "worlds/source/edits.hpp"
#include "worlds/world.hpp"

namespace clew {

struct Patch {
  std::string description;  ///< "add `has: 'rope'` to the exit 'down', line 31"
  std::vector<Edit> edits;
};

/// Words a change to a model as edits to the file that it was read from. Each gives nothing if the format
/// cannot say it. No patch adds, removes or reorders an action.
class Patcher {
 public:
  Patcher() = default;
  Patcher(const Patcher&) = delete;
  Patcher& operator=(const Patcher&) = delete;
  virtual ~Patcher() = default;

  /// Makes an action do nothing unless some tests hold. Each has one value.
  [[nodiscard]] virtual std::optional<Patch> guard(ActionId /*action*/, const Condition& /*tests*/) {
    return std::nullopt;
  }
  /// Makes an action never do anything.
  [[nodiscard]] virtual std::optional<Patch> disarm(ActionId /*action*/) { return std::nullopt; }
};

}  // namespace clew
