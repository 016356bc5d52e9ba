"""Latent ideology: positions from which elites each account links to, and their CPC."""

from math import nan
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dissensus.core.reasons import Reason
from dissensus.networks.graph import Graph
from dissensus.positions.cpc import coefficient

if TYPE_CHECKING:
    from scipy.sparse import csr_array

N_AXES = 5
_MIN_LINKS = 2


class IdeologyReason(Reason):
    FEW_ELITES = "fewer than two groups have an elite"
    SAME_ELITES = "the mass's accounts all link to the same elites"
    FEW_PLACED = "fewer than two groups have two accounts that can be placed"
    NO_SPREAD = "the positions do not vary"


class Placement(NamedTuple):
    """The polarization of one tier's latent positions, and the accounts that have one."""

    cpc: float = nan
    n: int = 0
    reason: str | None = None


class LatentPositions(NamedTuple):
    """Each node's position, the axis that it lies on, and the elite's and the mass's CPC."""

    position: np.ndarray
    axis: int | None
    tiers: tuple[Placement, Placement]


def latent_ideology(graph: Graph, labels: np.ndarray, elite: np.ndarray) -> LatentPositions:
    """Place accounts on the axis, of the first five, where the mass's CPC is highest.

    An account of the mass with two links to elites, or more, takes its standard coordinate. An
    elite account takes the mean of those that link to it. The first group lies on the left.
    """
    from dissensus.scaling.correspondence import row_coordinates  # It loads SciPy's solvers.

    if len(np.unique(labels[elite])) < 2:
        return unplaced(graph, IdeologyReason.FEW_ELITES)
    accounts, elites, table, part = _accounts_by_elites(graph, labels, elite)
    in_mass = ~elite[accounts]
    groups = labels[accounts][in_mass]
    if _too_few(groups):
        return unplaced(graph, IdeologyReason.FEW_PLACED)
    axes = row_coordinates(table, part, N_AXES)
    cpcs = np.array([coefficient(axis[in_mass, None], groups) for axis in axes.T])
    if np.isnan(cpcs).all():
        return unplaced(graph, IdeologyReason.SAME_ELITES)
    best = int(np.nanargmax(cpcs))
    coordinates = axes[:, best]
    if coordinates[in_mass][groups == groups.min()].mean() > coordinates[in_mass].mean():
        coordinates = -coordinates
    position = np.full(graph.n_nodes, np.nan)
    position[accounts[in_mass]] = coordinates[in_mass]
    position[elites] = table.T @ coordinates / table.sum(axis=0)
    mass = Placement(float(cpcs[best]), len(groups))
    return LatentPositions(position, best + 1, (_placement(position[elites], labels[elites]), mass))


def _accounts_by_elites(
    graph: Graph, labels: np.ndarray, elite: np.ndarray
) -> tuple[np.ndarray, np.ndarray, "csr_array", np.ndarray]:
    """Return the table's accounts, its elites, the table, and the connected part of each elite.

    Each group's main part is kept. Stray parts cannot be placed beside them, and would each use
    up an axis.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    accounts = np.flatnonzero(graph.count_neighbours(elite) >= _MIN_LINKS)
    elites = np.flatnonzero(elite)
    ones = np.ones(len(graph.indices), bool)
    adjacency = csr_array((ones, graph.indices, graph.indptr), (graph.n_nodes,) * 2)
    table = adjacency[:, elites][accounts].astype(float)
    # Elites are in one part if an account links to both: join each to that account's first.
    first = table.indices[table.indptr[:-1]]
    joins = table.data, (np.repeat(first, np.diff(table.indptr)), table.indices)
    part = connected_components(csr_array(joins, (len(elites),) * 2), directed=False)[1]
    groups, account_part = labels[accounts], part[first]
    main = [np.bincount(account_part[groups == group]).argmax() for group in np.unique(groups)]
    rows, columns = np.isin(account_part, main), np.isin(part, main)
    return accounts[rows], elites[columns], table[rows][:, columns], part[columns]


def _too_few(groups: np.ndarray) -> bool:
    return bool(np.count_nonzero(np.bincount(groups) >= 2) < 2)


def _placement(positions: np.ndarray, groups: np.ndarray) -> Placement:
    if _too_few(groups):
        return Placement(n=len(groups), reason=IdeologyReason.FEW_PLACED)
    cpc = coefficient(positions[:, None], groups)
    return Placement(cpc, len(groups), IdeologyReason.NO_SPREAD if np.isnan(cpc) else None)


def unplaced(graph: Graph, reason: str | None) -> LatentPositions:
    """Return the positions of a graph in which nobody can be placed."""
    missing = Placement(reason=reason)
    return LatentPositions(np.full(graph.n_nodes, np.nan), None, (missing, missing))
