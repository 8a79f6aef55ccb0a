#pragma once

namespace clew {

/// The text of report.css and report.js.
extern const char* const kReportStyle;
extern const char* const kReportScript;

}  // namespace clew
