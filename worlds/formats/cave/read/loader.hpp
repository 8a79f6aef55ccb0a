#pragma once

#include <optional>

#include "worlds/formats/cave/database.hpp"
#include "worlds/source/complaints.hpp"

namespace clew::cave {

/// The database in the file of `complaints`, or nothing if there is any error. It keeps every promise in
/// database.hpp, and those of check_routes(). May throw Complaints::GaveUp.
[[nodiscard]] std::optional<Database> load(Complaints& complaints);

}  // namespace clew::cave
