#pragma once

// Answers "can it still be won from here, and how?" many times over one world. Chance counts as choice.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "checker/request.hpp"
#include "support/workers.hpp"
#include "worlds/model/trace.hpp"
#include "worlds/model/world.hpp"

namespace clew::play {

struct Outlook {
  enum class Kind {
    winnable,    ///< `route` has been replayed to a win.
    unwinnable,  ///< Proved.
    unknown,     ///< A limit came first.
  };

  Kind kind = Kind::unknown;
  std::span<const Choice> route;  ///< Valid for as long as the solver is.
  bool is_shortest = false;       ///< Proved.
  bool is_patched = false;        ///< It was pieced together from other routes, with no search.
  std::string stopped_by;
};

class Solver {
 public:
  /// The limits of `request` are for each search.
  Solver(World world, Request request, Workers& workers);

  /// A shortest win, if the engines prove such things of this world; else any.
  [[nodiscard]] Outlook best_from(const State& state) { return ask(state, proves_shortest_); }
  /// The same, but it makes sure that a search has tried for a shortest from this very state.
  [[nodiscard]] Outlook benchmark_from(const State& state) { return ask(state, !searched_.contains(state)); }
  /// Any win. That seldom takes a search, if one is known from a state nearby.
  [[nodiscard]] Outlook any_from(const State& state) { return ask(state, false); }
  [[nodiscard]] bool knows_a_win_from(const State& state) const;
  [[nodiscard]] bool has_a_win_to_look_for() const {
    return std::ranges::any_of(world_.endings, &Ending::won);
  }

 private:
  [[nodiscard]] Outlook ask(const State& state, bool wants_shortest);
  void search(const State& state);
  [[nodiscard]] std::optional<Trace> adapt_last_route(const State& state) const;
  [[nodiscard]] std::optional<Trace> rejoin_a_route(const State& state) const;
  void learn(State state, Trace route, Outlook outlook);

  World world_;
  Request request_;
  Workers& workers_;
  std::vector<Trace> routes_;
  std::map<State, Outlook> known_;
  std::set<State> searched_;
  std::span<const Choice> last_route_;
  bool proves_shortest_ = true;  ///< Until a search has failed to.
};

}  // namespace clew::play
