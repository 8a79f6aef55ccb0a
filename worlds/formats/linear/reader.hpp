#pragma once

// Programs in linear logic: Celf and Ceptre, which differ only in their syntax and in stages.
//
//   parse/      takes the text into statements and formulas.
//   elaborate/  unfolds those into a Program: first-order rules, and clauses for the backward ones.
//   ground/     finds the rules' instances, and bounds how often each fact can hold.
//   compile/    packs the facts into variables, and makes an action of each instance.

#include "worlds/format.hpp"
#include "worlds/formats/linear/parse/syntax.hpp"

namespace clew::linear {

[[nodiscard]] Format celf_format();
[[nodiscard]] Format ceptre_format();

[[nodiscard]] std::unique_ptr<Patcher> make_patcher(Dialect dialect, const World& world);

}  // namespace clew::linear
