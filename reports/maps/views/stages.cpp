#include <map>
#include <set>

#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

// In actions tried: a few tens of milliseconds.
constexpr std::size_t kWorkForStages = 6'000'000;

/// The condensation of a small world's graph.
class StagesView : MapBuilder {
 public:
  using MapBuilder::MapBuilder;

  /// Nothing if it would have too many nodes or edges. Arrows make a web of it sooner than boxes do.
  std::optional<Map> draw() && {
    if (!all_) return std::nullopt;
    map_.key.node = "a stage: states that the player can wander between. More states make a larger box.";
    const auto ends_of = [](const PlainSpace::Edge& edge) { return std::pair(edge.from, edge.to); };
    component_ = components(all_->states.size(), mapped(all_->edges, ends_of));
    for (const State& state : all_->states) {
      effort_.spend(1);
      fates_.push_back(fate_of(state));
    }
    std::map<std::size_t, std::vector<std::size_t>> members;
    for (std::size_t state = 0; state < fates_.size(); ++state) {
      if (!is_hidden(state)) members[node_of(state)].push_back(state);
      if (map_.nodes.size() > max_nodes_) return std::nullopt;
    }
    // States are numbered as they were met, so the first edge into each comes later than the last one's.
    auto way_in = all_->edges.begin();
    for (const auto& [node, states] : members) {
      const std::size_t first = states.front();
      while (first != 0 && way_in->to != first) ++way_in;
      if (fates_[first] == Fate::safe || fates_[first] == Fate::stuck)
        describe(map_.nodes[node], states, first == 0 ? 0 : way_in->from);
      set_states(map_.nodes[node], states.size());
    }
    add_win();
    for (const PlainSpace::Edge& edge : all_->edges)
      add_edge(edge.from, edge.to, edge.action, Edge::Kind::one_way);
    for (Edge& edge : map_.edges) {
      const std::vector<ActionId>& actions = actions_between_.at({edge.from, edge.to});
      edge.label = or_others(lines_of(actions.front()), actions.size());
    }
    if (!report_.win_path && !report_.findings.empty()) map_.nodes.push_back(finding_node(0));
    if (map_.nodes.size() > max_nodes_ || map_.edges.size() > max_nodes_) return std::nullopt;
    if (report_.win_path) mark_unavoidable();
    size_by_states();
    if (map_.has(Edge::Kind::fatal))
      map_.folded.emplace_back("Stuck states are grouped by the finding that leads to them.");
    return std::move(map_);
  }

 private:
  /// A finding stands for a stuck state. But if the start is one, the stuck stages are all there is to show.
  [[nodiscard]] bool is_hidden(std::size_t state) const {
    return fates_[state] == Fate::stuck && fates_.front() != Fate::stuck;
  }

  std::size_t node_of(std::size_t state) {
    const bool is_ending = fates_[state] == Fate::won || fates_[state] == Fate::lost;
    const Ending* named = report_.endings ? ending_of(world_, all_->states[state]) : nullptr;
    const auto number = named != nullptr ? static_cast<std::size_t>(named - world_.endings.data()) : 0;
    const auto [entry, is_new] =
        nodes_.try_emplace({fates_[state], is_ending ? number : component_[state]}, map_.nodes.size());
    if (is_new) map_.nodes.push_back({.kind = kind_of(fates_[state]), .is_start = state == 0});
    if (is_new && named != nullptr) map_.nodes.back().lines = box_lines(in_quotes(named->id));
    return entry->second;
  }

  std::size_t node_of_finding(std::size_t number) {
    const auto [entry, is_new] = nodes_.try_emplace({Fate::stuck, number}, map_.nodes.size());
    if (is_new) map_.nodes.push_back(finding_node(number));
    return entry->second;
  }

  void describe(Node& node, const std::vector<std::size_t>& states, std::size_t source) const {
    const State& first = all_->states[states.front()];
    IdVector<VariableId, bool> is_fixed(first.size(), true);
    Values rooms;
    std::set<Value> seen;
    for (const std::size_t state : states) {
      effort_.spend(1);
      const State& other = all_->states[state];
      for (const VariableId id : first.ids()) is_fixed[id] = is_fixed[id] && other[id] == first[id];
      if (room_ && seen.insert(other[*room_]).second) rooms.push_back(other[*room_]);
    }
    // It is named by what the first way into it achieves, and lists all that has been.
    const Strings news = differences(world_, all_->states[source], first);
    node.lines = differences(world_, world_.start, first, is_fixed);
    node.heading = news.empty() ? name_rooms(rooms) : "now " + news.front();
    if (news.empty()) return;
    const auto first_word = [](const std::string& line) { return line.substr(0, line.find(' ')); };
    const auto same_kind = std::ranges::find_if(node.lines, [&](const std::string& line) {
      return first_word(line) == first_word(news.front()) && !line.ends_with(',');
    });
    if (same_kind != node.lines.end()) {
      node.heading = *same_kind;
      node.lines.erase(same_kind);
    }
    if (!rooms.empty()) node.lines.push_back("in " + name_rooms(rooms));
  }

  void add_win() {
    const std::vector<State> along = states_on(win_);
    for (std::size_t move = 0, from = 0; move < win_.size(); ++move) {
      auto edge = std::ranges::lower_bound(all_->edges, from, {}, &PlainSpace::Edge::from);
      while (all_->states[edge->to] != along[move + 1]) ++edge;
      add_edge(std::exchange(from, edge->to), edge->to, win_[move].action, Edge::Kind::win);
    }
  }

  void add_edge(std::size_t from, std::size_t to, ActionId action, Edge::Kind kind) {
    effort_.spend(1);
    if (component_[from] == component_[to] || is_hidden(from)) return;
    const Edge edge{node_of(from), is_hidden(to) ? node_of_finding(finding_of_[action].value()) : node_of(to),
                    is_hidden(to) ? Edge::Kind::fatal : kind};
    std::vector<ActionId>& actions = actions_between_[{edge.from, edge.to}];
    if (actions.empty()) map_.edges.push_back(edge);
    add_once(actions, action);
  }

  void mark_unavoidable() {
    Links all = links();
    const std::size_t any_win = map_.nodes.size();
    for (const auto& [key, node] : nodes_) {
      if (key.first == Fate::won) all.emplace_back(node, any_win);
    }
    for (const std::size_t node : dominators_of(any_win + 1, all, 0, any_win))
      map_.nodes[node].is_unavoidable = map_.nodes[node].kind != Node::Kind::won;
  }

  const std::optional<PlainSpace> all_ = small_space(kWorkForStages);
  std::vector<std::size_t> component_;
  std::vector<Fate> fates_;
  /// By a fate, and the number of its component, ending or finding.
  std::map<std::pair<Fate, std::size_t>, std::size_t> nodes_;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<ActionId>> actions_between_;
};

}  // namespace

std::optional<Map> stages_view(const ViewInput& input) { return StagesView(input).draw(); }

}  // namespace clew
