"""Separate results, stacked into one whose cells can be compared and drawn as a series."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from dissensus.core.errors import InputError, listing, option
from dissensus.core.result import Result
from dissensus.core.schema import schemas_of
from dissensus.samples.aggregates import HISTOGRAMS
from dissensus.samples.changes import CHANGES, TRENDS, compare_cells
from dissensus.samples.gathering import rename_taken
from dissensus.samples.schemas import BOOTSTRAP, COMPARABLE, FEW_ANSWERS
from dissensus.samples.series import series_settings
from dissensus.samples.stored import (
    check_alike,
    check_result,
    have_other_units,
    other_parties_rated,
    stored_cells,
    unlike,
)


def stack_results(labelled: Mapping[Any, Result], name: str) -> Result:
    """Return one result, in which a new first `by` column, `name`, holds each result's label."""
    labels, results = list(labelled), list(labelled.values())
    first, kind = results[0], results[0].kind
    stored = [stored_cells(result) for result in results]
    keys = _labelled([keys for keys, _ in stored], labels, name)
    settings = first.settings | series_settings(keys, first.settings.get("time"))
    settings["along"] = settings["time"] or name
    settings["stacked"] = {label: result.settings for label, result in labelled.items()}
    settings["input"] = listing(dict.fromkeys(result.settings["input"] for result in results))
    alike = len({cell.columns for _, cells in stored for cell in cells if cell.n_groups}) < 2
    settings["compared_columns"] = first.settings["columns"] if alike else None
    keys, notes = rename_taken(kind, keys, settings)
    notes += other_parties_rated(result.settings for result in results)
    name = settings["by"][0]

    schemas = schemas_of(kind)
    tables = {}
    for table in first.tables:
        is_kept = table not in (CHANGES.name, TRENDS.name, COMPARABLE.name)
        if is_kept and not schemas[table].private and all(table in r.tables for r in results):
            tables[table] = _labelled([result.tables[table] for result in results], labels, name)
    tables |= compare_cells(kind, keys, [cell for _, cells in stored for cell in cells], settings)

    kept = [BOOTSTRAP.name]
    if all(result.settings["columns"] == first.settings["columns"] for result in results):
        kept += [HISTOGRAMS.name] * all(HISTOGRAMS.name in result.details for result in results)
    elif kind != "affective":
        notes.append("The results name their columns differently. They are taken to ask the same.")
    details = {key: _labelled([r.details[key] for r in results], labels, name) for key in kept}
    sparse = {
        label: result.details[FEW_ANSWERS.name]
        for label, result in labelled.items()
        if FEW_ANSWERS.name in result.details
    }
    if sparse:
        details[FEW_ANSWERS.name] = _labelled(list(sparse.values()), list(sparse), name)
    return Result(kind, tables, settings, notes=notes, details=details, workers=first.workers)


def check_stackable(labelled: Any, name: str) -> None:
    """Refuse anything but two or more results that were measured alike, under their labels."""
    if not isinstance(labelled, Mapping) or len(labelled) < 2:
        raise InputError("stack takes two results or more, by label: {2015: before, 2019: after}.")
    if not isinstance(name, str):
        raise InputError(f"{option('by')} must be the name of the labels' column, such as 'year'.")
    results = list(labelled.values())
    for result in results:
        check_result(result, "stack")
        check_alike(results[0], result)
        _check_same_items(result)
    first = results[0].settings
    if name in first["by"]:
        raise InputError(f"The results already have cells by {name!r}. Pass another name as by.")
    for result in results[1:]:
        own = result.settings
        if sorted(own["by"]) != sorted(first["by"]):
            raise unlike("by", listing(first["by"]) or "none", listing(own["by"]) or "none")
        if own["confidence"] != first["confidence"]:
            raise unlike("confidence", first["confidence"], own["confidence"])
        if have_other_units(results[0], result):
            raise InputError(
                "The results' scales differ in width, so a change would not be one in "
                "polarization. Put the answers on one scale, and pass its ends to each as "
                f"{option('valid')}."
            )


def _check_same_items(result: Result) -> None:
    """Refuse a result whose cells hold other items, as a stack compares them on their own."""
    settings = result.settings
    shared = settings.get("compared_columns")
    if result.kind in ("affective", "distribution") or COMPARABLE.name not in result.tables:
        return
    if result.kind != "roll_calls" and shared != settings["columns"]:
        which = f": {listing(shared)}" if shared else ""
        raise InputError(
            f"The cells of {settings['input']} do not all have the same items, so a stack would "
            f"compare unlike things. Measure only the columns that they share{which}."
        )


def _labelled(tables: Sequence[pd.DataFrame], labels: Sequence[Any], name: str) -> pd.DataFrame:
    stacked = pd.concat(tables, ignore_index=True)
    column = pd.Series(labels).repeat([len(table) for table in tables])
    stacked.insert(0, name, column.reset_index(drop=True))
    for key, values in stacked.items():
        # Files may name their groups by codes or by labels, and a column has one type.
        if values.dtype == object and values.dropna().map(type).nunique() > 1:
            stacked[key] = values.astype("str")
    return stacked
