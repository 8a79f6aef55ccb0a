"""The generated worlds whose figures are known, and clew's runs on them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import make_world
from measure import Run, measure

FIGURES = ("verdict", "states", "edges", "win_states", "stuck_states", "shortest_win", "shortest_softlock")
EXPLICIT = ("--engine", "explicit", "--no-reduce")
WRITTEN: set[Path] = set()


@dataclass
class World:
    family: str
    size: int
    seed: int
    trap: bool
    expected: dict[str, Any]

    @property
    def name(self) -> str:
        return f"{self.family} {self.size}"

    @property
    def title(self) -> str:
        return self.name + ", trap" * self.trap

    def text(self, language: str) -> str:
        title = f"{self.family}-{self.size}-seed-{self.seed}" + "-trap" * self.trap
        return make_world.PRINTERS[language](make_world.build(self.family, self.size, self.seed, self.trap), title)

    def path(self, cache: Path) -> Path:
        path = cache / f"{self.family}-{self.size}-{self.seed}{'-trap' * self.trap}.js"
        if path not in WRITTEN:
            path.write_text(self.text("lantern"))
            WRITTEN.add(path)
        return path

    def check(self, clew: Path, cache: Path, *options: str, launcher: tuple[str, ...] = ()) -> tuple[Run, dict[str, Any]]:
        """One whole run of clew. A wrong figure ends the benchmark: speed without it means nothing."""
        run = measure([*launcher, str(clew), "check", str(self.path(cache)), "--json", "-", *options])
        report = json.loads(run.output)
        wrong = {name: report[name] for name, value in self.expected.items() if report[name] != value}
        if wrong:
            raise SystemExit(f"{self.name}: clew gave {wrong}, but {self.expected} is right")
        return run, report

    def check_warm(self, clew: Path, cache: Path, *options: str) -> tuple[Run, dict[str, Any]]:
        """The second of two runs. A virtual machine hands back memory that has lain free, and is slow to touch it again."""
        self.check(clew, cache, *options)
        return self.check(clew, cache, *options)


def tier(name: str, trap: bool = False) -> list[World]:
    entries = json.loads((Path(__file__).parent / "expected.json").read_text())
    return [
        World(entry["family"], entry["size"], entry["seed"], trap, {figure: entry[figure] for figure in FIGURES if figure in entry})
        for entry in entries
        if entry["tier"] == name and entry["trap"] == trap
    ]
