#include "engine/search.hpp"
#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

// Each is a test of every state, so no more than this many are asked about at once.
constexpr std::size_t kMostGroupsAsked = 1024;
constexpr std::size_t kFates = 4;

class ProjectedView : MapBuilder {
 public:
  using MapBuilder::MapBuilder;

  std::optional<Map> draw(const std::vector<VariableId>& kept) && {
    if (!space_->quotient({}, false)) return std::nullopt;
    for (const VariableId variable : kept) split_by(variable);
    const Quotient quotient = space_->quotient(groups_, true).value();
    const Strings names = mapped(kept, [&](VariableId id) { return in_quotes(world_.variables[id].id); });
    map_.subtitle = "States and moves, by " + listed(names) + " alone";
    map_.key = {"all the states with these values that are safe",
                "a move from some of them; the move back is in brackets"};
    map_.nodes = mapped(quotient.parts, [&](const Quotient::Part& part) { return node_for(part); });
    if (quotient.parts.back().group == groups_.size())
      map_.folded = {"Folded: the values that do not fit share a box."};
    const std::size_t start = position_of(quotient.parts, [&](const Quotient::Part& part) {
      return part.group == group_of(groups_, world_.start) && part.fate == fate_of(world_.start);
    });
    map_.nodes[start].is_start = true;
    add_edges(start, quotient.links);
    return std::move(map_);
  }

 private:
  /// Splits each group, by the variable's first value first, and keeps those that hold a state and fit.
  void split_by(VariableId variable) {
    Values values = flat_->possible[variable];
    std::stable_partition(values.begin(), values.end(),
                          [&](Value one) { return one == world_.start[variable]; });
    std::vector<Condition> asked;
    for (const Condition& group : std::exchange(groups_, {})) {
      for (const Value value : first_few(values, std::max(kMostGroupsAsked, max_nodes_) - asked.size()))
        asked.emplace_back(group).push_back({variable, {value}});
    }
    const std::vector<Quotient::Part> parts = space_->quotient(asked, false).value().parts;
    // If some must be left over, room is kept for a box of the rest for each fate.
    const bool all_fit = parts.size() <= max_nodes_;
    for (std::size_t i = 0; i < parts.size() && parts[i].group < asked.size(); ++i) {
      const bool ends_group = i + 1 == parts.size() || parts[i + 1].group != parts[i].group;
      if (ends_group && (all_fit || i + 1 + kFates <= max_nodes_)) groups_.push_back(asked[parts[i].group]);
    }
  }

  [[nodiscard]] Node node_for(const Quotient::Part& part) const {
    const bool is_rest = part.group == groups_.size();
    Node node{kind_of(part.fate), is_rest ? "all other values" : ""};
    for (const Test& test : is_rest ? Condition() : groups_[part.group]) {
      const std::string& value = world_.domain(test.variable)[test.values.front()].name;
      if (test.variable == room_) node.heading = value;
      if (test.variable != room_) node.lines.push_back(world_.variables[test.variable].id + ": " + value);
    }
    set_states(node, part.states);
    return node;
  }

  void add_edges(std::size_t start, const std::vector<Quotient::Link>& all) {
    std::vector<std::vector<Transition<std::size_t, ActionId>>> onward(map_.nodes.size());
    for (const Quotient::Link& link : all) onward[link.from].push_back({link.action, link.to});
    Search<std::size_t, ActionId> search(start);
    const auto add_edge = [&](std::size_t from, ActionId action, std::size_t to) {
      const bool is_fatal = map_.nodes[search[from]].kind == Node::Kind::plain &&
                            map_.nodes[search[to]].kind == Node::Kind::stuck;
      map_.edges.push_back({search[from], search[to], is_fatal ? Edge::Kind::fatal : Edge::Kind::undoable,
                            lines_of(action), false, search.depth(to) > search.depth(from)});
    };
    while (search.expand_next([&](std::size_t node) { return onward[node]; }, add_edge)) continue;
  }

  std::vector<Condition> groups_ = std::vector<Condition>(1);
};

}  // namespace

std::optional<Map> projected_view(const ViewInput& input, const std::vector<VariableId>& kept) {
  return ProjectedView(input).draw(kept);
}

}  // namespace clew
