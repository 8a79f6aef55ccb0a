#pragma once

// A vault's state as the model's variables. docs/contributing/add-a-format.md argues for what is left out.

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "worlds/datum.hpp"
#include "worlds/formats/halfstreet/vault.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/diagnostic_log.hpp"
#include "worlds/world.hpp"

namespace clew::halfstreet {

[[nodiscard]] inline std::optional<double> number_of(const Datum& datum) {
  const double* number = std::get_if<double>(&datum.value);
  return number != nullptr ? std::optional(*number) : std::nullopt;
}
[[nodiscard]] inline bool is_true(const Datum& datum) { return datum == Datum{true}; }
[[nodiscard]] bool is_truthy(const Datum& datum);

/// A flag or a piece of item state: a variable, and what each of its values stands for.
struct Slot {
  VariableId variable{};
  /// The numbers come last, in rising order.
  std::vector<Datum> values;

  void allow(const Datum& datum);

  [[nodiscard]] const Datum& in(const State& state) const { return values[state[variable]]; }
  [[nodiscard]] Value index(const Datum& datum) const;
  [[nodiscard]] Test where(const std::function<bool(const Datum&)>& wanted, Span at) const;
  /// By the game's comparison, in which a list equals nothing.
  [[nodiscard]] Test is(const Datum& datum, Span at) const;
  [[nodiscard]] Test is_not(const Datum& datum, Span at) const {
    return where([&](const Datum& other) { return other != datum; }, at);
  }
  [[nodiscard]] Step set(const Datum& datum, Span at, Condition when = {}) const {
    return assign(variable, index(datum), at, std::move(when));
  }
  /// Steps that apply `change` once to a number, where `when` holds. It must move all numbers the same way,
  /// or leave them.
  [[nodiscard]] std::vector<Step> count(const std::function<double(double)>& change, const Condition& when,
                                        Span at) const;
};

/// The values of a floor variable. Only in a home room can an item be endless: dropped there, it is still
/// there after it is taken.
enum Lying : Value { kAbsent, kLying, kEndless };

/// A phase variable's value when the encounter is not active.
inline constexpr Value kNoPhase = 0;

struct ItemLayout {
  VariableId hand{};
  std::map<Value, VariableId> floor;  ///< By each room in which it can ever lie.
  std::set<Value> homes;
  bool starts_held = false;
  /// While the item is not held, each is at its initial value.
  std::map<std::string, Slot, std::less<>> keys;
  std::map<std::string, Datum, std::less<>> initial;

  [[nodiscard]] const Slot* key(std::string_view name) const {
    const auto found = keys.find(name);
    return found != keys.end() ? &found->second : nullptr;
  }
};

struct EncounterLayout {
  VariableId phase{};
  /// Their positions are its values. After the first come those of the file, in its order.
  NameTable phases;
  std::vector<Value> rooms;
  /// The player can only ever meet it by walking in, so it is in its first phase from the start.
  bool is_waiting = false;

  [[nodiscard]] Value value_of(const Name& name) const { return phases.find(name.id).value(); }
};

struct Layout {
  const Vault& vault;
  VariableId room{};
  VariableId resolve{};
  /// Set by the first command. Only an ending without flags needs it.
  std::optional<VariableId> begun;
  std::map<std::string, Slot, std::less<>> flags;
  std::vector<ItemLayout> items;
  std::vector<EncounterLayout> encounters;
  /// The items that can light something when first taken.
  std::vector<std::size_t> lighters;
  /// For two lighters: both are held, and the first is usable and comes earlier in the inventory. Empty if no
  /// lighter can run out.
  std::map<std::pair<std::size_t, std::size_t>, VariableId> ahead;
  const Recipe* drink = nullptr;
  std::vector<std::optional<std::size_t>> encounter_in;  ///< By room.

  [[nodiscard]] const Slot& flag(std::string_view name) const { return flags.find(name)->second; }

  [[nodiscard]] Test held(std::size_t item, Span at, bool is_held = true) const {
    return equals(items[item].hand, is_held ? 1 : 0, at);
  }
  /// Nothing if it can never lie there.
  [[nodiscard]] std::optional<Test> lying(std::size_t item, Value where, Span at) const;
  /// It is held, or lies where the player is.
  [[nodiscard]] Either within_reach(std::size_t item, Span at) const;
  [[nodiscard]] Test active(std::size_t encounter, Span at) const;
};

/// Adds the variables and the start to `world`. `vault` must outlive the result.
[[nodiscard]] Layout lay_out(const Vault& vault, World& world, const DiagnosticLog& limits);

/// Whether a count allows one more use.
[[nodiscard]] inline bool has_uses(const Datum& count) { return number_of(count).value_or(1) > 0; }

}  // namespace clew::halfstreet
