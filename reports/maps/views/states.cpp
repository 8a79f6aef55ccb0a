#include <fmt/format.h>

#include <map>

#include "engine/search.hpp"
#include "engine/successor/successor_generator.hpp"
#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

// A trace is drawn by its first few and its last few states.
constexpr std::size_t kMostTraceStates = 12;
constexpr std::size_t kMostFindingsTraced = 3;
// Past this many lines, a box says what the last move changed, and not all that differs from the start.
constexpr std::size_t kMostLines = 5;

/// Some of a world's states, and the real edges between them.
class StatesView : MapBuilder {
 public:
  using MapBuilder::MapBuilder;

  Map draw(const MapRequest& request) && {
    const bool is_whole = !request.around && report_.counts.states && *report_.counts.states <= max_nodes_;
    if (is_whole) {
      add_neighbours(world_.start, SIZE_MAX);
    } else {
      request.around ? add_around(*request.around, request.radius) : add_outline();
    }
    describe_states();
    add_edges();
    if (is_whole) mark_one_way();
    map_.subtitle = "States and moves";
    map_.key.undoable =
        fmt::format("a move{}; the move back is in brackets", is_whole ? " that can be undone" : "");
    return std::move(map_);
  }

 private:
  struct Visit {
    State state;
    State parent;
  };

  std::size_t add(const State& state, const State& parent) {
    const auto [entry, is_new] = numbers_.try_emplace(state, visits_.size());
    if (!is_new) return entry->second;
    visits_.push_back({state, parent});
    map_.nodes.emplace_back(Node{kind_of(fate_of(state)), room_in(state)}).is_start = state == world_.start;
    return entry->second;
  }

  /// The win, and the traces of the first findings.
  void add_outline() {
    const auto traps = first_few(report_.traps(), std::min(kMostFindingsTraced, max_nodes_ / 3 - 1));
    const std::size_t each = std::min(kMostTraceStates, max_nodes_ / (traps.size() + 1));
    add_trace(win_, each, Edge::Kind::win);
    for (const Finding& finding : traps) add_trace(finding.choices, each, Edge::Kind::undoable);
    const std::string goals =
        spaced({win_.empty() ? "" : "to the win", traps.empty() ? "" : "to the first findings"}, " and ");
    if (goals.empty()) add_neighbours(world_.start, 1);
    map_.folded.push_back(fmt::format("Folded: only {} {} are drawn; --around and --project show others.",
                                      counted(visits_.size(), "state"),
                                      goals.empty() ? "at and next to the start" : "on the way " + goals));
  }

  void add_around(std::size_t number, std::size_t radius) {
    const std::vector<State> states = states_on(report_.traps()[number - 1].choices);
    const std::size_t before = states.size() - 2;
    for (std::size_t i = before - std::min({before, radius, max_nodes_ - 2}); i < states.size(); ++i)
      add(states[i], states[i - (i > 0 ? 1 : 0)]);
    map_.nodes[numbers_.at(states[before])].alarms = {"one move from the trap"};
    const char* which = add_neighbours(states[before], radius) ? "the" : "the nearest";
    map_.folded.push_back(fmt::format(
        "Folded: only the last moves to finding {}, and {} states within {} of its fatal one, are drawn.",
        number, which, counted(radius, "move")));
  }

  /// Returns whether they all fitted.
  bool add_neighbours(const State& centre, std::size_t radius) {
    add(centre, centre);
    Search search(centre, {.budget = &budget_});
    bool all_fit = true;
    const auto successors = [&](const State& state) { return transitions_of(generator_.moves_from(state)); };
    const auto add_if_it_fits = [&](std::size_t from, Choice /*move*/, std::size_t to) {
      all_fit = all_fit && (visits_.size() < max_nodes_ || numbers_.contains(search[to]));
      if (all_fit) add(search[to], search[from]);
    };
    while (all_fit && search.expanded() < search.size() && search.depth(search.expanded()) < radius)
      search.expand_next(successors, add_if_it_fits);
    return all_fit;
  }

  void add_trace(const Trace& trace, std::size_t most, Edge::Kind kind) {
    const std::vector<State> states = states_on(trace);
    const std::size_t head = std::max<std::size_t>(most / 3, 1);
    for (std::size_t i = 0, last = 0; i < states.size(); last = i++) {
      if (i == head && states.size() > most) i = states.size() - (most - head);
      const std::size_t to = add(states[i], states[i - (i > 0 ? 1 : 0)]);
      if (i > last + 1)
        map_.edges.push_back(
            {numbers_.at(states[last]), to, kind, {"... " + counted(i - last, "move") + " ..."}});
    }
  }

  void describe_states() {
    const bool from_start = std::ranges::all_of(visits_, [&](const Visit& visit) {
      budget_.require();
      std::size_t differing = 0;
      for (const VariableId id : visit.state.ids())
        differing += visit.state[id] != world_.start[id] ? 1U : 0U;
      return differing <= 2 * kMostLines &&
             differences(world_, world_.start, visit.state).size() <= kMostLines;
    });
    for (std::size_t i = 0; i < visits_.size(); ++i) {
      budget_.require();
      map_.nodes[i].lines =
          differences(world_, from_start ? world_.start : visits_[i].parent, visits_[i].state);
    }
    map_.key.node = from_start ? "a state: the room, and what differs from the start"
                               : "a state: the room, and what the move to it changed";
  }

  void add_edges() {
    std::map<std::size_t, std::pair<ActionId, State>> winning;
    const std::vector<State> along = states_on(win_);
    for (std::size_t move = 0; move < win_.size(); ++move) {
      if (numbers_.contains(along[move]))
        winning[numbers_.at(along[move])] = {win_[move].action, along[move + 1]};
    }
    for (std::size_t from = 0; from < visits_.size(); ++from) {
      budget_.require();
      std::vector<Move> moves = generator_.moves_from(visits_[from].state);
      const std::size_t hidden =
          std::erase_if(moves, [&](const Move& move) { return !numbers_.contains(move.next); });
      if (hidden > 0) map_.nodes[from].lines.push_back(fmt::format("(+ {})", counted(hidden, "other move")));
      for (const Move& move : moves) {
        Edge& edge = map_.edges.emplace_back(
            Edge{from, numbers_.at(move.next), Edge::Kind::undoable, lines_of(move.action)});
        edge.leads_deeper = edge.to > from && visits_[edge.to].parent == visits_[from].state;
        if (winning.contains(from) && winning[from] == std::pair(move.action, move.next))
          edge.kind = Edge::Kind::win;
        if (map_.nodes[from].kind != Node::Kind::stuck && map_.nodes[edge.to].kind == Node::Kind::stuck)
          edge.kind = Edge::Kind::fatal;
      }
    }
  }

  void mark_one_way() {
    const std::vector<std::size_t> component = components(map_.nodes.size(), links());
    for (Edge& edge : map_.edges) {
      if (edge.kind == Edge::Kind::undoable && component[edge.from] != component[edge.to])
        edge.kind = Edge::Kind::one_way;
    }
  }

  const SuccessorGenerator generator_{world_};
  std::vector<Visit> visits_;  ///< By node.
  std::map<State, std::size_t> numbers_;
};

}  // namespace

Map states_view(const ViewInput& input) { return StatesView(input).draw(input.request); }

}  // namespace clew
