#pragma once

// What each command does, as cases of the model. The checker's actions and a session's moves both come from
// here. Whether a command can be typed is not asked.

#include <map>
#include <tuple>

#include "worlds/formats/halfstreet/compile/layout.hpp"
#include "worlds/formats/halfstreet/compile/sentence.hpp"
#include "worlds/formats/halfstreet/compile/ways.hpp"

namespace clew::halfstreet {

using Cases = std::vector<Case>;
using Steps = std::vector<Step>;

/// What an encounter in one phase makes of a command.
struct Offer {
  struct Chosen {
    const Transition* transition;
    Cases cases;
  };

  std::vector<Chosen> chosen;
  Cases wrong_verb;  ///< For when no transition is chosen.
  Either consumed;   ///< Elsewhere, the ordinary verb runs.

  [[nodiscard]] Cases cases() const;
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
