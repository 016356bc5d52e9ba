"""How a table's rows were sampled and imputed, from the columns that say so."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dissensus.core.checks import as_list
from dissensus.core.errors import InputError, option
from dissensus.io.answers import read_amounts
from dissensus.io.options import AnswerOptions
from dissensus.io.table import Table
from dissensus.positions.design import Survey
from dissensus.positions.reasons import RowDropped
from dissensus.positions.replicates import ReplicateWeights
from dissensus.samples.cells import Faults
from dissensus.samples.options import SurveyOptions

_STRATUM_BITS = 32


class SamplingPlan(NamedTuple):
    """What is known of how all the rows were sampled, and the rows of which too little is."""

    weights: np.ndarray | None
    survey: Survey | None
    replicates: ReplicateWeights | None
    faults: Faults

    def notes(self) -> list[str]:
        sizes = np.empty(0) if self.survey is None else self.survey.sizes
        lonely = np.count_nonzero(sizes == 1)
        if len(sizes) < 2 or not lonely:
            return []
        return [
            f"Strata with one sampling unit: {lonely:,}. Each such unit is measured against the "
            "whole sample's mean, which errs towards wider intervals."
        ]


def read_sampling(
    table: Table,
    options: SurveyOptions,
    answers: AnswerOptions,
    selected: np.ndarray | bool,
    imputations: np.ndarray | None,
) -> SamplingPlan:
    """Read the design of the whole table. Only the weights of `selected` rows are checked."""
    weights = None
    faults: Faults = {}
    if options.weights is not None:
        weights = read_amounts(table, options.weights, "weight", answers, selected)
        faults = {RowDropped.NO_WEIGHT: np.isnan(weights), RowDropped.ZERO_WEIGHT: weights == 0}
    if options.replicate_weights is not None:
        replicates, blank = _replicates(table, options, weights)
        return SamplingPlan(
            weights, None, replicates, faults | {RowDropped.NO_REPLICATE_WEIGHT: blank}
        )
    survey, unplaced = _survey(table, options, imputations)
    return SamplingPlan(weights, survey, None, faults | unplaced)


def _codes(table: Table, name: str | None) -> np.ndarray:
    return np.zeros(len(table), int) if name is None else table.categories(name).codes.astype(int)


def _survey(
    table: Table, options: SurveyOptions, imputations: np.ndarray | None
) -> tuple[Survey | None, Faults]:
    """Number the strata and the units. A panel's people are its units, if it has no larger."""
    unit_column = options.id if options.psu is None else options.psu
    if options.strata is None and unit_column is None:
        return None, {}
    strata, units = _codes(table, options.strata), _codes(table, unit_column)
    no_unit = RowDropped.NO_ID if options.psu is None else RowDropped.NO_UNIT
    faults: Faults = {RowDropped.NO_STRATUM: strata < 0, no_unit: units < 0}
    known = (strata >= 0) & (units >= 0)
    if unit_column is None:
        counted = known if imputations is None else known & (imputations == 0)
        return Survey(
            strata, None, np.bincount(strata[counted], minlength=strata.max() + 1)
        ), faults
    # Many surveys number the units afresh in each stratum.
    units = strata << _STRATUM_BITS | units
    sizes = np.bincount(np.unique(units[known]) >> _STRATUM_BITS)
    return Survey(strata, units, sizes), faults


def _replicates(
    table: Table, options: SurveyOptions, weights: np.ndarray | None
) -> tuple[ReplicateWeights, np.ndarray]:
    """Return the replicate weights, and mark the rows that lack one."""
    names = replicate_columns(table, options)
    if len(names) < 2:
        raise InputError(f"{option('replicate_weights')} must name two columns or more.")
    factors = options.replicate_scale
    if factors is not None and len(factors) not in (1, len(names)):
        raise InputError(
            f"{option('replicate_scale')} takes one number, or one for each of the {len(names):,} "
            f"replicates, not {len(factors):,}."
        )
    replicates = np.array([table.numbers(name) for name in names])
    full = np.ones(len(table)) if weights is None else weights
    blank = np.isnan(replicates).any(axis=0)
    usable = (full > 0) & ~blank
    if not usable.any():
        raise InputError(f"No row has a weight and all of the {option('replicate_weights')}.")
    multipliers = np.divide(replicates, full, out=np.ones_like(replicates), where=usable)
    if multipliers.min() < 0:
        replicate, row = np.argwhere(multipliers < 0)[0]
        raise InputError(
            f"{table.locate(names[replicate], row)} has {replicates[replicate, row]:g}, and a "
            "replicate weight cannot be negative."
        )
    # A row's replicate weights average to its weight, where multipliers average to 1.
    means, own = replicates.mean(axis=0)[usable], full[usable]
    if np.std(means - own * means.mean() / own.mean()) > 2 * np.std(means) + 1e-6 * means.mean():
        raise InputError(
            f"The {option('replicate_weights')} do not follow the weights, so they seem to be "
            "multipliers. Multiply each by the row's weight."
        )
    method = str(options.replicate_method)
    return ReplicateWeights.of(multipliers, usable, method, options.fay_rho, factors), blank


def replicate_columns(table: Table, options: SurveyOptions) -> list[str]:
    """Return the replicate weights' names. A pattern such as "w*" may fit the full weight too."""
    full = None if options.weights is None else table.column(options.weights)
    names = dict.fromkeys(table.expand(as_list(options.replicate_weights)))
    return [name for name in names if name != full]


def read_imputations(
    table: Table, name: str | None, measured: Sequence[np.ndarray], groups: np.ndarray | None
) -> np.ndarray | None:
    """Number each row's imputation from 0, with −1 for a row that is in none.

    mice and Stata keep the data as they were, with their blanks, as imputation 0.
    """
    if name is None:
        return None
    column = table.categories(name)
    codes = column.codes.astype(int)
    if len(column.categories) > 1 and str(column.categories[0]) == "0":
        blanks = np.isnan(measured).sum(axis=0) + (0 if groups is None else groups < 0)
        is_original = blanks[codes == 0].sum() > blanks[codes == 1].sum()
        if is_original:
            codes = np.maximum(codes - 1, -1)
    sizes = np.bincount(codes[codes >= 0])
    if len(sizes) < 2:
        raise InputError(
            f"Column {table.column(name)!r} numbers fewer than two imputations. Stack all of them "
            f"in one table, or leave out {option('imputation')}."
        )
    if sizes.min() < sizes.max():
        raise InputError(
            f"The imputations in {table.column(name)!r} have from {sizes.min():,} to "
            f"{sizes.max():,} rows, but each must hold every row of the data. Check "
            f"{option('imputation')}."
        )
    return codes
