"""A simulation's intervals against the exact odds, over 200 seeds. It prints what it measured."""

import json
import sys

from harness import PROVED, SOFTLOCK, Case, clew_json
from small_scenario import cut_down

SEEDS = 200
SEEDS_AT_ONCE = 50
# Of 200 intervals at a true 95%, fewer or more cover about once in 1,100 trials.
FAIR_COVERAGE = range(179, 199)


def covers(figure, truth):
    return figure["low"] <= truth <= figure["high"]


def width(figure, prefix=""):
    return figure[prefix + "high"] - figure[prefix + "low"]


class Intervals(Case):
    def simulate(self, *arguments):
        code, report = clew_json("simulate", *arguments)
        self.assertEqual(code, 0)
        return report

    def scenario(self):
        return (self.write("scenario.json", json.dumps(cut_down())), "--no-check")

    def assert_fair(self, what, covered):
        print(f"{what}: {sum(covered)} of {len(covered)}", end="; ", file=sys.stderr)
        self.assertEqual(len(covered), SEEDS)
        self.assertIn(sum(covered), FAIR_COVERAGE, what)

    def assert_coverage(self, *world):
        exact = self.simulate(*world, "--exact", "--runs", 0)
        self.assertTrue(0.05 < exact["results"]["won"]["exact"] < 0.95)
        # An unpaired sweep that changes nothing plays many seeds in one process.
        sweep = ("--unpaired", "--sweep", "max-moves=" + ",".join(["100000"] * SEEDS_AT_ONCE))
        samples = [variant for seed in range(1, SEEDS, SEEDS_AT_ONCE)
                   for variant in self.simulate(*world, "--runs", 1000, "--seed", seed, *sweep)["sweep"]["variants"]]
        self.assertEqual([sample["seed"] for sample in samples], list(range(1, SEEDS + 1)))
        self.assert_fair("win rate", [covers(sample["results"]["won"], exact["results"]["won"]["exact"]) for sample in samples])
        self.assert_fair("mean moves", [covers(sample["moves"], exact["moves"]["exact"]) for sample in samples])

    def test_coverage_on_a_tale_with_a_softlock(self):
        self.assert_coverage(SOFTLOCK)

    def test_coverage_on_a_tale_that_can_be_lost(self):
        self.assert_coverage(PROVED, "--lose", "has:key,at:office")

    def test_coverage_on_a_scenario(self):
        self.assert_coverage(*self.scenario())

    def test_paired_intervals_cover_the_exact_change(self):
        def differences(*options):
            return self.simulate(SOFTLOCK, "--sweep", "weight:take oil=1,2", *options)["sweep"]["variants"][1]["differences"]

        exact = differences("--exact", "--runs", 0)
        samples = [differences("--runs", 1000, "--seed", seed, "--threads", 1) for seed in range(1, SEEDS + 1)]
        for of in ("won", "moves"):
            self.assert_fair(f"change in {of}", [covers(sample[of], exact[of]["exact"]) for sample in samples])

    def test_pairing_narrows_the_intervals(self):
        for options in ((SOFTLOCK, "--sweep", "weight:take oil=1,2"), (*self.scenario(), "--sweep", "party_life=12,13")):
            paired, unpaired = (self.simulate(*options, *how)["sweep"]["variants"][1]["differences"] for how in ((), ("--unpaired",)))
            for of in ("won", "moves"):
                print(f"{of}: {width(paired[of]):.4f} paired, {width(unpaired[of]):.4f} unpaired", end="; ", file=sys.stderr)
                self.assertLess(width(paired[of]), 0.75 * width(unpaired[of]))
                self.assertAlmostEqual(width(paired[of], "unpaired_") / width(unpaired[of]), 1, delta=0.05)
