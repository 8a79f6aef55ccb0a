#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "apps/play/game.hpp"
#include "apps/play/players.hpp"
#include "checker/checker.hpp"
#include "clew/play.hpp"
#include "reports/reports.hpp"
#include "support/text.hpp"
#include "worlds/moves_file.hpp"

namespace clew {

struct GameState::Data {
  std::shared_ptr<const World> world;
  std::shared_ptr<const ActionNames> names;
  play::GameDice dice;
  State state;

  [[nodiscard]] GameState once_game_has_moved(bool is_awaited) && {
    dice.let_game_move(state, is_awaited, [this](ActionId action) {
      state = dice.after(action, state);
      return true;
    });
    return GameState(std::make_shared<const Data>(std::move(*this)));
  }

  [[nodiscard]] static GameState start(Request request, const GameOptions& options) {
    request.win = options.win;
    request.lose = options.lose;
    request.bound = options.bound;
    request.player_input = options.player_input;
    Diagnostics diagnostics;
    std::optional<World> read = compile_world(request, diagnostics);
    if (!read) throw WorldError(errors_text(diagnostics, false));
    const auto shared = std::make_shared<const World>(std::move(*read));
    Data first{shared, std::make_shared<ActionNames>(*shared), {*shared, options.seed}, shared->start};
    return std::move(first).once_game_has_moved(false);
  }
};

GameState::GameState(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

const GameState::Data& GameState::data() const { return *data_; }

bool GameState::operator==(const GameState& other) const {
  return data_->world == other.data_->world && data_->state == other.data_->state;
}

GameState start_file(const std::string& path, const GameOptions& options) {
  return GameState::Data::start({.world = path}, options);
}

GameState start_text(std::string_view text, const std::string& name, const GameOptions& options) {
  return GameState::Data::start({.world = name, .texts = {{name, std::string(text)}}}, options);
}

std::vector<std::string> legal_actions(const GameState& state) {
  return play::choices_at(*state.data().world, state.data().state);
}

GameState apply(const GameState& state, std::string_view action) {
  const std::vector<std::string> legal = legal_actions(state);
  if (std::ranges::count(legal, action) == 0)
    throw std::invalid_argument(fmt::format("{} is not a legal action here", in_quotes(action)));
  GameState::Data next = state.data();
  const auto named = next.names->on_offer(action, next.state);
  if (named) next.state = next.dice.after(*named, next.state);
  return std::move(next).once_game_has_moved(!named);
}

bool is_win(const GameState& state) {
  const Ending* ending = ending_of(*state.data().world, state.data().state);
  return ending != nullptr && ending->won;
}

bool is_over(const GameState& state) { return ending_of(*state.data().world, state.data().state) != nullptr; }

WinSearch solve(const GameState& state, const Options& options) {
  const World& world = *state.data().world;
  Workers workers(options.threads);
  play::Solver solver(world, {.limits = {options.time_limit_seconds, options.memory_bytes}}, workers);
  const play::Outlook outlook = solver.best_from(state.data().state);
  if (outlook.kind == play::Outlook::Kind::unknown) return {};
  WinSearch search{outlook.kind == play::Outlook::Kind::winnable, {}, outlook.is_shortest};
  for (const Choice& choice : outlook.route) {
    if (!world.actions[choice.action].automatic) {
      search.actions.push_back(play::label_of(world, choice.action));
    } else if (&choice == outlook.route.data()) {
      search.actions.emplace_back(play::kWait);
    }
  }
  return search;
}

std::string describe_for_agent(const GameState& state) {
  return play::state_and_choices(*state.data().world, state.data().state);
}

}  // namespace clew
