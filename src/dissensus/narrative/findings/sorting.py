"""What sorting, constraint and overlap say, in sentences."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from dissensus.core.errors import option
from dissensus.core.result import Result
from dissensus.narrative.findings import cells
from dissensus.narrative.findings.cells import cell_name, compared, rounded, with_interval
from dissensus.narrative.findings.phrases import Settings, level, split_findings, too_few_nulls
from dissensus.narrative.findings.position_notes import notes
from dissensus.narrative.findings.position_phrases import SHOWN, p_text
from dissensus.narrative.formats import name_of
from dissensus.positions.measure import position_measures
from dissensus.positions.sorting.measures import NotSorted


def with_findings(result: Result) -> Result:
    """Return the result with its findings, its notes, and the columns that a terminal shows."""
    by = result.settings["by"]
    first, further = split_findings(_across_cells(result) if by else _one_sample(result))
    cautions = result.notes + notes(result)
    if (result.estimates["reason"] == NotSorted.NOT_TWO_GROUPS).any():
        cautions.append(
            f"For the overlap, keep two groups or merge them: see {option('keep_groups')}."
        )
    shown = {"estimates": [*by, *SHOWN]}
    return replace(result, findings=first, further_findings=further, notes=cautions, shown=shown)


def _one_sample(result: Result) -> Iterator[str]:
    settings, rows = result.settings, result.estimates.set_index("measure")
    columns, sorting = settings["columns"], rows.loc["sorting"]
    subject = f"The {len(columns)} items' mean absolute" if len(columns) > 1 else f"{columns[0]}'s"
    yield (
        f"{subject} correlation with {settings['group']}, or partisan sorting, is "
        f"{_judged(sorting, settings)}."
    )
    if not np.isnan(rows.estimate["constraint"]):
        value = _judged(rows.loc["constraint"], settings)
        yield f"The mean absolute correlation between items, or issue constraint, is {value}."
    if not np.isnan(rows.estimate["overlap"]):
        first, second = map(name_of, result.groups["group"])
        if not isinstance(result.groups["group"].iloc[0], str):
            first = f"groups {first}"
        value = _judged(rows.loc["overlap"], settings)
        yield f"The overlap between the answers of {first} and {second} is {value}."
    sizes = result.items.set_index("column")["correlation"].abs().dropna()
    if sizes.nunique() > 1 and sorting.p_value <= level(settings):
        yield (
            f"In this sample, {sizes.idxmax()} goes most closely with {settings['group']} "
            f"({rounded(sizes.max())}), and {sizes.idxmin()} least ({rounded(sizes.min())})."
        )


def _judged(row: Any, settings: Settings) -> str:
    """Write an estimate with its interval, and set it against chance."""
    value = with_interval(row, settings["confidence"])
    if np.isnan(row.null_mean):
        return value
    chance = f"{rounded(row.null_mean)} by chance"
    if np.isnan(row.p_value) or too_few_nulls(settings["nulls"], settings):
        return f"{value}, beside {chance}"
    verdict = "against" if row.p_value <= level(settings) else "not clearly different from"
    return f"{value}, {verdict} {chance} ({p_text(row.p_value)})"


def _across_cells(result: Result) -> Iterator[str]:
    settings, chance = result.settings, []
    for measure in position_measures(result.kind):
        rows, subject = compared(result, measure), cells.phrase(result.kind, measure)
        if len(rows) == 1:
            row = rows.iloc[0]
            yield f"For {cell_name(row, settings['by'])}, {subject} is {_judged(row, settings)}."
        elif len(rows):
            story = list(cells.over_time(result, measure, subject))
            yield from story or [cells.ranking(result, measure, subject)]
            if rows["p_value"].notna().any() and not too_few_nulls(settings["nulls"], settings):
                clear = (rows["p_value"] <= level(settings)).sum()
                opening = cells.in_how_many(clear, len(rows))
                chance.append(f"{opening}, {subject} differs clearly from chance.")
    if "comparable" in result.tables:
        yield "The cells are compared on the items and groups that they share (see comparable)."
    yield from cells.missing_cells(result)
    if chance:
        yield " ".join(chance)
