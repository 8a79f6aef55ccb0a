#include "engine/lean/keeper.hpp"

#include <fmt/format.h>

#include <system_error>

#include "support/text.hpp"

namespace clew::lean {
namespace {

// Neighbours in a layer are mostly of the same few cells, so this many join into far fewer records.
constexpr std::size_t kRunsInAnEntry = 32;

class GraphKeeper {
 public:
  GraphKeeper(const Resources& resources, Workers& workers) : resources_(resources), workers_(workers) {}

  void keep(const PackedModel& packed, const StateSpace& space, bool insists) {
    if (!insists && !resources_.checkpoint->is_due()) return;
    if (!keeper_) {
      keeper_.emplace(resources_, packed);
      journal_.emplace(keeper_->folder(), keeper_->run(), 0);
    }
    const ActionGraph& graph = space.graph;
    std::vector<SavedSearch::Layer>& layers = keeper_->search().layers;
    while (!keeper_->has_failed() && layers.size() + (space.complete ? 0 : 1) < graph.layer_count()) {
      SavedSearch::Layer layer;
      for (const Run& run : graph.layer(layers.size())) layer.edges += graph.edges(run).size();
      if (const std::size_t next = layers.size() + 1; next < graph.layer_count()) {
        write_layer(CellCode(packed), space, next);
        layer.states_found = graph.layer_size(next);
      }
      layers.push_back(layer);
    }
    if (!keeper_->has_news()) return;
    const int error = journal_->sync();
    keeper_->save({{journal_->part(), error}});
  }

 private:
  void write_layer(const CellCode& code, const StateSpace& space, std::size_t depth) {
    const std::span<const Run> runs = space.graph.layer(depth);
    const std::size_t stride = code.stride();
    workers_.for_each(
        (runs.size() + kRunsInAnEntry - 1) / kRunsInAnEntry, true,
        [&](std::size_t entry, unsigned /*worker*/) {
          Records records;
          Records scratch;
          KeyReader key_of(space.cells);
          for (const Run& run : runs.subspan(
                   entry * kRunsInAnEntry, std::min(kRunsInAnEntry, runs.size() - entry * kRunsInAnEntry))) {
            Word* record = records.room(run.positions.size() * stride);
            for (const StateId id : space.graph.states(run))
              code.write(key_of(id), std::exchange(record, record + stride));
            records.end_at(record);
          }
          sort_and_join(records, stride, scratch);
          Bytes blocks;
          const std::size_t block = records_in_a_block(stride) * stride;
          for (std::size_t at = 0; at < records.size(); at += block) {
            append_block(records.all().subspan(at, std::min(block, records.size() - at)), stride, blocks);
          }
          journal_->add(depth - 1, blocks);
        });
  }

  const Resources resources_;
  Workers& workers_;
  std::optional<Keeper> keeper_;
  std::optional<JournalWriter> journal_;
};

}  // namespace

Keeper::Keeper(const Resources& resources, const PackedModel& packed)
    : resources_(resources),
      search_(resources.checkpoint->search_of(packed.model(), packed.layout(), CellCode(packed).low_bits())),
      run_(resources.checkpoint->new_run()),
      batches_saved_(batches()) {}

void Keeper::save(const std::vector<SyncedPart>& parts) {
  SavedSearch whole = search_;
  int error = 0;
  for (const SyncedPart& synced : parts) {
    error = std::max(error, synced.error);
    if (synced.part.bytes > 0) whole.parts.emplace_back(synced.part).batches = batches();
  }
  if (error == 0) error = resources_.checkpoint->save(whole);
  batches_saved_ = batches();
  has_failed_ = error != 0;
  if (has_failed_ && resources_.tell) {
    resources_.tell(
        fmt::format("cannot save to {}: {}; the search goes on, and what was saved before still stands",
                    in_quotes(folder()), std::generic_category().message(error)));
  }
}

decltype(SearchOptions::keep) graph_keeper(const Resources& resources, Workers& workers) {
  if (resources.checkpoint == nullptr) return {};
  return [keeper = std::make_shared<GraphKeeper>(resources, workers)](const PackedModel& packed,
                                                                      const StateSpace& space, bool insists) {
    keeper->keep(packed, space, insists);
  };
}

}  // namespace clew::lean
