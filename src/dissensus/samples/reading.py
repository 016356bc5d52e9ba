"""From a table to a sample for each `by` cell, with every other row counted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from dissensus.core.checks import as_list
from dissensus.core.errors import InputError, option
from dissensus.core.options import FileOptions
from dissensus.io.answers import Answers, read_answers
from dissensus.io.options import AnswerOptions
from dissensus.io.query import query_columns, select_rows
from dissensus.io.sifting import without_missing
from dissensus.io.tables import Table, read_table
from dissensus.io.totals import find_total
from dissensus.positions.reasons import RowDropped
from dissensus.positions.sample import Sample, rescaled
from dissensus.samples.cells import Cell, Cells, Faults, describe
from dissensus.samples.options import GroupOptions, RowOptions, SurveyOptions
from dissensus.samples.series import series_settings
from dissensus.samples.survey import read_imputations, read_sampling, replicate_columns


@dataclass(frozen=True)
class Selection:
    """The options that say which rows to use, how to read them, and how they were sampled."""

    rows: RowOptions
    survey: SurveyOptions
    groups: GroupOptions
    answers: AnswerOptions
    file: FileOptions

    @classmethod
    def pick(cls, arguments: Mapping[str, Any]) -> Self:
        """Make the records from a function's `locals()`."""
        return cls(
            RowOptions.pick(arguments),
            SurveyOptions.pick(arguments),
            GroupOptions.pick(arguments),
            AnswerOptions.pick(arguments),
            FileOptions.pick(arguments),
        )

    def _single_columns(self) -> dict[str, Any]:
        """Return the options that each name one column."""
        design = {name: getattr(self.survey, name) for name in ("weights", "strata", "psu", "id")}
        return {**design, "imputation": self.rows.imputation, "group": self.groups.group}

    def read(self, data: Any, columns: Sequence[object]) -> Table:
        """Read a table that has `columns`, and those that the options name."""
        single = [*self._single_columns().values(), *as_list(self.rows.by)]
        named: list[Any] = [*columns, *single, *as_list(self.survey.replicate_weights)]
        for name in named:
            if np.ndim(name) or isinstance(name, dict | set):
                raise InputError(f"Pass the name of one column, not a {type(name).__name__}.")
        wanted = [name for name in named if name is not None]
        only = [*wanted, *query_columns(self.rows.where), *self.answers.columns()]
        table = read_table(data, wanted=wanted, only=only, **self.file.settings())
        table.expand(wanted)  # A misspelt name is the likeliest fault, so it is reported first.
        return table

    def read_answers(self, table: Table, columns: Sequence[object]) -> dict[str, Answers]:
        """Read the columns to measure, which may be patterns and ranges, under their own names."""
        return read_answers(table, _distinct(table.expand(columns)), self.answers)

    def read_groups(self, table: Table) -> tuple[pd.Categorical, Faults]:
        """Read each row's group, and mark the rows that have none to keep."""
        table = without_missing(table, [self.groups.group], self.answers)
        groups, left_out = table.groups(self.groups.group, self.groups.keep_groups)
        return groups, {RowDropped.GROUP_NOT_KEPT: left_out, RowDropped.NO_GROUP: groups.codes < 0}

    def selected(self, table: Table, measured: Sequence[str]) -> np.ndarray | None:
        """Mark the rows that `where` selects, if it is given."""
        if self.rows.where is None:
            return None
        return select_rows(table, self.rows.where, self.answers, measured)

    def cells(self, data: Any, columns: Sequence[object]) -> Cells:
        """Read `columns`, and the groups if there are any, into cells."""
        table = self.read(data, columns)
        answers = self.read_answers(table, columns)
        if self.groups.group is None:
            return self.split(table, answers)
        groups, faults = self.read_groups(table)
        cells = self.split(table, answers, groups.codes, faults)
        for cell in cells.cells:
            cell.group_names = list(groups.categories)
        if self.groups.keep_groups is not None and not isinstance(self.groups.keep_groups, Mapping):
            cells.settings["keep_groups"] = groups.categories.tolist()
        return cells

    def split(
        self,
        table: Table,
        answers: Mapping[str, Answers],
        groups: np.ndarray | None = None,
        faults: Faults | None = None,
    ) -> Cells:
        """Deal the rows into cells, leaving out those that the options or `faults` exclude."""
        columns = [answer.values for answer in answers.values()]
        names = _distinct([table.column(name) for name in as_list(self.rows.by)])
        design = [self.survey.strata, self.survey.psu, self.survey.id]
        coded = without_missing(table, [*names, *design], self.answers)
        by = {name: coded.categories(name) for name in names}
        imputations = read_imputations(table, self.rows.imputation, columns, groups)

        outside: Faults = {} if imputations is None else {RowDropped.NO_IMPUTATION: imputations < 0}
        chosen = self.selected(table, list(answers))
        if chosen is not None:
            outside[RowDropped.NOT_SELECTED] = ~chosen
        outside |= {f"no value of {name}": column.codes < 0 for name, column in by.items()}
        selected, dropped = _sift(outside, None)
        if selected is not None and not len(selected):
            raise InputError(f"No rows are left to measure: {describe(dropped)}.")

        faults = faults or {}
        wanted = ~np.any([*outside.values(), *faults.values()], axis=0)
        refuse_total(table, self.rows.where, wanted)
        sampling = read_sampling(coded, self.survey, self.answers, wanted, imputations)
        whole = Sample(
            columns, groups, sampling.weights, sampling.survey, None, sampling.replicates
        )
        keys, members = _group_rows(by, selected)
        cells = [
            _cell(tuple(key), whole, rows, faults | sampling.faults)
            for key, rows in zip(keys.to_dict("split")["data"] or [()], members, strict=True)
        ]
        settings = self._settings(table, answers) | series_settings(keys, self._time(table, names))
        settings["n_imputations"] = 1 if imputations is None else int(imputations.max()) + 1
        dropped = table.dropped | dropped
        notes = sampling.notes()
        widths = [answer.ends[1] - answer.ends[0] for answer in answers.values()]
        return Cells(
            table, list(answers), keys, cells, dropped, settings, notes, imputations, widths
        )

    def _time(self, table: Table, by: list[str]) -> str | None:
        if self.rows.time is None:
            return None
        if not table.has(self.rows.time) or table.column(self.rows.time) not in by:
            raise InputError(f"{option('time')} must name one of the columns in {option('by')}.")
        return table.column(self.rows.time)

    def _settings(self, table: Table, answers: Mapping[str, Answers]) -> dict[str, Any]:
        named = {key: name for key, name in self._single_columns().items() if name is not None}
        labels = table.variable_labels
        settings = {
            "input": table.name,
            "columns": list(answers),
            "labels": {name: labels[name] for name in answers if name in labels},
            **self.rows.settings(),
            **self.survey.settings(),
            **self.groups.settings(),
            **self.answers.settings(),
            **self.file.settings(),
            **{key: table.column(name) for key, name in named.items()},
            "ranges": [answer.scale if answer.stated else None for answer in answers.values()],
            "scales": [answer.scale for answer in answers.values()],
            "cluster": None,
        }
        if self.survey.replicate_weights is not None:
            settings["replicate_weights"] = replicate_columns(table, self.survey)
        return settings


def refuse_total(table: Table, where: str | None, wanted: Any = True) -> None:
    """Stop before a table's own total is measured as one more party, member or respondent."""
    for row in (-1, 0):
        total = find_total(table, row) if np.ravel(wanted)[row] else None
        if total:
            condition = f"`{total.column}` != {total.word!r}"
            if where:
                condition = f"({where}) and {condition}"
            raise InputError(
                f"{table.locate(total.column, row)} has {total.word!r}, and seems to be a total "
                f"or a mean. To leave it out, pass {option('where', condition)}. If it is data, "
                "rename it."
            )


def _distinct(names: list[str]) -> list[str]:
    repeated = [name for name in names if names.count(name) > 1]
    if repeated:
        raise InputError(f"Column {repeated[0]!r} is named twice. Name it once.")
    return names


def _cell(key: tuple[Any, ...], whole: Sample, rows: np.ndarray | None, faults: Faults) -> Cell:
    kept, counts = _sift(faults, rows)
    if kept is not None:
        sample = whole.take(kept)
    elif whole.weights is not None:
        sample = replace(whole, weights=rescaled(whole.weights))
    else:
        sample = whole
    return Cell(key, sample, list(range(len(whole.columns))), counts)


def _sift(faults: Faults, rows: np.ndarray | None) -> tuple[np.ndarray | None, dict[str, int]]:
    """Keep the rows without faults, and count each other one under its first. None is all rows."""
    counts = {}
    for reason, mask in faults.items():
        mask = mask if rows is None else mask[rows]
        count = int(np.count_nonzero(mask))
        if count:
            counts[reason] = count
            rows = np.flatnonzero(~mask) if rows is None else rows[~mask]
    return rows, counts


def _group_rows(
    by: dict[str, pd.Categorical], rows: np.ndarray | None
) -> tuple[pd.DataFrame, Sequence[np.ndarray | None]]:
    """Return each combination of the `by` values, in order, and its rows."""
    if not by:
        return pd.DataFrame(index=range(1)), [rows]
    codes = [column.codes for column in by.values()]
    rows = np.arange(len(codes[0])) if rows is None else rows
    rows = rows[np.lexsort([each[rows] for each in reversed(codes)])]
    changes = np.any([np.diff(each[rows]) != 0 for each in codes], axis=0)
    starts = np.flatnonzero(np.append(True, changes))
    keys = {name: column.categories[column.codes[rows[starts]]] for name, column in by.items()}
    return pd.DataFrame(keys), np.split(rows, starts[1:])
