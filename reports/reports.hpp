#pragma once

// All that clew writes of a check. wording.hpp words a Report once, as a document, and the writers in
// document/ lay that out as text, HTML, SARIF or JUnit. JSON is the data itself: docs/reference/json.md is
// its contract. simulation/ does the same for a simulation, maps/ draws worlds, and exports/ writes them for
// other tools.

#include <span>
#include <string>
#include <string_view>

#include "checker/report.hpp"
#include "checker/validation.hpp"
#include "reports/document/document.hpp"
#include "reports/transcript.hpp"
#include "support/budget.hpp"

namespace clew {

// But for the profile, text holds no timings, so a finished run always prints the same bytes.

using document::errors_text;
[[nodiscard]] std::string warnings_text(const Diagnostics& diagnostics, bool colour);
/// These leave errors out, since those go to another stream.
[[nodiscard]] std::string report_text(const Report& report, bool colour);
[[nodiscard]] std::string verdict_text(const Report& report, bool colour);
[[nodiscard]] std::string summary_text(std::span<const Report> reports, bool colour);
[[nodiscard]] std::string validate_text(const Validation& validation, bool colour);
[[nodiscard]] std::string replay_text(const Transcript& transcript, bool colour);
/// A win is printed as a moves file, so that `replay` and `--after` can read it.
[[nodiscard]] std::string solve_text(const Report& report, bool colour);
[[nodiscard]] std::string profile_text(const Profile& profile, bool colour);

using document::Pictures;
/// Runs Graphviz for the report at `position` on a page. If `budget` runs out, that is the report's
/// `stopped_by`. `wanted` is how many maps the check was asked for.
[[nodiscard]] Pictures pictures_of(Report& report, std::size_t position, std::size_t wanted, Budget& budget);
/// `pictures` are those of each report.
[[nodiscard]] std::string as_html(std::span<const Report> reports, std::span<const Pictures> pictures);
[[nodiscard]] std::string as_sarif(std::span<const Report> reports, std::string_view version);
[[nodiscard]] std::string as_junit(std::span<const Report> reports);

/// One object for one world; an array of them for several.
[[nodiscard]] std::string check_json(std::span<const Report> reports);
[[nodiscard]] std::string validate_json(std::span<const Validation> validations);
[[nodiscard]] std::string solve_json(const Report& report);
[[nodiscard]] std::string replay_json(const Transcript& transcript);
/// In the Chrome trace event format, which Perfetto opens.
[[nodiscard]] std::string trace_events_json(const Profile& profile);

}  // namespace clew
