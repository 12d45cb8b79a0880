import pytest

ME = "--example --runner 'Robin Ashdale'"


def standing(cli, runner, options=""):
    return cli.csv(f"race history r-2024.csv --runner '{runner}' {options}", "group", "place")


@pytest.mark.parametrize(
    ("options", "expected"),
    [("", ["M40-49", "2"]), ("--remove-overall 1", ["M40-49", "1"]), ("--bands 5", ["M40-44", "1"]),
     ("--bands 35,50", ["M35-49", "3"])],
)  # fmt: skip
def test_the_races_rules(cli, write, options, expected):
    write("r-2024.csv", "name,sex,age,div,time\nEd Pike,M,46,M Overall,16:40\nAl Ray,M,36,M30-39,17:00\n"
          "Bo Holt,M,44,M40-49,18:05")  # fmt: skip
    assert standing(cli, "Bo Holt", options) == [expected]


def test_equal_times_share_a_place_unless_places_separate_them(cli, write):
    write("r-2024.csv", "name,sex,age,time\nLiv Kerr,F,41,21:00\nMay Thom,F,44,21:00")
    assert standing(cli, "May Thom") == [["F40-44", "1"]]
    write("r-2024.csv", "place,name,sex,age,time\n1,Liv Kerr,F,41,21:00\n2,May Thom,F,44,21:00")
    assert standing(cli, "May Thom") == [["F40-44", "2"]]


def test_a_faster_finisher_with_no_group_is_mentioned(cli, write):
    write("r-2024.csv", "name,sex,age,time\nTam Orr,,42,19:00\nSky Bell,NB,43,19:10")
    assert standing(cli, "Sky Bell") == [["X40-44", "1"]]
    assert "not counted: Tam Orr" in cli.ok("race history r-2024.csv --runner 'Sky Bell'").err


def test_a_missing_category_comes_from_other_years(cli, write):
    rows = [
        f"{year},Al Ray,M,M,17:00\n{year},Cy Dean,M,M50,18:00\n{year},Ed Pike,M,M40,20:00"
        for year in (2021, 2022, 2023)
    ]
    mine = "2021,Bo Holt,M,M40,19:00\n2022,Bo Holt,M,,19:00\n2023,Bo Holt,M,M40,19:00"
    write("r-2024.csv", "\n".join(["year,name,sex,cat,time", *rows, mine]))
    assert standing(cli, "Bo Holt") == [["M40-49", "1"]] * 3


def test_every_format_states_the_rules(cli):
    assert "five-year groups" in cli.ok(f"race history {ME}").out
    assert "five-year groups" in cli.ok(f"race history {ME} --format csv").err
    assert cli.json(f"race history {ME}")["rules"]["groups"] == "five-year groups"


def test_rivals_pipe_into_bear(cli):
    places = {year: int(place) - 1 for year, place in cli.csv(f"race history {ME}", "year", "place")}
    assert cli.json("bear sob -", cli.ok(f"race rivals {ME} --format csv").out)["observed"] == places


def test_course_records_pipe_into_record(cli, write):
    write("r.csv", "year,name,sex,age,time\n2020,A Ay,F,41,40:00\n2021,B By,F,30,39:00\n"
          "2022,C Cy,F,42,39:30\n2022,D Dy,M,42,30:00")  # fmt: skip
    assert cli.csv("race records r.csv --group F40", "date", "time") == [["2020", "40:00"], ["2022", "39:30"]]
    records = cli.ok("race records r.csv --group f --format csv").out
    answer = cli.json("record when --data - --distance 10k --through 2022 --time 38:00 --draws 500", records)
    assert answer["record"]["athlete"] == "B By"
    cli.refuses("race records r.csv --group M70", "M40-44")


def test_a_group_with_no_usable_time_has_no_record(cli, write):
    write("r-2024.csv", "name,sex,cat,time\nBo Holt,M,M40,35:10\nDi Ward,F,Wheelchair,29:10")
    cli.refuses("race records r-2024.csv --group F", "Nobody")
