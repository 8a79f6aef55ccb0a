#include "engine/explicit/explorer.hpp"

#include "engine/analysis/flat_task.hpp"

namespace clew {
namespace {

// Flattening may take this many steps for each state allowed, and so may undoing rules.
constexpr std::uint64_t kStepsToUndoAState = 64;

class BackwardSearch {
 public:
  BackwardSearch(const SuccessorGenerator& generator, const StateGraph& space, StateSet& marked,
                 Effort& effort)
      : layout_(generator.layout()),
        space_(space),
        marked_(marked),
        effort_(effort),
        flat_(flatten(generator.task(), effort)),
        by_room_(flat_.room ? flat_.possible[*flat_.room].back() + 1 : 1),
        key_(layout_.words()) {
    for (const Rule& rule : flat_.rules) {
      const auto to = flat_.room ? written(rule, *flat_.room) : std::optional<Value>(0);
      for (const Value room : to ? Values{*to} : flat_.allowed(rule.guard, *flat_.room))
        by_room_[room].push_back(&rule);
    }
  }

  bool run(std::size_t most_states) {
    (void)marked_.all_of(0, space_.graph.id_limit(), [&](StateId id) {
      found_.push_back(id);
      return found_.size() <= most_states;
    });
    KeyReader key_of(space_.cells);
    for (std::size_t next = 0; next < found_.size() && found_.size() <= most_states; ++next) {
      State state = layout_.unpack(key_of(found_[next]));
      const std::vector<const Rule*>& rules = by_room_[flat_.room ? state[*flat_.room] : 0];
      effort_.spend(1 + rules.size() / 4);
      for (const Rule* rule : rules) {
        if (std::ranges::all_of(rule->writes,
                                [&](const Write& one) { return state[one.variable] == one.value; }))
          undo(*rule, 0, state);
      }
    }
    return found_.size() <= most_states;
  }

 private:
  /// Tries each value that the writes from `position` on may have replaced.
  void undo(const Rule& rule, std::size_t position, State& state) {
    if (position < rule.writes.size()) {
      const Write& one = rule.writes[position];
      for (const Value before : flat_.allowed(rule.guard, one.variable)) {
        state[one.variable] = before;
        undo(rule, position + 1, state);
      }
      state[one.variable] = one.value;
      return;
    }
    effort_.spend(1);
    if (!holds(rule.guard, state)) return;
    layout_.pack(state, key_.data());
    const auto id = space_.find(key_);
    if (id && !space_.is_ending(*id) && marked_.insert(*id)) found_.push_back(*id);
  }

  const KeyLayout& layout_;
  const StateGraph& space_;
  StateSet& marked_;
  Effort& effort_;
  FlatTask flat_;
  std::vector<std::vector<const Rule*>> by_room_;  ///< By the room afterwards.
  std::vector<Word> key_;
  std::vector<StateId> found_;
};

}  // namespace

bool search_backward(const SuccessorGenerator& generator, const StateGraph& space, StateSet& marked,
                     std::size_t most_states, Budget& budget) {
  Effort effort(budget,
                [&](const Effort& spent) { return spent.work() <= kStepsToUndoAState * most_states; });
  try {
    return BackwardSearch(generator, space, marked, effort).run(most_states);
  } catch (const Outpaced&) {
    return false;
  }
}

}  // namespace clew
