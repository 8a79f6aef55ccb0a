#pragma once

// The plain sentences that the text, the page, SARIF and JUnit share.

#include <string>
#include <string_view>
#include <vector>

#include "checker/report.hpp"
#include "reports/terminal.hpp"

namespace clew {

/// Whether it can be ruined, though the requirement does not ask about that.
[[nodiscard]] bool is_ruinous(const Report& report);

/// The check that keeps a `proved` or `explored` world from passing: a failed one before an undecided one.
[[nodiscard]] const Check* blocking_check(const Report& report);
/// Of the headline: good, wary or bad.
[[nodiscard]] Tone tone_of(const Report& report);
/// What follows the label in a headline.
[[nodiscard]] std::string meaning_of(const Report& report);
/// The goals and figures that go under it.
[[nodiscard]] std::vector<std::string> notes_on(const Report& report);
/// What follows an ending's id in a list of them: how it is reached and, if that was judged, missed.
[[nodiscard]] std::vector<Remark> remarks_on(const EndingRoute& route, bool is_judged_by_itself);
/// Sentences on which part of an answer is proved and which is open. None if every state was seen.
[[nodiscard]] std::vector<std::string> scope_of(const Report& report);
/// "the jade and the vase"
[[nodiscard]] std::string names_of(const std::vector<Loss>& losses);
[[nodiscard]] std::string headline_of(const Finding& finding, std::string_view harm = "strand the player");
inline constexpr std::string_view kRuinHarm = "ruin the game";

/// A long path loses its middle, and says that the rest is in `rest_is_in`.
[[nodiscard]] std::string in_a_row(const std::vector<std::string>& path, std::size_t most,
                                   std::string_view rest_is_in);

/// Calls `add(position)` for each item, or for the first and last few with `skip(count)` in between.
template <class Add, class Skip>
void abridged(std::size_t count, std::size_t most, const Add& add, const Skip& skip) {
  for (std::size_t i = 0; i < count; ++i) {
    if (count > most && i == most / 4) {
      skip(count - most / 4 - most / 2);
      i = count - most / 2;
    }
    add(i);
  }
}

}  // namespace clew
