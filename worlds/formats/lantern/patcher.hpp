#pragma once

#include <memory>

#include "worlds/patcher.hpp"

namespace clew::lantern {

/// It writes JSON in a JSON file, and JavaScript in a script. `model` must outlive it.
[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const Model& model);

}  // namespace clew::lantern
