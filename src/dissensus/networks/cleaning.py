"""From rows of links to the graph that is analysed, with every other row counted by reason."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, option
from dissensus.core.links import Links
from dissensus.networks.graph import Graph
from dissensus.networks.verdicts import MAX_GROUPS, CampReason, DropReason, default_share

MIN_COMPONENT = 4  # Accounts. Pairs and triples lie around any network.


@dataclass(frozen=True, eq=False)
class Cleaned:
    """The graph to analyse, and what was left out of it.

    Attributes:
        graph: Its `origin` gives places in `Links.ids`. It has no nodes if no link is left.
        dropped: The rows that are not links of the graph, by reason.
        n_components: The graph's components, between which there is no link.
        reason: Why there is nothing to judge, if there is not.
        n_unlabelled: The accounts that the user's own groups leave out, if those were given.
        labels: Each node's given group, as a place in `group_names`, if there are two or more.
        group_names: The given groups that the graph has, in the order of their names.
        lost_groups: The given groups that have accounts, but none in a component that was kept.
        small_groups: The given groups too small to be camps, with the accounts that each had.
    """

    graph: Graph
    dropped: dict[str, int]
    n_components: int
    reason: CampReason | None = None
    n_unlabelled: int | None = None
    labels: np.ndarray | None = None
    group_names: list[str] = field(default_factory=list)
    lost_groups: list[str] = field(default_factory=list)
    small_groups: dict[str, int] = field(default_factory=dict)


class _Ledger:
    """Counts the rows that each step of the cleaning drops."""

    def __init__(self, links: Links) -> None:
        self.dropped = dict(links.dropped)
        self.remaining = len(links.source)

    def record(self, reason: DropReason, n_left: int) -> None:
        if n_left < self.remaining:
            self.dropped[reason] = self.dropped.get(reason, 0) + self.remaining - n_left
        self.remaining = n_left

    def counts(self) -> dict[str, int]:
        return {reason: rows for reason, rows in self.dropped.items() if rows}


def clean_links(
    links: Links,
    *,
    min_weight: float | None = None,
    min_share: float | None = None,
    node_groups: pd.Categorical | None = None,
) -> Cleaned:
    """Build the graph to analyse.

    Nodes are numbered by the text of their ids, so the order of the rows cannot matter.

    Args:
        links: The rows.
        min_weight: Drop pairs whose rows, in both directions, weigh less than this in all. A row
            without a weight weighs 1.
        min_share: The share of the accounts that a camp needs, if not the default.
        node_groups: The user's own group for each of `links.ids`, missing where it has none.
    """
    ledger = _Ledger(links)
    graph = _simple_graph(links, min_weight, ledger)
    if node_groups is not None:
        graph = _within(graph, graph.subgraph(node_groups.codes[graph.origin] >= 0))
        ledger.record(DropReason.UNLABELLED, graph.n_links)
    graph, n_components = _keep_large_components(graph, min_share, ledger)
    if node_groups is not None:
        return _with_groups(graph, n_components, node_groups, min_share, ledger)
    reason = None if graph.n_links else CampReason.NO_LINKS
    return Cleaned(graph, ledger.counts(), n_components, reason)


def min_accounts(share: float, n_accounts: int | np.ndarray) -> Any:
    """Return a share of the accounts, rounded so that 28% of 25 is not a hair above 7."""
    return np.round(share * n_accounts, 9)


def large_components(graph: Graph, min_share: float | None) -> tuple[Graph, int]:
    """Return the subgraph of the components that are large enough to be camps, and their number.

    Those are the largest, and each that would hold a camp's share beside the largest alone.
    """
    if not graph.n_links:
        return graph.subgraph(np.zeros(graph.n_nodes, bool)), 0
    component, largest = graph.components()
    sizes = np.bincount(component)
    # A `min_share` of 0 admits any cluster as a camp, but must not admit every crumb.
    share = default_share(2, min_share or None)
    large = _could_be_camps(sizes, share) & (sizes >= MIN_COMPONENT)
    large[largest] = True
    return graph.subgraph(large[component]), int(np.count_nonzero(large))


def too_small(sizes: np.ndarray, min_share: float | None) -> np.ndarray:
    """Return which given groups are too small to be camps. The two largest never are.

    The default share is that of as many camps as there are sizeable groups, and one more. Counting
    every group would let a crowd of independents lower the bar for each other.
    """
    if len(sizes) <= 2:
        return np.zeros(len(sizes), bool)
    n_sizeable = int(np.count_nonzero(_could_be_camps(sizes, default_share(2))))
    share = default_share(min(max(n_sizeable + 1, 3), len(sizes)), min_share)
    # One account has no density, so it is no camp under any share.
    min_size = max(min_accounts(share, sizes.sum()), 2)
    small: np.ndarray = sizes < min(min_size, np.sort(sizes)[-2])
    return small


def _could_be_camps(sizes: np.ndarray, share: float) -> np.ndarray:
    enough: np.ndarray = sizes >= min_accounts(share, sizes + sizes.max())
    return enough


def _keep_large_components(
    graph: Graph, min_share: float | None, ledger: _Ledger
) -> tuple[Graph, int]:
    kept, n_components = large_components(graph, min_share)
    ledger.record(DropReason.SMALL_COMPONENT, kept.n_links)
    return _within(graph, kept), n_components


def _with_groups(
    graph: Graph,
    n_components: int,
    node_groups: pd.Categorical,
    min_share: float | None,
    ledger: _Ledger,
) -> Cleaned:
    """Leave out the given groups that are too small to be camps, and number the others."""
    names = [str(name) for name in node_groups.categories]
    present, labels, sizes = np.unique(
        node_groups.codes[graph.origin], return_inverse=True, return_counts=True
    )
    if len(present) > MAX_GROUPS:
        raise InputError(
            f"{option('node_groups')} names {len(present):,} groups, and the limit is "
            f"{MAX_GROUPS}. Check that it gives each account's group, or merge the small ones."
        )
    small = too_small(sizes, min_share)
    small_groups = {names[present[group]]: int(sizes[group]) for group in np.flatnonzero(small)}
    if small_groups:
        graph = _within(graph, graph.subgraph(~small[labels]))
        ledger.record(DropReason.SMALL_GROUP, graph.n_links)
        graph, n_components = _keep_large_components(graph, min_share, ledger)
        present, labels = np.unique(node_groups.codes[graph.origin], return_inverse=True)

    kept = [names[code] for code in present]
    used = map(str, node_groups.remove_unused_categories().categories)
    cleaned = Cleaned(
        graph,
        ledger.counts(),
        n_components,
        n_unlabelled=int(np.count_nonzero(node_groups.codes < 0)),
        lost_groups=[name for name in used if name not in kept and name not in small_groups],
        small_groups=small_groups,
    )
    if not graph.n_links:
        return replace(cleaned, reason=CampReason.NO_LINKS)
    if len(kept) == 1:
        return replace(cleaned, reason=CampReason.ONE_GIVEN_GROUP)
    return replace(cleaned, labels=labels.astype(np.int32), group_names=kept)


def _simple_graph(links: Links, min_weight: float | None, ledger: _Ledger) -> Graph:
    """Return the graph of all accounts, without self-links, light pairs and repeats."""
    order = np.asarray(pd.Index(links.ids).astype("str").argsort())
    number = np.empty(len(order), np.int32)
    number[order] = np.arange(len(order))
    source, target = number[links.source], number[links.target]
    ledger.record(DropReason.SELF_LINK, int(np.count_nonzero(source != target)))
    if min_weight is not None:
        strong = pair_weights(source, target, links.weight) >= min_weight
        source, target = source[strong], target[strong]
        ledger.record(DropReason.LIGHT, int(np.count_nonzero(source != target)))
    graph = Graph.from_pairs(len(order), source, target)
    ledger.record(DropReason.REPEAT, graph.n_links)
    return Graph(graph.indptr, graph.indices, order)


def _within(parent: Graph, part: Graph) -> Graph:
    """Return a subgraph of `parent` whose `origin` points where the parent's does."""
    return Graph(part.indptr, part.indices, parent.origin[part.origin])


def pair_weights(source: np.ndarray, target: np.ndarray, weight: np.ndarray | None) -> np.ndarray:
    """Return for each row its pair's total weight, rounded so that row order cannot tip it."""
    keys = np.minimum(source, target).astype(np.int64) << 32 | np.maximum(source, target)
    pair = pd.factorize(keys)[0]
    return np.bincount(pair, weights=weight).round(12)[pair]
