#pragma once

#include "worlds/complaints.hpp"
#include "worlds/node.hpp"

namespace clew {

/// The one YAML document in `text`, with scalars typed as in YAML 1.2: `no` and `on` are strings. A number's
/// `text` is its value in decimal. After an error, the node is broken.
[[nodiscard]] Node read_yaml(Span text, Complaints& complaints);

}  // namespace clew
