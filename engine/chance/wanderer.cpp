#include "engine/chance/wanderer.hpp"

#include <algorithm>

#include "engine/chance/dice.hpp"
#include "engine/chance/packed_rules.hpp"
#include "support/workers.hpp"

namespace clew {
namespace {

/// An array that shares no cache line with other memory, such as a page that every thread reads.
template <class T>
class Secluded {
 public:
  explicit Secluded(std::size_t size) : items_(size + 2 * kMargin) {}
  [[nodiscard]] T* data() { return items_.data() + kMargin; }

 private:
  static constexpr std::size_t kMargin = kThreadAlignment / sizeof(std::uint64_t);
  std::vector<T> items_;
};

const PackedRules::Result& pick_result(const PackedRules::Choice& choice, const Word* key, Roll roll) {
  std::uint64_t total = 0;
  for (const PackedRules::Result& result : choice.results) total += result.weight.in(key);
  const PackedRules::Result* result = choice.results.data();
  for (std::uint64_t left = roll.outcome(total); left >= result->weight.in(key); ++result) {
    left -= result->weight.in(key);
  }
  return *result;
}

}  // namespace

struct Wanderer::Compiled {
  explicit Compiled(const WalkRules& rules)
      : packed(rules), start(packed.layout().words()), dice(dice_of(rules.model)) {
    packed.layout().pack(rules.model.start, start.data());
    if (const auto variable = rules.model.room_variable()) {
      room = FieldBits::of(packed.layout().field(*variable));
      room_of_code = packed.layout().field(*variable).values;
      rooms = rules.model.domain(*variable).size();
    }
  }

  PackedRules packed;
  std::vector<Word> start;
  std::size_t dice;
  FieldBits room;
  std::vector<Value> room_of_code{0};
  std::size_t rooms = 0;
};

Wanderer::Wanderer(const WalkRules& rules) : compiled_(std::make_unique<Compiled>(rules)) {}
Wanderer::~Wanderer() = default;

void Wanderer::walk(std::uint64_t seed, std::uint64_t first, std::uint64_t count,
                    const std::function<void(std::uint64_t run, const Walk& walk)>& take) const {
  using Choice = PackedRules::Choice;
  const Compiled& compiled = *compiled_;
  const PackedRules& packed = compiled.packed;
  const WalkRules& rules = packed.rules();
  const std::size_t words = compiled.start.size();
  Secluded<Word> keys(2 * words);
  Secluded<const Choice*> listed(rules.model.actions.size());
  Secluded<std::uint64_t> summed(rules.model.actions.size());
  Secluded<std::uint64_t> tallied(compiled.room_of_code.size());
  Word* const key = keys.data();
  const Choice** const choices = listed.data();
  std::uint64_t* const sums = summed.data();
  std::uint64_t* const tallies = tallied.data();
  const FieldBits room = compiled.room;
  Walk walk{.moves_in = std::vector<std::uint32_t>(compiled.rooms),
            .rounds_in = std::vector<std::uint32_t>(compiled.rooms)};

  for (std::uint64_t run = first; run != first + count; ++run) {
    Dice dice(seed, run, compiled.dice);
    std::copy_n(compiled.start.data(), words, key);
    const Choice* choice = nullptr;
    WalkEnd end;
    std::uint32_t moves_left = rules.max_moves;
    for (;; --moves_left) {
      const PackedRules::Menu menu = packed.list(key, choices, key + words);
      if (menu.may_stop || moves_left == 0) [[unlikely]] {
        walk.last = packed.layout().unpack(key);
        end = end_at(rules, walk.last, menu.size > 0);
        if (end.stops() || moves_left == 0) break;
      }
      const Roll roll = dice.roll(choices[0]->die);
      if (menu.is_even) {
        choice = choices[roll.pick(menu.size)];
      } else {
        std::uint64_t total = 0;
        for (std::size_t at = 0; at < menu.size; ++at) sums[at] = total += choices[at]->weight.in(key);
        const std::uint64_t number = roll.pick(total);
        std::size_t passed = 0;
        for (std::size_t at = 0; at < menu.size; ++at) passed += sums[at] <= number ? 1U : 0U;
        choice = choices[passed];
      }
      tallies[room.in(key)] += 1 + (std::uint64_t{choice->starts_round} << 32);
      (choice->results.size() == 1 ? choice->results.front() : pick_result(*choice, key, roll))
          .effect.apply(key);
    }
    end.record(rules, choice != nullptr ? std::optional(choice->action) : std::nullopt, walk);
    walk.moves = rules.max_moves - moves_left;
    walk.rounds = 0;
    for (std::size_t code = 0; code < compiled.room_of_code.size(); ++code) {
      const std::uint64_t tally = std::exchange(tallies[code], 0);
      walk.rounds += static_cast<std::uint32_t>(tally >> 32);
      if (compiled.rooms == 0) continue;
      walk.moves_in[compiled.room_of_code[code]] = static_cast<std::uint32_t>(tally);
      walk.rounds_in[compiled.room_of_code[code]] = static_cast<std::uint32_t>(tally >> 32);
    }
    take(run, walk);
  }
}

}  // namespace clew
