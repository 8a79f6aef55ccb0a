#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "reports/dot.hpp"
#include "worlds/model.hpp"

namespace clew {

/// The whole action graph of a small world; nothing if it has more than `max_nodes` states.
/// `title` is used if the world has none.
[[nodiscard]] std::optional<StateMap> state_map(const Model& model, Requirement requirement,
                                                std::size_t max_nodes, const std::string& title);

}  // namespace clew
