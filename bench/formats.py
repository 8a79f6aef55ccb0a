"""Worlds in the other formats, beside the generated Lantern ones."""

import json
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from figures import Target, medians, table
from measure import Run, measure
from worlds import EXPLICIT, World, tier

ROOT = Path(__file__).resolve().parent.parent
SOKOBAN = ROOT / "worlds" / "examples" / "cold-store.cep"
HALFSTREET = ROOT.parent / "shared" / "corpus" / "halfstreet" / "vault"
CAVE = ROOT.parent / "shared" / "corpus" / "cave" / "adventure.yaml"


class Formats:
    def __init__(self, clew: Path, cache: Path, rounds: int) -> None:
        self.clew, self.cache, self.rounds = clew, cache, rounds

    def check(self, path: Path, verdict: str, *options: str) -> tuple[Run, dict[str, Any]]:
        run = measure([str(self.clew), "check", str(path), "--json", "-", *options])
        report = json.loads(run.output)
        if report["verdict"] != verdict:
            raise SystemExit(f"{path}: clew gave {report['verdict']}, but {verdict} is right")
        return run, report

    def sokoban(self) -> list[Target]:
        def per_edge(world: World | None) -> float:
            run, report = world.check_warm(self.clew, self.cache, *EXPLICIT) if world else self.check(SOKOBAN, "softlock", *EXPLICIT)
            return 1e9 * run.seconds / int(report["edges"])

        contenders = {SOKOBAN.name: partial(per_edge, None)} | {world.name: partial(per_edge, world) for world in tier("bench")}
        times = medians(contenders, self.rounds + 2)
        table(["ns an edge", *times], [["The whole run", *(f"{ns:.1f}" for ns in times.values())]])
        return [Target("Time an edge, Sokoban against the geometric mean of the bench worlds",
                       times.pop(SOKOBAN.name) / geometric_mean(times.values()), 3, False)]

    def corpus_world(self, name: str, path: Path, check: tuple[str, ...], most_times: float, most_gb: float) -> list[Target]:
        """`check` is the verdict and the options."""
        if not path.exists():
            print(f"{name} is skipped: it is not beside the repository.\n")
            return []
        yardstick = tier("large")[0]
        world = partial(self.check, path, *check)
        times = medians({name: lambda: world()[0].seconds,
                         f"{yardstick.name}, explicit": lambda: yardstick.check(self.clew, self.cache, *EXPLICIT)[0].seconds}, self.rounds)
        table(list(times), [[f"{seconds:.2g} s" for seconds in times.values()]])
        own, other = times.values()
        return [Target(f"{name} against the explicit engine on {yardstick.name}", own / other, most_times, False),
                Target(f"GB of memory for {name}", world()[0].peak_bytes / 1e9, most_gb, False)]

    def halfstreet(self) -> list[Target]:
        return self.corpus_world("Halfstreet", HALFSTREET, ("proved", "--win", "true", "--win", "mercy"), 1, 8)

    def cave(self) -> list[Target]:
        # Where the yardstick takes six seconds, a hundred times that is ten minutes.
        return self.corpus_world("Colossal Cave", CAVE, ("softlock",), 100, 16)
