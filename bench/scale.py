"""The explicit engine in little memory, with checkpoints, and on several ranks."""

import json
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from figures import Target, medians, table
from measure import Run
from worlds import EXPLICIT, World, tier

# Each with the bytes that a state may take.
VAST = ((World("levers", 29, 1, False, {"verdict": "proved", "states": 2**30 + 1}), 8),
        (World("tangle", 27, 1, False, {"verdict": "proved"}), 12))
# All ranks are on one machine, so MPI need not spend a third of a second looking for a network.
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader")


def mebibytes(count: float) -> str:
    return f"{count / 2**20:,.0f} MiB"


@dataclass
class Scale:
    clew: Path
    cache: Path
    rounds: int
    first_reports: dict[str, str] = field(default_factory=dict)

    def check(self, world: World, *options: str, ranks: int = 0) -> tuple[Run, dict[str, Any]]:
        """Gives the profile. All else in the report must be as in the world's first run."""
        launcher = (*MPIRUN, "-n", str(ranks)) if ranks else ()
        run, report = world.check(self.clew, self.cache, *EXPLICIT, "--spill", str(self.cache), *options, launcher=launcher)
        profile = report.pop("profile")
        if self.first_reports.setdefault(world.title, json.dumps(report)) != json.dumps(report):
            raise SystemExit(f"{world.title}: the report is another with {options} on {ranks} ranks")
        return run, profile

    def seconds(self, world: World, *options: str, ranks: int = 0) -> float:
        return self.check(world, *options, ranks=ranks)[0].seconds

    def vast(self) -> list[Target]:
        saving = ("--checkpoint", str(self.cache / "checkpoint"))
        rows, targets = [], []

        def seconds_noted(world: World, checks: list[tuple[Run, dict[str, Any]]]) -> float:
            run, profile = self.check(world)
            checks.append((run, profile))
            return run.seconds

        for world, allowed in VAST:
            checks: list[tuple[Run, dict[str, Any]]] = []
            times = medians({"plain": partial(seconds_noted, world, checks), "saved": partial(self.seconds, world, *saving)}, self.rounds)
            plain, saved = times["plain"], times["saved"]
            run, profile = max(checks, key=lambda check: check[0].peak_bytes)
            states, disk = int(profile["states_seen"]), int(profile["lean"]["disk_bytes"])
            rows.append([world.name, f"{states:,}", f"{profile['edges_seen']:,}", f"{plain:.0f} s", mebibytes(run.peak_bytes),
                         mebibytes(disk), f"{saved:.0f} s"])
            targets.append(Target(f"Bytes a state, {world.name}", (run.peak_bytes + disk) / states, allowed, False))
            targets.append(Target(f"Time with `--checkpoint` against none, {world.name}", saved / plain, 1.1, False))
        table(["World", "States", "Edges", "Time", "Peak memory", "Disk", "Time with `--checkpoint`"], rows)
        return targets

    def budgets(self) -> list[Target]:
        rows, slowdowns, shares = [], [], []

        def within(world: World, budget: int) -> tuple[Run, dict[str, Any]]:
            run, profile = self.check(world, "--memory", str(budget))
            shares.append(run.peak_bytes / budget)
            return run, profile

        def seconds_within(world: World, budget: int) -> float:
            return within(world, budget)[0].seconds

        for world in (*tier("large"), *tier("large", trap=True)):
            free = self.check(world)[0].peak_bytes
            times = medians({"free": partial(self.seconds, world), "quarter": partial(seconds_within, world, free // 4)}, self.rounds)
            slowdowns.append(times["quarter"] / times["free"])
            least, profile = within(world, free // 16)
            rows.append([world.title, mebibytes(free), f"{times['free']:.2g} s", f"{times['quarter']:.2g} s", f"{slowdowns[-1]:.2f}",
                         f"{least.seconds:.2g} s", mebibytes(profile["lean"]["disk_bytes"])])
        table(["World", "Free: memory", "Time", "At a quarter", "Times slower", "At a sixteenth", "Its disk"], rows)
        return [Target("Time at a quarter of the memory, worst large world", max(slowdowns), 3, False),
                Target("Peak memory against `--memory`, worst run", max(shares), 1, False)]

    def checkpoints(self) -> list[Target]:
        """These runs are too short for the usual interval, so they save each second. By default, a search
        that keeps its graph ends or steps down before its first save, unless its moves are slow."""
        saving = ("--checkpoint", str(self.cache / "checkpoint"), "--checkpoint-every", "1")
        rows, graph_costs, lean_costs = [], list[float](), list[float]()
        for world in tier("large"):
            row = [world.name]
            for options, costs in (((), graph_costs), (("--memory", str(self.check(world)[0].peak_bytes // 4)), lean_costs)):
                pairs = [(self.seconds(world, *options), self.seconds(world, *options, *saving)) for _ in range(self.rounds + 2)]
                costs.append(median(saved / plain for plain, saved in pairs))
                row += [f"{median(plain for plain, _ in pairs):.2g} s", f"{costs[-1]:.2f}"]
            rows.append(row)
        table(["World", "With the graph", "Saving, against that", "At a quarter of the memory", "Saving, against that"], rows)
        return [Target("Time of a lean search with a save each second against none, worst large world", max(lean_costs), 1.1, False),
                Target("The same with the graph", max(graph_costs), 1.1, False)]

    def ranks(self) -> list[Target]:
        speed_rows, traffic_rows, against_graph, against_lean, memory = [], [], [], [], []
        for world in tier("large"):
            free = self.check(world, "--threads", "2")[0].peak_bytes
            costs = {ranks: self.check(world, "--threads", "1", ranks=ranks)[1]["lean"] for ranks in (1, 2, 3, 4)}
            times = medians({"graph": partial(self.seconds, world, "--threads", "2"),
                             "lean": partial(self.seconds, world, "--threads", "2", ranks=1),
                             "ranks": partial(self.seconds, world, "--threads", "1", ranks=2)}, self.rounds)
            alone, each = (max(costs[ranks]["peak_memory_bytes"]) for ranks in (1, 2))
            against_graph.append(times["graph"] / times["ranks"])
            against_lean.append(times["lean"] / times["ranks"])
            memory.append(each / free)
            speed_rows.append([world.name, *(f"{time:.2g} s" for time in times.values()), *map(mebibytes, (free, alone, each))])
            traffic_rows.append([world.name, *(f"{costs[ranks]['bytes_sent'] / world.expected['states']:.1f}" for ranks in (2, 3, 4))])
        table(["World", "Two threads", "Two threads, lean", "Two ranks", "Memory: two threads", "One rank", "Each of two"], speed_rows)
        table(["Bytes sent a state", "2 ranks", "3 ranks", "4 ranks"], traffic_rows)
        return [Target("Speed of two ranks against two threads that keep the graph, worst large world", min(against_graph), 0.7, True),
                Target("The same against two threads of the lean search", min(against_lean), 0.7, True),
                Target("Memory of each of two ranks against two threads, worst large world", max(memory), 0.55, False)]
