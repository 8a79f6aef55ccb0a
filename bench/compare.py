#!/usr/bin/env python3
"""Runs clew beside Spin and Rumur, and prints the ratios as Markdown. Exits 1 if a target is missed."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

import peers
from measure import measure
from worlds import World, tier

ROOT = Path(__file__).resolve().parent.parent
SMALL_TALE = ROOT / "worlds" / "examples" / "night-post.js"
# A peer this much slower than the fastest in the warm-up cannot be the faster peer, and is not run again.
HOPELESS = 1.5


class Target(NamedTuple):
    what: str
    measured: float
    least: float

    @property
    def met(self) -> bool:
        return self.measured >= self.least


def table(heads: list[str], rows: list[list[str]]) -> None:
    for row in (heads, ["---"] * len(heads), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def medians(contenders: dict[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """They take turns, so that a slow spell of the machine falls on all of them."""
    results = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {name: median(result[name] for result in results) for name in contenders}


def race(world: World, clew: Path, cache: Path, rounds: int) -> dict[str, float]:
    """Seconds for clew and for each peer."""
    states = world.expected["states"]
    promela, murphi = world.text("promela"), world.text("murphi")
    rivals = [peers.spin(promela, states, False), peers.spin(promela, states, True), peers.rumur(murphi, states, False)]
    for peer in rivals:
        print(f"{world.name}: {peer.name} compiled in {peer.build(cache):.0f} s, which is not charged", file=sys.stderr)
    warm_up = {peer.name: peer.run(cache, states) for peer in rivals}
    world.check(clew, cache)
    contenders: dict[str, Callable[[], float]] = {"clew": lambda: world.check(clew, cache)[0].seconds}
    for peer in rivals:
        if warm_up[peer.name] < HOPELESS * min(warm_up.values()):
            contenders[peer.name] = partial(peer.run, cache, states)
    return warm_up | medians(contenders, rounds)


def against_peers(clew: Path, cache: Path, rounds: int) -> list[Target]:
    rows, ratios = [], []
    for world in tier("bench"):
        seconds = race(world, clew, cache, rounds)
        spin, rumur = min(seconds["spin-dfs"], seconds["spin-bfs"]), seconds["rumur-safety"]
        ratios.append(min(spin, rumur) / seconds["clew"])
        rows.append([world.name, f"{world.expected['states']:,}", f"{world.expected['edges']:,}",
                     f"{seconds['clew']:.2f} s", f"{spin:.1f} s", f"{rumur:.1f} s", f"{ratios[-1]:.1f}"])
    table(["World", "States", "Edges", "clew", "Spin", "Rumur", "Times faster"], rows)
    return [Target("Times faster than the faster peer, geometric mean", geometric_mean(ratios), 4),
            Target("The same, on the worst world", min(ratios), 1)]


def start_up(clew: Path) -> list[Target]:
    seconds = medians({"clew": lambda: measure([str(clew), "check", str(SMALL_TALE)]).seconds,
                       "node": lambda: measure(["node", "-e", "0"]).seconds}, 31)
    table([f"`clew check {SMALL_TALE.name}`", "`node -e 0`"], [[f"{1000 * seconds[name]:.1f} ms" for name in ("clew", "node")]])
    return [Target("A small tale: times faster than starting Node", seconds["node"] / seconds["clew"], 5)]


def large_worlds(clew: Path, cache: Path, rounds: int) -> None:
    rows = []
    for world in tier("large"):
        runs = [world.check(clew, cache)[0] for _ in range(rounds)]
        rows.append([world.name, f"{world.expected['states']:,}", f"{world.expected['edges']:,}",
                     f"{median(run.seconds for run in runs):.1f} s", f"{max(run.peak_bytes for run in runs) / 2**30:.2f} GiB"])
    table(["World", "States", "Edges", "clew", "Peak memory"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clew", type=Path, default=ROOT / "build" / "clew")
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "bench-cache", help="where compiled peers are kept")
    parser.add_argument("--rounds", type=int, default=3, help="timed runs of each program, after one warm-up")
    args = parser.parse_args()
    clew, cache = args.clew.resolve(), args.cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)

    targets = against_peers(clew, cache, args.rounds) + start_up(clew)
    large_worlds(clew, cache, args.rounds)
    table(["Ratio", "Measured", "Target"],
          [[target.what, f"{target.measured:.1f}", f"{target.least:g}{'' if target.met else ' (missed)'}"] for target in targets])
    return 0 if all(target.met for target in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
