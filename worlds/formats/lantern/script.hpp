#pragma once

#include "worlds/source/complaints.hpp"
#include "worlds/formats/lantern/unread.hpp"

namespace clew::lantern {

/// The world's value in a JSON file, or among the statements of a JavaScript one.
///
/// Statements that only export the world are passed over. Any other might change it, so it is an error.
/// Throws Complaints::GaveUp if there is no world to be had.
[[nodiscard]] Node find_world(Complaints& complaints, Unread& unread);

}  // namespace clew::lantern
