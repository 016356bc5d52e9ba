"""The stages of `affective` that are its own: parties, their supporters and their vote shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, listing, option, unknown
from dissensus.io.answers import read_amounts
from dissensus.io.groups import check_spellings
from dissensus.io.names import name_key
from dissensus.io.tables import Table
from dissensus.positions.affective import RESPONDENTS, analyse
from dissensus.positions.estimates import Outcome
from dissensus.positions.options import AffectiveOptions
from dissensus.positions.ratings import RESPONDENT_MEASURES
from dissensus.positions.swaps import find_swap
from dissensus.samples.cells import Cell, Cells, Faults
from dissensus.samples.guards import check_one_scale
from dissensus.samples.measuring import Analyse
from dissensus.samples.reading import Selection


@dataclass(frozen=True)
class RatedParties:
    """The parties that were rated, in the order of their columns.

    Attributes:
        names: Their names.
        votes: Each one's share of the vote: a number, or a column's values.
    """

    names: list[Any]
    votes: list[float | np.ndarray]
    options: AffectiveOptions

    def analysis_of(self, cell: Cell) -> Analyse:
        shares = np.array([self._share(cell, party) for party in cell.columns])
        return partial(analyse, shares=shares, options=self.options)

    def _share(self, cell: Cell, party: int) -> float:
        share = self.votes[party]
        if not isinstance(share, np.ndarray):
            return share
        share = cell.sample.own(share)
        values = np.unique(share[share > 0])
        if len(values) > 1:
            raise InputError(
                f"The share of {self.names[party]!r} is both {values[0]:g} and {values[1]:g} in "
                f"one sample. Pass {option('by')} the columns that tell the elections apart."
            )
        return float(values[0])

    def not_standing(self, cell: Cell) -> frozenset[int]:
        """Return the parties that have no share of the vote in a cell."""
        return frozenset(
            party
            for party, share in enumerate(self.votes)
            if isinstance(share, np.ndarray) and not (cell.sample.own(share) > 0).any()
        )


def read_ratings(
    data: Any, options: AffectiveOptions, selection: Selection
) -> tuple[Cells, RatedParties]:
    """Read the ratings into cells. A row's group is the place of its party among those rated."""
    shares = {party: _number_or_name(share) for party, share in (options.shares or {}).items()}
    share_columns = [share for share in shares.values() if isinstance(share, str)]
    table = selection.read(data, [*options.ratings.values(), *share_columns])
    answers = selection.read_answers(table, [table.column(c) for c in options.ratings.values()])
    names = [_find_party(table, selection, party) for party in options.ratings]
    supports, faults = _supporters(table, selection, names)
    votes: list[float | np.ndarray] = [1.0] * len(names)
    if options.shares is not None:
        votes = _votes(table, selection, names, shares)
    for (column, answer), vote in zip(list(answers.items()), votes, strict=True):
        # A rating does not count where the party did not stand.
        answers[column] = answer._replace(values=np.where(vote > 0, answer.values, np.nan))

    cells = selection.split(table, answers, supports, faults)
    if not all(answer.stated for answer in answers.values()):
        check_one_scale(cells)
    parties = RatedParties(names, votes, options)
    for cell in cells.cells:
        cell.inapplicable = parties.not_standing(cell)
    cells.settings |= options.settings() | {
        "ratings": dict(zip(options.ratings, answers, strict=True)),
        "parties": names,
        "shares": None if options.shares is None else shares,
    }
    return cells, parties


def _find_party(table: Table, selection: Selection, party: object) -> Any:
    """Return a party's name among the groups, if there are any."""
    merged = selection.groups.keep_groups
    if isinstance(merged, Mapping):
        return next((name for name in merged if name_key(name) == name_key(party)), party)
    if selection.groups.group is None:
        return party
    return table.find_group(selection.groups.group, party)


def _supporters(
    table: Table, selection: Selection, names: list[Any]
) -> tuple[np.ndarray | None, Faults]:
    """Return the place of each row's party among those rated, and the rows that are not kept."""
    group, keep = selection.groups.group, selection.groups.keep_groups
    if group is None:
        return None, {}
    twice = [name for name in names if names.count(name) > 1]
    if twice:
        raise InputError(f"{option('ratings')} names the party {twice[0]!r} twice.")
    if keep is None:  # Those who support no party still count in Wagner's measures.
        parties = table.categories(group)
        check_spellings(group, parties)
        return parties.set_categories(pd.Index(names)).codes, {}
    groups, faults = selection.read_groups(table)
    if isinstance(keep, Mapping):
        # A party may be rated and have no group, or the reverse. Both at once is a misspelling.
        unmatched = [name for name in names if name not in keep]
        if unmatched and any(name not in names for name in keep):
            raise unknown("group in keep_groups called", unmatched[0], keep)
    places = {str(name): place for place, name in enumerate(names)}
    return np.array([*(places.get(str(g), -1) for g in groups.categories), -1])[
        groups.codes
    ], faults


def _number_or_name(share: Any) -> float | str:
    """Tell a number, which the command line passes as text, from a column's name."""
    try:
        return float(share)
    except (TypeError, ValueError):
        return share if isinstance(share, str) else np.nan


def _votes(
    table: Table, selection: Selection, names: list[Any], shares: dict[Any, float | str]
) -> list[float | np.ndarray]:
    known = {str(_find_party(table, selection, party)): share for party, share in shares.items()}
    if len(known) < len(shares) or known.keys() != set(map(str, names)):
        raise InputError(
            f"{option('shares')} must name the same parties as {option('ratings')}: "
            f"{listing(map(repr, names))}, not {listing(map(repr, shares))}."
        )
    votes: list[float | np.ndarray] = []
    for name in names:
        share = known[str(name)]
        if isinstance(share, str):
            votes.append(read_amounts(table, share, "share", selection.answers))
        elif 0 < share < np.inf:
            votes.append(share)
        else:
            raise InputError(
                f"The share of {name!r} must be above 0, not {share}. Or leave it out."
            )
    return votes


def number_parties(cells: Cells, parties: RatedParties) -> None:
    """Number each cell's supporters by the parties that are rated there."""
    for cell in cells.with_comparable():
        cell.group_names = [parties.names[place] for place in cell.columns]
        if cell.sample.groups is not None:
            places = np.full(len(parties.names) + 1, -1)
            places[cell.columns] = np.arange(len(cell.columns))
            cell.sample = cell.sample.with_groups(places[cell.sample.groups])


def check_pairing(cells: Cells) -> None:
    """Stop if a party seems to have been paired with another party's column."""
    for cell in cells.usable:
        _, sample = next(cells.imputed(cell.sample))
        if sample.groups is None or cell.group_names is None:
            return
        swap = find_swap(np.column_stack(sample.columns), sample.groups, len(cells.usable))
        if swap is not None:
            own, other = (cells.columns[cell.columns[p]] for p in (swap.party, swap.preferred))
            within = f" in the cell {listing(cell.key)}" if cell.key else ""
            raise InputError(
                f"The supporters of {cell.group_names[swap.party]!r} rate their own party "
                f"({own!r}) {swap.gap:.3g} points below {other!r}{within}, unlike everyone else. "
                f"The columns look swapped: check that {option('ratings')} pairs each party with "
                "its own column, and that a higher rating is a warmer one."
            )


def take_respondents(cells: Cells, outcomes: list[Outcome]) -> pd.DataFrame:
    """Move the scores out of the outcomes, into a table with the input's rows and index."""
    index = cells.table.frame.index
    scores = {measure.name: np.full(len(index), np.nan) for measure in RESPONDENT_MEASURES}
    for cell, outcome in zip(cells.cells, outcomes, strict=True):
        rows = slice(None) if cell.sample.rows is None else cell.sample.rows
        for name, values in outcome.row_tables.pop(RESPONDENTS.name, {}).items():
            scores[name][rows] = values
    table = RESPONDENTS.from_columns({"row": index.to_flat_index().to_numpy(), **scores})
    return table.set_axis(index)
