#include "apps/play/players.hpp"

#include <fmt/format.h>

#include <array>

#include "engine/random/dice.hpp"
#include "reports/json_values.hpp"
#include "support/text.hpp"

namespace clew::play {
namespace {

constexpr std::array kHaltNames{"left", "resigned", "no-route", "move-limit", "interrupted", "bot-fault"};

std::size_t moves_of_game(const Game& game, std::size_t first) {
  return static_cast<std::size_t>(
      std::ranges::count(std::span(game.moves()).subspan(first), true, &Taken::is_games));
}

std::string against_the_shortest(const Game& game, const Score& score) {
  const std::size_t made = game.moves().size() - score.first;
  const std::size_t best = score.at_first->route.size();
  const char* const luck = moves_of_game(game, score.first) > 0 ? ", with the best rolls" : "";
  if (!score.at_first->is_shortest)
    return fmt::format("The best win that clew found takes {}{}; a shorter one may exist.",
                       counted(best, "move"), luck);
  if (game.is_won() && made == best) return "No win is shorter.";
  if (game.is_won() && made > best)
    return fmt::format("That is {} over the shortest win, which takes {}{}.", made - best, best, luck);
  return fmt::format("The shortest win takes {}{}.", counted(best, "move"), luck);
}

}  // namespace

std::optional<Doom> find_doom(const Game& game, Solver& solver, std::size_t first) {
  const auto kind_after = [&](std::size_t moves) { return solver.any_from(game.state_after(moves)).kind; };
  std::size_t lost = game.moves().size();
  if (!solver.has_a_win_to_look_for() || kind_after(lost) != Outlook::Kind::unwinnable) return std::nullopt;
  // No move leads back from a lost cause, so bisection finds the turning point.
  std::size_t open = lost;
  while (open > first && !solver.knows_a_win_from(game.state_after(open - 1))) --open;
  while (open < lost) {
    const std::size_t middle = open + (lost - open) / 2;
    if (kind_after(middle) == Outlook::Kind::unwinnable) {
      lost = middle;
    } else {
      open = middle + 1;
    }
  }
  return Doom{lost, lost == first || kind_after(lost - 1) == Outlook::Kind::winnable};
}

std::string doom_text(const Game& game, Doom doom, std::size_t first) {
  if (doom.move == first)
    return first == 0 ? "No win was within reach from the start."
                      : "No win was left when this player took over.";
  const Taken& taken = game.moves()[doom.move - 1];
  const std::string move =
      fmt::format("{}, {}{}", doom.move - first, taken.is_games ? "the game's " : "", in_quotes(taken.label));
  return doom.is_exact ? fmt::format("Move {}, made the game unwinnable.", move)
                       : fmt::format("The game was unwinnable after move {}, if not before.", move);
}

void judge(const Game& game, Solver& solver, Score& score) {
  if (!solver.has_a_win_to_look_for()) return;
  score.at_first = solver.benchmark_from(game.state_after(score.first));
  score.at_last = solver.any_from(game.state());
  score.doom = find_doom(game, solver, score.first);
}

std::string outcome_of(const Game& game, const Score& score) {
  if (game.ending() != nullptr) return game.is_won() ? "won" : "lost";
  if (game.is_at_a_standstill()) return "stuck";
  return kHaltNames.at(index_of(score.halt.value_or(Halt()).kind));
}

std::vector<std::string> score_sentences(const Game& game, const Score& score) {
  std::string moves = counted(game.moves().size() - score.first, "move");
  if (const std::size_t games = moves_of_game(game, score.first); games > 0)
    moves += fmt::format(" ({} by the game)", with_commas(games));
  std::vector<std::string> sentences;
  if (const Ending* ending = game.ending()) {
    sentences.push_back(fmt::format("{} in {}, with the ending {}.", ending->won ? "Won" : "Lost", moves,
                                    in_quotes(ending->id)));
  } else if (game.is_at_a_standstill()) {
    sentences.push_back(fmt::format("Stuck after {}: no move changes anything.", moves));
  } else {
    sentences.push_back(score.halt ? fmt::format("Stopped after {}: {}.", moves, score.halt->reason)
                                   : fmt::format("Stopped after {}.", moves));
  }
  if (score.illegal_replies > 0)
    sentences.push_back(fmt::format("Illegal replies: {}.", score.illegal_replies));
  if (!score.at_first || !score.at_last) return sentences;
  if (score.at_first->kind == Outlook::Kind::winnable) sentences.push_back(against_the_shortest(game, score));
  if (score.doom) sentences.push_back(doom_text(game, *score.doom, score.first));
  if (score.at_last->kind == Outlook::Kind::winnable && !game.is_won())
    sentences.emplace_back("It can still be won.");
  if (score.at_last->kind == Outlook::Kind::unknown) {
    sentences.push_back(fmt::format("Whether it can still be won is not known: the search was stopped by {}.",
                                    score.at_last->stopped_by));
  }
  return sentences;
}

std::string score_json(const std::string& world, const Game& game, const Score& score) {
  const auto signed_size = [](std::size_t size) { return static_cast<std::int64_t>(size); };
  const std::size_t made = game.moves().size() - score.first;
  const bool has_route = score.at_first && score.at_first->kind == Outlook::Kind::winnable;
  const bool has_shortest = has_route && score.at_first->is_shortest;
  const std::size_t best = has_route ? score.at_first->route.size() : 0;
  Json path = Json::array();
  for (const Taken& taken : std::span(game.moves()).subspan(score.first))
    path.push_back(Json{{"action", taken.label}, {"by", taken.is_games ? "game" : "player"}});
  Json doom;
  if (score.doom) {
    const std::size_t move = score.doom->move - score.first;
    doom = {{"move", move},
            {"action", move > 0 ? path[move - 1]["action"] : Json()},
            {"by", move > 0 ? path[move - 1]["by"] : Json()},
            {"is_exact", score.doom->is_exact}};
  }
  const bool is_known = score.at_last && score.at_last->kind != Outlook::Kind::unknown;
  const Json json{
      {"schema", kSchema},
      {"world", world},
      {"fingerprint", fingerprint_of(game.world())},
      {"player", score.player},
      {"seed", std::to_string(game.beginning().seed)},
      {"outcome", outcome_of(game, score)},
      {"reason", score.halt ? Json(score.halt->reason) : Json()},
      {"ending", game.ending() != nullptr ? Json(game.ending()->id) : Json()},
      {"moves", made},
      {"player_moves", made - moves_of_game(game, score.first)},
      {"shortest_win", has_shortest ? Json(best) : Json()},
      {"best_known_win", has_route ? Json(best) : Json()},
      {"over_shortest", has_shortest && game.is_won() ? Json(signed_size(made) - signed_size(best)) : Json()},
      {"winnable", is_known ? Json(score.at_last->kind == Outlook::Kind::winnable) : Json()},
      {"doomed_at", doom},
      {"illegal_replies", score.illegal_replies},
      {"path", path}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string first_choice_of(const World& world, std::span<const Choice> route) {
  const ActionId action = route.front().action;
  return world.actions[action].automatic ? std::string(kWait) : label_of(world, action);
}

Player solver_player(Solver& solver) {
  return [&solver](const Game& game, const Passages& /*told*/) -> Decision {
    if (!solver.has_a_win_to_look_for())
      return Halt{Halt::Kind::resigned, "the world names no win; give the solver one with --win"};
    const Outlook outlook = solver.best_from(game.state());
    if (outlook.kind == Outlook::Kind::winnable) return first_choice_of(game.world(), outlook.route);
    if (outlook.kind == Outlook::Kind::unwinnable)
      return Halt{Halt::Kind::resigned, "no win is left, so the solver resigns"};
    return Halt{Halt::Kind::no_route,
                fmt::format("the solver's search was stopped by {}", outlook.stopped_by)};
  };
}

Player random_player(std::uint64_t seed) {
  // The game's dice are run 0 of the seed.
  std::vector<std::uint64_t> counters(1);
  Dice(counters).start(seed, 1);
  return [counters](const Game& game, const Passages& /*told*/) mutable -> Decision {
    const Turn turn = turn_at(game.world(), game.state());
    const std::uint64_t picked =
        Dice(counters).roll(0).pick(turn.players.size() + (turn.games.empty() ? 0 : 1));
    return picked < turn.players.size() ? label_of(game.world(), turn.players[picked]) : std::string(kWait);
  };
}

}  // namespace clew::play
