"""`dissensus.cpc`: the cluster-polarization coefficient."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from dissensus.core.options import ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.narrative.findings.positions import narrated
from dissensus.positions.clustering.options import ClusteringOptions
from dissensus.positions.options import CPCOptions
from dissensus.samples.arrays import as_table
from dissensus.samples.comparable import make_comparable
from dissensus.samples.cpc import check_source_of_groups, check_values, choose_analysis
from dissensus.samples.gathering import gather
from dissensus.samples.measuring import measure_cells
from dissensus.samples.reading import Selection


def cpc(
    data: Any,
    columns: Any = None,
    *,
    group: Any = None,
    keep_groups: Any = None,
    cluster: str | None = None,
    n_groups: int | str | Mapping[Any, int | str] | None = None,
    restarts: int | None = None,
    linkage: str | None = None,
    metric: str | None = None,
    eps: float | None = None,
    min_samples: int | None = None,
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
    standardize: bool | None = None,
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
    """Measure how much of the variance in positions lies between groups (Mehlhaff 2024).

    For n rows, J columns and K groups, `cpc` is 1 − WSS/TSS, from 0 to 1, and `cpc_adjusted` is
    1 − (1 − cpc)(n − J)/(n − JK). Beside them stand `mean_difference`, the mean distance between
    two groups' centres, and `variance`, the sum of the columns' variances.

    Read `cpc` against `null_mean`: k-means scores 0.64 on a single bell curve. To compare samples,
    use `cpc_normalized`, which is (cpc − null)/(1 − null). A sample with one group or no variance
    is an error; such a `by` cell is missing, with its `reason`.

    Args:
        data: A path; a pandas, polars or Arrow table; a dict of columns; or a NumPy array.
        columns: The columns that hold positions: names, patterns such as "q*", or ranges such as
            "q1:q9". For an array, all of them by default.
        group: The column that names each row's group, or the groups themselves.
        keep_groups: The groups to compare, by code or by value label; or a mapping that merges
            codes, such as `{"Dem": [1, 2, 3], "Rep": [5, 6, 7]}`.
        cluster: Find the groups instead: "kmeans", "hclust", "diana", "pam" or "dbscan".
        n_groups: How many to find: 2 by default, or "auto" for the best silhouette from 2 to 10;
            or a mapping that gives each `by` cell its own.
        restarts: The starts of kmeans, 100 by default.
        linkage: How hclust merges: "complete" (the default), "single", "average", "weighted",
            "ward", "centroid" or "median".
        metric: The distance that all but kmeans cluster by: "euclidean" or "manhattan".
        eps: For dbscan, the distance within which rows are neighbours.
        min_samples: For dbscan, the neighbours that make a region dense, 5 by default.
        by: Columns whose every combination of values is measured apart.
        time: Which of them is time, if neither its name nor its values show that.
        where: A condition that selects rows, such as "age >= 65".
        weights: The column of survey weights, or the weights themselves.
        strata: The column of the survey's strata.
        psu: The column of its primary sampling units.
        id: The column of a panel's respondents. Changes between its waves are then paired.
        replicate_weights: The columns of replicate weights, in place of `strata` and `psu`.
        replicate_method: Their scheme: "jackknife" (or "jk1", "jkn", "jk2"), "brr", "fay", "sdr"
            or "bootstrap".
        fay_rho: Fay's coefficient.
        replicate_scale: The factor of the replicates' squared deviations, or one for each, if the
            survey's guide states others than the method's.
        standardize: Scale each column to variance 1, within each cell. It is off by default, but
            must be chosen where the columns' scales differ greatly.
        outliers: A few rows that make most of the variance stop the run, unless this is "drop"
            or "keep".
        imputation: The column that numbers stacked imputations or posterior draws. Each is
            measured, and they are pooled by Rubin's rules.
        incomplete: Rows that lack an answer are dropped, unless that loses over half of them.
            "drop" drops them even so; "use" keeps the answers that they have.
        valid: The range of real answers: `(0, 100)`, a mapping by column, or "all".
        missing: Codes that stand for no answer.
        recode: The number of each answer that is written in words.
        sheet: The sheet of a workbook.
        encoding: The text encoding, if it is misjudged.
        resamples: Bootstrap resamples; 0 skips intervals. By default 1,000, or 500 with `cluster`,
            and fewer on large inputs. `settings` has the number used.
        nulls: Draws from the null model; 0 skips it. By default one fewer than that.
        confidence: The level of the intervals.
        seed: The same seed gives the same result.
        workers: Threads to use; by default one a core.
        executor: Where to run the draws instead.

    Returns:
        The tables `estimates`, `groups`, `sums_of_squares`, `drivers`, `pairs` and `dropped`. With
        `by`, also `changes`; with time, `trends`; and where cells differ in their columns or
        groups, `comparable`. With `cluster`, also `assignments`; with "auto", `silhouettes`.

    Examples:
        >>> import dissensus as ds
        >>> members = {"position": [0, 2, 8, 10], "party": ["a", "a", "b", "b"]}
        >>> result = ds.cpc(members, "position", group="party")
        >>> result.estimates.estimate.round(3).tolist()[:4]
        [0.941, 0.912, 8.0, 22.667]
    """
    arguments = dict(locals())
    data, names = as_table(data, columns, group=group, weights=weights)
    options, selection = CPCOptions.pick(arguments | names), Selection.pick(arguments | names)
    clustering, resampling = ClusteringOptions.pick(arguments), ResamplingOptions.pick(arguments)
    runner = Runner(workers, executor)
    check_source_of_groups(selection, clustering)

    cells = selection.cells(data, options.columns)
    make_comparable(cells, groups_too=group is not None)
    check_values(cells, options, clustering)
    analysis_of, plan = choose_analysis(cells, options, clustering, resampling)
    outcomes = measure_cells("cpc", cells, analysis_of, plan, runner)
    used = {"columns": cells.columns, "standardize": bool(standardize)}
    settings = options.settings() | used | clustering.settings() | plan.settings()
    result = gather("cpc", cells, outcomes, settings, runner.workers)
    return narrated(result)
