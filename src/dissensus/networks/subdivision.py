"""What a division's camps hold in their turn: further camps, or communities without end.

Any local clustering lets a cut beat one group, so a cut is not yet a division. It is one if it
stands out from the next cuts, those inside its camps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log, log2
from typing import NamedTuple

import numpy as np

from dissensus.core.parallel import Runner
from dissensus.core.seeds import derive
from dissensus.networks.cleaning import min_accounts
from dissensus.networks.graph import Graph, inside_share_and_chance
from dissensus.networks.models.planted import (
    WITH_PRIORS,
    description_length,
    one_group_length,
    split_length,
)
from dissensus.networks.partition import search_split, split_by_links
from dissensus.networks.rewiring import rewire
from dissensus.networks.verdicts import MAX_DEFAULT_GROUPS, default_share

# Planted camps reach 0.8 or more. The wings of real camps seldom pass 0.65.
AS_SHARP = 0.73
# Graphs without opinions are near 1, and nearly all divided repost networks under 0.4.
MAX_INNER_SAVING = 0.6
# A cut that saves fewer nats may have next cuts that fall just short of saving any.
SLIGHT_SAVING = 500.0
MIN_GAP = 2.3  # Halving a strip of lattice, or an arc of a ring, gives 2.
MAX_STRUCTURE = 1.3  # Camps with random links inside give 1.
_MIXING_FLOOR = 0.02  # A few links more or less must not decide between two clean cuts.
_MIN_HALF = 0.3  # The least share of a camp that counts as about half of it.


class Cut(NamedTuple):
    """A camp, and the best cut through it.

    Attributes:
        members: The camp's nodes.
        side: For each member, its side of the cut.
        saving: The nats that the cut saves over one group, or 0 if no cut saves any.
        sharpness: The cut's `sharpness`, or 0 if it saves nothing.
        to_match: The sharpness of the faintest cut that set this camp apart.
    """

    members: np.ndarray
    side: np.ndarray
    saving: float
    sharpness: float
    to_match: float


class Subdivision(NamedTuple):
    """Camps, the nats that they save over one group, and the best cut through each."""

    labels: np.ndarray
    saving: float
    cuts: list[Cut]

    @property
    def rounds(self) -> float:
        """The rounds of cuts in two that it takes to make so many camps."""
        return log2(len(self.cuts))

    @property
    def inner_saving(self) -> float:
        """The nats that one more round of cuts saves, over those that each round has saved."""
        if self.saving <= 0:
            return inf
        return sum(cut.saving for cut in self.cuts) / (self.saving / self.rounds)


def sharpness(graph: Graph, labels: np.ndarray, saving: float) -> float:
    """Return the share that a split saves of what groups of its volumes could save at most.

    With no link across, groups that hold the shares v_r of all link ends save −Σ v_r ln v_r nats
    per link. The fixed cost of a further group, ln N + 2 ln E, is added back to the saving, so that
    cuts through small and large graphs can be compared.
    """
    shares = np.bincount(labels, graph.degree) / (2 * graph.n_links)
    fixed_cost = (len(shares) - 1) * (log(graph.n_nodes) + 2 * log(graph.n_links))
    return (saving + fixed_cost) / float(graph.n_links * -np.sum(shares * np.log(shares)))


@dataclass(frozen=True)
class Subdivider:
    """Searches inside the camps of one graph."""

    graph: Graph
    min_share: float | None
    restarts: int
    seed: int
    runner: Runner

    def cut_each(self, labels: np.ndarray, saving: float) -> Subdivision:
        """Return the division into `labels`, which saves `saving`, with a cut through each camp."""
        camps = [np.flatnonzero(labels == camp) for camp in range(labels.max() + 1)]
        return Subdivision(labels, saving, self._cuts(camps, sharpness(self.graph, labels, saving)))

    def divided_in_turn(self, cuts: Sequence[Cut], min_ratio: float = AS_SHARP) -> list[int]:
        """Return the camps that a cut about as sharp parts in two, both large enough for camps."""
        min_size = min_accounts(default_share(len(cuts) + 1, self.min_share), self.graph.n_nodes)
        return [
            camp
            for camp, cut in enumerate(cuts)
            if cut.sharpness > min_ratio * cut.to_match
            and min(np.count_nonzero(cut.side), np.count_nonzero(~cut.side)) >= min_size
        ]

    def standing_out(self, first: Subdivision) -> Subdivision | None:
        """Return the division that stands out: `first`, or one that parts its camps further."""
        sharp = self._subdivide(first, AS_SHARP)
        if sharp is None:
            return None
        if self._stands_out(sharp):
            return sharp
        if sharp is not first and self._stands_out(first):
            return first
        # Camps may differ in sharpness. Then the cuts still come to an end, in random links.
        finest = self._subdivide(sharp, 0)
        if finest is None or finest is sharp:
            return None
        camps = self._camps(finest)
        return finest if self._structureless(camps, self._halving_odds(camps)) else None

    def _subdivide(self, division: Subdivision, min_ratio: float) -> Subdivision | None:
        """Part the camps that are divided in turn, until none is. None if they grow too many."""
        cuts = list(division.cuts)
        max_camps = max(MAX_DEFAULT_GROUPS, len(cuts))
        while divided := self.divided_in_turn(cuts, min_ratio):
            if len(cuts) + len(divided) > max_camps:
                return None
            cut = cuts.pop(max(divided, key=lambda camp: cuts[camp].saving))
            parts = [cut.members[cut.side], cut.members[~cut.side]]
            cuts += self._cuts(parts, min(cut.sharpness, cut.to_match))
        if len(cuts) == len(division.cuts):
            return division
        labels = np.empty(self.graph.n_nodes, np.int32)
        for camp, cut in enumerate(cuts):
            labels[cut.members] = camp
        saving = one_group_length(self.graph) - description_length(self.graph, labels)
        return Subdivision(labels, saving, cuts)

    def _stands_out(self, division: Subdivision) -> bool:
        # The more camps, the smaller they are and the less any cut through them can save.
        if division.inner_saving > MAX_INNER_SAVING / division.rounds:
            return False
        if division.saving / (len(division.cuts) - 1) >= SLIGHT_SAVING:
            return True
        # Lengths cannot tell here, so compare how clean the cuts are, whatever they save.
        camps = self._camps(division)
        halving_odds = self._halving_odds(camps)
        if _odds(_mixing(self.graph, division.labels)) >= MIN_GAP * halving_odds:
            return True
        return self._structureless(camps, halving_odds)

    def _structureless(self, camps: Sequence[Graph], halving_odds: float) -> bool:
        """Say whether the camps halve no more cleanly than they do once they are rewired."""
        rewired = [rewire(camp, derive(self.seed, "rewired camp")) for camp in camps]
        return halving_odds <= MAX_STRUCTURE * self._halving_odds(rewired)

    def _camps(self, division: Subdivision) -> list[Graph]:
        return [self.graph.subgraph(division.labels == camp) for camp in range(len(division.cuts))]

    def _cuts(self, camps: list[np.ndarray], to_match: float) -> list[Cut]:
        items = [(members, to_match) for members in camps]
        return self.runner.map(_best_cut, self, items, "Searching inside the camps")

    def _halving_odds(self, camps: Sequence[Graph]) -> float:
        """Halve each camp by its links alone, and return the odds of their mean mixing."""
        mixings = []
        for camp in camps:
            halves = split_by_links(camp, 2, _MIN_HALF, 1, derive(self.seed, "halves"))
            mixings.append(1.0 if halves is None else _mixing(camp, halves))
        return _odds(float(np.average(mixings, weights=[camp.n_links for camp in camps])))


def _best_cut(subdivider: Subdivider, item: tuple[np.ndarray, float]) -> Cut:
    members, to_match = item
    keep = np.zeros(subdivider.graph.n_nodes, bool)
    keep[members] = True
    camp = subdivider.graph.subgraph(keep)
    seed = derive(subdivider.seed, "inside", members[0], len(members))
    split = search_split(camp, WITH_PRIORS, 2, 0, subdivider.restarts, seed, subdivider.runner)
    if split is not None:
        saving = one_group_length(camp) - split_length(camp, split)
        if saving > 0:
            sharp = sharpness(camp, split.labels, saving)
            return Cut(members, split.labels == 1, saving, sharp, to_match)
    return Cut(members, np.zeros(len(members), bool), 0.0, 0.0, to_match)


def _mixing(graph: Graph, labels: np.ndarray) -> float:
    """Return the links across over their number by chance: 1 − Newman's (2003) assortativity."""
    inside, chance = inside_share_and_chance(graph.links_between(labels, int(labels.max()) + 1))
    return (1 - inside) / (1 - chance)


def _odds(mixing: float) -> float:
    """Return how clean a cut is, on a scale that ratios suit for sparse and dense graphs alike."""
    return (1 - mixing) / (mixing + _MIXING_FLOOR)
