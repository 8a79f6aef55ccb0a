// Encounter cards and token dummies.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <set>

#include "support/text.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"
#include "worlds/model/building.hpp"

namespace clew::dungeon {
namespace {

constexpr int kCardsInAll = 30;

enum class CardKind { monster, hazard, tactic, unknown };

void check_colors(Field colors) {
  const std::vector<std::string_view> names{"white", "blue", "black", "red", "green", "colorless"};
  constexpr std::string_view kLetters = "wubrgc";
  std::set<std::size_t> seen;
  for (const Field color : colors.texts()) {
    const std::string word = as_typed(color->text);
    const auto position = word.size() == 1 ? position_in(kLetters, word[0]) : position_in(names, word);
    if (!position) {
      const std::string guess = did_you_mean(word, names);
      color.error("bad-color", in_quotes(color->text) + " is no color of Magic",
                  guess.empty() ? "write white, blue, black, red or green, or W, U, B, R or G" : guess);
    } else if (!seen.insert(*position).second) {
      color.error("bad-color", fmt::format("{} is listed twice", names[*position]));
    }
  }
}

/// Gives the pressure that a creature has unless it declares one: its power, or 1 if that is no plain number.
int check_body(Field creature) {
  const std::string power = creature.need("power").text().typed();
  creature.need("toughness").text();
  int pressure = 1;
  // No `pressure_cap` is above kLargest, so a greater power would do no more.
  if (std::from_chars(power.data(), power.data() + power.size(), pressure).ec ==
      std::errc::result_out_of_range)
    return power.starts_with('-') ? 0 : kLargest;
  return std::clamp(pressure, 0, kLargest);
}

void check_automa(Loader& loader, Field automa) {
  automa.need("target_protocol").resolve(loader.protocol_ids);
  automa.need("fallback", "missing-fallback").prose("missing-fallback");
}

int load_mana_value(Field card, Field automa) {
  const Field typed = card.need("mana_cost").string();
  const Field value_node = card.need("mana_value");
  const auto value = value_node.number(0);
  const auto cost = typed ? parse_mana_cost(typed->text) : std::nullopt;
  if (typed && !cost) {
    typed.error("bad-mana-cost", in_quotes(typed->text) + " is no mana cost",
                "write each symbol in braces, as in {3} or {2}{G}");
  }
  if (cost && value && cost->value != *value) {
    value_node.error("mana-value-mismatch",
                     fmt::format("'mana_value' is {}, but the cost {} comes to {}", *value,
                                 in_quotes(typed->text), cost->value),
                     cost->has_x ? "X counts as 0" : "");
  }
  (cost && cost->has_x ? automa.need("x", "missing-x") : automa.may("x")).number(0);
  return value.value_or(0);
}

class CardLoader {
 public:
  explicit CardLoader(Loader& loader) : loader_(loader) {}

  void load(Field cards, Field tokens) {
    for (const Field card : cards.objects(&loader_.spawnable_ids)) load_card(card);
    for (const Field token : tokens.objects(tokens ? &loader_.spawnable_ids : nullptr)) load_token(token);
    // A card may spawn any other, so effects wait until all are declared.
    for (std::size_t i = 0; i < details_.size(); ++i) {
      Card& card = loader_.scenario.cards[i];
      card.needs = loader_.requisites(details_[i].simulation.option("requires"));
      extend(card.rules.effects, loader_.effects(details_[i].simulation.option("effects")));
    }
    if (cards.is(Node::Kind::array) && cards->children.size() == counted_) take_census(cards);
    loader_.invariants.push_back({"spawns", fmt::format("each names an Encounter card or a token; tokens: {}",
                                                        token_ids_.empty() ? "none" : listed(token_ids_))});
  }

 private:
  struct Detail {
    CardKind kind;
    Field simulation;
  };

  void declare(const Named& named, int pressure, bool is_roombound) {
    loader_.spawnable_ids.declare(named, loader_.spawns.size());
    loader_.spawns.push_back({.kind = Effect::Kind::spawn, .amount = pressure, .is_roombound = is_roombound});
  }

  void load_card(Field object) {
    Card& card = loader_.scenario.cards.emplace_back(Card{object.named()});
    const CardKind kind =
        object.need("kind").enumerator({"monster", "hazard", "tactic"}, CardKind::unknown, "bad-kind");
    const auto quantity = object.need("quantity").number(1, kCardsInAll);
    const auto chapter = object.need("minimum_stage").number(1, kChapters, "bad-stage");
    card.quantity = quantity.value_or(1);
    card.chapter = chapter.value_or(1);
    if (quantity) ++counted_;
    are_chapters_known_ = are_chapters_known_ && chapter;

    const Field automa = object.need("automa").object();
    check_automa(loader_, automa);
    automa.need("casting_notes").prose_or_blank();
    card.mana_value = load_mana_value(object, automa);
    check_colors(object.need("colors"));
    object.need("type_line").text();
    object.need("flavor_text").prose_or_blank();

    const Field text = object.need("rules_text");
    const bool is_spell = kind == CardKind::hazard || kind == CardKind::tactic;
    card.rules.text = is_spell ? text.prose() : text.prose_or_blank();
    card.rules.source = text.span(card.source);
    const std::string wording = as_typed(card.rules.text);
    const bool is_modal = wording.find("choose one —") != std::string::npos ||
                          wording.find("choose two —") != std::string::npos;
    if (!automa.may("mode") && automa && is_modal)
      automa.warn("missing-mode", in_quotes(card.id) + " has modes, but its automa fixes no 'mode'");
    const Field window = object.option("casting_window");
    card.second_turn_only = window.choice({"second-dungeon-turn"}, "bad-casting-window").has_value();
    if (card.second_turn_only && (kind == CardKind::monster || kind == CardKind::hazard))
      window.error("bad-casting-window", "only a Tactic may have a casting window");

    const Field simulation = object.option("simulation").object();
    const int by_default = kind == CardKind::monster ? check_body(object) : 0;
    const Field declared = simulation.option("pressure");
    const int pressure = declared.number(0).value_or(by_default);
    // Only a Monster stays on the battlefield. The others press once.
    if (kind == CardKind::monster || pressure > 0) {
      card.rules.effects.push_back(
          {.kind = kind == CardKind::monster ? Effect::Kind::spawn : Effect::Kind::party_damage,
           .amount = pressure,
           .source = declared.span(card.source)});
    }
    declare(card, pressure, false);
    details_.push_back({kind, simulation});
  }

  void load_token(Field object) {
    const Named token = object.named();
    check_colors(object.need("colors"));
    const Field types = object.need("card_types").list();
    if (types && types->children.empty()) types.error("empty-text", "a token needs a card type");
    const bool is_creature =
        std::ranges::any_of(types.texts(), [](Field type) { return as_typed(type->text) == "creature"; });
    object.need("subtypes").texts();
    object.need("rules_text").prose_or_blank();
    check_automa(loader_, object.may("automa").object());
    const int by_default = is_creature ? check_body(object) : 0;
    const auto pressure = object.option("simulation").object().option("pressure").number(0);
    declare(token, pressure.value_or(by_default), object.need("roombound").truth());
    token_ids_.push_back(token.id);
  }

  void take_census(Field list) {
    std::array<std::size_t, 4> of_kind{};
    std::array<std::size_t, kChapters> of_chapter{};
    Invariant census{.name = "cards", .groups = std::vector<Invariant::Group>(kChapters)};
    int total = 0;
    for (std::size_t i = 0; i < details_.size(); ++i) {
      const Card& card = loader_.scenario.cards[i];
      const auto chapter = static_cast<std::size_t>(card.chapter - 1);
      total += card.quantity;
      of_kind.at(static_cast<std::size_t>(details_[i].kind)) += static_cast<std::size_t>(card.quantity);
      of_chapter.at(chapter) += static_cast<std::size_t>(card.quantity);
      census.groups[chapter].ids.push_back(card.id);
    }
    if (total != kCardsInAll) {
      list.error("card-count",
                 fmt::format("the quantities add up to {}, but must add up to {}", total, kCardsInAll),
                 fmt::format("by chapter they are {}", fmt::join(of_chapter, ", ")));
      return;
    }
    for (std::size_t chapter = 0; chapter < of_chapter.size(); ++chapter) {
      census.groups[chapter].name =
          fmt::format("chapter {}, {}", chapter + 1, counted(of_chapter.at(chapter), "card"));
      if (of_chapter.at(chapter) == 0 && are_chapters_known_)
        list.warn("empty-chapter", fmt::format("no card has 'minimum_stage' {}", chapter + 1));
    }
    census.detail = fmt::format(
        "{} of {}: {}, {} and {}; each has the mana value of its cost, a target protocol and a fallback",
        total, counted(details_.size(), "design"), counted(of_kind[0], "Monster"),
        counted(of_kind[1], "Hazard"), counted(of_kind[2], "Tactic"));
    loader_.invariants.push_back(std::move(census));
  }

  Loader& loader_;
  std::vector<Detail> details_;  ///< For each card.
  std::vector<std::string> token_ids_;
  std::size_t counted_ = 0;  ///< The designs whose quantity is known.
  bool are_chapters_known_ = true;
};

}  // namespace

void Loader::load_cards(Field cards, Field tokens) { CardLoader(*this).load(cards, tokens); }

void refuse_characteristics(Field object, std::string_view noun) {
  for (const std::string_view key : {"mana_cost", "mana_value", "power", "toughness"}) {
    if (const Field found = object.may(key))
      found.error("not-a-permanent",
                  fmt::format("a {} is no Magic permanent, so it has no {}", noun, in_quotes(key)));
  }
}

}  // namespace clew::dungeon
