"""`dissensus.correlate`: estimates against an outside indicator."""

from concurrent.futures import Executor
from typing import Any

from dissensus.core.options import FileOptions, ResamplingOptions
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.io.options import AnswerOptions
from dissensus.narrative.findings.positions_compared import narrated_correlation
from dissensus.positions.options import CorrelateOptions
from dissensus.samples.correlate import correlate_points, match
from dissensus.samples.stored import check_result


def correlate(
    result: Result,
    table: Any,
    *,
    on: Any = None,
    indicator: Any,
    by: Any = None,
    method: str = CorrelateOptions.method,
    valid: Any = None,
    missing: Any = None,
    sheet: str | None = None,
    encoding: str | None = None,
    resamples: int | None = None,
    nulls: int | None = None,
    confidence: float = ResamplingOptions.confidence,
    seed: int = ResamplingOptions.seed,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Result:
    """Correlate each measure's estimates with an outside indicator, over the cells that match.

    The interval resamples cells, and `p_value` is a two-sided permutation test. Both take the cells
    as independent, which neighbouring years are not: two trends correlate whatever their causes.
    With fewer than three cells, or no variance, the correlation is missing. A measure that no cell
    has, such as `cpc_normalized` without nulls, is left out.

    Options not listed here are those of `dissensus.cpc`.

    Args:
        result: A result that was measured with `by`.
        table: A path, a table, or a dict of columns, with one row for each cell.
        on: The columns that match cells with rows, by default the result's other `by` columns; or a
            mapping from their names to the table's.
        indicator: The table's column to correlate with, or several.
        by: Those of the result's `by` columns for whose values to correlate apart. They are matched
            too, if the table has them.
        method: "pearson", or "spearman" for ranks.
        valid: The indicator's range, or "all". Without it, plain codes such as −999 stop the run.

    Returns:
        The tables `estimates`, `points` (what was correlated) and `dropped`.

    Examples:
        >>> import dissensus as ds
        >>> members = {
        ...     "year": [1] * 4 + [2] * 4 + [3] * 4,
        ...     "party": list("aabb") * 3,
        ...     "x": [0, 2, 1, 3, 0, 2, 3, 5, 0, 2, 8, 10],
        ... }
        >>> result = ds.cpc(members, "x", group="party", by="year")
        >>> unity = {"year": [1, 2, 3], "unity": [60, 75, 90]}
        >>> found = ds.correlate(result, unity, on="year", indicator="unity")
        >>> round(float(found.estimates.estimate[0]), 2)
        0.98
    """
    check_result(result, "correlate")
    options, resampling = CorrelateOptions.pick(locals()), ResamplingOptions.pick(locals())
    answers, file = AnswerOptions.pick(locals()), FileOptions.pick(locals())
    runner = Runner(workers, executor)

    matched = match(result, table, indicator, on, by, answers, file)
    result = correlate_points(matched, options.method, resampling, runner)
    return narrated_correlation(result)
