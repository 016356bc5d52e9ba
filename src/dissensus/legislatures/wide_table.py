"""Votes in a table with a row for each member and a column for each roll call."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.checks import as_list
from dissensus.core.errors import InputError, listing, option
from dissensus.io.table import Table
from dissensus.legislatures import columns
from dissensus.legislatures.coding import (
    ABSENT,
    VOTEVIEW,
    WORDS,
    code_of,
    could_be_cast,
    find_coding,
    named_codes,
)
from dissensus.legislatures.options import VoteOptions
from dissensus.legislatures.reasons import LeftOut
from dissensus.legislatures.sessions import Session
from dissensus.samples.reading import refuse_total

_MAX_CODES = 10  # A column with more distinct values describes the members.
_MAX_TRAITS = 3
_MAX_ODD_SHARE = 0.25
_BLANK = ""


class WideTable:
    """The columns that hold roll calls, told from those that describe the members.

    Args:
        table: The rows.
        described: The columns that are known to describe the members.
        options: The user's columns and codes.
    """

    def __init__(self, table: Table, described: Collection[str], options: VoteOptions) -> None:
        refuse_total(table, options.where)
        self.table = table
        self.notes: list[str] = []
        member = columns.find(table, options.member, columns.MEMBER)
        candidates = [name for name in table.frame.columns if name not in {member, *described}]
        if options.columns is not None:
            candidates = list(dict.fromkeys(table.expand(as_list(options.columns))))
        places, codes = _read_cells(table, candidates, options)

        used = np.zeros((len(candidates), len(codes)), bool)
        used[np.arange(len(candidates)), places] = True
        holds_votes = np.ones(len(candidates), bool)
        if options.columns is None:
            is_cast = np.isin(codes, list(could_be_cast(options)))
            holds_votes = used[:, is_cast].any(axis=1) & (used.sum(axis=1) <= _MAX_CODES + 1)
            is_word = np.array([code != _BLANK and not code.isdigit() for code in codes])
            in_numbers = used @ is_word == 0
            odd = _odd_ones_out(candidates, holds_votes, in_numbers)
            holds_votes[odd] = False
            self.notes += _left_out([candidates[place] for place in odd])
            _check_other_codes(candidates, holds_votes, used, codes, options)
        if holds_votes.sum() < 2:
            raise InputError(
                f"No votes were found in {table.name}. For a row to each vote cast, name the "
                f"columns {option('member')}, {option('roll_call')} and {option('vote')}. For a "
                f"column to each roll call, say how votes are written, in {option('yea')} and "
                f"{option('nay')}."
            )
        self.roll_calls = pd.Index(candidates)[holds_votes]
        places = places[:, holds_votes]
        uses = np.bincount(places.ravel(), minlength=len(codes)).tolist()
        counts = +Counter(dict(zip(codes, uses, strict=True)))
        del counts[_BLANK]
        self.coding = find_coding(counts, options, is_voteview=False)
        self.votes = np.array([self.coding.sides.get(code, ABSENT) for code in codes], "i1")[places]

        others = [name for name in table.frame.columns if name not in self.roll_calls]
        member = member or _first_distinct(table, [n for n in others if n not in described])
        self.members = pd.Categorical(table.frame.index.to_flat_index())
        if member is not None:
            self.members = table.categories(member)
        self.member = member
        self.settings = {"member": member, "columns": _span(self.roll_calls, table)}

    def session(self, key: dict[str, Any], rows: np.ndarray) -> Session:
        """Return the votes of some rows, in the order of the members' ids."""
        named = rows[self.members.codes[rows] >= 0]
        named = named[np.argsort(self.members.codes[named])]
        ids = self.members.categories[self.members.codes[named]]
        if ids.has_duplicates:
            raise InputError(
                f"{self.table.name} has several rows for the member {ids[ids.duplicated()][0]}. "
                f"Name a column of ids in {option('member')}, or the session's column in "
                f"{option('by')}. If a row is one vote, pass {option('roll_call')} and "
                f"{option('vote')}."
            )
        # Sessions that share a table leave each other's roll calls blank.
        held = self.votes[named].any(axis=0)
        roster = pd.DataFrame({"member": ids, "row": named, "switched": False})
        dropped: dict[str, int] = {LeftOut.NO_ID: len(rows) - len(named)}
        return Session(key, roster, self.roll_calls[held], self.votes[named][:, held], dropped)


def _read_cells(
    table: Table, names: list[str], options: VoteOptions
) -> tuple[np.ndarray, list[str]]:
    """Return each cell's place among the distinct codes, rows by columns, and those codes."""
    places = np.zeros((len(table), len(names)), np.int32)
    numbers, named = {_BLANK: 0}, named_codes(options)
    # Columns of one type and with the same labels are read as one long column.
    alike: dict[tuple[str, str], list[int]] = {}
    for place, (name, dtype) in enumerate(table.frame.dtypes[names].items()):
        alike.setdefault((dtype.kind, repr(table.labels.get(str(name)))), []).append(place)
    for chosen in alike.values():
        labels = table.labels.get(names[chosen[0]], {})
        for some in np.array_split(chosen, len(chosen) // 1000 + 1):
            cells = table.frame[[names[place] for place in some]].to_numpy()
            found, values = pd.factorize(cells.ravel())
            codes = [
                code_of(value if code_of(value) in named else labels.get(value, value))
                for value in values.tolist()
            ]
            lookup = [numbers.setdefault(code, len(numbers)) for code in [*codes, _BLANK]]
            places[:, some] = np.array(lookup)[found].reshape(cells.shape)
    return places, list(numbers)


def _odd_ones_out(names: list[str], could_be: np.ndarray, in_numbers: np.ndarray) -> np.ndarray:
    """Return the places of columns, such as a 0/1 `female`, that only look like roll calls.

    They stand before or after the roll calls, and are coded or named unlike nearly all of them.
    """
    places = np.flatnonzero(could_be)
    numbered = np.array([any(map(str.isdigit, str(name))) for name in names], bool)[places]
    odd = np.zeros(len(places), bool)
    for trait in (in_numbers[places], ~in_numbers[places], ~numbered):
        if trait.sum() <= _MAX_ODD_SHARE * len(places):
            odd |= trait
    at_an_end = np.logical_and.accumulate(odd) | np.logical_and.accumulate(odd[::-1])[::-1]
    return np.asarray(places[at_an_end])


def _check_other_codes(
    names: list[str], chosen: np.ndarray, used: np.ndarray, codes: list[str], options: VoteOptions
) -> None:
    """Stop at columns that are placed or named like roll calls, but coded in other words."""
    sides = WORDS | VOTEVIEW | named_codes(options)
    is_absence = np.array([code == _BLANK or sides.get(code) == ABSENT for code in codes])
    other_codes = used & ~used[chosen].any(axis=0) & ~is_absence
    stems = np.array([re.sub(r"\d+", "0", name) for name in names])
    is_after_one = np.logical_or.accumulate(chosen)
    is_between = is_after_one & np.logical_or.accumulate(chosen[::-1])[::-1]
    is_alike = is_between | np.isin(stems, stems[chosen])
    strays = ~chosen & is_alike & other_codes.any(axis=1) & (used.sum(axis=1) <= _MAX_CODES + 1)
    # Where all columns are called V1, V2 and so on, the first few describe the members.
    if (strays & is_after_one).any() or strays.sum() > _MAX_TRAITS:
        found = listing(map(repr, compress(codes, other_codes[strays].any(axis=0))))
        raise InputError(
            f"{listing(map(repr, compress(names, strays)), most=3)} seem to be roll calls too, but "
            f"hold {found}. List every code in {option('yea')} and {option('nay')}, or name the "
            f"roll calls in {option('columns')}."
        )


def _left_out(names: list[str]) -> list[str]:
    if not names:
        return []
    return [
        f"Taken to describe the members, and not as roll calls: {listing(map(repr, names))}. To "
        f"choose the roll calls yourself, pass {option('columns')}."
    ]


def _first_distinct(table: Table, names: list[str]) -> str | None:
    """Return the first column in which every row has a value of its own, preferring text."""
    distinct = [name for name in names if table.frame[name].nunique() == len(table)]
    return min(distinct, key=lambda name: table.typed(name).dtype.kind in "iuf", default=None)


def _span(roll_calls: pd.Index, table: Table) -> list[str]:
    """Return the roll calls' columns as `columns` would name them: as a range, if they form one."""
    places = table.frame.columns.get_indexer(roll_calls)
    if (np.diff(places) == 1).all():
        return [f"{roll_calls[0]}:{roll_calls[-1]}"]
    return list(roll_calls)
