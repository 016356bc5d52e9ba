"""`dissensus.roll_calls`: ideal points and polarization from a legislature's votes."""

from concurrent.futures import Executor
from typing import Any

from dissensus.core.options import FileOptions, ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.legislatures import polarization
from dissensus.legislatures.options import MemberOptions, ScalingOptions, VoteOptions
from dissensus.legislatures.orientation import mark_right
from dissensus.legislatures.reading import read_legislature
from dissensus.legislatures.scales import oriented, scale_sessions
from dissensus.narrative.findings.legislatures import with_findings


def roll_calls(
    votes: Any,
    members: Any = None,
    *,
    group: str | None = None,
    keep_groups: Any = None,
    by: Any = None,
    time: str | None = None,
    where: str | None = None,
    dimensions: int | str = ScalingOptions.dimensions,
    right: Any = None,
    min_votes: int = ScalingOptions.min_votes,
    member: str | None = None,
    name: str | None = None,
    roll_call: str | None = None,
    vote: str | None = None,
    columns: Any = None,
    yea: Any = None,
    nay: Any = None,
    absent: Any = None,
    sheet: str | None = None,
    encoding: str | None = None,
    resamples: int | None = None,
    nulls: int | None = None,
    confidence: float = ResamplingOptions.confidence,
    seed: int = ResamplingOptions.seed,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Result:
    """Estimate ideal points from roll calls, and measure how far the parties stand apart.

    The model is the probit one of Clinton, Jackman and Rivers (2004). The CPC and its companions
    are those of `cpc` on the points, with intervals that also hold the points' own error.

    Votes may be Voteview's codes, 1 and 0, or words such as yea, no and absent. An absence or an
    abstention is missing. Unanimous roll calls and presidents are dropped, and counted.

    Args:
        votes: A path or a table: long, with a row for each vote cast, or wide, with a row for each
            member and a column for each roll call. Or an R file that holds a pscl rollcall object.
            Or a list of files with the same columns.
        members: A table of the members, or a list of files, with the same ids as in `votes`.
        group: The column of parties. By default, one called party, party_code or group.
        keep_groups: The groups to compare, or a mapping that merges them. All members are scaled.
        by: Columns that tell sessions apart. Each session gets its own scale.
        time: The column of `by` that is time, if its name and values do not show it.
        where: A condition that selects rows of `votes`, such as "chamber == 'Senate'".
        dimensions: 1, 2, or "auto" to go by how well each predicts held-out votes.
        right: A group, or a member's id or name, that is on the right. By default, the later of
            the two largest groups in sorted order.
        min_votes: Members who cast fewer votes are dropped.
        member: The column of members' ids, if its name is not a usual one.
        name: The column of their names.
        roll_call: In a long table, the column of roll calls' ids.
        vote: In a long table, the column of votes.
        columns: In a wide table, the roll calls, such as "V3:V239". By default, all with votes.
        yea: The codes or words for a vote in favour, in any other coding.
        nay: Those for a vote against.
        absent: Those for neither.
        sheet: The sheet of a workbook, or the object in an R file.
        encoding: The text encoding, if it is misjudged.
        resamples: Draws for intervals, 1,000 by default. 0 skips them, and the standard errors.
        nulls: Shuffles of the parties, 999 by default; 0 skips the test.
        confidence: The level of the intervals.
        seed: The same seed gives the same result.
        workers: Threads to use; by default one a core.
        executor: Where to run the sessions and the draws instead.

    Returns:
        The tables `estimates`, `members`, `votes`, `groups`, `sessions`, `drivers` (the CPC on each
        dimension), `pairs` and `dropped`; with `by`, also `changes` and `trends`.

    Examples:
        >>> import dissensus as ds
        >>> chamber = ds.simulate.roll_calls(cpc=0.8)
        >>> result = ds.roll_calls(chamber.votes, chamber.members, group="party")
        >>> round(float(result.estimates.estimate[0]), 1), int(result.sessions.dimensions[0])
        (0.8, 1)
    """
    given = locals()
    runner, scaling = Runner(workers, executor), ScalingOptions.pick(given)
    resampling = ResamplingOptions.pick(given)
    legislature = read_legislature(
        votes, VoteOptions.pick(given), MemberOptions.pick(given), FileOptions.pick(given)
    )
    sessions = [session.scalable(scaling.min_votes) for session in legislature.sessions]
    on_right, who = mark_right(sessions, legislature.groups, scaling.right)
    scaled = oriented(scale_sessions(sessions, scaling, resampling, runner), on_right)
    settings = scaling.settings() | {"right": who}
    result = polarization.measure(legislature, scaled, settings, resampling, runner)
    return with_findings(result)
