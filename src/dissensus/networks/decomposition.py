"""The adaptive E–I index (AEI) and its parts (Salloum, Chen and Kivelä 2025), for K groups.

With i the mean density inside groups and e the mean density between them, AEI = (i − e)/(i + e).
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from math import ceil, comb, inf, nan
from typing import Any, NamedTuple

import numpy as np

from dissensus.core.measure import Measure
from dissensus.networks.graph import Graph
from dissensus.networks.intervals import resample_counts
from dissensus.networks.names import KINDS
from dissensus.networks.references import ANATOMY, NOISE, PARTISAN_SORTING

COMPONENTS = ("elite_cohesion", "mass_amplification", "mass_cohesion")
BRIDGE = "bridge"

AEI_NORMALIZED = Measure(
    name="aei_normalized",
    label="Normalized AEI",
    kinds=KINDS,
    about="(AEI − null)/(1 − null)",
    bounds=(-inf, 1),
    citation=NOISE,
    rank=10,
)
AEI = Measure(
    name="aei",
    label="AEI",
    kinds=KINDS,
    about="the adaptive E–I index, or AEI",
    bounds=(-1, 1),
    citation=PARTISAN_SORTING,
    rank=11,
)
AEI_ADJUSTED = Measure(
    name="aei_adjusted",
    label="Adjusted AEI",
    kinds=KINDS,
    about="AEI less its mean in rewired networks",
    bounds=(-2, 2),
    citation=NOISE,
    rank=12,
)
AEI_POSTERIOR = Measure(
    name="aei_posterior",
    label="Posterior AEI",
    kinds=KINDS,
    about="the mean AEI over the posterior of the camps' labels",
    bounds=(-1, 1),
    rank=13,
)
for _rank, _part in enumerate((*COMPONENTS, BRIDGE), start=20):
    Measure(
        name=_part,
        label=_part.replace("_", " ").capitalize(),
        kinds=KINDS,
        bounds=(-1, 0) if _part == BRIDGE else (0, 1),
        citation=ANATOMY,
        rank=_rank,
    )


def aei(graph: Graph, labels: np.ndarray) -> float:
    """Return the AEI of groups numbered from 0; NaN if a group is too small to have a density."""
    sizes = np.bincount(labels)
    return aei_of_counts(sizes, graph.links_between(labels, len(sizes)))


def aei_of_counts(sizes: np.ndarray, links: np.ndarray) -> float:
    """Return the AEI of groups of these sizes, with `links[r, s]` links between r and s.

    >>> round(aei_of_counts(np.array([3, 3]), np.array([[3, 1], [1, 3]])), 6)
    0.8
    """
    inside, across = _mean_densities(sizes, links)
    return (inside - across) / (inside + across) if inside + across > 0 else nan


def _mean_densities(sizes: np.ndarray, links: np.ndarray) -> tuple[float, float]:
    if len(sizes) < 2 or sizes.min() < 2:
        return nan, nan
    inside = links.diagonal() / (sizes * (sizes - 1) / 2)
    across = (links / np.outer(sizes, sizes))[_pairs_of(len(sizes))]
    return float(inside.mean()), float(across.mean())


def normalized(aei: Any, null: Any) -> Any:
    """Return (AEI − null)/(1 − null): how much of the room above the null the network fills.

    Thin networks can be split so well by chance that little room is left, so `aei_adjusted`,
    which only subtracts the null, falls with the amount of data. This does far less.
    """
    return (aei - null) / np.where(null < 1, 1 - null, nan)


class PartCounts(NamedTuple):
    """The counts that AEI's parts are made of. Any axes in front run over draws.

    Attributes:
        nodes: `nodes[..., group, tier]`, where tier 0 is the elite.
        links: The links of each group's three components in turn, and then of each pair of groups.
    """

    nodes: np.ndarray
    links: np.ndarray

    @classmethod
    def of(cls, nodes: np.ndarray, links: np.ndarray) -> "PartCounts":
        """Gather the counts of `Blocks`."""
        first, second = _pairs_of(nodes.shape[-2])
        inside = _inside_links(links).reshape(*nodes.shape[:-2], -1)
        between = links.sum(axis=(-3, -1))[..., first, second]
        return cls(nodes, np.concatenate([inside, between], axis=-1))

    def contributions(self) -> np.ndarray:
        """Return each component's density over K(i + e), and then the bridge, −e/(i + e)."""
        sizes = self._sizes
        n_groups = sizes.shape[-1]
        pairs_inside = np.repeat(sizes * (sizes - 1) / 2, len(COMPONENTS), axis=-1)
        inside, between = np.split(self.links, [n_groups * len(COMPONENTS)], axis=-1)
        inside = inside / pairs_inside / n_groups
        across = (between / self._pairs_between).mean(axis=-1, keepdims=True)
        scale = inside.sum(axis=-1, keepdims=True) + across
        # Subtracting gives 0 where there is no link across, and negating would print as −0.
        parts: np.ndarray = np.concatenate([inside, 0 - across], axis=-1) / scale
        return parts

    def resample(self, resamples: int, seed: int) -> np.ndarray:
        """Return `contributions` for each resample of the links. Draws of the counts take turns."""
        elite, mass = self.nodes[..., 0], self.nodes[..., 1]
        possible = np.stack([elite > 1, elite * mass > 0, mass > 1], axis=-1)
        between = np.nan_to_num(self._pairs_between, nan=1)
        # Half a link for each component that could have one. The bridge's is shared out.
        shared_out = between / between.sum(axis=-1, keepdims=True)
        prior = np.concatenate([possible.reshape(*elite.shape[:-1], -1), shared_out], axis=-1) / 2
        if self.links.ndim == 1:
            links = resample_counts(self.links, prior, resamples, seed)
            return PartCounts(self.nodes, links).contributions()
        links = resample_counts(self.links, prior, ceil(resamples / len(self.links)), seed)
        return np.concatenate(PartCounts(self.nodes, links).contributions())[:resamples]

    @property
    def _sizes(self) -> np.ndarray:
        """The groups' sizes; missing for one that is too small to have a density."""
        sizes = self.nodes.sum(axis=-1)
        return np.where(sizes > 1, sizes, nan)

    @property
    def _pairs_between(self) -> np.ndarray:
        sizes = self._sizes
        first, second = _pairs_of(sizes.shape[-1])
        pairs: np.ndarray = sizes[..., first] * sizes[..., second]
        return pairs


@cache
def _pairs_of(n_groups: int) -> tuple[np.ndarray, ...]:
    """Return the first and the second group of each pair."""
    return np.triu_indices(n_groups, 1)


def _inside_links(links: np.ndarray) -> np.ndarray:
    """Return `[..., group, component]` from the links between blocks."""
    own = np.einsum("...gagb->...gab", links)
    return np.stack([own[..., 0, 0], own[..., 0, 1], own[..., 1, 1]], axis=-1)


class TierEffects(NamedTuple):
    """What a tier adds to polarization. The `tiers` table has these columns."""

    n_nodes: int
    node_share: float
    contribution: float
    share: float
    concentration: float
    marginal: float
    aei_change: float


@dataclass(frozen=True)
class Blocks:
    """Nodes and links by group and tier, which is all that AEI and its parts depend on.

    Attributes:
        nodes: `nodes[group, tier]`, where tier 0 is the elite.
        links: `links[group, tier, other group, its tier]`, symmetric.
    """

    nodes: np.ndarray
    links: np.ndarray

    @classmethod
    def count(cls, graph: Graph, labels: np.ndarray, elite: np.ndarray) -> "Blocks":
        n_groups, block = int(labels.max()) + 1, 2 * labels + ~elite
        nodes = np.bincount(block, minlength=2 * n_groups).reshape(n_groups, 2)
        links = graph.links_between(block, 2 * n_groups)
        return cls(nodes, links.reshape(n_groups, 2, n_groups, 2))

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.asarray(self.nodes.sum(axis=1))

    @cached_property
    def inside_links(self) -> np.ndarray:
        """Each group's links, by component."""
        return _inside_links(self.links)

    @cached_property
    def group_links(self) -> np.ndarray:
        """The links between groups, with each group's own on the diagonal."""
        links: np.ndarray = self.links.sum(axis=(1, 3))
        np.fill_diagonal(links, self.inside_links.sum(axis=1))
        return links

    @cached_property
    def aei(self) -> float:
        return aei_of_counts(self.sizes, self.group_links)

    @property
    def cells(self) -> PartCounts:
        return PartCounts.of(self.nodes, self.links)

    @cached_property
    def contributions(self) -> np.ndarray:
        """Each group's three components in turn, and then the bridge. They sum to AEI."""
        if np.isnan(self.aei):
            return np.full(self.inside_links.size + 1, nan)
        return self.cells.contributions()

    @property
    def component_links(self) -> np.ndarray:
        """The links behind each of `contributions`."""
        return np.append(self.inside_links, np.triu(self.group_links, 1).sum())

    def pairs(self) -> list[tuple[int, int, int, float]]:
        """Return each pair of groups, the links between them, and the AEI of those two alone."""
        sizes, links = self.sizes, self.group_links
        return [
            (*pair, links[pair], aei_of_counts(sizes[[*pair]], links[np.ix_(pair, pair)]))
            for pair in combinations(range(len(sizes)), 2)
        ]

    def resample(self, resamples: int, seed: int) -> np.ndarray:
        """Return `contributions` for each resample of the links, with the labels held fixed."""
        return self.cells.resample(resamples, seed)

    def link_share(self, group: int, tier: int) -> float:
        """Return the share of the links inside a group that have an end in one of its tiers."""
        inside = self.inside_links[group]
        return float(inside[tier : tier + 2].sum() / inside.sum()) if inside.any() else nan

    def effects(self, group: int, tier: int) -> TierEffects:
        """Return a tier's part in polarization, and the effect of one more average member."""
        return self._all_effects[group, tier]

    @cached_property
    def _all_effects(self) -> dict[tuple[int, ...], TierEffects]:
        return {block: self._effects(*block) for block in np.ndindex(self.nodes.shape)}

    def _effects(self, group: int, tier: int) -> TierEffects:
        n_nodes = int(self.nodes[group, tier])
        node_share = n_nodes / self.sizes.sum()
        parts = self.contributions[:-1].reshape(-1, len(COMPONENTS))
        contribution = parts[group, 1:].sum() if tier else parts[group, 0]
        share = contribution / parts.sum() if parts.sum() > 0 else nan
        if not n_nodes or np.isnan(self.aei):
            return TierEffects(n_nodes, node_share, contribution, share, nan, nan, nan)
        ends = self.links[group, tier].sum(axis=1)
        ends[group] += self.links[group, tier, group, tier]  # These links have both ends here.
        member = ends / n_nodes
        changes = self._marginal(group, member), self._aei_with(group, member) - self.aei
        return TierEffects(n_nodes, node_share, contribution, share, share / node_share, *changes)

    def _marginal(self, group: int, member: np.ndarray) -> float:
        """Return the paper's Equation 4, for a member with these links to each group."""
        n_groups, density = len(self.sizes), member / self.sizes / self.sizes[group]
        outward = (density.sum() - density[group]) / comb(n_groups, 2)
        return float(2 * density[group] / n_groups - outward) / self._scale

    @cached_property
    def _scale(self) -> float:
        """The denominator of AEI, i + e."""
        return sum(_mean_densities(self.sizes, self.group_links))

    def _aei_with(self, group: int, member: np.ndarray) -> float:
        sizes, links = self.sizes.copy(), self.group_links.astype(float)
        sizes[group] += 1
        links[group] = links[:, group] = links[group] + member
        return aei_of_counts(sizes, links)
