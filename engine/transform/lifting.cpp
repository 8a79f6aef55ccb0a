#include "engine/transform/lifting.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace clew {
namespace {

class Lifter {
 public:
  Lifter(const Task& world, const Reduction& reduction, State from)
      : world_(world), reduction_(reduction), flat_(reduction.flat), lifted_{.end = std::move(from)} {}

  Lifted run(const Trace& reduced) && {
    for (const Choice& choice : reduced) {
      const Rule& rule = flat_.rules[index_of(choice.action)];
      // The room goes last, since fetching a thing means walking.
      for (const bool room : {false, true}) {
        for (const Bound& bound : rule.guard) {
          if ((bound.variable == flat_.room) == room) bring_about(bound);
        }
      }
      play(rule);
    }
    return std::move(lifted_);
  }

 private:
  /// The room, and the value of the variable in hand.
  using Spot = std::pair<Value, Value>;

  [[nodiscard]] std::optional<Spot> after(const Rule& rule, VariableId variable, Spot spot) const {
    const Write& one = rule.writes.front();
    if (one.variable != variable && one.variable != flat_.room) return std::nullopt;
    if (!std::ranges::binary_search(reduction_.rooms_of(rule.guard), spot.first) ||
        !std::ranges::binary_search(flat_.allowed(rule.guard, variable), spot.second)) {
      return std::nullopt;
    }
    if (one.variable == flat_.room) {
      if (reduction_.stand_in(one.variable, one.value) != reduction_.stand_in(one.variable, spot.first))
        return std::nullopt;
      spot.first = one.value;
    }
    if (one.variable == variable) spot.second = one.value;
    return spot;
  }

  /// By the fewest free moves, and to a value with the stand-in that it has now.
  void bring_about(const Bound& bound) {
    struct Visit {
      Spot spot;
      std::size_t parent;
      const Rule* rule;
    };
    const VariableId variable = bound.variable;
    const Value stand_in = reduction_.stand_in(variable, lifted_.end[variable]);
    std::vector<Visit> visits{
        {{flat_.room ? lifted_.end[*flat_.room] : 0, lifted_.end[variable]}, 0, nullptr}};
    std::set<Spot> seen{visits.front().spot};
    const auto will_do = [&](Value value) {
      return std::ranges::binary_search(bound.values, value) &&
             reduction_.stand_in(variable, value) == stand_in;
    };
    std::size_t at = 0;
    for (; !will_do(visits[at].spot.second); ++at) {
      for (const Rule& rule : reduction_.undoable) {
        const auto next = after(rule, variable, visits[at].spot);
        if (next && seen.insert(*next).second) visits.push_back({*next, at, &rule});
      }
      if (at + 1 == visits.size()) throw std::logic_error("merged states do not lead to each other");
    }
    std::vector<const Rule*> rules;
    for (; at != 0; at = visits[at].parent) rules.push_back(visits[at].rule);
    std::for_each(rules.rbegin(), rules.rend(), [&](const Rule* rule) { play(*rule); });
  }

  void play(const Rule& rule) {
    const State expected = state_after(rule, lifted_.end);
    const Value room = flat_.room ? expected[*flat_.room] : 0;
    const auto fits = [&](const Move& move) {
      for (const VariableId variable : expected.ids()) {
        if (move.next[variable] != expected[variable] && !reduction_.is_forgotten(variable, room))
          return false;
      }
      return true;
    };
    std::vector<Move> moves;
    append_moves(world_, rule.action, lifted_.end, moves);
    const auto move = std::ranges::find_if(moves, fits);
    if (move == moves.end()) throw std::logic_error("a reduced move is not a real one");
    lifted_.trace.push_back({rule.action, static_cast<std::uint32_t>(move - moves.begin())});
    lifted_.before_last = std::exchange(lifted_.end, std::move(move->next));
  }

  const Task& world_;
  const Reduction& reduction_;
  const FlatModel& flat_;
  Lifted lifted_;
};

}  // namespace

Lifted lift(const Task& world, const Reduction& reduction, State from, const Trace& reduced) {
  return Lifter(world, reduction, std::move(from)).run(reduced);
}

}  // namespace clew
