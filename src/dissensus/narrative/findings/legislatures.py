"""What a legislature's votes say, in sentences."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from dissensus.core.errors import listing, option
from dissensus.core.result import Result
from dissensus.legislatures.reasons import NotScaled
from dissensus.narrative.findings import cells
from dissensus.narrative.findings.cells import cell_name, compared, rounded, with_interval
from dissensus.narrative.findings.phrases import (
    counted,
    few_resamples,
    level,
    split_findings,
    too_few_nulls,
)
from dissensus.narrative.findings.position_phrases import SHOWN, p_text
from dissensus.narrative.formats import name_of, percent

# Voteview's codes for the two parties of the United States.
_VOTEVIEW_PARTIES = {100: "Democrats", 200: "Republicans"}


def with_findings(result: Result) -> Result:
    """Return the result with its findings, its notes, and the columns that a terminal shows."""
    by = result.settings["by"]
    first, further = split_findings(_sessions(result) if by else _one_session(result))
    shown = {"estimates": [*by, *SHOWN]}
    if result.estimates["estimate"].isna().all():
        shown = {
            "members": [name for name in result.members.columns if not name.endswith("_std_error")]
        }
    elif not by:
        shown["groups"] = [name for name in result.groups if name not in ("share", "reason")]
    notes = [*result.notes, *_notes(result)]
    return replace(result, findings=first, further_findings=further, notes=notes, shown=shown)


def _one_session(result: Result) -> Iterator[str]:
    session, estimates = result.sessions.iloc[0], result.estimates.set_index("measure")
    cpc = result.estimates[result.estimates["measure"] == "cpc"].iloc[0]
    votes = counted(session.n_roll_calls, "contested roll call")
    if np.isnan(cpc.estimate):
        yield f"The ideal points of {session.n_members:,} members were estimated from {votes}."
        yield from _dimensions(result)
        return
    subject = "Party" if _is_party(result) else f"The grouping by {result.settings['group']}"
    yield (
        f"{subject} accounts for "
        f"{percent(cpc.estimate)} of the variance in the ideal points of {cpc.n:,} members, "
        f"estimated from {votes}: a CPC of {with_interval(cpc, result.settings['confidence'])}."
        f"{_against_null(cpc, result)}"
    )
    yield from _dimensions(result)
    first, second = (row for _, row in result.groups.nlargest(2, "n").sort_index().iterrows())
    pair = f"{_group_name(first.group, result)} and {_group_name(second.group, result)}"
    if len(result.groups) > 2:
        pair = f"the two largest groups, {pair},"
    sentence = (
        f"The majorities of {pair} opposed each other on "
        f"{percent(estimates.estimate['party_line_votes'])} of those roll calls"
    )
    if not np.isnan(first.party_unity + second.party_unity):
        sentence += (
            f". On these, their members voted with their own side {percent(first.party_unity)} and "
            f"{percent(second.party_unity)} of the time"
        )
    yield f"{sentence}."


def _is_party(result: Result) -> bool:
    return "party" in result.settings["group"].casefold()


def _group_name(group: object, result: Result) -> str:
    if isinstance(group, str):
        return group
    if result.settings["member"] == "icpsr" and result.settings["group"] == "party_code":
        return _VOTEVIEW_PARTIES.get(int(str(group)), f"party {group}")
    return f"{'party' if _is_party(result) else 'group'} {name_of(group)}"


def _against_null(cpc: "pd.Series[float]", result: Result) -> str:
    if np.isnan(cpc.p_value) or too_few_nulls(result.settings["nulls"], result.settings):
        return ""
    if cpc.p_value <= level(result.settings):
        return f" Shuffled groups would give {rounded(cpc.null_mean)} ({p_text(cpc.p_value)})."
    return (
        f" That is no more than shuffled groups might give ({rounded(cpc.null_mean)} on average, "
        f"{p_text(cpc.p_value)})."
    )


def _dimensions(result: Result) -> Iterator[str]:
    """Say how many dimensions the votes need, and on which of them the groups differ."""
    session, sentences = result.sessions.iloc[0], []
    if session.explained_1d <= 0 and session.explained_2d <= 0:
        sentences.append(
            "No scale predicts held-out votes better than each roll call's margin does, so these "
            "points mean little."
        )
    elif not np.isnan(session.correct_1d):
        one, two = percent(session.correct_1d), percent(session.correct_2d)
        if session.dimensions == 1:
            sentences.append(
                f"One dimension predicts {one} of held-out votes; a second adds little."
            )
        else:
            sentences.append(f"Two dimensions predict {two} of held-out votes, and one only {one}.")
    if session.dimensions == 2 and "drivers" in result.tables:
        first, second = map(rounded, result.drivers["cpc"])
        sentences.append(f"The CPC is {first} on the first dimension and {second} on the second.")
    if sentences:
        yield " ".join(sentences)


def _sessions(result: Result) -> Iterator[str]:
    by, sessions = result.settings["by"], result.sessions.dropna(subset="dimensions")
    # The plain CPC is the known figure, but it cannot be compared across numbers of groups.
    measure = "cpc"
    if "changes" in result.tables and len(compared(result, "cpc_normalized")):
        changes = result.changes[result.changes["measure"] == "cpc"]
        measure = "cpc" if changes["change"].notna().all() else "cpc_normalized"
    rows, subject = (
        compared(result, measure),
        f"{cells.phrase(result.kind, measure)} of ideal points",
    )
    if len(rows) == 1:
        value = with_interval(rows.iloc[0], result.settings["confidence"])
        yield f"For {cell_name(rows.iloc[0], by)}, {subject} is {value}."
    elif len(rows):
        story = list(cells.over_time(result, measure, subject))
        story = story or [cells.ranking(result, measure, subject)]
        if "comparable" in result.tables:
            story[-1] += " That compares the groups that every session has (see comparable)."
        yield from story

    sentence = f"Each of the {len(sessions):,} sessions has a scale of its own"
    if len(sessions) == 1:
        sentence = "One session was scaled"
    planar = [cell_name(row, by) for _, row in sessions[sessions["dimensions"] == 2].iterrows()]
    if 0 < len(planar) < len(sessions):
        yield f"{sentence}, in two dimensions for {listing(planar, 4)} and otherwise in one."
    else:
        yield f"{sentence}, in {'two dimensions' if planar else 'one dimension'}."
    if result.settings["group"] is not None:
        yield from cells.missing_cells(result)


def _notes(result: Result) -> Iterator[str]:
    settings, reasons = result.settings, result.sessions["reason"]
    lost = result.dropped.groupby("reason", sort=False)["count"].sum()
    if len(lost):
        yield f"Left out: {listing(f'{reason} ({count:,})' for reason, count in lost.items())}."
    if settings["group"] is None:
        yield f"To measure polarization, name the column of parties in {option('group')}."
    elif compared(result, "cpc").empty:
        yield f"There is no CPC: {result.estimates['reason'].iloc[0]}. Check {option('group')}."
    else:
        yield from few_resamples(settings["resamples"])
    if settings["right"] is None:
        yield f"Left and right are arbitrary. To say who is on the right, pass {option('right')}."
    cpc = result.estimates[result.estimates["measure"] == "cpc"]
    unseen = (cpc["reason"] == NotScaled.GAP_UNSEEN).sum()
    if unseen:
        where = f"In {counted(unseen, 'session')}, few" if settings["by"] else "Few"
        yield (
            f"{where} roll calls cut between the two largest groups, so the votes hardly show how "
            "far apart they are. The CPC is then likely to be too low, so its interval runs up "
            "to 1. The members' intervals are too narrow."
        )
    unsettled = (reasons == NotScaled.UNSETTLED).sum()
    if unsettled:
        yield f"In {counted(unsettled, 'session')}, {NotScaled.UNSETTLED}. Take them as rough."
    if settings["by"] and (result.sessions["explained_1d"] <= 0).any():
        yield "Some sessions' scales predict no better than the margins do: see sessions."
