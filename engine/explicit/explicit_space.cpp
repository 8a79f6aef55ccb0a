#include "engine/explicit/explicit_space.hpp"

#include <algorithm>
#include <array>

namespace clew {
namespace {

/// The values that some variables have in the keys that one worker shows it.
class ValueTally {
 public:
  ValueTally(const SuccessorGenerator& generator, const std::vector<VariableId>& variables)
      : words_(generator.layout().words()), low_bits_(generator.low_bits()) {
    for (std::size_t position = 0; position < variables.size(); ++position) {
      const Field& field = generator.layout().field(variables[position]);
      open_[field.starts_below(low_bits_) ? 0 : 1].push_back(
          {&field, position, ~ValueSet(field.values.size())});
    }
  }

  /// Returns whether more keys could still add a value.
  bool note(const Word* key) {
    look(open_[0], key);
    // The next key is mostly of the same cell, and then differs only in its low fields.
    if (cell_.empty() || (key[0] ^ cell_[0]) >> low_bits_ != 0 ||
        !are_equal(key + 1, cell_.data() + 1, words_ - 1)) {
      cell_.assign(key, key + words_);
      look(open_[1], key);
    }
    return !open_[0].empty() || !open_[1].empty();
  }

  Message found;  ///< Each is a variable's position, and below that a value.

 private:
  /// A variable that has not yet had all of its values.
  struct Open {
    const Field* field;
    std::size_t position;
    ValueSet codes_unseen;
  };

  void look(std::vector<Open>& open, const Word* key) {
    bool has_news = false;
    for (Open& one : open) {
      const Code code = one.field->code_in(key);
      if (!one.codes_unseen.test_set(code, false)) continue;
      found.push_back(one.position << 32 | one.field->values[code]);
      has_news = true;
    }
    if (has_news) std::erase_if(open, [](const Open& one) { return one.codes_unseen.none(); });
  }

  std::size_t words_;
  unsigned low_bits_;
  std::array<std::vector<Open>, 2> open_;  ///< The low fields, and the others.
  std::vector<Word> cell_;
};

}  // namespace

struct ExplicitSpace::KeptEdge {
  Choice choice;
  std::uint32_t depth = 0;
  Key from;
  Key to;

  auto fields() { return std::tie(choice.action, choice.result, depth, from, to); }
};

ExplicitSpace::ExplicitSpace(std::unique_ptr<const SuccessorGenerator> generator, unsigned workers,
                             external::Communicator* ranks)
    : StateSpace(generator->task()), generator_(std::move(generator)), workers_(workers), ranks_(ranks) {
  summary_.engine = "explicit";
}

KeyTest ExplicitSpace::ending_test(const Target& target) const {
  return [this, filter = guard_table_for(layout_, target.when), &target](const Word* key) {
    const auto holds_here = [&](const Condition& other) { return holds(other, layout_.unpack(key)); };
    return filter.holding(key) != 0 && std::ranges::none_of(target.unless, holds_here);
  };
}

ValueSets ExplicitSpace::values_of(const Selection& states, std::optional<VariableId> only) {
  using Kind = Selection::Kind;
  if (states.kind == Kind::reached || states.kind == Kind::safe) return tally_values(states, {}, only);
  return tally_values(
      states, states.kind == Kind::harmless_sources ? harmless_edges(states.action) : fatal_edges(), only);
}

ValueSets ExplicitSpace::tally_values(const Selection& states, const EdgeSet& edges,
                                      std::optional<VariableId> only) {
  const std::vector<VariableId> variables = variables_of(only);
  PerWorker<ValueTally> tallies(workers_, ValueTally(*generator_, variables));
  if (edges) {
    const GuardTable filter = guard_table_for(layout_, states.where);
    edges(states.action, [&](const EdgeView& edge, unsigned worker) {
      const Word* const key = states.kind == Selection::Kind::fatal_targets ? edge.to : edge.from;
      if (filter.holding(key) != 0) tallies[worker].note(key);
    });
  } else {
    for_each_key(states.kind == Selection::Kind::safe ? Among::safe : Among::all, states.where,
                 [&](const Word* key, unsigned worker) { return tallies[worker].note(key); });
  }
  Message found;
  tallies.for_each(
      [&](const ValueTally& tally) { found.insert(found.end(), tally.found.begin(), tally.found.end()); });
  ValueSets values;
  for (const VariableId variable : variables) values.emplace_back(task_.domain(variable).size());
  for (const std::uint64_t one : gathered(std::move(found))) values.at(one >> 32).set(one & UINT32_MAX);
  return values;
}

std::vector<State> ExplicitSpace::safe_examples(const Condition& condition) {
  constexpr std::size_t kMostFromARank = 16;
  PerWorker<std::vector<State>> found(workers_);
  for_each_key(Among::safe, condition, [&](const Word* key, unsigned worker) {
    found[worker].push_back(layout_.unpack(key));
    return found[worker].size() < kMostFromARank;
  });
  std::vector<State> own = gather(found);
  own.resize(std::min(own.size(), kMostFromARank));
  return gathered(std::move(own));
}

const EdgeSet& ExplicitSpace::harmless_edges(ActionId action) {
  if (harmless_ && harmless_for_ == action) return harmless_;
  harmless_ = nullptr;
  harmless_for_ = action;
  Condition offered = task_.actions[action].offered;
  std::erase_if(offered, [](const Test& test) { return test.same_as.has_value(); });
  return harmless_ = find_harmless_edges(action, offered);
}

std::map<ActionId, FatalMove> ExplicitSpace::first_moves(const EdgeSet& edges, std::optional<ActionId> only) {
  using Firsts = std::map<ActionId, KeptEdge>;
  const auto keep_first = [&](Firsts& firsts, const EdgeView& edge) {
    const auto [entry, is_new] = firsts.try_emplace(edge.choice.action);
    KeptEdge& first = entry->second;
    if (!is_new && first.depth < edge.depth) return;
    if (!is_new && first.depth == edge.depth) {
      const std::strong_ordering order = layout_.compare(first.from.data(), edge.from);
      if (std::is_lt(order) || (std::is_eq(order) && first.choice.result <= edge.choice.result)) return;
    }
    const std::size_t words = layout_.words();
    first = {edge.choice, edge.depth, {edge.from, edge.from + words}, {edge.to, edge.to + words}};
  };
  PerWorker<Firsts> by_worker(workers_);
  edges(only, [&](const EdgeView& edge, unsigned worker) { keep_first(by_worker[worker], edge); });
  std::vector<KeptEdge> own;
  by_worker.for_each([&](Firsts& some) {
    for (auto& [action, edge] : some) own.push_back(std::move(edge));
  });
  Firsts firsts;
  for (const KeptEdge& edge : gathered(std::move(own)))
    keep_first(firsts, {edge.choice, edge.from.data(), edge.to.data(), edge.depth});
  std::map<ActionId, FatalMove> moves;
  for (const auto& [action, edge] : firsts) {
    moves[action] = {edge.choice,
                     layout_.unpack(edge.from.data()),
                     layout_.unpack(edge.to.data()),
                     {edge.depth, is_complete()}};
  }
  return moves;
}

std::vector<ActionId> ExplicitSpace::fatal_actions() {
  first_fatal_ = first_moves(fatal_edges());
  std::vector<ActionId> actions;
  for (const auto& [action, move] : first_fatal_) actions.push_back(action);
  std::ranges::stable_sort(actions, {}, [&](ActionId action) { return first_fatal_[action].depth.moves; });
  return actions;
}

std::optional<FatalMove> ExplicitSpace::fatal_move(ActionId action, const std::vector<Condition>& causes) {
  if (causes.empty()) return first_fatal_.at(action);
  const std::vector<GuardTable> tables = guard_tables_for(layout_, causes);
  const EdgeSet uncovered = [&](std::optional<ActionId> only, const EdgeVisitor& visit) {
    fatal_edges()(only, [&](const EdgeView& edge, unsigned worker) {
      const auto covers = [&](const GuardTable& table) { return table.holding(edge.to) != 0; };
      if (std::ranges::none_of(tables, covers)) visit({edge.choice, edge.from, edge.to}, worker);
    });
  };
  const auto moves = first_moves(uncovered, action);
  return moves.empty() ? std::nullopt : std::optional(moves.at(action));
}

std::vector<Departure> ExplicitSpace::departures(const Condition& condition) {
  const EdgeSet leaving = find_departing_edges(condition);
  const std::optional<VariableId> room = task_.room_variable();
  std::vector<Departure> found;
  for (const auto& [action, move] : first_moves(leaving)) {
    found.push_back({action});
    if (room)
      found.back().rooms = tally_values({Selection::Kind::fatal_sources, {}, action}, leaving, room).front();
  }
  return found;
}

std::optional<Quotient> ExplicitSpace::quotient(const std::vector<Condition>& groups, bool with_links) {
  if (!is_complete()) return std::nullopt;
  constexpr std::size_t kFates = QuotientSlots::kFates;
  QuotientSlots slots(layout_, groups, workers_);
  // With room behind each list, so that no two threads count in one cache line.
  Message counts((groups.size() + 1) * kFates + kThreadAlignment);
  PerWorker<Message> by_worker(workers_, counts);
  for (const Fate fate : {Fate::safe, Fate::stuck, Fate::won, Fate::lost}) {
    for_each_key(static_cast<Among>(fate), {}, [&](const Word* key, unsigned worker) {
      return ++by_worker[worker][slots.of(key, fate)] > 0;
    });
  }
  const Message all = gathered(gather(by_worker));
  for (std::size_t at = 0; at < all.size(); ++at) counts[at % counts.size()] += all[at];

  Quotient quotient;
  std::vector<std::size_t> part_of;
  for (std::size_t group = 0; group <= groups.size(); ++group) {
    std::uint64_t in_group = 0;
    for (std::size_t fate = 0; fate < kFates; ++fate) {
      const std::uint64_t states = counts[group * kFates + fate];
      part_of.push_back(quotient.parts.size());
      if (states > 0) quotient.parts.push_back({group, static_cast<Fate>(fate), states});
      in_group += states;
    }
    quotient.group_states.emplace_back(in_group);
  }
  if (!with_links) return quotient;

  link_slots(slots);
  std::vector<std::pair<std::uint64_t, ActionId>> links;
  slots.links.for_each([&](const auto& some) { links.insert(links.end(), some.begin(), some.end()); });
  links = gathered(std::move(links));
  std::ranges::sort(links);
  for (std::size_t at = 0; at < links.size(); ++at) {
    const auto [ends, action] = links[at];
    if (at == 0 || ends != links[at - 1].first)
      quotient.links.push_back({part_of[ends >> 32], part_of[ends & UINT32_MAX], action});
  }
  return quotient;
}

}  // namespace clew
