#include "worlds/formats/linear/ground/state_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "support/text.hpp"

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
      const Symbol predicate = program.terms[atom.term].symbol();
      if (atom.mode != Atom::Mode::linear || !is_only(predicate, Atom::Mode::linear) || tables.has(predicate))
        changing.insert(predicate);
      ++balance[atom.term];
    }
    for (const Atom& atom : rule.premises) {
      const Symbol predicate = program.terms[atom.term].symbol();
      const bool is_kept = atom.mode == Atom::Mode::kept;
      if (is_only(predicate, Atom::Mode::persistent) && !is_kept) continue;
      if (!is_only(predicate, Atom::Mode::linear) || atom.mode > Atom::Mode::kept) changing.insert(predicate);
      if (!is_kept) --balance[atom.term];
    }
    for (const auto& [atom, amount] : balance) {
      if (amount != 0) changing.insert(program.terms[atom].symbol());
    }
  }
  for (const auto& [predicate, modes] : program.made_as) {
    if (tables.reads(predicate, Atom::Mode::linear) && !is_only(predicate, Atom::Mode::persistent))
      changing.insert(predicate);
  }
  return changing;
}

}  // namespace

Scout::Scout(Program& program, const Tally& start, const CopyLimits& limits,
             std::optional<std::uint32_t> bound, Budget& budget)
    : program_(program),
      limits_(limits),
      bound_(bound),
      budget_(budget),
      grounder_(program, limits, bound, budget),
      most_(start.begin(), start.end()) {
  const Tables::Predicates changing = changing_predicates(program, grounder_.tables());
  Tally first;
  for (const auto& entry : start)
    (changing.contains(program.terms[atom_of(entry.first)].symbol()) ? first : fixed_).push_back(entry);
  arrivals_.push_back({seen_.add(first).value(), 0, 0});
  for (const Rule& rule : program.rules)
    most_copies_needed_ = std::max(most_copies_needed_, rule.premises.size());
  for (const auto& [fact, count] : start) grounder_.learn(fact);
}

Tally Scout::whole(const Tally& state) const {
  Tally all;
  std::ranges::merge(state, fixed_, std::back_inserter(all));
  return all;
}

void Scout::index_ways() {
  for (std::size_t way = needs_.size(); way < grounder_.ways().size(); ++way) {
    const auto [instance, position] = grounder_.ways()[way];
    Tally& needs = needs_.emplace_back(grounder_.instances()[instance].needs[position]);
    std::erase_if(needs, [&](const auto& need) { return count_in(fixed_, need.first) >= need.second; });
    for (const auto& [fact, count] : needs)
      most_copies_needed_ = std::max(most_copies_needed_, static_cast<std::size_t>(count));
    const auto least_busy =
        std::ranges::min_element(needs, {}, [&](const auto& need) { return waiting_[need.first].size(); });
    (needs.empty() ? unconditional_ : waiting_[least_busy->first]).push_back(way);
  }
}

std::vector<std::size_t> Scout::enabled(const Tally& state) {
  budget_.require();
  for (const auto& [fact, count] : state) grounder_.learn(fact);
  if (grounder_.needs_states()) grounder_.match_in(whole(state));
  index_ways();
  const std::deque<Instance>& instances = grounder_.instances();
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

  const auto rule_of = [&](std::size_t instance) -> const Rule& {
    return program_.rules[instances[instance].rule];
  };
  const auto is_goal = [&](std::size_t instance) {
    return rule_of(instance).kind == Rule::Kind::win || rule_of(instance).kind == Rule::Kind::lose;
  };
  const auto is_link = [&](std::size_t instance) { return rule_of(instance).is_link; };
  if (std::ranges::any_of(found, is_goal)) return {};
  if (!std::ranges::all_of(found, is_link)) std::erase_if(found, is_link);
  return found;
}

std::optional<Tally> Scout::after(const Tally& state, std::size_t instance) const {
  const Instance& move = grounder_.instances()[instance];
  Tally next = state;
  next.insert(next.end(), move.change.begin(), move.change.end());
  next = tallied(std::move(next), &limits_);
  const auto overflows = [&](const auto& change) {
    return change.second > 0 && !is_persistent(change.first) &&
           std::cmp_greater(count_in(next, change.first), *bound_);
  };
  return move.is_beyond_bound || (bound_ && std::ranges::any_of(move.change, overflows))
             ? std::nullopt
             : std::optional(std::move(next));
}

void Scout::count_work(const Tally& state) {
  if ((work_ += state.size() + 1) < kFactsBetweenChecks) return;
  work_ = 0;
  budget_.require();
}

void Scout::expand_next(const std::vector<std::size_t>& moves, bool looks_for_growth) {
  budget_.count_states(arrivals_.size());
  const Tally state = state_of(expanded_);
  for (const std::size_t instance : moves) {
    // One state may have a great many moves, each to a state as large.
    count_work(state);
    const std::optional<Tally> next = after(state, instance);
    if (!next) continue;
    fired_.resize(grounder_.instances().size());
    fired_[instance] = true;
    const std::optional<TallySet::Entry> stored = seen_.add(*next);
    if (!stored) continue;
    arrivals_.push_back({*stored, expanded_, instance});
    // An endless world breaks records for ever, of copies or of size, so the other states need no look.
    for (const auto& [fact, change] : grounder_.instances()[instance].change) {
      const std::int32_t count = count_in(*next, fact);
      if (change < 0 || count <= most_[fact]) continue;
      most_[fact] = count;
      const std::size_t size = size_of(program_.terms, fact);
      std::size_t& largest = largest_[program_.terms[atom_of(fact)].symbol()];
      if (looks_for_growth && (count > 1 || size > largest)) look_for_growth(arrivals_.size() - 1);
      largest = std::max(largest, size);
      if (count > kMostCopies || program_.terms[atom_of(fact)].depth > kDeepestTerm + 1)
        throw growth_of(fact, arrivals_.size() - 1, arrivals_.size() - 1, count > kMostCopies);
    }
  }
  ++expanded_;
}

bool Scout::explore(std::size_t states) {
  while (expanded_ < std::min(states, arrivals_.size())) expand_next(enabled(state_of(expanded_)), !bound_);
  return is_done();
}

std::optional<std::vector<std::string>> Scout::nearest_at_rest(
    const std::function<bool(const Tally&)>& is_wanted) {
  while (expanded_ < arrivals_.size()) {
    const Tally state = state_of(expanded_);
    const std::vector<std::size_t> moves = enabled(state);
    if (moves.empty() && is_wanted(whole(state))) return labels(moves_between(0, expanded_));
    expand_next(moves, !bound_ && expanded_ > kStatesBeforeAQueryGivesUp);
  }
  return std::nullopt;
}

std::vector<std::size_t> Scout::moves_between(std::size_t first, std::size_t last) const {
  std::vector<std::size_t> moves;
  for (; last != first; last = arrivals_[last].parent) moves.push_back(arrivals_[last].instance);
  std::ranges::reverse(moves);
  return moves;
}

std::vector<std::string> Scout::labels(const std::vector<std::size_t>& instances) const {
  std::vector<std::string> found;
  for (const std::size_t instance : instances)
    found.push_back(grounder_.label(grounder_.instances()[instance]));
  return found;
}

// A fact that `later` has more of, if it has each fact of `earlier` or a deeper one of its kind.
std::optional<FactId> Scout::outgrows(const Tally& earlier, const Tally& later) const {
  const Terms& terms = program_.terms;
  const auto is_gained = [&](const auto& entry) { return entry.second > count_in(earlier, entry.first); };
  for (const auto& entry : earlier) {
    const auto succeeds_it = [&](const auto& other) {
      return terms[atom_of(other.first)].symbol() == terms[atom_of(entry.first)].symbol() &&
             size_of(terms, other.first) > size_of(terms, entry.first) && is_gained(other);
    };
    if (count_in(later, entry.first) < entry.second && std::ranges::none_of(later, succeeds_it))
      return std::nullopt;
  }
  Tally gained;
  std::ranges::copy_if(later, std::back_inserter(gained), is_gained);
  if (gained.empty()) return std::nullopt;
  return std::ranges::max(
             gained, {},
             [&](const auto& entry) { return std::pair(size_of(terms, entry.first), entry.second); })
      .first;
}

// Each move is made again or, failing that, the most similar one of its rule, which then takes its place.
std::optional<Tally> Scout::once_more(Tally state, std::vector<std::size_t>& loop, bool& is_same) {
  const std::deque<Instance>& instances = grounder_.instances();
  for (std::size_t& move : loop) {
    std::vector<std::size_t> options = enabled(state);
    std::erase_if(options, [&](std::size_t other) {
      const auto is_there = [&](const auto& change) {
        return is_persistent(change.first) && count_in(state, change.first) >= limits_.of(change.first);
      };
      return instances[other].rule != instances[move].rule ||
             std::ranges::all_of(instances[other].change, is_there);
    });
    if (options.empty()) return std::nullopt;
    const std::size_t best = std::ranges::max(options, {}, [&](std::size_t other) {
      const std::vector<TermId>& values = instances[other].values;
      return std::pair(other == move,
                       std::inner_product(values.begin(), values.end(), instances[move].values.begin(), 0,
                                          std::plus(), std::equal_to()));
    });
    is_same = is_same && best == move;
    state = after(state, move = best).value();
  }
  return state;
}

void Scout::look_for_growth(std::size_t arrival) {
  const Tally last = state_of(arrival);
  for (std::size_t first = arrival, length = 0;
       first != 0 && length < kLongestLoop && failed_loops_.size() < kMostLoopsTried; ++length) {
    first = arrivals_[first].parent;
    count_work(last);
    if (!outgrows(state_of(first), last)) continue;
    std::vector<std::size_t> loop = moves_between(first, arrival);
    std::vector<std::size_t> rules;
    for (const std::size_t instance : loop) rules.push_back(grounder_.instances()[instance].rule);
    if (!failed_loops_.insert(rules).second) continue;
    Tally state = last;
    for (std::size_t same_rounds = 0, round = 0; round < 2 * kDeepestTerm; ++round) {
      budget_.require();
      bool is_same = true;
      std::optional<Tally> next = once_more(state, loop, is_same);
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

Growth Scout::growth_of(FactId fact, std::size_t first, std::size_t last, bool is_count) const {
  const Terms& terms = program_.terms;
  const Symbol predicate = terms[atom_of(fact)].symbol();
  const std::vector<std::size_t> loop = moves_between(first, last);
  Growth growth{.fact = is_count ? terms.spelt(atom_of(fact)) : terms.name(predicate),
                .approach = labels(moves_between(0, first)),
                .loop = labels(loop)};
  growth.how = !is_count ? fmt::format("holds a term that keeps growing, past {}", with_commas(kDeepestTerm))
               : loop.empty() ? fmt::format("grows past {} copies", with_commas(kMostCopies))
                              : "grows without end";
  for (const std::size_t instance : loop.empty() ? std::vector{arrivals_[last].instance} : loop) {
    for (const auto& [made, change] : grounder_.instances()[instance].change) {
      if (change > 0 && terms[atom_of(made)].symbol() == predicate)
        growth.source = program_.rules[grounder_.instances()[instance].rule].source;
    }
  }
  return growth;
}

}  // namespace clew::linear
