#pragma once

// Which lines give a command, and in which states.
//
// Where a noun has a phrase of its own, one line does it whenever the noun is in scope, and the parser's
// memory adds nothing. Otherwise the line depends on what else is in scope, or needs `it`, or takes a
// question and its answer.

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/compile/layout.hpp"
#include "worlds/formats/halfstreet/compile/rules.hpp"
#include "worlds/world.hpp"

namespace clew::halfstreet {

struct Wording {
  std::string line;  ///< Or, within Naming, one phrase of it.
  Either when;
  /// If the line draws "Which ...?", the word that answers it.
  std::string answer;
};

inline bool any_contains(const std::vector<std::string>& phrases, const std::string& word) {
  return std::ranges::any_of(
      phrases, [&](const std::string& phrase) { return phrase.find(word) != std::string::npos; });
}

class Naming {
 public:
  /// Adds the variable for `it` to `world`, if that can matter. `layout` must outlive this.
  Naming(const Layout& layout, World& world, const DiagnosticLog& limits)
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

    Domain meanings{{"other", "something else"}};
    bool any_may_matter = false;
    for (std::size_t i = 0; i < vault_.encounters.size(); ++i) {
      for (const Phase& phase : vault_.encounters[i].phases) {
        limits.heed_limits();
        any_may_matter = any_may_matter || needs_other_targets(i, phase);
      }
    }
    for (const Bearer& bearer : bearers_) {
      limits.heed_limits();
      if (bearer.rooms.empty() || (!any_may_matter && has_own_phrase(bearer) && !remote_.contains(&bearer)))
        continue;
      const std::string& id = bearer.name.id;
      if (it.values.try_emplace(id, static_cast<Value>(meanings.size())).second)
        meanings.push_back({id, in_quotes(id)});
      if (std::ranges::binary_search(contested_, &bearer)) doubtful.push_back(bearer.name);
    }
    for (const std::string& verb : vault_.grammar.bare_verbs) {
      if (const auto line = line_for({verb}); line && verb != "inventory" && is_capturable(*line))
        capturable.push_back(verb);
    }
    if (it.values.empty()) return;
    it.variable = add_variable(world, {"it", "the word 'it'", Role::choice, {}, vault_.grammar.source},
                               std::move(meanings));
  }

  /// The ids of the items, then of the other encounters.
  std::vector<std::string> nouns;
  Pronoun it;
  /// The nouns whose commands a pending question may change in ways that the model leaves out.
  std::vector<Name> doubtful;
  /// The bare verbs of which every spelling could be taken for the answer to a question.
  std::vector<std::string> capturable;

  [[nodiscard]] std::vector<Wording> wordings(const Command& command, const DiagnosticLog& limits) const {
    const auto line = [&](const std::string& target, const std::string& instrument) {
      limits.heed_limits();
      return line_for({command.verb, target, command.preposition, instrument});
    };
    std::vector<Wording> found;
    if (command.target.empty()) {
      if (auto bare = line("", "")) found.push_back({std::move(*bare), {{}}});
      return found;
    }
    const std::string any = command.instrument.empty() ? "" : "?";
    const auto fits_first = [&](const std::string& phrase) { return line(phrase, any).has_value(); };
    for (const Wording& target : mentions_of(command.target, command.instrument.empty(), fits_first)) {
      if (command.instrument.empty()) {
        found.push_back({*line(target.line, ""), target.when, target.answer});
        continue;
      }
      const auto fits_second = [&](const std::string& phrase) {
        return line(target.line, phrase).has_value();
      };
      for (const Wording& instrument : mentions_of(command.instrument, false, fits_second))
        found.push_back({*line(target.line, instrument.line),
                         Ways(layout_.room, instrument.when, &limits).joined_to(target.when)});
    }
    return found;
  }

  [[nodiscard]] std::optional<std::string> wording(std::size_t direction) const {
    const Grammar& grammar = vault_.grammar;
    std::vector<std::string> lines = grammar.directions.at(direction);
    std::ranges::stable_sort(lines, std::greater(), &std::string::size);
    for (const auto& [verb, spellings] : grammar.verbs) {
      for (const std::string& spelling : verb == "go" ? spellings : std::vector<std::string>()) {
        for (const std::string& word : grammar.directions.at(direction))
          lines.push_back(spelling + ' ' + word);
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

 private:
  /// An item or an encounter. One of each may share an id, and so be one noun.
  struct Bearer {
    Name name;
    const std::vector<std::string>* phrases;
    std::optional<std::size_t> item;
    std::optional<std::size_t> encounter;
    std::vector<Value> rooms;  ///< Where it can be in scope.
  };
  using Rivals = std::vector<const Bearer*>;

  static Rivals bearers_in(const std::map<std::string, Rivals>& index, const std::string& key) {
    const auto found = index.find(key);
    return found != index.end() ? found->second : Rivals();
  }

  [[nodiscard]] Rivals rivals_of(const Bearer& bearer, const std::string& phrase) const {
    Rivals rivals = bearers_in(owners_, phrase);
    std::erase_if(rivals, [&](const Bearer* other) {
      return other->name.id == bearer.name.id || std::ranges::none_of(other->rooms, [&](Value room) {
               return std::ranges::binary_search(bearer.rooms, room);
             });
    });
    return rivals;
  }

  // Whether it can stand for either noun of any verb.
  [[nodiscard]] bool is_plain(const std::string& phrase) const {
    const Grammar& grammar = vault_.grammar;
    const std::vector<std::string> words = split(phrase, ' ');
    if (phrase != as_typed(phrase) || phrase == "it" || contains(grammar.stop_words, words.front()) ||
        std::ranges::any_of(words,
                            [&](const std::string& word) { return contains(grammar.prepositions, word); }))
      return false;
    return std::ranges::all_of(grammar.verbs, [&](const auto& verb) {
      return line_for({verb.first, phrase}) || !line_for({verb.first, "?"});
    });
  }

  [[nodiscard]] bool has_own_phrase(const Bearer& bearer) const {
    return std::ranges::any_of(*bearer.phrases, [&](const std::string& phrase) {
      return rivals_of(bearer, phrase).empty() && is_plain(phrase);
    });
  }

  [[nodiscard]] bool is_capturable(const std::string& word) const {
    return word.find(' ') == std::string::npos && std::ranges::any_of(contested_, [&](const Bearer* bearer) {
             return any_contains(*bearer->phrases, word) || any_contains({bearer->name.id}, word);
           });
  }

  [[nodiscard]] Either in_scope(const Bearer& bearer) const {
    const Span at = bearer.name.at;
    if (bearer.item) return layout_.within_reach(*bearer.item, at);
    return {{among(layout_.room, bearer.rooms, at), layout_.active(*bearer.encounter, at)}};
  }

  [[nodiscard]] Condition absent(const Bearer& rival, Value room) const {
    if (!std::ranges::binary_search(rival.rooms, room)) return {};
    if (rival.item) return {equals(layout_.items[*rival.item].floor.at(room), kAbsent, rival.name.at)};
    return {equals(layout_.encounters[*rival.encounter].phase, kNoPhase, rival.name.at)};
  }

  /// It is in scope, and no rival is, or with `first` none comes before it.
  // The scope is the floor, the encounter, then the hands. The model keeps no order among dropped or held
  // items, so of two such neither counts as first.
  [[nodiscard]] Either unrivalled(const Bearer& bearer, const Rivals& rivals, bool first) const {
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

  [[nodiscard]] std::optional<Wording> by_question(const Bearer& bearer, const std::string& phrase) const {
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
    return Wording{phrase,
                   Ways(layout_.room, contested, nullptr).joined_to(unrivalled(bearer, best->second, true)),
                   best->first};
  }

  [[nodiscard]] std::vector<Wording> mentions_of(const std::string& noun, bool alone,
                                                 const std::function<bool(const std::string&)>& fits) const {
    std::vector<Wording> mentions;
    const auto add = [&](const std::string& phrase, const Either& when) {
      const auto known = std::ranges::find_if(
          mentions, [&](const Wording& other) { return other.line == phrase && other.answer.empty(); });
      known != mentions.end() ? extend(known->when, when) : mentions.push_back({phrase, when});
    };
    for (const Bearer* one : bearers_in(by_noun_, noun)) {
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
      if (bearer.item && noun != "it" && !contains(*bearer.phrases, noun) && fits(noun))
        add(noun, both(Either{{layout_.held(*bearer.item, bearer.name.at)}},
                       unrivalled(bearer, rivals_of(bearer, noun), false)));
    }
    if (it.value_of(noun) != 0 && fits("it"))
      add("it", {{equals(*it.variable, it.value_of(noun), vault_.grammar.source)}});
    return mentions;
  }

  /// Whether a transition for any target may be out of reach with the encounter as the target.
  [[nodiscard]] bool needs_other_targets(std::size_t encounter, const Phase& phase) const {
    const Bearer& bearer = bearers_[vault_.items.size() + encounter];
    std::set<std::string> hidden_verbs;
    for (const Transition& one : phase.transitions) {
      if (!one.target && (hidden_verbs.contains(one.verb.id) || !has_own_phrase(bearer))) return true;
      if ((one.target && one.target->id == bearer.name.id) || (one.item && one.item->id == bearer.name.id))
        hidden_verbs.insert(one.verb.id);
    }
    return false;
  }

  void note_remote_nouns() {
    std::set<std::string> consumed;
    for (const Recipe& recipe : vault_.recipes) {
      for (const Name& item : recipe.consumes) consumed.insert(item.id);
    }
    if (const Recipe* drink = layout_.drink; drink != nullptr && !drink->held.empty()) {
      for (const Name& item : joined(drink->visible, drink->consumes)) {
        if (contains(drink->held, item.id, &Name::id)) continue;
        for (const Bearer* bearer : bearers_in(by_noun_, item.id)) remote_.insert(bearer);
      }
    }
    for (std::size_t i = 0; i < vault_.encounters.size(); ++i) {
      const auto is_always_there = [&](const Bearer& bearer) {
        return bearer.item && !vault_.items[*bearer.item].takeable && !consumed.contains(bearer.name.id) &&
               std::ranges::includes(layout_.items[*bearer.item].homes, layout_.encounters[i].rooms);
      };
      for (const Transition* one : vault_.encounters[i].transitions()) {
        if (!one->target || one->target->id == vault_.encounters[i].name.id ||
            (one->item && one->item->id == one->target->id))
          continue;
        for (const Bearer* bearer : bearers_in(by_noun_, one->target->id)) {
          if (!is_always_there(*bearer)) remote_.insert(bearer);
        }
      }
    }
  }

  [[nodiscard]] std::optional<std::string> line_for(const Command& wanted) const {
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
        const Sentence read = read_sentence(grammar, line);
        if (read.kind != Sentence::Kind::command || read.command != wanted || line.starts_with('#')) continue;
        if (!wanted.target.empty() || !is_capturable(line)) return line;
        if (!risky) risky = line;
      }
    }
    return risky;
  }

  const Layout& layout_;
  const Vault& vault_;
  std::vector<Bearer> bearers_;
  std::map<std::string, Rivals> owners_;  ///< By phrase.
  std::map<std::string, Rivals> by_noun_;
  /// Those on which a command can have an effect while they are out of scope.
  std::set<const Bearer*> remote_;
  Rivals contested_;  ///< Those with a phrase that a rival has too.
};

}  // namespace clew::halfstreet
