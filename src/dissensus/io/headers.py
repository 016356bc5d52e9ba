"""Where a table begins among a file's first rows, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import ClassVar, NamedTuple

from dissensus.io.names import name_key
from dissensus.io.numbers import MISSING_SIGNS, is_number

Row = Sequence[str]

# What a list of accounts calls its column of ids, as a `bare_name`.
ID_NAME = re.compile(r"(user|author|account|node)?id|node|account|user|did|handle")
MAX_TITLE_ROWS = 100


def bare_name(name: str) -> str:
    """Return a column's name without its case and punctuation, to compare with the usual names.

    >>> bare_name("Retweeted_User.ID")
    'retweeteduserid'
    """
    return re.sub(r"[\W_]+", "", name.casefold())


def filled(row: Row) -> int:
    """Count the cells that are not blank."""
    return sum(map(bool, map(str.strip, row)))


def is_word(cell: str) -> bool:
    """Say whether a cell is neither a number nor a sign for a missing one."""
    return not is_number(cell) and cell.strip().lower() not in MISSING_SIGNS


@dataclass(frozen=True)
class HeaderRule:
    """How to know a table's header. Edge lists and lists of labels have rules of their own.

    Attributes:
        wanted: Names that the header must hold.
    """

    wanted: Collection[object] = ()
    header_is_optional: ClassVar[bool] = False

    def recognises(self, row: Row) -> bool:
        """Say whether a row is the header by its names alone. Numbers prove nothing."""
        keys = {name_key(name) for name in self.wanted if not re.search("[*:]", str(name))}
        return not all(map(is_number, keys)) and keys <= set(map(name_key, row))

    def suspects(self, first: Row, body: Sequence[Row]) -> bool:
        """Say whether an unknown first row is a header: here, unless it is all numbers."""
        return not first[0].strip() or not all(is_number(cell) for cell in first if cell.strip())

    def find(self, rows: Sequence[Row]) -> tuple[int, bool]:
        """Return the place of the table's first row, below any titles, and if it is a header."""
        start = self._below_titles(rows)
        naming = [place for place, row in enumerate(rows[:MAX_TITLE_ROWS]) if self.recognises(row)]
        if naming:
            return start if start in naming else naming[0], True
        if self.suspects(rows[start], list(filter(filled, rows[start + 1 :]))):
            return start, True
        while start and filled(rows[start - 1]) > 1:  # Shorter rows of data, and no titles.
            start -= 1
        return start, False

    def _below_titles(self, rows: Sequence[Row]) -> int:
        """Return the place of the first row that is about as full as the table's rows are."""
        counts = list(map(filled, rows))
        used = [place for place, count in enumerate(counts) if count]
        widths = sorted(count for count in counts if count > 1) or [1]
        usual = widths[len(widths) // 2]
        if usual == 1 and not self.header_is_optional:
            # Under a title, the last word above a single column of numbers is its name.
            words = [is_word("".join(rows[place])) for place in used[:5]]
            has_title = " " in "".join(rows[used[0]]).strip() or used[0] + 1 not in used
            if has_title and False in words[1:]:
                return used[words.index(False, 1) - 1]
            return used[0]
        for place in used[:MAX_TITLE_ROWS]:
            row = rows[place]
            lacks_only_corner = not row[0].strip() and filled(row) == usual - 1
            is_full = filled(row) > 0.6 * usual or lacks_only_corner
            if not is_full:
                continue
            below, *body = list(islice(filter(filled, rows[place + 1 :]), MAX_TITLE_ROWS)) or [()]
            if not below or recurs(row, body):
                return place
            if not self.is_title(row, below, body, set_apart=not filled(rows[place + 1])):
                return place
        return used[0]

    def is_title(self, row: Row, below: Row, body: Sequence[Row], set_apart: bool) -> bool:
        """Know a title or headings by the row of names beneath: it is fuller, or else terser."""
        if not filled(row) <= filled(below) == sum(map(is_word, below)):
            return False
        if filled(row) < filled(below):
            return set_apart or any(is_number(cell) for first in body[:1] for cell in first)
        # A second header row is wordier than the first, or leaves some of its columns blank.
        if self.header_is_optional or not (set_apart or all(below[: filled(row)])):
            return False
        row_words, below_words = (max(len(cell.split()) for cell in r) for r in (row, below))
        columns = [own for name, *own in zip_longest(below, *body, fillvalue="") if name.strip()]
        heads_numbers = any(
            sum(map(is_number, own)) > 2 * sum(map(is_word, own)) for own in columns
        )
        return row_words + set_apart > below_words and heads_numbers and not recurs(below, body)


class Heading(NamedTuple):
    """What stands above a table's data.

    Attributes:
        header: The header's cells as they were written, if there is one.
        names: The columns.
        n_rows: The number of rows above the first row of data.
        dropped: Those of them that could have been data.
    """

    header: Row | None
    names: list[str]
    n_rows: int
    dropped: Counter[str]


def read_heading(rows: Sequence[Row], start: int, headed: bool, width: int) -> Heading:
    """Name the columns of a table that begins at `start`, and pass over further header rows."""
    least = max(2, filled(rows[start])) if headed else 1
    dropped = Counter("row above the table" for row in rows[:start] if filled(row) >= least)
    if not headed:
        return Heading(None, column_names([], width), start, dropped)
    header, body = rows[start], rows[start + 1 :]
    names, n_more = list(header), 0
    if body[1:] and any('{"ImportId"' in cell for cell in body[1]):
        n_more = 2  # Qualtrics gives each question's text, and then its id.
    elif body and _is_second_header(header, body[0], body[1:]):
        n_more = 1
        dropped["second header row"] += 1
        # SurveyMonkey names the further items of a question in this row alone.
        names = [
            name.strip() or below
            for name, below in zip_longest(header, body[0][:width], fillvalue="")
        ]
    names = column_names(names, width, rows[start - 1] if start else ())
    return Heading(header, names, start + 1 + n_more, dropped)


def _is_second_header(header: Row, row: Row, body: Sequence[Row]) -> bool:
    """Know a row of words above numbers, none of which is found again in its column."""
    if ("StartDate", "Start Date") in zip(header, row, strict=False):
        return True
    if len(body) < 5 or filled(row) < 2 or filled(row) > sum(map(is_word, row)):
        return False
    columns = list(zip_longest(*body, fillvalue=""))
    # In a column of names every cell may be new, so it takes two columns of another kind to tell.
    has_numbers = any(any(map(is_number, column)) for column in columns)
    n_telling = sum(2 * len(set(filter(is_word, column))) < filled(column) for column in columns)
    return has_numbers and n_telling >= 2 and not recurs(row, body)


def recurs(row: Row, body: Sequence[Row]) -> bool:
    """Say whether a cell is found again in its column, as a value is and a name is not."""
    pairs = (pair for other in body for pair in zip(row, other, strict=False))
    return any(cell == other and cell.strip() for cell, other in pairs)


def column_names(header: Row, width: int, above: Row = ()) -> list[str]:
    """Name every column once. A repeated name takes the heading above it, or else a number.

    >>> column_names(["Year", "Votes", "Votes", ""], 4, above=["", "House", "Senate"])
    ['Year', 'House Votes', 'Senate Votes', 'column_4']
    """
    names = [" ".join(cell.replace("\ufeff", "").split()) for cell in header]
    names += [""] * (width - len(names))
    uses, heading = Counter(names), ""
    for place, name in enumerate(names):
        if place < len(above) and above[place].strip():
            heading = above[place].strip()
        if name and uses[name] > 1 and filled(above) > 1:
            names[place] = f"{heading} {name}".strip()
    names = [name or f"column_{place}" for place, name in enumerate(names, 1)]
    uses, seen = Counter(names), Counter[str]()
    for place, name in enumerate(names):
        seen[name] += 1
        if uses[name] > 1:
            names[place] = f"{name} ({seen[name]})"
    return names
