#pragma once

#include "worlds/formats/lantern/unread.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::lantern {

/// The world's value in a JSON file, or among the statements of a JavaScript one.
///
/// Statements that only export the world are passed over. Any other might change it, so it is an error.
/// Throws DiagnosticLog::GaveUp if there is no world to be had.
[[nodiscard]] Node find_world(DiagnosticLog& log, Unread& unread);

}  // namespace clew::lantern
