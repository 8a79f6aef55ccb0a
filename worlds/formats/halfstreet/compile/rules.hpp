#pragma once

// What each command does, as cases of the model. The checker's actions and a session's moves both come from
// here. Whether a command can be typed is not asked.

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "worlds/formats/halfstreet/compile/layout.hpp"
#include "worlds/formats/halfstreet/vault.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::halfstreet {

using Cases = std::vector<Case>;
using Steps = std::vector<Step>;

/// A verb and its nouns, of which a bare verb has neither. They are ids, but in a Sentence phrases.
struct Command {
  std::string verb;
  std::string target;
  std::string preposition;
  std::string instrument;

  auto operator<=>(const Command&) const = default;
};

/// What `it` stands for, if that can matter.
struct Pronoun {
  std::optional<VariableId> variable;
  /// Of the nouns for which it can do what no phrase can. Value 0 is any other, or none.
  std::map<std::string, Value> values;

  [[nodiscard]] Value value_of(const std::string& noun) const {
    return values.contains(noun) ? values.at(noun) : 0;
  }
};

/// The part of parsing that needs no game state: what kind of line this is, and which words name things.
struct Sentence {
  enum class Kind { front_end, yes, no, meta, direction, go, unknown_verb, malformed, command };

  Kind kind = Kind::malformed;
  Command command;  ///< For the front end, its word is the verb.
  std::size_t direction = 0;

  /// Whether a line of one word may be the answer to "Which ...?".
  [[nodiscard]] bool may_be_a_choice() const { return kind >= Kind::unknown_verb; }
};

[[nodiscard]] Sentence read_sentence(const Grammar& grammar, std::string_view line);

/// An Either that is indexed by room. "Within reach" has a condition for each room, so comparing two of them
/// pair by pair would take the square of the rooms. The results are those of building.hpp, in its order.
class Ways {
 public:
  /// With `limits`, long work throws OutOfBudget.
  Ways(VariableId room, const Either& any, const DiagnosticLog* limits) : room_(room), limits_(limits) {
    for (const Condition& way : any) add(way);
  }

  void add(Condition way) {
    const std::vector<Value> rooms = rooms_of(way);
    for (const Value room : rooms) by_room_[room].push_back(static_cast<Value>(any_.size()));
    if (rooms.empty()) anywhere_.push_back(static_cast<Value>(any_.size()));
    any_.push_back(std::move(way));
  }

  /// Whether one of them holds wherever `given` does.
  [[nodiscard]] bool covers(const Condition& given) const {
    return std::ranges::any_of(near(given), [&](Value way) { return implies(given, any_[way]); });
  }

  /// both(given, *this)
  [[nodiscard]] Either joined_to(const Either& given) const {
    Either result;
    for (const Condition& one : given) {
      Either candidates;
      for (const Value way : near(one)) candidates.push_back(any_[way]);
      std::ranges::move(both(Either{one}, candidates), std::back_inserter(result));
    }
    return result;
  }

  /// only_where(cases, *this)
  [[nodiscard]] std::vector<Case> narrow(const std::vector<Case>& cases) const {
    std::vector<Case> narrowed;
    for (const Case& option : cases) {
      Either joint = joined_to({option.when});
      if (limits_ != nullptr)
        limits_->heed_limits(joint.size() * option.outcomes.front().steps.size() * sizeof(Step));
      for (Condition& when : joint) narrowed.emplace_back(option).when = std::move(when);
    }
    return narrowed;
  }

 private:
  [[nodiscard]] std::vector<Value> rooms_of(const Condition& way) const {
    const auto test = std::ranges::find(way, room_, &Test::variable);
    return test != way.end() ? test->values : std::vector<Value>();
  }

  /// In order, the positions of those that can hold in a room where `given` does.
  [[nodiscard]] std::vector<Value> near(const Condition& given) const {
    if (limits_ != nullptr) limits_->heed_limits();
    const std::vector<Value> rooms = rooms_of(given);
    if (rooms.size() != 1) return values_between(0, static_cast<Value>(any_.size()));
    const auto here = by_room_.find(rooms.front());
    if (here == by_room_.end()) return anywhere_;
    std::vector<Value> found;
    std::ranges::merge(anywhere_, here->second, std::back_inserter(found));
    return found;
  }

  VariableId room_;
  const DiagnosticLog* limits_;
  Either any_;
  std::vector<Value> anywhere_;
  std::map<Value, std::vector<Value>> by_room_;
};

/// What an encounter in one phase makes of a command.
struct Offer {
  struct Chosen {
    const Transition* transition;
    Cases cases;
  };

  std::vector<Chosen> chosen;
  Cases wrong_verb;  ///< For when no transition is chosen.
  Either consumed;   ///< Elsewhere, the ordinary verb runs.

  [[nodiscard]] Cases cases() const {
    Cases all;
    for (const Chosen& one : chosen) extend(all, one.cases);
    return joined(std::move(all), wrong_verb);
  }
};

class Rules {
 public:
  /// `layout` must outlive this. With `limits`, long work throws OutOfBudget.
  explicit Rules(const Layout& layout, const DiagnosticLog* limits = nullptr);

  [[nodiscard]] Cases move(Value from, std::size_t direction) const;
  [[nodiscard]] Offer offer(const Command& command, std::size_t index, Value phase) const;
  /// The last case always holds.
  [[nodiscard]] Cases ordinary(const Command& command) const;
  /// The action that a two-noun `use` selects, or null.
  [[nodiscard]] const Recipe* recipe_for(const Command& command) const;

 private:
  [[nodiscard]] Cases verb(const Command& command) const;
  [[nodiscard]] Cases take(std::size_t item) const;
  [[nodiscard]] Cases drop(std::size_t item) const;
  [[nodiscard]] Cases light(std::size_t item, const std::string& instrument) const;
  [[nodiscard]] Cases extinguish(std::size_t item) const;
  [[nodiscard]] Cases use(const Command& command) const;
  [[nodiscard]] Cases follow(const Recipe& recipe) const;
  [[nodiscard]] Cases drink(const std::string& noun) const;
  [[nodiscard]] Cases transit(const Transition& transition, const Condition& when, std::size_t index) const;

  [[nodiscard]] Steps tick(Span at) const;
  [[nodiscard]] Steps release(std::size_t item, Span at) const;
  [[nodiscard]] Steps spend(std::size_t item, const std::string& key, Span at) const;
  [[nodiscard]] Condition usable(std::size_t item, std::string_view key, Span at) const;
  [[nodiscard]] Steps shift_resolve(int levels, Span at) const;
  [[nodiscard]] Steps retreat(const Encounter& encounter) const;
  /// The retreat that paying may cause comes first.
  [[nodiscard]] Cases pay(int cost, const Encounter& encounter, const Condition& when, const Cases& otherwise,
                          Span at) const;
  /// Into the maze, or out of it.
  [[nodiscard]] Steps maze_move(const Name& to, bool is_drunk) const;
  [[nodiscard]] Case passing_out(Case option, std::string_view why) const;
  /// `option` with `flags` set, and with the passing out that they may cause.
  [[nodiscard]] Cases set_flags(Case option, const Settings& flags) const;
  [[nodiscard]] Cases then_test_endings(Cases cases) const;

  [[nodiscard]] Step reply(std::string_view name, std::optional<ProseId> own = std::nullopt,
                           Condition when = {}) const;
  [[nodiscard]] Case refusal(std::string_view name, Condition when = {}) const {
    return certain(std::move(when), {reply(name)}, {});
  }

  [[nodiscard]] Ways ways(const Either& any) const { return {layout_.room, any, limits_}; }

  const Layout& layout_;
  const Vault& vault_;
  const DiagnosticLog* limits_;
  /// The first action of `use` for each one or two items that it requires, in the order of their ids.
  std::map<std::pair<std::string, std::string>, const Recipe*> recipes_;
  /// For each encounter, by phase, verb and target, which is empty for any.
  std::vector<std::map<std::tuple<Value, std::string, std::string>, std::vector<const Transition*>>>
      transitions_;
};

}  // namespace clew::halfstreet
