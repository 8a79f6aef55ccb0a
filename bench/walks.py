"""Simulation beside the plain interpreter, on worlds of every format."""

import json
from pathlib import Path
from statistics import median

from figures import Target, table
from formats import CAVE, HALFSTREET, ROOT
from measure import measure
from worlds import tier


def walks(program: Path, cache: Path, rounds: int) -> list[Target]:
    paths = {path.name: path for path in sorted((ROOT / "worlds" / "examples").iterdir())}
    paths |= {world.name: world.path(cache) for world in tier("bench")}
    paths |= {name: path for name, path in (("Halfstreet", HALFSTREET), ("Colossal Cave", CAVE)) if path.exists()}
    rows, gains, scalings = [], [], []
    for name, path in paths.items():
        results = [json.loads(line) for line in measure([str(program), str(path), str(rounds)]).output.splitlines()]

        def ratio(over: str, under: str) -> float:
            return float(median(result[over] / result[under] for result in results))

        gains.append(ratio("one", "plain"))
        scalings.append(ratio("two", "one"))
        rows.append([name, f"{results[0]['length']:,.0f}",
                     *(f"{median(result[rate] for result in results) / 1e6:.3g}" for rate in ("plain", "one", "two")),
                     f"{gains[-1]:.1f}", f"{ratio('one_cpu', 'plain_cpu'):.1f}", f"{ratio('cold', 'plain'):.1f}", f"{scalings[-1]:.2f}",
                     f"{2 * ratio('two_cpu', 'one_cpu'):.2f}"])
    table(["World", "Moves a walk", "Interpreter, M moves/s", "One thread", "Two threads", "Times faster", "By CPU time",
           "With compiling", "Two against one", "By CPU time"], rows)
    return [Target("Simulation, times the interpreter's moves a second, worst world", min(gains), 20, True),
            Target("Simulation on two threads against one, worst world", min(scalings), 1.8, True)]
