#pragma once

#include "engine/random/compiled_walks.hpp"
#include "engine/random/walk_sink.hpp"

namespace clew {

/// Walks any world on keys, many runs abreast. They reach `sink` as they end.
void walk_in_convoy(const PackedRules& packed, Runs runs, WalkSink& sink);

}  // namespace clew
