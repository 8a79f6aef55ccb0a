#pragma once

// Programs in linear logic: Celf and Ceptre, which differ only in their syntax and in stages.

#include "worlds/format.hpp"

namespace clew::linear {

[[nodiscard]] Format celf_format();
[[nodiscard]] Format ceptre_format();

}  // namespace clew::linear
