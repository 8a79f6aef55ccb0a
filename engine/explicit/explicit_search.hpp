#pragma once

#include <functional>
#include <memory>

#include "engine/explicit/explorer.hpp"
#include "engine/resources.hpp"
#include "engine/state_space.hpp"

namespace clew::lean {

/// The explicit engine, in whatever memory there is. It keeps the graph while that fits, which is fastest.
/// Then it starts again as a lean search, unless the world is known to be too large even for that. In
/// between, when the memory is free, it calls `on_step_down`, which may throw. The rest is as for solve().
[[nodiscard]] std::unique_ptr<Solution> solve_stepping_down(const Task& task, SearchOptions options,
                                                            const Resources& resources, Workers& workers,
                                                            Budget& budget,
                                                            const std::function<void()>& on_step_down = {});

/// What to tell the user of that step.
[[nodiscard]] std::string step_down_note(const Task& task, const char* why);

}  // namespace clew::lean
