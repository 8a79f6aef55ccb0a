#pragma once

#include <string_view>

#include "worlds/source/node.hpp"
#include "worlds/source/yaml_events.hpp"

namespace clew {

/// "int" for `!!int`; empty for no tag, or for one that is not YAML's own.
[[nodiscard]] std::string_view standard_tag(const YamlEvent& event);

/// The value of a scalar by YAML 1.2's core schema, without its place. One that does not fit its tag is a
/// string. It takes the event's `value`.
[[nodiscard]] Node typed_scalar(YamlEvent& event);

}  // namespace clew
