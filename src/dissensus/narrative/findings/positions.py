"""What the estimates for positions say, in sentences."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import listing
from dissensus.core.result import Result
from dissensus.narrative.findings.cells import (
    interval,
    rounded,
    with_interval,
)
from dissensus.narrative.findings.phrases import Settings, counted, level, split_findings
from dissensus.narrative.findings.position_cells import across_cells
from dissensus.narrative.findings.position_notes import notes
from dissensus.narrative.findings.position_phrases import (
    CLUSTERINGS,
    SHOWN,
    against_null,
    columns_named,
    equal_shares,
    first_to_weigh_parties,
    other_parties,
)
from dissensus.narrative.formats import name_of, percent
from dissensus.samples.aggregates import ends_on_a_rare_answer

_MAX_LABEL = 60
_MAX_MEANS_SHOWN = 4

# The rows of `estimates`, by measure.
_Rows = dict[str, "pd.Series[Any]"]


def narrated(result: Result) -> Result:
    """Return the result with its findings, its notes, and the columns that a terminal shows."""
    if result.settings["by"]:
        sentences = list(across_cells(result))
    else:
        rows = {row["measure"]: row for _, row in result.estimates.iterrows()}
        sentences = list(_ONE_SAMPLE[result.kind](result, rows))
    first, further = split_findings(sentences)
    cautions = result.notes + notes(result)
    return replace(
        result, findings=first, further_findings=further, notes=cautions, shown=_shown(result)
    )


def _shown(result: Result) -> dict[str, list[str]]:
    by = result.settings["by"]
    columns = {"estimates": [*by, *SHOWN]}
    if "groups" in result.tables and not by:
        means = [name for name in result.groups.columns if name.startswith("mean_")]
        columns["groups"] = ["group", "n", "share"]
        if result.kind == "affective":
            columns["groups"] += ["vote_share", "in_party", "out_party", "affective_gap"]
        elif len(means) <= _MAX_MEANS_SHOWN:
            columns["groups"] += means
    return columns


def _item(name: str, settings: Settings) -> str:
    """Name a column, with its label if the file has one."""
    label = settings["labels"].get(name)
    return f"{name}, “{textwrap.shorten(label, _MAX_LABEL, placeholder='…')}”" if label else name


def _cpc(result: Result, estimates: _Rows) -> Iterator[str]:
    settings, row, n_groups = result.settings, estimates["cpc"], len(result.groups)
    columns, method = columns_named(settings["columns"]), CLUSTERINGS.get(settings["cluster"])
    groups = f"the {n_groups:,} groups in the column {settings['group']!r}"
    if method:
        groups = f"the {n_groups:,} groups that {method} finds"
    if method and n_groups == 1:
        yield f"{method} finds a single cluster in {columns}, so the CPC is 0."
        return
    facts = [f"CPC {rounded(row.estimate)}", f"n = {row.n:,}"]
    if not np.isnan(row.conf_low):
        facts.insert(1, interval(row, settings["confidence"]))
    if settings["weights"]:
        facts.append("weighted")
    sentences = [
        f"Differences between {groups} account for {_explained(row.estimate)} of the variance in "
        f"{columns} ({', '.join(facts)}).",
        *against_null(row, "cpc", settings),
    ]
    if method and np.isnan(row.null_mean):
        sentences.append(
            "No null was drawn, and clustering scores high even where there are no groups."
        )
    yield " ".join(sentences)
    # Where the groups may not differ at all, nothing can be said to drive them apart.
    if row.p_value <= level(settings) or (np.isnan(row.p_value) and not method):
        yield from _drivers(result)


def _explained(share: float) -> str:
    return percent(share) if share < 0.001 else f"{share:.1%}"


def _drivers(result: Result) -> Iterator[str]:
    settings, drivers = result.settings, result.drivers.dropna(subset="cpc")
    if drivers.cpc.nunique() > 1:
        most, least = drivers.iloc[drivers.cpc.argmax()], drivers.iloc[drivers.cpc.argmin()]
        overlap = ", though their intervals overlap" if most.cpc_low <= least.cpc_high else ""
        yield (
            f"The most divisive item is {_item(most.column, settings)} (CPC {rounded(most.cpc)}), "
            f"and the least is {_item(least.column, settings)} ({rounded(least.cpc)}){overlap}."
        )
    if "pairs" not in result.tables or result.pairs.cpc.count() < 2:
        return
    # By the interval's lower end where there is one, or two tiny groups would often lead.
    pairs = result.pairs.dropna(subset="cpc")
    sureness = pairs.cpc_low.fillna(0) if pairs.cpc_low.notna().any() else pairs.cpc
    pair = pairs.iloc[sureness.argmax()]
    group = result.groups.iloc[result.groups.bss_share.argmax()]
    kind = "" if isinstance(group.group, str) else "group "
    yield (
        f"The clearest divide is between {kind}{name_of(pair.group_a)} and {kind}"
        f"{name_of(pair.group_b)} (CPC {rounded(pair.cpc)}, with both weighted equally). The "
        f"largest part of the variance between groups, {percent(group.bss_share)}, is due to "
        f"{kind}{name_of(group.group)}."
    )


def _affective(result: Result, estimates: _Rows) -> Iterator[str]:
    settings, confidence = result.settings, result.settings["confidence"]
    gap, spread, index = (estimates[m] for m in ("affective_gap", "wagner_spread", "reiljan"))
    said = {}
    if not np.isnan(gap.estimate):
        said["affective_gap"] = (
            f"On average, {counted(gap.n, 'partisan')} rate their own party "
            f"{rounded(estimates['in_party'].estimate)} and the {other_parties(settings)} "
            f"{rounded(estimates['out_party'].estimate)}, an affective gap of "
            f"{with_interval(gap, confidence, ' points')}."
        )
    if not np.isnan(index.estimate):
        sentence = f"Reiljan's index is {with_interval(index, confidence, ' points')}."
        left_out = result.groups.group[result.groups.in_party.isna()]
        if len(left_out):
            sentence += (
                f" It leaves out {listing(map(name_of, left_out), 3)}, for want of supporters, and "
                f"so covers {result.votes.with_supporters[0]:.1%} of these parties' vote."
            )
        said["reiljan"] = sentence
    said["wagner_spread"] = (
        f"Among {counted(spread.n, 'respondent')}, Wagner's spread of ratings is "
        f"{with_interval(spread, confidence, ' points')}, and the other parties lie "
        f"{with_interval(estimates['wagner_distance'], confidence, ' points')} below the "
        f"favourite."
    )
    said[first_to_weigh_parties(list(said), settings)] += equal_shares(settings)
    yield from said.values()
    if settings["group"] and np.isnan(index.estimate):
        yield f"Reiljan's index is missing: {index.reason}."


def _party_system(result: Result, estimates: _Rows) -> Iterator[str]:
    settings, row = result.settings, estimates["dalton"]
    space = f" on {len(settings['columns'])} dimensions" if "dimensions" in result.tables else ""
    sentence = (
        f"Dalton's index for {row.n:,} parties{space} is "
        f"{with_interval(row, settings['confidence'])}, where 0 is all at one position and 10 is "
        f"half of the vote at each end."
    )
    yield " ".join([sentence, *against_null(row, "dalton", settings)]) + equal_shares(settings)
    if space and result.dimensions.dalton.nunique() > 1:
        ranked = result.dimensions.sort_values("dalton")
        least, most = ranked.iloc[0], ranked.iloc[-1]
        yield (
            f"The parties lie furthest apart on {_item(most.column, settings)} "
            f"({rounded(most.dalton)}), and closest on {_item(least.column, settings)} "
            f"({rounded(least.dalton)})."
        )


def _distribution(result: Result, estimates: _Rows) -> Iterator[str]:
    agreement, modes = estimates["van_der_eijk"], estimates["bimodality"]
    confidence, column = result.settings["confidence"], result.settings["columns"][0]
    if not np.isnan(agreement.estimate):
        scale = f"On the {len(result.categories)}-point scale of"
        if ends_on_a_rare_answer(len(result.categories), result.categories.n.iloc[[0, -1]]):
            scale = "For"
        yield (
            f"{scale} {column}, van der Eijk's "
            f"polarization is {with_interval(agreement, confidence)}, where 0 is full agreement, "
            f"0.5 is flat and 1 is half at each end (n = {agreement.n:,})."
        )
    if not np.isnan(modes.estimate):
        sentence = f"The bimodality coefficient of {column} is {with_interval(modes, confidence)}."
        yield " ".join([sentence, *against_null(modes, "bimodality", result.settings)])
    if np.isnan(agreement.estimate) and np.isnan(modes.estimate):
        yield f"The Esteban–Ray index of {column} is {rounded(estimates['esteban_ray'].estimate)}."


_ONE_SAMPLE: dict[str, Callable[[Result, _Rows], Iterator[str]]] = {
    "cpc": _cpc,
    "affective": _affective,
    "party_system": _party_system,
    "distribution": _distribution,
}
