#include "worlds/formats/linear/ground/state_search.hpp"

#include <fmt/format.h>

#include <iterator>
#include <numeric>

#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew::linear {
namespace {

constexpr std::size_t kFactsBetweenChecks = 1 << 14;
constexpr std::size_t kLongestLoop = 400;
constexpr std::size_t kMostLoopsTried = 2000;
constexpr std::int32_t kMostCopies = 100'000;
// A query of an endless world may still have an answer near the start.
constexpr std::size_t kStatesBeforeAQueryGivesUp = 200'000;

std::size_t size_of(const Terms& terms, FactId fact) {
  std::size_t sum = 0;
  for (const TermId argument : terms[atom_of(fact)].arguments) sum += terms[argument].depth;
  return sum;
}

/// The predicates whose facts some rule may make or use up.
Tables::Predicates changing_predicates(const Program& program, const Tables& tables) {
  Tables::Predicates changing;
  const auto is_only = [&](Symbol predicate, Atom::Mode mode) {
    const auto modes = program.made_as.find(predicate);
    return modes == program.made_as.end() || modes->second == std::set{mode};
  };
  for (const Rule& rule : program.rules) {
    std::map<TermId, int> balance;
    for (const Atom& atom : rule.conclusions) {
      const Symbol predicate = program.predicate(atom);
      if (atom.mode != Atom::Mode::linear || !is_only(predicate, Atom::Mode::linear) || tables.has(predicate))
        changing.insert(predicate);
      ++balance[atom.term];
    }
    for (const Atom& atom : rule.premises) {
      const Symbol predicate = program.predicate(atom);
      const bool is_kept = atom.mode == Atom::Mode::kept;
      if (is_only(predicate, Atom::Mode::persistent) && !is_kept) continue;
      if (!is_only(predicate, Atom::Mode::linear) || atom.mode > Atom::Mode::kept) changing.insert(predicate);
      if (!is_kept) --balance[atom.term];
    }
    for (const auto& [atom, amount] : balance) {
      if (amount != 0) changing.insert(program.terms.symbol(atom));
    }
  }
  for (const auto& [predicate, modes] : program.made_as) {
    if (tables.reads(predicate, Atom::Mode::linear) && !is_only(predicate, Atom::Mode::persistent))
      changing.insert(predicate);
  }
  return changing;
}

}  // namespace

StateSearch::StateSearch(Program& program, const Multiset& start, const CopyLimits& limits,
                         std::optional<std::uint32_t> bound, Budget& budget)
    : program_(program),
      budget_(budget),
      grounder_(program, limits, bound, budget),
      most_(start.begin(), start.end()) {
  const Tables::Predicates changing = changing_predicates(program, grounder_.tables());
  Multiset first;
  for (const auto& entry : start)
    (changing.contains(program.terms.symbol(atom_of(entry.first))) ? first : fixed_).push_back(entry);
  arrivals_.push_back({seen_.add(first).value(), 0, 0});
  for (const Rule& rule : program.rules)
    most_copies_needed_ = std::max(most_copies_needed_, rule.premises.size());
  for (const auto& [fact, count] : start) grounder_.learn(fact);
}

Multiset StateSearch::whole(const Multiset& state) const {
  Multiset all;
  std::ranges::merge(state, fixed_, std::back_inserter(all));
  return all;
}

void StateSearch::index_ways() {
  for (std::size_t way = needs_.size(); way < grounder_.ways().size(); ++way) {
    const auto [instance, position] = grounder_.ways()[way];
    Multiset& needs = needs_.emplace_back(move_of(instance).needs[position]);
    std::erase_if(needs, [&](const auto& need) { return count_in(fixed_, need.first) >= need.second; });
    for (const auto& [fact, count] : needs)
      most_copies_needed_ = std::max(most_copies_needed_, static_cast<std::size_t>(count));
    const auto least_busy =
        std::ranges::min_element(needs, {}, [&](const auto& need) { return waiting_[need.first].size(); });
    (needs.empty() ? unconditional_ : waiting_[least_busy->first]).push_back(way);
  }
}

std::vector<std::size_t> StateSearch::enabled(const Multiset& state) {
  budget_.require();
  for (const auto& [fact, count] : state) grounder_.learn(fact);
  if (grounder_.needs_states()) grounder_.match_in(whole(state));
  index_ways();
  std::vector<std::size_t> found;
  const auto consider = [&](const std::vector<std::size_t>& ways) {
    for (const std::size_t way : ways) {
      if (covers(state, needs_[way])) found.push_back(grounder_.ways()[way].first);
    }
  };
  consider(unconditional_);
  for (const auto& [fact, count] : state) consider(waiting_[fact]);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());

  const auto is_goal = [&](std::size_t one) { return program_.rules[move_of(one).rule].is_goal(); };
  const auto is_link = [&](std::size_t one) { return program_.rules[move_of(one).rule].is_link; };
  if (std::ranges::any_of(found, is_goal)) return {};
  if (!std::ranges::all_of(found, is_link)) std::erase_if(found, is_link);
  return found;
}

std::optional<Multiset> StateSearch::after(const Multiset& state, std::size_t instance) const {
  const Instance& move = move_of(instance);
  Multiset next = summed(joined(state, move.change), &grounder_.limits);
  const auto overflows = [&](const auto& change) {
    return change.second > 0 && !is_persistent(change.first) &&
           std::cmp_greater(count_in(next, change.first), *grounder_.bound);
  };
  return move.is_beyond_bound || (grounder_.bound && std::ranges::any_of(move.change, overflows))
             ? std::nullopt
             : std::optional(std::move(next));
}

void StateSearch::count_work(const Multiset& state) {
  if ((work_ += state.size() + 1) < kFactsBetweenChecks) return;
  work_ = 0;
  budget_.require();
}

void StateSearch::expand_next(const std::vector<std::size_t>& moves, bool looks_for_growth) {
  budget_.count_states(arrivals_.size());
  const Multiset state = state_of(expanded_);
  for (const std::size_t instance : moves) {
    // One state may have a great many moves, each to a state as large.
    count_work(state);
    const std::optional<Multiset> next = after(state, instance);
    if (!next) continue;
    fired_.resize(grounder_.instances().size());
    fired_[instance] = true;
    const std::optional<MultisetStore::Entry> stored = seen_.add(*next);
    if (!stored) continue;
    arrivals_.push_back({*stored, expanded_, instance});
    // An endless world breaks records for ever, of copies or of size, so the other states need no look.
    for (const auto& [fact, change] : move_of(instance).change) {
      const std::int32_t count = count_in(*next, fact);
      if (change < 0 || count <= most_[fact]) continue;
      most_[fact] = count;
      const std::size_t size = size_of(program_.terms, fact);
      std::size_t& largest = largest_[program_.terms.symbol(atom_of(fact))];
      if (looks_for_growth && (count > 1 || size > largest)) look_for_growth(arrivals_.size() - 1);
      largest = std::max(largest, size);
      if (count > kMostCopies || program_.terms[atom_of(fact)].depth > kDeepestTerm + 1)
        throw growth_of(fact, arrivals_.size() - 1, arrivals_.size() - 1, count > kMostCopies);
    }
  }
  ++expanded_;
}

bool StateSearch::explore(std::size_t states) {
  while (expanded_ < std::min(states, arrivals_.size()))
    expand_next(enabled(state_of(expanded_)), !grounder_.bound);
  return is_done();
}

std::optional<std::vector<std::string>> StateSearch::nearest_at_rest(
    const std::function<bool(const Multiset&)>& is_wanted) {
  while (expanded_ < arrivals_.size()) {
    const Multiset state = state_of(expanded_);
    const std::vector<std::size_t> moves = enabled(state);
    if (moves.empty() && is_wanted(whole(state))) return labels_between(0, expanded_);
    expand_next(moves, !grounder_.bound && expanded_ > kStatesBeforeAQueryGivesUp);
  }
  return std::nullopt;
}

std::vector<std::size_t> StateSearch::moves_between(std::size_t first, std::size_t last) const {
  std::vector<std::size_t> moves;
  for (; last != first; last = arrivals_[last].parent) moves.push_back(arrivals_[last].instance);
  std::ranges::reverse(moves);
  return moves;
}

std::vector<std::string> StateSearch::labels_between(std::size_t first, std::size_t last) const {
  std::vector<std::string> found;
  for (const std::size_t instance : moves_between(first, last))
    found.push_back(grounder_.label(move_of(instance)));
  return found;
}

// A fact that `later` has more of, if it has each fact of `earlier` or a deeper one of its kind.
std::optional<FactId> StateSearch::outgrows(const Multiset& earlier, const Multiset& later) const {
  const Terms& terms = program_.terms;
  const auto is_gained = [&](const auto& entry) { return entry.second > count_in(earlier, entry.first); };
  for (const auto& entry : earlier) {
    const auto succeeds_it = [&](const auto& other) {
      return terms.symbol(atom_of(other.first)) == terms.symbol(atom_of(entry.first)) &&
             size_of(terms, other.first) > size_of(terms, entry.first) && is_gained(other);
    };
    if (count_in(later, entry.first) < entry.second && std::ranges::none_of(later, succeeds_it))
      return std::nullopt;
  }
  Multiset gained;
  std::ranges::copy_if(later, std::back_inserter(gained), is_gained);
  if (gained.empty()) return std::nullopt;
  return std::ranges::max(
             gained, {},
             [&](const auto& entry) { return std::pair(size_of(terms, entry.first), entry.second); })
      .first;
}

// Each move is made again or, failing that, the most similar one of its rule, which then takes its place.
std::optional<Multiset> StateSearch::once_more(Multiset state, std::vector<std::size_t>& loop,
                                               bool& is_same) {
  for (std::size_t& move : loop) {
    std::vector<std::size_t> options = enabled(state);
    std::erase_if(options, [&](std::size_t other) {
      const auto is_there = [&](const auto& change) {
        return is_persistent(change.first) &&
               count_in(state, change.first) >= grounder_.limits.of(change.first);
      };
      return move_of(other).rule != move_of(move).rule ||
             std::ranges::all_of(move_of(other).change, is_there);
    });
    if (options.empty()) return std::nullopt;
    const std::size_t best = std::ranges::max(options, {}, [&](std::size_t other) {
      const std::vector<TermId>& values = move_of(other).values;
      return std::pair(other == move,
                       std::inner_product(values.begin(), values.end(), move_of(move).values.begin(), 0,
                                          std::plus(), std::equal_to()));
    });
    is_same = is_same && best == move;
    state = after(state, move = best).value();
  }
  return state;
}

void StateSearch::look_for_growth(std::size_t arrival) {
  const Multiset last = state_of(arrival);
  for (std::size_t first = arrival, length = 0;
       first != 0 && length < kLongestLoop && failed_loops_.size() < kMostLoopsTried; ++length) {
    first = arrivals_[first].parent;
    count_work(last);
    if (!outgrows(state_of(first), last)) continue;
    std::vector<std::size_t> loop = moves_between(first, arrival);
    std::vector<std::size_t> rules;
    for (const std::size_t instance : loop) rules.push_back(move_of(instance).rule);
    if (!failed_loops_.insert(rules).second) continue;
    Multiset state = last;
    for (std::size_t same_rounds = 0, round = 0; round < 2 * kDeepestTerm; ++round) {
      budget_.require();
      bool is_same = true;
      std::optional<Multiset> next = once_more(state, loop, is_same);
      if (!next) break;
      const auto grown = outgrows(state, *next);
      if (!grown) break;
      same_rounds = is_same && covers(*next, state) ? same_rounds + 1 : 0;
      // Past the most that any rule needs, more copies enable nothing new, and so block nothing either.
      const bool is_endless = same_rounds > most_copies_needed_ + 2;
      if (is_endless || program_.terms[atom_of(*grown)].depth > kDeepestTerm)
        throw growth_of(*grown, first, arrival, is_endless);
      state = std::move(*next);
    }
  }
}

Growth StateSearch::growth_of(FactId fact, std::size_t first, std::size_t last, bool is_count) const {
  const Terms& terms = program_.terms;
  const Symbol predicate = terms.symbol(atom_of(fact));
  const std::vector<std::size_t> loop = moves_between(first, last);
  Growth growth{.fact = is_count ? terms.spelt(atom_of(fact)) : terms.name(predicate),
                .approach = labels_between(0, first),
                .loop = labels_between(first, last)};
  growth.how = !is_count      ? "holds a term that keeps growing, past " + with_commas(kDeepestTerm)
               : loop.empty() ? fmt::format("grows past {} copies", with_commas(kMostCopies))
                              : "grows without end";
  for (const std::size_t instance : loop.empty() ? std::vector{arrivals_[last].instance} : loop) {
    for (const auto& [made, change] : move_of(instance).change) {
      if (change > 0 && terms.symbol(atom_of(made)) == predicate)
        growth.source = program_.rules[move_of(instance).rule].source;
    }
  }
  return growth;
}

}  // namespace clew::linear
