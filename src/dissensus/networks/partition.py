"""Splitting a graph into a given number of groups, with no verdict on them."""

from math import ceil

import numpy as np

from dissensus.core.parallel import Runner
from dissensus.core.seeds import derive
from dissensus.networks.cleaning import large_components, min_accounts
from dissensus.networks.graph import Graph
from dissensus.networks.models.planted import LINKS_ALONE, WITH_PRIORS
from dissensus.networks.search.evolution import best_split
from dissensus.networks.search.splits import CampModel, Constraints, Split
from dissensus.networks.verdicts import default_share

_QUICK_RESTARTS = 3


def quick_camps(
    graph: Graph, n_groups: int, seed: int, *, min_share: float | None = None
) -> np.ndarray | None:
    """Split any graph into `n_groups` camps with little effort, for replicates. Gives no verdict.

    Returns:
        Each node's camp, numbered by falling size, or −1 outside the components that are large
        enough to be camps. None if no split of the allowed sizes holds more links than chance.
    """
    kept = large_components(graph, min_share)[0]
    if not kept.n_links:
        return None
    share = default_share(n_groups, min_share)
    found = search_split(kept, WITH_PRIORS, n_groups, share, _QUICK_RESTARTS, seed, Runner(1))
    if found is None:
        return None
    labels = np.full(graph.n_nodes, -1, np.int32)
    labels[kept.origin] = by_size(found.labels)
    return labels


def split_by_links(
    graph: Graph, n_groups: int, min_share: float | None, restarts: int, seed: int
) -> np.ndarray | None:
    """Return the labels of the split that `assume_divided` makes, or None if none is allowed."""
    share = default_share(n_groups, min_share)
    split = search_split(graph, LINKS_ALONE, n_groups, share, restarts, seed, Runner(1))
    return None if split is None else split.labels


def search_split(
    graph: Graph,
    model: CampModel,
    n_groups: int,
    share: float,
    restarts: int,
    seed: int,
    runner: Runner,
    start: np.ndarray | None = None,
) -> Split | None:
    """Return the best split found in which every group holds `share` of the nodes, if any."""
    seed = derive(seed, "camps", n_groups, share > 0, model.priors)
    constraints = camp_constraints(graph, n_groups, share)
    return best_split(graph, model, constraints, restarts, seed, runner, start)


def camp_constraints(graph: Graph, n_groups: int, share: float) -> Constraints:
    """Allow the splits in which every group holds `share` of the nodes."""
    min_size = max(ceil(min_accounts(share, graph.n_nodes)), 1)
    return Constraints.at_least(min_size, n_groups, graph.n_nodes)


def by_size(labels: np.ndarray) -> np.ndarray:
    """Number groups by falling size; of equals, the one with the lowest node comes first."""
    _, first_node, sizes = np.unique(labels, return_index=True, return_counts=True)
    number: np.ndarray = np.lexsort((first_node, -sizes)).argsort().astype(np.int32)[labels]
    return number
