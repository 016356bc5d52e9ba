"""The user's own groups and elites, matched to a network's accounts by the text of their ids."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, listing, option, unknown
from dissensus.core.links import Links
from dissensus.io.frames import memory_table
from dissensus.io.graphs import SERIAL_ID
from dissensus.io.groups import doubtful_groups
from dissensus.io.headers import ID_NAME, HeaderRule, Row, bare_name
from dissensus.io.ids import as_text, column_ids
from dissensus.io.marks import as_flag, plain_word
from dissensus.io.names import name_key
from dissensus.io.numbers import is_number
from dissensus.io.sources import Source, is_path
from dissensus.io.tables import Table, join_tables, source_tables

_COLUMNS = {
    "node_groups": re.compile(r"(node_)?groups?|party|camp|cluster|community|side|leaning"),
    "node_elites": re.compile(r"(node_|is_)?elites?|tier|core"),
}
_UNNAMED = ("column_1", "Unnamed: 0")
_TIERS = {"elite": True, "core": True, "mass": False, "periphery": False}


def read_node_groups(spec: Any, links: Links, node_id: str | None = None) -> pd.Categorical:
    """Return the group of each of `links.ids`, which is missing for an account without one.

    `spec` is a mapping or Series from id to group, a table or file of ids (in `node_id`) and
    groups, or the name of a node attribute.
    """
    table, places, column = _match(spec, links, "node_groups", node_id)
    if column is None:
        raise InputError(f"{option('node_groups')} needs a group beside each id.")
    groups = table.categories(column)
    codes = _per_account(groups.codes, places, links, "node_groups")
    found = pd.Categorical.from_codes(codes, groups.categories).remove_unused_categories()
    if doubtful := doubtful_groups(found, table.labels.get(column, {})):
        raise InputError(
            f"{option('node_groups')} has {listing(map(repr, doubtful))}, which would be taken for "
            "a camp. Leave the group of those accounts blank, or rename it if it is one."
        )
    return found


def read_node_elites(spec: Any, links: Links, node_id: str | None = None) -> np.ndarray:
    """Mark which of `links.ids` are elites.

    `spec` is the elites' ids, in a collection or a file; or what `read_node_groups` takes, with
    true and false, 1 and 0, or "elite" and "mass" for groups.
    """
    table, places, column = _match(spec, links, "node_elites", node_id)
    flags = np.ones(len(table), np.int8)
    if column is not None:
        marks = table.categories(column)
        if odd := [word for word in marks.categories if _is_elite(word) is None]:
            raise InputError(
                f"{option('node_elites')} takes a list of ids, or true or false (or elite or mass) "
                f"for each account, not {odd[0]!r}."
            )
        flags = np.array([*map(_is_elite, marks.categories), -1])[marks.codes]
    return np.asarray(_per_account(flags, places, links, "node_elites") == 1)


def _match(
    spec: Any, links: Links, role: str, node_id: str | None
) -> tuple[Table, np.ndarray, str | None]:
    """Return the labels as a table, each row's place in `links.ids`, and the column of labels."""
    attributes = pd.DataFrame() if links.attributes is None else links.attributes
    if isinstance(spec, str) and spec != "-":
        if name_key(spec) in map(name_key, attributes.columns):
            table = memory_table(attributes)
            return table, np.arange(len(table)), table.column(spec)
        if not Path(spec).expanduser().exists():
            raise unknown("file or node attribute", spec, attributes.columns)
    spellings = [as_text(pd.Series(links.ids))]
    for name in ("handle", SERIAL_ID):
        if name in attributes:
            own = as_text(attributes[name]).reset_index(drop=True)
            spellings.append(own.dropna().drop_duplicates(keep=False))
    if is_path(spec):
        accounts = pd.Index(pd.concat(spellings)).unique()
        rule = _LabelHeader([node_id] if node_id else [], accounts)
        table = join_tables(source_tables(Source(spec), rule))
    else:
        table = _as_table(spec, links.ids, role)
    id_column, places = _find_ids(table, spellings, role, node_id)
    return table, places, _find_labels(table, id_column, role)


@dataclass(frozen=True)
class _LabelHeader(HeaderRule):
    """A first row is a header unless it could be an account's."""

    accounts: Collection[str] = ()
    header_is_optional = True

    def suspects(self, first: Row, body: Sequence[Row]) -> bool:
        if not is_number(first[0]) and first[0].strip() not in self.accounts:
            return not any(
                cell.strip() in self.accounts for cell in first[1:2] if not is_number(cell)
            )
        return bool(ID_NAME.fullmatch(bare_name(first[0])))


def _as_table(spec: Any, ids: pd.Index, role: str) -> Table:
    if isinstance(spec, pd.Series) and role == "node_elites" and not _are_flags(spec.dropna()):
        spec = spec.tolist()  # A column of ids, and not flags that are indexed by id.
    if isinstance(spec, Mapping | pd.Series):
        pairs = list(spec.items())
        if any(isinstance(label, list | set | dict | np.ndarray | pd.Series) for _, label in pairs):
            raise InputError(
                f"{option(role)} takes {{id: label}}, with one label for each account."
            )
    elif isinstance(spec, Iterable) and not hasattr(spec, "columns"):
        items = list(spec)
        flags = len(items) > 2 and _are_flags(items)
        if role == "node_elites" and not flags:
            return Table(pd.DataFrame({"id": pd.Series(items, dtype=object)}), option(role))
        # Only a matrix has its accounts in an order that the user knows.
        if not isinstance(ids, pd.RangeIndex) or len(items) != len(ids):
            raise InputError(f"{option(role)} needs an id for each label: pass {{id: label}}.")
        pairs = list(enumerate(items))
    else:
        return memory_table(spec)
    return Table(pd.DataFrame(pairs, columns=["id", "label"], dtype=object), option(role))


def _is_elite(mark: object) -> bool | None:
    return _TIERS.get(word := plain_word(mark), as_flag(word))


def _are_flags(marks: Iterable[object]) -> bool:
    return all(_is_elite(mark) is not None for mark in marks)


def _find_ids(
    table: Table, spellings: list[pd.Series], role: str, node_id: str | None
) -> tuple[str, np.ndarray]:
    """Return the column of ids, and the place of each row's account."""
    if not len(table):
        raise InputError(f"{option(role)} names no accounts.")
    names = list(table.frame.columns)
    if table.headed and len(names) > 2 and names[0] in _UNNAMED:
        names = names[1:]  # Row numbers.
    others = [name for name in names if not _COLUMNS[role].fullmatch(name_key(name))] or names
    choices = [name for name in names if ID_NAME.fullmatch(bare_name(name))] or others[:1]
    if node_id is not None and table.name != option(role):  # A mapping has no columns to name.
        choices = [table.column(node_id)]
    # Where the file's ids match nothing, they may be handles, or a graph file's numbers.
    for accounts in spellings:
        places = np.append(accounts.index, -1)
        found = {n: places[pd.Index(accounts).get_indexer(column_ids(table, n))] for n in choices}
        matching = [name for name in choices if (found[name] >= 0).any()]
        if len(matching) > 1 and not np.array_equal(*(found[name] for name in matching[:2])):
            raise InputError(
                f"In {table.name}, {listing(map(repr, matching))} could each hold the accounts. "
                f"Name the right one in {option('node_id')}."
            )
        if matching:
            return matching[0], found[matching[0]].astype(np.intp)
    theirs, ours = (
        listing(map(repr, ids.head(2))) for ids in (column_ids(table, choices[0]), spellings[0])
    )
    raise InputError(
        f"No account in {option(role)} is in the network. Its ids look like {theirs}, and the "
        f"network's like {ours}. If they are in another column, name it with {option('node_id')}."
    )


def _find_labels(table: Table, id_column: str, role: str) -> str | None:
    others = [name for name in table.frame.columns if name != id_column]
    if table.headed:
        others = [n for n in others if n not in _UNNAMED and not ID_NAME.fullmatch(bare_name(n))]
    named = [name for name in others if _COLUMNS[role].fullmatch(name_key(name))]
    usual = "group" if role == "node_groups" else "elite"
    choices = [name for name in named if name_key(name) == usual] or named or others
    if len(choices) > 1:
        raise InputError(
            f"For {option(role)}, any of {listing(map(repr, choices))} in {table.name} could hold "
            f"the labels. Call that column {usual!r}, or remove the others."
        )
    return choices[0] if choices else None


def _per_account(codes: np.ndarray, places: np.ndarray, links: Links, role: str) -> np.ndarray:
    """Move the rows' codes to their accounts, leaving −1 for none. An account has one label."""
    known = (places >= 0) & (codes >= 0)
    places, codes = places[known], codes[known]
    result = np.full(len(links.ids), -1, np.int64)
    result[places] = codes
    if (torn := result[places] != codes).any():
        account = str(links.ids[places[torn][0]])
        raise InputError(f"{option(role)} gives the account {account!r} two different labels.")
    return result
