"""Estimates against an outside indicator."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from dissensus.core import seeds
from dissensus.core.parallel import Runner
from dissensus.core.resampling import normal_quantile, p_value, t_quantile
from dissensus.positions.arithmetic import centred, ratio
from dissensus.positions.design import Bootstrap
from dissensus.positions.estimates import Draws, Estimate
from dissensus.positions.inference import Statistic
from dissensus.positions.plan import DrawPlan
from dissensus.positions.reasons import NoEstimate

_PAIRS_IN_A_TASK = 500_000
_NORMAL = NormalDist()


def correlation(x: np.ndarray, y: np.ndarray, weights: np.ndarray, method: str) -> np.ndarray:
    """Correlate along the last axis, where each pair counts by its weight."""
    shares = weights / weights.sum(-1, keepdims=True)
    if method == "spearman":
        x, y = _ranks(x, shares), _ranks(y, shares)
    x, y = centred(x, shares), centred(y, shares)
    spread = np.sqrt((shares * x**2).sum(-1)) * np.sqrt((shares * y**2).sum(-1))
    return np.asarray(ratio((shares * x * y).sum(-1), spread).clip(-1, 1))


def _ranks(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return the share below each value, plus half of the share that equals it."""
    order = np.argsort(values)
    below = np.insert(shares[..., order].cumsum(-1), 0, 0, axis=-1)
    first = np.searchsorted(values[order], values, "left")
    last = np.searchsorted(values[order], values, "right")
    return np.asarray((below[..., first] + below[..., last]) / 2)


@dataclass(frozen=True, eq=False)
class _Cells(Statistic):
    """Cells' estimates of one measure, and their values of the indicator."""

    measure: str
    x: np.ndarray
    y: np.ndarray
    method: str

    def batch_size(self, count: int) -> int:
        return max(1, _PAIRS_IN_A_TASK // len(self.x))

    def resampled(self, seed: int, batch: range) -> Draws:
        weights = self.design.multipliers(seed, batch)
        found = correlation(self.x, self.y, weights, self.method)
        # Two points always lie on a line, whatever the correlation.
        return {self.measure: np.where(np.count_nonzero(weights, axis=1) > 2, found, np.nan)}

    def test(self, estimates: Sequence[Estimate], plan: DrawPlan, runner: Runner) -> None:
        x, y = self.x, self.y
        if self.method == "spearman":
            x, y = _ranks(x, np.ones(len(x))), _ranks(y, np.ones(len(y)))
        nulls = np.concatenate(runner.map(_permute, (x, y, plan.seed), self.batches(plan.nulls)))
        for estimate in estimates:
            estimate.null_mean = nulls.mean()
            estimate.p_value = p_value(abs(estimate.estimate), abs(nulls))


def correlate(
    measure: str, x: np.ndarray, y: np.ndarray, method: str, plan: DrawPlan, runner: Runner
) -> Estimate:
    """Return the correlation, its interval on Fisher's scale, and a two-sided permutation test."""
    n = len(x)
    if n < 3:
        return Estimate(measure, n=n, reason=NoEstimate.UNDER_THREE_CELLS)
    order = np.lexsort([y, x])
    # Scaled to about 1, by a power of two so that no digit changes, lest squares overflow.
    x, y = (np.ldexp(each[order], -np.frexp(np.abs(each).max())[1]) for each in (x, y))
    result = Estimate(measure, float(correlation(x, y, np.ones(n), method)), n=n)
    if not result.is_defined:
        return Estimate(measure, n=n, reason=NoEstimate.NO_VARIANCE)
    cells = _Cells(Bootstrap.of(n), n - 2, measure, x, y, method)
    if plan.resamples:
        draws = result.own(cells.resample(plan, runner))
        result.add_interval(draws, cells.design, cells.df, plan.confidence)
        if result.has_interval:
            ends = _fisher_interval(result.estimate, draws, n, method, plan.confidence)
            result.conf_low, result.conf_high = ends
    if plan.nulls:
        cells.test([result], plan, runner)
    return result


def _fisher_interval(
    estimate: float, draws: np.ndarray, n: int, method: str, confidence: float
) -> tuple[float, float]:
    """Return an interval on Fisher's scale, never narrower than that for normal data.

    A resample can be in perfect order, which is infinite on that scale. So the spread is read from
    quantiles on the side towards 0, and not from the standard deviation.
    """
    ranked = method == "spearman"
    # Ranks cannot tell 1 from anything within half a swap of two neighbours.
    most = 1 - max(6 / (n**3 - n) if ranked else 0, 1e-15)
    sign = np.copysign(1, estimate)
    sizes = [abs(estimate), *np.nanquantile(sign * draws, [0.5, _NORMAL.cdf(-1)])]
    centre, median, one_error_in = np.arctanh(np.clip(sizes, -most, most))
    variance = (1 + ranked * estimate**2 / 2) / (n - 3)  # For ranks, Bonett and Wright's.
    reach = max(
        t_quantile(confidence, n - 2) * (median - one_error_in),
        normal_quantile(confidence) * np.sqrt(variance),
    )
    ends = sign * np.tanh([centre - reach, centre + reach])
    return float(min(*ends, estimate)), float(max(*ends, estimate))


def _permute(shared: tuple[np.ndarray, np.ndarray, int], batch: range) -> np.ndarray:
    x, y, seed = shared
    random = seeds.generator(seed, "permutation", batch.start)
    shuffled = random.permuted(np.tile(y, (len(batch), 1)), axis=1)
    return correlation(x, shuffled, np.ones(len(x)), "pearson")
