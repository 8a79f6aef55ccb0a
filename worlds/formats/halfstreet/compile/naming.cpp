#include "worlds/formats/halfstreet/compile/naming.hpp"

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/compile/ways.hpp"

namespace clew::halfstreet {
namespace {

bool any_contains(const std::vector<std::string>& phrases, const std::string& word) {
  return std::ranges::any_of(
      phrases, [&](const std::string& phrase) { return phrase.find(word) != std::string::npos; });
}

}  // namespace

Naming::Naming(const Layout& layout, World& world, const DiagnosticLog& limits)
    : layout_(layout), vault_(layout.vault) {
  for (std::size_t i = 0; i < vault_.items.size(); ++i) {
    Bearer& bearer = bearers_.emplace_back(Bearer{vault_.items[i].name, &vault_.items[i].phrases, i});
    for (const auto& [room, floor] : layout.items[i].floor) bearer.rooms.push_back(room);
  }
  for (std::size_t i = 0; i < vault_.encounters.size(); ++i)
    bearers_.push_back({vault_.encounters[i].name, &vault_.encounters[i].phrases, std::nullopt, i,
                        layout.encounters[i].rooms});
  for (const Bearer& bearer : bearers_) {
    if (!by_noun_.contains(bearer.name.id)) nouns.push_back(bearer.name.id);
    by_noun_[bearer.name.id].push_back(&bearer);
    for (const std::string& phrase : std::set(bearer.phrases->begin(), bearer.phrases->end()))
      owners_[phrase].push_back(&bearer);
  }
  for (const Bearer& bearer : bearers_) {
    limits.heed_limits();
    if (std::ranges::any_of(*bearer.phrases,
                            [&](const std::string& phrase) { return !rivals_of(bearer, phrase).empty(); }))
      contested_.push_back(&bearer);
  }
  note_remote_nouns();

  bool any_may_matter = false;
  for (std::size_t i = 0; i < vault_.encounters.size(); ++i) {
    for (const Phase& phase : vault_.encounters[i].phases) {
      limits.heed_limits();
      std::set<std::string> verbs;
      for (const Transition& one : phase.transitions) verbs.insert(one.verb.id);
      for (const std::string& verb : verbs)
        any_may_matter = any_may_matter || needs_other_targets(i, phase, verb);
    }
  }
  for (const Bearer& bearer : bearers_) {
    limits.heed_limits();
    if (bearer.rooms.empty() || (!any_may_matter && has_own_phrase(bearer) && !remote_.contains(&bearer)))
      continue;
    if (it_values_.try_emplace(bearer.name.id, static_cast<Value>(remembered.size() + 1)).second)
      remembered.push_back(bearer.name.id);
    if (std::ranges::binary_search(contested_, &bearer)) doubtful.push_back(bearer.name);
  }
  for (const std::string& verb : vault_.grammar.bare_verbs) {
    if (const auto line = line_for({Sentence::Kind::command, verb});
        line && verb != "inventory" && is_capturable(*line))
      capturable.push_back(verb);
  }
  if (remembered.empty()) return;
  Domain domain{{"other", "something else"}};
  for (const std::string& noun : remembered) domain.push_back({noun, in_quotes(noun)});
  it = world.variables.add(
      {"it", "the word 'it'", Role::choice, world.domains.add(std::move(domain)), vault_.grammar.source});
  world.start.add(0);
}

Value Naming::it_value(std::string_view noun) const {
  const auto found = it_values_.find(noun);
  return found == it_values_.end() ? 0 : found->second;
}

Naming::Rivals Naming::rivals_of(const Bearer& bearer, const std::string& phrase) const {
  const auto owners = owners_.find(phrase);
  Rivals rivals = owners != owners_.end() ? owners->second : Rivals();
  std::erase_if(rivals, [&](const Bearer* other) {
    return other->name.id == bearer.name.id || std::ranges::none_of(other->rooms, [&](Value room) {
             return std::ranges::binary_search(bearer.rooms, room);
           });
  });
  return rivals;
}

// Whether it can stand for either noun of any verb.
bool Naming::is_plain(const std::string& phrase) const {
  const Grammar& grammar = vault_.grammar;
  const std::vector<std::string> words = split(phrase, ' ');
  if (phrase != as_typed(phrase) || phrase == "it" || has_word(grammar.stop_words, words.front()) ||
      std::ranges::any_of(words,
                          [&](const std::string& word) { return has_word(grammar.prepositions, word); }))
    return false;
  return std::ranges::all_of(grammar.verbs, [&](const auto& verb) {
    return line_for({Sentence::Kind::command, verb.first, phrase}) ||
           !line_for({Sentence::Kind::command, verb.first, "?"});
  });
}

bool Naming::has_own_phrase(const Bearer& bearer) const {
  return std::ranges::any_of(*bearer.phrases, [&](const std::string& phrase) {
    return rivals_of(bearer, phrase).empty() && is_plain(phrase);
  });
}

void Naming::note_remote_nouns() {
  const auto bearers_of = [&](const std::string& id) {
    const auto found = by_noun_.find(id);
    return found != by_noun_.end() ? found->second : Rivals();
  };
  std::set<std::string> consumed;
  for (const Recipe& recipe : vault_.recipes) {
    for (const Name& item : recipe.consumes.value_or(std::vector<Name>())) consumed.insert(item.id);
  }
  if (const Recipe* drink = layout_.drink; drink != nullptr && !drink->held.empty()) {
    for (const Name& item : joined(drink->visible, drink->consumes.value_or(std::vector<Name>()))) {
      for (const Bearer* bearer : has_id(drink->held, item.id) ? Rivals() : bearers_of(item.id))
        remote_.insert(bearer);
    }
  }
  for (std::size_t i = 0; i < vault_.encounters.size(); ++i) {
    const auto is_always_there = [&](const Bearer& bearer) {
      return bearer.item && !vault_.items[*bearer.item].takeable && !consumed.contains(bearer.name.id) &&
             std::ranges::includes(layout_.items[*bearer.item].homes, layout_.encounters[i].rooms);
    };
    for (const Phase& phase : vault_.encounters[i].phases) {
      for (const Transition& one : phase.transitions) {
        if (!one.target || one.target->id == vault_.encounters[i].name.id ||
            (one.item && one.item->id == one.target->id))
          continue;
        for (const Bearer* bearer : bearers_of(one.target->id)) {
          if (!is_always_there(*bearer)) remote_.insert(bearer);
        }
      }
    }
  }
}

bool Naming::needs_other_targets(std::size_t encounter, const Phase& phase, const std::string& verb) const {
  const Bearer& bearer = bearers_[vault_.items.size() + encounter];
  bool is_hidden = false;
  for (const Transition& one : phase.transitions) {
    if (one.verb.id != verb) continue;
    if (!one.target && (is_hidden || !has_own_phrase(bearer))) return true;
    is_hidden = is_hidden || (one.target && one.target->id == bearer.name.id) ||
                (one.item && one.item->id == bearer.name.id);
  }
  return false;
}

bool Naming::is_capturable(const std::string& word) const {
  return word.find(' ') == std::string::npos && std::ranges::any_of(contested_, [&](const Bearer* bearer) {
           return any_contains(*bearer->phrases, word) || any_contains({bearer->name.id}, word);
         });
}

Either Naming::in_scope(const Bearer& bearer) const {
  const Span at = bearer.name.at;
  if (bearer.item) return layout_.within_reach(*bearer.item, at);
  return {{among(layout_.room, bearer.rooms, at), layout_.active(*bearer.encounter, at)}};
}

Condition Naming::absent(const Bearer& rival, Value room) const {
  if (!std::ranges::binary_search(rival.rooms, room)) return {};
  if (rival.item) return {equals(layout_.items[*rival.item].floor.at(room), kAbsent, rival.name.at)};
  return {equals(layout_.encounters[*rival.encounter].phase, kNoPhase, rival.name.at)};
}

// The scope is the floor, the encounter, then the hands. The model keeps no order among dropped or held
// items, so of two such neither counts as first.
Either Naming::unrivalled(const Bearer& bearer, const Rivals& rivals, bool first) const {
  if (rivals.empty()) return in_scope(bearer);
  const Span at = bearer.name.at;
  Either ways;
  for (const Value room : bearer.rooms) {
    const auto add = [&](const Test& present, bool is_held,
                         const std::function<bool(const Bearer&)>& may_precede) {
      Condition when{equals(layout_.room, room, at), present};
      for (const Bearer* rival : rivals) {
        if (!first || may_precede(*rival)) extend(when, absent(*rival, room));
        if (rival->item && (!first || is_held))
          when.push_back(layout_.held(*rival->item, rival->name.at, false));
      }
      ways.push_back(std::move(when));
    };
    add(bearer.item ? *layout_.lying(*bearer.item, room, at) : layout_.active(*bearer.encounter, at), false,
        [](const Bearer& rival) { return rival.item.has_value(); });
    if (!bearer.item) continue;
    add(layout_.held(*bearer.item, at), true, [](const Bearer& /*rival*/) { return true; });
    if (!first || !layout_.items[*bearer.item].homes.contains(room)) continue;
    const auto place = [&](const Bearer& one) {
      return std::ranges::find(vault_.rooms[room].items, one.name.id, &Name::id);
    };
    add(equals(layout_.items[*bearer.item].floor.at(room), kLying, at), false,
        [&](const Bearer& rival) { return rival.item && place(rival) < place(bearer); });
  }
  return ways;
}

std::optional<Naming::Mention> Naming::by_question(const Bearer& bearer, const std::string& phrase) const {
  const Rivals rivals = rivals_of(bearer, phrase);
  std::optional<std::pair<std::string, Rivals>> best;
  const auto consider = [&](const std::string& word) {
    Rivals matching = rivals;
    std::erase_if(matching, [&](const Bearer* rival) { return !any_contains(*rival->phrases, word); });
    if (word == as_typed(word) && !word.starts_with('#') &&
        read_sentence(vault_.grammar, word).may_be_a_choice() &&
        (!best || matching.size() < best->second.size()))
      best = {word, std::move(matching)};
  };
  // A part of a word is in at least as many phrases as the whole.
  for (const std::string& own : *bearer.phrases) std::ranges::for_each(split(own, ' '), consider);
  if (!best || rivals.empty()) return std::nullopt;
  Either contested;
  for (const Bearer* rival : rivals) extend(contested, in_scope(*rival));
  return Mention{phrase,
                 Ways(layout_.room, contested, nullptr).joined_to(unrivalled(bearer, best->second, true)),
                 best->first};
}

std::vector<Naming::Mention> Naming::mentions_of(const std::string& noun, bool alone,
                                                 const std::function<bool(const std::string&)>& fits) const {
  std::vector<Mention> mentions;
  const auto add = [&](const std::string& phrase, const Either& when) {
    const auto known = std::ranges::find_if(
        mentions, [&](const Mention& other) { return other.phrase == phrase && other.answer.empty(); });
    known != mentions.end() ? extend(known->when, when) : mentions.push_back({phrase, when});
  };
  const auto bearers = by_noun_.find(noun);
  if (bearers == by_noun_.end()) return mentions;
  for (const Bearer* one : bearers->second) {
    const Bearer& bearer = *one;
    std::vector<std::string> phrases = *bearer.phrases;
    std::erase_if(phrases, [&](const std::string& phrase) { return phrase == "it" || !fits(phrase); });
    const auto own = std::ranges::find_if(
        phrases, [&](const std::string& phrase) { return rivals_of(bearer, phrase).empty(); });
    if (own != phrases.end()) {
      add(*own, in_scope(bearer));
      continue;
    }
    for (const std::string& phrase : phrases) {
      add(phrase, unrivalled(bearer, rivals_of(bearer, phrase), !alone));
      if (auto asked = alone ? by_question(bearer, phrase) : std::nullopt)
        mentions.push_back(std::move(*asked));
    }
    if (bearer.item && noun != "it" && !has_word(*bearer.phrases, noun) && fits(noun))
      add(noun, both(Either{{layout_.held(*bearer.item, bearer.name.at)}},
                     unrivalled(bearer, rivals_of(bearer, noun), false)));
  }
  if (it_value(noun) != 0 && fits("it")) add("it", {{equals(*it, it_value(noun), vault_.grammar.source)}});
  return mentions;
}

std::optional<std::string> Naming::line_for(const Sentence& wanted) const {
  const Grammar& grammar = vault_.grammar;
  const auto verb =
      std::ranges::find_if(grammar.verbs, [&](const auto& one) { return one.first == wanted.verb; });
  if (verb == grammar.verbs.end()) return std::nullopt;
  std::optional<std::string> risky;
  // A stop word keeps a noun from being read as part of the verb, and a bare verb as an answer.
  for (const std::string& padding :
       {std::string(), grammar.stop_words.empty() ? "" : grammar.stop_words.front()}) {
    for (const std::string& spelling : verb->second) {
      std::string line = as_typed(fmt::format("{} {} {} {} {}", spelling, padding, wanted.target,
                                              wanted.preposition, wanted.instrument));
      if (read_sentence(grammar, line) != wanted || line.starts_with('#')) continue;
      if (!wanted.target.empty() || !is_capturable(line)) return line;
      if (!risky) risky = line;
    }
  }
  return risky;
}

std::vector<Wording> Naming::wordings(const Command& command, const DiagnosticLog& limits) const {
  const auto line = [&](const std::string& target, const std::string& instrument) {
    limits.heed_limits();
    return line_for({Sentence::Kind::command, command.verb, target, command.preposition, instrument});
  };
  std::vector<Wording> found;
  if (command.target.empty()) {
    if (auto bare = line("", "")) found.push_back({std::move(*bare), {{}}});
    return found;
  }
  const std::string any = command.instrument.empty() ? "" : "?";
  const auto fits_first = [&](const std::string& phrase) { return line(phrase, any).has_value(); };
  for (const Mention& target : mentions_of(command.target, command.instrument.empty(), fits_first)) {
    if (command.instrument.empty()) {
      found.push_back({*line(target.phrase, ""), target.when, target.answer});
      continue;
    }
    const auto fits_second = [&](const std::string& phrase) {
      return line(target.phrase, phrase).has_value();
    };
    for (const Mention& instrument : mentions_of(command.instrument, false, fits_second))
      found.push_back({*line(target.phrase, instrument.phrase),
                       Ways(layout_.room, instrument.when, &limits).joined_to(target.when)});
  }
  return found;
}

std::optional<std::string> Naming::wording(std::size_t direction) const {
  const Grammar& grammar = vault_.grammar;
  std::vector<std::string> lines = grammar.directions.at(direction);
  std::ranges::stable_sort(lines, std::greater(), &std::string::size);
  for (const auto& [verb, spellings] : grammar.verbs) {
    for (const std::string& spelling : verb == "go" ? spellings : std::vector<std::string>()) {
      for (const std::string& word : grammar.directions.at(direction)) lines.push_back(spelling + ' ' + word);
    }
  }
  for (const std::string& line : lines) {
    const Sentence read = read_sentence(grammar, line);
    if ((read.kind == Sentence::Kind::direction || read.kind == Sentence::Kind::go) &&
        read.direction == direction)
      return line;
  }
  return std::nullopt;
}

}  // namespace clew::halfstreet
