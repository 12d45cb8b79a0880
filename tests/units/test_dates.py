import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from racebayes.errors import InputError
from racebayes.units.dates import parse_cutoff, parse_date, readings, require_years

FORMATS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%d %B %Y",
    "%b %d, %Y",
    "%d-%b-%Y",
    "%d.%m.%Y",
    "%A %d %B %Y[5]",
    "%Y-%m-%dT09:30:00Z",
]


@given(st.dates(dt.date(1850, 1, 1), dt.date(2026, 12, 31)), st.sampled_from(FORMATS))
def test_a_written_date_reads_back(date, format):
    assert readings([date.strftime(format)]) == [[date]]


@given(st.text("0123456789/-.,: TZ+MayJunedst[]()") | st.text())
def test_any_text_gives_a_plausible_date_or_none(text):
    for (date,) in readings([text]):
        assert date is None or date.year >= 1800


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("1954", "1954-07-01"),
        ("May 1954", "1954-05-15"),
        ("6th May 1954", "1954-05-06"),
        ("45322", "2024-01-31"),
        ("07/16/67", "1967-07-16"),
        ("16-Jul-67", "1967-07-16"),
        ("2O22", "None"),
        ("3 May", "None"),
        ("202", "None"),
    ],
)
def test_partial_and_odd_dates(text, date):
    assert str(parse_date(text)) == date


def test_one_date_settles_the_order_of_a_column():
    april, september = dt.date(1999, 4, 3), dt.date(2004, 9, 25)
    assert readings(["03/04/1999", "25/09/2004"]) == [[april, september]]
    assert readings(["04/03/1999", "09/25/2004"]) == [[april, september]]
    assert len(readings(["03/04/1999"])) == 2
    assert readings(["03/04/1999"], "dmy") == [[april]]


def test_a_bare_year_in_an_option_is_its_end():
    assert parse_cutoff("2020", "--through") == dt.date(2020, 12, 31)
    with pytest.raises(InputError, match="not a clear date"):
        parse_cutoff("03/04/2020", "--through")


@pytest.mark.parametrize("slip", ["2O22", "202", "20222", "2122", "1922", ""])
def test_a_slip_in_a_year_is_named(slip):
    with pytest.raises(InputError, match=f'row 1: "{slip}"'):
        require_years(["2021", slip, "2023"], lambda row: f"row {row}")
