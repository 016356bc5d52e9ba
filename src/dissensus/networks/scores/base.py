"""What a score is, and the views of a divided graph that scores are computed from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dissensus.core.measure import Measure
from dissensus.core.reasons import Reason
from dissensus.networks.graph import Graph

N_HUBS = 10
ZERO = 1e-9  # A solution this near to 0 is 0, but for rounding.
_TOLERANCE = 1e-13


class ScoreReason(Reason):
    NO_BOUNDARY = "no account has both a link across and a neighbour without one"
    ONLY_HUBS = "a side has only hubs, so no walk starts there"
    ONE_ENDING = "every walk ends at the hubs of the same side"
    NOT_CONVERGED = "the solver did not converge"


class UndefinedScore(Exception):
    """Raised by a formula when the graph has no such score."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Opinions(NamedTuple):
    """Which nodes are hubs, which hold ±1, and every node's opinion: its neighbours' mean."""

    hub: np.ndarray
    opinion: np.ndarray


@dataclass(frozen=True, eq=False)
class Bisection:
    """A graph in two sides: the nodes where `side` is true, and the rest."""

    graph: Graph
    side: np.ndarray

    @cached_property
    def opinions(self) -> Opinions:
        """The opinions that spread from each side's ten hubs."""
        return self.spread_from(lambda _size: N_HUBS)

    def spread_from(self, n_hubs: Callable[[int], int]) -> Opinions:
        """Return the opinions that spread from each side's `n_hubs(size)` hubs, and any tied."""
        degree, hub = self.graph.degree, np.zeros(self.graph.n_nodes, bool)
        for members in (self.side, ~self.side):
            falling = np.sort(degree[members])[::-1]
            hub |= members & (degree >= falling[: n_hubs(len(falling))][-1])
        return Opinions(hub, _harmonic(self.graph, hub, np.where(self.side, 1.0, -1.0) * hub))


@dataclass(frozen=True, eq=False)
class Partition:
    """A graph and its groups, numbered from 0. It keeps what several scores share."""

    graph: Graph
    labels: np.ndarray

    @cached_property
    def links(self) -> np.ndarray:
        """The links between each pair of groups, with a group's own on the diagonal."""
        return self.graph.links_between(self.labels, int(self.labels.max()) + 1)

    def mean_over_sides(self, formula: Callable[[Bisection], float]) -> float:
        """Extend a formula for two sides: the mean over each group set against the rest."""
        return float(np.mean([formula(sides) for sides in self._bisections]))

    @cached_property
    def _bisections(self) -> list[Bisection]:
        n_groups = len(self.links)
        groups = [0] if n_groups == 2 else range(n_groups)
        return [Bisection(self.graph, self.labels == group) for group in groups]


@dataclass(frozen=True, kw_only=True)
class NetworkScore(Measure):
    """A score of a divided graph, where higher means more polarized."""

    formula: Callable[[Partition], float]
    kinds: tuple[str, ...] = ("network", "study")


def _harmonic(graph: Graph, fixed: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Complete `values` so that each node that is not fixed has its neighbours' mean."""
    from scipy.sparse import csr_array, diags_array
    from scipy.sparse.linalg import cg

    if fixed.all():
        return values
    free = graph.subgraph(~fixed)
    degree = graph.degree[free.origin].astype(float)
    shape = free.n_nodes, free.n_nodes
    adjacency = csr_array((np.ones(len(free.indices)), free.indices, free.indptr), shape)
    pull = graph.count_neighbours(values > 0) - graph.count_neighbours(values < 0)
    laplacian, jacobi = diags_array(degree) - adjacency, diags_array(1 / degree)
    values[free.origin], unfinished = cg(laplacian, pull[free.origin], rtol=_TOLERANCE, M=jacobi)
    if unfinished:
        raise UndefinedScore(ScoreReason.NOT_CONVERGED)
    return values
