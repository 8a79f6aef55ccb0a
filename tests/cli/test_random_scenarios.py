"""The whole program, reader included, against an independent statement of a Living Dungeon scenario's rules."""

import collections
import itertools
import json
import math
import os
import random
import statistics

from dungeon_copies import example
from dungeon_rules import Dice, Game
from harness import Case, clew, clew_json
from random_scenarios import random_scenario

SCALE = float(os.environ.get("CLEW_TEST_SCALE", "1"))
# In standard errors. A sound figure is that far out less than once in a million.
TOLERANCE = 5


def figures(game):
    """As a trace names and writes them. Its vitality is what is left above the floor."""
    return {"life": game.life, "vitality-above-floor": game.vitality - game.room["vitality_floor"], "room": game.room["id"],
            "pressure": game.pressure["lasting"], "roombound-pressure": game.pressure["roombound"], "reserve": len(game.reserve),
            **{f"tracker:{name}": mark for name, mark in game.at.items()}}


class Follower:
    """Makes the moves of a trace, each of which must be on offer, and must leave the figures that the trace says."""

    def __init__(self, scenario, moves):
        self.moves, self.last = collections.deque(moves), None
        self.game = Game(scenario, self, random.Random(0))
        self.traced = {name: str(value) for name, value in figures(self.game).items()}

    def choose(self, game, weights):
        found = {name: str(value) for name, value in figures(game).items()}
        wrong = {name: (self.traced[name], value) for name, value in found.items() if value != self.traced[name]}
        assert not wrong, f"(clew's, ours) are {wrong} after {self.last}"
        assert self.moves, f"one of {list(weights)} should follow {self.last}"
        self.last = self.moves.popleft()
        self.traced |= self.last["changes"]
        label = self.last["action"].partition(":")[0]
        assert label in weights, f"{self.last} is none of {list(weights)}"
        return label

    def stack(self, game):
        """Brings the traced card to the top, if the shuffle of the top pile could have put it there."""
        wanted = (game.library[-1][0], self.moves[0]["action"].removeprefix("reveal ")) if self.moves else None
        if wanted in game.library:
            game.library.remove(wanted)
            game.library.append(wanted)


def angle(rate):
    """Over N runs, its standard error is about 1 / sqrt(N) whatever the rate."""
    return 2 * math.asin(math.sqrt(rate))


def own_game(scenario, rng):
    game = Game(scenario, Dice(rng), rng)
    return game.play(), game


class RandomScenarios(Case):
    def scenarios(self, count):
        yield "the example", example()
        for seed in range(round(count * SCALE)):
            yield seed, random_scenario(seed)

    def file_of(self, scenario):
        return self.write("scenario.json", json.dumps(scenario))

    def test_every_traced_move_follows_the_rules(self):
        for seed, scenario in self.scenarios(40):
            with self.subTest(seed=seed):
                run = clew("simulate", self.file_of(scenario), "--no-check", "--runs", 12, "--threads", 1, "--trace", "-")
                self.assertEqual(run.returncode, 0, run.stderr)
                for _, lines in itertools.groupby(map(json.loads, run.stdout.splitlines()), lambda line: line["run"]):
                    *moves, end = lines
                    follower = Follower(scenario, moves)
                    self.assertEqual((follower.game.play(), follower.game.round, list(follower.moves)),
                                     (end["ending"] or "stall", end["rounds"], []), follower.last)

    def test_games_with_a_real_shuffle_replay_to_the_same_ending(self):
        for seed, scenario in self.scenarios(20):
            with self.subTest(seed=seed):
                ending, game = own_game(scenario, random.Random(seed))
                moves = [move for move in game.player.moves if move != "stall"]
                code, report = clew_json("replay", self.file_of(scenario), "-", input="\n".join(moves))
                self.assertEqual((code, len(report["steps"])), (0, len(moves)), report["diagnostics"])
                self.assertEqual(report["steps"][-1]["ending"], None if ending == "stall" else ending)

    def test_the_odds_are_those_of_a_real_shuffle(self):
        for seed, scenario in self.scenarios(10):
            with self.subTest(seed=seed):
                rng, ours, theirs = random.Random(seed), 1200 if seed == "the example" else 400, 5000
                games = [(ending, game.round) for ending, game in (own_game(scenario, rng) for _ in range(ours))]
                _, report = clew_json("simulate", self.file_of(scenario), "--no-check", "--runs", theirs, "--threads", 1)
                counted = collections.Counter(ending for ending, _ in games)
                reported = {ending["id"]: ending["runs"] for ending in report["endings"]} | {"stall": report["results"]["stuck"]["runs"]}
                spread = TOLERANCE * math.sqrt(1 / ours + 1 / theirs)
                for ending in sorted({*counted, *reported}):
                    self.assertAlmostEqual(angle(counted[ending] / ours), angle(reported.get(ending, 0) / theirs), delta=spread, msg=ending)
                rounds = [length for _, length in games]
                deviation = max(statistics.stdev(rounds), report["rounds"]["deviation"], 0.2)
                self.assertAlmostEqual(statistics.fmean(rounds), report["rounds"]["mean"], delta=spread * deviation)
