"""From bootstrap and null draws to intervals and p-values."""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

# A draw that equals the observed value must count as equal, whatever the order of its sums.
_ROUNDING = 1e-9


class Scale(NamedTuple):
    """The scale on which an estimate is nearest to normal, and the values it can take."""

    forward: Callable[[Any], Any] = np.positive
    back: Callable[[Any], Any] = np.positive
    low: float = -np.inf
    high: float = np.inf


def batches(count: int, size: int) -> list[range]:
    """Cut `count` draws into tasks. The cut never depends on the number of workers.

    >>> batches(5, 2)
    [range(0, 2), range(2, 4), range(4, 5)]
    """
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def percentile_interval(draws: np.ndarray, confidence: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the central share of the draws, along the first axis. Undefined draws are skipped."""
    tail = (1 - confidence) / 2
    draws = np.asarray(draws, float)
    defined = np.isfinite(draws).any(axis=0)
    ends = np.full((2, *draws.shape[1:]), np.nan)
    if defined.any():
        ends = np.nanquantile(np.where(defined, draws, 0), [tail, 1 - tail], axis=0)
        ends = np.where(defined, ends, np.nan)
    return ends[0], ends[1]


def normal_quantile(confidence: float) -> float:
    """Return the standard errors that a two-sided normal interval spans on each side.

    >>> round(normal_quantile(0.95), 6)
    1.959964
    """
    return NormalDist().inv_cdf((1 + confidence) / 2)


def t_quantile(confidence: float, df: float) -> float:
    """Return the number of standard errors that a two-sided interval spans on each side."""
    from scipy.special import stdtrit

    return float(stdtrit(df, (1 + confidence) / 2))


def p_value(observed: float, draws: np.ndarray) -> float:
    """Return (1 + draws at least as large as observed) / (1 + draws), over the defined draws.

    >>> p_value(0.5, np.array([0.1, 0.5, 0.2, np.nan]))
    0.5
    """
    draws = np.asarray(draws, float)
    draws = draws[~np.isnan(draws)]
    if np.isnan(observed) or not len(draws):
        return np.nan
    return float(1 + np.sum(draws >= observed - _ROUNDING * abs(observed))) / (1 + len(draws))
