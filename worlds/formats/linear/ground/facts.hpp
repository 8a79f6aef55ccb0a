#pragma once

#include <array>

#include "worlds/formats/linear/program.hpp"

namespace clew::linear {

/// A ground atom, and how it is held: linear, persistent or affine.
enum class FactId : std::uint32_t {};

inline constexpr std::array kModesOfFacts{Atom::Mode::linear, Atom::Mode::persistent, Atom::Mode::affine};

[[nodiscard]] inline FactId fact_of(TermId atom, Atom::Mode mode) {
  return static_cast<FactId>(index_of(atom) << 2 | (mode == Atom::Mode::persistent ? 1
                                                    : mode == Atom::Mode::affine   ? 2
                                                                                   : 0));
}
[[nodiscard]] inline TermId atom_of(FactId fact) { return static_cast<TermId>(index_of(fact) >> 2); }
[[nodiscard]] inline Atom::Mode mode_of(FactId fact) { return kModesOfFacts.at(index_of(fact) & 3); }
[[nodiscard]] inline bool is_persistent(FactId fact) { return (index_of(fact) & 1) != 0; }

/// Facts, each with a count or a change of count. Sorted, and without zeros.
using Multiset = std::vector<std::pair<FactId, std::int32_t>>;

/// In Ceptre, `coin * coin` needs two copies even of a persistent fact. Copies of one are counted up to the
/// most that any move needs: more would change nothing, and would never stop piling up.
class CopyLimits {
 public:
  [[nodiscard]] std::int32_t of(FactId persistent) const {
    const auto found = limits_.find(persistent);
    return found != limits_.end() ? found->second : 1;
  }
  void raise(FactId persistent, std::int32_t limit) { limits_[persistent] = std::max(of(persistent), limit); }

 private:
  std::map<FactId, std::int32_t> limits_;
};

/// Adds up the counts of each fact. With `limits`, a persistent one keeps within them.
[[nodiscard]] Multiset summed(Multiset entries, const CopyLimits* limits = nullptr);
[[nodiscard]] Multiset multiset_of(const std::vector<Atom>& ground_atoms, const CopyLimits* limits = nullptr);

[[nodiscard]] std::int32_t count_in(const Multiset& state, FactId fact);
[[nodiscard]] bool covers(const Multiset& state, const Multiset& needs);

}  // namespace clew::linear
