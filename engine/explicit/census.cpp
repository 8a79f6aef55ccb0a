#include "engine/explicit/explorer.hpp"

#include <algorithm>

namespace clew {
namespace {

constexpr std::uint64_t kMostLookups = 500'000;
constexpr std::uint64_t kFewestSamples = 16;
constexpr std::uint64_t kMostSamples = 4000;

/// How many states there are that differ from `key` in `field` at most.
std::size_t count_variants(const StateGraph& space, const std::vector<Word>& key, const Field& field) {
  std::size_t count = 0;
  std::vector<Word> variant;
  for (Word code = 0; code < field.values.size(); ++code) {
    variant = key;
    variant[field.word] = (key[field.word] & ~(field.mask() << field.shift)) | code << field.shift;
    if (space.find(variant)) ++count;
  }
  return std::max<std::size_t>(count, 1);
}

// Forgetting a variable merges each state with its variants, so the space that is left is the sum, over all
// states, of one over their number. A sample estimates that sum.
IdVector<VariableId, double> multipliers(const SuccessorGenerator& generator, const StateGraph& space) {
  const Task& task = generator.task();
  std::uint64_t lookups_each = 1;
  for (const VariableId variable : task.variables.ids()) {
    lookups_each += generator.layout().field(variable).values.size();
  }
  const std::uint64_t states = space.graph.state_count();
  const std::uint64_t samples =
      std::min(states, std::clamp(kMostLookups / lookups_each, kFewestSamples, kMostSamples));

  IdVector<VariableId, double> left(task.variables.size());
  KeyReader key_of(space.cells);
  for (std::uint64_t sample = 0; sample < samples; ++sample) {
    const Word* words = key_of(space.graph.state(static_cast<std::uint32_t>(sample * states / samples)));
    const std::vector<Word> key(words, words + generator.layout().words());
    for (const VariableId variable : task.variables.ids())
      left[variable] +=
          1 / static_cast<double>(count_variants(space, key, generator.layout().field(variable)));
  }
  for (double& share : left) share = static_cast<double>(samples) / share;
  return left;
}

}  // namespace

Census take_census(const SuccessorGenerator& generator, const StateGraph& space, ValueSets values) {
  const KeyTable& table = space.cells.table();
  SearchCost cost{.key_bits = generator.layout().bits(),
                  .key_words = generator.layout().words(),
                  .cell_bits = space.cells.low_bits(),
                  .table = table.use(),
                  .edge_bytes = space.graph.edge_count() * sizeof(StateId)};
  cost.probed_bytes =
      cost.table.bytes + table.ids().taken() * cost.key_words * sizeof(Word) + space.graph.id_limit() / 8;
  cost.state_bytes =
      cost.probed_bytes + space.graph.state_count() * (sizeof(StateId) + sizeof(std::uint32_t));
  for (std::size_t depth = 0; depth < space.graph.layer_count(); ++depth) {
    cost.frontier.push_back(space.graph.layer_size(depth));
  }
  return {std::move(cost), space.tally, std::move(values), multipliers(generator, space)};
}

}  // namespace clew
