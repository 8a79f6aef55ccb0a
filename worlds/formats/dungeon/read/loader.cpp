// The top level of a scenario, and its smaller sections.

#include "worlds/formats/dungeon/read/loader.hpp"

#include <fmt/format.h>

namespace clew::dungeon {
namespace {

constexpr int kLargestReserve = 30;
constexpr int kAssumedReserve = 3;
constexpr int kAssumedPressureCap = 10;

void load_identity(Scenario& scenario, Field identity) {
  scenario.id = identity.identified().id;
  scenario.title = identity.need("title").text().typed();
  scenario.intro = identity.may("intro").prose_or_blank();
  for (const std::string_view key : {"revision", "status", "pod_compatibility", "design_language"}) {
    const Field value = identity.need(key);
    if (!value.is(Node::Kind::object) && !value.is(Node::Kind::number)) value.prose();
  }
}

/// Checks the text of something that may be plain prose, and gives it if it is an object.
Field object_or_prose(Field field) {
  (field.is(Node::Kind::object) ? field.may("text") : field).prose();
  return field.is(Node::Kind::object) ? field : Field();
}

void load_mode(Loader& loader, Field mode) {
  Scenario& scenario = loader.scenario;
  mode.need("player_count").number(1);
  const Field life = mode.need("party_life");
  scenario.party_life = life.number(1).value_or(1);
  scenario.life_source = life.span();
  mode.need("shared_rules").prose_or_blank();
  object_or_prose(mode.need("win"));

  const Field loss = object_or_prose(mode.need("loss"));
  const Field limit = loss.option("round_limit");
  scenario.round_limit = limit.number(1);
  scenario.round_limit_source = limit.span();
  for (const Field condition : loss.option("trackers").objects()) {
    std::string text = condition.need("text").prose();
    if (auto requisite = loader.requisite(condition))
      scenario.tracker_limits.push_back({std::move(*requisite), std::move(text)});
  }
}

Field load_zone(Field zone) {
  zone = object_or_prose(zone);
  if (zone.may("id")) zone.identified();
  return zone;
}

void load_zones(Scenario& scenario, Field zones) {
  for (const std::string_view key : {"battlefield", "graveyard", "exile", "room", "trackers"})
    load_zone(zones.need(key));

  const Field library = zones.need("library");
  if (library) scenario.library_source = library->key_span;
  const Field when_empty = load_zone(library).option("when_empty");
  scenario.when_empty =
      when_empty.enumerator({"nothing", "recycle", "party-loses", "party-wins"}, scenario.when_empty);

  const Field described = zones.need("reserve");
  if (!described) return;
  scenario.reserve_source = described->key_span;
  const Field reserve = load_zone(described);
  const Field capacity = reserve.option("capacity");
  if (!capacity)
    described.warn("assumed",
                   fmt::format("the Reserve has no 'capacity', so clew assumes {}", kAssumedReserve));
  scenario.reserve_capacity =
      capacity ? capacity.number(1, kLargestReserve).value_or(kLargestReserve) : kAssumedReserve;
  scenario.starting_cards = reserve.option("starting_cards").number(0, scenario.reserve_capacity).value_or(0);
  const Field order = reserve.option("cast_order");
  scenario.cast_order =
      order.enumerator({"highest-mana-value", "lowest-mana-value", "random"}, scenario.cast_order);
  scenario.may_starve = reserve.option("when_starved").choice({"stall", "pass"}) == std::size_t{1};
}

/// Each has a name, and prose under `key`.
void check_entries(Field list, std::string_view key) {
  for (const Field entry : list.objects()) {
    entry.named();
    entry.need(key).prose();
  }
}

void check_keywords(Field keywords) {
  if (!keywords.is(Node::Kind::object)) return check_entries(keywords, "reminder");
  for (const Field term : keywords.children())
    (term.is(Node::Kind::object) ? term.need("reminder") : term).prose();
}

void load_simulation(Loader& loader, Field simulation) {
  Scenario& scenario = loader.scenario;
  simulation.need("disclaimer", "unlabeled-simulation").prose("unlabeled-simulation");
  scenario.pressure_cap = simulation.option("pressure_cap").number(0).value_or(kAssumedPressureCap);
  const Field plays = simulation.option("party_turn");
  for (const Field object : plays.objects()) {
    PartyPlay& play = scenario.party_plays.emplace_back(PartyPlay{object.named()});
    play.weight = static_cast<std::uint32_t>(object.option("weight").number(1).value_or(1));
    play.needs = loader.requisites(object.option("requires"));
    play.rules = {object.may("text").prose_or_blank(), loader.effects(object.need("effects")), play.source};
  }
  if (!simulation || (plays && (!plays.is(Node::Kind::array) || !plays->children.empty()))) return;
  simulation.warn(
      "assumed",
      "'party_turn' lists no plays, so clew assumes that each Party turn deals 1 damage to the Dungeon");
  const Effect blow{.kind = Effect::Kind::dungeon_damage, .amount = 1, .source = simulation->span};
  scenario.party_plays.push_back({{"attack", "Attack", blow.source}, 1, {}, {"", {blow}, blow.source}});
}

}  // namespace

void Loader::load(const Node& root) {
  const Field document(&fields, &root);
  if (!document.is(Node::Kind::object))
    return document.error("wrong-type",
                          fmt::format("a scenario is an object, but this is {}", kind_name(root)));
  for (const std::string_view key : {"schema_version", "schema"}) {
    const Field version = document.may(key);
    if (version && !is_among(version->text, {"1", "1.0"}))
      version.error("bad-schema", "clew reads only schema 1");
  }
  const auto section = [&](std::string_view key) { return document.need(key, "missing-section"); };
  const Field mode = section("mode").object();
  load_identity(scenario, section("identity").object());
  load_trackers(section("trackers"));
  load_protocol(section("automa_protocol").object());
  load_cards(section("encounter_cards"), document.option("tokens"));
  const Field boss = section("boss").object();
  load_sites(section("rooms"), boss, mode);
  load_turns(section("turn_structure").object());
  load_mode(*this, mode);
  load_zones(scenario, section("zones").object());
  load_simulation(*this, section("simulation").object());
  check_keywords(section("keywords"));
  check_entries(section("references"), "text");
  fields.finish();
  invariants.push_back({"ids", "each is in kebab-case and used once, and each reference resolves"});
  invariants.push_back({"privacy",
                        "no field is about ownership, proxies, purchases, prices, locations, "
                        "collections, assembly or private notes"});
}

}  // namespace clew::dungeon
