// Within one walk each load waits for the one before it, and how often each loop turns is a matter of luck.
// So a move is cut into stages, and each stage is run for many walks in turn: the waits overlap, and a walk
// that needs more of a stage is put on a list, which takes no branch. Measured by bench/walk_speed.cpp.

#include "engine/random/batched_walks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "engine/random/bit_picking.hpp"
#include "engine/random/dice.hpp"

namespace clew {
namespace {

class Convoy {
 public:
  Convoy(const PackedRules& packed, Runs runs, WalkSink& sink)
      : packed_(packed),
        runs_(runs),
        sink_(sink),
        words_(packed.layout().words()),
        lane_words_(words_ + packed.dice() + sink.tallies()),
        memory_(kLanes * lane_words_ + words_),
        listed_(packed.rules().task.actions.size()) {}

  void run() {
    for (; walking_.size < kLanes && runs_.count > 0; ++walking_.size) {
      Lane& lane = lanes_[walking_.size];
      lane.key = memory_.data() + walking_.size * lane_words_;
      lane.dice = Dice({lane.key + words_, packed_.dice()});
      lane.tallies = lane.key + words_ + packed_.dice();
      walking_.lanes[walking_.size] = &lane;
      start(lane);
    }
    while (walking_.size > 0) {
      read_panels();
      survey();
      pick_choices();
      take_choices();
      run_lookups();
    }
  }

 private:
  using Bank = PackedRules::Bank;
  using Choice = PackedRules::Choice;
  static constexpr std::size_t kLanes = 64;

  /// One walk under way.
  struct Lane {
    Word* key = nullptr;
    MoveTally* tallies = nullptr;
    Dice dice;
    std::uint64_t run = 0;
    std::uint32_t moves_left = 0;

    // What one stage leaves for the next.
    const PackedRules::Page* page = nullptr;
    const Bank* bank = nullptr;  ///< If the page has a sole one.
    const Choice* choices = nullptr;
    std::uint64_t open = 0;  ///< The cases that are taken, and then those of them that have an edge.
    Roll roll{0};
    const Choice* choice = nullptr;
    Effect::Lookups lookups;
  };

  struct LaneList {
    std::array<Lane*, kLanes> lanes;
    std::size_t size = 0;

    [[nodiscard]] std::span<Lane* const> all() const { return {lanes.data(), size}; }
    void end_at(Lane* const* end) { size = static_cast<std::size_t>(end - lanes.data()); }
  };

  [[nodiscard]] Word* spare() { return memory_.data() + kLanes * lane_words_; }

  void start(Lane& lane) {
    --runs_.count;
    lane.run = runs_.first++;
    lane.moves_left = packed_.rules().max_moves;
    lane.dice.start(runs_.seed, lane.run);
    for (std::size_t word = 0; word < words_; ++word) lane.key[word] = packed_.start()[word];
  }

  [[gnu::noinline]] void read_panels() {
    for (Lane* lane : walking_.all()) turn_page(*lane);
    for (Lane* lane : walking_.all()) read_panel(*lane);
  }

  [[gnu::always_inline]] void turn_page(Lane& lane) const {
    lane.page = &packed_.page(lane.key);
    lane.bank = lane.page->sole;
  }

  [[gnu::always_inline]] static void read_panel(Lane& lane) {
    if (lane.bank != nullptr) lane.open = lane.bank->taken(lane.key);
  }

  /// Finds what each walk can do, and lists those that have a choice. One that is over gives way to the next
  /// run.
  [[gnu::noinline]] void survey() {
    Lane** even = even_.lanes.data();
    Lane** weighted = weighted_.lanes.data();
    for (Lane **at = walking_.lanes.data(), **end = at + walking_.size; at != end;) {
      Lane& lane = **at;
      if (!(lane.bank != nullptr ? survey_bank(lane, *lane.bank) : survey_page(lane))) [[unlikely]] {
        if (runs_.count > 0) {
          start(lane);
          turn_page(lane);
          read_panel(lane);
        } else {
          *at = *--end;
          --walking_.size;
        }
        continue;
      }
      const std::size_t has_choice = (lane.open & (lane.open - 1)) != 0 ? 1 : 0;
      const std::size_t is_even = has_choice & static_cast<std::size_t>(lane.page->is_even);
      *even = *weighted = &lane;
      even += is_even;
      weighted += has_choice - is_even;
      ++at;
    }
    even_.end_at(even);
    weighted_.end_at(weighted);
  }

  /// These two return false if the walk is over.
  [[gnu::always_inline]] bool survey_bank(Lane& lane, const Bank& bank) {
    std::uint64_t open = lane.open & bank.moving;
    if ((lane.open & (bank.doubtful | bank.stops)) != 0) [[unlikely]] {
      open |= packed_.confirmed(bank, lane.open & bank.doubtful, lane.key, spare());
      if ((lane.open & bank.stops) != 0 && finish(lane, open != 0)) return false;
    }
    if (open == 0 || lane.moves_left == 0) [[unlikely]] {
      finish(lane, open != 0);
      return false;
    }
    lane.choices = bank.choices.data();
    lane.open = open;
    lane.choice = lane.choices + static_cast<unsigned>(std::countr_zero(open));
    lane.roll = lane.dice.roll(lane.choice->die);
    return true;
  }

  /// Makes the pick as well.
  [[gnu::noinline]] bool survey_page(Lane& lane) {
    const Choice** const choices = listed_.data();
    const PackedRules::Menu menu = packed_.list(*lane.page, lane.key, choices, spare());
    if ((menu.may_stop || lane.moves_left == 0) && finish(lane, menu.size > 0)) return false;
    const Roll roll = lane.roll = lane.dice.roll(choices[0]->die);
    const auto weight_of = [&](const Choice* choice) { return choice->weight.in(lane.key); };
    lane.choice = lane.page->is_even ? choices[roll.pick(menu.size)]
                                     : weighted_pick(std::span(choices, menu.size), weight_of,
                                                     [&](std::uint64_t total) { return roll.pick(total); });
    lane.open = 0;
    return true;
  }

  [[gnu::noinline]] bool finish(Lane& lane, bool can_move) {
    const WalkRules& rules = packed_.rules();
    const WalkEnd end = end_at(rules, sink_.stop_at(lane.key), can_move);
    if (!end.stops() && lane.moves_left > 0) return false;
    sink_.give(lane.run, end, lane.moves_left < rules.max_moves ? &lane.choice->action : nullptr,
               lane.tallies);
    return true;
  }

  [[gnu::noinline]] void pick_choices() {
    for (Lane* lane : even_.all()) pick_evenly(*lane);
    for (Lane* lane : weighted_.all()) pick_by_weight(*lane);
  }

  static void pick_evenly(Lane& lane) {
    const SetBits open(lane.open);
    lane.choice = lane.choices + open.nth(lane.roll.pick(open.count()));
  }

  static void pick_by_weight(Lane& lane) {
    std::array<std::uint64_t, GuardTable::kWidth> sums;
    std::size_t size = 0;
    std::uint64_t total = 0;
    for (std::uint64_t left = lane.open; left != 0; left &= left - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(left));
      total += lane.choices[bit].weight.in(lane.key);
      sums[size++] = total * GuardTable::kWidth + bit;
    }
    // A search by halves, which has no branch but on the size.
    const std::uint64_t beyond = (lane.roll.pick(total) + 1) * GuardTable::kWidth;
    const std::uint64_t* found = sums.data();
    for (; size > 1; size -= size / 2)
      found += (size / 2) & (0 - static_cast<std::size_t>(found[size / 2 - 1] < beyond));
    lane.choice = lane.choices + *found % GuardTable::kWidth;
  }

  template <class Item, class WeightOf, class Below>
  static const Item& weighted_pick(std::span<Item> items, const WeightOf& weight_of, const Below& below) {
    std::uint64_t total = 0;
    for (const Item& item : items) total += weight_of(item);
    auto item = items.begin();
    for (std::uint64_t left = below(total); left >= weight_of(*item); ++item) left -= weight_of(*item);
    return *item;
  }

  [[gnu::noinline]] static const Effect& roll_outcome(const Lane& lane) {
    return weighted_pick(
               std::span(lane.choice->outcomes),
               [&](const PackedOutcome& outcome) { return outcome.weight.in(lane.key); },
               [&](std::uint64_t total) { return lane.roll.outcome(total); })
        .effect;
  }

  [[gnu::noinline]] void take_choices() {
    const FieldBits room = packed_.room();
    Lane** busy = busy_.lanes.data();
    for (Lane* lane : walking_.all()) {
      const Choice& choice = *lane->choice;
      lane->tallies[room.in(lane->key)] += one_move(choice.starts_round);
      --lane->moves_left;
      const Effect& effect = choice.sure != nullptr ? *choice.sure : roll_outcome(*lane);
      const Effect::Lookups lookups = lane->lookups = effect.begin(lane->key);
      *busy = lane;
      busy += static_cast<std::size_t>(!lookups.are_done());
    }
    busy_.end_at(busy);
  }

  [[gnu::noinline]] void run_lookups() {
    while (busy_.size > 0) {
      for (Lane* lane : busy_.all()) lane->lookups.run_next(lane->key);
      Lane** busy = busy_.lanes.data();
      for (Lane* lane : busy_.all()) {
        *busy = lane;
        busy += static_cast<std::size_t>(!lane->lookups.are_done());
      }
      busy_.end_at(busy);
    }
  }

  const PackedRules& packed_;
  Runs runs_;
  WalkSink& sink_;
  std::size_t words_;
  std::size_t lane_words_;
  Secluded<Word> memory_;
  Secluded<const Choice*> listed_;
  std::array<Lane, kLanes> lanes_;
  LaneList walking_;
  LaneList even_;
  LaneList weighted_;
  LaneList busy_;
};

}  // namespace

void walk_in_convoy(const PackedRules& packed, Runs runs, WalkSink& sink) {
  Convoy(packed, runs, sink).run();
}

}  // namespace clew
