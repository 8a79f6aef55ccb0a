#pragma once

// One object for one world; an array of them for several. docs/json.md is the contract.

#include <span>
#include <string>

#include "checker/report.hpp"
#include "checker/validation.hpp"
#include "reports/transcript.hpp"

namespace clew {

[[nodiscard]] std::string check_json(std::span<const Report> reports);
[[nodiscard]] std::string validate_json(std::span<const Validation> validations);
[[nodiscard]] std::string solve_json(const Report& report);
/// In the Chrome trace event format, which Perfetto opens.
[[nodiscard]] std::string trace_events_json(const Profile& profile);
[[nodiscard]] std::string replay_json(const Transcript& transcript);

}  // namespace clew
