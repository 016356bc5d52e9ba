"""Camps in a graph of several components, between which there is no link."""

import numpy as np

from dissensus.networks.cleaning import min_accounts
from dissensus.networks.graph import Graph
from dissensus.networks.partition import by_size
from dissensus.networks.verdicts import default_share


def within_components(
    labels: np.ndarray, component: np.ndarray, min_share: float | None
) -> np.ndarray:
    """Return camps of which none spans components, numbered by falling size.

    A camp's part of a component is a camp if it is large enough. Otherwise it joins the largest
    part of that component.
    """
    place, sizes = _parts(labels, component)
    camp = np.arange(sizes.size).reshape(sizes.shape)
    largest = camp[np.arange(len(sizes)), sizes.argmax(axis=1)]
    camp = np.where(_large_enough(sizes, min_share), camp, largest[:, None])
    return by_size(np.unique(camp[place, labels], return_inverse=True)[1])


def spanning(graph: Graph, labels: np.ndarray, min_share: float | None) -> list[int]:
    """Return the camps that have parts large enough to be camps in two components or more."""
    component = graph.components()[0]
    if not component.any():
        return []
    n_parts = _large_enough(_parts(labels, component)[1], min_share).sum(axis=0)
    return [int(camp) for camp in np.flatnonzero(n_parts > 1)]


def _parts(labels: np.ndarray, component: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's component, numbered from 0, and the accounts by component and camp."""
    place = np.unique(component, return_inverse=True)[1]
    sizes = np.zeros((place.max() + 1, labels.max() + 1), np.int64)
    np.add.at(sizes, (place, labels), 1)
    return place, sizes


def _large_enough(sizes: np.ndarray, min_share: float | None) -> np.ndarray:
    """Return which parts could be one camp more than there are."""
    share = default_share(sizes.shape[1] + 1, min_share)
    enough: np.ndarray = sizes >= max(min_accounts(share, sizes.sum()), 1)
    return enough
