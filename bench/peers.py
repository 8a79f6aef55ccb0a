"""Builds and runs Spin's and Rumur's verifiers, each tuned for speed and sized in advance."""

import hashlib
import os
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from measure import measure

COMPILER = ["gcc", "-O2", "-march=native", "-w"]
SPIN_FLAGS = ["-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DNOBOUNDCHECK", "-DNOCOMP", "-DMEMLIM=8192"]
SPIN_COUNT = r"^ *([0-9.e+]+) states, stored"
RUMUR_COUNT = r"^\s*([0-9]+) states, [0-9]+ rules fired"
GAVE_UP = r"not completed|too small|out of memory"


@dataclass
class Peer:
    name: str
    model_file: str
    model: str
    build_steps: list[list[str]]
    search: list[str]
    count_pattern: str

    def folder(self, cache: Path) -> Path:
        recipe = repr((self.model, self.build_steps)).encode()
        return cache / f"{self.name}-{hashlib.sha256(recipe).hexdigest()[:16]}"

    def build(self, cache: Path) -> float:
        """Compiles the verifier unless it is cached. Returns the seconds that compiling took."""
        folder = self.folder(cache)
        stamp = folder / "compile-seconds"
        if not stamp.exists():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / self.model_file).write_text(self.model)
            began = time.perf_counter()
            for step in self.build_steps:
                subprocess.run(step, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            stamp.write_text(str(time.perf_counter() - began))
        return float(stamp.read_text())

    def run(self, cache: Path, states: int) -> float:
        """The seconds of one search, which must count the same states as clew."""
        run = measure(self.search, self.folder(cache))
        counts = re.findall(self.count_pattern, run.output, re.MULTILINE)
        if not counts or float(counts[-1]) != states or re.search(GAVE_UP, run.output + run.errors, re.IGNORECASE):
            raise SystemExit(f"{self.name} did not count {states} states:\n{run.output[-2000:]}")
        return run.seconds


def spin(promela: str, states: int, breadth_first: bool) -> Peer:
    build = [*COMPILER, *SPIN_FLAGS, *(["-DBFS"] if breadth_first else []), "-o", "pan", "pan.c"]
    depth = 1_000_000 if breadth_first else states + 1000
    search = ["./pan", "-n", f"-w{(2 * states).bit_length()}", f"-m{depth}"]
    name = "spin-bfs" if breadth_first else "spin-dfs"
    return Peer(name, "world.pml", promela, [["spin", "-a", "world.pml"], build], search, SPIN_COUNT)


def rumur(murphi: str, states: int, liveness: bool) -> Peer:
    """Only with `liveness` does Rumur answer clew's question; without, it just counts."""
    model = murphi if liveness else re.sub(r"^liveness.*", "", murphi, flags=re.MULTILINE)
    generate = [
        "rumur", "--quiet", "--threads", str(len(os.sched_getaffinity(0))), "--deadlock-detection", "off",
        "--symmetry-reduction", "off", "--counterexample-trace", "off",
        "--set-capacity", str(max(states, 5_000_000) * 48), "--output", "verifier.c", "world.m",
    ]
    build = [*COMPILER, "-std=c11", "-mcx16", "-o", "verifier", "verifier.c", "-lpthread", "-latomic"]
    name = "rumur-liveness" if liveness else "rumur-safety"
    return Peer(name, "world.m", model, [generate, build], ["./verifier"], RUMUR_COUNT)
