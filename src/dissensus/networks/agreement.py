"""Agreement of two networks' camps, corrected for chance and for error in the labels.

An account with few links is often put in the wrong camp, so two networks with the very same camps
seem to differ, and most among their masses. Random halves of one network's links show how much
such error lowers agreement, and Spearman's (1904) correction divides it out:

    agreement = κ(half of A, half of B) / √(κ(A's two halves) × κ(B's two halves))

where κ is Cohen's (1960) kappa, pooled over several random splits.
"""

from math import hypot, nan, sqrt
from typing import NamedTuple

import numpy as np

from dissensus.core.measure import Measure
from dissensus.core.reasons import Reason
from dissensus.core.resampling import normal_quantile
from dissensus.networks.matching import cross_table
from dissensus.networks.names import KINDS
from dissensus.networks.references import ATTENUATION, KAPPA
from dissensus.networks.replicates import Halves

MIN_RELIABILITY = 0.25  # Dividing by less would mostly magnify noise.
MIN_IN_BOTH_HALVES = 5
_DEGREE_STRATA = (3, 4, 6, 10)  # Where each stratum but the first begins.
# The correction assumes that two networks' errors are unrelated, though the same accounts are quiet
# in both. In halves of real networks it is off by about this share of its own size.
_ERROR_OF_CORRECTION = 0.04

AGREEMENT = Measure(
    name="agreement",
    label="Agreement",
    kinds=KINDS,
    about="the agreement of their camps, corrected for chance and for error in the labels",
    bounds=(-1, 1),
    citation=ATTENUATION,
    rank=50,
)
GAP = Measure(
    name="gap",
    label="Elite–mass gap in agreement",
    kinds=KINDS,
    about="the elites' agreement less the masses'",
    bounds=(-2, 2),
    rank=51,
)
RELIABILITY = Measure(
    name="reliability",
    label="Reliability",
    kinds=KINDS,
    about="Cohen's κ between the camps found in two random halves of the links",
    bounds=(0, 1),
    citation=KAPPA,
    rank=30,
)


class AgreementReason(Reason):
    TOO_THIN = "no agreement: half of a network's links are too thin to show these accounts' camps"


class Corrected(NamedTuple):
    """A value with its standard error, or why it is missing."""

    value: float = nan
    std_error: float = nan
    reason: Reason | None = None

    def minus(self, other: "Corrected") -> "Corrected":
        """Return the difference from an independent estimate."""
        error = hypot(self.std_error, other.std_error)
        return Corrected(self.value - other.value, error, self.reason or other.reason)

    def interval(
        self, confidence: float, bounds: tuple[float, float] = GAP.bounds
    ) -> tuple[float, float]:
        """Return the normal interval, cut to the values that the measure can take."""
        reach = normal_quantile(confidence) * self.std_error
        low, high = np.clip([self.value - reach, self.value + reach], *bounds)
        return float(low), float(high)


class _Kappa(NamedTuple):
    """Cohen's κ of a cross-table, and its derivative by the count in each cell."""

    value: float
    slope: np.ndarray

    @classmethod
    def of(cls, table: np.ndarray) -> "_Kappa":
        """Return (p − c)/(1 − c), where a share p agree and a share c would by chance."""
        total = table.sum() or 1
        rows, columns = table.sum(axis=1) / total, table.sum(axis=0) / total
        agreeing, chance = table.trace() / total, rows @ columns
        if not table.any() or chance >= 1:
            return cls(nan, np.full(table.shape, nan))
        kappa = (agreeing - chance) / (1 - chance)
        by_agreeing = np.eye(len(table)) - agreeing
        by_chance = np.add.outer(columns, rows) - 2 * chance
        return cls(float(kappa), (by_agreeing - (1 - kappa) * by_chance) / (1 - chance) / total)


def reliability(halves: Halves, n_groups: int) -> float:
    """Return κ between two halves' camps, over the accounts in both; 0 if it is lower."""
    table = cross_table(halves.labels[:, 0], halves.labels[:, 1], (n_groups, n_groups))
    return float(np.clip(_Kappa.of(table).value, *RELIABILITY.bounds))


def agreement(a: Halves, b: Halves, n_groups: int) -> Corrected:
    """Return the corrected agreement of two networks' camps, with its standard error.

    The error is by the delta method. It takes the accounts as a sample, and adds what varies from
    one random split to the next, which includes the search's own failures.

    Args:
        a: One network's halves, for the shared accounts.
        b: The other's, for the same accounts in the same order, with matching camps numbered alike.
        n_groups: The number of different labels.
    """
    kappas = _Kappas.of(a, b, n_groups)
    if np.isnan(kappas.value):
        return Corrected(reason=AgreementReason.TOO_THIN)
    votes_a, votes_b, across, within = kappas
    attenuation = kappas.attenuation
    corrected = across.value / attenuation

    # What a vote for each camp, in a half of A or of B, would add to the corrected value.
    gains = votes_b @ across.slope.T / attenuation, votes_a @ across.slope / attenuation
    by_account = (votes_a * gains[0]).sum(axis=1)
    accounts, variance = np.arange(len(by_account)), 0.0
    for labels, own, gain in zip((a.labels, b.labels), within, gains, strict=True):
        influence = own.weights * own.kappa.slope[labels[:, 0], labels[:, 1]]
        of_own_halves = -corrected / (2 * own.kappa.value) * influence
        of_votes = np.where(labels >= 0, gain[accounts, labels], 0.0)
        by_account += of_own_halves.sum(axis=0)
        by_split = of_own_halves.sum(axis=1) + of_votes.sum(axis=(1, 2))
        if len(by_split) > 1:
            variance += len(by_split) * by_split.var(ddof=1)
    variance += by_account @ by_account
    # A few accounts can agree perfectly, with no spread. One more that disagreed would cost 2/n.
    variance += (2 / len(accounts)) ** 2
    variance += (_ERROR_OF_CORRECTION * (corrected - across.value)) ** 2
    return Corrected(kappas.value, sqrt(variance))


def agreement_value(a: Halves, b: Halves, n_groups: int) -> float:
    """Return the value of `agreement` without its error, which is most of the work."""
    return _Kappas.of(a, b, n_groups).value


class _Kappas(NamedTuple):
    """The three κ of the correction, and the votes that the one across networks is made of."""

    votes_a: np.ndarray
    votes_b: np.ndarray
    across: _Kappa
    within: list["_Repeatability"]

    @classmethod
    def of(cls, a: Halves, b: Halves, n_groups: int) -> "_Kappas":
        votes_a, votes_b = _votes(a.labels, n_groups), _votes(b.labels, n_groups)
        weight_across = votes_a.sum(axis=1) * votes_b.sum(axis=1)
        within = [_Repeatability.of(halves, weight_across, n_groups) for halves in (a, b)]
        return cls(votes_a, votes_b, _Kappa.of(votes_a.T @ votes_b), within)

    @property
    def attenuation(self) -> float:
        return sqrt(self.within[0].kappa.value * self.within[1].kappa.value)

    @property
    def value(self) -> float:
        """The corrected agreement, or NaN if the halves are too thin."""
        if not all(each.is_solid for each in self.within):
            return nan
        return float(np.clip(self.across.value / self.attenuation, *AGREEMENT.bounds))


class _Repeatability(NamedTuple):
    """κ between one network's own halves, and the weight in it of each [split, account]."""

    kappa: _Kappa
    weights: np.ndarray
    is_solid: bool

    @classmethod
    def of(cls, halves: Halves, weight_across: np.ndarray, n_groups: int) -> "_Repeatability":
        """Weight the accounts so that their degrees are those of the comparison across networks.

        Accounts in both halves are the more active ones, whose labels are better. Those with two
        links, one in each half, also stand for those with one.
        """
        first, second = halves.labels[:, 0], halves.labels[:, 1]
        in_both = (first >= 0) & (second >= 0)
        stratum = np.digitize(halves.degree, _DEGREE_STRATA)
        wanted = np.bincount(stratum, weight_across)
        present = np.bincount(stratum, in_both.sum(axis=0))
        weights = in_both * (wanted / present.clip(1))[stratum]
        kappa = _Kappa.of(cross_table(first, second, (n_groups, n_groups), weights))
        enough = in_both.sum(axis=1).mean() >= MIN_IN_BOTH_HALVES
        is_solid = bool(enough and kappa.value >= MIN_RELIABILITY)
        return cls(kappa, weights, is_solid)


def _votes(halves: np.ndarray, n_groups: int) -> np.ndarray:
    """Count the halves that put each account (row) in each camp (column)."""
    return np.array([(halves == group).sum(axis=(0, 1)) for group in range(n_groups)], float).T
