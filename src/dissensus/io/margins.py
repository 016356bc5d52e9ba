"""Rows among or under the data that do not fit the table: empty ones, the header again, notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import pandas as pd

from dissensus.io.headers import Row
from dissensus.io.numbers import is_number

# Cells as text, indexed by their row in the file, and the rows left out so far.
Batch = tuple[pd.DataFrame, Counter[str]]

CUT_SHORT = "line cut short"
FOOT_ROWS = 50
# "Source: ours", "n = 20", "* weighted" or "(20 rows)".
_NOTE = re.compile(r"\s*([^\W\d][\w. ]{0,20}(:(\s|$)|\s=\s)|[*†‡©]|\(\d+ rows?\b|```)")
_NOTE_LABELS = ("note:", "notes:", "source:", "sources:")  # Spaces part these from their text.


def is_note(cells: Row, misfits: bool, set_apart: bool) -> bool:
    """Know a note by two signs: it misfits the table, follows an empty row, or is set as a note."""
    is_prose = len(cells[0].split()) >= 4 and not any(map(is_number, cells))
    is_marked = bool(_NOTE.match(cells[0])) or (is_prose and (set_apart or len(cells) == 1))
    return misfits + set_apart + is_marked >= 2


def without_margins(batches: Iterable[Batch], header: Row | None) -> Iterator[Batch]:
    """Leave out and count what is not data. Only the end of the last batch can hold notes."""
    batches = iter(batches)
    frame, dropped = next(batches)
    for following, more in batches:
        if len(following) < FOOT_ROWS:  # The foot may have begun in the batch before.
            frame, dropped = pd.concat([frame, following]), dropped + more
        else:
            yield _without_fillers(frame, header, dropped)
            frame, dropped = following, more
    yield _without_fillers(_without_foot(frame, dropped), header, dropped)


def _without_fillers(frame: pd.DataFrame, header: Row | None, dropped: Counter[str]) -> Batch:
    fillers: dict[str, Row] = {"empty row": [""] * frame.shape[1]}
    if header and len(header) > 1:
        fillers["repeated header"] = header
    for reason, cells in fillers.items():
        rows = _rows_like(frame, cells)
        if len(rows):
            dropped[reason] += len(rows)
            frame = frame.drop(rows)
    return frame, +dropped


def _rows_like(frame: pd.DataFrame, cells: Row) -> "pd.Index[int]":
    """Return the rows that hold these cells. A quick look at one column rules out nearly all."""
    probe = next((place for place, cell in enumerate(cells) if cell.strip()), 0)
    column = frame.iloc[:, probe]
    if cells[probe].strip():
        alike = frame[column.str.endswith(cells[probe])]
    else:
        alike = frame[column.isna() | column.str.isspace()]
    for place, cell in enumerate(cells):
        if alike.empty:
            break
        alike = alike[alike.iloc[:, place].fillna("").str.strip("\ufeff \t") == cell.strip()]
    return alike.index


def _without_foot(frame: pd.DataFrame, dropped: Counter[str]) -> pd.DataFrame:
    tail = frame.tail(FOOT_ROWS).to_numpy(object, na_value="")
    rows = [[cell.strip() for cell in row if cell.strip()] for row in tail]
    above = len(frame) - len(rows)
    end, set_apart = 0, False
    for place, cells in enumerate(rows):
        if not cells:
            set_apart = True
            continue
        is_one_piece = len(cells) == 1 or cells[0].lower() in _NOTE_LABELS
        misfits = is_one_piece and frame.shape[1] > 1 and not any(map(is_number, cells))
        if not is_note(cells, misfits, set_apart):
            end, set_apart = place + 1, False
    dropped["note under the table"] += sum(map(bool, rows[end:]))
    return frame.iloc[: above + end]
