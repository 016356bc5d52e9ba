"""The stage of latent ideology: each account's position, and each tier's CPC against its null."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from dissensus.core.measure import Measure
from dissensus.core.parallel import Runner
from dissensus.core.schema import Column, Schema
from dissensus.networks.names import KINDS, TIERS
from dissensus.networks.nulls import Nulls
from dissensus.networks.options import NetworkOptions
from dissensus.networks.pipeline import Analysis
from dissensus.networks.tables.rows import NETWORK_KEYS, P_VALUE, REASON, Row, by_network
from dissensus.scaling.latent import LatentPositions, latent_ideology, unplaced
from dissensus.scaling.nulls import ideology_nulls

IDEOLOGY_CPC = Measure(
    name="ideology_cpc",
    label="CPC of latent ideology",
    kinds=KINDS,
    about="the cluster-polarization coefficient of latent positions",
    bounds=(0, 1),
    rank=60,
)
IDEOLOGY = Schema(
    "ideology",
    kinds=KINDS,
    about="How far apart the camps' latent positions lie, as a CPC.",
    columns=(
        *NETWORK_KEYS,
        Column("tier", "str", role="key"),
        Column("cpc", heading="CPC"),
        Column("null_mean"),
        P_VALUE,
        Column("axis", "Int64"),
        Column("share_placed"),
        Column("n", "int64", "n"),
        Column("nulls", "int64"),
        REASON,
    ),
)


class Ideology(NamedTuple):
    """A network's latent positions, their nulls, and the accounts in its elite and its mass."""

    positions: LatentPositions
    nulls: Nulls = Nulls()
    tier_sizes: tuple[int, ...] = (0, 0)


def find_ideology(analysis: Analysis, options: NetworkOptions, runner: Runner) -> Ideology:
    """Place a network's accounts. One without groups gets a reason."""
    measured = analysis.measured
    if measured is None:
        return Ideology(unplaced(analysis.graph, analysis.reason))
    positions = latent_ideology(measured.graph, measured.groups.labels, measured.tiers.elite)
    nulls = Nulls()
    if positions.axis:
        elites_given = analysis.division.roster.given_elite is not None
        nulls = ideology_nulls(measured, elites_given, options, runner)
    return Ideology(positions, nulls, tuple(measured.blocks.nodes.sum(axis=0).tolist()))


def find_ideologies(
    analyses: Mapping[str, Analysis], options: NetworkOptions, runner: Runner
) -> dict[str, Ideology]:
    """Place the accounts of several networks."""
    sizes = [analysis.graph.n_links for analysis in analyses.values()]
    found = runner.map_uneven(
        _ideology_task, (options, runner), analyses.values(), sizes, "Placing accounts"
    )
    return dict(zip(analyses, found, strict=True))


def add_ideology(
    tables: Mapping[str, pd.DataFrame], ideologies: Mapping[str, Ideology], options: NetworkOptions
) -> dict[str, pd.DataFrame]:
    """Return the tables with `ideology` before `nodes`, which gains each account's `position`."""
    made = {}
    for name, table in tables.items():
        if name == "nodes":
            made["ideology"] = by_network(IDEOLOGY, _rows, ideologies, options)
            positions = [ideology.positions.position for ideology in ideologies.values()]
            table = table.assign(position=np.concatenate(positions))
        made[name] = table
    return made


def _ideology_task(shared: tuple[NetworkOptions, Runner], analysis: Analysis) -> Ideology:
    return find_ideology(analysis, *shared)


def _rows(ideology: Ideology, _options: NetworkOptions) -> Iterator[Row]:
    positions, nulls, sizes = ideology
    for tier, placed, size in zip(TIERS, positions.tiers, sizes, strict=True):
        null = nulls.compare(tier, placed.cpc)
        yield {
            **null._asdict(),
            **placed._asdict(),
            "tier": tier,
            "axis": positions.axis,
            "share_placed": placed.n / size if size else None,
            "nulls": len(nulls.draws),
            "reason": placed.reason or null.reason,
        }
