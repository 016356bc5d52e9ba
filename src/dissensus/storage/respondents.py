"""A result without what describes single respondents, which most survey licences forbid sharing."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.result import Result
from dissensus.core.schema import Schema, schemas_of
from dissensus.samples.aggregates import ends_on_a_rare_answer, from_observations
from dissensus.samples.schemas import FEW_ANSWERS, MIN_RESPONDENTS

_WITHHELD = (
    "Figures that rest on one or two respondents are not saved, as they give those people's own "
    "answers. To keep them, save with rows=True (--save-rows)."
)
_IN_THE_TOTALS = (
    "The totals still include the groups whose means are blank, so those means can be worked out. "
    "Before sharing under a strict licence, leave such groups out: see keep_groups (--keep-groups)."
)


def without_respondents(result: Result) -> Result:
    """Return a copy without the private tables, and without any figure of one or two people."""
    schemas = schemas_of(result.kind)
    private = {name for name, schema in schemas.items() if schema.private}
    if not private:
        return result
    details = {name: table for name, table in result.details.items() if name not in private}
    if result.version == "0.1.0":  # Its figures were drawn from the rows alone.
        details = from_observations(result) | details
    public = {name: table for name, table in result.tables.items() if name not in private}
    tables, settings, by = dict(public), result.settings, result.settings.get("by") or []
    if FEW_ANSWERS.name in result.details and "groups" in tables:
        tables["groups"] = _without_few_answers(tables["groups"], result.details[FEW_ANSWERS.name])
    if "categories" in tables:
        tables["categories"] = _without_rare_answers(tables["categories"], by)
        settings = _without_rare_ends(settings, public["categories"])
    tables = {name: _without_few_rows(table, schemas.get(name)) for name, table in tables.items()}

    notes = result.notes
    if "groups" in tables and not tables["groups"].equals(public["groups"]):
        notes = [*notes, _IN_THE_TOTALS]
        if "pairs" in tables:
            means = public["groups"].filter(regex="^mean_")
            blanked = (means.notna() & tables["groups"][means.columns].isna()).any(axis="columns")
            tables["pairs"] = _without_pairs_of(tables["pairs"], tables["groups"][blanked], by)
    if not all(tables[name].equals(public[name]) for name in tables):
        notes = [*notes, _WITHHELD]
    shown = {name: columns for name, columns in result.shown.items() if name in tables}
    return replace(
        result, tables=tables, details=details, settings=settings, shown=shown, notes=notes
    )


def _is_few(counts: "pd.Series[int]") -> "pd.Series[bool]":
    return counts.isin(range(1, MIN_RESPONDENTS))


def _without_few_rows(table: pd.DataFrame, schema: Schema | None) -> pd.DataFrame:
    """Blank the figures of each row whose `n` is too small."""
    if schema is None or "n" not in table:
        return table
    figures = [
        name
        for name in table.select_dtypes("float").columns
        if (column := schema.find(name)) and column.role == "value"
    ]
    few = _is_few(table["n"])
    return table.assign(**{name: table[name].mask(few) for name in figures})


def _without_few_answers(groups: pd.DataFrame, few: pd.DataFrame) -> pd.DataFrame:
    """Blank a group's mean of each column that too few of it answered."""
    keys, groups = list(few.columns.drop("column")), groups.copy()
    names = pd.MultiIndex.from_frame(groups[keys].astype(str))
    for column, rows in few.groupby("column"):
        sparse = names.isin(pd.MultiIndex.from_frame(rows[keys].astype(str)))
        groups.loc[sparse, f"mean_{column}"] = np.nan
    return groups


def _without_pairs_of(pairs: pd.DataFrame, groups: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Blank these groups' pairs, as a distance from a known mean gives the other one."""
    names = pd.MultiIndex.from_frame(groups[[*by, "group"]].astype(str))
    first, second = (
        pd.MultiIndex.from_frame(pairs[[*by, side]].astype(str)).isin(names)
        for side in ("group_a", "group_b")
    )
    pairs = pairs.copy()
    pairs.loc[first | second, ["cpc", "cpc_low", "cpc_high", "distance"]] = np.nan
    return pairs


def _without_rare_answers(categories: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Leave out each cell's rarest answers, if too few gave any one of them.

    The answers that nobody gave go too, or the gaps would show which these are. So do the next
    rarest, until what the totals tell of the rest is about enough people and several answers.
    """
    kept = np.ones(len(categories), bool)
    cells = categories.groupby(by, observed=True).indices.values() if by else [np.flatnonzero(kept)]
    for rows in cells:
        counts = categories["n"].iloc[rows]
        if _is_few(counts).any():
            order = np.argsort(counts.to_numpy(), kind="stable")
            too_small = max((counts < MIN_RESPONDENTS).sum(), 2)
            enough = np.searchsorted(counts.iloc[order].cumsum(), MIN_RESPONDENTS) + 1
            kept[np.take(rows, order[: max(too_small, enough)])] = False
    return categories[kept].reset_index(drop=True)


def _without_rare_ends(settings: dict[str, Any], categories: pd.DataFrame) -> dict[str, Any]:
    """Forget a scale that was taken from the answers, if one of its ends is a rare answer."""
    columns = settings["columns"]
    scales = dict(settings.get("item_scales") or {columns[0]: settings.get("scale")})
    for name, stated in zip(columns, settings["ranges"], strict=True):
        own = categories
        if len(columns) > 1:
            own = categories[categories[settings["by"][-1]] == name]
        counts = own.groupby("value")["n"].sum()
        is_stated = bool(stated) and None not in stated
        if not is_stated and ends_on_a_rare_answer(len(counts), [*counts.head(1), *counts.tail(1)]):
            scales[name] = None
            settings = settings | {"scale": None, "item_scales": scales}
    return settings
