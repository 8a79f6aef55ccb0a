#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "worlds/model/building.hpp"
#include "worlds/source/field_reader.hpp"
#include "worlds/source/name_table.hpp"
#include "worlds/source/yaml.hpp"

namespace clew {
namespace {

using ::testing::ElementsAre;

SourceFile file_of(std::string text) {
  Diagnostics ignored;
  return SourceFile::from_bytes("file", std::move(text), ignored).value();
}

std::vector<std::string> messages_in(DiagnosticLog& log) {
  Diagnostics found;
  log.hand_over(found);
  std::vector<std::string> messages;
  for (const Diagnostic& one : found) messages.push_back(one.code + ": " + one.message);
  return messages;
}

TEST(NameTable, KeepsTheFirstPositionAndTheOrderOfAdding) {
  NameTable table;
  EXPECT_TRUE(table.add("porch", 7));
  EXPECT_TRUE(table.add("attic", 8));
  EXPECT_FALSE(table.add("porch", 9));
  EXPECT_EQ(table.find("porch"), 7U);
  EXPECT_EQ(table.find("cellar"), std::nullopt);
  EXPECT_THAT(table.names(), ElementsAre("porch", "attic"));
}

TEST(NameTable, ACopyOutlivesItsOriginal) {
  std::optional<NameTable> original(std::in_place);
  original->add("a name too long to be stored in place", 3);
  const NameTable copy = *original;
  original.reset();
  EXPECT_EQ(copy.find("a name too long to be stored in place"), 3U);
}

TEST(DiagnosticLog, GivesUpOnlyAboveALimit) {
  const SourceFile file = file_of("text");
  DiagnosticLog log(file);
  log.limit(1000, 1000, {}, "'{}' has at most {} rooms");
  EXPECT_FALSE(log.failed());
  EXPECT_THROW(log.limit(1001, 1000, {}, "'{}' has at most {} rooms"), DiagnosticLog::GaveUp);
  EXPECT_THAT(messages_in(log), ElementsAre("too-large: '{}' has at most 1,000 rooms"));
}

TEST(FieldReader, ReportsAWrongKindButNotAnAbsentOrBrokenValue) {
  struct Reader : FieldReader {
    using FieldReader::FieldReader;
    void wrong_type(const Node& node, Node::Kind /*wanted*/, std::string_view expected) override {
      log().error(node.span, std::string(expected), subject_of(node));
    }
  };
  const SourceFile file = file_of("{exits: [a, b], name: 3}");
  DiagnosticLog log(file);
  const Node root = read_yaml(file.line(1), YamlDialect::pyyaml, log);
  const Node broken;
  Reader reader(log);

  EXPECT_EQ(reader.children(root.find("exits"), Node::Kind::array, "list").size(), 2U);
  EXPECT_FALSE(reader.is(root.find("absent"), Node::Kind::string, "string"));
  EXPECT_FALSE(reader.is(&broken, Node::Kind::string, "string"));
  EXPECT_FALSE(reader.is(root.find("name"), Node::Kind::string, "string"));
  EXPECT_THAT(messages_in(log), ElementsAre("string: 'name'"));
}

TEST(Conjunction, MergesPlainTestsAndKeepsTheOthersApart) {
  constexpr VariableId kLamp{0};
  const clew::Test is_here{.variable = kLamp, .same_as = VariableId{1}};
  const clew::Test is_elsewhere{.variable = kLamp, .negated = true, .same_as = VariableId{1}};

  EXPECT_THAT(both({among(kLamp, {1, 2}, {})}, Condition{among(kLamp, {2, 3}, {})}).value().at(0).values,
              ElementsAre(2));
  EXPECT_FALSE(both({equals(kLamp, 1, {})}, Condition{equals(kLamp, 2, {})}));
  EXPECT_EQ(both({is_here}, Condition{equals(kLamp, 2, {})}).value().size(), 2U);
  EXPECT_EQ(both({is_here}, Condition{is_here}).value().size(), 1U);
  EXPECT_FALSE(both({is_here}, Condition{is_elsewhere}));
}

}  // namespace
}  // namespace clew
