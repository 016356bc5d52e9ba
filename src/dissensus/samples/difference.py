"""One result's estimates less another's, cell by cell."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, listing
from dissensus.core.result import Result
from dissensus.core.schema import Column, Schema
from dissensus.positions import compare
from dissensus.positions.estimates import Estimate
from dissensus.positions.measure import PositionMeasure, position_measures
from dissensus.positions.reasons import NoEstimate
from dissensus.samples.changes import CellEstimates, why_unlike
from dissensus.samples.gathering import estimate_columns
from dissensus.samples.schemas import DROPPED, ESTIMATE, MEASURE
from dissensus.samples.stored import (
    Unmatched,
    dropped_table,
    have_other_units,
    stored_cells,
    unlike,
)

DIFFERENCES = Schema(
    "estimates",
    kinds=("difference",),
    about="Each measure in the first sample, less the same in the second.",
    columns=(
        MEASURE,
        *ESTIMATE,
        Column("estimate_a", heading="First"),
        Column("estimate_b", heading="Second"),
    ),
)


def subtract(a: Result, b: Result, confidence: float) -> Result:
    """Return the differences of the cells that match, as yet without findings."""
    by = a.settings["by"] or b.settings["by"]
    (keys_a, cells_a), (keys_b, cells_b) = stored_cells(a), stored_cells(b)
    matches = list(_matches(keys_a, keys_b))
    if not matches:
        raise InputError(
            f"The results share no value of {listing(by)}. To compare cells of one result, see "
            "its table changes."
        )
    other_units = have_other_units(a, b)
    found, sides, places = [], [], []
    for place_a, place_b in matches:
        first, second = cells_a[place_a], cells_b[place_b]
        for name, measure in position_measures(a.kind).items():
            if name in first.estimates and name in second.estimates:
                found.append(_difference(measure, first, second, confidence, other_units))
                sides.append((first.estimates[name].estimate, second.estimates[name].estimate))
                places.append(place_a if a.settings["by"] else place_b)
    if not by and not any(estimate.is_defined for estimate in found):
        raise unlike("numbers of groups", cells_a[0].n_groups, cells_b[0].n_groups)

    keys = (keys_a if a.settings["by"] else keys_b).take(places).reset_index(drop=True)
    both = dict(zip(["estimate_a", "estimate_b"], np.transpose(sides), strict=True))
    estimates = DIFFERENCES.from_columns(estimate_columns(found) | both)
    n_unmatched = sum(len(own) - len(matches) for own in (keys_a, keys_b) if len(own.columns))
    tables = {
        DIFFERENCES.name: pd.concat([keys, estimates], axis="columns"),
        DROPPED.name: dropped_table({Unmatched.ONE_SIDED: n_unmatched}),
    }
    settings = {"of": a.kind, "by": by, "confidence": confidence, "a": a.settings, "b": b.settings}
    settings |= {name: a.settings[name] for name in ("columns", "group", "cluster", "resamples")}
    settings |= {"nulls": 0, "seed": a.seed}
    return Result("difference", tables, settings, workers=a.workers)


def _matches(keys_a: pd.DataFrame, keys_b: pd.DataFrame) -> Iterator[tuple[int, int]]:
    """Pair the cells by their keys. A result without any is set against every cell of the other."""
    if not len(keys_a.columns) or not len(keys_b.columns):
        yield from ((a, b) for a in range(len(keys_a)) for b in range(len(keys_b)))
        return

    def spelt(keys: pd.DataFrame) -> list[tuple[str, ...]]:
        return [tuple(map(str, key)) for key in keys[keys_a.columns].itertuples(index=False)]

    places = {key: place for place, key in enumerate(spelt(keys_b))}
    yield from ((place, places[key]) for place, key in enumerate(spelt(keys_a)) if key in places)


def _difference(
    measure: PositionMeasure[Any],
    a: CellEstimates,
    b: CellEstimates,
    confidence: float,
    other_units: bool,
) -> Estimate:
    first, second = a.estimates[measure.name], b.estimates[measure.name]
    missing = Estimate(measure.name, n=first.n + second.n)
    mismatch = why_unlike(measure, [a, b])
    if other_units and not measure.unit_free:
        missing.reason = NoEstimate.OTHER_UNITS
    elif not first.is_defined:
        missing.reason = f"a: {first.reason}"
    elif not second.is_defined:
        missing.reason = f"b: {second.reason}"
    elif mismatch is NoEstimate.OTHER_COLUMNS:
        missing.reason = f"{a.columns} columns against {b.columns}"
    elif mismatch is NoEstimate.OTHER_GROUPS:
        missing.reason = f"{a.n_groups} groups against {b.n_groups}"
    else:
        return compare.difference(first, second, confidence)
    return missing
