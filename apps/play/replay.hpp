#pragma once

#include <string>

#include "checker/request.hpp"
#include "reports/transcript.hpp"

namespace clew::play {

/// Plays a moves file through the interpreter, with the world's own prose. After a bad move, the steps
/// before it are still there.
[[nodiscard]] Transcript replay_world(const Request& request, const std::string& moves_path);

}  // namespace clew::play
