import numpy as np
import pandas as pd
import pytest

import dissensus as ds
from dissensus.narrative.findings import positions
from dissensus.narrative.methods import methods
from tests.positions import replicated

QUICK = {"group": "group", "valid": "all", "resamples": 0, "nulls": 0}


def members(gap, **cell):
    """Two groups whose CPC is gap² / (gap² + 4)."""
    return pd.DataFrame({"x": [0, 2, gap, gap + 2], "group": list("aabb"), **cell})


@pytest.mark.parametrize(
    ("times", "first", "last"),
    [
        ([9, 10, 11], "in t 9", "in t 11"),
        (["2019-12-01", "2020-01-05", "2020-02-01"], "on 2019-12-01", "on 2020-02-01"),
        (pd.date_range("2020-01-01", periods=3), "on 2020-01-01", "on 2020-01-03"),
    ],
)
def test_a_series_is_given_first_against_last(times, first, last):
    data = pd.concat(members(gap, t=t) for gap, t in zip([4, 1, 2], times, strict=True))
    said = ds.cpc(data[::-1], "x", by="t", time="t", **QUICK).findings[0]
    assert f"went from 0.800 {first} to 0.500 {last}." in said


def test_series_are_kept_apart_and_names_make_none():
    gaps = {"a": (1, 2), "b": (4, 1), "c": (1, 4), "d": (2, 4), "e": (2, 2)}
    data = pd.concat(members(gaps[h][t], house=h, wave=t) for h in gaps for t in (0, 1))
    said = ds.cpc(data, "x", by=["wave", "house"], **QUICK).findings[0]
    assert "Of 5 series by house" in said and "began in 3, and lower in 1." in said
    said = ds.cpc(data.query("house < 'c'"), "x", by=["house", "wave"], **QUICK).findings
    assert "For a, the CPC of x by group went from 0.200 in wave 0 to 0.500 in wave 1." in said
    assert "For b, it went from 0.800 in wave 0 to 0.200 in wave 1." in said
    assert "went" not in ds.cpc(data, "x", by="house", **QUICK).findings[0]


def test_the_group_column_is_named_as_a_column():
    assert "2 groups in the column 'group'" in ds.cpc(members(2), "x", **QUICK).findings[0]


def test_a_difference_names_its_samples(tmp_path):
    data = pd.concat([members(1, year=2015), members(4, year=2019)])
    a, b = (ds.cpc(data, "x", where=f"year == {year}", **QUICK) for year in (2019, 2015))
    said = ds.difference(a, b).findings[0]
    assert "0.800 in the first sample (where year == 2019)" in said
    assert "0.200 in the second sample (where year == 2015)" in said
    for name in ("new.csv", "old.csv"):
        data.to_csv(tmp_path / name, index=False)
    a, b = (ds.cpc(tmp_path / name, "x", by="year", **QUICK) for name in ("new.csv", "old.csv"))
    assert "(new.csv) less that in the second sample (old.csv)" in ds.difference(a, b).findings[0]


def test_cells_of_one_population_are_not_said_to_differ():
    def said(gap):
        survey = ds.simulate.positions(1600, n_columns=1, cpc=0.3).data
        survey["region"] = np.array(list("abcdefgh")).repeat(200)
        survey.loc[(survey.region == "c") & (survey.group == "B"), "x1"] += gap
        return ds.cpc(survey, "x1", group="group", by="region", resamples=50, nulls=19).findings[0]

    assert "No two differ" in said(0)
    assert "highest for c" in said(2) and "No two differ" not in said(2)


def test_the_findings_fit_a_terminal_and_the_rest_are_kept(monkeypatch):
    survey = ds.simulate.positions(360, n_columns=2).data
    lands = [f"the {side} provinces of the federal republic" for side in ("east", "mid", "west")]
    survey = survey.assign(year=2000 + np.arange(360) % 4, land=np.repeat(lands, 120))
    result = ds.affective(survey, {"A": "x1", "B": "x2"}, by=["land", "year"], resamples=20)
    monkeypatch.setenv("COLUMNS", "100")
    lines = repr(result).split("\n\nestimates")[0].splitlines()
    assert 5 < len(lines) < 10 and "highest for" in result.further_findings[-1]


def test_the_methods_name_the_design_and_the_pooling():
    data, options = replicated.survey("imputed")
    result = ds.cpc(data, "x", group="party", by="old", **options | {"nulls": 19})
    (text,), references = methods(result)
    for words in ("32 jackknife replicate weights", "5 imputations", "units that cells share"):
        assert words in text
    assert {"Barnard and Rubin", "Rao and Scott"} < {work.names for work in references}


def test_nine_lines_of_findings_all_lead(monkeypatch):
    """The terminal prints no blank lines between findings, so none are counted."""
    lines = [f"Finding {number}." for number in range(10)]
    monkeypatch.setitem(positions._ONE_SAMPLE, "cpc", lambda result, rows: lines)
    result = ds.cpc({"x": [0, 2, 8, 10], "party": list("aabb")}, "x", group="party")
    assert (result.findings, result.further_findings) == (lines[:9], lines[9:])
