"""clew's engines beside each other, and beside the default, which races them."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from figures import Target, medians, table
from measure import measure
from worlds import EXPLICIT, World, tier

SYMBOLIC = ("--engine", "symbolic", "--no-reduce")
# An engine that takes longer on a world that the other finds easy has given out on it.
PATIENCE = 10


class Engines:
    def __init__(self, clew: Path, cache: Path, rounds: int) -> None:
        self.clew, self.cache, self.rounds = clew, cache, rounds

    def seconds(self, world: World, options: tuple[str, ...]) -> float:
        return world.check(self.clew, self.cache, *options)[0].seconds

    def finishes(self, world: World, options: tuple[str, ...]) -> bool:
        report = replace(world, expected={}).check(self.clew, self.cache, *options, "--time-limit", str(PATIENCE))[1]
        return report["stopped_by"] is None

    def countable(self) -> list[Target]:
        rows, over_explicit, over_better = [], [], []
        for name in ("bench", "large"):
            for world in (*tier(name), *tier(name, trap=True)):
                methods = {"default": (), "explicit": EXPLICIT} | ({"symbolic": SYMBOLIC} if self.finishes(world, SYMBOLIC) else {})
                winner = world.check(self.clew, self.cache)[1]["engine"]
                times = medians({method: partial(self.seconds, world, options) for method, options in methods.items()}, self.rounds)
                over_explicit.append(times["default"] / times["explicit"])
                if name == "large":
                    over_better.append(times["default"] / min(times["explicit"], times.get("symbolic", math.inf)))
                symbolic = f"{times['symbolic']:.2g} s" if "symbolic" in times else f"over {PATIENCE} s"
                rows.append([world.title, f"{times['explicit']:.2g} s", symbolic, f"{times['default']:.2g} s", winner])
        table(["World", "Explicit", "Symbolic", "Default", "Its choice"], rows)
        return [Target("The default against the explicit engine, worst world", max(over_explicit), 1.5, False),
                Target("The default against the better engine, worst large world", max(over_better), 1.5, False)]

    def drawing(self) -> list[Target]:
        """Drawing is timed by itself, since a difference between two long runs would drown in their noise."""
        rows, shares = [], []
        for world in tier("large", trap=True):
            row = [world.title]
            for options in (EXPLICIT, ()):
                page = self.cache / "report.html"
                profile = world.check(self.clew, self.cache, *options, "--html", str(page))[1]["profile"]
                views = profile["phase_seconds"]["maps"]
                layout = 0.0
                for view in ("progress", "rooms", "puzzles", "states"):
                    dot = self.cache / f"{world.title} {view}.dot"
                    if options == EXPLICIT:
                        measure([str(self.clew), "map", str(world.path(self.cache)), "--view", view, "-o", str(dot)])
                    layout = max(layout, measure(["dot", "-Tsvg", str(dot)]).seconds)
                row += [f"{profile['seconds'] - views:.2g} s", f"{views:.2g} s"]
                if options == EXPLICIT:
                    shares.append((views + layout) / (profile["seconds"] - views))
            rows.append([*row, f"{layout:.2g} s"])
        table(["World", "Explicit check", "All four views", "Default check", "All four views", "Graphviz, slowest view"], rows)
        return [Target("Drawing against the explicit check, worst large world", max(shares), 0.5, False)]

    def huge(self) -> list[Target]:
        yardstick = tier("large")[0]
        worlds = [*tier("huge"), *tier("huge", trap=True)]
        times = medians({"yardstick": partial(self.seconds, yardstick, EXPLICIT)}
                        | {f"{world.title} {options}": partial(self.seconds, world, options)
                           for world in worlds for options in ((), SYMBOLIC)}, self.rounds)
        peaks = {world.title: world.check(self.clew, self.cache)[0].peak_bytes for world in worlds}
        default = {world.title: times[f"{world.title} ()"] for world in worlds}
        symbolic = {world.title: times[f"{world.title} {SYMBOLIC}"] for world in worlds}
        table(["World", "States", "Default", "Its peak memory", "Symbolic, not reduced"],
              [[world.title, f"10^{math.log10(int(world.expected['states'])):.0f}", f"{default[world.title]:.2g} s",
                f"{peaks[world.title] / 2**20:,.0f} MiB", f"{symbolic[world.title]:.2g} s"] for world in worlds])
        against = f"against the explicit engine on {yardstick.title} ({times['yardstick']:.2g} s)"
        return [Target(f"The default on the worst huge world, {against}", max(default.values()) / times["yardstick"], 1, False),
                Target("The symbolic engine, not reduced, against the same", max(symbolic.values()) / times["yardstick"], 5, False),
                Target("GB of memory, worst huge world", max(peaks.values()) / 1e9, 4, False)]
