#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "graph/components.hpp"
#include "reports/maps/views/precedence.hpp"
#include "reports/maps/views/views.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

// In actions tried: a few tens of milliseconds.
constexpr std::size_t kWorkForExactness = 3'000'000;
constexpr std::size_t kMostSteps = 40;
constexpr std::size_t kMostFindings = 6;

/// A move of the win that first brings about a fact which every win needs.
struct Puzzle {
  std::size_t move;
  Write fact;
  Precedence::Without without;
};

class PuzzlesView {
 public:
  explicit PuzzlesView(const Scene& scene)
      : scene_(scene),
        world_(scene.world),
        along_(scene.states_along(scene.win)),
        precedence_(world_, *scene.flat, small_space(scene)),
        map_(scene.blank("puzzles", "What must happen before what, in every win")) {
    map_.key = {"something that every win brings about, and a move that does it", "", "must come before"};
  }

  Map draw(std::size_t max_nodes) && {
    const std::size_t findings =
        std::min({scene_.report.findings.size(), kMostFindings, (max_nodes - 2) / 2});
    map_.nodes.push_back({.is_start = true});
    if (scene_.report.win_path) {
      find_puzzles(max_nodes - 2 - findings);
      add_puzzles();
    }
    for (std::size_t number = 0; number < findings; ++number) add_finding(number);
    if (const std::size_t rest = scene_.report.findings.size() - findings; rest > 0)
      map_.folded.push_back(counted(rest, "later finding") + " left out.");
    return std::move(map_);
  }

 private:
  static std::optional<PlainSpace> small_space(const Scene& scene) {
    const std::size_t most = kWorkForExactness / (scene.world.actions.size() + scene.world.variables.size());
    const std::optional<Count>& states = scene.report.counts.states;
    return states && *states <= most
               ? plain_search(scene.world, scene.world.start, most, &scene.effort.budget())
               : std::nullopt;
  }

  void find_puzzles(std::size_t most) {
    ValueSets seen = sets_of(world_, world_.start);
    std::vector<std::pair<std::size_t, std::vector<Write>>> candidates;
    for (std::size_t move = 0; move + 1 < scene_.win.size(); ++move) {
      scene_.effort.spend(1 + along_[move].size() / 16);
      const Action& action = world_.actions[scene_.win[move].action];
      std::vector<Write> facts;
      for (const VariableId variable : world_.variables.ids()) {
        const Value value = along_[move + 1][variable];
        // Walking through an open door is no puzzle.
        const bool is_stroll =
            variable == scene_.room && !action.object && case_taken(action, along_[move])->when.empty();
        if (!seen[variable].test_set(value) && !is_stroll && scene_.is_telling[variable])
          facts.push_back({variable, value});
      }
      // What is gained says more than what is used up.
      std::stable_partition(facts.begin(), facts.end(), [&](const Write& fact) {
        return world_.domain(fact.variable)[fact.value].kind != DomainValue::Kind::gone;
      });
      if (!facts.empty()) candidates.emplace_back(move, std::move(facts));
    }
    // A short chart is drawn whole; a long one is easier to read as a sample than at the limit.
    const std::size_t kept = candidates.size() <= most && candidates.size() <= 2 * kMostSteps
                                 ? candidates.size()
                                 : std::min(most, kMostSteps);
    if (kept < candidates.size()) {
      map_.folded.push_back(
          fmt::format("Folded: only {} of the win's {} steps, evenly spread, were looked at.", kept,
                      with_commas(candidates.size())));
    }
    if (!precedence_.is_exact())
      map_.folded.emplace_back("In a world this large, each arrow is certain, but some may be missing.");
    for (std::size_t i = 1; i <= kept; ++i) {
      const auto& [move, facts] = candidates[i * candidates.size() / kept - 1];
      for (const Write& fact : facts) {
        scene_.effort.budget().require();
        Precedence::Without without = precedence_.without(fact);
        if (without.can_win) continue;
        puzzles_.push_back({move, fact, std::move(without)});
        break;
      }
    }
  }

  [[nodiscard]] std::string words_for(const Write& fact) const {
    if (fact.variable == scene_.room) return "reach " + scene_.name_rooms({fact.value});
    State state = world_.start;
    state[fact.variable] = fact.value;
    return fmt::format("{}", fmt::join(scene_.differences(world_.start, state), " "));
  }

  void add_puzzles() {
    const std::size_t won = puzzles_.size() + 1;
    Links links{{0, won}};
    for (std::size_t i = 0; i < puzzles_.size(); ++i) {
      const Puzzle& puzzle = puzzles_[i];
      map_.nodes.push_back({Node::Kind::plain, words_for(puzzle.fact),
                            box_lines(world_.actions[scene_.win[puzzle.move].action].label)});
      links.insert(links.end(), {{0, i + 1}, {i + 1, won}});
      for (std::size_t later = i + 1; later < puzzles_.size(); ++later) {
        const Write& fact = puzzles_[later].fact;
        if (!puzzle.without.values[fact.variable][fact.value]) links.emplace_back(i + 1, later + 1);
      }
    }
    map_.nodes.push_back({Node::Kind::won, "",
                          scene_.win.empty() ? std::vector<std::string>()
                                             : box_lines(world_.actions[scene_.win.back().action].label)});
    for (const auto& [from, to] : transitive_reduction(won + 1, links)) map_.edges.push_back({from, to});
  }

  /// A finding hangs from the last puzzle that its trace solves.
  void add_finding(std::size_t number) {
    const Finding& finding = scene_.report.findings[number];
    Node node = scene_.finding_node(number);
    if (!finding.fatal.empty()) {
      const std::vector<State> states = scene_.states_along(finding.choices);
      std::size_t from = 0;
      for (std::size_t move = 1; move + 1 < states.size(); ++move) {
        for (std::size_t i = 0; i < puzzles_.size(); ++i) {
          const Write& fact = puzzles_[i].fact;
          if (states[move][fact.variable] == fact.value && states[move - 1][fact.variable] != fact.value)
            from = i + 1;
        }
      }
      map_.edges.push_back({from, map_.nodes.size(), Edge::Kind::fatal, box_lines(finding.trace.back())});
    }
    map_.nodes.push_back(std::move(node));
  }

  const Scene& scene_;
  const World& world_;
  std::vector<State> along_;
  Precedence precedence_;
  Map map_;
  std::vector<Puzzle> puzzles_;
};

}  // namespace

Map puzzles_view(const Scene& scene, std::size_t max_nodes) { return PuzzlesView(scene).draw(max_nodes); }

}  // namespace clew
