#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_set>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/compile/naming.hpp"
#include "worlds/formats/halfstreet/game.hpp"

namespace clew::halfstreet {
namespace {

void sign(const Condition& condition, std::string& signature) {
  std::set<std::string> tests;
  for (const Test& test : condition)
    tests.insert(fmt::format("{}={}", index_of(test.variable), fmt::join(test.values, ",")));
  signature += fmt::format("({})", fmt::join(tests, " "));
}

/// The same for two lists of cases that differ only in narration and source.
std::string signature_of(const Condition& offered, const Cases& cases) {
  std::string signature;
  sign(offered, signature);
  for (const Case& option : cases) {
    sign(option.when, signature += ';');
    for (const Step& step : option.outcomes.front().steps) {
      if (step.kind == Step::Kind::say) continue;
      sign(step.when,
           signature += fmt::format(" {}:{}{:+}", index_of(step.variable), step.value, step.amount));
    }
  }
  return signature;
}

Cases without_idle_tail(Cases cases) {
  while (!cases.empty() && !has_effect(cases.back())) cases.pop_back();
  return cases;
}

void add_assumptions(const Naming& naming, World& world, DiagnosticLog& log) {
  std::vector<std::string> nouns;
  for (const Name& noun : naming.doubtful) {
    nouns.push_back(in_quotes(noun.id));
    log.warn(noun.at, "shared-name",
             fmt::format("{} shares a name, so clew must assume how it is told apart", in_quotes(noun.id)),
             "give it only names of its own");
  }
  if (!nouns.empty()) {
    world.assumptions.push_back(
        fmt::format("a question \"Which ...?\" about {} is answered at once, and no line relies on the order "
                    "of dropped or held things with one name; a player may have moves that clew lacks",
                    some_of(nouns, 5)));
  }
  if (!naming.capturable.empty()) {
    world.assumptions.push_back(
        fmt::format("no question \"Which ...?\" is left open, to take the word for {} as its answer",
                    listed(naming.capturable, "or")));
  }
}

class ActionMaker {
 public:
  ActionMaker(const Layout& layout, const Naming& naming, World& world, const DiagnosticLog& limits)
      : layout_(layout),
        vault_(layout.vault),
        naming_(naming),
        rules_(layout, &limits),
        world_(world),
        limits_(limits) {
    for (std::size_t direction = 0; direction < kDirections.size(); ++direction)
      directions_.push_back(naming.wording(direction));
    for (std::size_t index = 0; index < vault_.encounters.size(); ++index) {
      for (const Transition* one : vault_.encounters[index].transitions())
        takers_[one->verb.id][one->target ? one->target->id : ""].insert(index);
    }
  }

  ParserMemory run() && {
    add_rooms_and_items();
    for (Value room = 0; room < vault_.rooms.size(); ++room) add_exits(room);
    for (std::size_t encounter = 0; encounter < vault_.encounters.size(); ++encounter)
      add_encounter(encounter);
    for (const Recipe& recipe : vault_.recipes) {
      if (recipe.verbs.contains("use") || !recipe.maze)
        recipe_features_[&recipe] =
            add_feature(Feature::Kind::verb, recipe.name, "the action " + in_quotes(recipe.name.id), {},
                        "no line that can be typed selects it");
    }
    for (const Command& command : ordinary_commands()) add_ordinary(command);
    if (memory_.question) clear_question_on_other_lines();
    return std::move(memory_);
  }

 private:
  /// A command at one place in the rules.
  struct Draft {
    Command command;
    Condition offered;
    Cases blockers;  ///< Where an encounter consumes it.
    Cases cases;
    std::optional<VariableId> object;
  };

  // Rooms come first among the features, so that a room's value is its feature's id.
  void add_rooms_and_items() {
    for (Value room = 0; room < vault_.rooms.size() && !vault_.rooms[room].is_phantom; ++room) {
      const Name& name = vault_.rooms[room].name;
      world_.features.add(room_feature(layout_.room, room, name.id, name.at));
    }
    for (std::size_t item = 0; item < vault_.items.size(); ++item) {
      const Name& name = vault_.items[item].name;
      if (layout_.items[item].starts_held) continue;
      const std::set<Value>& homes = layout_.items[item].homes;
      Either ways;
      for (const Value home : homes) ways.push_back({equals(layout_.room, home, name.at)});
      add_feature(Feature::Kind::thing, name, "the item " + in_quotes(name.id), features_of(homes),
                  "no room lists it, and the player does not start with it", std::move(ways));
    }
  }

  void add_exits(Value room) {
    limits_.heed_limits();
    for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
      const std::optional<Exit>& exit = vault_.rooms[room].exits.at(direction);
      const Span at = exit ? exit->to.at : vault_.rooms[room].name.at;
      Action action{
          .offered = {equals(layout_.room, room, at)}, .cases = rules_.move(room, direction), .source = at};
      if (std::ranges::none_of(action.cases, has_effect)) continue;
      const std::optional<std::string>& line = directions_[direction];
      if (exit) {
        const Name name{kDirections.at(direction), at};
        const FeatureId feature =
            add_feature(Feature::Kind::exit, name,
                        fmt::format("the exit '{}' of {}", name.id, in_quotes(vault_.rooms[room].name.id)),
                        {static_cast<FeatureId>(room)}, "no word of parser.md gives that direction");
        for (Case& option : action.cases) {
          const bool is_refusal = option.outcomes.front().steps.front().kind == Step::Kind::say;
          if (!line || is_refusal || !option.detour.empty()) continue;
          world_.features[feature].ways.push_back(joined(action.offered, option.when));
          option.shows = {feature};
        }
      }
      if (!line) continue;
      action.label = *line;
      world_.actions.add(std::move(action));
    }
  }

  FeatureId add_feature(Feature::Kind kind, const Name& name, std::string description,
                        const std::vector<FeatureId>& needs, const char* why_wayless, Either ways = {}) {
    return world_.features.add(
        {kind, name.id, std::move(description), std::move(ways), needs, name.at, false, why_wayless});
  }

  template <class Rooms>
  static std::vector<FeatureId> features_of(const Rooms& rooms) {
    std::vector<FeatureId> features;
    for (const Value room : rooms) features.push_back(static_cast<FeatureId>(room));
    return features;
  }

  [[nodiscard]] std::string preposition_for(const std::string& verb) const {
    const std::vector<std::string>& words = vault_.grammar.prepositions;
    const char* const usual = verb == "use" ? "on" : "with";
    const auto splits_a_line = [&](const std::string& word) {
      return word.find(' ') == std::string::npos && !word.empty();
    };
    const auto other = std::ranges::find_if(words, splits_a_line);
    return contains(words, usual) || other == words.end() ? usual : *other;
  }

  /// Enough to choose every transition that any line can, and to pay for a wrong verb.
  [[nodiscard]] std::vector<Command> encounter_commands(std::size_t encounter, const Phase& phase) const {
    const std::string& id = vault_.encounters[encounter].name.id;
    std::vector<Command> commands;
    for (const std::string& verb : vault_.grammar.bare_verbs) commands.push_back({verb});
    for (const auto& [verb, spellings] : vault_.grammar.verbs) {
      std::vector<std::string> targets;
      std::vector<std::string> required;
      std::set<std::string> known_targets;
      std::set<std::string> known_items;
      bool takes_any = false;
      for (const Transition& one : phase.transitions) {
        if (one.verb.id != verb) continue;
        if (one.target && known_targets.insert(one.target->id).second) targets.push_back(one.target->id);
        if (one.item && known_items.insert(one.item->id).second) required.push_back(one.item->id);
        takes_any = takes_any || !one.target;
      }
      targets.push_back(id);
      if (takes_any && it_) extend(targets, naming_.nouns);
      for (const std::string& target : targets) {
        limits_.heed_limits(commands.size() * sizeof(Command));
        commands.push_back({verb, target});
        // A second noun passes over the transitions that require something else. It also names without a
        // question.
        if (required.empty() && !it_) continue;
        for (const std::string& instrument : joined(required, {target, id}))
          commands.push_back({verb, target, preposition_for(verb), instrument});
      }
    }
    std::ranges::stable_sort(commands, {}, [](const Command& command) { return command.verb == "attack"; });
    return commands;
  }

  void add_encounter(std::size_t index) {
    const Encounter& encounter = vault_.encounters[index];
    const EncounterLayout& layout = layout_.encounters[index];
    const Test here = among(layout_.room, layout.rooms, encounter.name.at);
    const FeatureId met =
        add_feature(Feature::Kind::event, encounter.name, "the encounter " + in_quotes(encounter.name.id),
                    features_of(layout.rooms), "no room names it as its 'encounter'",
                    both(Either{{here}}, {{layout_.active(index, encounter.name.at)}}));
    for (Value phase = 1; phase <= encounter.phases.size(); ++phase) {
      const Phase& written = encounter.phases[phase - 1];
      std::map<const Transition*, FeatureId> features;
      for (const Transition& one : written.transitions) {
        features[&one] = add_feature(
            Feature::Kind::verb, one.verb,
            fmt::format("the transition {} of {}", in_quotes(one.verb.id), in_quotes(encounter.name.id)),
            {met}, "no line that can be typed chooses it");
      }
      for (const Value room : layout.rooms) {
        const Condition offered{equals(layout_.room, room, vault_.rooms[room].encounter->at),
                                equals(layout.phase, phase, written.name.at)};
        bool can_blunder = false;
        for (const Command& command : encounter_commands(index, written)) {
          limits_.heed_limits();
          Offer offer = rules_.offer(command, index, phase);
          // One wrong verb that is always at hand does all that the others do.
          if (can_blunder) offer.wrong_verb.clear();
          if (offer.chosen.empty() && offer.wrong_verb.empty()) continue;
          const std::vector<Wording> wordings = naming_.wordings(command, limits_);
          for (const Offer::Chosen& one : offer.chosen)
            note_ways(features[one.transition], only_where({one.cases.back()}, {offered}), wordings);
          add({command, offered, {}, only_where(offer.cases(), {offered}), layout.phase}, wordings);
          const auto is_at_hand = [&](const Wording& one) { return ways_of(one).covers(offered); };
          if (offer.chosen.empty() && !it_ && command.verb != "attack" && command.instrument.empty())
            can_blunder = can_blunder || std::ranges::any_of(wordings, is_at_hand);
        }
      }
    }
  }

  void note_ways(FeatureId id, const Cases& cases, const std::vector<Wording>& wordings) {
    Ways& known = noted_ways_.try_emplace(id, layout_.room, Either(), &limits_).first->second;
    Either conditions;
    for (const Case& option : cases) conditions.push_back(option.when);
    for (const Wording& wording : wordings) {
      for (Condition& when : ways_of(wording).joined_to(conditions)) {
        if (known.covers(when)) continue;
        known.add(when);
        world_.features[id].ways.push_back(std::move(when));
      }
    }
  }

  [[nodiscard]] Ways ways_of(const Wording& wording) const { return {layout_.room, wording.when, &limits_}; }

  /// In order, the encounters that may consume `command`.
  [[nodiscard]] std::set<std::size_t> takers_of(const Command& command) const {
    std::set<std::size_t> found;
    for (std::size_t index = 0; command.target.empty() && index < vault_.encounters.size(); ++index)
      found.insert(index);
    if (const auto named = vault_.encounters.find(command.target)) found.insert(*named);
    const auto targets = takers_.find(command.verb);
    if (targets == takers_.end()) return found;
    for (const std::string& target : {command.target, std::string()}) {
      if (const auto takers = targets->second.find(target); takers != targets->second.end())
        found.insert(takers->second.begin(), takers->second.end());
    }
    return found;
  }

  [[nodiscard]] std::vector<Command> ordinary_commands() const {
    std::vector<Command> commands;
    for (const char* verb : {"take", "drop", "light", "extinguish", "drink"}) {
      for (const Item& item : vault_.items) commands.push_back({verb, item.name.id});
    }
    const auto use_together = [&](const std::string& a, const std::string& b) {
      extend(commands, {{"use", a, preposition_for("use"), b}, {"use", b, preposition_for("use"), a}});
    };
    for (const Recipe& recipe : vault_.recipes) {
      const auto nouns = recipe.nouns();
      if (!nouns) continue;
      limits_.heed_limits(commands.size() * sizeof(Command));
      use_together(nouns->first, nouns->second);
      // Any second noun will do, and may get past an encounter that would consume the first.
      const bool may_be_consumed = it_ || takers_.contains("use") || vault_.encounters.find(nouns->first);
      for (std::size_t i = 0; nouns->first == nouns->second && may_be_consumed && i < naming_.nouns.size();
           ++i)
        use_together(nouns->first, naming_.nouns[i]);
    }
    for (const Item& item : vault_.items) {
      for (std::size_t i = 0; item.lightable && i < layout_.lighters.size(); ++i) {
        const std::string& lighter = vault_.items[layout_.lighters[i]].name.id;
        commands.push_back({"light", item.name.id, "with", lighter});
        use_together(lighter, item.name.id);
      }
    }
    for (const std::string& verb : vault_.grammar.bare_verbs) commands.push_back({verb});
    if (it_) extend(commands, mere_mentions());
    return commands;
  }

  /// Commands that do nothing but change `it`.
  [[nodiscard]] std::vector<Command> mere_mentions() const {
    std::vector<std::string> verbs;
    for (const auto& [verb, spellings] : vault_.grammar.verbs) verbs.push_back(verb);
    const auto is_idle = [&](const std::string& verb) {
      return !is_among(verb, {"take", "drop", "light", "extinguish", "drink", "use", "attack", "go"}) &&
             !takers_.contains(verb) && std::ranges::any_of(naming_.nouns, [&](const std::string& noun) {
               return !naming_.wordings({verb, noun}, limits_).empty();
             });
    };
    if (contains(verbs, "examine") && is_idle("examine")) verbs = {"examine"};
    if (const auto idle = std::ranges::find_if(verbs, is_idle); idle != verbs.end()) verbs = {*idle};
    std::vector<Command> commands;
    for (const std::string& verb : verbs) {
      for (const std::string& noun : naming_.nouns)
        extend(commands, {{verb, noun}, {verb, noun, preposition_for(verb), noun}});
    }
    return commands;
  }

  void add_ordinary(const Command& command) {
    limits_.heed_limits();
    Draft draft{.command = command, .cases = rules_.ordinary(command)};
    if (!it_ && std::ranges::none_of(draft.cases, has_effect)) return;
    if (const auto item = vault_.items.find(command.target)) draft.object = layout_.items[*item].hand;
    for (const std::size_t index : takers_of(command)) {
      const EncounterLayout& layout = layout_.encounters[index];
      const Span at = vault_.encounters[index].name.at;
      for (Value phase = 1; phase < layout.phases.names().size(); ++phase) {
        limits_.heed_limits();
        const Either here{{among(layout_.room, layout.rooms, at), equals(layout.phase, phase, at)}};
        for (Condition& when : both(here, rules_.offer(command, index, phase).consumed))
          draft.blockers.push_back(certain(std::move(when), {}, at));
      }
    }
    const std::vector<Wording> wordings = naming_.wordings(command, limits_);
    if (const auto feature = recipe_features_.find(rules_.recipe_for(command));
        feature != recipe_features_.end())
      note_ways(feature->second, without_idle_tail(draft.cases), wordings);
    add(std::move(draft), wordings);
  }

  void add(Draft draft, const std::vector<Wording>& wordings) {
    const Command& command = draft.command;
    for (Case& option : draft.cases) {
      if (it_ && !command.target.empty())
        option.outcomes.front().steps.push_back(
            assign(*it_, naming_.it.value_of(command.target), vault_.grammar.source));
    }
    const auto first = std::ranges::find_if(draft.cases, has_effect);
    if (first == draft.cases.end()) return;
    const Span at = first->source.length > 0 ? first->source : vault_.grammar.source;
    std::optional<Value> confirmation;
    for (Wording wording : wordings) {
      const bool is_attack = command.verb == "attack" && !command.target.empty();
      const Cases reached = without_idle_tail(ways_of(wording).narrow(draft.cases));
      const std::string lines = fmt::format("{}{}", is_attack, wording.answer.empty());
      if (reached.empty() ||
          !known_.insert(lines + signature_of(draft.offered, joined(draft.blockers, reached))).second)
        continue;
      // The line draws a question, and the next one goes on from there.
      const auto ask = [&](Value question) {
        const Case asking = certain(draft.offered, {assign(*memory_.question, question, at)}, at);
        emit(draft, wording.line, only_where({asking}, wording.when), at);
      };
      const bool is_asked = !wording.answer.empty();
      if (is_asked) {
        const Value asked = new_question(wording.line);
        ask(asked);
        wording = {wording.answer, {{equals(*memory_.question, asked, at)}}};
      }
      if (is_attack) {
        if (!confirmation) confirmation = new_question(wording.line);
        ask(*confirmation);
      } else {
        emit(draft, wording.line, joined(draft.blockers, ways_of(wording).narrow(draft.cases)), at)
            .is_answer = is_asked;
      }
    }
    if (!confirmation) return;
    memory_.attacks.push_back({*confirmation, command, draft.offered});
    draft.offered.push_back(equals(*memory_.question, *confirmation, at));
    emit(draft, "yes", joined(draft.blockers, draft.cases), at).is_answer = true;
  }

  Action& emit(const Draft& draft, const std::string& label, Cases cases, Span at) {
    for (Case& option : cases)
      std::erase_if(option.when, [&](const Test& test) { return implies(draft.offered, {test}); });
    return world_.actions.emplace_back(Action{.label = label,
                                              .offered = draft.offered,
                                              .cases = without_idle_tail(std::move(cases)),
                                              .object = draft.object,
                                              .source = at});
  }

  Value new_question(const std::string& line) {
    if (!memory_.question) {
      memory_.question =
          add_variable(world_, {"question", "the game", Role::choice, {}, vault_.grammar.source},
                       Domain{{"none", "asking nothing"}});
    }
    Domain& domain = world_.domains[world_.variables[*memory_.question].domain];
    domain.push_back({std::to_string(domain.size()), "asking about " + in_quotes(line)});
    return static_cast<Value>(domain.size() - 1);
  }

  void clear_question_on_other_lines() {
    for (Action& action : world_.actions) {
      for (Case& option : action.cases) {
        Steps& steps = option.outcomes.front().steps;
        if (!has_effect(option) ||
            (steps.back().kind != Step::Kind::say && steps.back().variable == memory_.question))
          continue;
        steps.emplace_back(assign(*memory_.question, 0, option.source)).is_incidental = true;
      }
    }
  }

  const Layout& layout_;
  const Vault& vault_;
  const Naming& naming_;
  std::optional<VariableId> it_ = naming_.it.variable;
  Rules rules_;
  World& world_;
  const DiagnosticLog& limits_;
  std::vector<std::optional<std::string>> directions_;  ///< The line for each.
  /// The encounters that have a transition for a verb and a target, which is empty for any.
  std::map<std::string, std::map<std::string, std::set<std::size_t>>> takers_;
  std::map<FeatureId, Ways> noted_ways_;
  ParserMemory memory_{naming_.it};
  std::unordered_set<std::string> known_;
  std::map<const Recipe*, FeatureId> recipe_features_;
};

}  // namespace

ParserMemory add_actions(const Layout& layout, World& world, DiagnosticLog& log) {
  const Naming naming(layout, world, log);
  ParserMemory memory = ActionMaker(layout, naming, world, log).run();
  add_assumptions(naming, world, log);
  return memory;
}

}  // namespace clew::halfstreet
