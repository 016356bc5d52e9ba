import numpy as np
import pandas as pd
import pytest

import dissensus as ds
from dissensus.simulate.networks import Population


def test_the_network_is_simple_and_has_the_sizes_asked_for():
    links, nodes = ds.simulate.network(3000, shares=[3, 2, 1], mean_degree=8, elite_share=0.02)
    pairs = np.sort(links.to_numpy(), axis=1)
    assert len(np.unique(pairs, axis=0)) == len(links) == 12_000
    assert (links.source != links.target).all()
    assert len(np.unique(pairs)) == 3000
    assert pd.crosstab(nodes.group, nodes.tier).to_numpy().tolist() == [
        [30, 1470],
        [20, 980],
        [10, 490],
    ]


def test_degrees_are_heavy_tailed_and_links_run_towards_the_elite():
    links, nodes = ds.simulate.network(5000)
    degree, elite = np.bincount(links.to_numpy().ravel()), (nodes.tier == "elite").to_numpy()
    assert degree.max() > 40 * np.median(degree)
    assert elite[links.target].mean() > 0.6 > 0.15 > elite[links.source].mean()


@pytest.mark.parametrize("mixing", [0, 0.2, 1])
def test_reposts_cross_camps_as_often_as_asked_and_by_size(mixing):
    rng = np.random.default_rng(0)
    people = Population.draw(600, [3, 2, 1], 0.05, rng)
    source, target = people.reposts(40_000, mixing, rng)
    sender, receiver = people.groups[source], people.groups[target]
    assert (source != target).all()
    shares = np.bincount(receiver[sender == 1], minlength=3) / np.sum(sender == 1)
    assert shares == pytest.approx([0.75 * mixing, 1 - mixing, 0.25 * mixing], abs=0.015)


def test_the_seed_decides_the_network():
    first, again, other = (ds.simulate.network(100, seed=seed).links for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_a_network_too_small_for_its_links_has_fewer():
    assert len(ds.simulate.network(4, mixing=0, mean_degree=1e9).links) == 2


@pytest.mark.parametrize(
    "options",
    [
        {"n_nodes": 3},
        {"n_nodes": 10**30},
        {"n_groups": 10**30},
        {"shares": {1: 0.7, 2: 0.3}},
        {"shares": [1, -1]},
        {"shares": [1, 1], "n_groups": 3},
        {"mixing": 2},
        {"mean_degree": 1},
        {"mean_degree": np.inf},
    ],
)
def test_impossible_designs_are_refused(options):
    with pytest.raises(ds.InputError, match=next(iter(options))):
        ds.simulate.network(**options)
