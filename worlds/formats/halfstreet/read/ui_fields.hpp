#pragma once

#include "worlds/formats/halfstreet/read/fields.hpp"

namespace clew::halfstreet {

/// Complains of what the game's loader refuses in ui.md. None of it bears on play.
void check_ui_fields(const Node& top, Fields& fields);

}  // namespace clew::halfstreet
