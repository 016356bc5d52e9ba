"""Finished results, read back from their tables so that they can be set against each other."""

from collections.abc import Iterable, Mapping
from math import isclose
from typing import Any

import pandas as pd

from dissensus.core.errors import InputError, listing
from dissensus.core.reasons import Reason
from dissensus.core.result import Result
from dissensus.positions.estimates import Estimate
from dissensus.positions.reasons import NoEstimate
from dissensus.samples.changes import CellEstimates
from dissensus.samples.schemas import BOOTSTRAP, DROPPED, ESTIMATE, KINDS

_MUST_AGREE = (
    "standardize",
    "cluster",
    "linkage",
    "metric",
    "eps",
    "min_samples",
    "alpha",
    "as_percent",
    "ordered",
)


class Unmatched(Reason):
    """What a comparison left out."""

    ONE_SIDED = "cell in one result only"
    CELL = "cell without a row"
    ROW = "row without a cell"


def check_result(result: Any, function: str) -> None:
    """Refuse anything but a result with estimates for positions."""
    if not isinstance(result, Result):
        what = f"a {type(result).__name__}"
    elif result.kind not in KINDS:
        what = f"one of {result.kind}"
    else:
        return
    raise InputError(f"{function} takes results of {listing(KINDS)}, not {what}.")


def n_cells(result: Result) -> int:
    return len(result.estimates) // result.estimates["measure"].nunique()


def dropped_table(counts: Mapping[str, int]) -> pd.DataFrame:
    rows = [{"reason": reason, "count": count} for reason, count in counts.items() if count]
    return DROPPED.from_rows(rows)


def without_lone_respondents(result: Result, estimates: pd.DataFrame) -> pd.DataFrame:
    """Blank the estimates of a single respondent, which are that person's own answers."""
    if result.kind != "affective":  # The others need two rows, or measure parties.
        return estimates
    lone = (estimates["n"] == 1) & estimates["estimate"].notna()
    return estimates.assign(
        estimate=estimates["estimate"].mask(lone),
        reason=estimates["reason"].mask(lone, str(NoEstimate.ONE_ROW)),
    )


def stored_cells(result: Result) -> tuple[pd.DataFrame, list[CellEstimates]]:
    """Return a result's keys, and each cell's estimates. Only the count of its columns is known."""
    by = result.settings["by"]
    extras = result.details[BOOTSTRAP.name].drop(columns=[*by, "measure"])
    fields = ["measure", "bias", "df", *(column.name for column in ESTIMATE)]
    cells: dict[tuple[Any, ...], dict[str, Estimate]] = {}
    first_rows, measured = [], []
    estimates = without_lone_respondents(result, result.estimates)
    for place, row in enumerate(estimates.join(extras).to_dict("records")):
        key = tuple(row[name] for name in by)
        if key not in cells:
            cells[key] = {}
            first_rows.append(place)
            # Affective measures are means over the parties, made to compare systems of any size.
            n_columns = None if result.kind == "affective" else row["n_columns"]
            measured.append(CellEstimates(cells[key], n_columns, row["n_groups"]))
        row["reason"] = None if pd.isna(row["reason"]) else row["reason"]
        cells[key][row["measure"]] = Estimate(**{name: row[name] for name in fields})
    return result.estimates[by].take(first_rows).reset_index(drop=True), measured


def other_parties_rated(settings: Iterable[Mapping[str, Any]]) -> list[str]:
    """Return a caution, if results with these settings rate other numbers of parties."""
    counts = sorted({len(own["ratings"]) for own in settings if own.get("ratings")})
    if len(counts) < 2:
        return []
    return [
        f"The samples rate {listing(counts)} parties, which can by itself move every measure. To "
        "leave that out of the change, measure each on the parties that they share."
    ]


def check_alike(a: Result, b: Result) -> None:
    """Refuse results that were not measured in the same way."""
    if a.kind != b.kind:
        raise InputError(f"A result of {a.kind} cannot be compared with one of {b.kind}.")
    pairs = {name: (a.settings.get(name), b.settings.get(name)) for name in _MUST_AGREE}
    if a.kind not in ("affective", "distribution"):
        pairs["numbers of columns"] = len(a.settings["columns"]), len(b.settings["columns"])
    if a.kind == "distribution":
        for first, second in _paired_scales(a, b):
            if first and second and first[2] != second[2]:
                pairs["numbers of points on the scale"] = first[2], second[2]
    if a.settings["by"] and b.settings["by"]:
        pairs["by"] = sorted(a.settings["by"]), sorted(b.settings["by"])
    if a.kind == "affective" and have_other_units(a, b):
        pairs["rating scales"] = _scales(a)[0], _scales(b)[0]
    for name, (one, other) in pairs.items():
        if one != other:
            raise unlike(name, one, other)


def unlike(what: str, first: object, second: object) -> InputError:
    return InputError(
        f"The results differ in their {what} ({first} and {second}), so a difference would not "
        "show a change in polarization. Measure both in the same way."
    )


def _scales(result: Result) -> list[Any]:
    """Return each column's range, stated or recognised. Version 0.1.0 kept only the first kind."""
    return list(result.settings.get("scales") or result.settings["ranges"])


def _paired_scales(a: Result, b: Result) -> list[tuple[Any, Any]]:
    """Pair the items' ends and numbers of points: by name if both have several, else each way."""
    first, second = (r.settings.get("item_scales") or {"": r.settings["scale"]} for r in (a, b))
    if len(first) > 1 and len(second) > 1:
        return [(first[name], second[name]) for name in first if name in second]
    return [(one, other) for one in first.values() for other in second.values()]


def have_other_units(a: Result, b: Result) -> bool:
    """Tell whether the columns are known to be on scales of other widths."""
    if a.kind == "distribution" and any(map(any, _paired_scales(a, b))):
        return not all(
            one == other or (one and other and isclose(one[1] - one[0], other[1] - other[0]))
            for one, other in _paired_scales(a, b)
        )
    known = all(scale and None not in scale for scale in _scales(a) + _scales(b))
    if a.settings.get("standardize") or not known:
        return False
    first, second = ({high - low for low, high in _scales(result)} for result in (a, b))
    return first != second
