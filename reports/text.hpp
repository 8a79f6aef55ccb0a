#pragma once

// Reports for people. They hold no timings, so a finished run always prints the same bytes.

#include <span>
#include <string>

#include "reports/report.hpp"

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

/// Plain sentences that other formats use too: what the verdict means, the goals and figures that go with it,
/// and what a finding with a fatal move is.
[[nodiscard]] std::string meaning_of(const Report& report);
[[nodiscard]] std::vector<std::string> notes_on(const Report& report);
/// What is so of every state if none is stuck.
[[nodiscard]] std::string what_every_state_can_do(const Report& report);
/// What follows an ending's id in a list of them: how it is reached and, if that was judged, missed.
[[nodiscard]] std::vector<Remark> remarks_on(const EndingRoute& route, bool is_judged_by_itself);
/// Sentences on which part of an answer is proved and which is open. None if every state was seen.
[[nodiscard]] std::vector<std::string> scope_of(const Report& report);
/// "the jade and the vase"
[[nodiscard]] std::string names_of(const std::vector<Loss>& losses);
[[nodiscard]] std::string headline_of(const Finding& finding, std::string_view harm = "strand the player");
inline constexpr std::string_view kRuinHarm = "ruin the game";

}  // namespace clew
