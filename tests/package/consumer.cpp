// Uses all of the public interface. What compiles and passes here must go on doing so.

#include <clew/clew.hpp>
#include <iostream>

int main() {
  const char* const tale = R"({"start": "a", "win": {"flag": "won"}, "rooms": {
    "a": {"exits": {"out": {"to": "b"}}}, "b": {"onEnter": {"do": [{"win": true}]}}}})";
  clew::Options options;
  options.threads = 2;
  options.time_limit_seconds = 60;
  options.memory_bytes = 1U << 30;

  const clew::Result result = clew::check_text(tale, "tale.json", options);
  std::cout << "clew " << clew::version() << ": " << result.text();
  const bool right = result.verdict() == clew::Verdict::proved && result.ok() &&
                     result.win_path() == std::vector<std::string>{"go out"} &&
                     result.json().find("\"states\": 2") != std::string::npos &&
                     clew::name_of(clew::check_file("absent.js").verdict()) == "invalid";
  return right ? 0 : 1;
}
