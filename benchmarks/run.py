"""Time whole commands: `python -m benchmarks.run [formats] [scaling] [peer]`. By default, all three.

Times are in floors: multiples of what it takes Python to start and import the libraries.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks import inputs

FLOOR = [sys.executable, "-c", "import numpy, pandas, scipy.special, typer, rich.table"]
RACEBAYES = str(Path(sys.executable).with_name("racebayes"))
WITHOUT_FIGURES = ("events", "import", "rivals", "records", "favourites")
MOST_GROWTH, MOST_MEGABYTES, LEAST_LEAD, AGREEMENT = 12, 3072, 5, 0.15  # the last in posterior sds
# Started from this large process, a command would be charged with its memory.
LAUNCHER = (
    "import os, subprocess, sys, time; start = time.perf_counter();"
    "child = subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL);"
    "_, status, usage = os.wait4(child.pid, 0);"
    "print(time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr); sys.exit(bool(status))"
)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(command: list[str] | str, repeats: int = 1) -> Run:
    """The median run. A string is arguments for racebayes."""
    words = [RACEBAYES, *shlex.split(command)] if isinstance(command, str) else command
    runs = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-c", LAUNCHER, *words], capture_output=True, text=True, check=True
        )
        seconds, memory = map(float, done.stderr.split())
        runs.append(Run(seconds, memory / (2**20 if sys.platform == "darwin" else 2**10), done.stdout))
    return statistics.median_low(runs)


def commands(folder: Path, years: int, pool: int, marks: int, finishers: int) -> dict[str, str]:
    """Every command, on inputs of this size."""
    folder.mkdir()
    rivals = inputs.rivals(folder / "rivals.csv", years, pool)
    records = f"--data {inputs.records(folder / 'records.csv', marks)} --distance 10k --through 2026"
    results, runner = inputs.results(folder / "results.csv", finishers)
    own = {"when": "--time 26:00", "records": "--group F"}
    own |= dict.fromkeys(("history", "rivals"), f"--runner '{runner}'")
    found = {f"bear {name}": str(rivals) for name in ("binomial", "sob", "recapture", "drift", "compare")}
    found["record events"] = ""
    for name in ("show", "fit", "when", "forecast", "backtest"):
        found[f"record {name}"] = f"{records} {own.get(name, '')}"
    for name in ("import", "history", "rivals", "records", "favourites", "backtest"):
        found[f"race {name}"] = f"{results} {own.get(name, '')}"
    found["race forecast"] = f"{results} {own['history']}"
    return {name: f"{name} {arguments}" for name, arguments in found.items()}


def formats(folder: Path, floor: float) -> list[str]:
    sizes = {"small": (8, 20, 20, 300), "large": (50, 200, 500, 15_000)}
    for size, dimensions in sizes.items():
        print(f"\n{size + ' input':18}  table   json    csv  plots")
        for name, line in commands(folder / size, *dimensions).items():
            ways = [f"--format {each}" for each in ("table", "json", "csv")]
            ways += [f"--plots {folder / 'plots'}"] * (name.split()[1] not in WITHOUT_FIGURES)
            print(
                f"{name:18}", *(f"{timed(f'{line} {way}').seconds / floor:6.1f}" for way in ways), flush=True
            )
    return []


def scaling(folder: Path, floor: float) -> list[str]:
    one, ten = commands(folder / "1", 50, 200, 500, 15_000), commands(folder / "10", 50, 2000, 5000, 150_000)
    for lines, pages in ((one, 5), (ten, 50)):
        pages_folder = inputs.results(folder / f"pages-{pages}", 300 * pages, pages)[0]
        lines["race import, files"] = f"race import {pages_folder}"
    print(f"\n{'ten times the input':20} floors  growth     MB")
    faults = []
    for name in one:
        small, large = (timed(f"{lines[name]} --format csv") for lines in (one, ten))
        growth = large.seconds / small.seconds
        print(f"{name:20} {large.seconds / floor:6.1f} {growth:7.1f} {large.megabytes:6.0f}", flush=True)
        if growth > MOST_GROWTH or large.megabytes > MOST_MEGABYTES:
            faults.append(f"{name} outgrows its input")
    return faults


def peer(_folder: Path, _floor: float) -> list[str]:
    ours = {"binomial": "bear binomial", "linear": "marathon fit --event marathon-men-2015"}
    print(f"\n{'against NumPyro':16} ours (s)  NumPyro (s)   lead  largest gap (sds)")
    faults = []
    for model, line in ours.items():
        here = timed(f"{line} --format json", 5)
        there = timed([sys.executable, "-m", "benchmarks.peer", model], 3)
        answer = json.loads(here.output)
        found = answer.get("models", {}).get(model, answer)["parameters"]
        gap = max(
            abs(mean - found[name]["mean"]) / found[name]["sd"]
            for name, mean in json.loads(there.output).items()
        )
        lead = there.seconds / here.seconds
        print(f"{model:16} {here.seconds:8.2f} {there.seconds:12.2f} {lead:6.1f} {gap:18.3f}")
        faults += [f"the {model} posteriors disagree"] * (gap > AGREEMENT)
        faults += [f"{model} is under {LEAST_LEAD} times as fast as NumPyro"] * (lead < LEAST_LEAD)
    return faults


if __name__ == "__main__":
    parts = {"formats": formats, "scaling": scaling, "peer": peer}
    floor = timed(FLOOR, 7).seconds
    print(f"One floor is {floor:.2f} s, on {os.cpu_count()} cores.")
    with tempfile.TemporaryDirectory() as scratch:
        faults = [fault for name in sys.argv[1:] or parts for fault in parts[name](Path(scratch), floor)]
    sys.exit("\n".join(faults) or None)
