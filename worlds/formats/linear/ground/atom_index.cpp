#include "worlds/formats/linear/ground/atom_index.hpp"

#include <algorithm>
#include <iterator>

namespace clew::linear {

void AtomIndex::add(const Terms& terms, TermId atom, std::uint32_t entry) {
  const std::vector<TermId>& arguments = terms[atom].arguments;
  Predicate& predicate = predicates_[terms[atom].symbol()];
  predicate.all.push_back(entry);
  predicate.columns.resize(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Column& column = predicate.columns[i];
    (terms[arguments[i]].is_ground ? column.ground[arguments[i]] : column.open).push_back(entry);
  }
}

std::vector<std::uint32_t> AtomIndex::candidates(const Terms& terms, TermId atom) const {
  const auto predicate = predicates_.find(terms[atom].symbol());
  if (predicate == predicates_.end()) return {};
  const Entries none;
  const Entries* equal = &predicate->second.all;
  const Entries* open = &none;
  for (std::size_t i = 0; i < predicate->second.columns.size(); ++i) {
    const TermId argument = terms[atom].arguments[i];
    if (!terms[argument].is_ground) continue;
    const Column& column = predicate->second.columns[i];
    const auto found = column.ground.find(argument);
    const Entries& same = found != column.ground.end() ? found->second : none;
    if (same.size() + column.open.size() >= equal->size() + open->size()) continue;
    equal = &same;
    open = &column.open;
  }
  Entries both;
  both.reserve(equal->size() + open->size());
  std::ranges::merge(*equal, *open, std::back_inserter(both));
  return both;
}

}  // namespace clew::linear
