"""Camps, and the verdict on whether a network has them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, nan, sqrt

import numpy as np

from dissensus.core.parallel import Runner
from dissensus.networks.cleaning import min_accounts
from dissensus.networks.components import spanning, within_components
from dissensus.networks.graph import Graph
from dissensus.networks.models.planted import (
    LINKS_ALONE,
    WITH_PRIORS,
    as_split,
    one_group_length,
    split_length,
)
from dissensus.networks.partition import by_size, search_split
from dissensus.networks.search.splits import CampModel, Split
from dissensus.networks.subdivision import Subdivider, Subdivision
from dissensus.networks.verdicts import (
    MAX_AUTO_GROUPS,
    MAX_DEFAULT_GROUPS,
    MAX_GROUPS,
    CampReason,
    Verdict,
    default_share,
)

_PADDED = 1.05  # A group this near to `min_share` is a smaller cluster, padded out.
_AUTO_PATIENCE = 2
_MAX_INNER_RESTARTS = 3  # A cut that matters inside a camp is sharp, and so is easy to find.


@dataclass(frozen=True)
class Camps:
    """The outcome of the search.

    Attributes:
        verdict: Whether the network has camps.
        labels: Each node's group, numbered by falling size; None unless divided or assumed so.
        n_groups: The groups in the split that is described; 1 if undivided or fragmented, and not
            assumed to be divided.
        smaller_share: The share of nodes in that split's smallest group.
        description_length: That split's length, in nats. NaN if no split is allowed.
        description_length_one_group: The length without groups.
        evidence: The nats per link that the split saves.
        restarts: The restarts of each search of the whole graph.
        reason: Why there are no labels.
        inner_saving: The nats that cutting each group again saves, over those that one cut saved.
            NaN unless the search found the network divided or fragmented.
        divided_in_turn: The camps that are themselves about as sharply divided. By default, such a
            camp is parted if its parts stand out.
    """

    verdict: Verdict
    labels: np.ndarray | None
    n_groups: int
    smaller_share: float
    description_length: float
    description_length_one_group: float
    evidence: float
    restarts: int
    reason: CampReason | None = None
    inner_saving: float = nan
    divided_in_turn: tuple[int, ...] = ()


def default_restarts(graph: Graph) -> int:
    """Return more restarts for smaller graphs, where they are cheap and weak splits are many."""
    return int(np.clip(7000 / sqrt(max(graph.n_links, 1)), 2, 48))


def find_camps(
    graph: Graph,
    *,
    n_groups: int | str | None = None,
    test_fragments: bool = False,
    min_share: float | None = None,
    assume_divided: bool = False,
    restarts: int | None = None,
    seed: int,
    runner: Runner,
) -> Camps:
    """Search a graph for camps, and give the verdict.

    Args:
        graph: A graph in which every node has a link.
        n_groups: A number of camps to test; "auto" for the number that describes the graph best;
            or None for two, unless one is divided in turn, and then the few that stand out.
        test_fragments: Let a number that was asked for be found fragmented, as None always may.
        min_share: The share of the nodes that a camp needs, if not the default.
        assume_divided: Split the graph whatever the verdict.
        restarts: The restarts of each search, if not the default.
        seed: The seed of all searches.
        runner: Where the restarts run.
    """
    restarts = restarts or default_restarts(graph)
    judge = _Judge(graph, one_group_length(graph), min_share, restarts, seed, runner)
    first_number = n_groups if isinstance(n_groups, int) else 2
    camps = judge.best_number() if n_groups == "auto" else judge.verdict(first_number)
    if n_groups is None:
        camps = judge.part_components(judge.count_camps(camps))
    elif camps.verdict == Verdict.DIVIDED:
        camps = judge.look_inside(camps, test_fragments)[0]
    if camps.verdict == Verdict.DIVIDED:
        return camps
    camps = replace(camps, labels=None)
    return judge.assume(camps, first_number) if assume_divided else camps


def common_number(found: Sequence[Camps], sizes: Sequence[int]) -> int | None:
    """Return one number of camps for several networks of one topic, or None if none is divided.

    Each divided network votes for its own number with its links, as a small network can hide a camp
    that a large one shows. A tie goes to the fewer camps.
    """
    votes: Counter[int] = Counter()
    for camps, n_links in zip(found, sizes, strict=True):
        if camps.verdict == Verdict.DIVIDED:
            votes[camps.n_groups] += n_links
    return max(sorted(votes), key=votes.__getitem__, default=None)


@dataclass(frozen=True)
class _Judge:
    """Gives verdicts on one graph. Each keeps its labels, even if they are no division."""

    graph: Graph
    one_group: float
    min_share: float | None
    restarts: int
    seed: int
    runner: Runner

    def verdict(self, n_groups: int, start: np.ndarray | None = None) -> Camps:
        """Test `n_groups` against one. `start` is a split for the search to improve on."""
        share = default_share(n_groups, self.min_share)
        bound = min_accounts(share, self.graph.n_nodes)
        free = allowed = self._search(WITH_PRIORS, n_groups, 0, start)
        if free and _smallest(free) < bound:
            # If the best split of any size saves nothing, this one is only there to be described.
            judge = self if self._saves(free) else replace(self, restarts=self.restarts // 8 + 1)
            allowed = judge._search(WITH_PRIORS, n_groups, share, start)
        # Where `min_share` leaves no room for the margin, a split that needed no padding counts.
        no_room = allowed is free and _PADDED * bound > self.graph.n_nodes // n_groups
        if allowed and self._saves(allowed) and (_smallest(allowed) >= _PADDED * bound or no_room):
            return self._describe(Verdict.DIVIDED, allowed, n_groups, None)
        best = min(filter(None, [free, allowed]), key=lambda split: split.length, default=None)
        if best and self._saves(best):
            return self._describe(Verdict.SPLINTER, best, n_groups, CampReason.SPLINTER)
        reason = CampReason.UNDIVIDED if allowed else CampReason.NO_SPLIT
        return self._describe(Verdict.UNDIVIDED, allowed, 1, reason)

    def best_number(self) -> Camps:
        """Add groups for as long as that shortens the description."""
        best, misses = self.verdict(2), 0
        least = _length_if_divided(best)
        for n_groups in range(3, MAX_AUTO_GROUPS + 1):
            bound = min_accounts(default_share(n_groups, self.min_share), self.graph.n_nodes)
            if bound * n_groups > self.graph.n_nodes or misses == _AUTO_PATIENCE:
                break
            camps = self.verdict(n_groups)
            misses += 1
            if _length_if_divided(camps) < least:
                best, least, misses = camps, camps.description_length, 0
        return best

    def count_camps(self, two: Camps) -> Camps:
        """Go on from the verdict on two camps to the few that stand out, if any do."""
        # What is too small to be one of two camps may be large enough to be one of three.
        bound = min_accounts(default_share(3, self.min_share), self.graph.n_nodes)
        may_be_third = min_accounts(two.smaller_share, self.graph.n_nodes) >= bound
        if two.verdict == Verdict.UNDIVIDED or not may_be_third:
            return two
        judged, division = self.look_inside(two, test_fragments=True)
        if division and len(division.cuts) > 2:
            # Cuts made one after another are rough, so all the camps are fitted once more together.
            more = self.verdict(len(division.cuts), division.labels)
            if more.verdict == Verdict.DIVIDED:
                return replace(more, inner_saving=division.inner_saving)
        return judged if two.verdict == Verdict.DIVIDED else two

    def part_components(self, camps: Camps) -> Camps:
        """Let no camp span components, as nothing says that they belong together.

        The description length alone would join a sparse component to any camp, to save naming it.
        """
        component = self.graph.components()[0]
        if camps.verdict == Verdict.FRAGMENTED or not component.any():
            return camps
        candidates = [by_size(np.unique(component, return_inverse=True)[1])]
        if camps.verdict == Verdict.DIVIDED and camps.labels is not None:
            candidates.append(within_components(camps.labels, component, self._further_share))
            if np.array_equal(candidates[-1], camps.labels):
                return camps
        splits = [
            as_split(self.graph, labels) for labels in candidates if labels.max() < MAX_GROUPS
        ]
        split = min(splits, key=lambda split: split_length(self.graph, split), default=None)
        if split is None or not self._saves(split):
            if camps.verdict == Verdict.DIVIDED:
                return self._describe(Verdict.UNDIVIDED, split, 1, CampReason.UNDIVIDED)
            return camps
        n_groups = int(split.labels.max()) + 1
        if n_groups > MAX_DEFAULT_GROUPS:
            return _fragmented(camps)
        parted = self._describe(Verdict.DIVIDED, split, n_groups, None)
        return self.look_inside(parted, test_fragments=False)[0]

    def look_inside(self, camps: Camps, test_fragments: bool) -> tuple[Camps, Subdivision | None]:
        """Search inside the camps. With `test_fragments`, also find what division stands out."""
        assert camps.labels is not None
        restarts = min(self.restarts // 8 + 1, _MAX_INNER_RESTARTS)
        inside = Subdivider(self.graph, self._further_share, restarts, self.seed, self.runner)
        first = inside.cut_each(camps.labels, self.one_group - camps.description_length)
        camps = replace(camps, inner_saving=first.inner_saving)
        division = None
        if test_fragments:
            division = inside.standing_out(first)
            if division is None:
                return _fragmented(camps), None
        in_turn = {
            *inside.divided_in_turn(first.cuts),
            *spanning(self.graph, first.labels, self._further_share),
        }
        return replace(camps, divided_in_turn=tuple(sorted(in_turn))), division

    def assume(self, camps: Camps, n_groups: int) -> Camps:
        """Split by the links alone: without evidence, the priors would only sort by degree."""
        split = self._search(LINKS_ALONE, n_groups, default_share(n_groups, self.min_share))
        if split is None:
            return replace(camps, reason=CampReason.NOTHING_TO_ASSUME)
        share = _smallest(split) / self.graph.n_nodes
        labels = by_size(split.labels)
        return replace(camps, labels=labels, n_groups=n_groups, smaller_share=share, reason=None)

    def _search(
        self, model: CampModel, n_groups: int, share: float, start: np.ndarray | None = None
    ) -> Split | None:
        return search_split(
            self.graph, model, n_groups, share, self.restarts, self.seed, self.runner, start
        )

    @property
    def _further_share(self) -> float | None:
        """A `min_share` of 0 admits any first cut, but must not make a camp of every cluster."""
        return self.min_share or None

    def _saves(self, split: Split) -> bool:
        return split_length(self.graph, split) < self.one_group

    def _describe(
        self, verdict: Verdict, split: Split | None, n_groups: int, reason: CampReason | None
    ) -> Camps:
        length = split_length(self.graph, split) if split else nan
        return Camps(
            verdict=verdict,
            labels=by_size(split.labels) if split else None,
            n_groups=n_groups,
            smaller_share=_smallest(split) / self.graph.n_nodes if split else nan,
            description_length=length,
            description_length_one_group=self.one_group,
            evidence=(self.one_group - length) / self.graph.n_links,
            restarts=self.restarts,
            reason=reason,
        )


def _fragmented(camps: Camps) -> Camps:
    reason = CampReason.FRAGMENTED
    return replace(camps, verdict=Verdict.FRAGMENTED, n_groups=1, reason=reason, divided_in_turn=())


def _smallest(split: Split) -> int:
    return int(np.bincount(split.labels).min())


def _length_if_divided(camps: Camps) -> float:
    return camps.description_length if camps.verdict == Verdict.DIVIDED else inf
