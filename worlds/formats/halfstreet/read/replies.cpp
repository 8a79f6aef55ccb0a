#include "worlds/formats/halfstreet/read/replies.hpp"

#include "support/text.hpp"

namespace clew::halfstreet {
namespace {

constexpr auto kStockReplies = std::to_array<std::pair<const char*, const char*>>(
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

}  // namespace

void add_stock_replies(Vault& vault) {
  for (const auto& [name, text] : kStockReplies) vault.replies[name] = vault.prose.add({text});
}

std::vector<std::string_view> message_sections() {
  // The game has these too, but clew never says them.
  std::vector<std::string_view> names{"nothing-to-choose", "use-lighter-with-what", "unfinished-exit",
                                      "see-nothing", "dont-see-anything"};
  for (const auto& [name, text] : kStockReplies) names.emplace_back(name);
  return names;
}

std::vector<std::string_view> light_sections() {
  return {"useLighterWithWhat", "cannotLight", "alreadyLit", "notHelpful",   "spent",    "noLighter",
          "cannotExtinguish",   "notLit",      "dropLit",    "flameCatches", "flameDies"};
}

std::string reply_name(std::string_view section) {
  std::string name;
  for (const char c : section) {
    if (c != ascii_lower(c)) name += '-';
    name += ascii_lower(c);
  }
  return name;
}

}  // namespace clew::halfstreet
