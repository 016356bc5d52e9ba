"""Adjacency matrices: in memory, in Matrix Market's format, or saved as a table."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError
from dissensus.core.links import Links
from dissensus.io import limits
from dissensus.io.ids import as_text, column_ids
from dissensus.io.numbers import decimal_marks
from dissensus.io.sources import Source
from dissensus.io.table import Table
from dissensus.io.tables import join_tables


def matrix_links(matrix: Any, name: str = "the matrix", ids: pd.Index | None = None) -> Links:
    """Take the entries of a square matrix that are not zero. A symmetric one has each link once."""
    from scipy import sparse

    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"An adjacency matrix is square, but {name} has the shape {matrix.shape}.")
    limits.check_limit(name, matrix.shape[0], limits.MAX_NODES, "nodes")
    rows = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    # The sums of rows and columns nearly always tell, and much sooner.
    is_balanced = np.allclose(rows.sum(axis=0), rows.sum(axis=1))
    directed = not is_balanced or bool((rows != rows.T).nnz)
    entries = (rows if directed else sparse.triu(rows)).tocoo()
    ids = pd.RangeIndex(rows.shape[0]) if ids is None else ids
    source, target = entries.row.astype(np.int32), entries.col.astype(np.int32)
    return Links(ids, source, target, entries.data, directed=directed)


def matrix_market_links(file: Source) -> Links:
    """Read Matrix Market with SciPy, but only once it is checked for what would crash that."""
    from scipy.io import mminfo, mmread

    with file.binary() as stream:
        content = stream.read().removeprefix(BOM_UTF8) + b"\n"
    height, width, n_entries, layout, field, symmetry = mminfo(BytesIO(content))
    n_lines = content.count(b"\n")
    if layout == "array":  # SciPy would fill in the end of a symmetric one that is cut short.
        n_lines = len(re.findall(rb"(?m)^[ \t]*[^%\s]", content)) - 1
        n_entries = n_entries if symmetry == "general" else height * (height + 1) // 2
    has_commas = b"," in content and re.search(rb"\n[^%\n]*,", content)
    if height != width or n_entries > n_lines or has_commas or b"\0" in content:
        raise ValueError("it is not square, lacks entries, or has entries that are no numbers")
    if height > 100_000 + 100 * n_entries:
        raise InputError(f"{file.name} declares {height:,} nodes for {n_entries:,} links.")
    if field == "integer":  # SciPy would read R's 1e+05 as 1.
        content = re.sub(rb"(?i)integer", b"real", content, count=1)
    return matrix_links(mmread(BytesIO(content), spmatrix=False), file.name)


def adjacency_links(first: Table, batches: Iterable[Table]) -> Links | None:
    """Read all the batches as a matrix if the first looks like the top of one."""
    if first.frame.index.name in first.frame.columns:  # As of a crosstab.
        first = replace(first, frame=first.frame.drop(columns=first.frame.index.name))
    from_side = as_text(first.frame.iloc[:1000, 0]).str.strip()
    names = list(first.frame.columns)
    named_alike = from_side.is_unique and bool(from_side.isin(names[1:]).all())
    labelled = first.headed and len(first) > 1 and named_alike
    if len(names) < 3 or not (labelled or _is_bare_matrix(first)):
        return None
    from scipy import sparse

    table = join_tables(batches)
    columns = names[labelled:]
    if len(table) != len(columns):
        raise InputError(
            f"{table.name} looks like an adjacency matrix, but has {len(table):,} rows for "
            f"{len(columns):,} columns. Make it square, or name the source and target columns."
        )
    ids: pd.Index | None = pd.Index(columns) if table.headed else None
    if labelled:
        ids = pd.Index(column_ids(table, names[0]))
    elif set(table.frame.index.astype("str")) == set(columns):
        ids = table.frame.index
    if ids is not None:
        if set(ids.astype("str")) != set(columns):
            raise InputError(f"The rows and columns of {table.name} must name the same accounts.")
        columns = list(ids.astype("str"))
    rows, weights = [], []
    for name in columns:
        values = np.nan_to_num(table.numbers(name))
        rows.append(np.flatnonzero(values))
        weights.append(values[rows[-1]])
    indptr = np.cumsum([0, *map(len, rows)])
    parts = np.concatenate(weights), np.concatenate(rows), indptr
    matrix = sparse.csc_array(parts, shape=(len(columns), len(columns))).tocsr()
    if _ends_in_sums(matrix) and _ends_in_sums(matrix.T.tocsr()):
        raise InputError(f"The last row of {table.name} is a total. Delete it, and its column.")
    return replace(matrix_links(matrix, table.name, ids), dropped=table.dropped)


def _ends_in_sums(matrix: Any) -> bool:
    last = matrix[[-1]].toarray()
    return bool(np.count_nonzero(last) > 3 and np.allclose(last, matrix[:-1].sum(axis=0)))


def _is_bare_matrix(table: Table) -> bool:
    """Know a matrix without a column of names: all numbers, and square or mostly zeros."""
    frame = table.frame
    height, width = frame.shape
    if height > width or (width < 20 and height != width):
        return False
    corner = frame.iloc[:50, :50]
    texts = pd.concat([as_text(column) for _, column in corner.items()], ignore_index=True)
    if not decimal_marks(texts):
        return False
    zero = (texts.isna() | texts.str.fullmatch(r"(?i)\s*(0([.,]0*(e\+0+)?)?|false)\s*")).to_numpy()
    empty_diagonal = zero.reshape(corner.shape[::-1]).diagonal().all()
    named_alike = table.headed and set(frame.index.astype("str")) == set(frame.columns)
    return bool(
        empty_diagonal or named_alike or (width > 4 and not table.headed) or zero.mean() > 0.5
    )
