#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "apps/cli/commands.hpp"
#include "apps/cli/play/shell.hpp"
#include "apps/play/game.hpp"
#include "apps/play/players.hpp"
#include "checker/checker.hpp"
#include "reports/reports.hpp"
#include "support/grace.hpp"
#include "support/output_file.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew::cli {
namespace {

using play::Halt;

/// Somebody is waiting, so a search during play has a limit even if none is asked for.
constexpr double kSecondsForASearchInPlay = 30;

/// An output must replace neither the script that is being played nor the bot.
void require_safe_play_outputs(const Arguments& arguments) {
  const PlayOptions& options = arguments.play;
  std::vector<std::string> inputs{"/dev/stdin"};
  if (options.player.starts_with(kBotPrefix))
    extend(inputs, split(options.player.substr(kBotPrefix.size()), ' '));
  for (const OutputKind kind : {OutputKind::json_report, OutputKind::transcript}) {
    const std::string path = arguments.output(kind).value_or("");
    if (std::ranges::any_of(inputs, [&](const std::string& input) { return is_same_file(path, input); }))
      refuse_to_overwrite(path, "is an input of this run");
  }
}

int code_for(Halt::Kind halt) {
  return halt == Halt::Kind::fault ? kRefused : halt == Halt::Kind::resigned ? 1 : kNoAnswer;
}

/// One run of `clew play`.
class PlayRun {
 public:
  PlayRun(Invocation& run, const World& world, const Request& request, play::Solver& solver)
      : arguments_(run.arguments), workers_(run.workers), world_(world), request_(request), solver_(solver) {}

  int run() {
    if (save_) play::require_replaceable(world_, request_.world, *save_);
    if (save_ && play::seems_a_save(*save_) && !is_same_file(*save_, options_.restore.value_or("")))
      refuse_to_overwrite(*save_, "is a saved game; to go on with it, give it to --restore too");
    if (is_human_ && !is_at_keyboard_) {
      Diagnostics errors;
      script_ = SourceFile::read("-", errors);
      tell_errors(errors);
      if (!script_) return kRefused;
    }
    count_interrupts_interactively();
    std::optional<play::Game> game = first_game();
    if (!game) return code_;
    PlayShell shell(request_.world, std::move(*game), solver_, screen_, options_.warn);
    try {
      play_on(shell);
    } catch (const OutputError&) {
      write_files(shell.game());  // The terminal has gone, or the reader of the pipe.
      end_if_output_is_unread();
      throw;
    }
    write_files(shell.game());
    return code_;
  }

 private:
  std::optional<play::Game> first_game() {
    if (options_.restore) {
      play::Restored restored = play::restore_game(world_, request_.world, *options_.restore);
      notice_ = std::move(restored.notice);
      if (claims_standard_output(arguments_) && !is_at_keyboard_ && !notice_.empty()) tell_warning(notice_);
      return std::move(restored.game);
    }
    if (arguments_.finding) return before_trap(options_.seed.value_or(1));
    const std::optional<SourceFile>& script = request_.after ? request_.after : script_;
    const play::Beginning recorded = script ? beginning_of_script(*script, world_) : play::Beginning();
    return play::Game(world_, {options_.seed.value_or(recorded.seed), recorded.is_paused});
  }

  Report check() {
    Request request = request_;
    request.after.reset();
    const ProgressLine progress(request.limits);
    return check_compiled(world_, request, workers_);
  }

  std::optional<play::Game> before_trap(std::uint64_t seed) {
    const Report report = check();
    const std::size_t number = *arguments_.finding;
    if (number > report.traps().size()) {
      tell(verdict_text(report, wants_colour(Stream::error)));
      tell_error(fmt::format("there is no finding {}; the check has {} with a trace", number,
                             report.traps().size()));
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
      tell_error(fmt::format("the way to finding {} takes luck that play cannot be made to have", number));
      code_ = kNoAnswer;
      return std::nullopt;
    }
    (void)game.take_told();
    notice_ = fmt::format("Finding {}, after {}. The fatal move is: {}{}\nAfter it, {}.", number,
                          counted(trace.size(), "move"), line_for(fatal, world_.actions[fatal].automatic),
                          finding.fatal.front().by_chance ? " (with bad luck)" : "", finding.cause);
    return game;
  }

  void play_on(PlayShell& shell) {
    shell.open();
    screen_.say(notice_, Tone::wary);
    for (const std::string& assumption : request_.bound ? world_.assumptions : std::vector<std::string>())
      screen_.say(fmt::format("Assuming: {}.", assumption), Tone::wary);
    shell.warn();
    if (request_.after) follow(shell, *request_.after);
    std::optional<Bot> bot;
    const bool goes_on = code_ == 0 && !shell.has_quit();
    if (goes_on && is_human_) {
      script_ ? follow(shell, *script_) : converse(shell);
    } else if (goes_on) {
      if (options_.restore || arguments_.finding || request_.after)
        score_.first = shell.game().moves().size();
      if (options_.player == "solver") {
        score_.halt = let_play(shell, play::solver_player(solver_));
      } else if (options_.player == "random") {
        score_.halt =
            let_play(shell, play::random_player(options_.seed.value_or(shell.game().beginning().seed)));
      } else {
        bot.emplace(options_.player.substr(kBotPrefix.size()), options_.reply_seconds);
        score_.halt = let_play(shell, std::bind_front(&Bot::decide, &*bot));
        score_.illegal_replies = bot->illegal_replies();
      }
      code_ = !score_.halt ? (shell.game().is_won() ? 0 : 1) : code_for(score_.halt->kind);
    }
    if (!is_interrupted() && (!is_human_ || arguments_.output(OutputKind::json_report)))
      play::judge(shell.game(), solver_, score_);
    if (bot)
      bot->dismiss(shell.game(), shell.take_news(), play::score_json(request_.world, shell.game(), score_));
    bot.reset();
    if (is_at_keyboard_) return;
    screen_.skip_line();
    show_score(shell.game());
    if (score_.halt && score_.halt->kind == Halt::Kind::fault) tell_error(score_.halt->reason);
  }

  std::optional<Halt> let_play(PlayShell& shell, const play::Player& player) {
    const play::Game& game = shell.game();
    const Halt interrupted{Halt::Kind::interrupted, "interrupted"};
    for (std::size_t turns = 0; game.ending() == nullptr && !game.is_at_a_standstill(); ++turns) {
      if (is_interrupted()) return interrupted;
      if (std::max(turns, game.moves().size() - score_.first) >= options_.max_moves)
        return Halt{Halt::Kind::move_limit, "the limit of --max-moves is reached"};
      const play::Decision decision = player(game, shell.take_news());
      if (const Halt* halt = std::get_if<Halt>(&decision)) return is_interrupted() ? interrupted : *halt;
      screen_.echo(std::get<std::string>(decision));
      if (const auto refusal = shell.move(std::get<std::string>(decision))) throw std::logic_error(*refusal);
      shell.warn();
    }
    return std::nullopt;
  }

  void follow(PlayShell& shell, const SourceFile& script) {
    for (std::uint32_t number = 1; number <= script.line_count() && !shell.has_quit(); ++number) {
      const std::string_view line = script.text(script.line(number));
      if (shell.is_comment(line)) continue;
      if (is_interrupted()) {
        score_.halt = {Halt::Kind::interrupted, "interrupted"};
        code_ = kNoAnswer;
        return;
      }
      screen_.echo(trimmed(line));
      if (const auto refusal = shell.obey(line)) {
        tell_errors({{Severity::error, "refused-line", *refusal, script.locate(script.line(number))}});
        score_.halt = {Halt::Kind::left, fmt::format("line {} was refused", number)};
        code_ = kRefused;
        return;
      }
      shell.warn();
    }
  }

  void converse(PlayShell& shell) {
    const LineReader read_line =
        line_editor([&shell] { return shell.completions(); },
                    claims_standard_output(arguments_) || !is_terminal(Stream::output));
    screen_.say("Type a move or its number. Try 'moves', 'hint' or 'help'.", Tone::faint);
    for (std::optional<State> shown; !shell.has_quit() && forgive_interrupts();) {
      if (shown != shell.game().state()) show_prospects(shell);
      shown = shell.game().state();
      screen_.skip_line();
      const std::optional<std::string> line = read_line();
      if (!line || !forgive_interrupts()) break;
      if (const auto refusal = shell.obey(*line)) screen_.say(fmt::format("clew: {}", *refusal), Tone::wary);
      if (!shell.is_comment(*line) && !shell.has_quit()) shell.warn();
    }
  }

  void show_prospects(const PlayShell& shell) {
    if (shell.game().ending() != nullptr || shell.game().is_at_a_standstill()) {
      screen_.skip_line();
      show_score(shell.game());
      screen_.say("You can undo, restart, restore or quit.", Tone::faint);
    } else if (!world_.front_end) {  // Where the player is meant to find the words, a list would spoil it.
      screen_.list(shell.choices());
    }
  }

  void show_score(const play::Game& game) {
    Tone tone = play::outcome_of(game, score_) == "won" ? Tone::good : Tone::strong;
    for (const std::string& sentence : play::score_sentences(game, score_))
      screen_.say(sentence, std::exchange(tone, Tone::plain));
  }

  void write_files(const play::Game& game) const {
    if (save_) play::save_game(game, request_.world, *save_);
    write_outputs(arguments_, {{OutputKind::transcript, [&] { return screen_.transcript(); }},
                               {OutputKind::json_report,
                                [&] { return play::score_json(request_.world, game, score_); }}});
  }

  const Arguments& arguments_;
  Workers& workers_;
  const World& world_;
  const Request& request_;
  play::Solver& solver_;
  const PlayOptions& options_ = arguments_.play;
  const std::optional<std::string> save_ = arguments_.output(OutputKind::save);
  const bool is_human_ = options_.player == "human";
  const bool is_at_keyboard_ = is_human_ && is_terminal(Stream::input);
  PlayScreen screen_{!claims_standard_output(arguments_) ? std::optional(Stream::output)
                     : is_at_keyboard_                   ? std::optional(Stream::error)
                                                         : std::nullopt};
  play::Score score_{.player = options_.player};
  std::optional<SourceFile> script_;
  std::string notice_;
  int code_ = 0;
};

}  // namespace

int run_play(Invocation& run) {
  if (const int code = run.read_moves()) return code;
  const Arguments& arguments = run.arguments;
  Request request = run.request_for(arguments.worlds.front());
  require_safe_play_outputs(arguments);
  if (arguments.play.player == "human" && (request.world == "-" || arguments.moves == "-"))
    throw OutputError("standard input is the player's, so the world and --after must be files");
  // Here the moves of --after are played as any others are, and can be undone.
  std::optional<SourceFile> after = std::exchange(request.after, std::nullopt);
  Diagnostics diagnostics;
  // Authors set a tiny limit to get quick hints, and that must not keep the game from starting.
  Request reading = request;
  reading.limits = with_grace_spent(request.limits);
  const std::optional<World> world = compile_world(reading, diagnostics);
  tell_errors(diagnostics);
  if (!world) return exit_code(diagnostics);
  Request searching = request;
  searching.limits.seconds = request.limits.seconds.value_or(kSecondsForASearchInPlay);
  request.after = std::move(after);
  release_interrupts();
  play::Solver solver(*world, std::move(searching), run.workers);
  return PlayRun(run, *world, request, solver).run();
}

}  // namespace clew::cli
