"""Columns, cells and results that only look alike are not measured together."""

import numpy as np
import pandas as pd
import pytest

import dissensus as ds
from tests.io.writing import refusal

RNG = np.random.default_rng(0)
N = 240
QUICK = {"resamples": 0, "nulls": 0}
SUPPORTS = np.resize(["LAB", "CON"], N)
RATINGS = pd.DataFrame(
    {name: RNG.integers(6, size=N) + 5 * (name == SUPPORTS) for name in ("LAB", "CON")}
).assign(party=SUPPORTS, year=np.repeat([2010, 2020], N // 2))


def affective(data, **options):
    return ds.affective(data, {"LAB": "LAB", "CON": "CON"}, group="party", **QUICK, **options)


def test_ratings_on_two_scales_are_refused():
    assert "another scale" in refusal(affective, RATINGS.assign(CON=10 * RATINGS.CON))
    factor = np.where(RATINGS.year == 2020, 10, 1)
    waves = RATINGS.assign(LAB=factor * RATINGS.LAB, CON=factor * RATINGS.CON)
    assert "another scale" in refusal(affective, waves, by="year")
    assert affective(waves, by="year", valid=(0, 100)).estimates["n"].max() == N // 2


def test_supporters_are_not_lost_to_letter_case():
    parties = np.where(np.arange(N) % 4 == 0, "Lab", SUPPORTS)
    assert "letter case" in refusal(affective, RATINGS.assign(party=parties))


@pytest.mark.parametrize("code", [-99, -999, 999])
def test_a_code_in_an_indicator_is_not_correlated(code):
    result = ds.cpc(
        RATINGS.assign(cell=np.arange(N) // 40), "LAB", group="party", by="cell", **QUICK
    )
    table = {"cell": range(6), "index": [1.5, -0.5, 2.5, 4, 3, code]}
    assert f"index={code}" in refusal(ds.correlate, result, table, indicator="index")
    found = ds.correlate(result, table, indicator="index", missing={"index": [code]}, **QUICK)
    own = result.estimates.query("measure == 'cpc'")["estimate"]
    expected = np.corrcoef(own[:5], table["index"][:5])[0, 1]
    assert found.estimates.query("measure == 'cpc'")["estimate"].item() == pytest.approx(expected)


def test_sorting_by_ordered_and_by_unordered_groups_is_not_compared():
    data = RATINGS.assign(party=np.resize([1, 2, 3], N))
    a, b = (
        ds.sorting(data, ["LAB", "CON"], group="party", ordered=o, **QUICK) for o in (True, False)
    )
    assert "ordered" in refusal(ds.stack, {2010: a, 2020: b})


@pytest.mark.parametrize("options", [{}, {"replicate_scale": 0.5}])
def test_multipliers_are_not_taken_for_replicate_weights(options):
    signs = pd.DataFrame(RNG.choice([-0.5, 0.5], (N, 4))).add_prefix("r")
    multipliers = 1 + signs.join(-signs.add_suffix("0"))
    data = RATINGS.assign(weight=RNG.uniform(0.3, 3, N))
    design = {"weights": "weight", "replicate_weights": "r*", "replicate_method": "fay"}
    design |= {"fay_rho": 0.5, "group": "party", "nulls": 0} | options
    assert "multipliers" in refusal(ds.cpc, data.join(multipliers), "LAB", **design)
    whole = ds.cpc(data.join(multipliers.mul(data.weight, axis=0)), "LAB", **design)
    assert whole.estimates["std_error"].iloc[0] > 0
