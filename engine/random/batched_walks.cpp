// Within one walk each load waits for the one before it, and how often each loop turns is a matter of luck.
// So a move is cut into stages, and each stage is run for many walks in turn: the waits overlap, and a walk
// that needs more of a stage is put on a list, which takes no branch. Measured by bench/walk_speed.cpp.

#include <array>
#include <bit>
#include <cstdint>

#include "engine/random/dice.hpp"
#include "engine/random/random_walker.hpp"

namespace clew {
namespace {

/// Counts the set bits of a word and finds the nth, with no branch and no instruction that some x86-64 lacks.
/// See Vigna, "Broadword implementation of rank/select queries".
class SetBits {
 public:
  explicit SetBits(std::uint64_t bits) : bits_(bits) {
    bits -= bits >> 1 & 0x55 * kEachByte;
    bits = (bits & 0x33 * kEachByte) + (bits >> 2 & 0x33 * kEachByte);
    running_ = ((bits + (bits >> 4)) & 0x0F * kEachByte) * kEachByte;
  }

  [[nodiscard]] std::uint64_t count() const { return running_ >> 56; }

  /// The position of the set bit that has `rank` below it.
  [[nodiscard]] unsigned nth(std::uint64_t rank) const {
    const std::uint64_t beyond = (running_ + (0x7F - rank) * kEachByte) & 0x80 * kEachByte;
    const unsigned shift = static_cast<unsigned>(std::countr_zero(beyond | std::uint64_t{1} << 63)) - 7;
    return shift + kWithinByte[bits_ >> shift & 0xFF][rank - (running_ << 8 >> shift & 0xFF)];
  }

 private:
  static constexpr std::uint64_t kEachByte = 0x0101010101010101;
  static constexpr auto kWithinByte = [] {
    std::array<std::array<std::uint8_t, 8>, 256> positions{};
    for (unsigned byte = 0; byte < positions.size(); ++byte) {
      for (unsigned left = byte, rank = 0; left != 0; left &= left - 1) {
        positions[byte][rank++] = static_cast<std::uint8_t>(std::countr_zero(left));
      }
    }
    return positions;
  }();

  std::uint64_t bits_;
  std::uint64_t running_;  ///< Each byte counts the set bits up to its own last.
};

class WalkBatch {
 public:
  WalkBatch(const CompiledWalks& walks, Runs runs, WalkSink& sink)
      : walks_(walks), runs_(runs), sink_(sink) {}

  void run() {
    for (; walking_.size < kLanes && runs_.count > 0; ++walking_.size) {
      Lane& lane = lanes_[walking_.size];
      lane.key = memory_.data() + walking_.size * lane_words_;
      lane.dice = Dice({lane.key + walks_.words, walks_.dice});
      lane.tallies = lane.key + walks_.words + walks_.dice;
      walking_.lanes[walking_.size] = &lane;
      start(lane);
    }
    while (walking_.size > 0) {
      read_guards();
      find_moves();
      pick_rules();
      take_rules();
      run_lookups();
    }
  }

 private:
  static constexpr std::size_t kLanes = 64;

  /// One walk under way.
  struct Lane {
    Word* key = nullptr;
    MoveTally* tallies = nullptr;
    Dice dice;
    std::uint64_t run = 0;
    std::uint32_t moves_left = 0;

    // What one stage leaves for the next.
    const RulePage* page = nullptr;
    const RuleBank* bank = nullptr;  ///< If the page has a sole one.
    const PackedRule* rules = nullptr;
    std::uint64_t open = 0;  ///< The rules that are taken, and then those of them that have an edge.
    Roll roll{0};
    const PackedRule* rule = nullptr;
    const Effect::Lookup* lookup = nullptr;
    const Effect::Lookup* lookups_end = nullptr;
  };

  struct LaneList {
    std::array<Lane*, kLanes> lanes;
    std::size_t size = 0;

    [[nodiscard]] std::span<Lane* const> all() const { return {lanes.data(), size}; }
    void end_at(Lane* const* end) { size = static_cast<std::size_t>(end - lanes.data()); }
  };

  void start(Lane& lane) {
    --runs_.count;
    lane.run = runs_.first++;
    lane.moves_left = walks_.rules.max_moves;
    lane.dice.start(runs_.seed, lane.run);
    std::ranges::copy(walks_.start, lane.key);
  }

  [[gnu::noinline]] void read_guards() {
    for (Lane* lane : walking_.all()) turn_page(*lane);
    for (Lane* lane : walking_.all()) read_guards(*lane);
  }

  [[gnu::always_inline]] void turn_page(Lane& lane) const {
    lane.page = &walks_.generator.page(lane.key);
    lane.bank = lane.page->sole;
  }

  [[gnu::always_inline]] static void read_guards(Lane& lane) {
    if (lane.bank != nullptr) lane.open = lane.bank->taken(lane.bank->guards.holding_by_bytes(lane.key));
  }

  /// Finds what each walk can do, and lists those that have a choice. One that is over gives way to the next
  /// run.
  [[gnu::noinline]] void find_moves() {
    Lane** even = even_.lanes.data();
    Lane** weighted = weighted_.lanes.data();
    for (Lane **at = walking_.lanes.data(), **end = at + walking_.size; at != end;) {
      Lane& lane = **at;
      if (!(lane.bank != nullptr ? find_in_bank(lane, *lane.bank) : pick_on_page(lane))) [[unlikely]] {
        if (runs_.count > 0) {
          start(lane);
          turn_page(lane);
          read_guards(lane);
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
  [[gnu::always_inline]] bool find_in_bank(Lane& lane, const RuleBank& bank) {
    if ((lane.open & bank.doubtful) != 0 || lane.open == 0 || lane.moves_left == 0) [[unlikely]] {
      const bool is_at_stop = (lane.open & bank.stops) != 0;
      lane.open = finder_.with_edges(bank, lane.open, lane.key);
      if ((is_at_stop || lane.open == 0 || lane.moves_left == 0) && finish(lane, lane.open != 0))
        return false;
    }
    lane.rules = bank.rules.data();
    lane.rule = lane.rules + static_cast<unsigned>(std::countr_zero(lane.open));
    lane.roll = lane.dice.roll(lane.rule->die);
    return true;
  }

  [[gnu::noinline]] bool pick_on_page(Lane& lane) {
    const auto [rules, may_stop] = finder_.on_page(*lane.page, lane.key);
    if ((may_stop || lane.moves_left == 0) && finish(lane, !rules.empty())) return false;
    const auto weight_of = [&](const PackedRule* rule) { return walks_.weight_of(*rule, lane.key); };
    lane.roll = lane.dice.roll(rules.front()->die);
    lane.rule =
        lane.page->is_even ? rules[lane.roll.pick(rules.size())] : lane.roll.pick_among(rules, weight_of);
    lane.open = 0;
    return true;
  }

  [[gnu::noinline]] bool finish(Lane& lane, bool can_move) {
    const WalkEnd end = end_at(walks_.rules, sink_.stop_at(lane.key), can_move);
    if (!end.stops() && lane.moves_left > 0) return false;
    const bool has_moved = lane.moves_left < walks_.rules.max_moves;
    sink_.give(lane.run, end, has_moved ? &lane.rule->action : nullptr, lane.tallies);
    return true;
  }

  [[gnu::noinline]] void pick_rules() {
    for (Lane* lane : even_.all()) {
      const SetBits open(lane->open);
      lane->rule = lane->rules + open.nth(lane->roll.pick(open.count()));
    }
    for (Lane* lane : weighted_.all()) pick_by_weight(*lane);
  }

  void pick_by_weight(Lane& lane) const {
    std::array<std::uint64_t, GuardTable::kWidth> sums;
    std::size_t size = 0;
    std::uint64_t total = 0;
    for (std::uint64_t left = lane.open; left != 0; left &= left - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(left));
      total += walks_.weight_of(lane.rules[bit], lane.key);
      sums[size++] = total * GuardTable::kWidth + bit;
    }
    // A search by halves, which has no branch but on the size.
    const std::uint64_t beyond = (lane.roll.pick(total) + 1) * GuardTable::kWidth;
    const std::uint64_t* found = sums.data();
    for (; size > 1; size -= size / 2)
      found += (size / 2) & (0 - static_cast<std::size_t>(found[size / 2 - 1] < beyond));
    lane.rule = lane.rules + *found % GuardTable::kWidth;
  }

  /// Returns what is left to do.
  [[gnu::noinline]] const Effect& roll_outcome(const Lane& lane) {
    const PackedOutcome& outcome =
        lane.roll.for_outcome().pick_among(walks_.generator.outcomes_of(*lane.rule, lane.key),
                                           [&](const PackedOutcome& one) { return one.weight.in(lane.key); });
    if (outcome.effect) return *outcome.effect;
    Word* const spare = memory_.data() + kLanes * lane_words_;
    walks_.generator.apply(outcome, lane.key, spare);
    std::copy_n(spare, walks_.words, lane.key);
    static const Effect kNothing;
    return kNothing;
  }

  [[gnu::noinline]] void take_rules() {
    const FieldBits room = FieldBits::of(walks_.room);
    Lane** busy = busy_.lanes.data();
    for (Lane* lane : walking_.all()) {
      const PackedRule& rule = *lane->rule;
      lane->tallies[room.in(lane->key)] += one_move(rule.starts_round);
      --lane->moves_left;
      const Effect& effect = rule.kind <= PackedRule::Kind::one_effect ? rule.effect : roll_outcome(*lane);
      effect.first.apply(lane->key);
      lane->lookup = effect.lookups.data();
      lane->lookups_end = lane->lookup + effect.lookups.size();
      busy = note_if_busy(lane, busy);
    }
    busy_.end_at(busy);
  }

  [[gnu::noinline]] void run_lookups() {
    while (busy_.size > 0) {
      for (Lane* lane : busy_.all()) lane->lookup = lane->lookup->run(lane->key);
      Lane** busy = busy_.lanes.data();
      for (Lane* lane : busy_.all()) busy = note_if_busy(lane, busy);
      busy_.end_at(busy);
    }
  }

  [[gnu::always_inline]] static Lane** note_if_busy(Lane* lane, Lane** end) {
    const auto is_busy = static_cast<std::size_t>(lane->lookup != lane->lookups_end);
    *end = lane;
    return end + is_busy;
  }

  const CompiledWalks& walks_;
  Runs runs_;
  WalkSink& sink_;
  std::size_t lane_words_ = walks_.words + walks_.dice + sink_.tallies();
  PaddedArray<Word> memory_{kLanes * lane_words_ + walks_.words};
  MoveFinder finder_{walks_};
  std::array<Lane, kLanes> lanes_;
  LaneList walking_;
  LaneList even_;
  LaneList weighted_;
  LaneList busy_;
};

}  // namespace

void walk_in_batches(const CompiledWalks& walks, Runs runs, WalkSink& sink) {
  WalkBatch(walks, runs, sink).run();
}

}  // namespace clew
