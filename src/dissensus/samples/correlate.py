"""A result's cells, matched with the rows of an outside table and correlated with them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dissensus.core.checks import as_list
from dissensus.core.errors import InputError, listing, unknown
from dissensus.core.options import FileOptions, ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.core.schema import Column, Schema
from dissensus.io.answers import read_quantities
from dissensus.io.ids import spell
from dissensus.io.options import AnswerOptions
from dissensus.io.tables import Table, read_table
from dissensus.positions.correlation import correlate
from dissensus.positions.plan import VALUES_BY_DEFAULT, DrawPlan
from dissensus.samples.gathering import estimate_columns
from dissensus.samples.schemas import COMPARABLE, DROPPED, ESTIMATE, MEASURE
from dissensus.samples.stored import Unmatched, dropped_table, n_cells, without_lone_respondents

_POINT_COST = 20  # A point of a correlation costs as much as so many values of a total.

_INDICATOR = Column("indicator", "str", role="key")
CORRELATIONS = Schema(
    "estimates",
    kinds=("correlate",),
    about="Each measure's correlation with the indicator, over n cells.",
    columns=(MEASURE, _INDICATOR, *ESTIMATE),
)
POINTS = Schema(
    "points",
    kinds=("correlate",),
    about="What was correlated: each cell's estimate, and its value of the indicator.",
    columns=(MEASURE, _INDICATOR, Column("estimate"), Column("value")),
)


class Matched(NamedTuple):
    """Each estimate beside each indicator's value, what found no match, and the settings."""

    points: pd.DataFrame
    dropped: pd.DataFrame
    settings: dict[str, Any]


def match(
    result: Result,
    table: Any,
    indicator: Any,
    on: Any,
    by: Any,
    answers: AnswerOptions,
    file: FileOptions,
) -> Matched:
    """Read the indicators, and find each cell's row."""
    names, by = matching_columns(result.settings["by"], on, as_list(by))
    outside = read_table(table, wanted=[*names.values(), *as_list(indicator)], **file.settings())
    indicators = list(dict.fromkeys(outside.expand(as_list(indicator))))
    if not indicators:
        raise InputError("indicator must name a column of the table.")
    on = [name for name in names if name not in by]
    # A cell that has other columns or groups would move the correlation by that alone.
    estimates = result.tables.get(COMPARABLE.name, result.estimates)
    rows, n_unused = _match(estimates, outside, _also_by(outside, by) | names)

    estimates = without_lone_respondents(result, estimates)[[*by, *on, "measure", "estimate"]]
    values = {name: read_quantities(outside, name, answers) for name in indicators}
    points = pd.concat(
        estimates.assign(indicator=name, value=np.append(own, np.nan)[rows])
        for name, own in values.items()
    )[[*by, *on, *(column.name for column in POINTS.columns)]]
    n_unmatched = round(n_cells(result) * float(np.mean(rows < 0)))
    dropped = dropped_table({Unmatched.CELL: n_unmatched, Unmatched.ROW: n_unused})
    settings = {"input": outside.name, "of": result.kind, "on": on, "by": by}
    settings |= {name: result.settings[name] for name in ("columns", "group", "cluster")}
    settings |= {"indicator": indicators, **answers.settings(), "result": result.settings}
    settings["comparable"] = COMPARABLE.name in result.tables
    return Matched(points, dropped, settings)


def correlate_points(
    matched: Matched, method: str, resampling: ResamplingOptions, runner: Runner
) -> Result:
    """Correlate each measure with each indicator, apart for each value of `by`."""
    by = matched.settings["by"]
    plan = DrawPlan.choose(resampling, VALUES_BY_DEFAULT / _POINT_COST / len(matched.points))
    found, names = [], [*by, "indicator", "measure"]
    # A measure that no cell has, as one that needs nulls, is left out unless all are such.
    measured = matched.points.groupby("measure")["estimate"].transform("count") > 0
    points = matched.points[measured] if measured.any() else matched.points
    for key, part in points.groupby(names, sort=False):
        x, y = part[["estimate", "value"]].dropna().to_numpy().T
        found.append(correlate(part["measure"].iloc[0], x, y, method, plan.for_cell(key), runner))
    keys = points[names].drop_duplicates(ignore_index=True)
    columns = estimate_columns(found) | {"indicator": keys["indicator"]}
    tables = {
        CORRELATIONS.name: pd.concat([keys[by], CORRELATIONS.from_columns(columns)], axis=1),
        POINTS.name: matched.points.dropna(subset=["estimate", "value"], ignore_index=True),
        DROPPED.name: matched.dropped,
    }
    return Result(
        "correlate",
        tables,
        matched.settings | {"method": method} | plan.settings(),
        workers=runner.workers,
    )


def matching_columns(cells: list[str], on: Any, by: list[str]) -> tuple[dict[str, Any], list[str]]:
    """Return the table's name for each column to match on, and the columns to correlate by."""
    if not cells:
        raise InputError("A correlation needs many estimates. Measure with by, such as by='year'.")

    def own(name: str) -> str:
        for spelling in (name, f"by_{name}"):
            if spelling in cells:
                return spelling
        raise unknown("by column in the result called", name, cells)

    by = list(dict.fromkeys(map(own, by)))
    if not isinstance(on, Mapping):
        on = {name: name for name in as_list(on) or [name for name in cells if name not in by]}
    names = {own(name): theirs for name, theirs in on.items()}
    left = [name for name in cells if name not in names and name not in by]
    if left:
        raise InputError(
            f"The result also has cells by {listing(map(repr, left))}. Add that to on, to match "
            "by it, or to by, to correlate apart."
        )
    if set(names) <= set(by):
        raise InputError("by leaves one cell for each correlation. Keep a column for on alone.")
    return names, by


def _also_by(table: Table, by: list[str]) -> dict[str, str]:
    names = {}
    for name in by:
        for spelling in (name.removeprefix("by_"), name):
            with suppress(InputError):
                names[name] = table.column(spelling)
    return names


def _match(estimates: pd.DataFrame, table: Table, names: dict[str, Any]) -> tuple[np.ndarray, int]:
    """Return each estimate's row of the table, or −1; and the number of rows that match none."""
    ours = pd.MultiIndex.from_arrays([estimates[name].map(spell) for name in names])
    columns = [pd.Series(table.categories(name)).astype(object) for name in names.values()]
    theirs = pd.MultiIndex.from_arrays([c.map(spell, na_action="ignore") for c in columns])
    used = theirs.isin(ours).nonzero()[0]
    if not len(used):
        raise InputError(
            f"No cell matches a row of {table.name} on {listing(names)}. The cells begin with "
            f"{listing(ours[0])}, and the rows with {listing(theirs[0])}."
        )
    repeated = theirs[used].duplicated()
    if repeated.any():
        raise InputError(
            f"{table.name} has several rows for {listing(theirs[used][repeated][0])}. Keep one row "
            "for each cell, for example their mean."
        )
    return np.append(used, -1)[theirs[used].get_indexer(ours)], len(table) - len(used)
