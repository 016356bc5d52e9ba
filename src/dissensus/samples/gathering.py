"""Gather what was found in every cell into a result's tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core import seeds
from dissensus.core.result import Result
from dissensus.core.schema import Schema, schemas_of
from dissensus.positions.estimates import Estimate, Outcome, Part, holds_estimates
from dissensus.samples import aggregates
from dissensus.samples.cells import Cell, Cells
from dissensus.samples.changes import CellEstimates, compare_cells
from dissensus.samples.measuring import Outcomes
from dissensus.samples.schemas import (
    BOOTSTRAP,
    COMPARABLE,
    DROPPED,
    ESTIMATE,
    ESTIMATES,
    FEW_ANSWERS,
    MIN_RESPONDENTS,
)

# The columns of a cell's part that hold the numbers of its groups.
_GROUP_COLUMNS = ("group", "group_a", "group_b")
# Figures need only so many rows, all told: as points, and to count into bins.
_MAX_OBSERVATIONS = 60_000
_MAX_ROWS_BINNED = 300_000
_MIN_ROWS_IN_A_CELL = 200


def gather(
    kind: str, cells: Cells, outcomes: Outcomes, settings: Mapping[str, Any], workers: int
) -> Result:
    """Return the result, as yet without findings."""
    schemas = schemas_of(kind)
    settings = cells.settings | dict(settings)
    keys, notes = rename_taken(kind, cells.keys, settings)
    pairs = list(zip(cells.cells, outcomes.own, strict=True))

    tables = {ESTIMATES.name: _stack(ESTIMATES, keys, map(_estimates, outcomes.own))}
    parts = [_parts(cell, outcome, cells) for cell, outcome in pairs]
    for name in dict.fromkeys(name for own in parts for name in own):
        tables[name] = _stack(schemas[name], keys, [own.get(name) for own in parts])
    if any(cell.comparable for cell in cells.cells):
        tables[COMPARABLE.name] = _stack(COMPARABLE, keys, map(_estimates, outcomes.comparable))
    compared = [
        CellEstimates(outcome.estimates, (cell.comparable or cell).covered, outcome.n_groups)
        for cell, outcome in zip(cells.cells, outcomes.comparable, strict=True)
    ]
    tables |= compare_cells(kind, keys, compared, settings)
    tables[DROPPED.name] = _dropped(keys, cells, outcomes.own)

    def some_rows(most: int) -> list[aggregates.CellRows]:
        each = max(_MIN_ROWS_IN_A_CELL, most // (len(pairs) + 2))
        return [_answers(cell, outcome, cells, each, settings["seed"]) for cell, outcome in pairs]

    observed = [_observations(own, cells.columns) for own in some_rows(_MAX_OBSERVATIONS)]
    details = {
        "observations": _stack(schemas["observations"], keys, observed),
        BOOTSTRAP.name: _stack(BOOTSTRAP, keys, [_for_comparisons(*pair) for pair in pairs]),
    }
    if FEW_ANSWERS.name in schemas and settings["incomplete"] == "use":
        sparse = [_few_answers(cell, cells) for cell in cells.cells]
        if any(sparse):
            details[FEW_ANSWERS.name] = _stack(FEW_ANSWERS, keys, sparse)
    if aggregates.HISTOGRAMS.name in schemas:
        details |= aggregates.aggregate(keys, some_rows(_MAX_ROWS_BINNED), settings)
    return Result(
        kind, tables, settings, notes=cells.notes + notes, details=details, workers=workers
    )


def rename_taken(
    kind: str, keys: pd.DataFrame, settings: dict[str, Any]
) -> tuple[pd.DataFrame, list[str]]:
    """Rename each `by` column whose name a table needs, in `settings` too. Return notes on that."""
    # A result may go on into a difference or a correlation, which keep its `by` columns.
    taken = {"estimate_a", "estimate_b", "indicator", "value"}
    taken |= {column.name for schema in schemas_of(kind).values() for column in schema.columns}
    for place, name in enumerate(settings["columns"]):
        taken |= {f"x{place}", f"mean_{name}", f"position_{name}"}
    renamed, notes = {}, []
    for name in (name for name in keys.columns if name in taken):
        renamed[name] = f"by_{name}"
        while renamed[name] in keys:
            renamed[name] += "_"
        notes.append(f"The tables have a {name!r} of their own, so yours is {renamed[name]!r}.")
    keys = keys.rename(columns=renamed)
    settings["by"] = list(keys.columns)
    settings |= {key: renamed.get(settings[key], settings[key]) for key in ("time", "along")}
    return keys, notes


def estimate_columns(estimates: Sequence[Estimate]) -> Part:
    """Return estimates as the columns of a table."""
    names = ["measure", *(column.name for column in ESTIMATE)]
    columns: Part = {name: [getattr(each, name) for each in estimates] for name in names}
    # A table holds a reason's wording, and not the code.
    columns["reason"] = np.array([each.reason and str(each.reason) for each in estimates], object)
    return columns


def _estimates(outcome: Outcome) -> Part:
    return estimate_columns(list(outcome.estimates.values()))


def _for_comparisons(cell: Cell, outcome: Outcome) -> Part:
    estimates = outcome.estimates.values()
    return {
        "measure": np.array(list(outcome.estimates), object),
        "bias": [estimate.bias for estimate in estimates],
        "df": [estimate.df for estimate in estimates],
        "n_columns": [len(cell.columns)] * len(estimates),
        "n_groups": [outcome.n_groups] * len(estimates),
    }


def _group_names(cell: Cell, outcome: Outcome) -> Sequence[Any]:
    if outcome.groups is not None:
        return range(1, outcome.groups.max() + 2)
    return cell.group_names or ()


def _named_groups(numbers: np.ndarray, names: Sequence[Any]) -> np.ndarray:
    """Return each number's name, and None for −1."""
    return np.asarray(np.fromiter([*names, None], object)[numbers])


def row_labels(cells: Cells, cell: Cell) -> np.ndarray:
    """Return the labels that a cell's rows have in the input."""
    rows = slice(None) if cell.sample.rows is None else cell.sample.rows
    return np.asarray(cells.table.frame.index[rows].to_flat_index().to_numpy())


def _parts(cell: Cell, outcome: Outcome, cells: Cells) -> dict[str, Part]:
    """Return a cell's parts of the tables, in the user's names."""
    parts = dict(outcome.tables)
    for name, part in outcome.row_tables.items():
        parts[name] = {"row": row_labels(cells, cell)} | part
    groups = _group_names(cell, outcome)
    return {name: _named(part, cell, cells.columns, groups) for name, part in parts.items()}


def _named(part: Part, cell: Cell, columns: list[str], groups: Sequence[Any]) -> Part:
    named: Part = {}
    for name, values in part.items():
        if holds_estimates(values):
            named[name] = [each.estimate for each in values]
            named[f"{name}_low"] = [each.conf_low for each in values]
            named[f"{name}_high"] = [each.conf_high for each in values]
        elif name in _GROUP_COLUMNS:
            named[name] = _named_groups(values, groups)
        elif name in ("column", "column_a", "column_b"):
            named[name] = np.array([columns[cell.columns[place]] for place in values], object)
        elif np.ndim(values) == 2:  # Rows by the cell's columns.
            own, blank = (
                dict(zip(cell.columns, values.T, strict=True)),
                np.full(len(values), np.nan),
            )
            named |= {f"{name}_{each}": own.get(p, blank) for p, each in enumerate(columns)}
        else:
            named[name] = values
    return named


def _stack(schema: Schema, keys: pd.DataFrame, parts: Iterable[Part | None]) -> pd.DataFrame:
    """Join the cells' parts of a table, each under its key."""
    parts = list(parts)
    sizes = [len(next(iter(part.values()))) if part else 0 for part in parts]
    given = [part for part in parts if part]
    columns: Part = {name: np.concatenate([part[name] for part in given]) for name in given[0]}
    for name in columns.keys() & _GROUP_COLUMNS:
        columns[name] = _in_own_type(columns[name])
    table = keys.take(np.repeat(np.arange(len(parts)), sizes)).reset_index(drop=True)
    return pd.concat([table, schema.from_columns(columns)], axis="columns")


def _in_own_type(names: np.ndarray) -> "pd.Series[Any]":
    """Keep whole numbers whole, even beside the blank of a row that has no group."""
    column = pd.Series(names, dtype=object)
    if column.isna().all():
        return column.astype("str")
    if column.hasnans and pd.api.types.infer_dtype(column) == "integer":
        return column.astype("Int64")
    return column.infer_objects()


def _dropped(keys: pd.DataFrame, cells: Cells, outcomes: list[Outcome]) -> pd.DataFrame:
    counts = [cell.dropped | each.dropped for cell, each in zip(cells.cells, outcomes, strict=True)]
    places: list[int] = []
    rows = []
    for place, own in enumerate([cells.dropped, *counts], -1):
        rows += [{"reason": reason, "count": count} for reason, count in own.items() if count]
        places += [place] * (len(rows) - len(places))
    if -1 in places:  # Rows outside every cell have no key.
        keys = nullable(keys)
    table = keys.reindex(places).reset_index(drop=True)
    return pd.concat([table, DROPPED.from_rows(rows)], axis="columns")


def nullable(keys: pd.DataFrame) -> pd.DataFrame:
    """Return the keys in types that can hold a blank."""
    types = {"i": "Int64", "u": "UInt64", "b": "boolean"}
    return keys.astype({name: types.get(kind.kind, kind) for name, kind in keys.dtypes.items()})


def _answers(
    cell: Cell, outcome: Outcome, cells: Cells, most: int, seed: int
) -> aggregates.CellRows:
    """Return all of a cell's rows, or a random `most`. Of several imputations, it is the first."""
    sample = cell.sample if outcome.groups is None else cell.sample.with_groups(outcome.groups)
    _, sample = next(cells.imputed(sample))
    if len(sample) > most:
        random = seeds.generator(seed, "observations")
        sample = sample.take(np.sort(random.choice(len(sample), most, replace=False)))
    values = dict(zip((cells.columns[p] for p in cell.columns), sample.columns, strict=True))
    return aggregates.CellRows(values, sample.groups, _group_names(cell, outcome), sample.weights)


def _few_answers(cell: Cell, cells: Cells) -> Part | None:
    """Return each group and column whose mean rests on too few answers to be shared."""
    _, sample = next(cells.imputed(cell.sample))
    if sample.groups is None or not len(sample):
        return None
    names, grouped = cell.group_names or (), sample.groups >= 0
    counts = np.array(
        [
            np.bincount(sample.groups[grouped & ~np.isnan(column)], minlength=len(names))
            for column in sample.columns
        ]
    )
    columns, groups = np.nonzero((counts > 0) & (counts < MIN_RESPONDENTS))
    if not len(groups):
        return None
    return _named({"group": groups, "column": columns}, cell, cells.columns, names)


def _observations(answers: aggregates.CellRows, columns: list[str]) -> Part:
    n_rows = answers.n_rows
    groups = np.full(n_rows, -1) if answers.groups is None else answers.groups
    part = {
        "group": _named_groups(groups, answers.names),
        "weight": np.ones(n_rows) if answers.weights is None else answers.weights,
    }
    for place, name in enumerate(columns):
        part[f"x{place}"] = answers.values.get(name, np.full(n_rows, np.nan))
    return part
