#pragma once

#include <vector>

#include "reports/maps/views/scene.hpp"

namespace clew {

/// Gives the node of each group of rooms its count of states, its stuck share and its endings, if the scene
/// knows them.
void add_shares(const Scene& scene, const std::vector<Values>& groups, Map& map);

}  // namespace clew
