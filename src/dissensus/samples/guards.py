"""Inputs that would give a right sum and a wrong answer. They stop the run until the user acts."""

from collections.abc import Iterator

import numpy as np

from dissensus.core.errors import InputError, listing, option
from dissensus.positions.reasons import RowDropped
from dissensus.positions.sample import Sample
from dissensus.samples.cells import Cell, Cells

# A column this much wider than another, in range and in spread, has 16 times the say in the CPC.
MAX_SCALE_RATIO = 4
# Outliers are a few rows that make most of the variance, and lie this far from the others.
MAX_OUTLIERS = 5
MIN_OUTLIER_SDS = 8
_MIN_ROWS_TO_JUDGE = 20
_MAX_ROWS_SAMPLED = 20_000


def check_scales(cells: Cells) -> None:
    """Stop if a column would decide the CPC by its units alone."""
    step = 1 + sum(len(cell.sample) for cell in cells.usable) // _MAX_ROWS_SAMPLED
    parts: dict[str, list[np.ndarray]] = {}
    for cell in cells.usable:
        for place, column in zip(cell.columns, cell.sample.columns, strict=True):
            parts.setdefault(cells.columns[place], []).append(column[::step])
    answers = {name: _without_extremes(np.concatenate(own)) for name, own in parts.items()}
    answers = {name: own for name, own in answers.items() if len(own) and np.ptp(own) > 0}
    if len(answers) < 2:
        return
    sds, widths = (np.array([size(own) for own in answers.values()]) for size in (np.std, np.ptp))
    # A rare answer narrows a column's spread, but not its range.
    ratios = np.minimum(sds[:, None] / sds, widths[:, None] / widths)
    if ratios.max() >= MAX_SCALE_RATIO:
        names = list(answers)
        wide, narrow = (names[place] for place in divmod(int(ratios.argmax()), len(names)))
        times = (answers[wide].std() / answers[narrow].std()) ** 2
        raise InputError(
            f"The columns are on different scales: {wide!r} runs {_span(parts[wide])} and "
            f"{narrow!r} {_span(parts[narrow])}, so the first would count {times:,.0f} times as "
            f"much. Pass {option('standardize', True)} to let each column count equally, or "
            "standardize=False (--no-standardize) to keep their units."
        )


def check_one_scale(cells: Cells) -> None:
    """Stop where a party or a wave seems to be rated from 0 to 10, and another up to 100."""
    tops = np.full((len(cells.cells), len(cells.columns)), np.nan)
    for row, cell in enumerate(cells.cells):
        for place, ratings in zip(cell.columns, cell.sample.columns, strict=True):
            if len(_answered(ratings)) >= _MIN_ROWS_TO_JUDGE:
                tops[row, place] = np.nanmax(np.abs(ratings))
    lowest = np.fmin.reduce([*np.fmax.reduce(tops, axis=0), *np.fmax.reduce(tops, axis=1)])
    highest = np.fmax.reduce(tops, axis=None)
    if highest > MAX_SCALE_RATIO * lowest > 0:
        raise InputError(
            f"Some ratings reach {highest:g}, but those of a whole party or cell only {lowest:g}, "
            "as on another scale. Put them all on one. If they are, pass its ends as "
            f"{option('valid')}."
        )


def _answered(column: np.ndarray) -> np.ndarray:
    return np.asarray(column[~np.isnan(column)])


def _without_extremes(column: np.ndarray) -> np.ndarray:
    """Return a column's answers, less any outliers that the user may have chosen to keep."""
    answers = np.sort(_answered(column))
    most = _most_outliers(len(answers))
    return answers if len(answers) < _MIN_ROWS_TO_JUDGE else answers[most:-most]


def _most_outliers(n_rows: int) -> int:
    """Return how many rows can be outliers: two, or one in a hundred. More are a minority."""
    return min(max(n_rows // 100, 2), MAX_OUTLIERS)


def _span(parts: list[np.ndarray]) -> str:
    values = _answered(np.concatenate(parts))
    return f"from {values.min():.4g} to {values.max():.4g}"


def handle_outliers(cells: Cells, choice: str | None, standardize: bool) -> None:
    """Drop the outliers if `choice` says so; if it says nothing, stop and name them."""
    if choice == "keep":
        return
    for cell in cells.with_comparable():
        # The farthest rows can hide others, which would decide the result once they had gone.
        while not cell.problem:
            found = _find_outliers(cells, cell, standardize, stop=choice is None)
            if not found.any():
                break
            cell.drop(found, RowDropped.OUTLIER)


def _find_outliers(cells: Cells, cell: Cell, standardize: bool, stop: bool) -> np.ndarray:
    found = np.zeros(len(cell.sample), bool)
    widths = np.take(cells.widths, cell.columns)
    for places, sample in cells.imputed(cell.sample):
        for rows, share in _outliers(sample, widths, standardize):
            if stop:
                raise _outlier_error(cells, cell, sample, rows, share)
            found[np.arange(len(found))[places][rows]] = True
    return found


def _outliers(
    sample: Sample, widths: np.ndarray, standardize: bool
) -> Iterator[tuple[np.ndarray, float]]:
    """Yield rows that make most of the variance, and their share of it."""
    if len(sample) < _MIN_ROWS_TO_JUDGE:
        return
    # Once standardized, each column is swamped by its own outliers and by no other's.
    places, most = range(len(sample.columns)), _most_outliers(len(sample))
    for judged in [[place] for place in places] if standardize else [list(places)]:
        columns, widest = (
            [sample.columns[place] for place in judged],
            widths[judged] @ widths[judged],
        )
        if len(sample) > _MAX_ROWS_SAMPLED and _is_clearly_spread(columns, sample.weights, widest):
            continue
        weights = sample.full_weights()
        squares = _squared_distances(columns, weights)
        farthest = np.argpartition(-weights * squares, range(most))[:most]
        total = weights @ squares
        if 2 * weights[farthest] @ squares[farthest] <= total:
            continue
        for rows in (farthest[:count] for count in range(most, 0, -1)):
            others = weights.copy()
            others[rows] = 0
            from_others = _squared_distances(columns, others)
            variance = others @ from_others / others.sum()
            share = weights[rows] @ squares[rows] / total
            nearest = from_others[rows].min()
            is_far = nearest > MIN_OUTLIER_SDS**2 * variance
            # If all who are nearer agree, as on a rare yes, this is the only dissent to measure.
            if is_far and share > 0.5 and _vary(columns, from_others < nearest):
                yield np.sort(rows), share
                break


def _vary(columns: list[np.ndarray], rows: np.ndarray) -> bool:
    return any(len(np.unique(_answered(column[rows]))) > 1 for column in columns)


def _is_clearly_spread(
    columns: list[np.ndarray], weights: np.ndarray | None, widest: float
) -> bool:
    """Spare a long sample the full check: a part of it holds more variance than outliers could.

    `widest` is the greatest squared distance that there can be between two rows.
    """
    part = slice(None, None, 1 + len(columns[0]) // _MAX_ROWS_SAMPLED)
    some = [column[part] for column in columns]
    own_weights = np.ones(len(some[0])) if weights is None else weights[part]
    at_least = own_weights @ _squared_distances(some, own_weights)
    heaviest = 1 if weights is None else weights.max()
    return bool(at_least > 2 * MAX_OUTLIERS * heaviest * widest)


def _squared_distances(columns: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Return each row's squared distance from the weighted mean, over the columns that it has."""
    squares = np.zeros(len(weights))
    for column in columns:
        has = ~np.isnan(column)
        if weights[has].any():
            # From one of its values, so that equal values lie exactly 0 from their mean.
            gaps = column[has] - column[has][weights[has].argmax()]
            squares[has] += (gaps - np.average(gaps, weights=weights[has])) ** 2
    return squares


def _outlier_error(
    cells: Cells, cell: Cell, sample: Sample, rows: np.ndarray, share: float
) -> InputError:
    named = []
    for row in rows:
        gaps = np.array([abs(column[row] - np.nanmedian(column)) for column in sample.columns])
        worst = int(np.nanargmax(gaps))
        place = row if sample.rows is None else sample.rows[row]
        where = cells.table.locate(cells.columns[cell.columns[worst]], place)
        named.append(f"{where} has {sample.columns[worst][row]:.6g}.")
    subject = "That row makes" if len(rows) == 1 else "Those rows make"
    within = f" in the cell {listing(cell.key)}" if cell.key else ""
    return InputError(
        f"{' '.join(named)} {subject} {share:.0%} of the variance{within}, and would decide the "
        f"result. Correct the data, or pass {option('outliers', 'drop')} to measure the others, or "
        f"{option('outliers', 'keep')}."
    )
