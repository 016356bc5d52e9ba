"""Simulated positions in known groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dissensus.core import seeds
from dissensus.core.checks import check_between, check_count, check_shares
from dissensus.core.errors import InputError, option
from dissensus.core.options import DEFAULT_SEED

_MAX_VALUES = 10**10


@dataclass(frozen=True)
class SimulatedPositions:
    """Simulated rows and the truth behind them.

    Attributes:
        data: A row for each person: `group` (A, B, ...), then the positions `x1`, `x2`, ...
        columns: The names of the positions.
        cpc: The CPC of the population that the rows were drawn from.
        centres: Each group's mean position in that population.
    """

    data: pd.DataFrame
    columns: list[str]
    cpc: float
    centres: pd.DataFrame


def positions(
    n: int = 1000,
    *,
    n_columns: int = 2,
    n_groups: int = 2,
    cpc: float = 0.5,
    shares: Sequence[float] | None = None,
    seed: int = DEFAULT_SEED,
) -> SimulatedPositions:
    """Draw people from normal groups that lie as far apart as a chosen CPC requires.

    Within a group, each column has variance 1. The centres are evenly spaced on the first column,
    and in a random order on each other one.

    Args:
        n: The number of rows.
        n_columns: The number of positions that each person has.
        n_groups: The number of groups, at most 26.
        cpc: The population's CPC, from 0 to 0.9999.
        shares: Each group's share of the population. Equal by default.
        seed: The same seed gives the same rows.

    Examples:
        >>> import dissensus as ds
        >>> survey = ds.simulate.positions(5000, cpc=0.6)
        >>> result = ds.cpc(survey.data, survey.columns, group="group")
        >>> round(float(result.estimates.estimate[0]), 1)
        0.6
    """
    n, n_columns = check_count("n", n, 1), check_count("n_columns", n_columns, 1)
    if n * n_columns > _MAX_VALUES:
        raise InputError(
            f"{option('n')} times {option('n_columns')} can be at most {_MAX_VALUES:,}."
        )
    n_groups = check_count("n_groups", n_groups, 2, 26)
    cpc = check_between("cpc", cpc, 0, 0.9999)
    chances = np.ones(n_groups) if shares is None else np.array(check_shares(shares, n_groups))
    chances = chances / chances.sum()

    random = seeds.generator(check_count("seed", seed), "simulated positions")
    orders = [np.arange(n_groups), *(random.permutation(n_groups) for _ in range(n_columns - 1))]
    centres = np.column_stack(orders).astype(float)
    centres -= chances @ centres
    centres *= np.sqrt(cpc / (1 - cpc) / (chances @ centres**2))
    codes = random.choice(n_groups, n, p=chances)

    names = [chr(ord("A") + group) for group in range(n_groups)]
    columns = [f"x{number}" for number in range(1, n_columns + 1)]
    data = pd.DataFrame(centres[codes] + random.standard_normal((n, n_columns)), columns=columns)
    data.insert(0, "group", pd.Series(pd.Categorical.from_codes(codes, pd.Index(names))))
    return SimulatedPositions(data, columns, cpc, pd.DataFrame(centres, names, columns))
