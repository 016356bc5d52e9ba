"""`dissensus.sorting`: partisan sorting, issue constraint and the overlap of two groups."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from dissensus.core.options import ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.narrative.findings.sorting import with_findings
from dissensus.positions.sorting.options import SortingOptions
from dissensus.samples.arrays import as_table
from dissensus.samples.comparable import make_comparable
from dissensus.samples.gathering import gather
from dissensus.samples.guards import handle_outliers
from dissensus.samples.measuring import measure_cells
from dissensus.samples.reading import Selection
from dissensus.samples.sorting import check_group, choose_analysis


def sorting(
    data: Any,
    columns: Any = None,
    *,
    group: Any = None,
    keep_groups: Any = None,
    ordered: bool = SortingOptions.ordered,
    by: Any = None,
    time: str | None = None,
    where: str | None = None,
    weights: Any = None,
    strata: str | None = None,
    psu: str | None = None,
    id: str | None = None,
    replicate_weights: Any = None,
    replicate_method: str | None = None,
    fay_rho: float | None = None,
    replicate_scale: float | Sequence[float] | None = None,
    outliers: str | None = None,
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
    """Measure how closely opinions go with party, and with each other.

    `sorting` is the items' mean absolute correlation with the group, and `constraint` that between
    two items (Baldassarri and Gelman 2008). `overlap` is the area that two groups' distributions
    share (Levendusky and Pope 2011), averaged over the items. Items may face either way.

    Read each against `null_mean`: chance inflates the first two, and deflates the overlap. The
    options for rows, surveys and draws are those of `cpc`.

    Args:
        data: A path; a pandas, polars or Arrow table; a dict of columns; or a NumPy array.
        columns: The items: names, patterns such as "q*", or ranges such as "q1:q9".
        group: The column that names each row's party, or the parties themselves.
        keep_groups: The groups to compare; or a mapping that merges codes, such as
            `{"Dem": [1, 2, 3], "Rep": [5, 6, 7]}`. The overlap needs exactly two.
        ordered: The groups are a scale, such as a 7-point party identification, so correlate with
            their codes. Otherwise three or more groups get the correlation ratio η.
        outliers: A few rows that make most of an item's variance stop the run, unless this is
            "drop" or "keep".
        incomplete: Rows that lack an answer are dropped, unless that loses over half of them.
            "drop" drops them even so; "use" takes each correlation over the rows that have it.

    Returns:
        The tables `estimates`, `items`, `item_pairs`, `groups` and `dropped`. With `by`, also
        `changes`; with time, `trends`.

    Examples:
        >>> import dissensus as ds
        >>> survey = {"tax": [1, 2, 2, 4], "aid": [5, 3, 3, 1], "party": list("aabb")}
        >>> ds.sorting(survey, ["tax", "aid"], group="party").estimates.estimate.round(2).tolist()
        [0.7, 0.97, 0.5]
    """
    arguments = dict(locals())
    data, names = as_table(data, columns, group=group, weights=weights)
    options, selection = SortingOptions.pick(arguments | names), Selection.pick(arguments | names)
    resampling, runner = ResamplingOptions.pick(arguments), Runner(workers, executor)
    check_group(selection)

    cells = selection.cells(data, options.columns)
    make_comparable(cells, groups_too=True)
    handle_outliers(cells, options.outliers, standardize=True)  # As a correlation does.
    analyse, plan = choose_analysis(cells, options, resampling)
    outcomes = measure_cells("sorting", cells, lambda _: analyse, plan, runner)
    settings = {"ordered": options.ordered, "outliers": options.outliers, "standardize": False}
    result = gather("sorting", cells, outcomes, settings | plan.settings(), runner.workers)
    return with_findings(result)
