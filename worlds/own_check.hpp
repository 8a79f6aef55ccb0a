#pragma once

// The checks that a format adds to the usual five. The checker decides them, and the format has the words.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "worlds/model/trace.hpp"
#include "worlds/remark.hpp"

namespace clew {

struct OwnCheck;
struct World;

/// It may say yes where the truth is no, but never the reverse.
using EverHolds = std::function<bool(const Condition&)>;

/// A mistake, in a format's words.
struct Fault {
  std::string code;
  std::string words;
  std::vector<Remark> why;
  std::optional<FeatureId> barred;  ///< What can no longer be met, if that is plain.
};

/// A *lock* is a move after which even a player who never met a limit could not win.
struct LockWords {
  std::string if_some;
  std::string if_none;
  std::string if_from_the_start;
  /// The headline of the one that `trace` ends with. `after` tells what may still hold after a state.
  Fault (*explain)(const World& world, const OwnCheck& check, const Trace& trace, const Condition& cause,
                   const std::function<EverHolds(const State&)>& after) = nullptr;
};

/// A point at which the world's rules do not say what happens. Play may stop there for good.
struct Stall {
  std::string code;
  std::string headline;  ///< "the Reserve can starve"
  std::string cause;
  std::string advice;
  FeatureId feature{};  ///< Is met at that point.
  ActionId action{};    ///< Stops play.
};

/// A check of the format's own. It passes if all of `features` are met, and none of `stalls`.
struct OwnCheck {
  std::string name;
  std::string if_passed;
  std::vector<FeatureId> features;
  std::vector<Stall> stalls;
  /// For one of `features`: "the `noun` 'x' can never be `participle`".
  std::string noun;
  std::string participle;
  /// Why, if it could be but for the limits: where the states were counted, and where they were not.
  std::string why_missed = "in every game, the end comes first";
  std::string why_missed_uncounted = why_missed;
  /// With these, it also fails if there is a lock. Its features then come one after another.
  std::optional<LockWords> locks;
  /// The root cause of an unwinnable world, if that is one of `features`. May be null.
  std::optional<Fault> (*explain_unwinnable)(const World& world, const OwnCheck& check,
                                             const EverHolds& ever_holds) = nullptr;

  [[nodiscard]] std::string warning_code() const { return "dead-" + noun; }
};

}  // namespace clew
