import numpy as np
import pytest

import dissensus as ds


@pytest.mark.parametrize("cpc", [0, 0.3, 0.9])
def test_a_large_sample_shows_the_stated_truth(cpc):
    survey = ds.simulate.positions(50_000, n_columns=3, n_groups=3, cpc=cpc, shares=[6, 3, 1])
    groups = survey.data.groupby("group")[survey.columns]
    within = (survey.data[survey.columns] - groups.transform("mean")).var().sum()
    assert 1 - within / survey.data[survey.columns].var().sum() == pytest.approx(cpc, abs=0.01)
    assert groups.mean().to_numpy() == pytest.approx(survey.centres.to_numpy(), abs=0.06)
    assert (groups.size() / 50_000).tolist() == pytest.approx([0.6, 0.3, 0.1], abs=0.01)


def test_the_seed_decides_the_rows():
    assert ds.simulate.positions().data.equals(ds.simulate.positions().data)
    assert not ds.simulate.positions().data.equals(ds.simulate.positions(seed=1).data)


@pytest.mark.parametrize("options", [{"cpc": 1}, {"n_groups": 1}, {"shares": [1, 2, 3]}, {"n": 0}])
def test_impossible_populations_are_refused(options):
    with pytest.raises(ds.InputError, match=next(iter(options))):
        ds.simulate.positions(**options)


@pytest.mark.parametrize(
    "shares",
    ["a", ["a", "b"], [[1, 2], [3]], [np.inf, 1], [1e308, 1e308], {"a": 1}, np.array(2.0), 10**400],
    ids=lambda shares: repr(shares)[:20],
)
@pytest.mark.parametrize("simulate", [ds.simulate.positions, ds.simulate.network])
def test_shares_that_are_not_a_number_for_each_group_are_refused(simulate, shares):
    with pytest.raises(ds.InputError, match="shares"):
        simulate(n_groups=2, shares=shares)


@pytest.mark.parametrize("name", ["n", "n_groups", "cpc"])
def test_a_vast_number_is_refused(name):
    with pytest.raises(ds.InputError, match=name):
        ds.simulate.positions(**{name: 10**400})
