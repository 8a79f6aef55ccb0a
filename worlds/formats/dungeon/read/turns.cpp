// The turn structure, written out as one round.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"
#include "worlds/source/words.hpp"

namespace clew::dungeon {
namespace {

constexpr std::size_t kLongestRound = 64;
constexpr int kMostRepeats = 10;

struct ListedStep {
  TurnStep step;
  bool is_dungeon_turn = false;  ///< It stands for the steps of one.
  int count = 1;
  int only_on = 0;  ///< One Dungeon turn of the round, from 1; or 0 for all.
};

struct StepList {
  std::vector<ListedStep> steps;  ///< Without the notes.
  bool is_whole = true;
};

ListedStep step_doing(std::string_view action, Named named) {
  // In the order of TurnStep::Kind. Any other has only effects.
  const auto kind = position_in(split("party-turn focus-roll lair-roll reveal cast attack", ' '), action);
  return {.step = {std::move(named), kind ? static_cast<TurnStep::Kind>(*kind) : TurnStep::Kind::effects},
          .is_dungeon_turn = action == "dungeon-turn"};
}

void load_step(Loader& loader, Field object, bool is_of_round, StepList& list) {
  Named named = object.identified();
  const Field action = object.option("action");
  const Field effects = object.option("effects");
  const auto known =
      is_of_round
          ? action.choice({"party-turn", "dungeon-turn", "focus-roll", "lair-roll", "effects", "note"},
                          "bad-step")
          : action.choice({"reveal", "cast", "attack", "focus-roll", "lair-roll", "effects", "note"},
                          "bad-step");
  const bool is_readable = object && (!action || known);
  list.is_whole = list.is_whole && is_readable;
  const std::string_view doing = known ? std::string_view(action->text) : effects ? "effects" : "note";
  if (effects && doing != "effects") {
    effects.error("bad-step", "only a step whose action is 'effects' may have effects",
                  "give them a step of their own");
  }

  ListedStep listed = step_doing(doing, std::move(named));
  listed.step.rules = {object.may("text").prose_or_blank(), loader.effects(effects), listed.step.source};
  listed.step.only_if = loader.requisites(object.option("if"));
  listed.count = object.option("count").number(0, kMostRepeats).value_or(1);
  const Field only_on = object.option("only_on");
  if (const auto turn = only_on.choice({"first-dungeon-turn", "second-dungeon-turn"})) {
    listed.only_on = static_cast<int>(*turn) + 1;
    if (is_of_round) only_on.error("bad-step", "'only_on' is for the steps of a Dungeon turn");
  }
  if (is_readable && doing != "note") list.steps.push_back(std::move(listed));
}

StepList load_steps(Loader& loader, Field node, bool is_of_round) {
  if (!node.list()) return {.is_whole = false};
  StepList list;
  for (const Field entry : node.children()) {
    if (!entry.is(Node::Kind::string)) load_step(loader, entry.object(), is_of_round, list);
  }
  if (node->children.empty()) {
    node.error("bad-step", in_quotes(node->key) + " has no steps");
    list.is_whole = false;
  }
  if (!list.is_whole || !list.steps.empty()) return list;

  const std::vector<std::string> usual =
      split(is_of_round ? "focus-roll party-turn dungeon-turn party-turn dungeon-turn lair-roll"
                        : "reveal cast attack",
            ' ');
  node.warn("assumed", fmt::format("no step of {} has an 'action', so clew assumes: {}", in_quotes(node->key),
                                   fmt::join(usual, ", ")));
  for (const std::string& action : usual) {
    list.steps.push_back(step_doing(action, {action, action, node->span}));
    list.steps.back().step.rules.source = node->span;
    if (action == "attack") list.steps.back().only_on = 2;
  }
  return list;
}

std::size_t bytes_of(const Requisites& requisites) {
  std::size_t bytes = 0;
  for (const Requisite& one : requisites) bytes += kBytesOfAPart + one.marks.size() * sizeof(Value);
  return bytes;
}

void add_to_round(Loader& loader, const TurnStep& step) {
  std::size_t bytes = step.id.size() + step.name.size() + bytes_of(step.only_if) + step.rules.text.size();
  for (const Effect& effect : step.rules.effects) bytes += kBytesOfAPart + bytes_of(effect.only_if);
  loader.size.add(bytes, step.source);
  loader.scenario.round.push_back(step);
}

void add_dungeon_turn(Loader& loader, const ListedStep& whole, int number, const StepList& parts) {
  for (const ListedStep& part : parts.steps) {
    if (loader.scenario.round.size() > kLongestRound) return;
    if (part.count == 0 || (part.only_on != 0 && part.only_on != number)) continue;
    TurnStep step = part.step;
    step.dungeon_turn = number;
    for (const Requisite& requisite : whole.step.only_if) add_requisite(step.only_if, requisite);
    for (int i = 0; i < part.count; ++i) add_to_round(loader, step);
  }
}

}  // namespace

void Loader::load_turns(Field turns) {
  const Field round_node = turns.need("round");
  const StepList outline = load_steps(*this, round_node, true);
  const StepList dungeon_turn = load_steps(*this, turns.need("dungeon_turn"), false);
  const std::vector<TurnStep>& round = scenario.round;
  int dungeon_turns = 0;
  for (const ListedStep& listed : outline.steps) {
    for (int i = 0; i < listed.count && round.size() <= kLongestRound; ++i) {
      if (listed.is_dungeon_turn) add_dungeon_turn(*this, listed, ++dungeon_turns, dungeon_turn);
      if (!listed.is_dungeon_turn) add_to_round(*this, listed.step);
    }
  }
  const auto party_turns =
      static_cast<std::size_t>(std::ranges::count(round, TurnStep::Kind::party_turn, &TurnStep::kind));
  if (round.size() > kLongestRound) {
    round_node.error("out-of-range",
                     fmt::format("written out, a round has more than {} steps", kLongestRound));
  } else if (outline.is_whole && party_turns == 0) {
    round_node.error("bad-step", "the Party never has a turn", "add a step whose action is 'party-turn'");
  }
  invariants.push_back(
      {"round",
       fmt::format("{}, with {} and {}", counted(round.size(), "step"), counted(party_turns, "Party turn"),
                   counted(static_cast<std::size_t>(dungeon_turns), "Dungeon turn"))});
}

}  // namespace clew::dungeon
