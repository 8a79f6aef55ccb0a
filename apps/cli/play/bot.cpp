#include "apps/cli/play/bot.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "apps/play/state_text.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

using BotMessage = nlohmann::ordered_json;
using play::Halt;

constexpr int kBotProtocol = 1;
constexpr int kTriesForATurn = 3;
constexpr int kDeepestReply = 64;
constexpr std::chrono::milliseconds kTimeForLastWords{500};

std::string as_json_line(const BotMessage& message) {
  return message.dump(-1, ' ', false, BotMessage::error_handler_t::replace) + '\n';
}

BotMessage message_of(const char* type, const play::Game& game, const play::Passages& told) {
  std::vector<std::string> said;
  for (const play::Passage& passage : told) said.push_back(passage.text);
  return {{"protocol", kBotProtocol},
          {"type", type},
          {"title", game.world().about.title},
          {"said", said},
          {"digest", play::digest_of(game.world(), game.state())}};
}

/// The position among `choices` that `reply` names.
std::optional<std::size_t> choice_in(const BotMessage& reply, const std::vector<std::string>& choices) {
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
    : process_(command), reply_seconds_(reply_seconds) {}

play::Decision Bot::decide(const play::Game& game, const play::Passages& told) {
  const std::vector<std::string> choices = play::choices_at(game.world(), game.state());
  BotMessage question = message_of("turn", game, told);
  question["turn"] = ++turn_;
  question["actions"] = choices;
  for (int tries = 1;; ++tries) {
    play::Decision answer = ask(as_json_line(question));
    const auto* line = std::get_if<std::string>(&answer);
    if (line == nullptr) return answer;
    const BotMessage reply = BotMessage::parse(
        *line, [](int depth, BotMessage::parse_event_t, BotMessage&) { return depth <= kDeepestReply; },
        false);
    // To ask again after a stray line would put every later reply one turn late.
    if (!reply.is_object()) {
      ++illegal_replies_;
      return Halt{
          Halt::Kind::fault,
          fmt::format("the bot wrote {}, which is not a JSON object (its notes belong on standard error)",
                      in_quotes(*line))};
    }
    if (reply.contains("resign") && reply["resign"] == true)
      return Halt{Halt::Kind::resigned, "the bot resigned"};
    if (const auto choice = choice_in(reply, choices)) return choices[*choice];
    ++illegal_replies_;
    if (tries == kTriesForATurn)
      return Halt{Halt::Kind::fault, fmt::format("the bot gave {} illegal replies in a row, the last {}",
                                                 tries, in_quotes(*line))};
    question["error"] = fmt::format(
        "{} is not legal: reply with \"action\", one of \"actions\", or with \"index\", from 0 to {}",
        in_quotes(*line), choices.size() - 1);
  }
}

play::Decision Bot::ask(const std::string& question) {
  using Result = ChildProcess::Result;
  constexpr double kLongestWait = 1e9;
  const ChildProcess::Deadline deadline =
      std::chrono::steady_clock::now() +
      std::chrono::duration_cast<std::chrono::nanoseconds>(
          std::chrono::duration<double>(std::min(reply_seconds_, kLongestWait)));
  Result result = process_.write(question, deadline);
  if (result == Result::late)
    return Halt{Halt::Kind::fault, fmt::format("the bot did not read its input for {} s", reply_seconds_)};
  // A bot that has exited may have left a reply behind.
  if (result == Result::closed) result = Result::done;
  std::string line;
  while (result == Result::done && trimmed(line).empty()) result = process_.read_line(line, deadline);
  switch (result) {
    case Result::done: return line;
    case Result::interrupted: return Halt{Halt::Kind::interrupted, "interrupted"};
    case Result::too_long:
      return Halt{Halt::Kind::fault, fmt::format("the bot wrote over {} without ending the line",
                                                 as_size(ChildProcess::kLongestLine))};
    case Result::late:
      return Halt{
          Halt::Kind::fault,
          fmt::format(
              "the bot gave no reply in {} s (it must flush each line; --reply-timeout allows longer)",
              reply_seconds_)};
    case Result::closed: break;
  }
  return Halt{Halt::Kind::fault,
              fmt::format("the bot {} before the game was over",
                          process_.await_end(kTimeForLastWords).value_or("closed its output"))};
}

void Bot::dismiss(const play::Game& game, const play::Passages& told, const std::string& score_json) {
  BotMessage message = message_of("end", game, told);
  message["score"] = BotMessage::parse(score_json);
  (void)process_.write(as_json_line(message), std::chrono::steady_clock::now() + kTimeForLastWords);
}

}  // namespace clew::cli
