"""The null model: the same degrees with no camps, split as well as the search can."""

import numpy as np

from dissensus.core.parallel import Runner, stop_if_abandoned
from dissensus.core.resampling import batches
from dissensus.core.seeds import derive, generator, kernel_stream
from dissensus.kernels import rewiring
from dissensus.networks.graph import Graph
from dissensus.networks.models.planted import LINKS_ALONE
from dissensus.networks.search.evolution import best_split
from dissensus.networks.search.splits import Constraints

SIZE_TOLERANCE = 0.05
_SWAPS_A_LINK = 4  # Each swap moves two links, so about e⁻⁸ of them stay where they were.
_MAX_SWEEPS = 200
_LINKS_A_CALL = 1_000_000  # Ctrl-C waits for a kernel to return.
_MAX_CACHED_SLOTS = 500_000
_RECONNECTING_ROUNDS = 30  # A swap can cut off a new stray, more often the sparser the graph.
_HARMLESS_STRAYS = 0.001  # As a share of the nodes.


def default_nulls(graph: Graph) -> int:
    """Return fewer nulls to larger graphs, whose nulls cost more and vary less."""
    return int(np.clip(2_000_000 // max(graph.n_links, 1), 3, 20))


def rewire(graph: Graph, seed: int) -> Graph:
    """Draw a simple graph in which every node keeps its degree."""
    source, target = graph.pairs()
    # An emptier table takes fewer probes, for as long as it stays in the processor's cache.
    n_slots = max(3 * graph.n_links, min(12 * graph.n_links, _MAX_CACHED_SLOTS))
    table = np.full(1 << n_slots.bit_length(), rewiring.EMPTY, np.int64)
    stream = kernel_stream(seed, "rewire")
    rewiring.insert_links(source, target, table)

    def sweep() -> int:
        n_swaps = 0
        for links in batches(graph.n_links, _LINKS_A_CALL):
            stop_if_abandoned()
            n_swaps += rewiring.swap_ends(source, target, table, links.start, links.stop, stream)
        return n_swaps

    # A first sweep tells how many are needed: dense graphs refuse most swaps.
    for _ in range(min(_SWAPS_A_LINK * graph.n_links // max(sweep(), 1), _MAX_SWEEPS)):
        sweep()
    return Graph.from_pairs(graph.n_nodes, source, target)


def reconnect(graph: Graph, seed: int) -> Graph:
    """Swap ends between a link of each stray component and one of the largest. Degrees stay.

    The observed graph is connected. A sparse null that shed its strays would be denser, and so
    would score too low.
    """
    random = generator(seed, "reconnect")
    for _ in range(_RECONNECTING_ROUNDS):
        component, largest = graph.components()
        if np.mean(component != largest) <= _HARMLESS_STRAYS:
            break
        source, target = graph.pairs()
        in_largest = component[source] == largest
        hosts, strays = np.flatnonzero(in_largest), random.permutation(np.flatnonzero(~in_largest))
        strays = strays[np.unique(component[source[strays]], return_index=True)[1]][: len(hosts)]
        hosts = random.choice(hosts, len(strays), replace=False)
        target[strays], target[hosts] = target[hosts], target[strays]
        graph = Graph.from_pairs(graph.n_nodes, source, target)
    return graph


def null_draw(
    graph: Graph, labels: np.ndarray, *, fixed: bool, restarts: int, seed: int
) -> tuple[Graph, np.ndarray] | None:
    """Return the largest component of a rewired graph with its groups, or None if it has none.

    Args:
        graph: The observed graph.
        labels: Its groups.
        fixed: Keep each account's label. Otherwise search for groups of about the same shares.
        restarts: The restarts of the observed search.
        seed: The seed of this draw.
    """
    null = reconnect(rewire(graph, seed), seed).largest_component()
    shares = np.bincount(labels) / len(labels)
    if fixed:
        kept = labels[null.origin]
        return (null, kept) if np.bincount(kept, minlength=len(shares)).all() else None
    sizes = shares * null.n_nodes
    # In a small group, five percent is less than one account: allow the nearest whole numbers.
    fewest = np.minimum(np.ceil(sizes * (1 - SIZE_TOLERANCE)), np.floor(sizes)).clip(1)
    most = np.maximum(np.floor(sizes * (1 + SIZE_TOLERANCE)), np.ceil(sizes))
    constraints = Constraints(fewest.astype(np.int64), most.astype(np.int64))
    split = best_split(null, LINKS_ALONE, constraints, restarts, derive(seed, "search"), Runner(1))
    return None if split is None else (null, split.labels.astype(np.int32))
