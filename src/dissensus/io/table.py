"""A table as it was read, whose columns are converted only when a measure asks for them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.checks import as_list
from dissensus.core.errors import InputError
from dissensus.io.categories import categorise, factorise
from dissensus.io.groups import check_groups, find_group, merge_groups
from dissensus.io.ids import as_text, spell
from dissensus.io.names import expand, find_column, name_key
from dissensus.io.numbers import (
    MISSING_SIGNS,
    NumberError,
    decimal_marks,
    extremes,
    parse_numbers,
    widen,
)
from dissensus.io.value_labels import distinct_labels

_SAMPLE_ROWS = 1000
_TRUTHS = ["true", "True", "TRUE", "false", "False", "FALSE"]
# Digits that a number would lose: leading zeros, and those past a float's fifteenth.
_NOT_A_QUANTITY = r"^\s*(?:\+?0\d|\d{16,}\s*$)"


@dataclass(eq=False)
class Table:
    """Rows and columns, with what is known of where they came from.

    Attributes:
        frame: The cells. From a text file or a workbook all are text, and blanks are missing.
        name: What messages call the input.
        dropped: The input's rows that are not in `frame`, counted by reason.
        labels: For each column that has them, its value labels by code.
        rows: Each row's number in the file, if the cells are a file's text.
        separator: What parts the cells, in a delimited file.
        headed: Whether the input named its columns. If not, they are `column_1` and so on.
        variable_labels: What the file says that each column holds.
    """

    frame: pd.DataFrame
    name: str = "the table"
    dropped: dict[str, int] = field(default_factory=dict)
    labels: dict[str, dict[Any, str]] = field(default_factory=dict)
    rows: pd.Index | None = None
    separator: str | None = None
    headed: bool = True
    variable_labels: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.frame)

    def take(self, chosen: np.ndarray) -> "Table":
        """Return the rows where `chosen` is true."""
        return self if chosen.all() else self.part(chosen)

    def part(self, places: slice | np.ndarray) -> "Table":
        """Return the rows at some places, under their own index and row numbers."""
        rows = None if self.rows is None else self.rows[places]
        return replace(self, frame=self.frame.iloc[places], rows=rows)

    def column(self, name: object) -> str:
        """Find the column that `name` means, whatever its letter case and spaces."""
        return find_column(self._by_place(name), self.frame.columns)

    def expand(self, names: Sequence[object]) -> list[str]:
        """Return the columns that names, patterns ("S*") and ranges ("S01:S30") mean."""
        return expand(map(self._by_place, names), list(self.frame.columns))

    def _by_place(self, name: object) -> object:
        return f"column_{name}" if not self.headed and self.has(f"column_{name}") else name

    def has(self, name: object) -> bool:
        """Say whether there is a column of this name, whatever its letter case and spaces."""
        return name is not None and name_key(name) in map(name_key, self.frame.columns)

    def is_labelled(self, name: str) -> bool:
        """Say whether every value of a column has a label."""
        labels = self.labels.get(name)
        return labels is not None and bool(self.frame[name].dropna().isin(list(labels)).all())

    def with_labels(self, *names: str | None) -> "Table":
        """Put labels in place of codes, in those of these columns that are labelled throughout.

        Stata numbers the names of each column apart, so only the labels match between two.
        """
        coded = [name for name in names if name and self.is_labelled(name)]
        texts = {name: self.frame[name].map(distinct_labels(self.labels[name])) for name in coded}
        if not texts:
            return self
        others = {name: own for name, own in self.labels.items() if name not in texts}
        return replace(self, frame=self.frame.assign(**texts), labels=others)

    def locate(self, name: str, place: int) -> str:
        """Say where a cell is, to begin a message."""
        row = self.frame.index[place] if self.rows is None else self.rows[place]
        return f"Row {row} of {self.name}, in column {name!r},"

    def floats(self, name: str) -> np.ndarray:
        """Return a column that holds numbers as floats, unchecked. They may be the user's own."""
        column = self.frame[name]
        if column.dtype == np.float64:
            return column.to_numpy()
        if str(column.dtype).lower() in ("float32", "float[pyarrow]"):
            return widen(column.to_numpy(np.float32, na_value=np.nan))
        return column.to_numpy(np.float64, na_value=np.nan)

    def numbers(self, name: object, blank: Collection[str] = ()) -> np.ndarray:
        """Return any column as finite floats, with NaN for a blank and for the words in `blank`."""
        name = self.column(name)
        column = self.frame[name]
        try:
            if column.dtype.kind in "iufb":
                values = self.floats(name)
            else:
                words = [word.strip().lower() for word in blank]
                values = parse_numbers(as_text(column), self._decimal_mark, words)
            if np.isinf(extremes(values)).any():
                raise NumberError(int(np.isinf(values).argmax()), "is not a finite number")
        except NumberError as error:
            cell = spell(column.iloc[error.place])[:60]
            where = self.locate(name, error.place)
            raise InputError(f"{where} has {cell!r}, which {error}.") from None
        return values

    def typed(self, name: object) -> pd.Series:
        """Return a column of a text file as numbers if nothing is lost by it, or else trimmed."""
        name = self.column(name)
        column = self.frame[name]
        if self.rows is None:
            return column
        cells = pd.Series(column.dropna().unique()).str.strip()
        cells = cells[cells != ""]
        if len(cells) and cells.isin(_TRUTHS).all():
            text = _trimmed(column)
            truth = text.str.lower() == "true"
            return truth.astype("boolean").mask(text.isna()) if text.hasnans else truth
        if not decimal_marks(cells.head(_SAMPLE_ROWS)) or cells.str.contains(_NOT_A_QUANTITY).any():
            return _trimmed(column)
        try:
            values = self.numbers(name)
        except InputError:
            return _trimmed(column)
        if np.isnan(values).all() and len(cells):
            return _trimmed(column)
        whole = (values % 1 == 0).all() and (np.abs(values) < 2**53).all()
        return pd.Series(values.astype(np.int64) if whole else values, column.index, name=name)

    def categories(self, name: object) -> pd.Categorical:
        """Return a column as sorted categories, under their value labels. A blank is missing."""
        name = self.column(name)
        column = self.typed(name)
        if self.rows is not None and column.dtype.kind == "f":
            # Text such as 1.1 and 1.10 names two things, though it is one number.
            text = self.frame[name][column.notna()].drop_duplicates()
            text = text.str.strip().str.replace(r"[.,]0+$", "", regex=True)
            if text.nunique() > column.nunique():
                column = self.frame[name].where(column.notna())
        return categorise(column, self.labels.get(name, {}))

    def distinct(self, name: object) -> tuple[np.ndarray, list[Any]]:
        """Return each cell's place among a column's distinct values (−1 if blank), and those."""
        places, values = factorise(self.frame[self.column(name)])
        return places, values.tolist()

    def groups(self, name: object, keep: Any = None) -> tuple[pd.Categorical, np.ndarray]:
        """Return the groups, and mark the rows whose group is not among those to `keep`."""
        name = self.column(name)
        groups, labels = self.categories(name), self.labels.get(name, {})
        if not as_list(keep):
            na_is_missing = "NA" in groups.categories and self._writes_missing_as_na()
            check_groups(name, groups, labels, na_is_missing)
            return groups, np.zeros(len(groups), bool)
        if isinstance(keep, Mapping):
            kept = merge_groups(name, groups, labels, keep)
        else:
            chosen = {find_group(name, groups.categories, labels, group) for group in as_list(keep)}
            kept = groups.set_categories([group for group in groups.categories if group in chosen])
        return kept, (groups.codes >= 0) & (kept.codes < 0)

    def find_group(self, name: object, code_or_label: object) -> Any:
        """Return the category of a column that a code or a label means."""
        name = self.column(name)
        names = self.categories(name).categories
        return find_group(name, names, self.labels.get(name, {}), code_or_label)

    def _writes_missing_as_na(self) -> bool:
        columns = (column for _, column in self.frame.items() if self.rows is not None)
        return any(
            (column == "NA").any() and decimal_marks(column.head(_SAMPLE_ROWS))
            for column in columns
            if not column.head(_SAMPLE_ROWS).str.lower().isin(MISSING_SIGNS).all()
        )

    def _decimal_mark(self, used: str, has_hundreds: bool) -> str | None:
        """Settle 1.234 or 1,234 by the table's separator and its other numbers, if they agree."""
        if used == "." and self.separator is None:
            return "."
        usual = {",": ".", ";": ","}.get(self.separator or "")
        if self._marks_in_use:
            mark, *others = self._marks_in_use
            return mark if not others and mark in (used, usual) else None
        likely = used == (usual or ".") and (self.separator == "," or not has_hundreds)
        return used if likely else None

    @cached_property
    def _marks_in_use(self) -> set[str]:
        sample = self.frame.head(_SAMPLE_ROWS)
        marks = (decimal_marks(column) for _, column in sample.items() if column.dtype == "str")
        return {next(iter(possible)) for possible in marks if len(possible) == 1}


def _trimmed(column: pd.Series) -> pd.Series:
    text = column.str.strip()
    return text.mask(text == "")
