"""`dissensus.affective`: polarization of feelings towards parties."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from dissensus.core.options import ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.narrative.findings.positions import narrated
from dissensus.positions.options import AffectiveOptions
from dissensus.positions.plan import VALUES_BY_DEFAULT, DrawPlan
from dissensus.samples.affective import (
    check_pairing,
    number_parties,
    read_ratings,
    take_respondents,
)
from dissensus.samples.comparable import make_comparable
from dissensus.samples.gathering import gather
from dissensus.samples.measuring import measure_cells
from dissensus.samples.reading import Selection


def affective(
    data: Any,
    ratings: Mapping[Any, str],
    *,
    shares: Mapping[Any, float | str] | None = None,
    group: str | None = None,
    keep_groups: Any = None,
    by: Any = None,
    time: str | None = None,
    where: str | None = None,
    weights: str | None = None,
    strata: str | None = None,
    psu: str | None = None,
    id: str | None = None,
    replicate_weights: Any = None,
    replicate_method: str | None = None,
    fay_rho: float | None = None,
    replicate_scale: float | Sequence[float] | None = None,
    imputation: str | None = None,
    incomplete: str | None = None,
    valid: Any = None,
    missing: Any = None,
    recode: Mapping[str, float] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    resamples: int | None = None,
    nulls: int | None = None,
    confidence: float = ResamplingOptions.confidence,
    seed: int = ResamplingOptions.seed,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Result:
    """Measure how differently people feel about the parties (Wagner 2021; Reiljan 2020).

    A respondent has ratings l, and vote shares v rescaled to 1 over the parties rated.
    `wagner_spread` is the mean over respondents of √Σ v (l − Σ v l)². `wagner_distance` is that of
    √Σ v (l − max l)², with the shares rescaled over all but the favourite;
    `wagner_distance_all_shares` does not rescale them, as some published code does not. `reiljan`
    is Σ_a v_a Σ_b (L_aa − L_ab) v_b/(1 − v_a), where L_ab is the mean rating of b by a's
    supporters; a party without any is left out of it.

    `in_party` is a partisan's rating of their own party, `out_party` their mean rating of the
    others by vote share, and `affective_gap` the first less the second. These and `reiljan` need
    `group`. Supporters who clearly prefer another party stop the run, as the columns look swapped.

    Options not listed here are those of `dissensus.cpc`.

    Args:
        data: A path, a table, or a dict of columns.
        ratings: The column that rates each party. With `group`, name the parties as that column
            does, by code or by label.
        shares: Each party's share of the vote, in any unit; equal by default. Where it differs
            between `by` cells, give the name of a column that holds it.
        group: The column of the party that each respondent supports.
        keep_groups: Use only these groups. By default everyone counts in Wagner's measures. A
            mapping such as `{"Dem": [1, 2, 3], "Rep": [5, 6, 7]}` merges codes into parties.
        incomplete: Everyone who rated two parties or more counts, unless over half did not. "use"
            goes on even so; "drop" needs all ratings.
        nulls: Permutations of the supporters, against which Reiljan's index is tested.

    Returns:
        The tables `estimates`, `dropped` and `respondents`, which has each one's scores on the
        input's index. With `group`, also `groups` and `votes`; with `by`, `changes` and `trends`.

    Examples:
        >>> import dissensus as ds
        >>> people = {"left": [10, 10], "centre": [4, 4], "right": [0, 0]}
        >>> result = ds.affective(
        ...     people,
        ...     ratings={"L": "left", "C": "centre", "R": "right"},
        ...     shares={"L": 0.5, "C": 0.3, "R": 0.2},
        ... )
        >>> result.estimates.estimate.round(3).tolist()[:3]
        [4.045, 7.849, 5.55]
    """
    options, selection = AffectiveOptions.pick(locals()), Selection.pick(locals())
    resampling, runner = ResamplingOptions.pick(locals()), Runner(workers, executor)

    cells, parties = read_ratings(data, options, selection)
    make_comparable(cells, default="use", min_answers=2)
    number_parties(cells, parties)
    check_pairing(cells)
    plan = DrawPlan.choose(resampling, VALUES_BY_DEFAULT / 2 / cells.work())
    outcomes = measure_cells("affective", cells, parties.analysis_of, plan, runner, min_rows=1)
    respondents = take_respondents(cells, outcomes.own)
    result = gather("affective", cells, outcomes, plan.settings(), runner.workers)
    result.tables["respondents"] = respondents
    return narrated(result)
