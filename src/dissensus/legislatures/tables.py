"""A legislature's own tables: its members, roll calls, groups and sessions."""

from dataclasses import replace

import numpy as np

from dissensus.core.resampling import normal_quantile
from dissensus.core.schema import Column, Schema, schemas_of
from dissensus.legislatures.parties import PARTY_LINE, PartyVotes
from dissensus.legislatures.reasons import NotScaled
from dissensus.legislatures.scales import ScaledSession
from dissensus.positions import drivers
from dissensus.positions.arithmetic import ratio
from dissensus.positions.estimates import Estimate, Part
from dissensus.positions.reasons import NoEstimate
from dissensus.scaling.ideal_points import IdealPoints

KIND = "roll_calls"
DIMENSIONS = ["dim1", "dim2"]


def _point(dimension: str, heading: str) -> tuple[Column, ...]:
    return (
        Column(dimension, heading=heading),
        Column(f"{dimension}_low"),
        Column(f"{dimension}_high"),
        Column(f"{dimension}_std_error", heading="Standard error"),
    )


MEMBERS = Schema(
    "members",
    kinds=(KIND,),
    about="Each member's ideal point, on the session's own scale.",
    columns=(
        Column("member", None, role="id"),
        Column("name", "str", role="handle", optional=True),
        Column("group", None),
        *_point("dim1", "First dimension"),
        *(replace(column, optional=True) for column in _point("dim2", "Second dimension")),
        Column("n_votes", "int64", "Votes cast"),
    ),
)
VOTES = Schema(
    "votes",
    kinds=(KIND,),
    about="Each roll call. The chance of a yea is Φ(intercept + slopes × the member's point).",
    columns=(
        Column("roll_call", None, role="key"),
        Column("yeas", "int64"),
        Column("nays", "int64"),
        Column("party_line", "bool", "Party-line", optional=True),
        Column("intercept"),
        Column("slope_*"),
    ),
)
GROUPS = Schema(
    "groups",
    kinds=(KIND,),
    about="Each party's mean ideal point, and how far it votes as one.",
    columns=(
        Column("group", None, role="key"),
        Column("n", "int64", "Members"),
        Column("share"),
        Column("mean_*"),
        Column("rice_cohesion"),
        Column("party_unity"),
        Column("reason", "str", role="reason"),
    ),
)
SESSIONS = Schema(
    "sessions",
    kinds=(KIND,),
    about="What each scale rests on, and how well one dimension and two predict held-out votes.",
    columns=(
        Column("n_members", "int64", "Members"),
        Column("n_roll_calls", "int64", "Roll calls"),
        Column("dimensions", "Int64"),
        Column("explained_1d", heading="Explained by one"),
        Column("explained_2d", heading="By two"),
        Column("correct_1d", heading="Called rightly by one"),
        Column("correct_2d", heading="By two"),
        Column("reason", "str", role="reason"),
    ),
)
Schema(
    "observations",
    kinds=(KIND,),
    about="The points that were compared.",
    columns=(Column("group", None), Column("weight"), Column("x*")),
)
# Making a copy registers it for this kind.
replace(drivers.DRIVERS, kinds=(KIND,), about="The CPC on each dimension alone.")
replace(drivers.PAIRS, kinds=(KIND,))
replace(schemas_of("cpc")["sums_of_squares"], kinds=(KIND,))


def session_row(scaled: ScaledSession) -> Part:
    n_members, n_roll_calls = scaled.session.votes.shape
    row: Part = {"n_members": [n_members], "n_roll_calls": [n_roll_calls]}
    row["dimensions"] = [scaled.n_dimensions or np.nan]
    for place, ending in enumerate(["1d", "2d"]):
        held_out = scaled.held_out
        row[f"explained_{ending}"] = [held_out.explained[place] if held_out else np.nan]
        row[f"correct_{ending}"] = [held_out.correct[place] if held_out else np.nan]
    reason = scaled.problem
    if scaled.scale is not None and not scaled.scale.converged:
        reason = NotScaled.UNSETTLED
    return row | {"reason": np.array([reason and str(reason)], object)}


def member_rows(scaled: ScaledSession, scale: IdealPoints, n_columns: int, level: float) -> Part:
    """Return the members, with `n_columns` dimensions even if this session has fewer."""
    members = scaled.session.members
    part: Part = {name: members[name].to_numpy() for name in ("member", "name", "group")}
    padding = (0, 0), (0, n_columns - scaled.n_dimensions)
    points = np.pad(scale.points, padding, constant_values=np.nan)
    errors = np.pad(scale.std_errors(), padding, constant_values=np.nan)
    reach = normal_quantile(level) * errors
    for place, name in enumerate(DIMENSIONS[:n_columns]):
        part[name], part[f"{name}_std_error"] = points[:, place], errors[:, place]
        part[f"{name}_low"] = points[:, place] - reach[:, place]
        part[f"{name}_high"] = points[:, place] + reach[:, place]
    return part | {"n_votes": np.count_nonzero(scaled.session.votes, axis=1)}


def vote_rows(scaled: ScaledSession, scale: IdealPoints, parties: PartyVotes) -> Part:
    votes = scaled.session.votes
    part = {
        "roll_call": scaled.session.roll_calls.to_numpy(),
        "yeas": (votes > 0).sum(axis=0),
        "nays": (votes < 0).sum(axis=0),
        "intercept": scale.intercepts,
        "slope": scale.slopes,
    }
    if len(parties.sizes):
        part["party_line"] = parties.party_line()
    return part


def group_rows(scaled: ScaledSession, scale: IdealPoints, parties: PartyVotes) -> Part:
    present = np.flatnonzero(parties.sizes)
    sizes, unity = parties.sizes[present], parties.unity()[present]
    membership = scaled.session.members["group"].to_numpy() == present[:, None]
    reasons = np.full(len(present), None)
    reasons[np.isnan(unity)] = str(NotScaled.NO_PARTY_VOTES)
    reasons[sizes == 1] = str(NotScaled.ONE_MEMBER)
    return {
        "group": present,
        "n": sizes,
        "share": ratio(sizes, sizes.sum()),
        "mean": membership @ scale.points / sizes[:, None],
        "rice_cohesion": parties.rice_cohesion()[present],
        "party_unity": unity,
        "reason": reasons,
    }


def party_line_share(scaled: ScaledSession, parties: PartyVotes) -> Estimate:
    """Return the row of `estimates`, whose `n` counts roll calls."""
    estimate = Estimate(PARTY_LINE.name, n=len(scaled.session.roll_calls), reason=scaled.problem)
    if scaled.problem is None:
        n_groups = len(parties.two_largest())
        if n_groups == 2:
            estimate.estimate = float(parties.party_line().mean())
        else:
            estimate.reason = NoEstimate.ONE_GROUP if n_groups else NotScaled.NO_GROUPS
    return estimate
