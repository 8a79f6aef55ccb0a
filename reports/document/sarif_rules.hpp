#pragma once

#include <algorithm>

#include "worlds/format.hpp"

namespace clew::document {

inline constexpr std::string_view kFollowTrace =
    "Follow the trace, whose last move is the fatal one. Guard that move, or give the player a way back. "
    "'clew check WORLD --fix' prints the changes that clew has checked.";
inline constexpr std::string_view kRaiseLimit =
    "Run again with a higher --time-limit or --memory. 'clew profile WORLD' shows what makes it large.";
inline constexpr std::string_view kMeetNeeds =
    "Give the player a way to meet what it needs, or remove it if it is left over.";
inline constexpr std::string_view kCorrectName = "Correct the spelling, or define what it names.";

inline constexpr Format::Code kSarifRules[] = {
    {"softlock", "A move can strand the player",
     "The world can be won, but after this move the player can be stuck, with no way left to win.",
     kFollowTrace},
    {"ruin", "A move can ruin the game", "After this move the game goes on, but the player can only lose.",
     "The world allows that, so no check fails. '--require win' fails such a game, and looks for a fix."},
    {"unwinnable", "The world cannot be won", "No sequence of moves leads from the start to a win.",
     "Follow the reasons back from the win to the first thing that the player can never get or do."},
    {"inconclusive", "There is no verdict",
     "The check ended without an answer, so the world may have faults.", kRaiseLimit},
    {"incomplete", "There may be more to find",
     "The verdict is certain, but a limit came before all of the findings were known.", kRaiseLimit},
    {"failed-check", "A check fails", "The world fails one of the checks that clew makes beside its verdict.",
     "'clew check WORLD' prints each check, with what was found."},
    {"undecided-check", "A check was not decided",
     "clew could show neither that the world passes this check nor that it fails.",
     "The message says what is not known. If a limit was the cause, raise --time-limit or --memory."},
    {"too-many-results", "Some results are left out",
     "There are more results than GitHub takes in one upload.",
     "Mend those that are shown, or check fewer worlds in one run. --json has them all."},
    {"internal-error", "clew itself failed",
     "The search and the interpreter disagreed, so no verdict is given.",
     "This is a bug in clew. Please report it, with the world."},
    {"unbounded", "The world grows without end",
     "A fact can pile up for ever, so the states cannot all be seen.",
     "Limit the rule that makes it, or check the world up to a size with --bound N."},

    {"unreachable-room", "A room can never be reached",
     "No sequence of moves leads the player into this room.",
     "Add an exit to it, or give the player a way through those that it has.", "reachable-map"},
    {"unreachable-thing", "A thing is never within reach", "In no game is this thing where the player is.",
     "Put it in a room that can be reached, or add an effect that brings it into play."},
    {"dead-exit", "An exit can never be taken", "In no game does this exit's guard hold in its room.",
     kMeetNeeds},
    {"dead-verb", "A verb can never fire", "In no game are this verb's conditions all met.", kMeetNeeds},
    {"dead-event", "An event can never fire", "In no game are this event's conditions all met.", kMeetNeeds},
    {"dead-rule", "A rule can never fire", "In no game are this rule's premises all there.", kMeetNeeds},
    {"dead-ending", "An ending can never fire", "In no game are this ending's conditions all met.",
     kMeetNeeds},
    {"shadowed-ending", "Another ending always comes first",
     "Whenever this ending holds, so does one that has priority.",
     "Change their order, or narrow the other ending."},
    {"flag-never-set", "Nothing sets a flag", "A guard or an effect names a flag that no effect sets.",
     kCorrectName},
    {"win-never-set", "Nothing sets the win flag", "The win waits for a flag that no effect sets.",
     kCorrectName},
    {"unused-field", "A field has no effect",
     "The game ignores this field here, so it does not do what it seems to.",
     "Say it in a way that the game reads, or remove it."},

    {"unreadable", "A file cannot be read",
     "The file is missing or cannot be opened, so its world was not checked.",
     "Check the path, which counts from the folder in which clew runs."},
    {"syntax", "A syntax error", "The file breaks the grammar of its format, so it was not checked.",
     "Mend the first error, since others may follow from it. 'clew validate WORLD' shows the place."},
    {"unknown-room", "There is no such room", "This names a room that the world does not define.",
     kCorrectName},
    {"unknown-thing", "There is no such thing", "This names a thing that the world does not define.",
     kCorrectName},
    {"unknown-key", "An unknown key", "The format has no such key here, so the game would ignore it.",
     "Correct the spelling, or remove it."}};

/// What SARIF says of the code of a finding or a diagnostic, or of a rule of the log's own. One that nobody
/// has described gets a rule with no code, whose summary is to be followed by the code's words.
[[nodiscard]] inline Format::Code sarif_rule(std::string_view id) {
  const auto* const known = std::ranges::find(kSarifRules, id, &Format::Code::code);
  if (known != std::end(kSarifRules)) return *known;
  for (const Format& format : formats()) {
    if (const auto own = std::ranges::find(format.codes, id, &Format::Code::code); own != format.codes.end())
      return *own;
  }
  return {"", "A mistake in the world or its options: ",
          "Something breaks a rule of the world's format, or may not do what its author meant. If that is an "
          "error, the world was not checked.",
          "The message says what is wrong, and often what to write instead. 'clew check WORLD' shows it with "
          "the line."};
}

}  // namespace clew::document
