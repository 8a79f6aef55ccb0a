#pragma once

#include <array>
#include <utility>

namespace clew::halfstreet {

/// clew's own words for each reply that messages.md may replace.
inline constexpr auto kStockReplies = std::to_array<std::pair<const char*, const char*>>(
    {{"unknown-verb", "That is not a verb here."},
     {"unknown-noun", "No such thing is in sight."},
     {"malformed", "That needs something to do it to."},
     {"nothing-to-confirm", "No question is waiting for an answer."},
     {"cancelled", "You think better of it."},
     {"no-undo", "There is no move to take back."},
     {"use-unknown", "You find no use for it."},
     {"nothing-happens", "That has no effect."},
     {"nowhere", "There is no room here."},
     {"no-exit", "No way leads there."},
     {"cannot-drink", "That is no drink."},
     {"need-carrying", "You must hold it first."},
     {"time-passes", "You wait."},
     {"listen", "You hear nothing new."},
     {"inventory-empty", "You hold nothing."},
     {"inventory-heading", "You hold:"},
     {"dont-see-here", "It is not here."},
     {"cannot-take", "It will not come with you."},
     {"already-have", "You hold one already."},
     {"taken", "You take it."},
     {"dont-have", "You are not holding it."},
     {"drop-lit", "Not while it burns."},
     {"dropped", "You put it down."},
     {"nothing-to-read", "It has no words on it."},
     {"cannot-light", "It will not burn."},
     {"already-lit", "It is burning already."},
     {"not-helpful", "That gives no flame."},
     {"spent", "It is used up."},
     {"no-lighter", "You have no flame to give it."},
     {"cannot-extinguish", "It cannot be put out."},
     {"not-lit", "It is not burning."},
     {"flame-catches", "It starts to burn."},
     {"flame-dies", "The flame goes out."}});

}  // namespace clew::halfstreet
