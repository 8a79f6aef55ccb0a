#pragma once

namespace clew {

/// The text of report.css, report.js and simulation.css.
extern const char* const kReportStyle;
extern const char* const kReportScript;
extern const char* const kSimulationStyle;

}  // namespace clew
