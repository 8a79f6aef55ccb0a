#pragma once

// A limit is a loss that only cuts play short: life, or a count of rounds. Its counters multiply the states
// by thousands, and hardly ever change the answer. So they are set aside, and taken up one by one only as
// needed. This is abstraction refinement, guided by counterexamples.
//
// Setting a limit aside only lets play go on for longer. Every real state is still reached, and a way to an
// ending either is real or meets the limit, which is an ending too. So if no state is then stuck, none really
// is; and what is then never met, the win included, never really is. Whatever is claimed to happen is played
// on the whole world first. If a limit cuts that trace short, and no random game shows the same, the check is
// run again with that limit.

#include <optional>
#include <vector>

#include "checker/problem.hpp"
#include "engine/effort.hpp"

namespace clew {

class Refinement {
 public:
  /// With `effort`, it looks only for a win, and charges that to it.
  Refinement(const Problem& problem, bool counts_if_small, Effort* effort = nullptr);

  /// The claims about the world without the limits that are aside. At first, those are all.
  Claims check_abstraction();
  /// From the first of those, claims that are true of the whole world.
  Claims refine(Claims claims);
  /// About another world, with nothing asked but the verdict and the findings.
  Claims check_variant(const World& variant) { return check(variant, bare_request()); }
  [[nodiscard]] Request bare_request() const {
    return {.engine = request_.engine,
            .fixes = Fixes::never,
            .most_causes_of_an_action = request_.most_causes_of_an_action,
            .limits = request_.limits};
  }

  [[nodiscard]] Budget& budget() { return budget_; }
  [[nodiscard]] const std::vector<const Ending*>& aside() const { return aside_; }
  /// Of all its checks so far.
  [[nodiscard]] const std::vector<Profile::Phase>& phases() const { return phases_; }

 private:
  Claims take_up_limits(Claims claims);
  Claims check(const World& variant, Request request);
  [[nodiscard]] bool is_small(const World& variant) const;
  [[nodiscard]] const Ending* limit_met(const Trace& trace) const;
  const Ending* keep_what_is_real(Claims& claims);
  const Ending* keep_real_win(Claims& claims);
  const Ending* keep_real_traps(Claims& claims);

  const Problem& problem_;
  const World& world_;
  Request request_;
  bool counts_if_small_;
  Effort* effort_;
  Budget budget_;
  std::vector<const Ending*> aside_;
  World abstraction_;  ///< The world without those.
  std::vector<Profile::Phase> phases_;
  std::optional<Trace> win_;             ///< The shortest real one so far.
  std::size_t fewest_moves_to_win_ = 0;  ///< A lower bound.
};

/// Without the steps that no ending depends on, such as those that count for a limit that is aside.
[[nodiscard]] World sliced(const World& world);

/// Whether `claims` rest on a backward search, which may leave out what is hard to reach.
[[nodiscard]] bool is_by_backward_search(const Claims& claims);

// playouts.cpp
//
// Random games of a world with all its limits. What one of them shows is real, whatever a check set aside.

/// The shortest among some thousands of games that ends in a win. Throws OutOfBudget, as do the others.
[[nodiscard]] std::optional<Trace> win_by_luck(const World& world, Budget& budget);
/// The same for one whose last move is `action`, after which there is none.
[[nodiscard]] std::optional<Trace> halt_by_luck(const World& world, ActionId action, Budget& budget);
/// The same for one that meets one of `causes`.
[[nodiscard]] std::optional<Trace> trap_by_luck(const World& world, const std::vector<Condition>& causes,
                                                Budget& budget);

/// If there are any, `feature` is met only where one of them takes a case that shows it.
[[nodiscard]] std::vector<ActionId> actions_showing(const World& world, FeatureId feature);

/// Adds to `met` those of `wanted` that are met along `trace`.
void note_features_along(const World& world, const Trace& trace, const std::vector<FeatureId>& wanted,
                         FeaturesMet& met);
/// The same for some hundreds of games.
void note_features_by_luck(const World& world, const std::vector<FeatureId>& wanted, FeaturesMet& met,
                           Budget& budget);

// wearing_down.cpp
//
// That every game can end may be shown without counting life. It is enough that from every state, some way
// leads to an ending or to a loss of life, with no healing on it: such ways, one after another, use the life
// up. So too for rounds.

/// A world that can always be won only if `world` has no state from which it cannot end. `free` is `world`
/// without its limits, and unsliced. Nothing unless the first test of `limit` holds at an end of a counter's
/// range.
[[nodiscard]] std::optional<World> wearing_down(World free, const Ending& limit);

}  // namespace clew
