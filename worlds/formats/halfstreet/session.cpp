// Play by typed lines. The parser's memory and the order of things are kept here; all else is the model's.

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/game.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::halfstreet {
namespace {

using Ids = std::vector<std::string>;
using Floors = std::vector<std::vector<std::size_t>>;

/// All that `undo` takes back.
struct Position {
  State state;
  std::vector<std::size_t> inventory;
  /// By room: the home items that were never taken, then those that were dropped.
  Floors untouched;
  Floors dropped;
  std::vector<bool> visited;
  std::string it;
  std::optional<Command> confirmation;
  std::string choice_verb;
  Ids candidates;
};

Datum list_of(const Ids& ids) {
  Datum::List list;
  for (const std::string& id : ids) list.push_back({id});
  return {std::move(list)};
}

class TypedSession final : public Session {
 public:
  TypedSession(const Game& game, const World& world)
      : game_(game), vault_(game.vault), layout_(game.layout), rules_(game.layout), world_(world) {
    restart();
  }

  std::vector<std::string> opening() override {
    reply_ = {{vault_.about.title, vault_.about.intro}};
    describe_room(false);
    return reply_.said;
  }

  Reply enter(std::string_view line) override {
    reply_ = {};
    const Sentence sentence = read_sentence(vault_.grammar, line);
    if (sentence.kind == Sentence::Kind::front_end) {
      obey_front_end(sentence.command.verb);
    } else {
      before_ = now_;
      obey(sentence, as_typed(line));
      note_memory();
    }
    return reply_;
  }

  [[nodiscard]] const State& state() const override { return now_.state; }

  [[nodiscard]] Datum snapshot() const override {
    Ids inventory;
    Datum::Object lit;
    Datum::Object uses;
    for (const std::size_t item : now_.inventory) {
      const std::string& id = inventory.emplace_back(vault_.items[item].name.id);
      if (is_lit(item))
        lit.emplace_back(
            id, Datum{number_of(value_of(item, vault_.light.burn)).value_or(vault_.light.max_turns)});
      if (number_of(value_of(item, "uses"))) uses.emplace_back(id, value_of(item, "uses"));
    }
    Datum::Object flags;
    for (const auto& [name, slot] : layout_.flags) {
      if (slot.in(now_.state) != Datum{}) flags.emplace_back(name, slot.in(now_.state));
    }
    Ids here;
    for (const std::size_t item : lying_here()) here.push_back(vault_.items[item].name.id);
    std::ranges::sort(here);
    const Ending* ending = ending_of(world_, now_.state);
    Datum::Object facts{{"room", {vault_.rooms[room()].name.id}},
                        {"inventory", list_of(inventory)},
                        {"flags", {std::move(flags)}},
                        {"ending", ending != nullptr ? Datum{ending->id} : Datum{}},
                        {"resolve", {std::string(kLevels.at(now_.state[layout_.resolve]))}},
                        {"here", list_of(here)}};
    if (!lit.empty()) facts.emplace_back("lit", Datum{std::move(lit)});
    if (!uses.empty()) facts.emplace_back("uses", Datum{std::move(uses)});
    if (const auto encounter = active())
      facts.emplace_back(
          "phase", Datum{std::string(layout_.encounters[*encounter].phases.names()[phase_of(*encounter)])});
    if (!now_.it.empty()) facts.emplace_back("it", Datum{now_.it});
    if (now_.confirmation) facts.emplace_back("confirm", Datum{true});
    if (!now_.candidates.empty()) facts.emplace_back("choose", list_of(now_.candidates));
    return {std::move(facts)};
  }

 private:
  [[nodiscard]] Value room() const { return now_.state[layout_.room]; }
  [[nodiscard]] Value phase_of(std::size_t encounter) const {
    return now_.state[layout_.encounters[encounter].phase];
  }
  [[nodiscard]] std::optional<std::size_t> active() const {
    const auto encounter = layout_.encounter_in[room()];
    return encounter && phase_of(*encounter) != kNoPhase ? encounter : std::nullopt;
  }
  [[nodiscard]] Datum value_of(std::size_t item, std::string_view key) const {
    const Slot* slot = layout_.items[item].key(key);
    return slot != nullptr ? slot->in(now_.state) : Datum{};
  }

  [[nodiscard]] std::vector<std::size_t> lying_here() const {
    std::vector<std::size_t> items;
    for (const std::size_t item : joined(now_.untouched[room()], now_.dropped[room()])) {
      if (!contains(items, item)) items.push_back(item);
    }
    return items;
  }

  [[nodiscard]] std::vector<const Noun*> scope() const {
    std::vector<const Noun*> nouns;
    for (const std::size_t item : lying_here()) nouns.push_back(&vault_.items[item]);
    if (const auto encounter = active()) nouns.push_back(&vault_.encounters[*encounter]);
    for (const std::size_t item : now_.inventory) nouns.push_back(&vault_.items[item]);
    return nouns;
  }

  [[nodiscard]] Ids matches(const std::string& phrase) const {
    if (phrase == "it" && !now_.it.empty()) return {now_.it};
    Ids ids;
    for (const Noun* noun : scope()) {
      if (contains(noun->phrases, phrase) && !contains(ids, noun->name.id)) ids.push_back(noun->name.id);
    }
    const auto item = vault_.items.find(phrase);
    if (ids.empty() && item && contains(now_.inventory, *item)) ids.push_back(phrase);
    return ids;
  }

  [[nodiscard]] std::optional<std::string> chosen_by(const std::string& word) const {
    for (const std::string& candidate : now_.candidates) {
      Ids phrases;
      for (const Noun* noun : scope()) {
        if (noun->name.id == candidate) extend(phrases, noun->phrases);
      }
      for (const std::string& phrase : phrases.empty() ? Ids{candidate} : phrases) {
        if (word.find(' ') == std::string::npos && phrase.find(word) != std::string::npos) return candidate;
      }
    }
    return std::nullopt;
  }

  void restart() {
    const std::size_t rooms = vault_.rooms.size();
    now_ = {.state = world_.start,
            .untouched = Floors(rooms),
            .dropped = Floors(rooms),
            .visited = std::vector<bool>(rooms)};
    for (const Name& item : vault_.inventory) now_.inventory.push_back(vault_.items.of(item));
    for (std::size_t where = 0; where < rooms; ++where) {
      for (const Name& item : vault_.rooms[where].items)
        now_.untouched[where].push_back(vault_.items.of(item));
    }
    before_.reset();
  }

  void obey_front_end(const std::string& word) {
    if (word == "help") tell(vault_.help);
    if (word == "restart") restart();
    if (word == "undo" && !before_) return tell_stock("no-undo");
    if (word == "undo") now_ = *std::exchange(before_, std::nullopt);
    if (word == "restart" || word == "undo") describe_room(false);
  }

  void obey(const Sentence& sentence, const std::string& typed) {
    using Kind = Sentence::Kind;
    const std::optional<Command> confirmation = std::exchange(now_.confirmation, std::nullopt);
    if (ending_of(world_, now_.state) != nullptr) return tell(vault_.ended);
    if (const auto choice = sentence.may_be_a_choice() ? chosen_by(typed) : std::nullopt) {
      now_.candidates.clear();
      return begin({now_.choice_verb, *choice});
    }
    switch (sentence.kind) {
      case Kind::yes:
      case Kind::no:
        if (confirmation && sentence.kind == Kind::yes) return carry_out(*confirmation);
        return tell_stock(confirmation ? "cancelled" : "nothing-to-confirm");
      case Kind::direction:
      case Kind::go: return run(rules_.move(room(), sentence.direction));
      case Kind::unknown_verb: return puzzle("unknown-verb");
      case Kind::malformed: return puzzle("malformed");
      case Kind::command: return look_up(sentence.command);
      case Kind::front_end:
      case Kind::meta: break;
    }
  }

  void look_up(const Command& sentence) {
    if (sentence.target.empty()) return begin({sentence.verb});
    const bool has_two = !sentence.instrument.empty();
    const Ids targets =
        !has_two && sentence.target == "it" && now_.it.empty() ? Ids() : matches(sentence.target);
    const Ids instruments = has_two ? matches(sentence.instrument) : Ids{""};
    if (targets.empty() || instruments.empty()) return puzzle("unknown-noun");
    if (has_two || targets.size() == 1)
      return begin({sentence.verb, targets.front(), sentence.preposition, instruments.front()});
    now_.choice_verb = sentence.verb;
    now_.candidates = targets;
    Ids briefs;
    for (const std::string& id : targets) {
      const auto item = vault_.items.find(id);
      briefs.push_back(item ? vault_.items[*item].brief
                            : vault_.encounters[*vault_.encounters.find(id)].brief);
    }
    if (briefs.size() > 2) briefs[briefs.size() - 2] += ',';
    tell(fmt::format("Which {} — {}?", sentence.target, listed(briefs, "or")));
  }

  void begin(const Command& command) {
    if (command.verb != "attack" || command.target.empty()) return carry_out(command);
    now_.confirmation = command;
    tell("Do you mean to attack? Type yes or no.");
  }

  /// The encounter's cases, if one of them holds.
  [[nodiscard]] std::optional<Cases> consuming(const Command& command) const {
    const auto encounter = active();
    const Offer offer = encounter ? rules_.offer(command, *encounter, phase_of(*encounter)) : Offer{};
    const bool consumes =
        std::ranges::any_of(offer.consumed, [&](const Condition& when) { return holds(when, now_.state); });
    return consumes ? std::optional(offer.cases()) : std::nullopt;
  }

  [[nodiscard]] State result_of(const Command& command) const {
    const Action action{.cases = consuming(command).value_or(rules_.ordinary(command))};
    return state_after(world_, case_taken(action, now_.state)->outcomes.front(), now_.state);
  }

  void carry_out(const Command& command) {
    if (!command.target.empty()) now_.it = command.target;
    if (const auto cases = consuming(command)) return run(*cases);
    if (command.target.empty() && command.verb == "look") describe_room(true);
    if (command.target.empty() && command.verb == "inventory") {
      tell_stock(now_.inventory.empty() ? "inventory-empty" : "inventory-heading");
      tell(briefs_of(now_.inventory));
    }
    run(rules_.ordinary(command));
  }

  void run(const Cases& cases) {
    const Action action{.cases = cases};
    const Value from = room();
    std::vector<const Step*> ran;
    now_.state = state_after(world_, case_taken(action, now_.state)->outcomes.front(), now_.state, &ran);
    bool has_moved = false;
    for (const Step* step : ran) {
      if (step->kind == Step::Kind::say) {
        tell(world_.prose[step->prose].first);
        continue;
      }
      has_moved = has_moved || step->variable == layout_.room;
      note_order(*step, from);
    }
    if (has_moved) describe_room(false);
    if (const Ending* ending = ending_of(world_, now_.state)) tell(world_.epilogue_of(*ending).text);
  }

  void note_order(const Step& step, Value from) {
    const Variable& variable = world_.variables[step.variable];
    if (variable.role != Role::hand && variable.role != Role::floor) return;
    const VariableId hand = variable.role == Role::hand ? step.variable : variable.thing;
    const std::size_t item = *position_in(layout_.items, hand, &ItemLayout::hand);
    if (variable.role == Role::hand) {
      std::erase(now_.inventory, item);
      if (step.value == 0) return;
      now_.inventory.push_back(item);
      return void(std::erase(now_.untouched[from], item));
    }
    std::vector<std::size_t>& untouched = now_.untouched[variable.room];
    std::vector<std::size_t>& dropped = now_.dropped[variable.room];
    const bool is_restored = step.value == kLying && layout_.items[item].homes.contains(variable.room);
    if (step.value != kAbsent && !is_restored) return dropped.push_back(item);
    std::erase(dropped, item);
    std::vector<std::size_t> home;
    for (const Name& name : vault_.rooms[variable.room].items) {
      const std::size_t other = vault_.items.of(name);
      if (other == item ? is_restored : contains(untouched, other)) home.push_back(other);
    }
    untouched = std::move(home);
  }

  /// Puts what the model does keep of the parser's memory into the state.
  void note_memory() {
    const auto& [it, question, attacks] = game_.memory;
    if (it.variable) now_.state[*it.variable] = it.value_of(now_.it);
    if (!question) return;
    now_.state[*question] = 0;
    for (const ParserMemory::Attack& attack : attacks) {
      if (!now_.confirmation || !holds(attack.offered, now_.state) ||
          result_of(attack.command) != result_of(*now_.confirmation) ||
          it.value_of(attack.command.target) != it.value_of(now_.confirmation->target))
        continue;
      now_.state[*question] = attack.value;
      return;
    }
  }

  void tell(std::string text) {
    if (!text.empty()) reply_.said.push_back(std::move(text));
  }
  void tell_stock(std::string_view name) { tell(world_.prose[vault_.replies.find(name)->second].first); }
  void puzzle(std::string_view name) {
    reply_.is_puzzled = true;
    tell_stock(name);
  }

  [[nodiscard]] std::string briefs_of(const std::vector<std::size_t>& items) const {
    Ids briefs;
    for (const std::size_t item : items)
      briefs.push_back(vault_.items[item].brief + (is_lit(item) ? " (lit)" : ""));
    return listed(briefs);
  }
  [[nodiscard]] bool is_lit(std::size_t item) const { return is_true(value_of(item, vault_.light.lit)); }

  void describe_room(bool closely) {
    const Room& here = vault_.rooms[room()];
    if (here.is_phantom) return tell_stock("nowhere");
    const Prose& prose = world_.prose[*here.description];
    tell(here.title);
    tell(closely ? here.examined : now_.visited[room()] ? *prose.later : prose.first);
    now_.visited[room()] = true;
    if (const std::vector<std::size_t> items = lying_here(); !items.empty())
      tell(fmt::format("Here: {}.", briefs_of(items)));
    const auto encounter = active();
    if (encounter && phase_of(*encounter) <= vault_.encounters[*encounter].phases.size())
      tell(world_.prose[*vault_.encounters[*encounter].phases[phase_of(*encounter) - 1].description].first);
  }

  const Game& game_;
  const Vault& vault_;
  const Layout& layout_;
  Rules rules_;
  const World& world_;
  Position now_;
  std::optional<Position> before_;
  Reply reply_;
};

}  // namespace

std::unique_ptr<Session> Game::begin(const World& world) const {
  return std::make_unique<TypedSession>(*this, world);
}

}  // namespace clew::halfstreet
