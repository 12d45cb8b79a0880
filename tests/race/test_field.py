import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.simulated_race import as_published, simulate
from racebayes.race import backtest
from racebayes.race.load import load_results
from racebayes.race.model import contenders, form
from racebayes.race.model.contenders import outline
from racebayes.race.model.favourites import favourites
from racebayes.race.model.field import fit_field
from racebayes.race.model.simulate import Day, Targets, chance_under, lucks

ME = "race forecast --example --runner 'Robin Ashdale' --draws 1000"


@pytest.fixture
def loaded(tmp_path):
    def loaded(table):
        table.to_csv(tmp_path / "r.csv", index=False)
        return load_results(tmp_path / "r.csv")

    return loaded


def column(answer, name):
    return np.array([row[name] for row in answer["years"]])


def test_form_is_recovered_better_than_by_the_last_time(loaded):
    truth = simulate(finishers=600, noise=0.03, drift=0.01)
    results = loaded(as_published(truth))
    last = results.rows.merge(truth, on=["year", "name", "seconds", "age"])
    last = last[(last.year == 2026) & (last.groupby("person").year.transform("size") >= 4)]
    estimate = fit_field(results).known.mean[last.person] + form.slowing(last.age.to_numpy(int))
    assert np.std(estimate - np.log(last.form)) < 0.8 * np.std(np.log(last.seconds / last.form))
    assert np.mean(estimate - np.log(last.form)) == pytest.approx(0, abs=0.025)  # the true day varies by 0.01


def test_a_noisier_race_is_learned_to_be_noisier(loaded):
    calm, wild = (fit_field(loaded(as_published(simulate(noise=s, drift=s)))).size for s in (0.015, 0.045))
    assert wild / calm == pytest.approx(3, rel=0.2)


def test_turnout_and_strangers_are_recovered(loaded):
    truth = simulate(finishers=1000)
    past, now = truth[truth.year < 2026], truth[truth.year == 2026]
    field = fit_field(loaded(as_published(past)))
    returned = now.runner.isin(past.runner).sum()
    assert outline(field, field.known, 2026)[2].sum() == pytest.approx(returned, rel=0.1)
    assert field.strangers.window[:, 1].sum() == pytest.approx(len(now) - returned, rel=0.1)


def test_birth_years_are_recovered_from_categories_with_some_wrong(loaded, rng):
    truth = simulate()
    floor = np.where(rng.random(len(truth)) < 0.02, 0, truth.age // 5 * 5)
    codes = truth.sex + np.where(floor < 35, "O", floor.astype(str))
    results = loaded(as_published(truth).drop(columns="age").assign(category=codes))
    rows = results.rows.merge(truth, on=["year", "name", "seconds"], suffixes=("_read", ""))
    regulars = rows[(rows.groupby("person").year.transform("size") >= 6) & (rows.age >= 40)]
    assert np.abs(results.births[regulars.person].mean(axis=1) - (regulars.year - regulars.age)).mean() < 0.7


@pytest.mark.parametrize("ahead", [1, 3])
def test_chances_come_true_on_a_simulated_race(loaded, rng, ahead):
    results = loaded(as_published(simulate(finishers=500, seed=5)))
    cases = pd.concat(
        backtest.cases(results, y, ahead, rng, 500) for y in backtest.testable_years(results, ahead)
    )
    for said, done in ((cases.field_win, cases.won), (cases.field_podium, cases.placed)):
        assert said.mean() == pytest.approx(done.mean(), abs=0.07)
    assert ((cases.field_win - cases.won) ** 2).mean() < ((cases.binomial_win - cases.won) ** 2).mean()


def test_the_backtest_sees_no_future(loaded):
    truth = simulate()
    changed = truth.assign(
        seconds=np.where(truth.year >= 2023, truth.seconds.to_numpy()[::-1], truth.seconds)
    )
    one, other = (
        backtest.cases(loaded(as_published(each)), 2023, 1, np.random.default_rng(0), 200)
        for each in (truth, changed)
    )
    for name in ("field_win", "field_podium", "binomial_win"):
        assert sorted(one[name]) == sorted(other[name])
    assert one.won.tolist() != other.won.tolist()


def test_lucks_follow_their_stated_distribution(rng):
    drawn = lucks(rng.random(20_000))
    assert stats.kstest(drawn, lambda gap: chance_under(gap, np.ones(1))).pvalue > 0.01


@pytest.mark.parametrize("removed", [0, 1, 3])
def test_times_to_beat_match_a_plain_count(rng, removed):
    times = np.where(rng.random((12, 40)) < 0.7, rng.random((12, 40)), np.inf).astype(np.float32)
    bands = rng.integers(0, 2, times.shape)
    contests = dict.fromkeys((0, 1, None), contenders.Contest(np.arange(12), np.inf))
    win, podium = Targets(Day(2030, slice(0, 40), bands, times, times, times), contests, removed).of(
        np.arange(12)
    )
    for runner, draw in np.ndindex(times.shape):
        others = sorted((times[i, draw], bands[i, draw]) for i in range(12) if i != runner)[removed:]
        group = [time for time, band in others if band == bands[runner, draw]] + [np.inf] * 3
        assert (win[runner, draw], podium[runner, draw]) == (group[0], group[2])


def test_leaving_out_slow_runners_changes_no_chance_by_much(loaded, monkeypatch):
    field = fit_field(loaded(as_published(simulate(years=(2023, 2024, 2025, 2026), finishers=1000))))
    pruned = favourites(field, 2027, np.random.default_rng(0))
    for name, value in (("DEPTH", 10**6), ("BACKSTOP_DEPTH", 10**6), ("NEGLIGIBLE", -1)):
        monkeypatch.setattr(contenders, name, value)
    whole = favourites(field, 2027, np.random.default_rng(0))
    assert np.abs(pruned.win - whole.win).max() < 0.02
    assert np.abs(pruned.podium - whole.podium).max() < 0.03


@pytest.mark.parametrize("rules", ["", "--remove-overall 3"])
def test_a_faster_time_never_lowers_a_chance(cli, rules):
    for lines in (
        [f"{ME} --faster {gain}" for gain in ("-2%", "0", "1s", "5%")],
        [
            f"race forecast --example --draws 1000 --age 47 --sex F --time {t}"
            for t in ("55:00", "46:00", "45:59", "33:00")
        ],
    ):
        answers = [cli.json(f"{line} --years 4 {rules}") for line in lines]
        for name in ("p_win", "p_podium", "p_win_by_then"):
            chances = np.array([column(answer, name) for answer in answers])
            assert (np.diff(chances, axis=0) >= 0).all()
            assert (chances[-1] > chances[0] + 0.05).all()


@pytest.mark.parametrize("rules", ["", "--remove-overall 3 --bands 10"])
def test_forecast_and_favourites_agree_on_next_year(cli, rules):
    mine = cli.json(f"{ME} {rules}")["years"][0]
    runners = cli.json(f"race favourites --example --all --draws 1000 {rules}")["runners"]
    (listed,) = [runner for runner in runners if "Robin Ashdale" in runner["aliases"]]
    assert (listed["p_win"], listed["p_podium"]) == pytest.approx((mine["p_win"], mine["p_podium"]), abs=1e-5)


def test_moving_up_helps_and_futures_hang_together(cli):
    answer = cli.json(ME)
    win, groups = column(answer, "p_win"), column(answer, "group")
    (moves,) = np.nonzero(groups[1:] != groups[:-1])
    assert (win[moves + 1] > 1.5 * win[moves]).all()
    assert win.max() < column(answer, "p_win_by_then")[-1] < 1 - np.prod(1 - win) - 0.03


def test_the_even_chance_time_gives_about_an_even_chance(cli):
    newcomer = "race forecast --example --age 47 --sex F --years 1 --time"
    even = cli.json(f"{newcomer} 50:00")["years"][0]["seconds_for_even_chance"]
    assert cli.json(f"{newcomer} {even}")["years"][0]["p_win"] == pytest.approx(0.5, abs=0.06)


def test_an_entry_list_replaces_the_guess(cli, write):
    def p_win(entries):
        write("e.csv", f"Name,Sex,Age\nRobin Ashdale,M,43\n{entries}")
        return cli.json(f"{ME} --entrants e.csv")["years"][0]["p_win"]

    rival = max(
        (r for r in cli.json(ME)["rivals"] if 2027 in r["years_in_my_group"]), key=lambda r: r["p_beats_me"]
    )
    assert p_win("Zed Young,M,22") == pytest.approx(1)
    assert p_win(f"{rival['name']},,") == pytest.approx(1 - rival["p_beats_me"], abs=0.02)
    assert 0.6 < p_win("Zed Newman,M,41") < 0.99


def test_categories_alone_one_edition_and_a_stated_age(cli, write):
    write(
        "r-2020.csv", "name,cat,time\nAl Ray,M,17:00\nBo Holt,M40,19:00\nCy Dean,M40,18:00\nEd Pike,M50,21:00"
    )
    answer = cli.json("race forecast r-2020.csv --runner 'Bo Holt' --age 49 --years 2")
    assert column(answer, "group").tolist() == ["M40-49", "M50+"]
    assert "priors" in answer["cautions"][0]
    assert "already past" in answer["cautions"][1]


def test_a_birth_year_does_not_overrule_published_ages(cli):
    assert cli.json(f"{ME} --born 1983 --years 3") == cli.json(f"{ME} --years 3")


def test_an_odd_edition_sets_neither_the_groups_nor_the_turnout(loaded):
    truth = simulate()
    table = as_published(truth).drop(columns="age").assign(cat=truth.sex + (truth.age // 10 * 10).astype(str))
    odd = table[table.year == 2026].iloc[::10].assign(year=2027, cat=lambda rows: rows.sex)
    usual, after = fit_field(loaded(table)), fit_field(loaded(pd.concat([table, odd])))
    assert after.schemes == usual.schemes
    assert (after.known.missed == 0).sum() == (usual.known.missed == 0).sum()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--years 99", "limit"),
        ("--year 2020", "last edition"),
        ("--faster lots", "lots"),
        ("--born 85", "--born"),
    ],
)
def test_refusals(cli, options, words):
    cli.refuses(f"{ME} {options}", words)
