#include <array>
#include <climits>

#include "worlds/formats/linear/ground/net.hpp"

namespace clew::linear {
namespace {

// In moves looked at.
constexpr std::size_t kLeastWorkForASet = 20'000;
constexpr std::size_t kMostWork = 40'000'000;
// Such a move counts once for each of its facts.
constexpr std::size_t kFactsOfAWideMove = 64;
constexpr std::size_t kWorkBetweenChecks = 1 << 14;

/// Grows a set from one fact. A move that raises its total must use up something, and one of those things
/// joins.
class InvariantSearch {
 public:
  InvariantSearch(const Terms& terms, const Multiset& start, const std::vector<const Multiset*>& changes,
                  Budget& budget)
      : terms_(terms),
        budget_(budget),
        start_(start),
        work_for_a_set_(kLeastWorkForASet + 8 * changes.size()),
        is_member_(4 * terms.size()) {
    for (const Multiset* change : changes) {
      budget.require();
      for (const auto& [fact, amount] : *change) {
        if (!is_persistent(fact)) (amount > 0 ? makers_ : users_)[fact].push_back(change);
      }
    }
  }

  std::vector<PlaceInvariant> run() && {
    // Each set that excludes has one fact of the start. That fact may be in two: where the player is, and
    // what is there.
    for (const auto& [fact, count] : start_) {
      if (count > 1 || (!makers_.contains(fact) && !users_.contains(fact))) continue;
      for (const bool prefers_same_predicate : {true, false}) find(fact, 1, prefers_same_predicate);
    }
    for (const std::int32_t most : {1, INT_MAX}) {
      for (const auto& [fact, moves] : makers_) {
        if (!covered_.contains(fact)) find(fact, most, true);
      }
    }
    return std::move(found_);
  }

 private:
  using Cursors = std::array<std::size_t, 4>;

  [[nodiscard]] std::int32_t net(const Multiset& change) const {
    std::int32_t sum = 0;
    for (const auto& [fact, amount] : change) sum += is_member_[index_of(fact)] ? amount : 0;
    return sum;
  }

  [[nodiscard]] std::pair<bool, std::ptrdiff_t> likeness(FactId a, FactId b) const {
    const Terms::Term& one = terms_[atom_of(a)];
    const Terms::Term& other = terms_[atom_of(b)];
    const auto shared =
        std::ranges::count_if(one.arguments, [&](TermId term) { return contains(other.arguments, term); });
    return {(one.head == other.head) == prefers_same_predicate_, shared};
  }

  /// The facts outside the set that `change` makes (`sign` 1) or uses up (-1), those most like `model` first.
  [[nodiscard]] std::vector<FactId> options_in(const Multiset& change, int sign, FactId model) const {
    std::vector<FactId> options;
    for (const auto& [fact, amount] : change) {
      if (amount * sign > 0 && !is_persistent(fact) && !is_member_[index_of(fact)]) options.push_back(fact);
    }
    std::ranges::stable_sort(options, std::greater(), [&](FactId option) { return likeness(option, model); });
    return options;
  }

  /// A member, with the facts that might balance the next move that raises the total.
  struct Choice {
    Cursors sizes{};  ///< Of the queues, before it joined.
    Cursors cursors{};
    std::vector<FactId> options;
    std::size_t tried = 0;
  };

  void heed_limits() {
    if (work_ < next_check_) return;
    next_check_ = work_ + kWorkBetweenChecks;
    budget_.require();
  }

  /// Returns whether `fact` may join, and if so pushes its choice.
  bool join(FactId fact, const Cursors& cursors) {
    heed_limits();
    if (total_ + std::int64_t{count_in(start_, fact)} > most_ || work_ > deadline_) return false;
    Choice choice{.cursors = cursors};
    for (std::size_t i = 0; i < queues_.size(); ++i) choice.sizes.at(i) = queues_.at(i).size();
    choices_.push_back(std::move(choice));
    is_member_[index_of(members_.emplace_back(fact))] = true;
    total_ += count_in(start_, fact);
    if (const auto makers = makers_.find(fact); makers != makers_.end()) {
      for (const Multiset* change : makers->second) {
        const auto used = static_cast<std::size_t>(
            std::ranges::count_if(*change, [](const auto& entry) { return entry.second < 0; }));
        queues_.at(std::min(used, queues_.size() - 1)).emplace_back(change, fact);
      }
      work_ += makers->second.size();
    }
    return true;
  }

  void leave() {
    for (std::size_t i = 0; i < queues_.size(); ++i) queues_.at(i).resize(choices_.back().sizes.at(i));
    is_member_[index_of(members_.back())] = false;
    total_ -= count_in(start_, members_.back());
    members_.pop_back();
    choices_.pop_back();
  }

  /// Returns whether no move raises the total. Else `choice` has the options for the first that does.
  bool is_balanced(Choice& choice) {
    for (std::size_t i = 0; i < queues_.size(); ++i) {
      for (std::size_t& next = choice.cursors.at(i); next < queues_.at(i).size(); ++next, ++work_) {
        const Multiset& change = *queues_.at(i)[next].first;
        if (net(change) <= 0) continue;
        choice.options = options_in(change, -1, queues_.at(i)[next].second);
        return false;
      }
    }
    return true;
  }

  /// Adds `fact`, and whatever else it takes to balance every move. If that fails, nothing has changed.
  /// The depth-first search keeps its own stack, since a set may have as many facts as the world has rooms.
  bool add(FactId fact) {
    choices_.clear();
    for (bool is_new = join(fact, {}); !choices_.empty();) {
      Choice& last = choices_.back();
      if (is_new && is_balanced(last)) return true;
      is_new = false;
      if (last.tried == last.options.size()) {
        leave();
      } else {
        ++work_;
        is_new = join(last.options[last.tried++], last.cursors);
      }
    }
    return false;
  }

  /// Follows the moves that lower the total, to the facts that they lead to. Returns whether none is left.
  bool extend() {
    bool is_exact = true;
    for (std::size_t next = 0; next < members_.size(); ++next) {
      const auto users = users_.find(members_[next]);
      for (std::size_t i = 0; users != users_.end() && i < users->second.size(); ++i) {
        const Multiset& change = *users->second[i];
        std::int32_t gain = net(change);
        for (const FactId option : gain < 0 ? options_in(change, 1, members_[next]) : std::vector<FactId>()) {
          if (gain >= 0 || is_member_[index_of(option)]) continue;
          for (auto& queue : queues_) queue.clear();
          if (add(option)) gain = net(change);
        }
        is_exact = is_exact && gain == 0;
        work_ += change.size() > kFactsOfAWideMove ? change.size() : 1;
        heed_limits();
      }
    }
    return is_exact;
  }

  void find(FactId seed, std::int32_t most, bool prefers_same_predicate) {
    if (work_ > kMostWork || is_persistent(seed)) return;
    budget_.require();
    most_ = most;
    prefers_same_predicate_ = prefers_same_predicate;
    deadline_ = work_ + work_for_a_set_;
    total_ = 0;
    for (auto& queue : queues_) queue.clear();
    if (!add(seed)) return;
    deadline_ = work_ + work_for_a_set_;
    const bool is_exact = most == 1 && extend();
    for (const FactId fact : members_) is_member_[index_of(fact)] = false;
    covered_.insert(members_.begin(), members_.end());
    std::ranges::sort(members_);
    if (known_.insert(members_).second) found_.push_back({members_, total_, is_exact});
    members_.clear();
  }

  const Terms& terms_;
  Budget& budget_;
  const Multiset& start_;
  std::map<FactId, std::vector<const Multiset*>> makers_;
  std::map<FactId, std::vector<const Multiset*>> users_;
  std::size_t work_for_a_set_;
  std::size_t work_ = 0;
  std::size_t next_check_ = 0;
  std::size_t deadline_ = 0;
  std::int32_t most_ = 1;
  bool prefers_same_predicate_ = true;
  std::vector<FactId> members_;
  std::vector<bool> is_member_;
  std::int32_t total_ = 0;
  /// Moves to look at, those that use up least first: they leave least choice.
  std::array<std::vector<std::pair<const Multiset*, FactId>>, 4> queues_;
  std::vector<Choice> choices_;
  std::set<FactId> covered_;
  std::set<std::vector<FactId>> known_;
  std::vector<PlaceInvariant> found_;
};

}  // namespace

std::vector<PlaceInvariant> find_invariants(const Terms& terms, const Multiset& start,
                                            const std::vector<const Multiset*>& changes, Budget& budget) {
  return InvariantSearch(terms, start, changes, budget).run();
}

}  // namespace clew::linear
