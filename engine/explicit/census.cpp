#include "engine/explicit/census.hpp"

#include <algorithm>
#include <array>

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
    const auto id = space.cells.find(variant);
    if (id && space.seen.contains(*id)) ++count;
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
  std::uint64_t sample = 0;
  std::uint64_t passed = 0;
  for (const Run& run : space.graph.runs()) {
    for (; sample < samples && sample * states / samples < passed + run.positions.size(); ++sample) {
      const Word* words = key_of(space.graph.states(run)[sample * states / samples - passed]);
      const std::vector<Word> key(words, words + generator.layout().words());
      for (const VariableId variable : task.variables.ids()) {
        left[variable] +=
            1 / static_cast<double>(count_variants(space, key, generator.layout().field(variable)));
      }
    }
    passed += run.positions.size();
  }
  for (double& share : left) share = static_cast<double>(samples) / share;
  return left;
}

SearchCost cost_of(const SuccessorGenerator& generator, const StateGraph& space) {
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
  return cost;
}

}  // namespace

ValueSets values_in_states(const SuccessorGenerator& generator, const StateGraph& space, Sweeper& sweeper) {
  const Task& task = generator.task();
  ValueSets reached = sets_of(task, task.start);
  // The variables that a worker has not yet seen all the values of, low ones apart: the others are the same
  // throughout a cell, so one state of each cell is enough.
  struct Survey {
    ValueSets values;
    std::array<std::vector<VariableId>, 2> open;
  };
  Survey first{reached};
  for (const VariableId variable : task.variables.ids()) {
    const Field& field = generator.layout().field(variable);
    if (field.bits > 0) first.open[space.cells.is_low(field) ? 0 : 1].push_back(variable);
  }
  PerWorker<Survey> surveys(sweeper.workers().count(), first);
  StateSet cells_read(space.cells.table().ids().taken());
  sweeper.for_each(space.graph.runs(), [&](const Run& run, unsigned worker) {
    Survey& survey = surveys[worker];
    if (survey.open[0].empty() && survey.open[1].empty()) return;
    KeyReader key_of(space.cells);
    for (const StateId id : space.graph.states(run)) {
      const auto cell = static_cast<StateId>(index_of(id) >> space.cells.low_bits());
      const bool is_new_cell = !cells_read.contains(cell) && cells_read.insert(cell);
      const Word* key = key_of(id);
      for (std::size_t list = 0; list < (is_new_cell ? 2U : 1U); ++list) {
        std::erase_if(survey.open[list], [&](VariableId variable) {
          const Field& field = generator.layout().field(variable);
          ValueSet& values = survey.values[variable];
          return !values.test_set(field.value_in(key)) && values.count() == field.values.size();
        });
      }
    }
  });
  surveys.for_each([&](const Survey& survey) {
    for (const VariableId variable : task.variables.ids()) reached[variable] |= survey.values[variable];
  });
  return reached;
}

Census take_census(const SuccessorGenerator& generator, const StateGraph& space, Workers& workers) {
  Budget unlimited;
  Sweeper sweeper(workers, unlimited);
  return {cost_of(generator, space), space.tally, values_in_states(generator, space, sweeper),
          multipliers(generator, space)};
}

}  // namespace clew
