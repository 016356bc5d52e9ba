"""A study's steps: count the log, analyse its networks, name their camps, make the tables."""

from collections import Counter
from dataclasses import asdict, replace
from math import comb
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, listing, option
from dissensus.core.links import Links
from dissensus.core.parallel import Runner
from dissensus.events.counting import NO_TOPIC, tally_log
from dissensus.events.exports import handle_column
from dissensus.events.named_networks import describe
from dissensus.events.parts import LogFile
from dissensus.events.surveys import check_alike
from dissensus.events.tally import OUTSIDE, WHOLE_LOG, Tally
from dissensus.io.labels import read_node_elites, read_node_groups
from dissensus.io.marks import NOT_A_REPOST
from dissensus.io.pairing import HANDLES, NUMBERS
from dissensus.networks.names import UNNAMED
from dissensus.networks.tables import details
from dissensus.studies.accounts import Known
from dissensus.studies.camp_numbers import Setup
from dissensus.studies.log import Log, assemble
from dissensus.studies.naming import keep_given_names, name_camps
from dissensus.studies.network import Network, analyse_networks
from dissensus.studies.periods import as_date
from dissensus.studies.plan import Plan
from dissensus.studies.tables import tables
from dissensus.studies.terms import terms_tables

MAX_NETWORKS = 20_000
MAX_PAIRS = 100_000


class StudyRun(NamedTuple):
    """A study that has been run, but not yet put into words. `remarks` are on its inputs."""

    networks: list[Network]
    tables: dict[str, pd.DataFrame]
    details: dict[str, pd.DataFrame]
    settings: dict[str, Any]
    remarks: list[str]


def run_study(plan: Plan, runner: Runner) -> StudyRun:
    """Do what the plan says."""
    log, files, remarks = _read(plan, runner)
    known = None
    if plan.accounts:
        known, cautions = plan.accounts.match(log.ids, log.handles)
        remarks += cautions
    setup = _setup(log, plan, runner)
    networks = analyse_networks(log.reposts, setup)
    networks = _with_names(_with_camps_named(networks, setup, known))
    return StudyRun(
        networks,
        tables(networks, log, known, plan.options, runner) | terms_tables(networks, log),
        details({network.name: network.analysis for network in networks}),
        _as_used(plan, files, log),
        remarks,
    )


def _read(plan: Plan, runner: Runner) -> tuple[Log, list[LogFile], list[str]]:
    remarks: dict[str, str] = {}
    counted, files = [], []
    for parts, rules, calendar in plan.feeds:
        tally, opened = tally_log(parts, rules, runner)
        counted.append((calendar, tally))
        files += opened
        remarks = tally.remarks | remarks
    # Periods may come from other platforms, but X's accounts must be followed in one way.
    check_alike([file for file in files if file.export and file.id_style in (NUMBERS, HANDLES)])
    readings = Counter(file.part for file in files if isinstance(file.part, Path))
    again = [path.name for path, times in readings.items() if times > 1]
    if again:
        remarks["again"] = (
            f"Periods with settings of their own each read {listing(again)}, so its events count "
            "as read more than once."
        )
    if not any(tally.kept for _, tally in counted):
        raise _nothing_left([tally for _, tally in counted], files)
    topics = None  # A column's topics are known only from the tallies.
    if not plan.feeds[0].rules.options.topic:
        topics = [topic.name for topic in plan.topics] or [WHOLE_LOG]
    log = assemble(counted, topics)
    _check_size(len(log.topics), len(log.periods))
    return log, files, list(remarks.values())


def _check_size(n_topics: int, n_periods: int) -> None:
    if n_topics * n_periods > MAX_NETWORKS or comb(n_topics, 2) * n_periods > MAX_PAIRS:
        raise InputError(
            f"{n_topics:,} topics in {n_periods:,} periods are too many: a study takes up to "
            f"{MAX_NETWORKS:,} networks, and aligns up to {MAX_PAIRS:,} pairs of them. Use fewer "
            f"topics, or a longer {option('step')}."
        )


def _nothing_left(tallies: list[Tally], files: list[LogFile]) -> InputError:
    dropped = sum((tally.dropped for tally in tallies), Counter[str]())
    if not dropped:
        return InputError(f"There are no events in {listing(file.part.name for file in files)}.")
    why = listing(f"{reason} ({count:,})" for reason, count in dropped.most_common())
    days = [day for tally in tallies for day in tally.span or ()]
    kinds, remedy = files[0].columns.kind, ""
    if NO_TOPIC in dropped:
        remedy = (
            f" Check {option('topics')} against the log; a hashtag's # must be in the text too."
        )
    elif OUTSIDE in dropped:
        remedy = f" Its reposts run from {as_date(min(days))} to {as_date(max(days))}."
    elif NOT_A_REPOST in dropped and kinds:
        remedy = (
            f" List the values of {kinds[0]!r} that mark a repost in {option('repost_values')}."
        )
    return InputError(f"No event is left to analyse. Dropped: {why}.{remedy}")


def _setup(log: Log, plan: Plan, runner: Runner) -> Setup:
    handles = handle_column(log.ids, log.handles)
    everyone = Links(log.ids, np.empty(0, np.int32), np.empty(0, np.int32), attributes=handles)
    groups, elites = plan.labels.node_groups, plan.labels.node_elites
    return Setup(
        log.ids,
        plan.options,
        runner,
        handles,
        None if groups is None else read_node_groups(groups, everyone, plan.reading.node_id),
        None if elites is None else read_node_elites(elites, everyone, plan.reading.node_id),
        n_sides=len(plan.accounts.sides) if plan.accounts else 0,
    )


def _with_camps_named(networks: list[Network], setup: Setup, known: Known | None) -> list[Network]:
    groupings = [network.grouping for network in networks]
    if setup.node_groups is None:
        namings = name_camps(groupings, known, len(setup.ids))
    else:
        namings = keep_given_names(groupings)
    return [network.renamed(own) for network, own in zip(networks, namings, strict=True)]


def _with_names(networks: list[Network]) -> list[Network]:
    """Name a network by its topic and period, leaving out one that the study does not cut by."""
    by_topic = any(network.topic != WHOLE_LOG for network in networks)
    by_period = any(network.period.name != WHOLE_LOG for network in networks)
    named = []
    for network in networks:
        parts = [network.topic] * by_topic + [network.period.name] * by_period
        named.append(replace(network, name=", ".join(parts) or UNNAMED))
    if len({network.name for network in named}) < len(named):
        raise InputError("Two networks have the same name. Take the commas out of periods' names.")
    return named


def _as_used(plan: Plan, files: list[LogFile], log: Log) -> dict[str, Any]:
    """Return every option as it was used: what was given, with what was found filled in."""
    rules, cuts = plan.feeds[0].rules, plan.cuts
    names = [file.part.name for file in files]
    dates = {p.name: [as_date(p.first), as_date(p.last)] if p.dated else None for p in log.periods}
    return {
        "input": names if len(names) > 1 else names[0],
        "exports": list(dict.fromkeys(file.export for file in files if file.export)),
        **plan.reading.settings(),
        **files[0].settings(),
        **asdict(rules.clock),
        **cuts.settings(),
        "topics": {topic.name: topic.setting() for topic in plan.topics} or None,
        "periods": dates if cuts.periods else None,
        "step": cuts.step or cuts.window,
        "accounts": plan.accounts.setting() if plan.accounts else None,
        **plan.options.settings(),
        **{name: describe(given) for name, given in plan.labels.settings().items()},
    }
