import pytest
from hypothesis import given
from hypothesis import strategies as st

from racebayes.units.distances import distance_in, parse_distance, parse_pace
from racebayes.units.times import clock, parse_seconds, without_thousands

SPELLINGS = {
    3723: [
        "1:02:03",
        "01:02:03",
        "62:03",
        "0:62:03",
        "1.02.03",
        "1h02m03s",
        "1h 2m 3s",
        "1h02'03\"",
        "PT1H2M3S",
        "1:02:03*",
        "1:02:03[a]",
        "1:02:03 (PB)",
        "3723",
        "3,723.0",
        "3.723e3",
        "１:０２:０３",
        "1:02:03 AM",
    ],
    1085.1: [
        "18:05.1",
        "18:05,1",
        "00:18:05.100",
        "18′05″1",
        "00:18:05:10",
        "1899-12-31 00:18:05.1",
        "12:18:05.1 AM",
    ],
    9.58: ["9.58", "9,58", "9.58A", '9"58', "9.58 s"],
    94445: ["26:14:05", "1 day, 2:14:05", "1d 02:14:05", "1.02:14:05"],
    13500: ["3h45", "3 hr 45 min"],
}


@pytest.mark.parametrize(("text", "seconds"), [(t, s) for s, texts in SPELLINGS.items() for t in texts])
def test_spellings_of_a_time(text, seconds):
    assert parse_seconds(text) == pytest.approx(seconds)


@pytest.mark.parametrize(
    "text", ["", "DNF", "75:??", "18:75", "1:62:03", "0:00", "-5", "nan", "inf", "1e99", "18:05 DQ"]
)
def test_what_is_not_a_time(text):
    assert parse_seconds(text) is None


@given(st.integers(1, 50_000_000))
def test_a_written_time_reads_back(hundredths):
    assert parse_seconds(clock(hundredths / 100)) == pytest.approx(hundredths / 100)


@given(st.text("0123456789:.,;'\" hmsdapet*[]()-+٣²") | st.text())
def test_any_text_gives_a_positive_time_or_none(text):
    seconds = parse_seconds(text)
    assert seconds is None or 0 < seconds < 1e8


def test_a_column_settles_thousands_against_decimals():
    assert without_thousands(["1.323", "1.150,5"]) == ["1323", "1.150,5"]
    assert without_thousands(["9,583", "9,72"]) == ["9,583", "9,72"]


def test_rounding_carries_into_the_minutes():
    assert [clock(7199.6, 0), clock(59.996, 2), clock(10), clock(222.66)] == [
        "2:00:00",
        "1:00.00",
        "10.0",
        "3:42.66",
    ]


def test_distances_and_paces():
    texts = ["5k", "10 KM", "26.2mi", "10,000m", "21,1 km", "half", "Half marathon", "mile", "100y"]
    metres = [5000, 10_000, 42164.8128, 10_000, 21_100, 21097.5, 21097.5, 1609.344, 91.44]
    assert [parse_distance(text) for text in texts] == pytest.approx(metres)
    assert [parse_distance(text) for text in ("5", "0k", "far")] == [None] * 3
    assert parse_pace("2:30/km") == pytest.approx(1000 / 150)


def test_a_distance_in_a_title():
    titles = ["harbour-5K-2022", "Spring 10 Miler", "The Half Marathon", "Moor 5M", "results-2019", "M40-44"]
    assert [distance_in(title) for title in titles] == pytest.approx(
        [5000, 16093.44, 21097.5, 8046.72, None, None]
    )
