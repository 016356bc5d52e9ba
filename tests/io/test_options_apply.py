"""What a user says of codes, labels and rows is applied as they mean it, or refused."""

import re
import shlex

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import dissensus as ds
from tests.io.writing import refusal, write

RNG = np.random.default_rng(0)
N = 220
PARTY = np.arange(N) % 2 + 1
X = np.clip(np.round(RNG.normal(3 * PARTY, 2)), 0, 10)
TRUST = np.arange(N) % 11
EVERY_TENTH = np.arange(N) % 10 == 3


def cpc(data, **options):
    options = {"group": "party", "resamples": 0, "nulls": 0} | options
    return ds.cpc(data, "x", **options).estimates.query("measure == 'cpc'")


def assert_measures(found, rows, groups=PARTY, x=X):
    """Compare with the share of the variance that lies between the groups of these rows."""
    x = pd.Series(x[rows], dtype=float)
    expected = x.groupby(groups[rows]).transform("mean").var() / x.var()
    assert (found["estimate"].item(), found["n"].item()) == (pytest.approx(expected), len(x))


@pytest.fixture(scope="module", params=[{}, {n + 1: str(n) for n in range(1, 10)}])
def numbered(request, tmp_path_factory):
    """The answers 0 to 10 under the codes 1 to 11, labelled at the ends or throughout."""
    labels = {1: "0 - Not at all", 11: "10 - Completely"} | request.param
    frame = pd.DataFrame({"party": PARTY, "x": X, "trust": TRUST + 1})
    path = tmp_path_factory.mktemp("numbered") / "survey.dta"
    pyreadstat.write_dta(frame, path, variable_value_labels={"trust": labels})
    return path


@pytest.mark.parametrize(
    ("where", "answers"),
    [
        ("trust >= 8", [8, 9, 10]),
        ("trust in [8, 9, 10]", [8, 9, 10]),
        ("trust == 10 or trust == 0", [0, 10]),
        ("trust != 1", [0, *range(2, 11)]),
        ("trust in [5, 11]", [5]),
    ],
)
def test_where_means_the_numbers_in_labels(numbered, where, answers):
    assert_measures(cpc(numbered, where=where), np.isin(TRUST, answers))


def test_groups_and_cells_go_by_the_numbers_in_labels(numbered):
    found = cpc(numbered, group="trust", keep_groups={"low": [0, 1, 2], "high": [9, 10]})
    assert_measures(found, (TRUST <= 2) | (TRUST >= 9), TRUST >= 9)
    assert "no group" in refusal(cpc, numbered, group="trust", keep_groups=[10, 11])
    assert_measures(cpc(numbered, by="trust").query("trust == '4'"), TRUST == 4)


@pytest.mark.parametrize(
    ("codes", "options"),
    [
        (np.where(EVERY_TENTH, 0, PARTY), {"missing": {"party": [0]}}),
        (np.where(EVERY_TENTH, 3, PARTY), {"valid": {"Party": (1, 2)}}),
        (np.where(EVERY_TENTH, "Abstain", PARTY.astype(str)), {"missing": {"party": ["abstain"]}}),
    ],
)
def test_options_that_name_the_groups_apply(tmp_path, codes, options):
    frame = pd.DataFrame({"party": codes, "x": X})
    for data in (frame, write(tmp_path, frame.to_csv())):
        assert_measures(cpc(data, **options), ~EVERY_TENTH)


def test_options_that_name_cells_or_a_condition_apply():
    data = {"party": PARTY, "x": X, "region": np.where(EVERY_TENTH, 99, 1)}
    for rows in ({"by": "region"}, {"where": "region.notna()"}, {"where": "region != 99"}):
        assert_measures(cpc(data, missing={"region": [99]}, **rows), ~EVERY_TENTH)


@pytest.mark.parametrize("code", ["NA", "-99", "#NV", "k.A."])
@pytest.mark.parametrize("names", [["Dem", "Rep"], ["Left", "Right"], ["D", "R"]])
def test_no_answer_among_names_is_no_party(code, names):
    data = {"party": np.where(EVERY_TENTH, code, np.take(names, PARTY - 1)), "x": X}
    assert f"--keep-groups {','.join(names)}" in refusal(cpc, data)


def test_none_can_be_an_answer_and_a_word_needs_no_number():
    words = np.where(X == 0, "None", X.astype(int).astype(str))
    everyone = np.ones(N, bool)
    assert_measures(cpc({"party": PARTY, "x": words}, recode={"None": 0}), everyone)
    words = np.where(EVERY_TENTH, "5. Undecided", X.astype(int).astype(str))
    assert_measures(cpc({"party": PARTY, "x": words}, missing=["undecided"]), ~EVERY_TENTH)
    moved = cpc({"party": PARTY, "x": words}, recode={"Undecided": 0})
    assert_measures(moved, everyone, x=np.where(EVERY_TENTH, 0, X))


@pytest.mark.parametrize("recode", [{4: 2}, {"x:4": 2}, {"-1": 0}])
def test_recode_refuses_numbers_that_it_would_not_change(recode):
    assert "changes no numbers" in refusal(cpc, {"party": PARTY, "x": X}, recode=recode)


@pytest.mark.parametrize("cell", ["5. Jun", "5-Jun", "2 Mio."])
def test_a_date_or_a_magnitude_is_no_numbered_answer(cell):
    assert "not a number" in refusal(cpc, {"party": PARTY, "x": np.where(EVERY_TENTH, cell, "1")})


def test_single_precision_keeps_its_decimals():
    x = np.where(EVERY_TENTH, 99.99, X / 10).astype(np.float32)
    data = {"party": PARTY, "x": x, "share": (TRUST / 10).astype(np.float32)}
    assert "(--missing 99.99)" in refusal(cpc, data)
    assert_measures(cpc(data, missing=[99.99]), ~EVERY_TENTH)
    assert_measures(cpc(data, valid=(0, 0.6)), ~EVERY_TENTH & (X <= 6))
    assert_measures(cpc(data, valid=(0, 1), where="share <= 0.2"), ~EVERY_TENTH & (TRUST <= 2))


DAYS = pd.date_range("2020-03-01", periods=N)


@pytest.mark.parametrize(
    ("cells", "where"),
    [
        (DAYS.strftime("%d.%m.%Y"), "other >= '2020-06-15'"),
        (DAYS.strftime("%Y/%m/%d"), "other >= '2020-06-15'"),
        (DAYS.strftime("%m/%d/%Y"), "other >= '06/15/2020'"),
        (DAYS.strftime("%Y-%m-%d"), "other >= '15.6.2020'"),
        (np.take(["low", "mid", "high"], TRUST % 3), "other >= 'mid'"),
        (np.where(EVERY_TENTH, "Refused", (20 * TRUST).astype(str)), "'90' <= other"),
    ],
)
def test_text_is_not_compared_by_the_alphabet(cells, where):
    assert "has no order" in refusal(cpc, {"party": PARTY, "x": X, "other": cells}, where=where)


def test_iso_dates_have_an_order_in_which_na_is_a_blank():
    data = {"party": PARTY, "x": X, "day": np.where(EVERY_TENTH, "NA", DAYS.strftime("%Y-%m-%d"))}
    assert_measures(cpc(data, where="day >= '2020-06'"), ~EVERY_TENTH & (DAYS.month >= 6))


@pytest.mark.parametrize(
    "rows",
    [
        "Total,5,1000\n{}",
        "{}Weighted mean,5,1000\n",
        "{}Mean,5,250\n",
    ],
)
def test_a_summary_of_the_parties_is_no_party(tmp_path, rows):
    parties = "A,1,400\nB,4,100\nC,6,200\nD,9,300\n"
    options = {"position": "lr", "share": "votes", "valid": (0, 10)}
    expected = ds.party_system(write(tmp_path, "party,lr,votes\n" + parties), **options).estimates
    path = write(tmp_path, "party,lr,votes\n" + rows.format(parties))
    where = re.search(r'where="(.*?)" \(', refusal(ds.party_system, path, **options))[1]
    pd.testing.assert_frame_equal(ds.party_system(path, where=where, **options).estimates, expected)


def test_an_average_answer_is_data():
    data = {"party": PARTY, "x": X, "health": ["Good", "Average"] * (N // 2)}
    assert_measures(cpc(data), np.ones(N, bool))


@pytest.mark.parametrize(
    ("columns", "own"),
    [
        ({"x": np.where(EVERY_TENTH, "Don't know, refused", X.astype(str))}, []),
        (
            {"x": np.where(EVERY_TENTH, np.take(["Refused", "DK"], TRUST % 2), X.astype(str))},
            ["DK"],
        ),
        ({"party": np.where(EVERY_TENTH, "Refused", np.take(["A", "Law, Order"], PARTY - 1))}, []),
    ],
)
def test_advice_can_be_pasted_into_the_command(command, tmp_path, columns, own):
    path = write(tmp_path, pd.DataFrame({"party": PARTY, "x": X} | columns).to_csv())
    words = ["cpc", path, "--columns", "x", "--group", "party", "--nulls", 0, "--resamples", 0]
    stop = command(*words, *(f"--missing={word}" for word in own))
    advice = shlex.split(re.search(r"\] \((--[^)]*)\)", " ".join(stop.stderr.split()))[1])
    done = command(*words, *advice, "--json")
    assert done.exit_code == 0, done.stderr
    assert re.search(rf'"n": ?{np.sum(~EVERY_TENTH)}\b', done.stdout)


def test_a_few_labels_that_begin_with_digits_renumber_nothing(tmp_path):
    labels = dict(enumerate(["No HS", "HS", "Some college", "2-year", "4-year", "Post-grad"], 1))
    school = np.arange(N) // 2 % 6 + 1
    frame = pd.DataFrame({"party": PARTY, "x": X, "school": school})
    pyreadstat.write_dta(
        frame, path := tmp_path / "a.dta", variable_value_labels={"school": labels}
    )
    assert_measures(cpc(path, where="school in [2, 5]"), np.isin(school, [2, 5]))
    assert_measures(cpc(path, group="school", keep_groups=[1, 2]), school <= 2, school)
    assert_measures(cpc(path, group="school", missing={"school": [6]}), school < 6, school)


def test_ranges_are_words_to_recode():
    data = {"party": PARTY, "x": np.where(X > 4, "30-44", "18-29")}
    assert_measures(cpc(data, recode={"18-29": 1, "30-44": 2}), np.ones(N, bool), x=X > 4)


@pytest.mark.parametrize("groups", [["Left", "Right"], [1, 12]])
def test_a_range_for_many_columns_leaves_the_groups_alone(groups):
    data = {"x": X, "x_party": np.take(groups, PARTY - 1)}
    assert_measures(cpc(data, group="x_party", valid={"x*": (0, 10)}), np.ones(N, bool))


def test_a_bound_on_real_dates_must_be_one_date():
    data = {"party": PARTY, "x": X, "day": DAYS}
    assert_measures(cpc(data, where="day >= '2020/06/01'"), DAYS.month >= 6)
    assert "two dates" in refusal(cpc, data, where="day >= '01.06.2020'")
