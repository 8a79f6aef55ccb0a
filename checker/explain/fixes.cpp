#include "checker/explain/fixes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "checker/checker.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr std::uint64_t kMostStatesUnasked = 1'000'000;
constexpr std::size_t kMostChecks = 24;
constexpr std::size_t kMostRoomsCutOff = 6;

/// A change to one action.
struct Option {
  Patch patch;
  Condition guard;
  bool is_exact = false;
};

/// A fix is easiest to follow if every action gets the same guard. So each remedy takes one option of
/// the first action that has a choice, and the like of it for the others where they have that.
Remedies combine(const std::vector<std::vector<Option>>& by_action) {
  const auto has_choice = [](const std::vector<Option>& options) { return !options.front().is_exact; };
  const auto chooser = std::ranges::find_if(by_action, has_choice);
  Remedies remedies;
  for (const Option& lead : chooser != by_action.end() ? *chooser : by_action.front()) {
    Remedy& remedy = remedies.options.emplace_back();
    for (const std::vector<Option>& options : by_action) {
      const auto like = std::ranges::find_if(
          options, [&](const Option& one) { return std::ranges::equal(one.guard, lead.guard, are_alike); });
      const Option& chosen = like != options.end() && has_choice(options) ? *like : options.front();
      remedy.patches.push_back(chosen.patch);
      remedy.is_exact = remedy.is_exact && chosen.is_exact;
    }
    if (remedy.is_exact) break;
  }
  return remedies;
}

/// A reduced world may have lost harmless moves, so there only the second check can tell what is exact.
Remedies remedies_of(const World& world, const Finding& finding, StateSpace& space, Patcher& patcher,
                     bool is_reduced) {
  if (finding.fatal.empty()) return {{}, "a guard can only forbid moves, and this world lacks one"};
  std::vector<std::vector<Option>> by_action;
  for (const Finding::Fatal& move : finding.fatal) {
    const auto action = move.action_id;
    std::vector<Option>& options = by_action.emplace_back();
    if (is_always_fatal(action, space)) {
      auto patch = patcher.disarm(action);
      if (!patch)
        return {
            {},
            in_quotes(move.action) +
                " is fatal every time, so a guard could only close it for good; give the player a way back"};
      options.push_back({std::move(*patch), {}, !is_reduced});
      continue;
    }
    for (const Guard& guard : guards_against(world, action, space)) {
      if (auto patch = patcher.guard(action, guard.tests)) {
        options.push_back({std::move(*patch), guard.tests, guard.forbids_nothing_else && !is_reduced});
      }
    }
    if (options.empty())
      return {{},
              fmt::format("no short guard was found that this format can write, and that tells the fatal "
                          "uses of {} from the "
                          "harmless ones",
                          in_quotes(move.action))};
  }
  return combine(by_action);
}

/// For each finding, a remedy or null.
using Cure = std::vector<const Remedy*>;

class Fixer {
 public:
  Fixer(const Problem& problem, const std::vector<Remedies>& remedies, Claims& claims, Budget& budget)
      : problem_(problem), remedies_(remedies), claims_(claims), budget_(budget) {}

  void run() {
    const Cure plan = best_plan();
    for (std::size_t i = 0; i < plan.size(); ++i) {
      Finding& finding = claims_.findings[i];
      if (plan[i] == nullptr) {
        finding.no_fix = remedies_[i].options.empty() ? remedies_[i].obstacle : flaws_[i];
        continue;
      }
      std::vector<std::string> changes;
      for (const Patch& patch : plan[i]->patches) changes.push_back(patch.description);
      finding.fix = fmt::format("{}", fmt::join(changes, "; "));
    }
    for (const SourceFile& source : problem_.world.sources) {
      if (const std::vector<Edit> edits = edits_of(plan, source); !edits.empty())
        claims_.patch = claims_.patch.value_or("") + unified_diff(source, edits);
    }
  }

 private:
  [[nodiscard]] std::vector<Edit> edits_of(const Cure& plan, const SourceFile& source) const {
    std::vector<Edit> edits;
    for (const Remedy* remedy : plan) {
      if (remedy == nullptr) continue;
      for (const Patch& patch : remedy->patches) extend(edits, patch.edits);
    }
    std::erase_if(edits,
                  [&](const Edit& edit) { return &problem_.world.sources[edit.span.file] != &source; });
    return edits;
  }

  /// First all findings at once. Failing that, as many as can be mended without touching a harmless move.
  Cure best_plan() {
    const std::size_t findings = remedies_.size();
    flaws_.assign(findings,
                  "each guard that was found forbids harmless moves too, and can be checked only once the "
                  "other findings are mended");
    std::size_t ranks = 0;
    for (const Remedies& one : remedies_) ranks = std::max(ranks, one.options.size());
    if (std::ranges::any_of(remedies_, [](const Remedies& one) { return one.options.empty(); })) ranks = 0;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      Cure plan;
      for (const Remedies& one : remedies_)
        plan.push_back(&one.options[std::min(rank, one.options.size() - 1)]);
      const auto flaw = flaw_of(plan);
      if (!flaw) return plan;
      if (rank == 0) flaws_.assign(findings, (findings > 1 ? "with the other fixes, " : "") + *flaw);
    }
    Cure plan(findings);
    for (std::size_t i = 0; i < findings && findings > 1; ++i) {
      if (remedies_[i].options.empty() || !remedies_[i].options.front().is_exact) continue;
      plan[i] = &remedies_[i].options.front();
      const auto flaw =
          checks_ < kMostChecks ? flaw_of(plan) : "mend the earlier findings first, and check again";
      if (!flaw) continue;
      plan[i] = nullptr;
      flaws_[i] = *flaw;
    }
    return plan;
  }

  std::optional<std::string> flaw_of(const Cure& plan) {
    const Report after = check(plan);
    if (after.verdict == Verdict::invalid) return "the guard that was found cannot be written here";
    if (!after.win_path) return "forbidding the fatal moves leaves the world unwinnable";
    std::vector<std::string> cut_off;
    for (const std::string& room : after.unreachable_rooms.value()) {
      if (!std::ranges::binary_search(*claims_.unreachable_rooms, room)) cut_off.push_back(in_quotes(room));
    }
    if (!cut_off.empty()) {
      return fmt::format("forbidding the fatal moves cuts off {}; give the player a way back instead",
                         some_of(cut_off, kMostRoomsCutOff));
    }
    std::set<ActionId> may_stay;
    for (std::size_t i = 0; i < plan.size(); ++i) {
      for (const Finding::Fatal& move : claims_.findings[i].fatal) {
        if (plan[i] == nullptr) may_stay.insert(move.action_id);
      }
    }
    for (const Finding& finding : after.findings) {
      for (const Finding::Fatal& move : finding.fatal) {
        if (may_stay.contains(move.action_id)) continue;
        return "the guard that was found forbids harmless moves too, and then " + in_quotes(move.action) +
               " strands the player";
      }
    }
    return std::nullopt;
  }

  Report check(const Cure& plan) {
    ++checks_;
    budget_.require();
    const Request& asked = problem_.request;
    Request request{asked.world, {},         asked.format, asked.requirement,
                    asked.win,   asked.lose, asked.bound,  asked.player_input};
    request.search_as(asked);
    request.limits.allows_grace = false;
    for (const SourceFile& source : problem_.world.sources)
      request.texts[source.path()] = edited(source, edits_of(plan, source));
    Report after = check_world(request, problem_.workers);
    if (!after.stopped_by && after.verdict == Verdict::inconclusive)
      throw std::logic_error("the second check of a fix went wrong");
    if (!after.stopped_by) return after;
    if (!budget_.exhausted()) budget_.stop(stop_named(*after.stopped_by));
    throw OutOfBudget{};
  }

  const Problem& problem_;
  const std::vector<Remedies>& remedies_;
  Claims& claims_;
  Budget& budget_;
  std::vector<std::string> flaws_;
  std::size_t checks_ = 0;
};

}  // namespace

bool wants_fixes(const Request& request, const World& world, Claims& claims) {
  if (request.fixes == Fixes::never || claims.findings.empty() || world.sources.empty()) return false;
  // A parser game is seldom counted, so there it goes by the reduced world.
  const bool is_small = claims.counts.states
                            ? *claims.counts.states <= kMostStatesUnasked
                            : world.front_end && claims.profile.seen.states <= kCountableStates;
  const char* excuse = nullptr;
  if (!is_small && request.fixes == Fixes::if_small)
    excuse = "in a world this large, only --fix looks for one";
  if (request.after) excuse = "a fix must hold from the start, so none is looked for with --after";
  if (excuse == nullptr) return true;
  for (Finding& finding : claims.findings) finding.no_fix = excuse;
  return false;
}

std::vector<Remedies> remedies_for(const World& world, const Claims& claims, StateSpace& space) {
  const std::unique_ptr<Patcher> patcher = patcher_for(world);
  std::vector<Remedies> remedies;
  for (const Finding& finding : claims.findings) {
    remedies.push_back(remedies_of(world, finding, space, *patcher, !claims.reductions.empty()));
  }
  return remedies;
}

void try_remedies(const Problem& problem, const std::vector<Remedies>& remedies, Claims& claims,
                  Budget& budget) {
  Fixer(problem, remedies, claims, budget).run();
}

}  // namespace clew
