#pragma once

#include <memory>

#include "worlds/formats/linear/parse/syntax.hpp"
#include "worlds/patcher.hpp"

namespace clew::linear {

[[nodiscard]] std::unique_ptr<Patcher> make_patcher(Dialect dialect, const World& world);

}  // namespace clew::linear
