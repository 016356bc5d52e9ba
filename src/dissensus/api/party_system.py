"""`dissensus.party_system`: Dalton's index."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from dissensus.core.options import ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.narrative.findings.positions import narrated
from dissensus.positions.options import PartySystemOptions
from dissensus.positions.plan import DrawPlan
from dissensus.samples.gathering import gather
from dissensus.samples.measuring import measure_cells
from dissensus.samples.party_system import read_elections
from dissensus.samples.reading import Selection


def party_system(
    data: Any,
    position: Any,
    share: str | None = None,
    *,
    party: str | None = None,
    as_percent: bool = PartySystemOptions.as_percent,
    by: Any = None,
    time: str | None = None,
    where: str | None = None,
    imputation: str | None = None,
    incomplete: str | None = None,
    valid: Any = None,
    missing: Any = None,
    recode: Mapping[str, float] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    resamples: int | None = 0,
    nulls: int | None = 0,
    confidence: float = ResamplingOptions.confidence,
    seed: int = ResamplingOptions.seed,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Result:
    """Measure how far the vote is spread over an ideological scale (Dalton 2008).

    The index is √Σ V ((x − m)/h)², for parties at x with V percent of the vote, where m is the
    vote-weighted mean and h is half the scale's range. It runs from 0 to 10. In several
    dimensions it is the root mean square of theirs. A system of one party has none.

    An election is not a sample, so the index has no interval or test unless these are asked for.

    Options not listed here are those of `dissensus.cpc`.

    Args:
        data: A path, a table, or a dict of columns, with a row for each party in each election.
        position: The column of the parties' positions; or several, for as many dimensions.
        share: The column of their votes or seats, in any unit. They are rescaled to 100 over the
            parties that have a position. Without it, the parties count equally.
        party: The column of their names.
        valid: The ends of the scale, such as `(0, 10)`. Required.
        as_percent: Take the shares as percentages of the whole vote, without rescaling them.
        by: The columns that tell elections apart.
        incomplete: An election where over half of the vote has no position is missing, unless this
            is "drop".
        resamples: Resamples of the parties, whose interval shows how far a few of them decide the
            index. None are drawn by default.
        nulls: Permutations of the votes among the parties, which test whether the large parties
            lie further apart than others. None are drawn by default.

    Returns:
        The tables `estimates`, `parties`, `votes` (the shares' sums, with and without a position)
        and `dropped`. With several dimensions, also `dimensions`; with `by`, `changes` and
        `trends`.

    Examples:
        >>> import dissensus as ds
        >>> parties = {"left_right": [2, 8], "votes": [50, 50]}
        >>> result = ds.party_system(parties, position="left_right", share="votes", valid=(0, 10))
        >>> result.estimates.estimate.round(3).tolist()
        [6.0]
    """
    options, selection = PartySystemOptions.pick(locals()), Selection.pick(locals())
    resampling, runner = ResamplingOptions.pick(locals()), Runner(workers, executor)

    elections = read_elections(data, options, selection)
    plan = DrawPlan.choose(resampling, affordable=0, steps=[0])
    outcomes = measure_cells("party_system", elections.cells, elections.analysis_of, plan, runner)
    elections.add_tables(outcomes.own)
    result = gather("party_system", elections.cells, outcomes, plan.settings(), runner.workers)
    return narrated(result)
