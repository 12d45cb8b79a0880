"""Every example in the README and docs/ runs."""

import re
from pathlib import Path

import pandas as pd
import pytest

from racebayes import limits

ROOT = Path(__file__).parents[1]
PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if "```" in page.read_text("utf-8")
]


@pytest.fixture
def downloads(write):
    for year, edition in pd.read_csv(ROOT / "data/race/simulated-10k.csv", skiprows=1).groupby("year"):
        write(f"downloads/{year}.csv", edition.drop(columns="year").to_csv(index=False))


@pytest.mark.usefixtures("downloads")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(cli, write, capsys, page):
    blocks = re.findall(
        r"^```(csv|console|python) ?(.*)\n((?s:.*?))^```", page.read_text("utf-8"), re.MULTILINE
    )
    assert blocks
    for kind, name, text in blocks:
        if kind == "csv":
            write(name, text)
        elif kind == "python":
            exec(text, {})
            assert capsys.readouterr().out
        for line in re.findall(r"^\$ (racebayes .*)", text, re.MULTILINE):
            out = ""
            for stage in line.split(" | "):
                out = cli.ok(stage.removeprefix("racebayes "), out).out
            assert out


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_stated_limits_are_the_real_ones():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    for stated in (
        f"{limits.FILE_BYTES // 10**6} MB; {limits.UNPACKED_BYTES // 10**6} MB unpacked",
        f"{limits.CELLS // 10**6} million cells",
        f"| {limits.ROWS // 10**6} million |",
        f"{limits.RIVALS:,} rivals and {limits.STARTS} starts",
        f"{limits.RECORD_HORIZON} years for a record, {limits.RACE_HORIZON} for a race",
    ):
        assert stated in page
