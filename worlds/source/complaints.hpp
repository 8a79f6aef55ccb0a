#pragma once

#include "worlds/source/diagnostic_log.hpp"

namespace clew {

using Complaints = DiagnosticLog;

}  // namespace clew
