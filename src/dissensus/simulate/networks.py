"""Simulated repost networks with known camps and elites."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from dissensus.core import seeds
from dissensus.core.checks import check_between, check_count, check_shares
from dissensus.core.errors import InputError
from dissensus.core.options import DEFAULT_SEED
from dissensus.networks.names import TIERS, letters

# How much more often an elite account reposts, and is reposted, than one of the mass.
_ELITE_ACTIVITY = 3.0
_ELITE_POPULARITY = 60.0
_ELITE_TAIL = 2.0  # The Pareto exponent of elites' popularity.
_MAX_ROUNDS = 30
_MAX_NODES = 2**30  # Both ends of a link must fit one 64-bit key.


class SimulatedNetwork(NamedTuple):
    """A simulated network and its truth.

    Attributes:
        links: The columns `source` and `target`, with no repeats or self-links.
        nodes: Each `node`, with the `group` and `tier` that it was given.
    """

    links: pd.DataFrame
    nodes: pd.DataFrame


@dataclass(frozen=True)
class Population:
    """Accounts in camps, each with a rate of reposting and of being reposted."""

    groups: np.ndarray
    elite: np.ndarray
    activity: np.ndarray
    popularity: np.ndarray

    @classmethod
    def draw(
        cls, n_nodes: int, shares: Sequence[float], elite_share: float, rng: np.random.Generator
    ) -> "Population":
        """Deal the accounts out to camps at random, and make some of each camp its elite."""
        ends = np.rint(np.cumsum(shares) / np.sum(shares) * n_nodes).astype(np.int64)
        groups, elite = np.empty(n_nodes, np.int32), np.zeros(n_nodes, bool)
        for group, members in enumerate(np.split(rng.permutation(n_nodes), ends[:-1])):
            if len(members) < 2:
                raise InputError("Every camp needs two accounts or more. Raise n_nodes.")
            groups[members] = group
            elite[members[: int(np.ceil(round(elite_share * len(members), 9)))]] = True
        activity = rng.lognormal(0, 0.5, n_nodes) * np.where(elite, _ELITE_ACTIVITY, 1)
        popularity = rng.lognormal(0, 0.5, n_nodes)
        popularity[elite] = _ELITE_POPULARITY * (1 + rng.pareto(_ELITE_TAIL, elite.sum()))
        return cls(groups, elite, activity, popularity)

    def reposts(
        self, n_events: int, mixing: float, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Draw who reposts whom, in random order. A share `mixing` of reposts cross camps."""
        source = _weighted_draws(self.activity, n_events, rng)
        return source, self.targets(source, mixing, rng)

    def targets(self, source: np.ndarray, mixing: float, rng: np.random.Generator) -> np.ndarray:
        """Draw whom each of `source` reposts: a camp, then another account by its popularity."""
        sizes = np.bincount(self.groups)
        camp = self.groups[source]
        if np.count_nonzero(sizes) > 1:
            crossing = np.flatnonzero(rng.random(len(source)) < mixing)
            own = camp[crossing]
            # A place among the accounts of other camps, counted camp by camp.
            place = rng.integers(len(self.groups) - sizes[own])
            ends = np.cumsum(sizes)
            place += np.where(place >= (ends - sizes)[own], sizes[own], 0)
            camp[crossing] = np.searchsorted(ends, place, side="right")
        target = np.empty_like(source)
        for group in np.flatnonzero(sizes):
            members, events = np.flatnonzero(self.groups == group), np.flatnonzero(camp == group)
            chosen = _weighted_draws(self.popularity[members], len(events), rng)
            chosen[members[chosen] == source[events]] -= 1  # The member before, in place of self.
            target[events] = members[chosen]
        return target


def network(
    n_nodes: int = 2000,
    *,
    n_groups: int | None = None,
    shares: Sequence[float] | None = None,
    mean_degree: float = 10,
    mixing: float = 0.05,
    elite_share: float = 0.03,
    seed: int = DEFAULT_SEED,
) -> SimulatedNetwork:
    """Simulate a repost network with known camps and elites, and heavy-tailed degrees.

    Every account reposts once, and then accounts repost at log-normal rates until there are enough
    distinct links. A repost picks a camp, and then an account in it by popularity. The elite's
    popularity has a Pareto tail, and is about a hundred times the mass's.

    Args:
        n_nodes: The number of accounts, which are numbered from 0.
        n_groups: The number of camps: two, or as many as `shares` has. One gives no division.
        shares: The camps' relative sizes; equal by default. Camps are named A, B, … in this order.
        mean_degree: Links per account, 2 or more. A network too small to hold them has fewer.
        mixing: The chance that a repost goes to another camp. As repeats are more common inside
            camps, the share of distinct links across is somewhat higher.
        elite_share: The share of each camp that is elite, rounded up. With 0 there are no hubs.
        seed: The same seed gives the same network.

    Examples:
        >>> import dissensus as ds
        >>> simulated = ds.simulate.network(1000, shares=[0.7, 0.3])
        >>> len(simulated.links), simulated.nodes.group.value_counts().to_dict()
        (5000, {'A': 700, 'B': 300})
    """
    n_nodes = check_count("n_nodes", n_nodes, 2, _MAX_NODES)
    if n_groups is not None:
        n_groups = check_count("n_groups", n_groups, 1, n_nodes)
    sizes = [1.0] * (n_groups or 2) if shares is None else check_shares(shares, n_groups)
    n_links = round(n_nodes * check_between("mean_degree", mean_degree, 2, 1e9) / 2)
    mixing = check_between("mixing", mixing, 0, 1)
    rng = seeds.generator(check_count("seed", seed), "simulated network")
    people = Population.draw(n_nodes, sizes, check_between("elite_share", elite_share, 0, 1), rng)
    source, target = _distinct_links(people, min(n_links, n_nodes**2 // 2), mixing, rng)
    nodes = {
        "node": np.arange(n_nodes),
        "group": pd.Index(letters(len(sizes))).take(people.groups),
        "tier": pd.Index(TIERS).take(np.where(people.elite, 0, 1)),
    }
    return SimulatedNetwork(pd.DataFrame({"source": source, "target": target}), pd.DataFrame(nodes))


def _weighted_draws(weights: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw places with replacement: by counts and a shuffle, far faster than by searching."""
    counts = rng.multinomial(size, weights / weights.sum())
    places = np.repeat(np.arange(len(weights), dtype=np.int32), counts)
    rng.shuffle(places)
    return places


def _distinct_links(
    people: Population, n_links: int, mixing: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Draw reposts until `n_links` pairs have one, keeping one direction for each pair."""
    source = np.arange(len(people.groups), dtype=np.int32)
    target = people.targets(source, mixing, rng)
    keys = np.empty(0, np.int64)
    for _ in range(_MAX_ROUNDS):
        low, high = np.minimum(source, target), np.maximum(source, target)
        drawn = np.sort(low.astype(np.int64) << 33 | high.astype(np.int64) << 1 | (source > target))
        keys = np.sort(np.concatenate([keys, drawn]), kind="stable")  # Merges the two runs.
        keys = keys[np.append(True, keys[1:] ^ keys[:-1] > 1)]
        if len(keys) >= n_links:
            break
        source, target = people.reposts(n_links - len(keys), mixing, rng)
    low, high, downward = keys >> 33, keys >> 1 & 0xFFFFFFFF, keys & 1 == 1
    return np.where(downward, high, low), np.where(downward, low, high)
