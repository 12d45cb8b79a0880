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
        "ROBERT MCTARNLEY",
        "Róbert MacTarnley",
        "Robert Mc Tarnley",
        "Bob McTarnley",
        "Rob McTarnley",
        "Robert J. McTarnley",
        "Robert McTarnely",
        "Robret McTarnley",
        "McTarnley Robert",
        "R McTarnley",
        "Dr Robert McTarnley",
    ],
)
def test_one_person_under_two_spellings(cli, write, other):
    assert people(cli, write, f"2021,Robert McTarnley,M,44,19:10\n2022,{other},M,45,19:20") == [0, 0]


@pytest.mark.parametrize(
    "other",
    [
        "2022,Bo Fenn,M,17,19:15",
        "2021,Bo Fenn,M,44,25:00",
        "2022,Cy Fenn,M,45,19:15",
        "2022,Bo Lark,M,45,19:15",
    ],
)
def test_two_people(cli, write, other):
    assert people(cli, write, f"2021,Bo Fenn,M,44,19:10\n{other}") == [0, 1]


def test_namesakes_are_told_apart_by_pace_and_by_category(cli, write):
    rows = "2021,Bo Fenn,M40,19:00\n2021,Bo Fenn,M40,29:00\n2022,Bo Fenn,M40,19:30\n2022,Bo Fenn,M40,28:00"
    assert people(cli, write, rows, header="year,name,cat,time") == [0, 1, 0, 1]
    assert people(
        cli, write, "2021,Bo Fenn,MJ,19:00\n2022,Bo Fenn,M50,19:00", header="year,name,cat,time"
    ) == [0, 1]


def test_an_id_wins_unless_it_numbers_rows(cli, write):
    header = "year,name,runner id,time"
    rows = "2021,Di Moss,7,19:00\n2021,Bo Fenn,8,20:00\n2022,Di Lark,7,19:00\n2022,Bo Fenn,9,20:00"
    assert people(cli, write, rows, header=header) == [0, 1, 0, 2]
    rows = "2021,Di Moss,1,19:00\n2021,Bo Fenn,2,20:00\n2022,Bo Fenn,1,19:00\n2022,Di Moss,2,20:00"
    assert people(cli, write, rows, header=header) == [0, 1, 1, 0]


def test_aliases_merge_and_split(cli, write):
    rows = "2021,Di Moss,F,30,19:00\n2022,Di Lark,F,31,19:00\n2023,Di Lark,F,32,19:00"
    write("merge.csv", "name,person\ndi moss,Di Lark")
    write("split.csv", "name,person,year\nDi Lark,The other Di,2023")
    assert people(cli, write, rows) == [0, 1, 1]
    assert people(cli, write, rows, "--aliases merge.csv") == [0, 0, 0]
    assert people(cli, write, rows, "--aliases split.csv") == [0, 1, 2]
    assert cli.csv("race history r.csv --aliases split.csv --runner 'Di Lark'", "year") == [["2022"]]


def test_a_doubtful_merge_is_shown(cli, write):
    write("r.csv", "year,name,cat,time\n2021,S Fenn,M40,19:00\n2022,Sam Fenn,M40,19:00")
    (doubt,) = cli.json("race import r.csv")["doubtful_merges"]
    assert {doubt["name"], doubt["other_name"]} == {"S Fenn", "Sam Fenn"}
    assert "Sam Fenn" in cli.ok("race import r.csv").out


def test_choosing_a_runner(cli, write):
    write(
        "r.csv",
        "year,name,sex,age,time\n2021,Bo Fenn,M,44,19:10\n2022,Bo Fenn,M,17,18:00\n2022,Cy Lark,M,30,20:00",
    )
    cli.refuses("race history r.csv --runner 'Cy Larks'", "Cy Lark")
    cli.refuses("race history r.csv --runner 'bo fenn'", "Bo Fenn (1)", "Bo Fenn (2)")
    for name, year in (("Bo Fenn (1)", "2021"), ("bo fenn (2)", "2022"), ("LARK, Cy", "2022")):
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
