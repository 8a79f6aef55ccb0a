// A format that only this program's table lists gets every command, through the command line itself.

#include <gmock/gmock.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

#include "apps/cli/command_line.hpp"

namespace clew::testing {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Whoever goes down without the key is stuck.
constexpr const char* kCellar = R"(room hall
room cellar
room garden
thing key hall
exit hall down cellar
exit cellar out garden key
win garden
)";

class ToyFormat : public ::testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder_);
    write(kCellar);
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void write(const std::string& text) const { std::ofstream(maze_) << text; }

  /// The exit code of `clew COMMAND maze OPTIONS`.
  int run(const char* command, std::vector<const char*> options) {
    options.insert(options.begin(), {"clew", command, maze_.c_str()});
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    const int code = cli::run_command_line(static_cast<int>(options.size()), options.data());
    printed_ = ::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr();
    return code;
  }

  [[nodiscard]] json output() const { return json::parse(std::ifstream(output_)); }

  static std::vector<std::string> each(const json& list, const char* field) {
    std::vector<std::string> values;
    for (const json& item : list) values.push_back(item.at(field));
    return values;
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("clew-toy-" + std::to_string(getpid()));
  std::string maze_ = folder_ / "cellar.maze";
  std::string output_ = folder_ / "output.json";
  std::string printed_;
};

TEST_F(ToyFormat, CheckBlamesTheExitAtItsLine) {
  ASSERT_EQ(run("check", {"--json", output_.c_str()}), 1) << printed_;
  const json report = output();
  EXPECT_EQ(report["verdict"], "softlock");
  EXPECT_EQ(report["states"], 5);
  EXPECT_EQ(report["win_path"], json({"take key", "go down", "go out"}));
  ASSERT_EQ(report["findings"].size(), 1U);
  const json& finding = report["findings"][0];
  EXPECT_EQ(finding["fatal"][0]["action"], "go down");
  EXPECT_EQ(finding["fatal"][0]["line"], 5);
  EXPECT_THAT(finding["cause"].get<std::string>(), HasSubstr("the key"));
}

TEST_F(ToyFormat, CheckProvesItOnceThereIsAWayBack) {
  write(std::string(kCellar) + "exit cellar up hall\n");
  ASSERT_EQ(run("check", {"--json", output_.c_str()}), 0) << printed_;
  EXPECT_EQ(output()["verdict"], "proved");
}

TEST_F(ToyFormat, CheckFindsARoomWithNoWayIn) {
  write(std::string(kCellar) + "room attic\n");
  ASSERT_EQ(run("check", {"--json", output_.c_str()}), 1) << printed_;
  EXPECT_EQ(output()["unreachable_rooms"], json::array({"attic"}));
}

TEST_F(ToyFormat, GoalsNameItsRoomsAndThings) {
  ASSERT_EQ(run("solve", {"--win", "has:key,at:cellar", "--json", output_.c_str()}), 0) << printed_;
  EXPECT_EQ(output()["win_path"], json::array({"take key", "go down"}));
}

TEST_F(ToyFormat, MapDrawsItsRoomsAndExits) {
  ASSERT_EQ(run("map", {"--view", "rooms", "-o", output_.c_str()}), 0) << printed_;
  EXPECT_THAT(each(output()["nodes"], "label"), ElementsAre("the hall", "the cellar", "the garden"));
  EXPECT_THAT(each(output()["edges"], "label"), ElementsAre(HasSubstr("down"), HasSubstr("key")));
}

TEST_F(ToyFormat, TheSolverPlaysItToTheWin) {
  ASSERT_EQ(run("play", {"--player", "solver", "--json", output_.c_str()}), 0) << printed_;
  EXPECT_EQ(output()["outcome"], "won");
  EXPECT_THAT(each(output()["path"], "action"), ElementsAre("take key", "go down", "go out"));
}

// The first move decides, and one of the two is to take the key.
TEST_F(ToyFormat, SimulateWinsHalfOfTheGames) {
  ASSERT_EQ(run("simulate", {"--runs", "2000", "--exact", "--json", output_.c_str()}), 0) << printed_;
  const json won = output()["results"]["won"];
  EXPECT_DOUBLE_EQ(won["exact"].get<double>(), 0.5);
  EXPECT_NEAR(won["rate"].get<double>(), 0.5, 0.05);
}

TEST_F(ToyFormat, EveryMistakeIsShownAtItsPlace) {
  write("room hall\nwin hal\njump\n");
  EXPECT_EQ(run("check", {}), 2);
  EXPECT_THAT(printed_, HasSubstr("cellar.maze:2:5: error: there is no room 'hal'"));
  EXPECT_THAT(printed_, HasSubstr("did you mean 'hall'?"));
  EXPECT_THAT(printed_, HasSubstr("cellar.maze:3:1: error: this is not a statement"));
}

TEST_F(ToyFormat, OptionsThatItDoesNotTakeAreRefused) {
  EXPECT_EQ(run("check", {"--bound", "3"}), 2);
  EXPECT_THAT(printed_, HasSubstr("--bound is for Celf and Ceptre programs"));
  EXPECT_EQ(run("solve", {"--query"}), 2);
  EXPECT_THAT(printed_, HasSubstr("--query is for Celf programs"));
}

TEST_F(ToyFormat, TheHelpOffersItExceptForNew) {
  EXPECT_EQ(run("check", {"--help"}), 0);
  EXPECT_THAT(printed_, HasSubstr("|maze|"));
  // It has no starter.
  EXPECT_EQ(run("new", {"--format", "maze"}), 2);
  EXPECT_THAT(printed_, HasSubstr("'maze' is not lantern"));
}

TEST_F(ToyFormat, NoOutputReplacesIt) {
  EXPECT_EQ(run("check", {"--json", maze_.c_str()}), 2);
  EXPECT_EQ(std::filesystem::file_size(maze_), std::string_view(kCellar).size());
}

}  // namespace
}  // namespace clew::testing
