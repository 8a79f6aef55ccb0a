// The top level of a scenario, and its smaller sections.

#include "worlds/formats/dungeon/read/loader.hpp"

#include <fmt/format.h>

#include "worlds/formats/dungeon/read/loading.hpp"
#include "worlds/formats/dungeon/words.hpp"

namespace clew::dungeon {
namespace {

constexpr int kLargestReserve = 30;
constexpr int kAssumedReserve = 3;
constexpr int kAssumedPressureCap = 10;

void load_identity(Loading& loading, const Node* identity) {
  Form& form = loading.form;
  loading.scenario.id = form.identified(identity).id;
  loading.scenario.title = form.text(form.need(identity, "title")).value_or("");
  loading.scenario.intro = form.prose_or_blank(form.may(identity, "intro")).value_or("");
  for (const std::string_view key : {"revision", "status", "pod_compatibility", "design_language"}) {
    const Node* value = form.need(identity, key);
    if (value != nullptr && value->kind != Node::Kind::object && value->kind != Node::Kind::number)
      form.prose(value);
  }
}

/// Checks the text of something that may be plain prose, and gives it if it is an object.
const Node* object_or_prose(Form& form, const Node* node) {
  const bool is_object = node != nullptr && node->kind == Node::Kind::object;
  form.prose(is_object ? form.may(node, "text") : node);
  return is_object ? node : nullptr;
}

void load_mode(Loading& loading, const Node* mode) {
  Form& form = loading.form;
  Scenario& scenario = loading.scenario;
  form.number(form.need(mode, "player_count"), 1, kLargest);
  const Node* life = form.need(mode, "party_life");
  scenario.party_life = form.number(life, 1, kLargest).value_or(1);
  if (life != nullptr) scenario.life_source = life->span;
  form.prose_or_blank(form.need(mode, "shared_rules"));
  object_or_prose(form, form.need(mode, "win"));

  const Node* loss = object_or_prose(form, form.need(mode, "loss"));
  const Node* limit = form.option(loss, "round_limit");
  scenario.round_limit = form.number(limit, 1, kLargest);
  if (limit != nullptr) scenario.round_limit_source = limit->span;
  for (const Node* condition : form.objects(form.option(loss, "trackers"))) {
    std::string text = form.prose(form.need(condition, "text"));
    if (auto requisite = load_requisite(loading, condition))
      scenario.tracker_limits.push_back({std::move(*requisite), std::move(text)});
  }
}

const Node* load_zone(Form& form, const Node* zone) {
  zone = object_or_prose(form, zone);
  if (form.may(zone, "id") != nullptr) form.identified(zone);
  return zone;
}

void load_zones(Loading& loading, const Node* zones) {
  Form& form = loading.form;
  Scenario& scenario = loading.scenario;
  for (const std::string_view key : {"battlefield", "graveyard", "exile", "room", "trackers"})
    load_zone(form, form.need(zones, key));

  const Node* library = form.need(zones, "library");
  if (library != nullptr) scenario.library_source = library->key_span;
  scenario.when_empty =
      form.choice(form.option(load_zone(form, library), "when_empty"),
                  {"nothing", "recycle", "party-loses", "party-wins"}, Scenario::WhenEmpty::nothing);

  const Node* described = form.need(zones, "reserve");
  if (described == nullptr) return;
  scenario.reserve_source = described->key_span;
  const Node* reserve = load_zone(form, described);
  const Node* capacity_node = form.option(reserve, "capacity");
  if (capacity_node == nullptr)
    form.warn(*described, "assumed",
              fmt::format("the Reserve has no 'capacity', so clew assumes {}", kAssumedReserve));
  const auto capacity =
      capacity_node != nullptr ? form.number(capacity_node, 1, kLargestReserve) : kAssumedReserve;
  scenario.reserve_capacity = capacity.value_or(kLargestReserve);
  scenario.starting_cards =
      form.number(form.option(reserve, "starting_cards"), 0, scenario.reserve_capacity).value_or(0);
  scenario.cast_order =
      form.choice(form.option(reserve, "cast_order"), {"highest-mana-value", "lowest-mana-value", "random"},
                  Scenario::CastOrder::highest_mana_value);
  scenario.may_starve =
      form.choice(form.option(reserve, "when_starved"), {"stall", "pass"}) == std::size_t{1};
}

void check_keywords(Form& form, const Node* keywords) {
  if (keywords != nullptr && keywords->kind == Node::Kind::object) {
    for (const Node& term : keywords->children)
      form.prose(term.kind == Node::Kind::object ? form.need(&term, "reminder") : &term);
    return;
  }
  for (const Node* keyword : form.objects(keywords)) {
    form.named(keyword);
    form.prose(form.need(keyword, "reminder"));
  }
}

void check_references(Form& form, const Node* references) {
  for (const Node* reference : form.objects(references)) {
    form.named(reference);
    form.prose(form.need(reference, "text"));
  }
}

void load_simulation(Loading& loading, const Node* simulation) {
  Form& form = loading.form;
  Scenario& scenario = loading.scenario;
  form.prose(form.need(simulation, "disclaimer", "unlabeled-simulation"), "unlabeled-simulation");
  scenario.pressure_cap =
      form.number(form.option(simulation, "pressure_cap"), 0, kLargest).value_or(kAssumedPressureCap);
  const Node* plays = form.option(simulation, "party_turn");
  for (const Node* object : form.objects(plays)) {
    PartyPlay& play = scenario.party_plays.emplace_back(PartyPlay{form.named(object)});
    play.weight =
        static_cast<std::uint32_t>(form.number(form.option(object, "weight"), 1, kLargest).value_or(1));
    play.needs = load_requisites(loading, form.option(object, "requires"));
    play.rules = {form.prose_or_blank(form.may(object, "text")).value_or(""),
                  load_effects(loading, form.need(object, "effects")), play.source};
  }
  if (simulation == nullptr ||
      (plays != nullptr && (plays->kind != Node::Kind::array || !plays->children.empty())))
    return;
  const Span at = simulation->span;
  form.warn(
      *simulation, "assumed",
      "'party_turn' lists no plays, so clew assumes that each Party turn deals 1 damage to the Dungeon");
  scenario.party_plays.push_back(
      {{"attack", "Attack", at},
       1,
       {},
       {"", {{.kind = Effect::Kind::dungeon_damage, .amount = 1, .source = at}}, at}});
}

}  // namespace

std::optional<Loaded> load(const Node& document, Complaints& complaints) {
  Loading loading(complaints);
  Form& form = loading.form;
  if (document.kind != Node::Kind::object) {
    form.error(document, "wrong-type",
               fmt::format("a scenario is an object, but this is {}", kind_name(document)));
    return std::nullopt;
  }
  for (const std::string_view key : {"schema_version", "schema"}) {
    const Node* version = form.may(&document, key);
    if (version != nullptr && !is_among(version->text, {"1", "1.0"}))
      form.error(*version, "bad-schema", "clew reads only schema 1");
  }
  const auto section = [&](std::string_view key) { return form.need(&document, key, "missing-section"); };
  const Node* mode = form.object(section("mode"));
  load_identity(loading, form.object(section("identity")));
  load_trackers(loading, section("trackers"));
  load_protocol(loading, form.object(section("automa_protocol")));
  load_cards(loading, section("encounter_cards"), form.option(&document, "tokens"));
  load_sites(loading, section("rooms"), form.object(section("boss")), mode);
  load_turns(loading, form.object(section("turn_structure")));
  load_mode(loading, mode);
  load_zones(loading, form.object(section("zones")));
  load_simulation(loading, form.object(section("simulation")));
  check_keywords(form, section("keywords"));
  check_references(form, section("references"));
  form.finish();
  if (complaints.failed()) return std::nullopt;
  loading.invariants.push_back({"ids", "each is in kebab-case and used once, and each reference resolves"});
  loading.invariants.push_back({"privacy",
                                "no field is about ownership, proxies, purchases, prices, locations, "
                                "collections, assembly or private notes"});
  return Loaded{std::move(loading.scenario), std::move(loading.invariants)};
}

}  // namespace clew::dungeon
