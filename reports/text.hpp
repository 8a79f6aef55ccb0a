#pragma once

// Reports for people. They hold no timings, so a finished run always prints the same bytes.

#include <span>
#include <string>

#include "checker/report.hpp"
#include "checker/validation.hpp"
#include "reports/transcript.hpp"

namespace clew {

/// The errors among `diagnostics`, and a count of them; empty if there are none.
[[nodiscard]] std::string errors_text(const Diagnostics& diagnostics, bool colour);
[[nodiscard]] std::string warnings_text(const Diagnostics& diagnostics, bool colour);

/// These leave errors out, since those go to another stream.
[[nodiscard]] std::string report_text(const Report& report, bool colour);
[[nodiscard]] std::string verdict_text(const Report& report, bool colour);
[[nodiscard]] std::string summary_text(std::span<const Report> reports, bool colour);
[[nodiscard]] std::string validate_text(const Validation& validation, bool colour);
[[nodiscard]] std::string replay_text(const Transcript& transcript, bool colour);
/// A win is printed as a moves file, so that `replay` and `--after` can read it.
[[nodiscard]] std::string solve_text(const Report& report, bool colour);

}  // namespace clew
