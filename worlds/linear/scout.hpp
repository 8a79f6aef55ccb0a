#pragma once

// A plain breadth-first search of multisets, which grounds the rules as it goes. It finds the bounds that no
// invariant gives, and the loops that make a world endless. It is far slower than the engines.

#include "worlds/linear/grounder.hpp"
#include "worlds/reading.hpp"

namespace clew::linear {

class Scout {
 public:
  /// `program` and `budget` must outlive this. It may throw what a Grounder does.
  Scout(Program& program, const Tally& start, std::optional<std::uint32_t> bound, Budget& budget);

  /// Goes on until it has expanded `states`. Returns whether that is all of them. Throws Growth.
  bool explore(std::size_t states);

  struct Answer {
    std::vector<std::string> moves;
    const Instance* match;
  };
  /// The nearest state in which no rule is enabled and the query's rule matches. Throws Growth if there is
  /// none among a great many.
  [[nodiscard]] std::optional<Answer> answer_query();

  [[nodiscard]] const Grounder& grounder() const { return grounder_; }
  /// The most copies of each fact in the states so far.
  [[nodiscard]] const std::map<FactId, std::int32_t>& most() const { return most_; }
  [[nodiscard]] bool has_fired(std::size_t instance) const {
    return instance < fired_.size() && fired_[instance];
  }

 private:
  struct Arrival {
    const Tally* state;
    std::size_t parent;
    std::size_t instance;
  };

  /// The instances that are enabled, in order. An ending has none.
  std::vector<std::size_t> enabled(const Tally& state);
  [[nodiscard]] std::optional<Tally> after(const Tally& state, std::size_t instance) const;
  void expand_next(bool looks_for_growth);
  [[nodiscard]] std::vector<std::size_t> moves_between(std::size_t first, std::size_t last) const;
  [[nodiscard]] std::vector<std::string> labels(const std::vector<std::size_t>& instances) const;
  [[nodiscard]] std::optional<FactId> outgrows(const Tally& earlier, const Tally& later) const;
  void look_for_growth(std::size_t arrival);
  [[nodiscard]] std::optional<Tally> once_more(Tally state, std::vector<std::size_t>& loop, bool& is_same);
  [[nodiscard]] Growth growth_of(FactId fact, std::size_t first, std::size_t last, bool is_count) const;

  Program& program_;
  std::optional<std::uint32_t> bound_;
  Budget& budget_;
  Grounder grounder_;
  std::unordered_set<Tally, boost::hash<Tally>> seen_;
  std::vector<Arrival> arrivals_;
  std::size_t expanded_ = 0;
  std::map<FactId, std::int32_t> most_;
  std::vector<bool> fired_;
  /// Each of the grounder's ways, under one fact that it needs, or under none.
  std::unordered_map<FactId, std::vector<std::size_t>> waiting_;
  std::vector<std::size_t> unconditional_;
  std::size_t ways_indexed_ = 0;
  std::set<std::vector<std::size_t>> failed_loops_;  ///< By their rules.
};

}  // namespace clew::linear
