#include "graph/components.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dominator_tree.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/graph/transitive_reduction.hpp>

#include <algorithm>

namespace clew {

std::vector<std::size_t> components(std::size_t nodes, const Links& edges) {
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, edges.begin(),
                                                   edges.end(), nodes);
  std::vector<std::size_t> component(nodes);
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  return component;
}

std::vector<std::size_t> dominators_of(std::size_t nodes, const Links& edges, std::size_t start,
                                       std::size_t goal) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;
  const Graph graph(edges.begin(), edges.end(), nodes);
  std::vector<std::size_t> nearest(nodes, Graph::null_vertex());
  boost::lengauer_tarjan_dominator_tree(
      graph, start, boost::make_iterator_property_map(nearest.begin(), get(boost::vertex_index, graph)));
  std::vector<std::size_t> passed;
  for (std::size_t node = nearest[goal]; node != start && node != Graph::null_vertex(); node = nearest[node])
    passed.push_back(node);
  return passed;
}

Links transitive_reduction(std::size_t nodes, const Links& edges) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;
  const Graph graph(edges.begin(), edges.end(), nodes);
  Graph reduced;
  std::vector<std::size_t> renamed(nodes);
  const auto index = get(boost::vertex_index, graph);
  boost::transitive_reduction(graph, reduced, boost::make_iterator_property_map(renamed.begin(), index),
                              index);
  Links kept;
  for (const auto& [from, to] : edges) {
    if (boost::edge(renamed[from], renamed[to], reduced).second) kept.emplace_back(from, to);
  }
  std::ranges::sort(kept);
  return kept;
}

}  // namespace clew
