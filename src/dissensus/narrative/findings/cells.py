"""How findings name cells and estimates, rank the cells, and follow them through time."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import listing
from dissensus.core.resampling import normal_quantile
from dissensus.core.result import Result
from dissensus.narrative.findings.phrases import (
    Settings,
    capitalized,
    counted,
    interval_name,
    level,
)
from dissensus.narrative.formats import name_of, number
from dissensus.positions.compare import MIN_TIMES
from dissensus.positions.measure import position_measures

_MAX_SERIES = 3
_YEARS = 1750, 2100


def rounded(value: float) -> str:
    """Write an estimate to about three digits.

    >>> [rounded(value) for value in (43.41, -2.346, 0.15271, 0.00423, 0)]
    ['43.4', '−2.35', '0.153', '0.0042', '0.000']
    """
    if 0.99995 <= value <= 1:  # Or a sum that is 1 but for its last bits would read 1.0000.
        return "1.00"
    size = abs(value)
    if 0 < size < 0.01:
        return number(value, min(1 - int(np.floor(np.log10(size))), 6))
    return number(value, 1 if size >= 10 else 2 if size >= 1 else 3)


def interval(row: Any, confidence: float) -> str:
    return f"{interval_name(confidence)} {rounded(row.conf_low)} to {rounded(row.conf_high)}"


def with_interval(row: Any, confidence: float, unit: str = "", column: str = "estimate") -> str:
    """Write an estimate with its interval, if it has one."""
    value = rounded(row[column]) + unit
    return value if np.isnan(row.conf_low) else f"{value} ({interval(row, confidence)})"


def phrase(kind: str, name: str) -> str:
    """Name a measure in a sentence."""
    return position_measures(kind)[name].title


def in_how_many(count: int, total: int) -> str:
    """Open a sentence that holds for some of the cells.

    >>> in_how_many(0, 4), in_how_many(3, 4), in_how_many(4, 4), in_how_many(2, 2)
    ('In none of the 4 samples', 'In 3 of the 4 samples', 'In all 4 samples', 'In both samples')
    """
    if count == total > 1:
        return "In both samples" if total == 2 else f"In all {total:,} samples"
    return f"In {f'{count:,}' if count else 'none'} of the {counted(total, 'sample')}"


def cell_name(row: Any, by: list[str]) -> str:
    """Name a cell."""
    return ", ".join(_value_name(name, row[name]) for name in by)


def _is_year(column: str, value: Any) -> bool:
    is_number = isinstance(value, int | float | np.number)
    return is_number and (_YEARS[0] <= value <= _YEARS[1] and "year" in column.casefold())


def _value_name(column: str, value: Any) -> str:
    """A bare number would say little, so it follows its column's name."""
    if isinstance(value, str | date) or _is_year(column, value):
        return name_of(value)
    return f"{column} {name_of(value)}"


def compared(result: Result, measure: str) -> pd.DataFrame:
    """Return a measure's estimates on what the cells share, but none of a single person."""
    table = result.tables.get("comparable", result.estimates)
    return table[(table["measure"] == measure) & (table["n"] > 1)].dropna(subset="estimate")


def _rows_of(result: Result, table: str, measure: str) -> pd.DataFrame:
    rows = result.tables.get(table, pd.DataFrame(columns=["measure", "p_value"]))
    return rows[rows["measure"] == measure]


def ranking(result: Result, measure: str, subject: str) -> str:
    """Say in which cells `subject` is highest and lowest, and whether any two differ clearly."""
    rows, by = compared(result, measure), result.settings["by"]
    least, most = (rows.iloc[place] for place in (rows.estimate.argmin(), rows.estimate.argmax()))
    if least.estimate == most.estimate:
        return f"{capitalized(subject)} is {rounded(most.estimate)} for every {listing(by)}."
    changes = _rows_of(result, "changes", measure)
    if len(rows) == 2 and len(changes) == 1 and changes.conf_low.notna().all():
        return _two_cells(rows, changes.iloc[0], subject, result.settings)
    sentence = (
        f"{capitalized(subject)} is highest for {cell_name(most, by)} ({rounded(most.estimate)}) "
        f"and lowest for {cell_name(least, by)} ({rounded(least.estimate)})"
    )
    if len(rows) > 2:
        sentence += f"; the median of all {len(rows):,} is {rounded(rows.estimate.median())}"
    if rows.std_error.count() > 1 and not _any_differ(result, measure, rows):
        sentence += ". No two differ by more than sampling error explains"
    return sentence + "."


def _two_cells(rows: pd.DataFrame, change: Any, subject: str, settings: Settings) -> str:
    first, second = (
        f"{rounded(row.estimate)} for {cell_name(row, settings['by'])}"
        for _, row in rows.iterrows()
    )
    difference = with_interval(change, settings["confidence"], column="change")
    doubt = "" if change.p_value <= level(settings) else " that is within sampling error"
    return f"{capitalized(subject)} is {second} and {first}, a difference of {difference}{doubt}."


def _any_differ(result: Result, measure: str, rows: pd.DataFrame) -> bool:
    """Say whether any two cells differ, allowing for their number by Bonferroni's rule."""
    alpha = level(result.settings)
    p_values = _rows_of(result, "changes", measure)["p_value"].dropna()
    reach = normal_quantile(1 - alpha / len(rows)) * rows.std_error
    apart = (rows.estimate - reach).max() > (rows.estimate + reach).min()
    # A clear trend is a difference too, though no one pair may show it.
    trending = (_rows_of(result, "trends", measure)["p_value"] <= alpha).any()
    return bool(apart or trending or (p_values * len(p_values) <= alpha).any())


def whole_changes(result: Result, measure: str) -> pd.DataFrame:
    """Return each series' change from its first time to its last, with its trend if it has one."""
    changes, settings = _rows_of(result, "changes", measure), result.settings
    if changes.empty or settings["time"] is None:
        return pd.DataFrame()
    others = _others(settings)
    whole = changes.drop_duplicates([*others, "measure"], keep="last").dropna(subset="change")
    trends = _rows_of(result, "trends", measure)
    if trends.empty:
        return whole.assign(slope=np.nan)
    return whole.merge(trends, "left", [*others, "measure"], suffixes=("", "_of_slope"))


def _others(settings: Settings) -> list[str]:
    return [name for name in settings["by"] if name != settings["time"]]


def over_time(result: Result, measure: str, subject: str, unit: str = "") -> Iterator[str]:
    """Say how `subject` moved. Only a clear trend, or a clear change of two times, is a rise."""
    series, settings = whole_changes(result, measure), result.settings
    others = _others(settings)
    if len(series) > _MAX_SERIES:
        yield _many_series(series, subject, settings)
        return
    for place, (_, row) in enumerate(series.iterrows()):
        opening = subject if place == 0 else "it"
        if others:
            opening = f"for {cell_name(row, others)}, {opening}"
        yield capitalized(f"{opening} {_movement(row, unit, settings)}.")


def _direction(row: Any, settings: Settings) -> int:
    """Return 1 for a clear rise, −1 for a clear fall, and otherwise 0."""
    if np.isnan(row.slope):
        p_value, low = row.p_value, row.conf_low
    else:
        p_value, low = row.p_value_of_slope, row.conf_low_of_slope
    if not p_value <= level(settings):
        return 0
    return 1 if low > 0 else -1


def _movement(row: Any, unit: str, settings: Settings) -> str:
    time, confidence = settings["time"], settings["confidence"]
    first, last = (_value_name(time, row[end]) for end in ("cell_from", "cell_to"))
    before, after = rounded(row.estimate_from), rounded(row.estimate_to)
    when = "on" if re.fullmatch(r"\d{4}-\d\d-\d\d", first) else "in"
    ends = f"from {before}{unit} {when} {first} to {after} {when} {last}"
    if np.isnan(row.conf_low):
        return f"went {ends}"
    direction = _direction(row, settings)
    change = f"a change of {with_interval(row, confidence, column='change')}"
    if np.isnan(row.slope):
        verb = {1: "rose", -1: "fell", 0: "went"}[direction]
        return f"{verb} {ends}, {change}" + ("" if direction else " that is within sampling error")
    if not direction:
        few = f" over only {MIN_TIMES} times" if row.n_cells == MIN_TIMES else ""
        if row.p_value <= level(settings):  # The ends differ, but the path between them wavers.
            return f"went {ends}, {change}, though with no clear trend{few}"
        return f"went {ends}, {change}, with no clear trend{few}"
    low, high = sorted([abs(row.conf_low_of_slope), abs(row.conf_high_of_slope)])
    in_years = not isinstance(row.cell_to, int | float | np.number) or _is_year("year", row.cell_to)
    return (
        f"went {ends}, {'rising' if direction > 0 else 'falling'} by {rounded(abs(row.slope))} "
        f"{'a year' if in_years else f'per {time}'} ({interval_name(confidence)} {rounded(low)} to "
        f"{rounded(high)})"
    )


def _many_series(series: pd.DataFrame, subject: str, settings: Settings) -> str:
    opening = f"Of {len(series):,} series by {listing(_others(settings))}, {subject}"
    if series.conf_low.isna().all():
        higher, lower = (series.change > 0).sum(), (series.change < 0).sum()
        return f"{opening} ends higher than it began in {higher:,}, and lower in {lower:,}."
    directions = [_direction(row, settings) for _, row in series.iterrows()]
    return (
        f"{opening} clearly rose in {directions.count(1):,} and fell in {directions.count(-1):,}, "
        f"where chance alone would give {level(settings) * len(series):.2g} in all."
    )


def missing_cells(result: Result) -> list[str]:
    """Say which cells have no estimate at all, and why."""
    estimates, by = result.estimates, result.settings["by"]
    cells = estimates.groupby(by, sort=False).agg({"estimate": "count", "reason": "first"})
    empty = cells[cells.estimate == 0].reset_index()
    causes = empty.reason.value_counts()
    if causes.empty:
        return []
    if causes.sum() <= _MAX_SERIES:
        named = (f"{cell_name(row, by)} ({row['reason']})" for row in empty.to_dict("records"))
        return [f"No estimate for {listing(named)}."]
    why = listing((f"{reason} (in {n:,})" for reason, n in causes.items()), 3)
    return [f"No estimate for {causes.sum():,} of {counted(len(cells), 'cell')}: {why}."]
