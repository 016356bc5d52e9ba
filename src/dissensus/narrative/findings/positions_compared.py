"""What a difference between results, or a correlation with an indicator, says in sentences."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.checks import as_list
from dissensus.core.errors import listing
from dissensus.core.measure import measures_of
from dissensus.core.result import Result
from dissensus.narrative.findings.cells import (
    cell_name,
    phrase,
    rounded,
    with_interval,
)
from dissensus.narrative.findings.phrases import (
    Settings,
    capitalized,
    counted,
    interval_name,
    level,
    split_findings,
    too_few_nulls,
)
from dissensus.narrative.findings.position_phrases import HEADLINES, equal_shares, p_text
from dissensus.samples.stored import Unmatched, other_parties_rated

_MAX_SENTENCES = 3
_CHOOSE_ROWS = ("input", "sheet", "where", "keep_groups")
_MARKS = {
    "input": "{}",
    "sheet": "sheet {}",
    "where": "where {}",
    "keep_groups": "groups {}",
    "columns": "{}",
    "group": "by {}",
}


def narrated_difference(result: Result) -> Result:
    """Return the result with findings on how the headline measures differ, and whether clearly."""
    settings, sentences = result.settings, []
    for measure in _headlines(result):
        rows = result.estimates[result.estimates.measure == measure].dropna(subset="estimate")
        title = phrase(settings["of"], measure)
        if settings["by"]:
            sentences.append(_differences(rows, title, settings))
        else:
            sentences.append(_one_difference(rows.iloc[0], title, settings))
    if sentences:
        sentences[0] += equal_shares(settings["a"]) or equal_shares(settings["b"])
    else:
        sentences.append(f"No difference can be given: {result.estimates.reason.iloc[0]}.")
    first, further = split_findings(sentences)
    shown = [*settings["by"], "measure", "estimate_a", "estimate_b", "estimate"]
    return replace(
        result,
        findings=first,
        further_findings=further,
        notes=_difference_notes(result),
        shown={"estimates": [*shown, "conf_low", "conf_high", "p_value", "reason"]},
    )


def _headlines(result: Result) -> list[str]:
    """Return the headline measures that have a value, or else the first measure that has."""
    kind = result.settings["of"]
    defined = result.estimates.dropna(subset="estimate").measure
    known = [name for name in measures_of(kind) if name in set(defined)]
    headlines = [name for name in HEADLINES.get(kind, ()) if name in known] or known[:1]
    if kind != "cpc" or len(headlines) < 2:
        return headlines
    # The plain CPC's comparisons allow for its bias, so it leads wherever it can be compared.
    return [max(reversed(headlines), key=lambda name: (defined == name).sum())]


def _count(result: Result, reason: Unmatched) -> int:
    return int(result.dropped["count"][result.dropped.reason == reason].sum())


def _difference_notes(result: Result) -> list[str]:
    unmatched = _count(result, Unmatched.ONE_SIDED)
    notes = [f"Cells in one result only, and so left out: {unmatched:,}."] if unmatched else []
    a, b = result.settings["a"], result.settings["b"]
    notes += other_parties_rated([a, b])
    same_rows = all(a.get(name) == b.get(name) for name in _CHOOSE_ROWS)
    if same_rows and a["input"] != "the table":
        notes.append(
            "Both results seem to come from the same rows. The intervals take them as independent "
            "samples, and do not hold otherwise."
        )
    elif a["input"] == b["input"] and any(map(a.get, ("psu", "id", "replicate_weights"))):
        notes.append(
            "The intervals take the samples as independent. If they share respondents or sampling "
            "units, measure both at once with by, and read the table changes."
        )
    return notes


def narrated_correlation(result: Result) -> Result:
    """Return the result with the headline measure's correlations, or their range if many."""
    unmatched, unused = _count(result, Unmatched.CELL), _count(result, Unmatched.ROW)
    note = f"Left out: cells without a row ({unmatched:,}) and rows without a cell ({unused:,})."
    shown = [*result.settings["by"], "measure", "indicator", "estimate", "conf_low", "conf_high"]
    return replace(
        result,
        findings=_correlations(result),
        notes=[note] if unmatched or unused else [],
        shown={"estimates": [*shown, "p_value", "n", "reason"]},
    )


def _correlations(result: Result) -> list[str]:
    settings, estimates, headlines = result.settings, result.estimates, _headlines(result)
    if not headlines:
        return [f"No correlation can be given: {estimates.reason.iloc[0]}."]
    rows = estimates[estimates.measure == headlines[0]].dropna(subset="estimate")
    title, method = phrase(settings["of"], headlines[0]), settings["method"].capitalize()
    if len(rows) > _MAX_SENTENCES:
        return [
            f"The {len(rows):,} {method} correlations with {title} run from "
            f"{rounded(rows.estimate.min())} to {rounded(rows.estimate.max())}, with a median of "
            f"{rounded(rows.estimate.median())}."
        ]
    sentences = []
    for _, row in rows.iterrows():
        opening = f"For {cell_name(row, settings['by'])}, the" if settings["by"] else "The"
        sentence = (
            f"{opening} {method} correlation of {title} with {row.indicator}, across {row.n:,} "
            f"samples matched on {listing(settings['on'])}, is "
            f"{with_interval(row, settings['confidence'])}"
        )
        if row.p_value > level(settings) and not too_few_nulls(settings["nulls"], settings):
            sentence += f", which is within chance ({p_text(row.p_value)})"
        sentences.append(f"{sentence}.")
    if settings["comparable"]:
        sentences[-1] += " The samples are measured on the columns and groups that they share."
    return sentences


def _samples(settings: Settings) -> tuple[str, str]:
    """Name the two samples by the settings that tell them apart, where any do."""
    a, b = settings["a"], settings["b"]
    apart = [name for name in _CHOOSE_ROWS if a.get(name) != b.get(name)]
    apart = apart or [name for name in ("columns", "group") if a.get(name) != b.get(name)]
    if "input" in apart:
        apart = [name for name in apart if name != "keep_groups"]  # Each file has its own codes.

    def name(place: str, own: Settings) -> str:
        marks = [_MARKS[key].format(listing(as_list(own[key]), 4)) for key in apart if own.get(key)]
        return f"the {place} sample" + (f" ({', '.join(marks)})" if marks else "")

    return name("first", a), name("second", b)


def _one_difference(row: "pd.Series[Any]", title: str, settings: Settings) -> str:
    first, second = _samples(settings)
    sentence = (
        f"{capitalized(title)} is {rounded(row.estimate_a)} in {first} and "
        f"{rounded(row.estimate_b)} in {second}, a difference of "
        f"{with_interval(row, settings['confidence'])}"
    )
    if np.isnan(row.p_value):
        return sentence + "."
    verdict = "more than" if row.p_value <= level(settings) else "within what"
    return f"{sentence}, which is {verdict} sampling error explains ({p_text(row.p_value)})."


def _differences(rows: pd.DataFrame, title: str, settings: Settings) -> str:
    first, second = _samples(settings)
    sentence = (
        f"In {counted(len(rows), 'comparison')} by {listing(settings['by'])}, {title} in {first} "
        f"less that in {second} runs from {rounded(rows.estimate.min())} to "
        f"{rounded(rows.estimate.max())}."
    )
    if rows.conf_low.isna().all():
        return sentence
    higher, lower = (rows.conf_low > 0).sum(), (rows.conf_high < 0).sum()
    interval = interval_name(settings["confidence"])
    if not higher + lower:
        return f"{sentence} Every {interval} includes 0."
    return (
        f"{sentence} By the {interval}s, the first is higher in {higher or 'none'} of them and "
        f"lower in {lower or 'none'}."
    )
