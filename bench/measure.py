"""Runs one command and says what it cost."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str
    errors: str


def measure(command: list[str], folder: Path | None = None) -> Run:
    """Times the whole process, from start to exit. Exit codes 0 and 1 are answers, and 3 is a limit."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors, stdin=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        run = Run(seconds, usage.ru_maxrss * 1024, output.read(), errors.read())
    if process.returncode not in (0, 1, 3):
        raise SystemExit(f"{' '.join(command)} ended with {process.returncode}:\n{(run.output + run.errors)[-2000:]}")
    return run
