import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_race import as_published, simulate
from racebayes.race.load import load_results


def people(cli, write, rows, options="", header="year,name,sex,age,time"):
    write("r.csv", f"{header}\n{rows}")
    return pd.factorize(np.array(cli.csv(f"race import r.csv {options}", "person")).ravel())[0].tolist()


@pytest.mark.parametrize(
    "other",
    [
        "ROBERT MCDORNLEY",
        "Róbert MacDornley",
        "Robert Mc Dornley",
        "Bob McDornley",
        "Rob McDornley",
        "Robert J. McDornley",
        "Robert McDornely",
        "Robret McDornley",
        "McDornley Robert",
        "R McDornley",
        "Dr Robert McDornley",
    ],
)
def test_one_person_under_two_spellings(cli, write, other):
    assert people(cli, write, f"2021,Robert McDornley,M,44,19:10\n2022,{other},M,45,19:20") == [0, 0]


@pytest.mark.parametrize(
    "other",
    [
        "2022,Bo Holt,M,17,19:15",
        "2021,Bo Holt,M,44,25:00",
        "2022,Cy Holt,M,45,19:15",
        "2022,Bo Dean,M,45,19:15",
    ],
)
def test_two_people(cli, write, other):
    assert people(cli, write, f"2021,Bo Holt,M,44,19:10\n{other}") == [0, 1]


def test_namesakes_are_told_apart_by_pace_and_by_category(cli, write):
    rows = "2021,Bo Holt,M40,19:00\n2021,Bo Holt,M40,29:00\n2022,Bo Holt,M40,19:30\n2022,Bo Holt,M40,28:00"
    assert people(cli, write, rows, header="year,name,cat,time") == [0, 1, 0, 1]
    assert people(
        cli, write, "2021,Bo Holt,MJ,19:00\n2022,Bo Holt,M50,19:00", header="year,name,cat,time"
    ) == [0, 1]


def test_an_id_wins_unless_it_numbers_rows(cli, write):
    header = "year,name,runner id,time"
    rows = "2021,Di Ward,7,19:00\n2021,Bo Holt,8,20:00\n2022,Di Dean,7,19:00\n2022,Bo Holt,9,20:00"
    assert people(cli, write, rows, header=header) == [0, 1, 0, 2]
    rows = "2021,Di Ward,1,19:00\n2021,Bo Holt,2,20:00\n2022,Bo Holt,1,19:00\n2022,Di Ward,2,20:00"
    assert people(cli, write, rows, header=header) == [0, 1, 1, 0]


def test_aliases_merge_and_split(cli, write):
    rows = "2021,Di Ward,F,30,19:00\n2022,Di Dean,F,31,19:00\n2023,Di Dean,F,32,19:00"
    write("merge.csv", "name,person\ndi ward,Di Dean")
    write("split.csv", "name,person,year\nDi Dean,The other Di,2023")
    assert people(cli, write, rows) == [0, 1, 1]
    assert people(cli, write, rows, "--aliases merge.csv") == [0, 0, 0]
    assert people(cli, write, rows, "--aliases split.csv") == [0, 1, 2]
    assert cli.csv("race history r.csv --aliases split.csv --runner 'Di Dean'", "year") == [["2022"]]


def test_a_doubtful_merge_is_shown(cli, write):
    write("r.csv", "year,name,cat,time\n2021,S Holt,M40,19:00\n2022,Sam Holt,M40,19:00")
    (doubt,) = cli.json("race import r.csv")["doubtful_merges"]
    assert {doubt["name"], doubt["other_name"]} == {"S Holt", "Sam Holt"}
    assert "Sam Holt" in cli.ok("race import r.csv").out


def test_choosing_a_runner(cli, write):
    write(
        "r.csv",
        "year,name,sex,age,time\n2021,Bo Holt,M,44,19:10\n2022,Bo Holt,M,17,18:00\n2022,Cy Dean,M,30,20:00",
    )
    cli.refuses("race history r.csv --runner 'Cy Deans'", "Cy Dean")
    cli.refuses("race history r.csv --runner 'bo holt'", "Bo Holt (1)", "Bo Holt (2)")
    for name, year in (("Bo Holt (1)", "2021"), ("bo holt (2)", "2022"), ("DEAN, Cy", "2022")):
        assert cli.csv(f"race history r.csv --runner '{name}'", "year") == [[year]]


def test_linking_recovers_simulated_people_through_slips(tmp_path, rng):
    truth = simulate()
    slipped = rng.random(len(truth)) < 0.05
    truth.loc[slipped, "name"] = [name[:-3] + name[-2:] for name in truth.name[slipped]]
    as_published(truth).to_csv(tmp_path / "r.csv", index=False)
    rows = load_results(tmp_path / "r.csv").rows.merge(truth, on=["year", "name", "seconds"])

    def pairs(*columns):
        sizes = rows.groupby(list(columns)).size()
        return (sizes * (sizes - 1)).sum()

    assert pairs("person", "runner") / pairs("person") > 0.99
    assert pairs("person", "runner") / pairs("runner") > 0.98
