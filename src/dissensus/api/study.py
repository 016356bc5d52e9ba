"""A repost log, analysed by topic and period."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from datetime import date
from typing import Any

from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.narrative.findings import studies as words
from dissensus.narrative.findings.study_notes import notes
from dissensus.studies.config import gather_settings
from dissensus.studies.plan import make_plan
from dissensus.studies.run import run_study


def study(
    events: Any = None,
    *,
    source: str | None = None,
    target: str | None = None,
    time: str | None = None,
    text: str | None = None,
    weight: str | bool | None = None,
    kind: str | bool | None = None,
    repost_values: Sequence[Any] | None = None,
    topics: Mapping[str, Any] | Sequence[str] | None = None,
    topic: str | None = None,
    overlap: str | None = None,
    periods: Mapping[Any, Any] | None = None,
    window: str | None = None,
    step: str | None = None,
    start: date | str | None = None,
    end: date | str | None = None,
    timezone: str | None = None,
    log_timezone: str | None = None,
    date_order: str | None = None,
    accounts: Any = None,
    min_weight: float | None = None,
    n_groups: int | str | None = None,
    min_share: float | None = None,
    assume_divided: bool | None = None,
    restarts: int | None = None,
    node_groups: Any = None,
    node_elites: Any = None,
    node_id: str | None = None,
    terms: bool | None = None,
    scores: str | Sequence[str] | bool | None = None,
    ideology: bool | None = None,
    resamples: int | None = None,
    nulls: int | None = None,
    confidence: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Result:
    """Cut a log of reposts into a network for each topic and period, and analyse them all.

    Each network gets the analysis of `dissensus.network`, and each period the alignment of its
    topics (Salloum, Chen and Kivelä 2025). Camps keep their names from one network to the next.
    A network that is empty, tiny or undivided gets a row with the reason. Quotes and replies are
    not endorsements, and are dropped.

    An argument left as None takes its value from the study file, if there is one, or else its
    default. The network's options have the defaults of `dissensus.network`.

    Args:
        events: A study file (`.toml`); or the log, as a file, a folder, a pattern such as
            "logs/*.parquet", a table, or a list of these. Platforms' exports are recognised.
        source: The column of the account that reposts.
        target: The column of the account that is reposted.
        time: The column of times. These four are found if they have the usual names.
        text: The column in which keywords are looked for.
        weight: The column that says how many reposts a row stands for; by default one named
            "weight". "none" counts each row once.
        kind: The column that tells reposts from other events. "none" takes every row as a repost.
        repost_values: The values of `kind` that mark a repost; by default "retweet" and the like.
        topics: Each topic's keywords, or `{"flag": column}`, by its name. A keyword is a whole
            word, a phrase or a hashtag in any letter case, and `*` marks a stem.
        topic: A column that names each event's topic, in place of `topics`.
        overlap: "drop" (the default) or "keep" an event that has several topics.
        periods: Each period's first and last date, by its name. A dict with `dates` may also give
            the period its own `events` or columns.
        window: The length of regular periods, such as "4W", "10D" or "1M", in place of `periods`.
        step: How far each window starts after the last; by default its length.
        start: The first date to use, where the first window starts.
        end: The last date to use.
        timezone: The zone whose days the periods are; by default UTC.
        log_timezone: The zone of times that name none; by default `timezone`.
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/23 that the log leaves open.
        accounts: Known accounts, which name the camps: a dict with `file` (a path or a table), the
            columns `id` and `party`, and optionally `sides`, such as `{"left": ["SDP"], ...}`.
        min_weight: Drop pairs of accounts with fewer reposts between them than this.
        n_groups: The number of camps to test against one, or "auto". By default each topic keeps
            one number over its periods: that of the `sides`, or else that of its networks.
        min_share: The least share of accounts that makes a camp.
        assume_divided: Measure the best split even where there is no evidence for camps.
        restarts: Restarts of the search for camps.
        node_groups: Your own groups for all networks, in place of the search.
        node_elites: Your own elites for all networks.
        node_id: The column of ids in the table of `node_groups` or `node_elites`.
        terms: False skips the table of what each camp says, which any log with text gets.
        scores: Other scores to give, or "all".
        ideology: Place accounts by the elites that they link to, and give each tier's CPC.
        resamples: Resamples for intervals; 0 skips them.
        nulls: Rewired networks to compare each network with; 0 skips them.
        confidence: The level of the intervals.
        seed: The same seed gives the same result, whatever the workers or the order of the rows.
        workers: Threads to use; by default one a core.
        executor: Spread the files and networks over this `concurrent.futures.Executor`.
        sheet: The sheet of a workbook.
        encoding: The text encoding, if it is misjudged.
        **options: Any further option of `dissensus.network`'s analysis.

    Returns:
        The tables of `dissensus.network`, with `topic` and `period`; `alignment`, `changes`,
        `transitions`, `switching`, `terms`, `activity`, `flows`, `activity_points`, `activity_fit`,
        `camps`, `periods` and `accounting`; and with known accounts, `composition` and `gamma`.

    Examples:
        >>> import dissensus as ds
        >>> log = ds.simulate.log(1000, topics=["climate", "economy"])
        >>> result = ds.study(log.events, **log.settings, nulls=0)
        >>> result.summary.network.tolist()
        ['climate, 2019', 'climate, 2023', 'economy, 2019', 'economy, 2023']
        >>> result.camps.group.unique().tolist()
        ['left', 'right']
    """
    given = dict(locals())
    for name in ("events", "executor", "options"):
        del given[name]
    settings, study_file = gather_settings(events, given | options)
    runner = Runner(settings.get("workers"), executor)
    plan = make_plan(settings, study_file)
    run = run_study(plan, runner)
    findings, further_findings = words.findings(run.tables, run.settings)
    return Result(
        "study",
        run.tables,
        run.settings,
        findings=findings,
        further_findings=further_findings,
        notes=[*run.remarks, *notes(run.tables, run.settings, run.networks, plan.options)],
        shown=words.shown(run.tables),
        details=run.details,
        workers=runner.workers,
    )
