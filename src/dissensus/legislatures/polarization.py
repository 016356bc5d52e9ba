"""The CPC and its companions on ideal points, with intervals that include the points' own error."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core import seeds
from dissensus.core.options import ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.resampling import percentile_interval
from dissensus.core.result import Result
from dissensus.io.table import Table
from dissensus.legislatures import tables
from dissensus.legislatures.gaps import allow_for_unseen_gap
from dissensus.legislatures.parties import PartyVotes
from dissensus.legislatures.reading import Legislature
from dissensus.legislatures.reasons import LeftOut, NotScaled
from dissensus.legislatures.scales import ScaledSession
from dissensus.legislatures.tables import DIMENSIONS, KIND
from dissensus.positions import drivers, given
from dissensus.positions.cpc import Grouped, Moments
from dissensus.positions.estimates import Estimate, Outcome
from dissensus.positions.measure import evaluate, finish_all, position_measures
from dissensus.positions.plan import VALUES_BY_DEFAULT, DrawPlan
from dissensus.positions.sample import Sample
from dissensus.samples.cells import Cell, Cells
from dissensus.samples.comparable import make_comparable
from dissensus.samples.gathering import gather
from dissensus.samples.measuring import measure_cells
from dissensus.scaling.ideal_points import IdealPoints

MAX_POINT_DRAWS = 1000

for _measure in position_measures("cpc").values():
    replace(_measure, kinds=(KIND,))  # Making the copy registers it.


def measure(
    legislature: Legislature,
    scaled: list[ScaledSession],
    settings: dict[str, Any],
    options: ResamplingOptions,
    runner: Runner,
) -> Result:
    """Return the result, as yet without findings."""
    cells = _as_cells(legislature, scaled)
    make_comparable(cells, groups_too=True)
    plan = DrawPlan.choose(options, VALUES_BY_DEFAULT / cells.work())
    scales = {tuple(each.session.key.values()): each.scale for each in scaled if each.scale}
    outcomes = measure_cells(
        KIND, cells, lambda c: partial(analyse, scales[c.key]), plan, runner, required=False
    )
    for each, own, comparable in zip(scaled, *outcomes, strict=True):
        session = each.session
        groups = session.members["group"].to_numpy()
        parties = PartyVotes.of(session.votes, groups, len(legislature.groups))
        share = tables.party_line_share(each, parties)
        own.estimates[share.measure] = comparable.estimates[share.measure] = share
        own.tables["sessions"] = tables.session_row(each)
        if each.scale is not None:
            own.tables["members"] = tables.member_rows(
                each, each.scale, len(cells.columns), plan.confidence
            )
            own.tables["votes"] = tables.vote_rows(each, each.scale, parties)
            own.tables["groups"] = tables.group_rows(each, each.scale, parties)
    return gather(KIND, cells, outcomes, settings | plan.settings(), runner.workers)


def analyse(scale: IdealPoints, sample: Sample, plan: DrawPlan, runner: Runner) -> Outcome:
    """Measure some of a session's members. `sample.rows` are their places in the scale."""
    outcome = given.analyse(sample, plan, runner)
    if plan.resamples and outcome.estimates["cpc"].is_defined:
        _add_points_error(outcome, scale, sample, plan)
    allow_for_unseen_gap(outcome, scale, sample)
    return outcome


def _add_points_error(outcome: Outcome, scale: IdealPoints, sample: Sample, plan: DrawPlan) -> None:
    description = given.Description.of(sample)
    random = seeds.generator(plan.seed, "ideal points")
    points = scale.draw(random, min(plan.resamples, MAX_POINT_DRAWS))[:, sample.rows]
    groups = _grouped(points, np.asarray(sample.groups) == description.present[:, None])
    draws = evaluate(position_measures("cpc").values(), groups) | drivers.draws(groups)
    for estimate in outcome.all_estimates():
        if estimate.has_interval:
            _add_error(estimate, estimate.own(draws), plan.confidence)
    finish_all("cpc", outcome.estimates, description.grouped(False), plan.confidence)


def _grouped(points: np.ndarray, membership: np.ndarray) -> Grouped:
    """Sum up draws by members by dimensions. `membership` is groups by members."""
    sizes = membership.sum(axis=1)[:, None]
    means = membership @ points / sizes
    within = np.maximum(membership @ points**2 - sizes * means**2, 0)
    n_members, n_dimensions = points.shape[1:]
    moments = Moments(np.broadcast_to(sizes, means.shape), means, within)
    return Grouped(moments, n_members, np.full(n_dimensions, n_members))


def _add_error(estimate: Estimate, draws: np.ndarray, confidence: float) -> None:
    """Add the variance over draws of the points to that from resampling the members.

    Error in the points also biases a measure: it blurs the parties. The draws have that error once
    more, and so show its size. The prior has taken some of it out of the estimate already, so the
    interval takes in both the corrected and the uncorrected one.
    """
    estimate.std_error = float(np.hypot(estimate.std_error, draws.std(ddof=1)))
    estimate.spread = float(np.hypot(estimate.spread, estimate.scale.forward(draws).std(ddof=1)))
    plain = estimate.ends(confidence, estimate.bias)
    corrected = estimate.ends(confidence, estimate.bias + draws.mean() - estimate.estimate)
    # Members who always vote alike get one point, and a CPC of 1 has no spread on its scale.
    of_draws = map(float, percentile_interval(draws, confidence))
    ends = [*plain, *corrected, *of_draws]
    estimate.conf_low, estimate.conf_high = min(ends), max(ends)


def _as_cells(legislature: Legislature, scaled: list[ScaledSession]) -> Cells:
    columns = DIMENSIONS[: max(each.n_dimensions for each in scaled)]
    keys = pd.DataFrame([each.session.key for each in scaled])
    cells = [_as_cell(each, legislature, len(columns)) for each in scaled]
    settings = dict(legislature.settings)
    settings |= {"columns": columns, "incomplete": None, "n_imputations": 1, "standardize": False}
    # `difference` and `stack` look for these, which ideal points do not have.
    settings |= {"ranges": [None] * len(columns), "cluster": None, "psu": None}
    return Cells(
        Table(keys), columns, keys, cells, legislature.dropped, settings, legislature.notes
    )


def _as_cell(scaled: ScaledSession, legislature: Legislature, n_columns: int) -> Cell:
    session = scaled.session
    points = np.zeros((0, 1)) if scaled.scale is None else scaled.scale.points
    groups = session.members["group"].to_numpy()[: len(points)]
    cell = Cell(
        key=tuple(session.key.values()),
        sample=Sample(list(points.T.copy()), groups, rows=np.arange(len(points))),
        columns=list(range(points.shape[1])),
        dropped=dict(session.dropped),
        problem=scaled.problem,
        group_names=list(legislature.groups),
        # A dimension that a session does without hardly moves its votes, so it would add little.
        inapplicable=frozenset(range(points.shape[1], n_columns)),
    )
    if legislature.settings["group"] is None:
        cell.problem = cell.problem or NotScaled.NO_GROUPS
    else:
        cell.drop(session.members["not_kept"].to_numpy()[: len(points)], LeftOut.GROUP_NOT_KEPT)
        cell.drop(np.asarray(cell.sample.groups) < 0, LeftOut.NO_GROUP)
    return cell
