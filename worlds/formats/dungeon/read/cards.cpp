// Encounter cards and token dummies.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <set>

#include "worlds/formats/dungeon/read/loading.hpp"
#include "worlds/formats/dungeon/read/rules_text.hpp"
#include "worlds/formats/dungeon/words.hpp"

namespace clew::dungeon {
namespace {

constexpr int kCardsInAll = 30;

enum class CardKind { monster, hazard, tactic, unknown };

void check_colors(Form& form, const Node* colors) {
  const std::vector<std::string_view> names{"white", "blue", "black", "red", "green", "colorless"};
  constexpr std::string_view kLetters = "wubrgc";
  std::set<std::size_t> seen;
  for (const Node* color : form.strings(colors)) {
    const std::string word = as_typed(color->text);
    const std::size_t position =
        word.size() == 1 ? kLetters.find(word)
                         : static_cast<std::size_t>(std::ranges::find(names, word) - names.begin());
    if (position >= names.size()) {
      const std::string guess = did_you_mean(word, names);
      form.error(*color, "bad-color", fmt::format("{} is no color of Magic", in_quotes(color->text)),
                 guess.empty() ? "write white, blue, black, red or green, or W, U, B, R or G" : guess);
    } else if (!seen.insert(position).second) {
      form.error(*color, "bad-color", fmt::format("{} is listed twice", names[position]));
    }
  }
}

/// Gives the pressure that a creature has unless it declares one: its power, or 1 if that is no plain number.
int check_body(Form& form, const Node* creature) {
  const std::string power = form.text(form.need(creature, "power")).value_or("");
  form.text(form.need(creature, "toughness"));
  int pressure = 1;
  // No `pressure_cap` is above kLargest, so a greater power would do no more.
  if (std::from_chars(power.data(), power.data() + power.size(), pressure).ec ==
      std::errc::result_out_of_range)
    return power.starts_with('-') ? 0 : kLargest;
  return std::clamp(pressure, 0, kLargest);
}

void check_automa(Loading& loading, const Node* automa) {
  Form& form = loading.form;
  form.resolve(form.need(automa, "target_protocol"), loading.protocol_ids);
  form.prose(form.need(automa, "fallback", "missing-fallback"), "missing-fallback");
}

int load_mana_value(Form& form, const Node* card, const Node* automa) {
  const Node* cost_node = form.need(card, "mana_cost");
  const Node* value_node = form.need(card, "mana_value");
  const auto value = form.number(value_node, 0, kLargest);
  const auto typed = form.text_or_blank(cost_node);
  const auto cost = typed ? parse_mana_cost(*typed) : std::nullopt;
  if (typed && !cost) {
    form.error(*cost_node, "bad-mana-cost", fmt::format("{} is no mana cost", in_quotes(*typed)),
               "write each symbol in braces, as in {3} or {2}{G}");
  }
  if (cost && value && cost->value != *value) {
    form.error(*value_node, "mana-value-mismatch",
               fmt::format("'mana_value' is {}, but the cost {} comes to {}", *value, in_quotes(*typed),
                           cost->value),
               cost->has_x ? "X counts as 0" : "");
  }
  form.number(cost && cost->has_x ? form.need(automa, "x", "missing-x") : form.may(automa, "x"), 0, kLargest);
  return value.value_or(0);
}

class CardLoader {
 public:
  explicit CardLoader(Loading& loading) : loading_(loading), form_(loading.form) {}

  void load(const Node* cards, const Node* tokens) {
    for (const Node* card : form_.objects(cards, loading_.spawnable_ids)) load_card(card);
    if (tokens != nullptr) {
      for (const Node* token : form_.objects(tokens, loading_.spawnable_ids)) load_token(token);
    }
    // A card may spawn any other, so effects wait until all are declared.
    for (std::size_t i = 0; i < details_.size(); ++i) {
      Card& card = loading_.scenario.cards[i];
      card.needs = load_requisites(loading_, form_.option(details_[i].simulation, "requires"));
      for (Effect& effect : load_effects(loading_, form_.option(details_[i].simulation, "effects")))
        card.rules.effects.push_back(std::move(effect));
    }
    if (cards != nullptr && cards->kind == Node::Kind::array && cards->children.size() == counted_)
      take_census(*cards);
    loading_.invariants.push_back(
        {"spawns", fmt::format("each names an Encounter card or a token; tokens: {}",
                               token_ids_.empty() ? "none" : listed(token_ids_))});
  }

 private:
  struct Detail {
    CardKind kind;
    const Node* simulation;
  };

  void declare(const Named& named, Loading::Spawnable spawnable) {
    loading_.spawnable_ids.add(named, loading_.spawnables.size());
    loading_.spawnables.push_back(spawnable);
  }

  void load_card(const Node* object) {
    Card& card = loading_.scenario.cards.emplace_back(Card{form_.named(object)});
    const auto kind = static_cast<CardKind>(
        form_.choice(form_.need(object, "kind"), {"monster", "hazard", "tactic"}, "bad-kind")
            .value_or(static_cast<std::size_t>(CardKind::unknown)));
    const auto quantity = form_.number(form_.need(object, "quantity"), 1, kCardsInAll);
    const auto chapter = form_.number(form_.need(object, "minimum_stage"), 1, kChapters, "bad-stage");
    card.quantity = quantity.value_or(1);
    card.chapter = chapter.value_or(1);
    if (quantity) ++counted_;
    are_chapters_known_ = are_chapters_known_ && chapter;

    const Node* automa = form_.object(form_.need(object, "automa"));
    check_automa(loading_, automa);
    form_.prose_or_blank(form_.need(automa, "casting_notes"));
    card.mana_value = load_mana_value(form_, object, automa);
    check_colors(form_, form_.need(object, "colors"));
    form_.text(form_.need(object, "type_line"));
    form_.prose_or_blank(form_.need(object, "flavor_text"));
    load_rules(object, kind, automa, card);
    load_window(form_.option(object, "casting_window"), kind, card);

    const Node* simulation = form_.object(form_.option(object, "simulation"));
    const int by_default = kind == CardKind::monster ? check_body(form_, object) : 0;
    const Node* declared = form_.option(simulation, "pressure");
    const int pressure = form_.number(declared, 0, kLargest).value_or(by_default);
    // Only a Monster stays on the battlefield. The others press once.
    if (kind == CardKind::monster || pressure > 0) {
      card.rules.effects.push_back(
          {.kind = kind == CardKind::monster ? Effect::Kind::spawn : Effect::Kind::party_damage,
           .amount = pressure,
           .source = declared != nullptr ? declared->span : card.source});
    }
    declare(card, {.pressure = pressure});
    details_.push_back({kind, simulation});
  }

  void load_rules(const Node* object, CardKind kind, const Node* automa, Card& card) {
    const Node* text = form_.need(object, "rules_text");
    const bool is_spell = kind == CardKind::hazard || kind == CardKind::tactic;
    card.rules.text = is_spell ? form_.prose(text) : form_.prose_or_blank(text).value_or("");
    card.rules.source = text != nullptr ? text->span : card.source;
    const std::string wording = as_typed(card.rules.text);
    const bool is_modal = wording.find("choose one —") != std::string::npos ||
                          wording.find("choose two —") != std::string::npos;
    if (form_.may(automa, "mode") == nullptr && automa != nullptr && is_modal)
      form_.warn(*automa, "missing-mode",
                 fmt::format("{} has modes, but its automa fixes no 'mode'", in_quotes(card.id)));
  }

  void load_window(const Node* window, CardKind kind, Card& card) {
    if (!form_.choice(window, {"second-dungeon-turn"}, "bad-casting-window")) return;
    card.second_turn_only = window->span;
    if (kind == CardKind::monster || kind == CardKind::hazard)
      form_.error(*window, "bad-casting-window", "only a Tactic may have a casting window");
  }

  void load_token(const Node* object) {
    const Named token = form_.named(object);
    check_colors(form_, form_.need(object, "colors"));
    const Node* types = form_.list(form_.need(object, "card_types"));
    if (types != nullptr && types->children.empty())
      form_.error(*types, "empty-text", "a token needs a card type");
    const bool is_creature = std::ranges::any_of(
        form_.strings(types), [](const Node* type) { return as_typed(type->text) == "creature"; });
    form_.strings(form_.need(object, "subtypes"));
    form_.prose_or_blank(form_.need(object, "rules_text"));
    check_automa(loading_, form_.object(form_.may(object, "automa")));
    const int by_default = is_creature ? check_body(form_, object) : 0;
    const Node* pressure = form_.option(form_.object(form_.option(object, "simulation")), "pressure");
    declare(token, {form_.number(pressure, 0, kLargest).value_or(by_default),
                    form_.truth(form_.need(object, "roombound")).value_or(false)});
    token_ids_.push_back(token.id);
  }

  void take_census(const Node& list) {
    std::array<std::size_t, 4> of_kind{};
    std::array<std::size_t, kChapters> of_chapter{};
    Invariant census{.name = "cards", .groups = std::vector<Invariant::Group>(kChapters)};
    int total = 0;
    for (std::size_t i = 0; i < details_.size(); ++i) {
      const Card& card = loading_.scenario.cards[i];
      const auto chapter = static_cast<std::size_t>(card.chapter - 1);
      total += card.quantity;
      of_kind.at(static_cast<std::size_t>(details_[i].kind)) += static_cast<std::size_t>(card.quantity);
      of_chapter.at(chapter) += static_cast<std::size_t>(card.quantity);
      census.groups[chapter].ids.push_back(card.id);
    }
    if (total != kCardsInAll) {
      form_.error(list, "card-count",
                  fmt::format("the quantities add up to {}, but must add up to {}", total, kCardsInAll),
                  fmt::format("by chapter they are {}", fmt::join(of_chapter, ", ")));
      return;
    }
    for (std::size_t chapter = 0; chapter < of_chapter.size(); ++chapter) {
      census.groups[chapter].name =
          fmt::format("chapter {}, {}", chapter + 1, counted(of_chapter.at(chapter), "card"));
      if (of_chapter.at(chapter) == 0 && are_chapters_known_)
        form_.warn(list, "empty-chapter", fmt::format("no card has 'minimum_stage' {}", chapter + 1));
    }
    census.detail = fmt::format(
        "{} of {}: {}, {} and {}; each has the mana value of its cost, a target protocol and a fallback",
        total, counted(details_.size(), "design"), counted(of_kind[0], "Monster"),
        counted(of_kind[1], "Hazard"), counted(of_kind[2], "Tactic"));
    loading_.invariants.push_back(std::move(census));
  }

  Loading& loading_;
  Form& form_;
  std::vector<Detail> details_;  ///< For each card.
  std::vector<std::string> token_ids_;
  std::size_t counted_ = 0;  ///< The designs whose quantity is known.
  bool are_chapters_known_ = true;
};

}  // namespace

void load_cards(Loading& loading, const Node* cards, const Node* tokens) {
  CardLoader(loading).load(cards, tokens);
}

void refuse_characteristics(Form& form, const Node* object, std::string_view noun) {
  for (const std::string_view key : {"mana_cost", "mana_value", "power", "toughness"}) {
    if (const Node* found = form.may(object, key))
      form.error(*found, "not-a-permanent",
                 fmt::format("a {} is no Magic permanent, so it has no {}", noun, in_quotes(key)));
  }
}

}  // namespace clew::dungeon
