"""A group of exactly the least size is large enough, though 0.28 × 25 is a hair above 7."""

import networkx as nx
import numpy as np
import pytest

import dissensus as ds
from dissensus.core.parallel import Runner
from dissensus.networks.components import within_components
from dissensus.networks.subdivision import Cut, Subdivider
from tests.networks.test_camps import read


@pytest.mark.parametrize(("size", "n_camps"), [(7, 3), (6, 2)])
def test_a_camps_part_of_a_component(size, n_camps):
    labels = np.repeat([0, 1, 0], [size, 16 - size, 9])
    component = np.repeat([0, 1], [16, 9])
    assert within_components(labels, component, 0.28).max() + 1 == n_camps


@pytest.mark.parametrize(("size", "divided"), [(7, [0]), (6, [])])
def test_a_side_of_a_cut_through_a_camp(size, divided):
    inside = Subdivider(read(nx.path_graph(25)), 0.28, 1, 0, Runner(1))
    cut = Cut(np.arange(16), np.arange(16) < size, 1.0, 1.0, 1.0)
    assert inside.divided_in_turn([cut]) == divided


def test_given_groups():
    """Each of seven groups needs a 35th of the accounts, which is a hair below 0.2/7."""
    sizes = [290, *[10] * 6]
    graph = nx.random_partition_graph(sizes, 0.9, 0.002, seed=0)
    groups = dict(enumerate(np.repeat(list("abcdefg"), sizes)))
    row = ds.network(graph, node_groups=groups, nulls=0, resamples=0).summary.iloc[0]
    assert (row.n_nodes, row.n_groups, row.verdict) == (350, 7, "divided")
