// Shortcuts that look exact, each with a tale that it gets wrong and that clew must get right.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "tests/helpers/agreement.hpp"
#include "tests/helpers/tales.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::testing {
namespace {

/// Picks the moves from a state that a shortcut would follow.
using Shortcut = std::function<void(const World&, std::vector<Move>&)>;

Verdict verdict_with(const World& world, const Shortcut& shortcut) {
  PlainSpace space{{world.start}};
  std::vector<bool> won;
  for (std::size_t from = 0; from < space.states.size(); ++from) {
    won.push_back(ending_of(world, space.states[from]) != nullptr);
    std::vector<Move> moves = moves_from(world, space.states[from]);
    shortcut(world, moves);
    for (const Move& move : moves) {
      const auto to =
          static_cast<std::size_t>(std::ranges::find(space.states, move.next) - space.states.begin());
      if (to == space.states.size()) space.states.push_back(move.next);
      space.edges.push_back({from, to, move.action});
    }
  }
  const std::vector<bool> can_win = space.reaching(won);
  if (!can_win.front()) return Verdict::unwinnable;
  return std::count(can_win.begin(), can_win.end(), false) == 0 ? Verdict::proved : Verdict::softlock;
}

/// Where a move starting with `verb` is on offer, it alone is followed.
Shortcut always_first(const std::string& verb) {
  return [verb](const World& world, std::vector<Move>& moves) {
    const auto found = std::ranges::find_if(
        moves, [&](const Move& move) { return world.actions[move.action].label.starts_with(verb); });
    if (found != moves.end()) moves = std::vector{*found};
  };
}

void expect_right_where(const Shortcut& shortcut, Verdict wrong, Verdict right, const std::string& body) {
  const World world = read_tale(tale(body));
  EXPECT_EQ(verdict_with(world, shortcut), wrong);
  EXPECT_EQ(Oracle(world).verdict, right);
  for (const Method& method : every_reduced_method()) EXPECT_EQ(check_by(world, method).verdict, right);
}

// Pulling the lever only ever opens things, but the player may leave without doing it.
TEST(WrongReductions, TakingAHarmlessActionEagerly) {
  expect_right_where(always_first("pull"), Verdict::proved, Verdict::softlock, R"(
    rooms: { a: { exits: { down: { to: 'b' } } }, b: {} },
    things: { lever: { at: 'a', verbs: { pull: { do: [{ flag: 'open' }] } } },
              door: { at: 'b', verbs: { open: { if: { flag: 'open' }, do: [{ win: true }] } } } })");
}

// A state with the gold is taken to be as good as the same state without it, so the latter is dropped.
TEST(WrongReductions, AssumingThatMoreItemsIsBetter) {
  expect_right_where(always_first("take"), Verdict::unwinnable, Verdict::softlock, R"(
    rooms: { a: { exits: { across: { to: 'b', if: { lacks: 'gold' } } } }, b: { onEnter: { do: [{ win: true }] } } },
    things: { gold: { at: 'a', verbs: { take: { do: [{ take: 'gold' }] } } } })");
}

TEST(WrongReductions, DeletingDrop) {
  const Shortcut no_drop = [](const World& world, std::vector<Move>& moves) {
    std::erase_if(moves,
                  [&](const Move& move) { return world.actions[move.action].label.starts_with("drop"); });
  };
  expect_right_where(no_drop, Verdict::proved, Verdict::softlock, R"(
    rooms: { a: { exits: { down: { to: 'b' } } }, b: {} },
    things: { key: { at: 'inv', verbs: { take: { do: [{ take: 'key' }] }, drop: { do: [{ drop: 'key' }] } },
                     useOn: { door: { do: [{ win: true }] } } },
              door: { at: 'b' } })");
}

// A stubborn set keeps every dead end, and that is all that it promises. The two moves of the wheel share no
// variable with any other, so they form such a set in every state: the search spins the wheel and ignores the
// rest. Even with the winning move let through, it never sees that the player can spin for ever with the bell
// cracked.
TEST(WrongReductions, PartialOrderReduction) {
  const Shortcut stubborn = [](const World& world, std::vector<Move>& moves) {
    std::erase_if(moves, [&](const Move& move) {
      return !world.actions[move.action].label.ends_with("wheel") && ending_of(world, move.next) == nullptr;
    });
  };
  expect_right_where(stubborn, Verdict::proved, Verdict::softlock, R"(
    rooms: { a: {} },
    things: { wheel: { at: 'a', verbs: { spin: { do: [{ flag: 'up' }] }, stop: { do: [{ unflag: 'up' }] } } },
              bell: { at: 'a', verbs: { ring: { if: { noflag: 'cracked' }, do: [{ win: true }] },
                                        hit: { do: [{ flag: 'cracked' }] } } } })");
}

}  // namespace
}  // namespace clew::testing
