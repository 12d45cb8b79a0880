import contextlib
import csv
import datetime as dt
import io
import json
import shlex
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import settings

from racebayes.cli.main import main
from racebayes.units import dates

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.register_profile("fuzz", max_examples=20_000, deadline=None, database=None)
settings.load_profile("quick")


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class Command:
    """Calls `racebayes` in this process."""

    def __call__(self, line, stdin=""):
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8") for _ in range(2))
        status = 0
        with (
            pytest.MonkeyPatch.context() as patch,
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            patch.setenv("COLUMNS", "80")
            patch.setattr(sys, "argv", ["racebayes", *shlex.split(line)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
            try:
                main()
            except SystemExit as stop:
                status = stop.code or 0
        out.seek(0), err.seek(0)
        return Outcome(status, out.read(), err.read())

    def ok(self, line, stdin=""):
        outcome = self(line, stdin)
        assert outcome.status == 0, outcome.err
        return outcome

    def json(self, line, stdin=""):
        return json.loads(self.ok(f"{line} --format json", stdin).out, parse_constant=pytest.fail)

    def csv(self, line, *columns):
        rows = list(csv.DictReader(io.StringIO(self.ok(f"{line} --format csv").out)))
        return [[row[name] for name in columns] for row in rows] if columns else rows

    def refuses(self, line, *words, status=1):
        outcome = self(line)
        assert (outcome.status, outcome.out) == (status, "")
        assert outcome.err.count("Error") == 1
        for word in words:
            assert word in outcome.err


@pytest.fixture(scope="session", autouse=True)
def before_every_result():
    """So that a forecast is for the edition after a test's results, on whatever day the tests are run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dates, "today", lambda: dt.date(2000, 1, 1))
        yield


@pytest.fixture
def today_is(monkeypatch):
    return lambda day: monkeypatch.setattr(dates, "today", lambda: dt.date.fromisoformat(day))


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command()


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def rng():
    return np.random.default_rng(1)
