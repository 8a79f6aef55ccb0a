// Uses all of the public interface. What compiles and passes here must go on doing so.

#include <clew/clew.hpp>
#include <clew/play.hpp>
#include <iostream>

namespace {

bool plays(const char* tale, const clew::Options& options) {
  const clew::GameState start = clew::start_text(tale, "tale.json", {.seed = 7});
  const std::vector<std::string> only{"go out"};
  const clew::WinSearch search = clew::solve(start, options);
  const clew::GameState end = clew::apply(start, clew::legal_actions(start).at(0));
  return clew::legal_actions(start) == only && search.winnable == true && search.is_shortest &&
         search.actions == only && !clew::is_win(start) && clew::is_win(end) && clew::is_over(end) &&
         end != start && end == clew::apply(start, "go out") && clew::legal_actions(end).empty() &&
         clew::describe_for_agent(start).find("- go out") != std::string::npos;
}

bool refuses_bad_play(const char* tale) {
  int refusals = 0;
  try {
    (void)clew::apply(clew::start_text(tale, "tale.json"), "fly");
  } catch (const std::invalid_argument&) {
    ++refusals;
  }
  try {
    (void)clew::start_file("absent.js");
  } catch (const clew::WorldError&) {
    ++refusals;
  }
  return refusals == 2;
}

}  // namespace

int main() {
  const char* const tale = R"({"start": "a", "win": {"flag": "won"}, "rooms": {
    "a": {"exits": {"out": {"to": "b"}}}, "b": {"onEnter": {"do": [{"win": true}]}}}})";
  clew::Options options;
  options.threads = 2;
  options.time_limit_seconds = 60;
  options.memory_bytes = 1U << 30;
  options.spill_folder = ".";
  options.disk_bytes = 1U << 30;

  const clew::Result result = clew::check_text(tale, "tale.json", options);
  std::cout << "clew " << clew::version() << ": " << result.text();
  const bool right = result.verdict() == clew::Verdict::proved && result.ok() &&
                     result.win_path() == std::vector<std::string>{"go out"} &&
                     result.json().find("\"states\": 2") != std::string::npos &&
                     clew::name_of(clew::check_file("absent.js").verdict()) == "invalid";
  return right && plays(tale, options) && refuses_bad_play(tale) ? 0 : 1;
}
