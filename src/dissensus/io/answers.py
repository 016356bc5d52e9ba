"""Columns of answers, weights and shares as numbers, unless a code could be taken for one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, listing, option
from dissensus.io import scales
from dissensus.io.options import EVERYTHING, MEASURED, AnswerOptions, Range, by_column
from dissensus.io.scales import LONG_CODE, MIN_ANSWERS, Floats
from dissensus.io.sifting import SiftedColumn, missing_with, read_column, without_codes
from dissensus.io.table import Table

# A few fractions among whole numbers, as of imputed means, do not make a column continuous.
MAX_FRACTIONS = 0.1
_SAMPLE_ROWS = 10_000


class Answers(NamedTuple):
    """A measured column.

    Attributes:
        values: The answers, with NaN for none. The array may be the user's own.
        scale: The range that was used, or None if the values were taken as they are.
        stated: Whether `valid` gave that range. If not, it was recognised.
        ends: The least and the greatest of the values.
    """

    values: Floats
    scale: Range | None
    stated: bool
    ends: Range


class _Verdict(NamedTuple):
    """Whether all of a column's values are answers, and its scale if it has one."""

    is_plain: bool
    scale: Range | None = None


def read_answers(
    table: Table, names: Sequence[object], options: AnswerOptions
) -> dict[str, Answers]:
    """Read the columns to measure. Stop, and ask for the scale, unless each is plainly on one."""
    columns = [read_column(table, table.column(name), options, measured=True) for name in names]
    verdicts = {column.name: _judge(column, options) for column in columns}
    doubtful = [column for column in columns if not verdicts[column.name].is_plain]
    if doubtful:
        raise _scale_error(doubtful, columns, options)
    answers = {}
    for column in columns:
        scale, stated = verdicts[column.name].scale, column.valid not in (None, EVERYTHING)
        answers[column.name] = Answers(column.values, scale, stated, column.ends)
    return answers


def _judge(column: SiftedColumn, options: AnswerOptions) -> _Verdict:
    values, labels, valid = column.values, column.labels, column.valid
    if valid == EVERYTHING:
        return _Verdict(True)
    if valid is not None:
        return _Verdict(not (labels and _labelled_inside(column, valid)), valid)

    low, high = column.ends
    sample = values[:: len(values) // _SAMPLE_ROWS + 1]
    sample = sample[~np.isnan(sample)]
    is_whole = np.sum(sample % 1 > 0) <= MAX_FRACTIONS * len(sample)
    if not (is_whole or labels or scales.looks_like_code(low) or scales.looks_like_code(high)):
        return _Verdict(True)  # This spares the counting of a long, continuous column.

    counts = column.counts
    if scales.labelled_codes(counts, labels):
        return _Verdict(False)
    if {low, high} <= set((options.recode or {}).values()):  # The user has named both ends.
        return _Verdict(True, (low, high))
    whole = counts[counts.index % 1 == 0]
    needs_scale = is_whole and len(whole) > 1
    scale = scales.usual_scale(whole, labels) if needs_scale else None
    if scale is not None and scale[0] <= low and high <= scale[1]:
        return _Verdict(True, scale)

    codes = scales.far_codes(counts.index.to_numpy()) + scales.heaped_codes(counts, labels)
    if counts.sum() >= MIN_ANSWERS:
        return _Verdict(not codes and not needs_scale)
    # In a handful of rows, an 8 or a −1 stands out only beside a scale that is used in full.
    rest = [value for value in counts.index if value not in codes]
    is_full = rest in (list(range(1, 5)), list(range(1, 6)), list(range(1, 8)))
    return _Verdict(not any(is_full or not -7 < code < LONG_CODE for code in codes))


def _labelled_inside(column: SiftedColumn, valid: Range) -> list[float]:
    """Return the values in a stated range that their labels show to be codes."""
    counts = column.counts
    heaped = scales.heaped_codes(counts, column.labels)
    inside = [code for code in heaped if code in column.labels and code not in valid]
    return sorted({*scales.labelled_codes(counts, column.labels), *inside})


def _scale_error(
    doubtful: list[SiftedColumn], columns: list[SiftedColumn], options: AnswerOptions
) -> InputError:
    """Show the columns. Advice names only codes that were seen, and never a range."""
    lines = [f"  {column.name!r}: {describe(column)}" for column in doubtful[:5]]
    if len(doubtful) > 5:
        lines.append(f"  and {len(doubtful) - 5:,} more columns")
    advice = "Look up the ends of the scale, and pass them as valid=(LOW, HIGH) (--valid LOW:HIGH)."
    advice += f" Codes inside the scale go in {option('missing')}."
    codes = {column.name: _sure_codes(column) for column in doubtful}
    every = sorted(set().union(*codes.values()))
    rest = [column.without(codes.get(column.name, [])) for column in columns]
    if all(_judge(column, options).is_plain for column in rest):
        # One list serves all the columns, unless a code in one is an answer in another.
        clash = any(np.isin(column.values, every).any() for column in rest)
        remedy = missing_with(codes if clash else {MEASURED: every}, options)
        if any(column.valid is None for column in doubtful):
            remedy += f", or pass the scale's ends as {option('valid')}"
        advice = f"To leave them out, pass {remedy}."
    if every:
        shown = listing(f"{code:.12g}" for code in every)
        advice = f'These look like codes for "no answer": {shown}. {advice}'
    return InputError(
        "The scale of these answers is not plain:\n" + "\n".join(lines) + f"\n{advice} "
        f"Only if every value is a real answer, as in a count, pass {option('valid', 'all')}."
    )


def _sure_codes(column: SiftedColumn) -> list[float]:
    """Return the codes that are labelled as such, or are five times as large as any answer."""
    counts = column.counts
    far = scales.far_codes(counts.index.to_numpy())
    rest = np.abs(counts.index.difference(pd.Index(far)).to_numpy()).max(initial=0)
    far = [code for code in far if abs(code) >= max(LONG_CODE, 5 * rest)]
    return sorted({*scales.labelled_codes(counts, column.labels), *far})


def describe(column: SiftedColumn) -> str:
    """List the counts and labels at both ends of a column."""
    counts = column.counts
    shown = []
    for value, count in pd.concat([counts[:5], counts[5:][-6:]]).items():
        label = f' ("{column.labels[value][:40]}")' if value in column.labels else ""
        shown.append(f"{value:.12g}{label} ×{count:,}")
    if len(counts) > len(shown):
        shown.insert(5, "…")
    return ", ".join(shown)


def codes_error(
    column: SiftedColumn, codes: list[float], use: str, options: AnswerOptions
) -> InputError:
    """Build the error for codes in a column that is not measured itself."""
    valid = by_column(options.valid)
    advice = f"Look up its scale, and pass {option('valid', valid | {column.name: 'LOW:HIGH'})}."
    if all(code >= LONG_CODE or code in _sure_codes(column) for code in codes):
        advice = f"To leave them out, pass {missing_with({column.name: codes}, options)}."
    as_they_are = option("valid", valid | {column.name: "all"})
    return InputError(
        f'Column {column.name!r}, {use}, may have codes for "no answer": '
        f"{listing(f'{code:.12g}' for code in codes)}. Its values are {describe(column)}. "
        f"{advice} If they are real, pass {as_they_are}."
    )


def read_quantities(table: Table, name: str, options: AnswerOptions) -> Floats:
    """Read a column that need not be on a scale, such as a country's income, but has no codes."""
    column = read_column(table, name, options, measured=True)
    if column.valid is None and (codes := _sure_codes(column)):
        raise codes_error(column, codes, "which is to be correlated", options)
    return column.values


def read_amounts(
    table: Table, name: object, kind: str, options: AnswerOptions, selected: Any = True
) -> Floats:
    """Read a column of weights or shares, as `kind` says. Only `selected` rows are checked."""
    column = read_column(table, table.column(name), options, measured=False)
    low, high = column.ends
    codes = []
    if low < 0 or (column.valid is None and (column.labels or scales.looks_like_code(high))):
        counts = column.counts
        codes = [float(value) for value in counts.index if value < 0]
        # A party can have 88% of the vote, but not if the shares then come to more than all of it.
        if column.valid is None and not (kind == "share" and np.nansum(column.values) < 102):
            far = [code for code in scales.far_codes(counts.index.to_numpy()) if code > 95]
            codes = sorted({*codes, *far, *_sure_codes(column)})
    column, codes = without_codes(column, codes, options)
    values = column.values
    rows = np.flatnonzero(np.isin(values, codes) & selected) if codes else np.arange(0)
    if not len(rows):
        return values
    if values[rows[0]] > 0:
        raise codes_error(column, [code for code in codes if code > 0], f"the {kind}s", options)
    negative = [code for code in codes if code < 0][:5]
    raise InputError(
        f"{table.locate(column.name, int(rows[0]))} has {values[rows[0]]:g}, and a {kind} cannot "
        f"be negative. If it is a code, pass {missing_with({column.name: negative}, options)}."
    )
