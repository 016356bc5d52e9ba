import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dissensus as ds
from tests.positions.oracles import ONLY_ESTIMATES, rows


@pytest.fixture(scope="module")
def result():
    survey = ds.simulate.positions(2400)
    data = survey.data.assign(year=np.arange(2400) % 60, house=np.repeat(["lower", "upper"], 1200))
    return ds.cpc(data, survey.columns, group="group", by=["house", "year"], **ONLY_ESTIMATES)


@pytest.fixture
def outside(result):
    table = rows(result).loc["cpc"].reset_index(drop=True)
    noise = np.random.default_rng(0).normal(size=len(table))
    return table[["house", "year"]].assign(unity=(10 * table.estimate + 1.5 * noise).round())


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_it_agrees_with_scipy(result, outside, method):
    table = outside.sample(frac=1, random_state=0).astype({"year": float})
    found = ds.correlate(result, table, on="year", by="house", indicator="unity", method=method)
    row = rows(found).query("house == 'upper'").loc["cpc"]
    x, y = rows(result).estimate.cpc[60:], outside.unity[60:]
    expected = getattr(stats, f"{method}r")(x, y)
    assert row.estimate == pytest.approx(expected.statistic) and row.n == 60
    assert row.p_value == pytest.approx(expected.pvalue, abs=0.02)
    ends = np.tanh(np.arctanh(row.estimate) + np.array([-2, 2]) / np.sqrt(57))
    assert [row.conf_low, row.conf_high] == pytest.approx(ends, abs=0.08)
    assert f"{row.estimate:.3f}" in found.findings[1]


def test_what_does_not_match_is_counted(result, outside):
    table = outside[:40].assign(Jahr=lambda frame: (frame.year + 30).astype(str))[["Jahr", "unity"]]
    found = ds.correlate(result, table, on={"year": "Jahr"}, by="house", indicator="unity")
    assert (found.estimates.dropna(subset="estimate").n == 30).all() and len(
        found.points
    ) == 30 * 2 * 4
    assert found.dropped["count"].tolist() == [60, 10]


def test_undefined_correlations_say_why(result, outside):
    table = outside.assign(flat=0.1, sparse=outside.unity.where(outside.year < 1))
    found = ds.correlate(result, table, indicator=["flat", "sparse"]).estimates
    assert found.estimate.isna().all()
    assert found.reason.unique().tolist() == ["no variance", "fewer than three matching cells"]


def test_doubtful_matches_are_refused(result, outside):
    for table, options, message in [
        (outside, {"on": "year"}, "also has cells by 'house'"),
        (outside, {"on": "yaer"}, "Did you mean 'year'"),
        (pd.concat([outside, outside]), {}, "several rows"),
        (outside.assign(year=1999), {}, "No cell matches"),
    ]:
        with pytest.raises(ds.InputError, match=message):
            ds.correlate(result, table, indicator="unity", **options)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_indicators_unit_changes_nothing(unit):
    data = ds.simulate.positions(200).data.assign(year=np.arange(200) % 5)
    result = ds.cpc(data, "x1", group="group", by="year", resamples=0, nulls=0)
    values = np.array([3.0, 1, 4, 1, 5])
    found = ds.correlate(result, {"year": range(5), "u": values * unit}, indicator="u")
    cpcs = result.estimates.query("measure == 'cpc'").estimate
    assert found.estimates.estimate[0] == pytest.approx(np.corrcoef(cpcs, values)[0, 1])


def test_a_measure_that_no_cell_has_gets_no_row(result, outside):
    found = ds.correlate(result, outside, indicator="unity")
    assert list(found.estimates.measure) == ["cpc", "cpc_adjusted", "mean_difference", "variance"]
    assert "cpc_normalized" not in repr(found)


def test_a_result_without_any_estimate_keeps_its_rows_and_says_why():
    data = {
        "year": np.repeat([1, 2, 3], 4),
        "party": list("aabb") * 3,
        "x": np.repeat([1, 2, 3], 4),
    }
    empty = ds.cpc(data, "x", group="party", by="year", **ONLY_ESTIMATES)
    empty.estimates["estimate"] = np.nan
    found = ds.correlate(empty, {"year": [1, 2, 3], "unity": [3, 1, 2]}, indicator="unity")
    assert found.findings[0].startswith("No correlation can be given")
