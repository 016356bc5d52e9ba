"""Camps, elites and the decomposition of polarization in networks."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

from dissensus.core.errors import InputError, option
from dissensus.core.parallel import Runner
from dissensus.core.result import Result
from dissensus.events.named_networks import describe, named_networks, read_networks
from dissensus.events.options import LinkOptions
from dissensus.narrative.findings.networks import findings, notes, shown
from dissensus.narrative.findings.phrases import split_findings
from dissensus.networks.alignment import alignment_table
from dissensus.networks.options import AlignmentOptions, LabelOptions, NetworkOptions
from dissensus.networks.pipeline import analyse_all
from dissensus.networks.tables import details, efforts_used, tables
from dissensus.scaling.ideology import add_ideology, find_ideologies
from dissensus.studies.accounts import Accounts
from dissensus.studies.composition import name_networks


def network(
    data: Any,
    *,
    source: str | None = None,
    target: str | None = None,
    weight: str | None = None,
    kind: str | None = None,
    repost_values: Any = None,
    min_weight: float | None = None,
    n_groups: int | str | None = None,
    min_share: float | None = None,
    assume_divided: bool = False,
    restarts: int | None = None,
    node_groups: Any = None,
    node_elites: Any = None,
    node_id: str | None = None,
    accounts: Any = None,
    scores: str | Sequence[str] | bool | None = None,
    ideology: bool = False,
    align: bool | None = None,
    resamples: int | None = None,
    nulls: int | None = None,
    confidence: float = NetworkOptions.confidence,
    seed: int = NetworkOptions.seed,
    workers: int | None = None,
    executor: Executor | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Result:
    """Find a network's camps and their elites, and who makes how much of its polarization.

    Every component that could be a camp is analysed, without direction, weights or repeats. The
    network is `divided` if a few camps describe it better than one group does, `fragmented` if it
    has many communities but no such camps, a `splinter` if only a small cluster stands apart, and
    else `undivided`. A divided network gets AEI = (i − e)/(i + e), where i and e are the mean
    densities of links inside and between camps, split into each camp's elite cohesion, mass
    amplification and mass cohesion, and the bridge (Salloum, Chen and Kivelä 2025).

    Args:
        data: A file, a table of links, a networkx graph, a matrix or an array of pairs. For
            several networks, a list of files, or a dict of any of these by name.
        source: The column of the account that reposts.
        target: The column of the account that is reposted.
        weight: The column of weights, or "none"; by default one named "weight".
        kind: The column that tells reposts from quotes and replies, or "none".
        repost_values: The values of `kind` that mark a repost.
        min_weight: Drop pairs whose rows weigh less than this in all. A row without a weight
            weighs 1.
        n_groups: The number of camps to test against one, or "auto" for the number that describes
            the network best. By default two, unless one of them is about as sharply divided.
        min_share: The least share of accounts that makes a camp; by default 0.2/`n_groups`.
        assume_divided: Measure the best split even where there is no evidence for camps.
        restarts: Restarts of the search for camps; by default fewer for larger networks.
        node_groups: Your own groups, in place of the search: a mapping from id to group, a table
            or file of the two, or a node attribute's name. Accounts without one are left out and
            counted. A dict of these by network gives each network its own.
        node_elites: Your own elites: their ids, or true and false in any form of `node_groups`.
        node_id: The column of ids in a table of `node_groups` or `node_elites`.
        accounts: Known accounts, which name the camps, as in `dissensus.study`: a file, or a dict
            with `file`, `id`, `party` and `sides`. Assumes that ids are shared between networks.
        scores: Other scores to give, each with its null: "ei", "modularity", "assortativity",
            "rwc", "arwc", "dipole", "boundary", or "all".
        ideology: Place accounts by the elites that they link to, and give each tier's CPC.
        align: Compare the networks' camps. Assumes that an id is the same account in all. By
            default, only with `accounts`.
        resamples: Draws for intervals; 1,000 by default. 0 skips them, and with them the posterior
            of the labels, `reliability` and `agreement`.
        nulls: Rewired networks to compare with; by default fewer for larger networks. 0 skips them.
        confidence: The level of the intervals.
        seed: The same seed gives the same result, whatever the workers or the order of the rows.
        workers: Threads to use; by default one a core.
        executor: Run on this `concurrent.futures.Executor`, such as a Dask cluster's.
        sheet: The sheet of a workbook.
        encoding: The text encoding, if it is misjudged.

    Returns:
        The tables `summary`, `decomposition`, `tiers`, `pairs`, `nodes` and `dropped`; and on
        request `scores`, `ideology`, `alignment`, and `composition`, `gamma` and `camps`.

    Examples:
        >>> import dissensus as ds
        >>> simulated = ds.simulate.network(1000, shares=[0.7, 0.3])
        >>> result = ds.network(simulated.links, nulls=0)
        >>> result.summary.verdict.item(), round(result.summary.smaller_share.item(), 1)
        ('divided', 0.3)
        >>> result.tiers.query("tier == 'elite'").n_nodes.tolist()
        [21, 9]
    """
    given = locals()
    options, reading = NetworkOptions.pick(given), LinkOptions.pick(given)
    labels, align = LabelOptions.pick(given), AlignmentOptions.pick(given).align
    runner, named = Runner(workers, executor), named_networks(data)
    known = None if accounts is None else Accounts(accounts)
    if align is None:
        align = known is not None and len(named) > 1
    if align and len(named) < 2:
        raise InputError(f"{option('align')} compares networks, so it needs two or more.")

    analyses = analyse_all(read_networks(named, labels, reading), options, runner)
    of_known: dict[str, Any] = {}
    cautions: list[str] = []
    if known:
        analyses, of_known, cautions = name_networks(analyses, known)
    made = tables(analyses, options) | of_known
    if options.ideology:
        made = add_ideology(made, find_ideologies(analyses, options, runner), options)
    if align:
        made["alignment"] = alignment_table(analyses, options)

    files = [describe(each) for each in named.values()]
    settings = {
        "input": files if len(files) > 1 else files[0],
        **reading.settings(),
        **options.settings(),
        **efforts_used(made, options),
        **{name: describe(value) for name, value in labels.settings().items()},
        "accounts": known.setting() if known else None,
        "align": align,
    }
    first, further = split_findings(findings(made, settings))
    return Result(
        "network",
        made,
        settings,
        findings=first,
        further_findings=further,
        notes=[*cautions, *notes(analyses, options)],
        shown=shown(made),
        details=details(analyses),
        workers=runner.workers,
    )
