#include "engine/explicit/explorer.hpp"

#include "engine/analysis/flat_task.hpp"

namespace clew {

bool search_backward(const SuccessorGenerator& generator, const StateGraph& space, StateSet& marked,
                     std::size_t most_states, Budget& budget) try {
  // Flattening may take this many steps for each state allowed, and so may undoing rules.
  constexpr std::uint64_t kStepsToUndoAState = 64;
  Effort effort(budget,
                [&](const Effort& spent) { return spent.work() <= kStepsToUndoAState * most_states; });
  const FlatTask flat = flatten(generator.task(), effort);
  // By the room afterwards.
  std::vector<std::vector<const Rule*>> by_room(flat.room ? flat.possible[*flat.room].back() + 1 : 1);
  for (const Rule& rule : flat.rules) {
    const auto to = flat.room ? written(rule, *flat.room) : std::optional<Value>(0);
    for (const Value room : to ? Values{*to} : flat.allowed(rule.guard, *flat.room))
      by_room[room].push_back(&rule);
  }

  std::vector<StateId> found;
  for (std::size_t first = 0; first < space.graph.id_limit() && found.size() <= most_states; first += 64) {
    for (Word left = marked.members_from(first); left != 0; left &= left - 1)
      found.push_back(static_cast<StateId>(first + static_cast<unsigned>(std::countr_zero(left))));
  }
  State state;
  std::vector<Word> key(generator.layout().words());
  // Tries each value that the writes from `position` on may have replaced.
  const auto undo = [&](const auto& undo_rest, const Rule& rule, std::size_t position) -> void {
    if (position < rule.writes.size()) {
      const Write& one = rule.writes[position];
      for (const Value before : flat.allowed(rule.guard, one.variable)) {
        state[one.variable] = before;
        undo_rest(undo_rest, rule, position + 1);
      }
      state[one.variable] = one.value;
      return;
    }
    effort.spend(1);
    if (!holds(rule.guard, state)) return;
    generator.layout().pack(state, key.data());
    const auto id = space.find(key);
    if (id && !space.is_ending(*id) && marked.insert(*id)) found.push_back(*id);
  };

  KeyReader key_of(space.cells);
  const auto is_written = [&](const Write& one) { return state[one.variable] == one.value; };
  for (std::size_t next = 0; next < found.size() && found.size() <= most_states; ++next) {
    state = generator.layout().unpack(key_of(found[next]));
    const std::vector<const Rule*>& rules = by_room[flat.room ? state[*flat.room] : 0];
    effort.spend(1 + rules.size() / 4);
    for (const Rule* rule : rules) {
      if (std::ranges::all_of(rule->writes, is_written)) undo(undo, *rule, 0);
    }
  }
  return found.size() <= most_states;
} catch (const Outpaced&) {
  return false;
}

}  // namespace clew
