#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "worlds/formats.hpp"
#include "worlds/formats/dungeon/document/document.hpp"

namespace clew::dungeon {
namespace {

constexpr const char* kFragment = R"({
  "mode": {"party_life": 40, "loss": {}},
  "rooms": [{"id": "lane", "setup": {"effects": [{"type": "spawn", "id": "wight", "count": 1}]}}],
  "encounter_cards": [{"id": "wight", "quantity": 2, "simulation": {"pressure": 2}}, {"id": "wasp", "quantity": 1}],
  "tokens": [{"id": "elver", "roombound": false}]
})";

void find_text(const Node& node, const std::string& pointer, std::string_view text, std::string& found) {
  if (node.text == text) found += pointer;
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const Node& child = node.children[i];
    find_text(child, pointer + '/' + (child.key.empty() ? std::to_string(i) : child.key), text, found);
  }
}

/// The pointer of the place that takes the value, or why none does.
std::string outcome_of(const std::string& name, const std::string& value = "77") {
  Diagnostics ignored;
  const SourceFile file = SourceFile::from_bytes("fragment", kFragment, ignored).value();
  DiagnosticLog log(file);
  Node document;
  parse_document(log, document);
  if (const auto bad = apply_setting({name, value}, document)) return bad->message + "; " + bad->hint;
  std::string found;
  find_text(document, "", value, found);
  return found;
}

TEST(ScenarioSetting, IsNamedByKeyPathOrPointer) {
  for (const char* name : {"party_life", "mode.party_life", "/mode/party_life"})
    EXPECT_EQ(outcome_of(name), "/mode/party_life");
  for (const char* name :
       {"wight.pressure", "wight.simulation.pressure", "encounter_cards.wight.simulation.pressure",
        "encounter_cards.0.simulation.pressure"})
    EXPECT_EQ(outcome_of(name), "/encounter_cards/0/simulation/pressure");
  EXPECT_EQ(outcome_of("roombound", "true"), "/tokens/0/roombound");
}

TEST(ScenarioSetting, AddsAnOptionalKey) {
  EXPECT_EQ(outcome_of("round_limit"), "/mode/loss/round_limit");
  EXPECT_EQ(outcome_of("wasp.simulation.pressure"), "/encounter_cards/1/simulation/pressure");
  EXPECT_EQ(outcome_of("/rooms/0/stage"), "/rooms/0/stage");
}

TEST(ScenarioSetting, SaysWhatIsWrongWithANameOrAValue) {
  using ::testing::HasSubstr;
  EXPECT_EQ(outcome_of("party_lief"),
            "the scenario has no parameter 'party_lief'; did you mean 'party_life'?");
  EXPECT_EQ(outcome_of("quantity"),
            "'quantity' could mean 2 places in the scenario; name one of wight.quantity and wasp.quantity");
  EXPECT_THAT(outcome_of("/party_life"), HasSubstr("no parameter"));
  EXPECT_THAT(outcome_of("party_life", "lots"), HasSubstr("takes a number, not 'lots'"));
  EXPECT_THAT(outcome_of("roombound", "1"), HasSubstr("takes true or false"));
  for (const char* name : {"mode", "wight", "", "/"})
    EXPECT_THAT(outcome_of(name), HasSubstr("not a single value"));
}

TEST(ScenarioSetting, IsValidatedAsIfTheFileHadIt) {
  Diagnostics diagnostics;
  EXPECT_FALSE(read_world(
      "s.json", {.format = "dungeon", .texts = {{"s.json", kFragment}}, .settings = {{"party_life", "0"}}},
      diagnostics));
  EXPECT_THAT(diagnostics, ::testing::Contains(
                               ::testing::AllOf(::testing::Field(&Diagnostic::code, "out-of-range"),
                                                ::testing::Field(&Diagnostic::pointer, "/mode/party_life"))));
}

TEST(ScenarioSetting, IsRefusedByAnotherFormat) {
  Diagnostics diagnostics;
  const char* const tale = R"({"start": "a", "win": {"flag": "w"}, "rooms": {"a": {}}})";
  EXPECT_FALSE(
      read_world("t.json", {.texts = {{"t.json", tale}}, .settings = {{"party_life", "1"}}}, diagnostics));
  EXPECT_THAT(diagnostics, ::testing::Contains(::testing::Field(&Diagnostic::code, "bad-parameter")));
}

}  // namespace
}  // namespace clew::dungeon
