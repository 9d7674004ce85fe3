"""Timing a command as a user would run it, and printing the results."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sized
from pathlib import Path
from typing import NamedTuple

import yaml

RESTYLE = Path(sys.executable).with_name("restyle")
# A small process starts the command, since a child's peak memory counts its parent's.
WATCHER = """import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)"""


class Run(NamedTuple):
    seconds: float
    megabytes: float  # The peak of the largest process.
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def timed(*command: object, folder: Path | None = None, source: Path | None = None) -> Run:
    """`source` is standard input. Both other streams are kept in `output`."""
    with (source or Path(os.devnull)).open("rb") as given:
        arguments = [sys.executable, "-S", "-c", WATCHER, *map(str, command)]
        done = subprocess.run(arguments, cwd=folder, stdin=given, capture_output=True)
    output = done.stderr.decode(errors="replace")
    if done.returncode:
        sys.exit(f"{command} failed:\n{output[-3000:]}")
    seconds, peak = map(float, done.stdout.split())
    return Run(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), output)


def build(folder: Path, config: dict, target: str, cores: object = "all") -> Run:
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return timed(RESTYLE, "run", "--cores", cores, target, folder=folder)


def row(*cells: object) -> None:
    shown = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def compare(title: str, runs: dict[str, tuple[Callable, Sized]]) -> float:
    """Time each function on its items, ours first, and return our items a second."""
    heading(title, "Items a second", "Our speed-up")
    rates = []
    for name, (run, items) in runs.items():
        started = time.perf_counter()
        run(items)
        rates.append(len(items) / (time.perf_counter() - started))
        row(name, rates[-1], f"{rates[0] / rates[-1]:.1f}")
    return rates[0]
