#include "engine/explicit/expander.hpp"

#include <algorithm>
#include <array>

namespace clew {
namespace {

// Enough successors for their cache misses to overlap, and few enough to stay in the nearest cache.
constexpr std::size_t kBatchMoves = 384;
constexpr std::uint32_t kKeysAhead = 8;
constexpr std::size_t kStatesTalliedWhole = 1'000'000;
constexpr std::uint64_t kBatchesForEachTallied = 31;

}  // namespace

Expander::Expander(const Successors& successors, StateGraph& space, bool tally_actions)
    : successors_(successors),
      generator_(dynamic_cast<const SuccessorGenerator*>(&successors)),
      space_(space),
      row_ends_(Run::kLongest),
      long_key_(successors.start().size()) {
  constexpr std::array kByWords{&Expander::expand_with<0>, &Expander::expand_with<1>,
                                &Expander::expand_with<2>, &Expander::expand_with<3>,
                                &Expander::expand_with<4>};
  expand_ = kByWords[long_key_.size() < kByWords.size() ? long_key_.size() : 0];
  if (tally_actions) tally.actions.resize(successors.action_count());
}

template <std::size_t Words>
void Expander::expand_with(Range& positions) {
  while (positions.size() > 0) {
    const Batch batch =
        generator_ != nullptr ? make_successors<Words>(positions) : ask_for_successors(positions);
    if (!look_up_cells<Words>(batch)) return;
    const std::size_t found_before = found_count_;
    mark_new(batch.edges);
    const Range done{positions.begin, batch.end};
    if (!tally.actions.empty()) [[unlikely]] {
      count_actions(done, found().subspan(found_before));
    }
    record(done, batch.edges);
    positions.begin = batch.end;
  }
}

template <std::size_t Words>
Expander::Batch Expander::make_successors(Range positions) {
  const std::size_t words = Words != 0 ? Words : long_key_.size();
  const unsigned low_bits = space_.cells.low_bits();
  const Word low_mask = space_.cells.low_mask();
  const Word* const cells = space_.cells.table().key_of(KeyId{0});
  const StateId* const states = space_.graph.states();
  std::array<Word, std::max<std::size_t>(Words, 1)> short_key{};
  Word* const key = Words != 0 ? short_key.data() : long_key_.data();
  StateId* targets = targets_.data();
  std::uint32_t* far_edges = far_edges_.data();
  Word* far_keys = far_keys_.data();

  std::uint32_t position = positions.begin;
  std::size_t count = 0;
  std::size_t far = 0;
  for (; position < positions.end && count < kBatchMoves; ++position) {
    __builtin_prefetch(
        cells + (index_of(states[std::min(position + kKeysAhead, positions.end - 1)]) >> low_bits) * words);
    const std::size_t id = index_of(states[position]);
    const Word* const cell = cells + (id >> low_bits) * words;
    const Word first_word = key[0] = cell[0] | (id & low_mask);
    for (std::size_t word = 1; word < words; ++word) key[word] = cell[word];

    const RulePage& page = generator_->page(key);
    if (page.most_moves >= room_for_moves_) [[unlikely]] {
      make_room(page.most_moves);
      targets = targets_.data();
      far_edges = far_edges_.data();
      far_keys = far_keys_.data();
    }
    const Ending* ending = generator_->for_each_rule<Words>(page, key, [&](const PackedRule& rule) {
      if (!rule.is_constant()) [[unlikely]] {
        const Batch more =
            add_far(generator_->write_results(rule, key, far_keys + far * words), {0, count, far});
        count = more.edges;
        far = more.far;
      } else if (Words == 1 || rule.reach <= low_bits) {
        // Everything is written, and the counts say what is kept: branches here would be mispredicted.
        const Word next = rule.effect.first.of(first_word);
        const Word change = next ^ first_word;
        targets[count] = static_cast<StateId>(id ^ change);
        if constexpr (Words == 1) {
          far_edges[far] = static_cast<std::uint32_t>(count);
          far_keys[far] = next & ~low_mask;
          far += change > low_mask ? 1 : 0;
        }
        count += change != 0 ? 1 : 0;
      } else if (Word* const next = far_keys + far * words; rule.effect.patch(key, next, words)) {
        targets[count] = static_cast<StateId>(next[0]);
        next[0] &= ~low_mask;
        far_edges[far++] = static_cast<std::uint32_t>(count++);
      }
    });
    if (ending != nullptr) [[unlikely]] {
      note_ending(*ending, states[position]);
    }
    row_ends_[position - positions.begin] = static_cast<std::uint32_t>(count);
  }
  return {position, count, far};
}

Expander::Batch Expander::ask_for_successors(Range positions) {
  KeyReader key_of(space_.cells);
  Batch batch{positions.begin};
  for (; batch.end < positions.end && batch.edges < kBatchMoves; ++batch.end) {
    const StateId id = space_.graph.state(batch.end);
    if (const Ending* ending = successors_.expand_labelled(key_of(id), actions_, keys_))
      note_ending(*ending, id);
    if (actions_.size() >= room_for_moves_) make_room(actions_.size());
    std::ranges::copy(keys_, &far_keys_[batch.far * long_key_.size()]);
    batch = add_far(actions_.size(), batch);
    row_ends_[batch.end - positions.begin] = static_cast<std::uint32_t>(batch.edges);
  }
  return batch;
}

Expander::Batch Expander::add_far(std::size_t more, Batch batch) {
  const std::size_t words = long_key_.size();
  for (Word* next = far_keys_.data() + batch.far * words; more > 0; --more, next += words) {
    targets_[batch.edges] = static_cast<StateId>(next[0]);
    next[0] &= ~Word{space_.cells.low_mask()};
    far_edges_[batch.far++] = static_cast<std::uint32_t>(batch.edges++);
  }
  return batch;
}

template <std::size_t Words>
bool Expander::look_up_cells(const Batch& batch) {
  if (!space_.cells.table().intern<Words>(far_keys_.data(), batch.far, far_cells_.data(), cell_hand,
                                          scratch_.data())) {
    return false;
  }
  const unsigned low_bits = space_.cells.low_bits();
  const std::size_t low_mask = space_.cells.low_mask();
  for (std::size_t i = 0; i < batch.far; ++i) {
    StateId& target = targets_[far_edges_[i]];
    target = static_cast<StateId>(index_of(far_cells_[i]) << low_bits | (index_of(target) & low_mask));
  }
  return true;
}

void Expander::mark_new(std::size_t count) {
  const StateSet::View seen = space_.seen.view();
  const StateId* const targets = targets_.data();
  StateId* const unseen = unseen_.data();
  // Most targets are old, and a plain read says so without taking the line from the other cores.
  std::size_t candidates = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const StateId target = unseen[candidates] = targets[i];
    candidates += seen.contains(target) ? 0U : 1U;
  }
  seen.prepare_to_insert({unseen, candidates});
  if (found_count_ + candidates >= found_room_) [[unlikely]] {
    found_.grow(2 * (found_count_ + candidates) + kBatchMoves);
    found_room_ = 2 * (found_count_ + candidates) + kBatchMoves;
  }
  StateId* fresh = found_.data() + found_count_;
  for (std::size_t i = 0; i < candidates; ++i) {
    const StateId target = *fresh = unseen[i];
    fresh += seen.insert(target) ? 1 : 0;
  }
  found_count_ = static_cast<std::size_t>(fresh - found_.data());
}

// The rows become a run, or the tail of the last one if they lie right after it.
void Expander::record(Range positions, std::size_t count) {
  StateId* const stored = edges.reserve(count);
  std::uint32_t* const row_ends = space_.graph.row_ends();
  const bool continues = !runs.empty() && runs.back().positions.end == positions.begin &&
                         positions.end - runs.back().positions.begin <= Run::kLongest &&
                         runs.back().targets + row_ends[positions.begin - 1] == stored;
  if (!continues) runs.push_back({positions, stored});
  runs.back().positions.end = positions.end;
  const auto before = static_cast<std::uint32_t>(stored - runs.back().targets);
  for (std::size_t i = 0; i < positions.size(); ++i) row_ends[positions.begin + i] = before + row_ends_[i];
  std::copy_n(targets_.data(), count, stored);
  edges.commit(count);
}

void Expander::make_room(std::size_t moves_of_a_state) {
  const std::size_t moves = kBatchMoves + moves_of_a_state + 1;
  targets_.resize(moves);
  far_edges_.resize(moves);
  far_keys_.resize(moves * long_key_.size());
  far_cells_.resize(moves);
  unseen_.resize(moves);
  scratch_.resize(2 * moves);
  room_for_moves_ = moves_of_a_state + 1;
}

void Expander::note_ending(const Ending& ending, StateId id) {
  (ending.won ? space_.won : space_.lost).insert(id);
  saw_win = saw_win || ending.won;
}

// Edges have no labels, so the batch is expanded again. New states were marked in the order of its edges.
void Expander::count_actions(Range positions, std::span<const StateId> fresh) {
  const bool sampling = positions.begin > kStatesTalliedWhole;
  tally.is_sampled = tally.is_sampled || sampling;
  if (sampling && ++batches_ % kBatchesForEachTallied != 0) return;
  const std::uint64_t weight = sampling ? kBatchesForEachTallied : 1;
  KeyReader key(space_.cells);
  std::size_t edge = 0;
  for (std::uint32_t position = positions.begin; position < positions.end; ++position) {
    successors_.expand_labelled(key(space_.graph.state(position)), actions_, keys_);
    for (const ActionId action : actions_) {
      tally.actions[action].edges += weight;
      if (!fresh.empty() && targets_[edge] == fresh.front()) {
        tally.actions[action].new_states += weight;
        fresh = fresh.subspan(1);
      }
      ++edge;
    }
  }
}

}  // namespace clew
