#!/usr/bin/env python3
"""Puts a real finding at the top of the README, and draws the maps that it and the manual show."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TALE = "worlds/examples/low-tide.js"


def draw_tutorial(clew: Path) -> None:
    """The map of the tutorial's tale, once the reader has deleted the line that it says to."""
    deleted = re.findall(r"^```diff\n-(.*\n)", (ROOT / "docs" / "tutorial.md").read_text(), re.MULTILINE)[0]
    with tempfile.TemporaryDirectory() as folder:
        tale = Path(folder) / "fog-bell.js"
        subprocess.run([clew, "new", tale], check=True, capture_output=True)
        tale.write_text(tale.read_text().replace(deleted, ""))
        subprocess.run([clew, "map", tale, "-o", "docs/tutorial.svg"], cwd=ROOT, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clew", type=Path, default=ROOT / "build" / "clew")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the finding is out of date")
    args = parser.parse_args()
    clew = args.clew.resolve()

    report = subprocess.run([clew, "check", TALE], cwd=ROOT, capture_output=True, text=True).stdout
    shown = f"$ clew check {TALE}\n{report.splitlines()[0]}\n...\n{report[report.index('Finding 1'):]}"
    readme = ROOT / "README.md"
    old = readme.read_text()
    new = re.sub(r"(?<=```text\n).*?(?=```)", lambda _: shown, old, count=1, flags=re.DOTALL)
    if args.check:
        if new != old:
            print("README.md is out of date: run scripts/make_readme.py", file=sys.stderr)
        return int(new != old)
    readme.write_text(new)
    subprocess.run([clew, "map", TALE, "-o", "docs/progress.svg"], cwd=ROOT, check=True)
    subprocess.run([clew, "map", TALE, "--view", "rooms", "-o", "docs/rooms.svg"], cwd=ROOT, check=True)
    draw_tutorial(clew)
    return 0


if __name__ == "__main__":
    sys.exit(main())
