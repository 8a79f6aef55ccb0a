#include "apps/cli/play/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "apps/cli/messages.hpp"
#include "apps/cli/outputs.hpp"
#include "apps/cli/play/bot.hpp"
#include "apps/cli/play/editor.hpp"
#include "apps/cli/play/shell.hpp"
#include "apps/cli/play/signals.hpp"
#include "apps/play/players.hpp"
#include "apps/play/save.hpp"
#include "checker/checker.hpp"
#include "reports/text.hpp"
#include "support/grace.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew::cli {
namespace {

using play::Halt;

/// Somebody is waiting, so a search during play has a limit even if none is asked for.
constexpr double kSecondsForASearchInPlay = 30;

void tell_play_errors(const Diagnostics& diagnostics) {
  tell(errors_text(diagnostics, wants_colour(STDERR_FILENO)));
}

/// An output must replace neither the script that is being played nor the bot.
void require_safe_play_outputs(const Arguments& arguments) {
  const PlayOptions& options = arguments.play;
  std::vector<std::string> inputs{"/dev/stdin"};
  if (options.player.starts_with(kBotPrefix))
    extend(inputs, split(options.player.substr(kBotPrefix.size()), ' '));
  for (const auto* path : {&arguments.json, &options.transcript}) {
    if (*path &&
        std::ranges::any_of(inputs, [&](const std::string& input) { return is_same_file(**path, input); }))
      throw OutputError(
          fmt::format("will not overwrite {}, which is an input of this run", in_quotes(**path)));
  }
}

/// One run of `clew play`.
class Sitting {
 public:
  Sitting(const Arguments& arguments, const World& world, Request request, Workers& workers)
      : arguments_(arguments),
        options_(arguments.play),
        world_(world),
        request_(std::move(request)),
        workers_(workers),
        is_human_(options_.player == "human"),
        is_at_keyboard_(is_human_ && isatty(STDIN_FILENO) == 1),
        screen_(!claims_standard_output(arguments) ? std::optional(STDOUT_FILENO)
                : is_at_keyboard_                  ? std::optional(STDERR_FILENO)
                                                   : std::nullopt),
        oracle_(world, with_limits_of_play(request_), workers),
        score_{.player = options_.player} {}

  int run() {
    if (options_.save) play::require_replaceable(world_, request_.world, *options_.save);
    if (options_.save && play::seems_a_save(*options_.save) &&
        !is_same_file(*options_.save, options_.restore.value_or(""))) {
      throw OutputError(fmt::format(
          "will not overwrite {}, which is a saved game; to go on with it, give it to --restore too",
          in_quotes(*options_.save)));
    }
    if (is_human_ && !is_at_keyboard_) {
      Diagnostics errors;
      script_ = SourceFile::read("-", errors);
      tell_play_errors(errors);
      if (!script_) return kRefused;
    }
    catch_play_signals();
    std::optional<play::Game> game = first_game();
    if (!game) return code_;
    PlayHost host(request_.world, std::move(*game), oracle_, screen_, options_.warn);
    try {
      play_on(host);
    } catch (const OutputError&) {
      write_files(host.game());  // The terminal has gone, or the reader of the pipe.
      end_if_output_is_unread();
      throw;
    }
    write_files(host.game());
    return code_;
  }

 private:
  static Request with_limits_of_play(Request request) {
    request.limits.seconds = request.limits.seconds.value_or(kSecondsForASearchInPlay);
    return request;
  }

  std::optional<play::Game> first_game() {
    if (options_.restore) {
      play::Restored restored = play::restore_game(world_, request_.world, *options_.restore);
      notice_ = std::move(restored.notice);
      if (claims_standard_output(arguments_) && !is_at_keyboard_ && !notice_.empty())
        tell(fmt::format("clew: warning: {}\n", printable(notice_)));
      return std::move(restored.game);
    }
    play::Beginning beginning{options_.seed.value_or(1)};
    if (arguments_.finding) return before_trap(beginning.seed);
    const std::optional<SourceFile>& script = request_.after ? request_.after : script_;
    if (const auto head = script ? read_transcript_head(*script) : std::nullopt) {
      if (head->fingerprint != fingerprint_of(world_))
        tell(
            "clew: warning: the world or its goals are not those of this transcript, so it may go "
            "otherwise\n");
      beginning = {options_.seed.value_or(head->beginning.seed), head->beginning.is_paused};
    }
    return play::Game(world_, beginning);
  }

  Report check() {
    ProgressLine progress;
    Request request = request_;
    request.after.reset();
    request.limits.on_progress = [&](const Progress& now) { progress.update(now); };
    return check_model(world_, request, workers_);
  }

  std::optional<play::Game> before_trap(std::uint64_t seed) {
    const Report report = check();
    const std::size_t number = *arguments_.finding;
    if (number > report.traps().size()) {
      tell(fmt::format("{}clew: error: there is no finding {}; the check has {} with a trace\n",
                       verdict_text(report, wants_colour(STDERR_FILENO)), number, report.traps().size()));
      code_ = report.stopped_by ? kNoAnswer : kRefused;
      return std::nullopt;
    }
    const Finding& finding = report.traps()[number - 1];
    Trace trace = finding.choices;
    const ActionId fatal = trace.back().action;
    trace.pop_back();
    // Where the game has moves of its own, the dice must not lead off the trace.
    const bool must_force = std::ranges::any_of(world_.actions, &Action::automatic);
    const auto line_for = [&](ActionId action, bool is_forced) {
      return std::string(is_forced ? 1 : 0, play::kForce) + play::label_of(world_, action);
    };
    play::Game game(world_, {seed, must_force});
    for (const Choice& choice : trace) (void)game.enter(line_for(choice.action, must_force));
    if (game.state() != replay(world_, world_.start, trace)) {
      tell(fmt::format("clew: error: the way to finding {} takes luck that play cannot be made to have\n",
                       number));
      code_ = kNoAnswer;
      return std::nullopt;
    }
    (void)game.take_told();
    notice_ = fmt::format("Finding {}, after {}. The fatal move is: {}{}\nAfter it, {}.", number,
                          counted(trace.size(), "move"), line_for(fatal, world_.actions[fatal].automatic),
                          finding.fatal.front().by_chance ? " (with bad luck)" : "", finding.cause);
    return game;
  }

  void play_on(PlayHost& host) {
    host.open();
    screen_.say(notice_, Tone::wary);
    for (const std::string& assumption : request_.bound ? world_.assumptions : std::vector<std::string>())
      screen_.say(fmt::format("Assuming: {}.", assumption), Tone::wary);
    host.warn();
    if (request_.after) follow(host, *request_.after);
    std::optional<Bot> bot;
    const bool goes_on = code_ == 0 && !host.has_quit();
    if (goes_on && is_human_) {
      script_ ? follow(host, *script_) : converse(host);
    } else if (goes_on) {
      if (options_.restore || arguments_.finding || request_.after) score_.first = host.game().moves().size();
      if (options_.player.starts_with(kBotPrefix))
        bot.emplace(options_.player.substr(kBotPrefix.size()), options_.reply_seconds);
      score_.halt = let_play(host, player_for(host.game(), bot));
      if (bot) score_.illegal_replies = bot->illegal_replies();
      code_ = code_for(host.game());
    }
    if (!is_interrupted() && (!is_human_ || arguments_.json)) play::judge(host.game(), oracle_, score_);
    if (bot)
      bot->dismiss(host.game(), host.take_news(), play::score_json(request_.world, host.game(), score_));
    bot.reset();
    if (is_at_keyboard_) return;
    screen_.skip_line();
    show_score(host.game());
    if (score_.halt && score_.halt->kind == Halt::Kind::fault)
      tell(fmt::format("clew: error: {}\n", printable(score_.halt->reason)));
  }

  play::Player player_for(const play::Game& game, std::optional<Bot>& bot) {
    if (bot)
      return [&bot](const play::Game& now, const play::Passages& told) { return bot->decide(now, told); };
    return options_.player == "solver" ? play::solver_player(oracle_)
                                       : play::random_player(options_.seed.value_or(game.beginning().seed));
  }

  std::optional<Halt> let_play(PlayHost& host, const play::Player& player) {
    const play::Game& game = host.game();
    const Halt interrupted{Halt::Kind::interrupted, "interrupted"};
    for (std::size_t turns = 0; game.ending() == nullptr && !game.is_at_a_standstill(); ++turns) {
      if (is_interrupted()) return interrupted;
      if (std::max(turns, game.moves().size() - score_.first) >= options_.max_moves)
        return Halt{Halt::Kind::move_limit, "the limit of --max-moves is reached"};
      const play::Decision decision = player(game, host.take_news());
      if (const Halt* halt = std::get_if<Halt>(&decision)) return is_interrupted() ? interrupted : *halt;
      screen_.echo(std::get<std::string>(decision));
      if (const auto refusal = host.move(std::get<std::string>(decision))) throw std::logic_error(*refusal);
      host.warn();
    }
    return std::nullopt;
  }

  void follow(PlayHost& host, const SourceFile& script) {
    for (std::uint32_t number = 1; number <= script.line_count() && !host.has_quit(); ++number) {
      const std::string_view line = script.text(script.line(number));
      if (host.is_comment(line)) continue;
      if (is_interrupted()) {
        score_.halt = {Halt::Kind::interrupted, "interrupted"};
        code_ = kNoAnswer;
        return;
      }
      screen_.echo(trimmed(line));
      if (const auto refusal = host.obey(line)) {
        tell_play_errors({{Severity::error, "refused-line", *refusal, script.locate(script.line(number))}});
        score_.halt = {Halt::Kind::left, fmt::format("line {} was refused", number)};
        code_ = kRefused;
        return;
      }
      host.warn();
    }
  }

  void converse(PlayHost& host) {
    LineEditor editor([&host] { return host.completions(); },
                      claims_standard_output(arguments_) || isatty(STDOUT_FILENO) == 0);
    screen_.say("Type a move or its number. Try 'moves', 'hint' or 'help'.", Tone::faint);
    for (std::optional<State> shown; !host.has_quit() && forgive_interrupts();) {
      if (shown != host.game().state()) show_prospects(host);
      shown = host.game().state();
      screen_.skip_line();
      const std::optional<std::string> line = editor.read();
      if (!line || !forgive_interrupts()) break;
      if (const auto refusal = host.obey(*line)) screen_.say(fmt::format("clew: {}", *refusal), Tone::wary);
      if (!host.is_comment(*line) && !host.has_quit()) host.warn();
    }
  }

  void show_prospects(const PlayHost& host) {
    if (host.game().ending() != nullptr || host.game().is_at_a_standstill()) {
      screen_.skip_line();
      show_score(host.game());
      screen_.say("You can undo, restart, restore or quit.", Tone::faint);
    } else if (!world_.front_end) {  // Where the player is meant to find the words, a list would spoil it.
      screen_.list(host.choices());
    }
  }

  void show_score(const play::Game& game) {
    Tone tone = play::outcome_of(game, score_) == "won" ? Tone::good : Tone::strong;
    for (const std::string& sentence : play::score_sentences(game, score_))
      screen_.say(sentence, std::exchange(tone, Tone::plain));
  }

  [[nodiscard]] int code_for(const play::Game& game) const {
    if (!score_.halt) return game.ending() != nullptr && game.ending()->won ? 0 : 1;
    if (score_.halt->kind == Halt::Kind::fault) return kRefused;
    return score_.halt->kind == Halt::Kind::resigned ? 1 : kNoAnswer;
  }

  void write_files(const play::Game& game) const {
    if (options_.save) play::save_game(game, request_.world, *options_.save);
    require_safe_outputs(arguments_);  // The player may have saved under one of their names.
    if (options_.transcript) write_whole(*options_.transcript, screen_.transcript());
    if (arguments_.json) write_whole(*arguments_.json, play::score_json(request_.world, game, score_));
  }

  const Arguments& arguments_;
  const PlayOptions& options_;
  const World& world_;
  Request request_;
  Workers& workers_;
  bool is_human_;
  bool is_at_keyboard_;
  PlayScreen screen_;
  play::Oracle oracle_;
  play::Score score_;
  std::optional<SourceFile> script_;
  std::string notice_;
  int code_ = 0;
};

}  // namespace

int run_play(const Arguments& arguments, Request request, Workers& workers) {
  require_safe_play_outputs(arguments);
  if (arguments.play.player == "human" && (request.world == "-" || arguments.moves == "-"))
    throw OutputError("standard input is the player's, so the world and --after must be files");
  // Here the moves of --after are played as any others are, and can be undone.
  std::optional<SourceFile> after = std::exchange(request.after, std::nullopt);
  Diagnostics diagnostics;
  // Authors set a tiny limit to get quick hints, and that must not keep the game from starting.
  Request reading = request;
  reading.limits = with_grace_spent(request.limits);
  const std::optional<World> world = read_model(reading, diagnostics);
  tell_play_errors(diagnostics);
  if (!world) return exit_code(diagnostics);
  request.after = std::move(after);
  request.limits.interrupts = &play_interrupts();
  release_interrupts();
  try {
    return Sitting(arguments, *world, std::move(request), workers).run();
  } catch (const play::SaveError& error) {
    throw OutputError(error.what());
  }
}

}  // namespace clew::cli
