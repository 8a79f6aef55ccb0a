"""Runs the built program, which the variable CLEW names, as a user would."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLEW = os.environ.get("CLEW", str(ROOT / "build" / "clew"))
PROVED = ROOT / "worlds" / "examples" / "night-post.js"
SOFTLOCK = ROOT / "worlds" / "examples" / "low-tide.js"
CORPUS = ROOT.parent / "shared" / "corpus"
# A softlock in which every name and id tries to be markup, an escape or a comment.
ODD = ROOT / "tests" / "cli" / "odd_names.json"


def clew(*arguments, **options):
    return subprocess.run([CLEW, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def clew_json(*arguments, **options):
    """The exit code, and standard output, which must be JSON and nothing else."""
    run = clew(*arguments, "--json", "-", **options)
    return run.returncode, json.loads(run.stdout)


def fatal_moves(report):
    return {(move["action"], move["from"]) for finding in report["findings"] for move in finding["fatal"]}


def read_terminal(terminal, until=None):
    shown = b""
    try:
        while (until is None or until not in shown) and (more := os.read(terminal, 4096)):
            shown += more
    except OSError:
        pass
    return shown


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def generate(self, family, size, trap=False, seed=1):
        command = [sys.executable, ROOT / "bench" / "make_world.py", family, str(size), "--seed", str(seed), "--as", "lantern"]
        return self.write(f"{family}{size}.js", subprocess.check_output(command + ["--trap"] * trap))

    def assert_figures(self, report, expected):
        self.assertEqual({name: report[name] for name in expected}, expected)
