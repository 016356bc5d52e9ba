"""A column without what `valid` and `missing` leave out of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.checks import as_list
from dissensus.core.errors import InputError, listing, option
from dissensus.io.categories import tidy
from dissensus.io.ids import spell
from dissensus.io.names import name_key
from dissensus.io.numbers import extremes, is_number
from dissensus.io.options import EVERYTHING, MEASURED, AnswerOptions, Range, by_column, parse_range
from dissensus.io.scales import Floats, Labels, count_values, means_no_answer
from dissensus.io.table import Table
from dissensus.io.value_labels import given_number, split_label
from dissensus.io.words import WordsError, read_numbers


@dataclass(frozen=True)
class SiftedColumn:
    """A column without what the options leave out of it."""

    name: str
    values: Floats
    labels: Labels
    valid: Range | None

    @cached_property
    def ends(self) -> Range:
        return extremes(self.values)

    @cached_property
    def counts(self) -> "pd.Series[int]":
        return count_values(self.values)

    def without(self, codes: list[float]) -> "SiftedColumn":
        if not codes:
            return self
        return replace(self, values=np.where(np.isin(self.values, codes), np.nan, self.values))


def read_column(table: Table, name: str, options: AnswerOptions, measured: bool) -> SiftedColumn:
    """Apply the options to a column. Those that name no column are for the measured ones."""
    valid = _own_entry(table, name, options.valid)
    if valid is None and measured:
        valid = by_column(options.valid).get(MEASURED)
    missing = _own_codes(table, name, options)
    missing += [code for code in _general_codes(options) if measured or not is_number(code)]
    try:
        values, labels = read_numbers(table, name, options.recode or {}, missing)
    except WordsError as error:
        raise _words_error(error, options) from None
    column = SiftedColumn(name, values, labels, None if valid is None else parse_range(valid))
    if np.isinf(column.ends).any():
        table.numbers(name)  # This stops, and names the cell.
    low, high = column.valid or EVERYTHING
    if column.ends[0] < low or column.ends[1] > high:
        column = replace(column, values=np.where((values < low) | (values > high), np.nan, values))
    return column.without(_numbers_among(missing))


def without_missing(table: Table, names: Iterable[object], options: AnswerOptions) -> Table:
    """Blank what `valid` and `missing` leave out of columns such as groups, if they name them."""
    cells = {}
    # A pattern such as "q*" is meant for the items, though it may fit the groups' column too.
    named = {table.column(name) for name in options.columns() if table.has(name)}
    for name in {table.column(name) for name in names if name is not None}.intersection(named):
        if table.typed(name).dtype.kind in "iuf":
            gone = np.isnan(read_column(table, name, options, measured=False).values)
        else:
            given = dict.fromkeys(map(name_key, _own_codes(table, name, options)), np.nan)
            valid = parse_range(_own_entry(table, name, options.valid) or "all")
            places, values = table.distinct(name)
            gone = np.array([*(_is_left_out(spell(v), given, valid) for v in values), True])[places]
        cells[name] = table.frame[name].mask(gone)
    return replace(table, frame=table.frame.assign(**cells)) if cells else table


def _is_left_out(text: str, missing: Mapping[str, float], valid: Range) -> bool:
    number, _ = split_label(text)
    is_outside = number is not None and not valid[0] <= number <= valid[1]
    return is_outside or given_number(text, missing) is not None


def _words_error(error: WordsError, options: AnswerOptions) -> InputError:
    refusals = [w for w in error.words if means_no_answer(w) or w[0] == "#" or is_number(w)]
    answers = [word[:60] for word in error.words if word not in refusals]
    remedy = missing_with({MEASURED: refusals}, options) if refusals else option("missing")
    advice = f"Words for no answer go in {remedy}."
    if answers:
        advice = (
            f"Pass a number for each answer in words ({listing(map(repr, answers), most=11)}), as "
            f"in recode={{'WORD': NUMBER}} (--recode WORD=NUMBER), or correct the cells. {advice}"
        )
    return InputError(f"{error.problem}. {advice}")


def _own_codes(table: Table, name: str, options: AnswerOptions) -> list[str]:
    return [str(code) for code in as_list(_own_entry(table, name, options.missing))]


def _own_entry(table: Table, name: str, given: Any) -> Any:
    """Return what `valid` or `missing` says of this column, by its name or else by a pattern."""
    entries = by_column(given)
    found = None
    for key, entry in entries.items():
        if key != MEASURED and key not in table.frame.columns and name in table.expand([key]):
            found = entry
    return entries.get(name, found)


def _general_codes(options: AnswerOptions) -> list[str]:
    return [str(code) for code in as_list(by_column(options.missing).get(MEASURED))]


def _numbers_among(codes: list[str]) -> list[float]:
    numbers = pd.to_numeric(pd.Series(codes, dtype=object), errors="coerce")
    return [float(number) for number in numbers.dropna()]


def without_codes(
    column: SiftedColumn, codes: list[float], options: AnswerOptions
) -> tuple[SiftedColumn, list[float]]:
    """Blank those of an unmeasured column's codes that `missing` lists, and return the others.

    The list is not applied whole: with `missing=[8, 9]`, a vote share of 9 is still one.
    """
    listed = [code for code in _numbers_among(_general_codes(options)) if code in codes]
    return column.without(listed), [code for code in codes if code not in listed]


def missing_with(codes: Mapping[str, list[Any]], options: AnswerOptions) -> str:
    """Spell `missing` with these codes added to the user's own."""
    entries = {key: as_list(entry) for key, entry in by_column(options.missing).items()}
    for name, own in codes.items():
        entries[name] = [*entries.get(name, []), *map(tidy, own)]
    return option("missing", entries[MEASURED] if list(entries) == [MEASURED] else entries)
