"""Timing whole processes, and printing what was found as Markdown."""

import statistics
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

FLOOR = [sys.executable, "-c", "import numpy, pandas, scipy.special, typer, rich.table"]
_FLOOR_TIMINGS = 3
_MAXRSS_IN_A_MIB = 2**20 if sys.platform == "darwin" else 2**10
# Started from this large process, a command would be charged with its memory.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print(f"\\n{wall} {cpu} {usage.ru_maxrss}", file=sys.stderr)
sys.exit(bool(status))
"""


class CommandFailed(Exception):
    """It ends its own section, and the others still run."""


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: bytes


def timed(command: list[str], repeats: int, by_cpu: bool) -> Run:
    """The median run, by the clock on the wall or by CPU time, with its peak memory."""
    runs = []
    for _ in range(repeats):
        done = subprocess.run([sys.executable, "-c", _LAUNCHER, *command], capture_output=True)
        if done.returncode:
            raise CommandFailed(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
        wall, cpu, memory = map(float, done.stderr.splitlines()[-1].split())
        runs.append(Run(cpu if by_cpu else wall, memory / _MAXRSS_IN_A_MIB, done.stdout))
    return statistics.median_low(runs)


@dataclass
class Bench:
    """What every section shares. `shrink` divides the size of the inputs, for trying the benchmark out."""

    folder: Path
    shrink: int
    by_cpu: bool
    faults: list[str] = field(default_factory=list)
    _floors: list[float] = field(default_factory=list)

    def timed(self, command: list[str], repeats: int = 1) -> Run:
        return timed(command, repeats, self.by_cpu)

    def floors(self, run: Run, decimals: int = 1) -> str:
        """Against the latest timings of the floor, since a machine's speed drifts."""
        wanted = max(_FLOOR_TIMINGS - len(self._floors), 1)
        self._floors += [self.timed(FLOOR).seconds for _ in range(wanted)]
        return f"{run.seconds / statistics.median(self._floors[-_FLOOR_TIMINGS:]):.{decimals}f}"

    def require(self, holds: bool, fault: str) -> None:
        if not holds:
            self.faults.append(fault)


def print_table(headings: list[str], rows: Iterable[list[str]]) -> None:
    """Each row is printed as soon as it has been measured."""
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
