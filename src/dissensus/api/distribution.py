"""`dissensus.distribution`: polarization of single items, without groups."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from dissensus.core.checks import as_list
from dissensus.core.options import ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.narrative.findings.positions import narrated
from dissensus.positions.options import DistributionOptions
from dissensus.positions.plan import DrawPlan
from dissensus.samples.distribution import find_scales, split_items
from dissensus.samples.gathering import gather
from dissensus.samples.measuring import measure_cells
from dissensus.samples.reading import Selection


def distribution(
    data: Any,
    column: Any,
    *,
    alpha: float = DistributionOptions.alpha,
    step: float | None = None,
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
    """Measure how far the answers to one item gather at opposite ends.

    With p the share at each value y, `esteban_ray` is Σ_i Σ_j p_i^(1+α) p_j |y_i − y_j|. `leik` is
    2 Σ min(F, 1 − F)/(C − 1) over the cumulative shares of C categories. `van_der_eijk` is 0 for
    full agreement, 0.5 for flat answers and 1 for half at each end. `bimodality` is
    (skew² + 1)/(excess kurtosis + 3(n − 1)²/((n − 2)(n − 3))): 1/3 for a normal, 5/9 if flat.
    `leik` and `van_der_eijk` are missing unless the item is a scale of up to 101 even steps.

    Options not listed here are those of `dissensus.cpc`.

    Args:
        data: A path, a table, or a dict of columns.
        column: The item. Several are each measured apart, under a last `by` column, `item`.
        alpha: Esteban and Ray's sensitivity to concentration, from 0 to 1.6.
        step: The distance between the scale's points. By default 1 for whole numbers, unless they
            skip evenly along a scale longer than 20, as 0, 25, 50 do; and for other numbers, the
            least distance between two answers.
        valid: The ends of the scale. By default, the least and greatest answers.
        incomplete: "drop" goes on even if over half of the rows have no answer.
        nulls: Draws of a bell curve and of a flat distribution, against which `bimodality` is
            tested.

    Returns:
        The tables `estimates` and `dropped`; for a scale, also `categories`; with `by`, `changes`
        and `trends`.

    Examples:
        >>> import dissensus as ds
        >>> answers = {"taxes": [1] * 5 + [2] * 20 + [3] * 50 + [4] * 20 + [5] * 5}
        >>> result = ds.distribution(answers, "taxes", valid=(1, 5))
        >>> result.estimates.estimate.round(4).tolist()[1:3]
        [0.2375, 0.3]
    """
    options, selection = DistributionOptions.pick(locals()), Selection.pick(locals())
    resampling, runner = ResamplingOptions.pick(locals()), Runner(workers, executor)

    cells = split_items(selection.cells(data, as_list(options.column)))
    scales = find_scales(cells, options)
    plan = DrawPlan.choose(resampling, scales.affordable())
    outcomes = measure_cells("distribution", cells, scales.analysis_of, plan, runner)
    result = gather(
        "distribution", cells, outcomes, scales.settings() | plan.settings(), runner.workers
    )
    return narrated(result)
