// The turn structure, written out as one round.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loading.hpp"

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
  using Kind = TurnStep::Kind;
  static const std::map<std::string_view, Kind> kKinds{{"party-turn", Kind::party_turn},
                                                       {"focus-roll", Kind::focus_roll},
                                                       {"lair-roll", Kind::lair_roll},
                                                       {"reveal", Kind::reveal},
                                                       {"cast", Kind::cast},
                                                       {"attack", Kind::attack}};
  const auto kind = kKinds.find(action);
  return {.step = {std::move(named), kind != kKinds.end() ? kind->second : Kind::effects},
          .is_dungeon_turn = action == "dungeon-turn"};
}

void load_step(Loading& loading, const Node* object, bool is_of_round, StepList& list) {
  Form& form = loading.form;
  Named named = form.identified(object);
  const Node* action = form.option(object, "action");
  const Node* effects = form.option(object, "effects");
  const auto known =
      is_of_round
          ? form.choice(action, {"party-turn", "dungeon-turn", "focus-roll", "lair-roll", "effects", "note"},
                        "bad-step")
          : form.choice(action, {"reveal", "cast", "attack", "focus-roll", "lair-roll", "effects", "note"},
                        "bad-step");
  const bool is_readable = object != nullptr && (action == nullptr || known);
  list.is_whole = list.is_whole && is_readable;
  const std::string_view doing = known                ? std::string_view(action->text)
                                 : effects != nullptr ? "effects"
                                                      : "note";
  if (effects != nullptr && doing != "effects") {
    form.error(*effects, "bad-step", "only a step whose action is 'effects' may have effects",
               "give them a step of their own");
  }

  ListedStep listed = step_doing(doing, std::move(named));
  listed.step.rules = {form.prose_or_blank(form.may(object, "text")).value_or(""),
                       load_effects(loading, effects), listed.step.source};
  listed.step.only_if = load_requisites(loading, form.option(object, "if"));
  listed.count = form.number(form.option(object, "count"), 0, kMostRepeats).value_or(1);
  const Node* only_on = form.option(object, "only_on");
  if (const auto turn = form.choice(only_on, {"first-dungeon-turn", "second-dungeon-turn"})) {
    listed.only_on = static_cast<int>(*turn) + 1;
    if (is_of_round) form.error(*only_on, "bad-step", "'only_on' is for the steps of a Dungeon turn");
  }
  if (is_readable && doing != "note") list.steps.push_back(std::move(listed));
}

StepList load_steps(Loading& loading, const Node* node, bool is_of_round) {
  Form& form = loading.form;
  if (form.list(node) == nullptr) return {.is_whole = false};
  StepList list;
  for (const Node& entry : node->children) {
    if (entry.kind != Node::Kind::string) load_step(loading, form.object(&entry), is_of_round, list);
  }
  if (node->children.empty()) {
    form.error(*node, "bad-step", fmt::format("{} has no steps", in_quotes(node->key)));
    list.is_whole = false;
  }
  if (!list.is_whole || !list.steps.empty()) return list;

  const std::vector<std::string> usual =
      split(is_of_round ? "focus-roll party-turn dungeon-turn party-turn dungeon-turn lair-roll"
                        : "reveal cast attack",
            ' ');
  form.warn(*node, "assumed",
            fmt::format("no step of {} has an 'action', so clew assumes: {}", in_quotes(node->key),
                        fmt::join(usual, ", ")));
  for (const std::string& action : usual) {
    list.steps.push_back(step_doing(action, {action, action, node->span}));
    list.steps.back().step.rules.source = node->span;
    if (action == "attack") list.steps.back().only_on = 2;
  }
  return list;
}

void add_to_round(Loading& loading, const TurnStep& step) {
  loading.size.add(step.id.size() + step.name.size() + bytes_of(step.only_if) + bytes_of(step.rules),
                   step.source);
  loading.scenario.round.push_back(step);
}

void add_dungeon_turn(Loading& loading, const ListedStep& whole, int number, const StepList& parts) {
  for (const ListedStep& part : parts.steps) {
    if (loading.scenario.round.size() > kLongestRound) return;
    if (part.count == 0 || (part.only_on != 0 && part.only_on != number)) continue;
    TurnStep step = part.step;
    step.dungeon_turn = number;
    for (const Requisite& requisite : whole.step.only_if) add_requisite(step.only_if, requisite);
    for (int i = 0; i < part.count; ++i) add_to_round(loading, step);
  }
}

}  // namespace

void load_turns(Loading& loading, const Node* turns) {
  Form& form = loading.form;
  const Node* round_node = form.need(turns, "round");
  const StepList outline = load_steps(loading, round_node, true);
  const StepList dungeon_turn = load_steps(loading, form.need(turns, "dungeon_turn"), false);
  const std::vector<TurnStep>& round = loading.scenario.round;
  int dungeon_turns = 0;
  for (const ListedStep& listed : outline.steps) {
    for (int i = 0; i < listed.count && round.size() <= kLongestRound; ++i) {
      if (listed.is_dungeon_turn) add_dungeon_turn(loading, listed, ++dungeon_turns, dungeon_turn);
      if (!listed.is_dungeon_turn) add_to_round(loading, listed.step);
    }
  }
  const auto party_turns =
      static_cast<std::size_t>(std::ranges::count(round, TurnStep::Kind::party_turn, &TurnStep::kind));
  if (round.size() > kLongestRound) {
    form.error(*round_node, "out-of-range",
               fmt::format("written out, a round has more than {} steps", kLongestRound));
  } else if (outline.is_whole && party_turns == 0) {
    form.error(*round_node, "bad-step", "the Party never has a turn",
               "add a step whose action is 'party-turn'");
  }
  loading.invariants.push_back(
      {"round",
       fmt::format("{}, with {} and {}", counted(round.size(), "step"), counted(party_turns, "Party turn"),
                   counted(static_cast<std::size_t>(dungeon_turns), "Dungeon turn"))});
}

}  // namespace clew::dungeon
