"""The posterior of the camps' labels, and with it that of AEI and its parts.

The best split puts each account with its neighbours. Where those are one or two, that is a guess,
and one that hides links across. Here the labels are sampled from a degree-corrected block model,

    P(account i is in group r) ∝ π_r × Π_up e[r, s]/e[r, ·] × Π_down e[s, r]/e[·, r],

where π holds the groups' shares of accounts, and the products run over i's links up and down to a
neighbour in group s. A link runs up from its end of lower degree, and e[r, s] counts those from r
up to s. With one rate for both ends, a small camp's followers would seem to cross as often as its
leaders are reposted from outside. π and e are drawn afresh for each sweep.

Only cycles say anything of e, so the Gibbs sampler runs on the 2-core. The trees that hang from it
are then drawn outwards, a child of group s joining r with probability e[r, s]/e[·, s]. That costs
less, and no hub is held in place by its own leaves.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dissensus.core.parallel import Runner, stop_if_abandoned
from dissensus.core.seeds import generator, kernel_stream
from dissensus.kernels import posterior
from dissensus.networks.decomposition import PartCounts
from dissensus.networks.graph import Graph

_N_CHAINS = 2
_BURN_IN = 20
_MIN_SWEEPS, _MAX_SWEEPS = 30, 100  # Kept, in each chain.
_NODE_VISITS = 1_000_000  # Larger graphs get fewer sweeps, as each varies less.
PRIOR_LINKS = 0.5


class LabelPosterior(NamedTuple):
    """Each node's probability of being in its group of the best split, and each sweep's counts."""

    p_group: np.ndarray
    cells: PartCounts


class _Chains(NamedTuple):
    """What the chains share: the best split, and the graph as a core and trees."""

    graph: Graph
    best: np.ndarray
    elite: np.ndarray
    core: Graph
    peeled: np.ndarray
    parent: np.ndarray
    seed: int


def sample_labels(
    graph: Graph, labels: np.ndarray, elite: np.ndarray, seed: int, runner: Runner
) -> LabelPosterior:
    """Sample the groups, starting from `labels`. An account keeps its tier wherever it goes."""
    order, parent = np.empty(graph.n_nodes, np.int32), np.full(graph.n_nodes, -1, np.int32)
    n_peeled = posterior.peel_trees(graph.indptr, graph.indices, graph.degree.copy(), order, parent)
    core = graph.subgraph(parent < 0)
    shared = _Chains(graph, labels.astype(np.int32), elite, core, order[:n_peeled], parent, seed)
    chains = runner.map(_run_chain, shared, range(_N_CHAINS), "Sampling the camps")
    nodes = np.concatenate([chain.cells.nodes for chain in chains])
    links = np.concatenate([chain.cells.links for chain in chains])
    return LabelPosterior(
        np.mean([chain.p_group for chain in chains], axis=0), PartCounts(nodes, links)
    )


def _run_chain(shared: _Chains, number: int) -> LabelPosterior:
    graph, best, core = shared.graph, shared.best, shared.core
    n_groups = int(best.max()) + 1
    n_sweeps = int(np.clip(_NODE_VISITS // graph.n_nodes, _MIN_SWEEPS, _MAX_SWEEPS))
    stream = kernel_stream(shared.seed, "trees", number)
    labels, p_best = best.copy(), np.zeros(graph.n_nodes)
    blocks = (2 * best + ~shared.elite).astype(np.int32)
    sizes, ends = np.bincount(blocks, minlength=2 * n_groups), _ends(graph, blocks, 2 * n_groups)
    own_chance = np.arange(core.n_nodes) * n_groups + best[core.origin]
    p_core = np.zeros(core.n_nodes)

    kept_sizes, kept_ends = [], []
    for core_labels, chances, rates in _core_sweeps(shared, number, n_sweeps):
        labels[core.origin] = core_labels
        p_core += chances.take(own_chance)
        posterior.draw_trees(shared.peeled, shared.parent, rates, best, labels, p_best, stream)
        posterior.recount(graph.indptr, graph.indices, labels, blocks, sizes, ends)
        kept_sizes.append(sizes.copy())
        kept_ends.append(ends.copy())
    p_best[core.origin] = p_core

    links = np.array(kept_ends) // (1 + np.eye(2 * n_groups, dtype=int))
    nodes = np.reshape(kept_sizes, (-1, n_groups, 2))
    cells = PartCounts.of(nodes, links.reshape(-1, n_groups, 2, n_groups, 2))
    return LabelPosterior((p_best / n_sweeps).clip(max=1), cells)


def _core_sweeps(
    shared: _Chains, number: int, n_sweeps: int
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield the core's labels, the chances that they were drawn with, and the trees' rates."""
    core, n_groups = shared.core, int(shared.best.max()) + 1
    rng = generator(shared.seed, "posterior", number)
    stream = kernel_stream(shared.seed, "core", number)
    labels = shared.best[core.origin]
    upward, links_to = _links_by_kind(core, shared.graph.degree[core.origin], labels, n_groups)
    links = np.array(
        [links_to[labels == group, n_groups:].sum(axis=0) for group in range(n_groups)]
    )
    chances = np.empty((core.n_nodes, n_groups))
    for sweep in range(_BURN_IN + n_sweeps):
        stop_if_abandoned()
        shares = rng.standard_gamma(np.bincount(labels, minlength=n_groups) + 1.0)
        drawn = rng.standard_gamma(links + PRIOR_LINKS)
        down, up = drawn / drawn.sum(axis=0), drawn.T / drawn.sum(axis=1)
        model = np.log(shares), np.log(np.ascontiguousarray(np.concatenate([down, up])))
        posterior.sweep_core(
            core.indptr, core.indices, upward, *model, labels, links_to, links, chances, stream
        )
        if sweep >= _BURN_IN:
            yield labels, chances, down.T.copy()


def _links_by_kind(
    graph: Graph, degree: np.ndarray, labels: np.ndarray, n_groups: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return which of `graph.indices` lie upward, and each node's links down and up by group."""
    rank = np.argsort(degree, kind="stable").argsort().astype(np.int32)
    upward = rank[graph.indices] > np.repeat(rank, graph.degree)
    first_cell = np.repeat(np.arange(graph.n_nodes) * 2 * n_groups, graph.degree)
    cells = first_cell + upward * n_groups + labels[graph.indices]
    counts = np.bincount(cells, minlength=graph.n_nodes * 2 * n_groups)
    return upward, counts.reshape(graph.n_nodes, -1).astype(np.int32)


def _ends(graph: Graph, labels: np.ndarray, n_labels: int) -> np.ndarray:
    """Count link ends by their own label and that of the other end."""
    links = graph.links_between(labels, n_labels)
    return np.asarray(links + np.diag(links.diagonal()))
