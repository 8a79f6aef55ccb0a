#!/usr/bin/env python3
"""Runs clew beside Spin and Rumur, and prints the figures as Markdown. Exits 1 if a target is missed."""

import argparse
import math
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

import peers
from chart import chart
from engines import Engines
from figures import Target, medians, table
from formats import Formats
from growth import growth
from measure import measure
from scale import Scale
from walks import walks
from worlds import EXPLICIT, World, tier

ROOT = Path(__file__).resolve().parent.parent
SMALL_TALE = ROOT / "worlds" / "examples" / "night-post.js"
# A peer this much slower than the fastest in the warm-up cannot be the faster peer, and is not run again.
HOPELESS = 1.5
OTHER_SEEDS = (2, 3)
PARTS = ("peers", "explicit", "engines", "formats", "growth", "walks", "vast", "budgets", "checkpoints", "ranks")


class Bench:
    def __init__(self, build: Path, rounds: int) -> None:
        self.build, self.rounds = build, rounds
        self.clew, self.cache = build / "clew", build / "bench-cache"
        self.cache.mkdir(exist_ok=True)

    def seconds(self, world: World) -> float:
        return world.check(self.clew, self.cache, *EXPLICIT)[0].seconds

    def nanoseconds_per_edge(self, world: World, *options: str) -> float:
        run, report = world.check_warm(self.clew, self.cache, *EXPLICIT, *options)
        return 1e9 * run.seconds / int(report["edges"])

    def race(self, world: World, liveness_rounds: int) -> dict[str, float]:
        states = world.expected["states"]
        promela, murphi = world.text("promela"), world.text("murphi")
        rivals = [peers.spin(promela, states, False), peers.spin(promela, states, True), peers.rumur(murphi, states, False)]
        liveness = peers.rumur(murphi, states, True)
        for peer in (*rivals, liveness):
            print(f"{world.name}: {peer.name} compiled in {peer.build(self.cache):.0f} s, not charged", file=sys.stderr)
        warm_up = {peer.name: peer.run(self.cache, states) for peer in rivals}
        # Its runs are short, so each round of clew's is itself a median, after a warm-up.
        contenders: dict[str, Callable[[], float]] = {"clew": lambda: median([self.seconds(world) for _ in range(7)][2:])}
        for peer in rivals:
            if warm_up[peer.name] < HOPELESS * min(warm_up.values()):
                contenders[peer.name] = partial(peer.run, self.cache, states)
        seconds = warm_up | medians(contenders, self.rounds)
        return {"clew": seconds["clew"], "Spin": min(seconds["spin-dfs"], seconds["spin-bfs"]), "Rumur": seconds["rumur-safety"],
                "Rumur, liveness": median(liveness.run(self.cache, states) for _ in range(liveness_rounds))}

    def against_peers(self, liveness_rounds: int, chart_path: Path) -> list[Target]:
        worlds = tier("bench")
        seconds = {world.name: self.race(world, liveness_rounds) for world in worlds}
        ratios = [min(row["Spin"], row["Rumur"]) / row["clew"] for row in seconds.values()]
        table(["World", "States", "Edges", *seconds[worlds[0].name], "Times faster"],
              [[world.name, f"{world.expected['states']:,}", f"{world.expected['edges']:,}",
                *(f"{time:.3g} s" for time in seconds[world.name].values()), f"{ratio:.1f}"]
               for world, ratio in zip(worlds, ratios)])
        chart_path.write_text(chart(seconds))
        return [Target("Times faster than the faster peer, geometric mean", geometric_mean(ratios), 20, True),
                Target("The same, on the worst world", min(ratios), 5, True),
                Target("Times faster than Rumur with `liveness`, geometric mean",
                       geometric_mean(row["Rumur, liveness"] / row["clew"] for row in seconds.values()), 150, True)]

    def start_up(self) -> list[Target]:
        seconds = medians({"clew": lambda: measure([str(self.clew), "check", str(SMALL_TALE)]).seconds,
                           "node": lambda: measure(["node", "-e", "0"]).seconds}, 31)
        table([f"`clew check {SMALL_TALE.name}`", "`node -e 0`"], [[f"{1000 * time:.1f} ms" for time in seconds.values()]])
        return [Target("A small tale, times faster than starting Node", seconds["node"] / seconds["clew"], 5, True)]

    def per_edge(self) -> list[Target]:
        """Nanoseconds an edge, for the whole process, in each variation of each family."""
        rows: dict[str, dict[str, float]] = {}
        for small, small_trap, large, large_trap in zip(*(tier(name, trap) for name in ("bench", "large") for trap in (False, True))):
            others = {f"seed {seed}": replace(small, seed=seed, expected={"verdict": "proved"}) for seed in OTHER_SEEDS}
            quick = {"bench": small, **others, "bench, trap": small_trap}
            slow = {"large": partial(self.nanoseconds_per_edge, large), "large, trap": partial(self.nanoseconds_per_edge, large_trap),
                    "large, 1 thread": partial(self.nanoseconds_per_edge, large, "--threads", "1")}
            rows[small.family] = (medians({name: partial(self.nanoseconds_per_edge, world) for name, world in quick.items()},
                                          self.rounds + 2) | medians(slow, self.rounds))
        table(["ns an edge", *next(iter(rows.values()))], [[name, *(f"{ns:.1f}" for ns in row.values())] for name, row in rows.items()])

        def ratios(over: str, under: str) -> list[float]:
            return [row[over] / row[under] for row in rows.values()]

        return [Target("All threads against one, worst large world", min(ratios("large, 1 thread", "large")), 1.8, True),
                Target("Time an edge, large against bench, worst family", max(ratios("large", "bench")), 1.5, False),
                Target("Time an edge with a trap against none, worst bench world", max(ratios("bench, trap", "bench")), 1.3, False),
                Target("The same, worst large world", max(ratios("large, trap", "large")), 1.3, False)]

    def memory_and_limit(self) -> list[Target]:
        rows, shares = [], []
        for world in tier("large"):
            run, _ = world.check_warm(self.clew, self.cache, *EXPLICIT)
            profile = world.check(self.clew, self.cache, *EXPLICIT, "--profile")[1]["profile"]
            states, edges = world.expected["states"], world.expected["edges"]
            allowed = (math.ceil(profile["key_bits"] / 8) + 16) * states + 4 * edges
            shares.append(run.peak_bytes / allowed)
            probed = int(profile["table"]["probed_bytes"])
            limit = float(measure([str(self.build / "bench" / "clew_probe_limit"), str(probed)]).output)
            rate = edges / profile["phase_seconds"]["explore"]
            rows.append([world.name, f"{states:,}", f"{edges:,}", f"{run.seconds:.2g} s", f"{run.peak_bytes / 2**20:,.0f} MiB",
                         f"{allowed / 2**20:,.0f} MiB", f"{probed / 2**20:,.0f} MiB", f"{limit / 1e6:,.0f} M/s", f"{rate / limit:.0%}"])
        table(["World", "States", "Edges", "Time", "Peak memory", "Allowed", "Table", "Random probes", "Search, as a share of that"], rows)
        return [Target("Peak memory against the allowance, worst large world", max(shares), 1, False)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder, where compiled peers are kept too")
    parser.add_argument("--rounds", type=int, default=3, help="timed runs of each program, after one warm-up")
    parser.add_argument("--liveness-rounds", type=int, default=3, help="runs of Rumur with liveness, which takes minutes")
    parser.add_argument("--chart", type=Path, help="where to draw the comparison (default: peers.svg in the build folder)")
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    args = parser.parse_args()
    bench = Bench(args.build.resolve(), args.rounds)

    parts, targets = args.only or PARTS, []
    if "peers" in parts:
        targets += bench.against_peers(args.liveness_rounds, args.chart or args.build / "peers.svg")
    if "explicit" in parts:
        targets += bench.per_edge() + bench.memory_and_limit() + bench.start_up()
    if "engines" in parts:
        engines = Engines(bench.clew, bench.cache, args.rounds)
        targets += engines.countable() + engines.huge() + engines.drawing()
    if "formats" in parts:
        formats = Formats(bench.clew, bench.cache, args.rounds)
        targets += formats.sokoban() + formats.halfstreet() + formats.cave()
    if "growth" in parts:
        targets += growth(bench.clew, bench.cache, args.rounds + 2)
    if "walks" in parts:
        targets += walks(bench.build / "bench" / "clew_walk_speed", bench.cache, args.rounds + 2)
    scale = Scale(bench.clew, bench.cache, args.rounds)
    for name, part in {"vast": scale.vast, "budgets": scale.budgets, "checkpoints": scale.checkpoints, "ranks": scale.ranks}.items():
        if name in parts:
            targets += part()
    table(["Ratio", "Measured", "Target"], [target.row() for target in targets])
    return 0 if all(target.met for target in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
