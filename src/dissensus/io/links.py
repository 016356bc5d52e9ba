"""A network from a file, a table, a graph, a matrix or pairs of ids, as `Links`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from dissensus.core.errors import InputError, option
from dissensus.core.links import Links
from dissensus.io import limits
from dissensus.io.ends import find_ends
from dissensus.io.frames import memory_table
from dissensus.io.graphs import graph_file_links, graph_format, networkx_links
from dissensus.io.ids import encode_ids
from dissensus.io.link_headers import LinkHeader
from dissensus.io.link_options import NO_COLUMN, LinkOptions
from dissensus.io.marks import NOT_A_REPOST, QUOTE, REPLY
from dissensus.io.matrices import adjacency_links, matrix_links
from dissensus.io.sources import EmptyError, Source, is_path
from dissensus.io.table import Table
from dissensus.io.tables import join_tables, source_tables


class NoLinksError(InputError):
    """The input has no links. `dropped` counts by reason the rows that it does have."""

    def __init__(self, name: str, dropped: Mapping[str, int]) -> None:
        super().__init__(name, dropped)
        self.name, self.dropped = name, dict(dropped)

    def __str__(self) -> str:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in self.dropped.items())
        why = f"every row was left out ({reasons})" if reasons else "it is empty"
        if self.dropped.keys() & {NOT_A_REPOST, QUOTE, REPLY}:
            why += f". To take every row of a table as a link, pass {option('kind', NO_COLUMN)}"
        return f"There are no links in {self.name}: {why}."


def read_links(data: Any, **options: Any) -> Links:
    """Read a network, which must have links.

    Args:
        data: A path or "-", a table, a networkx graph, a matrix, or pairs of ids.
        **options: The fields of `LinkOptions`.
    """
    given = LinkOptions(**options)
    if isinstance(data, Links):
        return data
    if is_path(data):
        data = Source(data, given.encoding)
    if isinstance(data, Source):
        name, links = data.name, _file_links(data, given)
        pa.default_memory_pool().release_unused()  # The text is gone, and the graph needs room.
    elif hasattr(data, "is_multigraph"):
        name, links = "the graph", networkx_links(data, given.weight)
    elif hasattr(data, "tocoo") or _is_square(data):
        name, links = "the matrix", matrix_links(data)
    else:
        name, links = "the table", _table_links(_as_table(data), [], given)
    return usable_links(replace(links, weight=None) if given.weight == NO_COLUMN else links, name)


def _file_links(file: Source, given: LinkOptions) -> Links:
    try:
        if graph_format(file):
            return graph_file_links(file, given)
        batches = source_tables(file, LinkHeader(given.columns), sheet=given.sheet)
        first = next(batches)
    except EmptyError:
        raise NoLinksError(file.name, {}) from None
    if file.format == "parquet" and 3 < first.frame.shape[1] < len(first):
        batches = source_tables(file, LinkHeader(), only=find_ends(first, given).names)
        next(batches)
    return _table_links(first, batches, given)


def _is_square(data: Any) -> bool:
    """Know a dense adjacency matrix. Three weighted links are square too, so 3 × 3 needs more."""
    if not (isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "biuf"):
        return False
    size = len(data)
    small = size == 3 and (np.isin(data, (0, 1)).all() or not data.diagonal().any())
    return data.shape[1] == size and (size > 3 or bool(small))


def _as_table(data: Any) -> Table:
    """Make a table of pairs, which may have a weight or networkx's dict of attributes."""
    has_columns = hasattr(data, "columns") or (
        isinstance(data, Mapping) and not isinstance(data, Set)
    )
    if isinstance(data, np.ndarray) and not data.dtype.names:
        if not data.size:
            raise NoLinksError("the array", {})
        if data.ndim != 2 or data.shape[1] not in (2, 3):
            raise InputError(
                f"An array of links has a row for each, and 2 columns or 3 with a weight, not the "
                f"shape {data.shape}. Transpose it if the links are its columns."
            )
        frame = pd.DataFrame(np.asarray(data), copy=False)
    elif isinstance(data, Iterable) and not has_columns:
        rows = list(data)
        if rows and all(isinstance(row, Mapping) for row in rows):
            return memory_table(rows)
        frame = pd.DataFrame(list(map(_as_row, rows)), columns=range(3), dtype=object)
        for end in (0, 1):
            if pd.api.types.infer_dtype(frame[end], skipna=False) == "integer":
                frame[end] = frame[end].infer_objects()
    else:
        table = memory_table(data)
        unnamed = list(table.frame.columns) == list(map(str, range(table.frame.shape[1])))
        return replace(table, headed=not unnamed)
    return Table(frame.set_axis(["source", "target", "weight"][: frame.shape[1]], axis=1))


def _as_row(link: Any) -> tuple[Any, Any, Any]:
    if not isinstance(link, tuple | list | np.ndarray) or len(link) not in (2, 3):
        raise InputError(f"A link is a pair of ids, perhaps with a weight, not {link!r:.60}.")
    source, target, weight = (*link, None)[:3]
    return source, target, weight.get("weight") if isinstance(weight, Mapping) else weight


def _table_links(first: Table, rest: Iterable[Table], given: LinkOptions) -> Links:
    if not len(first):
        raise NoLinksError(first.name, first.dropped)
    batches = chain([first], rest)
    if not given.columns and (matrix := adjacency_links(first, batches)):
        return matrix
    ends = find_ends(first, given)
    names = list(dict.fromkeys(filter(None, [*ends.accounts, ends.weight])))
    table = join_tables(replace(b, frame=b.frame[names]) for b in map(ends.reposts, batches))
    ids, (source, target) = encode_ids(table, *ends.accounts)
    weighted = ends.weight and table.frame[ends.weight].notna().any()
    weight = table.numbers(ends.weight) if weighted else None
    directed = True if given.source or given.target else None
    links = Links(ids, source, target, weight, dropped=table.dropped, directed=directed)
    if first.headed or first.rows is None or not _begins_with_header(links):
        return links
    return _without(links, "first row, taken for a header", np.arange(len(source)) == 0)


def _begins_with_header(links: Links) -> bool:
    """Know a first row of two words that is the only one, of many, to touch no other row."""
    if len(links.source) <= 10 or not len(links.ids):
        return False
    if not all(links.ids[end[0]][:1].isalpha() for end in (links.source, links.target)):
        return False
    ends = np.stack([links.source, links.target]) + 1  # A blank is −1.
    alone = (np.bincount(ends.ravel())[ends] == 1).all(axis=0)
    return bool(alone[0] and alone.sum() == 1 and ends[:, 0].all())


def usable_links(links: Links, name: str) -> Links:
    """Leave out and count the rows that are no links."""
    limits.check_limit(name, len(links.ids), limits.MAX_NODES, "nodes")
    links = _without(links, "blank id", (links.source < 0) | (links.target < 0))
    if links.weight is not None:
        weight = np.where(np.isnan(links.weight), 1.0, links.weight)
        wrong = (weight < 0) | np.isinf(weight)
        if wrong.any():
            raise InputError(
                f"Link {wrong.argmax() + 1} of {name} has the weight {weight[wrong][0]:g}. Every "
                "link is taken as an endorsement, so keep only those with a positive weight."
            )
        links = _without(replace(links, weight=weight), "zero weight", weight == 0)
    if not len(links.source):
        raise NoLinksError(name, links.dropped)
    return links


def _without(links: Links, reason: str, rows: np.ndarray) -> Links:
    """Drop some rows, and forget the accounts that only they named."""
    if not rows.any():
        return links
    source, target = links.source[~rows], links.target[~rows]
    known = np.ones(len(links.ids) + 1, bool)  # The last place stands for a blank.
    known[links.source[rows]] = known[links.target[rows]] = False
    known[source] = known[target] = True
    place = np.append(np.cumsum(known[:-1], dtype=np.int32) - 1, np.int32(-1))
    known = known[:-1]
    return Links(
        links.ids[known],
        place[source],
        place[target],
        None if links.weight is None else links.weight[~rows],
        None if links.attributes is None else links.attributes[known].reset_index(drop=True),
        dict(Counter(links.dropped) + Counter({reason: int(rows.sum())})),
        links.directed,
    )
