#pragma once

#include "worlds/formats/linear/program.hpp"
#include "worlds/reading.hpp"

namespace clew::linear {

/// The nearest answer that Celf could give to the query of `program`: a state in which no rule is enabled, or
/// which is as many steps away as the query allows, and in which its right side uses up every linear fact.
/// Throws Growth, Refusal and OutOfBudget.
[[nodiscard]] QueryAnswer answer_of(Program& program, std::optional<std::uint32_t> bound, Budget& budget);

}  // namespace clew::linear
