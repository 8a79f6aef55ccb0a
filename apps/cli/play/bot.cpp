#include <fmt/format.h>

#include <algorithm>

#include "apps/cli/play/shell.hpp"
#include "apps/play/game.hpp"
#include "reports/json_values.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

using play::Halt;

constexpr int kBotProtocol = 1;
constexpr int kTriesForATurn = 3;
constexpr int kDeepestReply = 64;
constexpr std::size_t kLongestReply = std::size_t{1} << 20;
constexpr std::chrono::milliseconds kTimeForLastWords{500};
constexpr std::chrono::milliseconds kTimeToFinish{1000};
constexpr std::chrono::milliseconds kTimeToObeySignal{300};

Subprocess::MayWait for_at_most(std::chrono::duration<double> patience) {
  return [patience, began = std::chrono::steady_clock::now()] {
    return !is_interrupted() && std::chrono::steady_clock::now() - began < patience;
  };
}

Halt bot_fault(const std::string& deed) { return {Halt::Kind::fault, "the bot " + deed}; }

std::string as_json_line(const Json& message) {
  return message.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json message_of(const char* type, const play::Game& game, const play::Passages& told) {
  return {{"protocol", kBotProtocol},
          {"type", type},
          {"title", game.world().about.title},
          {"said", list(told, std::mem_fn(&play::Passage::text))},
          {"digest", play::state_and_choices(game.world(), game.state())}};
}

/// The position among `choices` that `reply` names.
std::optional<std::size_t> choice_in(const Json& reply, const std::vector<std::string>& choices) {
  auto found = choices.end();
  if (reply.contains("action") && !reply["action"].is_null()) {
    if (!reply["action"].is_string()) return std::nullopt;
    const auto label = reply["action"].get<std::string>();
    found = std::ranges::find(choices, label);
    if (found == choices.end()) found = std::ranges::find(choices, as_typed(label), as_typed);
  } else if (reply.contains("index") && reply["index"].is_number_unsigned() &&
             reply["index"].get<std::size_t>() < choices.size()) {
    return reply["index"].get<std::size_t>();
  }
  return found == choices.end() ? std::nullopt : std::optional<std::size_t>(found - choices.begin());
}

}  // namespace

Bot::Bot(const std::string& command, double reply_seconds)
    : process_({"/bin/sh", "-c", command}, "the bot"), reply_seconds_(reply_seconds) {}

Bot::~Bot() {
  process_.close_input();
  if (process_.await_exit(kTimeToFinish)) return;
  process_.ask_to_end();
  (void)process_.await_exit(kTimeToObeySignal);
}

play::Decision Bot::decide(const play::Game& game, const play::Passages& told) {
  const std::vector<std::string> choices = play::choices_at(game.world(), game.state());
  Json question = message_of("turn", game, told);
  question["turn"] = ++turn_;
  question["actions"] = choices;
  for (int tries = 1;; ++tries) {
    play::Decision answer = ask(as_json_line(question));
    const auto* line = std::get_if<std::string>(&answer);
    if (line == nullptr) return answer;
    const Json reply = Json::parse(
        *line, [](int depth, Json::parse_event_t, Json&) { return depth <= kDeepestReply; }, false);
    // To ask again after a stray line would put every later reply one turn late.
    if (!reply.is_object()) {
      ++illegal_replies_;
      return bot_fault(fmt::format(
          "wrote {}, which is not a JSON object (its notes belong on standard error)", in_quotes(*line)));
    }
    if (reply.contains("resign") && reply["resign"] == true)
      return Halt{Halt::Kind::resigned, "the bot resigned"};
    if (const auto choice = choice_in(reply, choices)) return choices[*choice];
    ++illegal_replies_;
    if (tries == kTriesForATurn)
      return bot_fault(fmt::format("gave {} illegal replies in a row, the last {}", tries, in_quotes(*line)));
    question["error"] = fmt::format(
        "{} is not legal: reply with \"action\", one of \"actions\", or with \"index\", from 0 to {}",
        in_quotes(*line), choices.size() - 1);
  }
}

play::Decision Bot::ask(const std::string& question) {
  using Result = Subprocess::Result;
  const Subprocess::MayWait may_wait = for_at_most(std::chrono::duration<double>(reply_seconds_));
  // A bot that has closed its input may have left a reply behind.
  if (process_.write(question, may_wait) == Result::given_up)
    return bot_fault(fmt::format("did not read its input for {} s", reply_seconds_));
  for (;;) {
    if (const std::size_t end = unread_.find('\n'); end != std::string::npos) {
      const std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      if (!trimmed(line).empty()) return line;
    } else if (unread_.size() > kLongestReply) {
      return bot_fault(fmt::format("wrote over {} without ending the line", as_size(kLongestReply)));
    } else if (const Result result = process_.read(unread_, may_wait); result == Result::given_up) {
      return bot_fault(fmt::format(
          "gave no reply in {} s (it must flush each line; --reply-timeout allows longer)", reply_seconds_));
    } else if (result == Result::closed) {
      if (unread_.empty()) break;
      unread_ += '\n';
    }
  }
  const std::optional<Subprocess::Exit> ended = process_.await_exit(kTimeForLastWords);
  if (!ended) return bot_fault("closed its output before the game was over");
  return bot_fault(fmt::format("{} {} before the game was over",
                               ended->is_by_signal ? "was killed by signal" : "exited with code",
                               ended->code));
}

void Bot::dismiss(const play::Game& game, const play::Passages& told, const std::string& score_json) {
  Json message = message_of("end", game, told);
  message["score"] = Json::parse(score_json);
  (void)process_.write(as_json_line(message), for_at_most(kTimeForLastWords));
}

}  // namespace clew::cli
