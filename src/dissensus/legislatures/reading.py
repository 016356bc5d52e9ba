"""From a file or a table of votes to sessions, whatever its layout."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from dissensus.core.checks import as_list
from dissensus.core.errors import InputError, listing, option
from dissensus.core.options import FileOptions
from dissensus.io.frames import memory_table
from dissensus.io.query import select_rows
from dissensus.io.r_files import read_r_object
from dissensus.io.sources import Source, is_path
from dissensus.io.table import Table
from dissensus.io.tables import join_tables, source_tables
from dissensus.legislatures import columns
from dissensus.legislatures.coding import code_of
from dissensus.legislatures.files import read_files
from dissensus.legislatures.long_table import LongTable
from dissensus.legislatures.options import MemberOptions, VoteOptions
from dissensus.legislatures.reasons import LeftOut
from dissensus.legislatures.roster import Roster
from dissensus.legislatures.sessions import Session
from dissensus.legislatures.wide_table import WideTable
from dissensus.samples.series import series_settings


@dataclass(frozen=True)
class Legislature:
    """All that was read.

    Attributes:
        sessions: In the order of their keys.
        groups: The names of the groups, which the members have by number.
        dropped: Rows that belong to no session, counted by reason.
        settings: The columns and codes as they were found.
        notes: Cautions about the input.
    """

    sessions: list[Session]
    groups: pd.Index
    dropped: dict[str, int]
    settings: dict[str, Any]
    notes: list[str]


def read_legislature(
    votes: Any, options: VoteOptions, about: MemberOptions, file: FileOptions
) -> Legislature:
    """Read votes, and what is known of the members who cast them."""
    table, options = _open(votes, options, file)
    dropped = dict(table.dropped)
    if options.where is not None:
        chosen = select_rows(table, options.where)
        if not chosen.any():
            raise InputError(f"No row of {table.name} meets {option('where', options.where)}.")
        table, dropped[LeftOut.NOT_SELECTED] = table.take(chosen), int(np.sum(~chosen))

    by = list(dict.fromkeys(map(table.column, as_list(options.by))))
    _check_sessions_are_apart(table, by)
    time = None if options.time is None else table.column(options.time)
    if time not in (None, *by):
        raise InputError(f"{option('time')} must name one of the columns in {option('by')}.")
    roster = Roster.of(table, about, file.encoding)
    layout = _layout(table, by, roster, options)
    sessions = [layout.session(key, rows) for key, rows in _split(table, by)]
    if not sessions:
        raise InputError(f"Every row has a blank in {listing(map(repr, by))}.")
    dropped[LeftOut.NO_SESSION] = int(table.frame[by].isna().any(axis="columns").sum())
    sessions, groups, notes = roster.describe(sessions, layout.member)
    if isinstance(layout, WideTable):
        notes += layout.notes

    settings = {"input": table.name, "by": by, "where": options.where} | file.settings()
    settings |= series_settings(pd.DataFrame([session.key for session in sessions]), time)
    settings |= layout.settings | layout.coding.settings() | roster.settings(groups)
    return Legislature(sessions, groups, dropped, settings, notes)


def _open(votes: Any, options: VoteOptions, file: FileOptions) -> tuple[Table, VoteOptions]:
    """Return the table. A pscl rollcall object also says how its votes are coded."""
    named = [options.member, options.roll_call, options.vote]
    wanted = [column for column in named if column is not None]
    if is_path(votes):
        source = Source(votes, file.encoding)  # Opened only once, as it may be a pipe.
        found = read_r_object(source, file.sheet) if source.format == "r" else None
        if _is_rollcall(found):
            table, options = _from_rollcall(found, options)
            return replace(table, name=source.name), options
        votes = join_tables(source_tables(source, wanted, sheet=file.sheet))
    if _is_rollcall(votes):
        return _from_rollcall(votes, options)
    if isinstance(votes, np.ndarray) and votes.ndim == 2:
        votes = pd.DataFrame(votes)
    return read_files(votes, wanted=wanted, **file.settings()), options


def _is_rollcall(found: object) -> TypeGuard[Mapping[str, Any]]:
    return (
        isinstance(found, Mapping) and isinstance(found.get("codes"), Mapping) and "votes" in found
    )


def _from_rollcall(rollcall: Mapping[str, Any], options: VoteOptions) -> tuple[Table, VoteOptions]:
    votes = pd.DataFrame(rollcall["votes"]).rename(columns=str).rename_axis("member")
    roll_calls = list(votes.columns) if options.columns is None else options.columns
    legislators = rollcall.get("legis.data")
    if isinstance(legislators, pd.DataFrame):
        votes = pd.concat([legislators.set_axis(votes.index), votes], axis="columns")

    def codes(*names: str) -> list[Any]:
        given = [np.ravel(rollcall["codes"].get(name, [])).tolist() for name in names]
        return [code for some in given for code in some if pd.notna(code)]

    if options.yea is None:
        options = replace(options, yea=codes("yea"), nay=codes("nay"))
    sided = set(map(code_of, as_list(options.yea) + as_list(options.nay)))
    absent = [code for code in codes("missing", "notInLegis") if code_of(code) not in sided]
    options = replace(
        options,
        member=options.member or "member",
        columns=roll_calls,
        absent=[*absent, *as_list(options.absent)],
    )
    return memory_table(votes), options


def _check_sessions_are_apart(table: Table, by: list[str]) -> None:
    """Stop where the first roll call of one chamber would be taken for that of another."""
    if not table.has("rollnumber"):
        return
    others = [table.column(name) for name in columns.SESSION if table.has(name)]
    mixed = [name for name in others if name not in by and table.frame[name].nunique() > 1]
    if mixed:
        raise InputError(
            f"{table.name} holds several sessions, each of which numbers its own roll calls. "
            f"Pass {option('by', [*by, *mixed])}, or choose one with {option('where')}."
        )


def _layout(
    table: Table, by: list[str], roster: Roster, options: VoteOptions
) -> LongTable | WideTable:
    roll_call = columns.find(table, options.roll_call, columns.ROLL_CALL)
    vote = columns.find(table, options.vote, columns.VOTE)
    is_named = options.roll_call is not None or options.vote is not None
    if options.columns is not None or not (is_named or roll_call):
        sessions = [table.column(name) for name in columns.SESSION if table.has(name)]
        return WideTable(table, {*by, *sessions, *roster.own_columns()}, options)

    member = columns.find(table, options.member, columns.MEMBER)
    if member is None or roll_call is None or vote is None:
        found = {"member": member, "roll_call": roll_call, "vote": vote}
        lacking = [option(name) for name, column in found.items() if column is None]
        raise InputError(
            f"Name the columns for {listing(lacking)}, among "
            f"{listing(map(repr, table.frame.columns))}. If each roll call has a column, name "
            f"them in {option('columns')}; if each member has one, turn the table round."
        )
    return LongTable(table, (member, roll_call, vote), roster.own_group(), options)


def _split(table: Table, by: list[str]) -> list[tuple[dict[str, Any], np.ndarray]]:
    """Return each session's key and rows."""
    if not by:
        return [({}, np.arange(len(table)))]
    keys = pd.DataFrame({name: columns.categories(table, name) for name in by})
    parts = sorted(
        keys.groupby(by, observed=True).indices.values(),
        key=lambda rows: [keys[name].cat.codes[rows[0]] for name in by],
    )
    return [({name: keys[name][rows[0]] for name in by}, np.asarray(rows)) for rows in parts]
