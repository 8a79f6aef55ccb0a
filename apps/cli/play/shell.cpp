#include "apps/cli/play/shell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "support/numbers.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew::cli {

using play::Outlook;

struct PlayShell::Command {
  std::string_view word;
  std::string_view operand;
  std::variant<void (PlayShell::*)(), Refusal (PlayShell::*)(const std::string&)> run;
  std::string_view help;
  /// A front end has its own word for it.
  bool yields = false;
};

const std::vector<PlayShell::Command>& PlayShell::commands() {
  static const std::vector<Command> all{
      {"moves", "", &PlayShell::list_moves, "List the moves, with their numbers"},
      {"look", "", &PlayShell::look, "Describe where you are", true},
      {"inventory", "", &PlayShell::inventory, "List what you carry", true},
      {"state", "", &PlayShell::state, "Show the state, as a bot sees it"},
      {"hint", "", &PlayShell::hint, "Give the next move of a shortest win"},
      {"undo", "", &PlayShell::undo, "Take back a move, as often as you like"},
      {"restart", "[SEED]", &PlayShell::restart, "Begin again"},
      {"save", "[FILE]", &PlayShell::save, "Save the game"},
      {"restore", "[FILE]", &PlayShell::restore, "Go back to a saved game"},
      {"help", "", &PlayShell::help, "Show this"},
      {"quit", "", &PlayShell::quit, "Leave; so does Ctrl-D"}};
  return all;
}

void PlayShell::open() {
  screen_.begin_transcript(game_);
  const play::Passages opening = game_.take_told();
  relay(opening.empty() ? game_.look() : opening);
}

bool PlayShell::is_comment(std::string_view line) const {
  const std::string words = as_typed(line);
  return words.empty() || (words.starts_with('#') && !game_.is_a_label(words));
}

PlayShell::Refusal PlayShell::obey(std::string_view line) {
  if (is_comment(line)) return std::nullopt;
  std::string whole(trimmed(line));
  std::ranges::replace(whole, '\t', ' ');
  if (game_.is_a_label(whole)) return move(whole);
  if (whole.find_first_not_of("0123456789") == std::string::npos) return choose(whole);
  const bool is_marked = whole.starts_with('/');
  const std::string_view text = std::string_view(whole).substr(is_marked ? 1 : 0);
  const std::size_t space = std::min(text.find(' '), text.size());
  const std::string word = as_typed(text.substr(0, space));
  const std::string operand(trimmed(text.substr(space)));
  for (const Command& command : commands()) {
    const bool is_named = word == command.word || (command.yields && word == command.word.substr(0, 1));
    if (!is_named || (!operand.empty() && command.operand.empty())) continue;
    if (!is_marked && command.yields && game_.world().front_end) continue;
    if (!command.operand.empty()) return (this->*std::get<1>(command.run))(operand);
    (this->*std::get<0>(command.run))();
    return std::nullopt;
  }
  if (is_marked) return fmt::format("there is no command {}; 'help' lists them", in_quotes(whole));
  // A bare "north" is what people type for "go north".
  const std::string walk = fmt::format("go {}", whole);
  return move(!game_.world().front_end && game_.is_a_label(walk) ? walk : whole);
}

PlayShell::Refusal PlayShell::choose(const std::string& digits) {
  const std::vector<std::string> offered = choices();
  const std::size_t number = whole_number_in(digits).value_or(0);
  if (number == 0 || number > offered.size())
    return fmt::format("there is no move {} here, of {}", in_quotes(digits), offered.size());
  screen_.say(fmt::format("({})", offered[number - 1]), Tone::faint);
  return move(offered[number - 1]);
}

PlayShell::Refusal PlayShell::move(const std::string& line) {
  if (Refusal refusal = game_.enter(line)) return refusal;
  screen_.record(line);
  relay(game_.take_told());
  for (const std::string& doubt : game_.doubts()) {
    if (doubts_told_.insert(doubt).second) screen_.say(fmt::format("Note: {}.", doubt), Tone::wary);
  }
  return std::nullopt;
}

void PlayShell::warn() {
  if (!warns_ || warned_at_ || game_.ending() != nullptr) return;
  if (!solver_.has_a_win_to_look_for()) {
    warns_ = false;
    screen_.say("This world names no win, so there is nothing to warn of. Name one with --win.", Tone::wary);
  } else if (const auto doom = play::find_doom(game_, solver_)) {
    warned_at_ = doom->move;
    screen_.say(fmt::format("Warning: {}", play::doom_text(game_, *doom)), Tone::bad);
  } else {
    const Outlook outlook = solver_.any_from(game_.state());
    const bool cannot_tell = outlook.kind == Outlook::Kind::unknown;
    if (cannot_tell && !has_said_it_cannot_tell_) {
      screen_.say(
          fmt::format("clew cannot tell whether the game can still be won: the search was stopped by {}.",
                      outlook.stopped_by),
          Tone::wary);
    }
    has_said_it_cannot_tell_ = cannot_tell;
  }
}

std::vector<std::string> PlayShell::choices() const { return play::choices_at(game_.world(), game_.state()); }

std::vector<std::string> PlayShell::completions() const {
  std::vector<std::string> lines = choices();
  for (const Command& command : commands()) lines.emplace_back(command.word);
  return lines;
}

void PlayShell::relay(const play::Passages& told) {
  screen_.show(told);
  extend(news_, told);
}

void PlayShell::switch_to(play::Game game) {
  game_ = std::move(game);
  warned_at_.reset();
  // The transcript must replay without a save's file.
  screen_.record(fmt::format("/restart {}", beginning_text(game_.beginning())));
  for (const play::Entry& entry : game_.entries()) screen_.record(entry.line);
}

std::string PlayShell::save_path(const std::string& operand) const {
  const std::string_view home = environment("HOME");
  if (operand.starts_with("~/") && !home.empty()) return fmt::format("{}{}", home, operand.substr(1));
  const bool is_quoted = operand.size() > 2 && operand.front() == operand.back() &&
                         (operand.front() == '"' || operand.front() == '\'');
  if (!operand.empty()) return is_quoted ? operand.substr(1, operand.size() - 2) : operand;
  return last_save_.empty() ? fmt::format("{}.save", play::stem_of(world_)) : last_save_;
}

void PlayShell::undo() {
  const auto line = game_.undo();
  screen_.record("/undo");
  screen_.say(line ? fmt::format("Took back {}.", in_quotes(*line)) : "There is nothing to undo.",
              Tone::faint);
  if (line) relay(game_.look());
  if (warned_at_ > game_.moves().size()) warned_at_.reset();
}

PlayShell::Refusal PlayShell::restart(const std::string& operand) {
  const auto beginning = operand.empty() ? play::Beginning{game_.beginning().seed} : read_beginning(operand);
  if (!beginning) return fmt::format("{} is not a seed, which is a whole number", in_quotes(operand));
  switch_to(play::Game(game_.world(), *beginning));
  relay(game_.take_told());
  return std::nullopt;
}

PlayShell::Refusal PlayShell::save(const std::string& operand) {
  const std::string path = save_path(operand);
  try {
    play::save_game(game_, world_, path);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  last_save_ = path;
  screen_.say(fmt::format("Saved to {}.", path), Tone::faint);
  return std::nullopt;
}

PlayShell::Refusal PlayShell::restore(const std::string& operand) {
  const std::string path = save_path(operand);
  std::optional<play::Restored> restored;
  try {
    restored = play::restore_game(game_.world(), world_, path);
  } catch (const OutputError& error) {
    return error.what();
  }
  last_save_ = path;
  switch_to(std::move(restored->game));
  screen_.say(fmt::format("Restored {}.", path), Tone::faint);
  screen_.say(restored->notice, Tone::wary);
  relay(game_.look());
  return std::nullopt;
}

void PlayShell::hint() {
  const World& world = game_.world();
  Outlook outlook = solver_.best_from(game_.state());
  // A patched route is apt to begin by taking back the player's last moves.
  if (outlook.is_patched && !outlook.is_shortest) outlook = solver_.benchmark_from(game_.state());
  if (game_.ending() != nullptr) return screen_.say("The game has ended.");
  if (!solver_.has_a_win_to_look_for()) return screen_.say("This world names no win. Name one with --win.");
  if (outlook.kind == Outlook::Kind::unknown)
    return screen_.say(fmt::format(
        "No win was found before the search was stopped by {}. There may still be one.", outlook.stopped_by));
  if (const auto doom = play::find_doom(game_, solver_))
    return screen_.say(fmt::format("No win is left. {}", play::doom_text(game_, *doom)));
  const bool needs_luck = std::ranges::any_of(
      outlook.route, [&](const Choice& choice) { return world.actions[choice.action].automatic; });
  screen_.say(fmt::format("Hint: {}\n{} win from here takes {}{}{}.",
                          play::first_choice_of(world, outlook.route),
                          outlook.is_shortest ? "The shortest" : "One", counted(outlook.route.size(), "move"),
                          needs_luck ? ", if the game's own go your way" : "",
                          outlook.is_shortest ? "" : "; a shorter one may exist"));
}

void PlayShell::inventory() {
  const std::vector<std::string> things = play::things_carried(game_.world(), game_.state());
  screen_.say(fmt::format("You carry {}.", things.empty() ? "nothing" : listed(things)));
}

void PlayShell::state() {
  for (const std::string& line : play::state_lines(game_.world(), game_.state())) screen_.say(line);
}

void PlayShell::list_moves() {
  const std::vector<std::string> offered = choices();
  offered.empty() ? screen_.say("There are no moves.") : screen_.list(offered);
}

void PlayShell::help() {
  // On a copy, since a front end may count it as a turn.
  if (play::Game aside(game_.world(), {}); game_.world().front_end) {
    (void)aside.take_told();
    if (!aside.enter("help") && aside.entries().back().is_understood) screen_.show(aside.take_told());
  }
  screen_.say("Type a move or its number; Tab completes. These are clew's own:");
  for (const Command& command : commands())
    screen_.say(fmt::format("  {:<16}{}", fmt::format("{} {}", command.word, command.operand), command.help));
  screen_.say("If the world has a move of the same name, put / before clew's.");
}

}  // namespace clew::cli
