"""A table's own total or mean, in its first or last row, which must not be taken for data."""

import re
from typing import NamedTuple

import numpy as np

from dissensus.io.categories import tidy
from dissensus.io.table import Table

_TOTAL = re.compile(r"(grand )?(tota+l.?|sum|summ[ae]|gesamt|insgesamt|yhteensä)\b.*", re.I)
_MEAN = re.compile(r"(weighted )?(mean|average)", re.I)


class Total(NamedTuple):
    """The column and the word with which a row says that it sums up the others."""

    column: str
    word: str


def find_total(table: Table, row: int) -> Total | None:
    """Say whether the first (0) or the last (−1) row is a total or a mean.

    A firm can be called Total, so the row must also hold 100, or the sum of the rows beside it.
    "Average" can be an answer, so no other row may have it.
    """
    for name, cell in table.frame.iloc[row].items():
        word = tidy(cell) if isinstance(cell, str) else None
        if word and _TOTAL.fullmatch(word) and any(_adds_up(table, n, row) for n in table.frame):
            return Total(str(name), word)
        if word and _MEAN.fullmatch(word) and (table.frame[name] == cell).sum() == 1:
            return Total(str(name), word)
    return None


def _adds_up(table: Table, name: object, row: int) -> bool:
    column = table.typed(name)
    if column.dtype.kind not in "iuf":
        return False
    inwards = column.to_numpy(float, na_value=np.nan)[:: row or 1]
    sums = np.append(np.nancumsum(inwards[1:])[1:], 100)
    return bool(np.isclose(sums, inwards[0], rtol=0.005).any())
