#include "checker/explain/ruins.hpp"

#include <algorithm>
#include <set>

#include "checker/explain/findings.hpp"
#include "engine/transform/lifting.hpp"
#include "engine/transform/slicing.hpp"

namespace clew {

void list_ruins(const Brief& brief, StateSpace& solution, Budget& budget, Report& report) {
  solution.find_stuck(Requirement::win);
  std::vector<Finding> ruins;
  const bool is_whole =
      !solution.stuck_depth() ||
      find_mistakes(brief.world, solution, CauseFinder(brief.world, Requirement::win, budget),
                    brief.request.most_causes_of_an_action, budget, ruins);

  std::set<ActionId> stranding;
  for (const Finding& finding : report.findings) {
    for (const Finding::Fatal& move : finding.fatal) stranding.insert(move.action_id);
  }
  std::erase_if(ruins, [&](const Finding& ruin) {
    return std::ranges::all_of(
        ruin.fatal, [&](const Finding::Fatal& move) { return stranding.contains(move.action_id); });
  });
  for (Finding& ruin : ruins) {
    if (brief.unsliced != nullptr) require_real(*brief.unsliced, brief.world, ruin.choices);
    if (brief.request.narrate) narrate(brief.world, ruin);
  }
  report.ruins = std::move(ruins);
  if (!is_whole) throw OutOfBudget{};
}

}  // namespace clew
