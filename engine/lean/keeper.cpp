#include "engine/lean/keeper.hpp"

#include <fmt/format.h>

#include <system_error>

#include "engine/lean/opaque.hpp"
#include "support/text.hpp"

namespace clew::lean {
namespace {

// Neighbours in a layer are mostly of the same few cells, so this many join into far fewer records.
constexpr std::size_t kRunsInAnEntry = 64;
constexpr unsigned kMostBitsOfCellsHeld = 11;

/// In no order, and a cell may come twice: sorting would cost a tenth of the whole search.
Records records_of(const CellCode& code, const StateSpace& space, std::span<const Run> runs) {
  struct Held {
    std::uint64_t cell;
    Word mask;
  };
  const unsigned low_bits = std::min(code.low_bits(), space.cells.low_bits());
  std::size_t states = 0;
  for (const Run& run : runs) states += run.positions.size();
  const unsigned bits =
      std::clamp(static_cast<unsigned>(std::bit_width(states / 4)), 1U, kMostBitsOfCellsHeld);
  std::vector<Held> held(std::size_t{1} << bits);
  const auto evicted = std::make_unique_for_overwrite<Held[]>(states + 1);
  Held* end = evicted.get();
  for (const Run& run : runs) {
    for (const StateId id : space.graph.states(run)) {
      const std::uint64_t cell = index_of(id) >> low_bits;
      Held& slot = held[cell * 0x9E3779B97F4A7C15 >> (64 - bits)];
      const Word before = opaque(slot.cell);
      const Word mask = opaque(slot.mask);
      const Word kept = mask & opaque(Word{0} - (before == cell ? 1 : 0));
      *end = {before, mask};
      end += opaque(mask != kept ? 1 : 0);
      slot = {cell, kept | Word{1} << (index_of(id) - (cell << low_bits))};
    }
  }
  end = std::copy_if(held.begin(), held.end(), end, [](const Held& one) { return one.mask != 0; });

  Records records;
  KeyReader key_of(space.cells);
  Word* record = records.room(static_cast<std::size_t>(end - evicted.get()) * code.stride());
  for (const Held& one : std::span(evicted.get(), end)) {
    code.write(key_of(static_cast<StateId>(one.cell << low_bits)), record);
    record[code.words()] *= one.mask;
    record += code.stride();
  }
  records.end_at(record);
  return records;
}

Bytes blocks_of(const CellCode& code, const StateSpace& space, std::span<const Run> runs) {
  const Records records = records_of(code, space, runs);
  const std::size_t block = records_in_a_block(code.stride()) * code.stride();
  Bytes blocks;
  for (std::size_t at = 0; at < records.size(); at += block)
    append_block(records.all().subspan(at, std::min(block, records.size() - at)), code.stride(), blocks);
  return blocks;
}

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
    if (keeper_->has_failed()) return;
    write_layers(CellCode(packed), space, layers.size() + 1, graph.layer_count());
    while (layers.size() + (space.complete ? 0 : 1) < graph.layer_count()) {
      SavedSearch::Layer layer;
      for (const Run& run : graph.layer(layers.size())) layer.edges += graph.edges(run).size();
      if (const std::size_t next = layers.size() + 1; next < graph.layer_count())
        layer.states_found = graph.layer_size(next);
      layers.push_back(layer);
    }
    if (!keeper_->has_news()) return;
    const int error = journal_->sync();
    keeper_->save({{journal_->part(), error}});
  }

 private:
  void write_layers(const CellCode& code, const StateSpace& space, std::size_t depth, std::size_t end) {
    while (depth < end) {
      const std::span<const Run> runs = space.graph.layer(depth);
      if (runs.size() > kRunsInAnEntry) {
        workers_.for_each(
            (runs.size() - 1) / kRunsInAnEntry + 1, true, [&](std::size_t entry, unsigned /*worker*/) {
              const std::span<const Run> rest = runs.subspan(entry * kRunsInAnEntry);
              journal_->add(depth - 1,
                            blocks_of(code, space, rest.first(std::min(kRunsInAnEntry, rest.size()))));
            });
        ++depth;
        continue;
      }
      // Thin layers are packed side by side, and then written in order.
      std::vector<Bytes> thin;
      for (std::size_t held = 0; depth + thin.size() < end && held < 4 * kRunsInAnEntry;
           thin.emplace_back()) {
        const std::size_t more = space.graph.layer(depth + thin.size()).size();
        if (more > kRunsInAnEntry) break;
        held += more;
      }
      workers_.for_each(thin.size(), true, [&](std::size_t i, unsigned /*worker*/) {
        thin[i] = blocks_of(code, space, space.graph.layer(depth + i));
      });
      for (const Bytes& blocks : thin) journal_->add(depth++ - 1, blocks);
    }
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
