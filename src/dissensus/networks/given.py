"""The user's own groups, judged by the model that the search uses."""

import numpy as np

from dissensus.core.seeds import kernel_stream
from dissensus.networks.camps import Camps
from dissensus.networks.cleaning import min_accounts
from dissensus.networks.graph import Graph, inside_share_and_chance
from dissensus.networks.models.planted import WITH_PRIORS, description_length, one_group_length
from dissensus.networks.search import levels
from dissensus.networks.search.splits import Constraints
from dissensus.networks.verdicts import Verdict, default_share

MAX_MISLABELLED = 0.05  # Of any one group's accounts.


def judge_given(graph: Graph, labels: np.ndarray, min_share: float | None) -> Camps:
    """Return the verdict on two groups or more that no search chose.

    They divide the network if they describe it better than one group, hold more links than chance
    gives, and two of them have `min_share`. In a thin network a few mislabelled accounts can undo
    the first, so it is enough that the groups beat one group once those few have moved.
    """
    sizes = np.sort(np.bincount(labels))
    one_group = one_group_length(graph)
    length = description_length(graph, labels)
    inside, chance = inside_share_and_chance(graph.links_between(labels, len(sizes)))
    verdict = Verdict.UNDIVIDED
    if inside > chance and (length < one_group or _mended_length(graph, labels) < one_group):
        bound = min_accounts(default_share(len(sizes), min_share), graph.n_nodes)
        verdict = Verdict.DIVIDED if sizes[-2] >= bound else Verdict.SPLINTER
    return Camps(
        verdict=verdict,
        labels=labels,
        n_groups=len(sizes),
        smaller_share=float(sizes[0] / graph.n_nodes),
        description_length=length,
        description_length_one_group=one_group,
        evidence=(one_group - length) / graph.n_links,
        restarts=0,
    )


def _mended_length(graph: Graph, labels: np.ndarray) -> float:
    """Return the length of the nearest local optimum, or infinity if it moves many accounts."""
    sizes, level = np.bincount(labels), levels.finest(graph)
    constraints = Constraints.at_least(1, len(sizes), graph.n_nodes)
    annealer = WITH_PRIORS.annealer(level, constraints, kernel_stream(0))
    mended = annealer.settle(level, labels).labels
    if (np.bincount(labels, mended != labels) > MAX_MISLABELLED * sizes).any():
        return np.inf
    return description_length(graph, mended)
