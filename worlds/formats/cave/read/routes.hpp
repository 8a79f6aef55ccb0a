#pragma once

#include "worlds/formats/cave/database.hpp"
#include "worlds/source/complaints.hpp"

namespace clew::cave {

/// The locations that have been complained of already, and whose travel rules cannot be relied on.
using Garbled = IdVector<LocationId, bool>;

/// Complains unless every move ends, in limbo or in a room that describes itself. So a forced room has only
/// `goto` among the rules that it can come to, and a special move has the rooms and objects that it needs.
/// `section` is where the locations begin.
void check_routes(const Database& database, const Garbled& garbled, Span section, Complaints& complaints);

}  // namespace clew::cave
