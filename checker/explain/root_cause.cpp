#include "checker/explain/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/phrasing.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostInRootCause = 8;

class RootCauseSearch {
 public:
  RootCauseSearch(const World& world, ValueSets reached, const EverHolds& ever_holds)
      : world_(world), needs_(world, std::move(reached)), ever_holds_(ever_holds) {}

  Finding run() && {
    if (const Ending* over = ending_of(world_, world_.start)) {
      conclude(fmt::format("the game is already lost: {}", phrase(world_, over->when)), over->source);
      return std::move(finding_);
    }
    const Ending& win = *std::ranges::find(world_.endings, true, &Ending::won);
    if (!win.why_never.empty()) {
      conclude(fmt::format("the win {} can never happen: {}", in_quotes(win.id), win.why_never), win.source);
      return std::move(finding_);
    }
    const std::vector<Test> unmet = needs_.unmet(win.when);
    if (unmet.empty()) {
      conclude(fmt::format("the win needs that {}, which is never so before another ending",
                           phrase(world_, win.when)),
               win.source);
      return std::move(finding_);
    }
    note(fmt::format("the win needs that {}", phrase(world_, unmet.front())), win.source);
    for (std::optional<Test> need = unmet.front(); need;) need = follow(*need);
    return std::move(finding_);
  }

 private:
  void note(std::string text, Span at) { finding_.why.push_back({std::move(text), world_.locate(at)}); }

  void conclude(std::string cause, Span at) {
    finding_.cause = cause;
    note(std::move(cause), at);
  }

  /// Takes one step back. Returns the next need, or nothing at the root.
  std::optional<Test> follow(const Test& need) {
    const auto [ways, upstream] = needs_.approach(need);
    if (ways.empty()) {
      dead_end(need, upstream);
      return std::nullopt;
    }
    const Way& way = ways.front();
    if (const auto [entry, is_new] = positions_.try_emplace(way.option, chain_.size()); !is_new) {
      close_circle(entry->second);
      return std::nullopt;
    }
    chain_.push_back(way);
    std::vector<Test> unmet = needs_.unmet(way);
    Condition all = joined(way.action->offered, way.option->when);
    if (way.step->kind == Step::Kind::copy && !need.negated) {
      Test source{.variable = way.step->from, .values = need.values, .source = way.step->source};
      std::erase_if(source.values,
                    [&](Value value) { return value >= world_.domain(source.variable).size(); });
      if (!source.values.empty()) all.push_back(source);
      if (!source.values.empty() && !may_hold(source, needs_.can_be())) unmet.push_back(std::move(source));
    }
    if (unmet.empty()) {
      never_together(way, need, std::move(all));
      return std::nullopt;
    }
    const std::string others =
        ways.size() > 1 ? fmt::format(" (one of {} ways, all blocked)", ways.size()) : "";
    note(fmt::format("that takes {}{}, which needs that {}", needs_.name(way), others,
                     phrase(world_, unmet.front())),
         unmet.front().source);
    return unmet.front();
  }

  void dead_end(const Test& need, const std::vector<Value>& upstream) {
    const Variable& variable = world_.variables[need.variable];
    std::string root = fmt::format("nothing ever brings it about that {}", phrase(world_, need));
    if (variable.role == Role::flag && !need.negated) {
      root = fmt::format("nothing ever {} the flag {}",
                         need.values == std::vector<Value>{1} ? "sets" : "clears", in_quotes(variable.name));
    } else if (variable.role == Role::room && !need.negated && need.values.size() == 1) {
      const Domain& rooms = world_.domain(need.variable);
      const std::string nor = upstream.empty() ? ""
                              : upstream.size() == 1
                                  ? fmt::format(", or to {},", rooms[upstream[0]].name)
                                  : fmt::format(", or to the {} rooms on the way to it from {},",
                                                upstream.size(), rooms[upstream.back()].name);
      root = fmt::format("nothing leads to {}{} from any room that can be reached",
                         rooms[need.values[0]].name, nor);
    }
    Span at = variable.is_thing() ? variable.source : need.source;
    for (const OrphanStep& orphan : world_.orphans) {
      const Step& step = orphan.step;
      if (step.variable != need.variable ||
          std::ranges::binary_search(need.values, step.value) == need.negated) {
        continue;
      }
      root = fmt::format(
          "{} would bring it about that {}, but it never fires, since only an exit into its room sets it off",
          world_.features[orphan.owner].description, phrase(world_, need));
      at = step.source;
    }
    note(root, at);
    finding_.cause = chain_.empty()
                         ? "the win can never happen: " + root
                         : fmt::format("{} can never happen: {}", needs_.name(chain_.back()), root);
  }

  // Each need can be met, so it is a few of them at once that cannot.
  void never_together(const Way& way, const Test& need, Condition all) {
    if (ever_holds_(all)) {
      return conclude(fmt::format("{} can happen, but it is never so afterwards that {}", needs_.name(way),
                                  phrase(world_, need)),
                      way.step->source);
    }
    for (std::size_t i = 0; i < all.size();) {
      if (Condition fewer = without_test(all, i); ever_holds_(fewer)) {
        ++i;
      } else {
        all = std::move(fewer);
      }
    }
    const char* const never =
        all.size() > 1 ? "and these are never so together" : "which is so only once the game is over";
    conclude(fmt::format("{} can never happen: it needs that {}, {}", needs_.name(way), phrase(world_, all),
                         never),
             way.action->source);
    for (const Test& test : all) note_what_undoes(test);
    if (const std::size_t most = chain_.size() + kMostInRootCause + 1; finding_.why.size() > most + 1) {
      const std::size_t rest = finding_.why.size() - most;
      finding_.why.resize(most);
      finding_.why.push_back({fmt::format("and {} more such moves", with_commas(rest)), {}});
    }
  }

  // The usual reason: one of the needs is spent, or shut out, in getting another.
  void note_what_undoes(const Test& need) {
    if (need.same_as) return;
    for (const Way& way : needs_.ways_to(need)) {
      for (const Outcome& outcome : way.option->outcomes) {
        std::vector<std::string> costs;
        for (const Step& step : outcome.steps) {
          if (step.kind == Step::Kind::set && step.variable != need.variable) {
            costs.push_back(phrase(world_, step.variable, {step.value}));
          }
        }
        for (const Test& test : way.option->when) {
          costs.insert(costs.begin(), "it needs that " + phrase(world_, test));
        }
        if (costs.empty()) continue;
        note(fmt::format("{} brings it about that {}, but {}", needs_.name(way), phrase(world_, need),
                         listed(costs)),
             way.step->source);
      }
    }
  }

  void close_circle(std::size_t first) {
    note(fmt::format("that takes {} again, so the circle is closed", needs_.name(chain_[first])),
         chain_[first].action->source);
    // Start with a lock that the player can walk up to.
    std::vector<Way> circle(chain_.begin() + static_cast<std::ptrdiff_t>(first), chain_.end());
    const auto at_hand = std::ranges::find_if(
        circle, [&](const Way& way) { return may_hold(way.action->offered, needs_.can_be()); });
    if (at_hand != circle.end()) std::rotate(circle.begin(), at_hand, circle.end());
    std::vector<std::string> names;
    for (const Way& way : circle) {
      finding_.circle.push_back(way.action->label);
      names.push_back(needs_.name(way));
    }
    std::rotate(names.begin(), names.begin() + 1, names.end());
    if (const std::size_t count = names.size(); count > kMostInRootCause) {
      names.erase(names.begin() + kMostInRootCause - 1, names.end() - 1);
      names[kMostInRootCause - 2] =
          fmt::format("a chain of {} more", with_commas(count - kMostInRootCause + 1));
    }
    if (names.size() == 1) names.insert(names.begin(), "itself");
    const std::string locked = names.back();
    if (circle.size() == 1) names.pop_back();
    finding_.cause = fmt::format("{} can never happen, because of a circle of locks: it needs {}", locked,
                                 fmt::join(names, ", which needs "));
  }

  const World& world_;
  Needs needs_;
  const EverHolds& ever_holds_;
  std::vector<Way> chain_;
  std::map<const Case*, std::size_t> positions_;
  Finding finding_;
};

}  // namespace

Finding root_cause(const World& world, ValueSets reached, const EverHolds& ever_holds) {
  return RootCauseSearch(world, std::move(reached), ever_holds).run();
}

std::size_t first_hopeless_move(const Opening& opening,
                                const std::function<bool(const State&)>& is_hopeless) {
  // From the end, since `undo` and `restart` may have taken an earlier one back.
  std::size_t position = opening.moves->size();
  while (position > 0 && is_hopeless((*opening.moves)[position - 1].after)) --position;
  return position;
}

void blame_move(const Problem& problem, std::size_t position, Finding& root) {
  root.cause.insert(0, "from here on, ");
  if (position == problem.opening.moves->size()) return;
  const Precedent& move = (*problem.opening.moves)[position];
  root.why.insert(root.why.begin(),
                  {"the win was out of reach by the time of the move " + in_quotes(move.label),
                   problem.request.after->locate(move.line)});
}

}  // namespace clew
