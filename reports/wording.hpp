#pragma once

// The one place where a check is put into words.

#include "checker/report.hpp"
#include "reports/document/document.hpp"

namespace clew {

/// How much of a report a document tells.
enum class Telling { verdict, why_no_win, all };

/// `report` must outlive it.
[[nodiscard]] document::Document document_of(const Report& report, Telling telling = Telling::all);
[[nodiscard]] std::vector<document::Block> blocks_of(const Profile& profile);

/// Whether it can be ruined, though the requirement does not ask about that.
[[nodiscard]] bool is_ruinous(const Report& report);
/// The check that keeps a `proved` or `explored` world from passing: a failed one before an undecided one.
[[nodiscard]] const Check* blocking_check(const Report& report);
[[nodiscard]] std::string headline_of(const Finding& finding, bool is_ruin = false);
/// Where to look: at its fatal move, or at the last reason of a root cause.
[[nodiscard]] Location location_of(const Finding& finding);
/// "the time limit" of a `stopped_by`.
[[nodiscard]] std::string limit_words(const std::string& reason);

}  // namespace clew
