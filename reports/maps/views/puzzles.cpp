#include <fmt/format.h>

#include "engine/analysis/relaxed_graph.hpp"
#include "engine/search.hpp"
#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {
namespace {

// In actions tried: a few tens of milliseconds.
constexpr std::size_t kWorkForExactness = 3'000'000;
constexpr std::size_t kMostSteps = 40;
constexpr std::size_t kMostFindings = 6;

class PuzzlesView : MapBuilder {
 public:
  using MapBuilder::MapBuilder;

  Map draw() && {
    map_.subtitle = "What must happen before what, in every win";
    map_.key = {"something that every win brings about, and a move that does it", "", "must come before"};
    const std::size_t findings = std::min({report_.findings.size(), kMostFindings, (max_nodes_ - 2) / 2});
    map_.nodes.push_back({.is_start = true});
    if (report_.win_path) {
      find_puzzles(max_nodes_ - 2 - findings);
      add_puzzles();
    }
    for (std::size_t number = 0; number < findings; ++number) {
      const Finding& finding = report_.findings[number];
      add_finding(number, last_puzzle_of(finding.choices),
                  box_lines(finding.trace.empty() ? "" : finding.trace.back()));
    }
    note_left_out(report_.findings.size() - findings, "later finding");
    return std::move(map_);
  }

 private:
  /// A move of the win that first brings about a fact which every win needs: a landmark.
  struct Puzzle {
    ActionId action;
    Write fact;
    ValueSets possible_without;
  };

  /// What can come about in a game in which `fact` never does; nothing if a win can. With all the states,
  /// that is exact. Otherwise it is of the delete relaxation, so it may hold too much, and never too little.
  [[nodiscard]] std::optional<ValueSets> possible_without(Write fact) const {
    ValueSets values = sets_of(world_, world_.start);
    if (!all_) {
      RelaxedExploration exploration(relaxed_);
      exploration.explore(world_.start, fact);
      values = exploration.values(world_);
      return may_meet(world_, Requirement::win, values) ? std::nullopt : std::optional(values);
    }
    bool can_win = false;
    std::vector<bool> start(all_->states.size());
    start.front() = true;
    (void)reachable_from(start, [&](std::size_t from) {
      const State& state = all_->states[from];
      for (const VariableId variable : state.ids()) values[variable].set(state[variable]);
      can_win = can_win || (ending_of(world_, state) != nullptr && ending_of(world_, state)->won);
      std::vector<std::size_t> onward;
      auto edge = std::ranges::lower_bound(all_->edges, from, {}, &PlainSpace::Edge::from);
      for (; edge != all_->edges.end() && edge->from == from; ++edge) {
        if (all_->states[edge->to][fact.variable] != fact.value) onward.push_back(edge->to);
      }
      return onward;
    });
    return can_win ? std::nullopt : std::optional(values);
  }

  void find_puzzles(std::size_t most) {
    const std::vector<State> along = states_on(win_);
    ValueSets seen = sets_of(world_, world_.start);
    std::vector<std::pair<ActionId, std::vector<Write>>> candidates;
    for (std::size_t move = 0; move + 1 < win_.size(); ++move) {
      effort_.spend(1 + along[move].size() / 16);
      const Action& action = world_.actions[win_[move].action];
      std::vector<Write> facts;
      for (const VariableId id : world_.variables.ids()) {
        const Value value = along[move + 1][id];
        // Walking through an open door is no puzzle.
        const bool is_stroll = id == room_ && !action.object && case_taken(action, along[move])->when.empty();
        if (!seen[id].test_set(value) && !is_stroll && is_telling_[id]) facts.push_back({id, value});
      }
      // What is gained says more than what is used up.
      std::stable_partition(facts.begin(), facts.end(), [&](const Write& fact) {
        return world_.domain(fact.variable)[fact.value].kind != DomainValue::Kind::gone;
      });
      if (!facts.empty()) candidates.emplace_back(win_[move].action, std::move(facts));
    }
    // A short chart is drawn whole; a long one is easier to read as a sample than at the limit.
    if (const std::size_t all = candidates.size(); all > std::min(most, 2 * kMostSteps)) {
      candidates = evenly_sampled(candidates, std::min(most, kMostSteps));
      map_.folded.push_back(
          fmt::format("Folded: only {} of the win's {} steps, evenly spread, were looked at.",
                      candidates.size(), with_commas(all)));
    }
    if (!all_)
      map_.folded.emplace_back("In a world this large, each arrow is certain, but some may be missing.");
    for (const auto& [action, facts] : candidates) {
      for (const Write& fact : facts) {
        budget_.require();
        std::optional<ValueSets> possible = possible_without(fact);
        if (!possible) continue;
        puzzles_.push_back({action, fact, std::move(*possible)});
        break;
      }
    }
  }

  [[nodiscard]] std::string words_for(const Write& fact) const {
    if (fact.variable == room_) return "reach " + name_rooms({fact.value});
    State state = world_.start;
    state[fact.variable] = fact.value;
    return separated(differences(world_, world_.start, state), " ");
  }

  void add_puzzles() {
    const std::size_t won = puzzles_.size() + 1;
    Links before{{0, won}};
    for (std::size_t i = 0; i < puzzles_.size(); ++i) {
      map_.nodes.push_back({Node::Kind::plain, words_for(puzzles_[i].fact), lines_of(puzzles_[i].action)});
      before.insert(before.end(), {{0, i + 1}, {i + 1, won}});
      for (std::size_t later = i + 1; later < puzzles_.size(); ++later) {
        const Write& fact = puzzles_[later].fact;
        if (!puzzles_[i].possible_without[fact.variable][fact.value]) before.emplace_back(i + 1, later + 1);
      }
    }
    map_.nodes.push_back({Node::Kind::won, "", win_.empty() ? Strings() : lines_of(win_.back().action)});
    for (const auto& [from, to] : transitive_reduction(won + 1, before)) map_.edges.push_back({from, to});
  }

  /// The node of the last puzzle that `trace` solves before its last move, or else the start.
  [[nodiscard]] std::size_t last_puzzle_of(const Trace& trace) const {
    const std::vector<State> states = states_on(trace);
    std::size_t node = 0;
    for (std::size_t move = 1; move + 1 < states.size(); ++move) {
      for (std::size_t i = 0; i < puzzles_.size(); ++i) {
        const auto [variable, value] = puzzles_[i].fact;
        if (states[move][variable] == value && states[move - 1][variable] != value) node = i + 1;
      }
    }
    return node;
  }

  const std::optional<PlainSpace> all_ = small_space(kWorkForExactness);
  const RelaxedGraph relaxed_ = relax(*flat_);
  std::vector<Puzzle> puzzles_;
};

}  // namespace

Map puzzles_view(const ViewInput& input) { return PuzzlesView(input).draw(); }

}  // namespace clew
