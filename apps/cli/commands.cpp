#include "apps/cli/commands.hpp"

#include <stdexcept>

namespace clew::cli {
namespace {

void complete_map(Arguments& arguments) {
  const bool is_of_states = !arguments.map.project.empty() || arguments.map.around;
  if (arguments.view.empty()) arguments.view = is_of_states ? "states" : "progress";
  if (is_of_states && arguments.view != "states")
    throw std::invalid_argument("--project and --around are for '--view states'");
  arguments.map.view = arguments.view;
}

void complete_simulate(Arguments& arguments) {
  if (arguments.plan.runs == 0 && !arguments.plan.is_exact)
    throw std::invalid_argument("--runs 0 is for --exact alone");
}

void complete_forge(Arguments& arguments) {
  ForgeOptions& options = arguments.forge;
  if (!arguments.worlds.empty()) return;
  if (options.only_compares && !options.shelf) options.all = true;
  if (!options.all && !options.shelf && !options.audits_seen)
    throw std::invalid_argument("name a world or a .src.html, or use --all, --check or --shelf");
}

constexpr Command kCommands[] = {
    {"new", "Write a commented starter world that passes its checks", run_new,
     "  clew new fog-bell\n  clew new fog-bell.cep\n  clew new fog-bell --format halfstreet"},
    {"check", "Prove that the win stays reachable, or show how it does not", run_check,
     "  clew check tale.js\n"
     "  clew check vault --win escape --win mercy\n"
     "  clew check tale.js --after moves.txt\n"
     "  clew check tale.js --fix | git apply\n"
     "  clew check tale.js --win has:lamp,at:cellar --needs\n"
     "  clew check tales/*.js --json report.json --time-limit 60\n"
     "  clew check huge.js --memory 8G --checkpoint saved\n"
     "  mpirun -n 4 clew check huge.js"},
    {"validate", "Report a world's errors without searching it", run_validate, "  clew validate tales/*.js"},
    {"solve", "Print a shortest win, one move a line", run_solve,
     "  clew solve tale.js > walkthrough.txt\n"
     "  clew solve tale.js --after moves.txt\n"
     "  clew solve game.clf --query"},
    {"replay", "Play a file of moves, and show the state after each", run_replay,
     "  clew replay tale.js moves.txt\n"
     "  clew solve tale.js | clew replay tale.js -"},
    {"play", "Play a world, or let the solver or a bot play it", run_play,
     "  clew play tale.js --warn\n"
     "  clew play tale.js --finding 1\n"
     "  clew play tale.js --transcript game.txt < moves.txt\n"
     "  clew play tale.js --restore tale.save --player solver\n"
     "  clew play tale.js --player 'exec:python3 bot.py' --json score.json"},
    {"map", "Draw a world: its progress, rooms, puzzles or states", run_map,
     "  clew map tale.js -o progress.svg\n"
     "  clew map tale.js --view rooms -o rooms.png\n"
     "  clew map tale.js --view states --around 1 --radius 2 -o trap.svg\n"
     "  clew map tale.js --view states --project room,key -o key.pdf",
     complete_map},
    {"profile", "Show why a world is slow to check, and what to change", run_profile,
     "  clew profile tale.js --time-limit 10\n"
     "  clew profile tale.js --scaling --trace trace.json"},
    {"simulate", "Play a world at random: how often each end comes, and how soon", run_simulate,
     "  clew simulate tale.js --exact\n"
     "  clew simulate scenario.json --runs 100000 --html report.html\n"
     "  clew simulate scenario.json --sweep party_life=40,50,60 --csv sweep.csv\n"
     "  clew simulate tale.js --set 'weight:drop *=0.1' --trace runs.jsonl",
     complete_simulate},
    {"export", "Write a world for another model checker", run_export,
     "  clew export tale.js --as murphi -o tale.m\n"
     "  clew export tale.js --as model > model.json\n"
     "  clew export game.clf --as celf --player-input cur_act --finding 1"},
    {"forge", "Ship a checked world as one web page, or inline a .src.html", run_forge,
     "  clew forge tale.js -o tale.html\n"
     "  clew forge tales/*.js --back-link index.html\n"
     "  clew forge --shelf tales\n"
     "  clew forge tale.src.html\n"
     "  clew forge --all\n"
     "  clew forge --check --strict\n"
     "  clew forge --audit-seen site",
     complete_forge},
    {"generate", "Print the man page, or completion for a shell", run_generate,
     "  source <(clew generate bash)\n  clew generate man | man -l -"},
};

}  // namespace

std::span<const Command> commands() { return kCommands; }

}  // namespace clew::cli
