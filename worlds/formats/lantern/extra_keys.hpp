#pragma once

// Lantern ignores a key that it does not know. That is harmless for `author`, and a bug for `exit` or `iff`.

#include <initializer_list>
#include <string_view>

#include "worlds/source/node.hpp"

namespace clew::lantern {

using Keys = std::initializer_list<std::string_view>;

/// Whether the name marks it as the author's own: `_notes`, `$schema`.
[[nodiscard]] bool is_private_key(std::string_view key);

/// Whether `member`, whose key is not among the `keys` of `object`, may have been meant to change the play:
/// it is a rule's key in the wrong place, it is spelt much like one that `object` lacks, or it holds one.
[[nodiscard]] bool may_be_rule(const Node& member, const Node& object, Keys keys);

}  // namespace clew::lantern
