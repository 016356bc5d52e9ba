"""The mutual information of two networks' camps, which is the papers' measure of alignment."""

from functools import lru_cache
from itertools import product
from math import nan
from typing import Any, NamedTuple

import numpy as np

from dissensus.core.measure import Measure
from dissensus.networks.intervals import interval, resample_counts
from dissensus.networks.names import KINDS
from dissensus.networks.options import NetworkOptions
from dissensus.networks.references import PARTISAN_SORTING

_PRIOR_ACCOUNTS = 1.0
_ROUNDING = 1e-12

NMI = Measure(
    name="nmi",
    label="NMI",
    kinds=KINDS,
    about="the normalized mutual information (NMI) of their camps",
    bounds=(0, 1),
    citation=PARTISAN_SORTING,
    rank=52,
)
AMI = Measure(
    name="ami",
    label="AMI",
    kinds=KINDS,
    about="the mutual information of their camps, adjusted for chance",
    bounds=(-1, 1),
    rank=53,
)


class Information(NamedTuple):
    """An NMI with its interval. `draws` has the NMI of each resample."""

    nmi: float = nan
    conf_low: float = nan
    conf_high: float = nan
    draws: np.ndarray | None = None


def nmi_with_interval(table: np.ndarray, options: NetworkOptions) -> Information:
    """Return I(A; B) over the mean of H(A) and H(B), and its interval over the accounts.

    `table` counts the shared accounts by their group in A and their group in B.
    """
    mutual, entropy = map(float, information(table))
    nmi = mutual / entropy
    if not options.n_resamples:
        return Information(nmi)
    prior = np.full(table.shape, _PRIOR_ACCOUNTS / table.size)
    resampled = resample_counts(table, prior, options.n_resamples, options.seed)
    draws = np.divide(*information(resampled))
    low, high = map(float, interval(nmi, draws, options.confidence))
    # Chance adds about freedom/2n nats to the estimate, and as much again to each resample.
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    low = max(low - freedom / table.sum() / entropy, 0.0)
    return Information(nmi, low, high, draws)


def ami(table: np.ndarray) -> float:
    """Return (I − E[I])/(mean entropy − E[I]), where E[I] is over all shuffles of the labels."""
    rows, columns = table.sum(axis=1).tolist(), table.sum(axis=0).tolist()
    expected = sum(_expected_in_cell(*margins, sum(rows)) for margins in product(rows, columns))
    mutual, entropy = map(float, information(table))
    return (mutual - expected) / (entropy - expected) if entropy > expected + _ROUNDING else 1.0


@lru_cache(maxsize=2**15)  # Among a study's many small networks, the same sizes recur.
def _expected_in_cell(row: int, column: int, total: int) -> float:
    """Return what a cell with these margins adds to E[I].

    In a shuffle, each cell's count is hypergeometric (Vinh, Epps and Bailey 2010).
    """
    from scipy.special import gammaln

    def log_choose(n: Any, k: Any) -> Any:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    count = np.arange(max(row + column - total, 1), min(row, column) + 1)
    ways = log_choose(row, count) + log_choose(total - row, column - count)
    chance = np.exp(ways - log_choose(total, column))
    return float(chance @ (count / total * np.log(total * count / row / column)))


def information(tables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the mutual information, and the mean of the two entropies."""
    from scipy.special import entr

    joint = tables / tables.sum(axis=(-2, -1), keepdims=True)
    entropies = entr(joint.sum(axis=-1)).sum(axis=-1) + entr(joint.sum(axis=-2)).sum(axis=-1)
    return (entropies - entr(joint).sum(axis=(-2, -1))).clip(0, entropies / 2), entropies / 2
