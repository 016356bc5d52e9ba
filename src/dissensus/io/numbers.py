"""Numbers as people type them: decimal commas, thousands marks, and signs for a missing one."""

import re
from collections.abc import Callable, Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# What programs and people write in place of a number, in lower case.
MISSING_SIGNS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "#n/a", "<na>", "nan", "null", "#null!", "none", "\\n"}
    | {"#nv", "k.a.", "__na__", ".", "..", "...", "-", "--", "–", "—"}
    | {f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"}  # Stata's extended missing values
)
_CACHED = 65_536
_SURE_POINT = r"\.(\d?\d?|\d{4,})$|^-?0?\."
_SPACED = "[ \u00a0\u202f\u2009'’]"
_NUMBER = re.compile(rf"[-+−–]?(\d+({_SPACED}\d{{3}}|[.,]\d+)*\.?|[.,]\d+)([eE][-+]?\d+)?\s?%?")


def _written_with(decimal: str, thousands: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}]\d{{3}})+)"
    return rf"^[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?$"


_PATTERNS = {".": _written_with(".", ","), ",": _written_with(",", ".")}
# Returns the decimal mark, or None, for a column that could be read either way. It is told the mark
# that the column uses, as in 1.234 or 1,234, and whether that stands beside numbers such as 987.
Decide = Callable[[str, bool], str | None]


class NumberError(ValueError):
    """The value at `place` cannot be taken as a number, for the reason that the message gives."""

    def __init__(self, place: int, reason: str) -> None:
        super().__init__(reason)
        self.place = place


def arrow_text(texts: pd.Series) -> pa.ChunkedArray:
    """Pass a column of text to Arrow, which is where pandas keeps it already."""
    cells = pa.array(texts, pa.large_string(), from_pandas=True)
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def whole_text(column: pd.Series) -> pa.Array:
    """Return any column as one Arrow array of text, where a blank is empty."""
    return arrow_text(column.astype("str")).combine_chunks().fill_null("")


def is_number(text: str) -> bool:
    """Say whether the text could be a number in some country's spelling.

    >>> [is_number(text) for text in ("-1,5", "1 000", "80th")]
    [True, True, False]
    """
    return _NUMBER.fullmatch(text.strip()) is not None


def widen(values: np.ndarray) -> np.ndarray:
    """Return single precision as double, with 99.99 as it was typed and not as 99.9899979.

    >>> widen(np.float32([99.99, 0.6])).tolist()
    [99.99, 0.6]
    """
    wide = values.astype(np.float64)
    for decimals in (4, 2):
        rounded = wide.round(decimals)
        wide = np.where(rounded.astype(np.float32) == values, rounded, wide)
    return wide


def extremes(values: np.ndarray) -> tuple[float, float]:
    """Return the least and the greatest value, passing over NaN, in one trip through memory."""
    low = high = np.nan
    for start in range(0, len(values), _CACHED):
        part = values[start : start + _CACHED]
        low, high = np.fmin.reduce(part, initial=low), np.fmax.reduce(part, initial=high)
    return float(low), float(high)


def parse_numbers(texts: pd.Series, decide: Decide, blank: Collection[str] = ()) -> np.ndarray:
    """Convert a column of text, in which one decimal mark must serve throughout.

    Args:
        texts: The column.
        decide: Settles a column that could have either mark.
        blank: Further text that stands for a missing number, in lower case.
    """
    cells = arrow_text(texts)
    try:
        values = _cast(cells)
        decimal = pc.any(pc.match_substring_regex(cells[:1000], _SURE_POINT)).as_py()
        if decimal or not pc.any(pc.match_substring(cells, ".")).as_py():
            return values
    except pa.ArrowInvalid:
        pass
    cells = _standardise(cells, blank)
    decimal = _decimal_mark(cells, decide)
    cells = pc.replace_substring(cells, "," if decimal == "." else ".", "")
    return _cast(pc.replace_substring(cells, ",", "."))


def decimal_marks(texts: pd.Series) -> set[str]:
    """Return the decimal marks with which all of a column can be read."""
    cells = _standardise(arrow_text(texts))
    return {mark for mark in _PATTERNS if _first_misfit(cells, _PATTERNS[mark]) < 0}


def _cast(cells: pa.ChunkedArray) -> np.ndarray:
    return np.array(pc.cast(cells, pa.float64()).to_numpy())


def _standardise(cells: pa.ChunkedArray, blank: Collection[str] = ()) -> pa.ChunkedArray:
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    cells = pc.if_else(pc.is_in(cells, pa.array([*MISSING_SIGNS, *blank])), None, cells)
    if _first_misfit(cells, r"^[-\d.,]*$") < 0:
        return cells
    if _first_misfit(cells, "%$") < 0:
        cells = pc.utf8_rtrim_whitespace(pc.utf8_rtrim(cells, "%"))
    for old, new in (
        ("^[−–]", "-"),
        (rf"{_SPACED}(\d{{3}})\b", r"\1"),
        ("^true$", "1"),
        ("^false$", "0"),
    ):
        cells = pc.replace_substring_regex(cells, old, new)
    return cells


def _first_misfit(cells: pa.ChunkedArray, pattern: str) -> int:
    return int(pc.index(pc.match_substring_regex(cells, pattern), False).as_py())


def _decimal_mark(cells: pa.ChunkedArray, decide: Decide) -> str:
    misfits = {mark: _first_misfit(cells, pattern) for mark, pattern in _PATTERNS.items()}
    possible = [mark for mark, place in misfits.items() if place < 0]
    if len(possible) == 1:
        return possible[0]
    if not possible:
        place = _first_misfit(cells, "|".join(_PATTERNS.values()))
        if place >= 0:
            raise NumberError(place, "is not a number. Correct it, or empty the cell")
        raise NumberError(
            max(misfits.values()),
            "has another decimal mark than the rows above it. Use one mark in the whole column",
        )
    place = _first_misfit(cells, "^[^.,]*$")
    if place < 0:
        return "."
    has_hundreds = pc.any(pc.match_substring_regex(cells, r"^-?\d{3}$")).as_py()
    if decimal := decide("," if "," in cells[place].as_py() else ".", has_hundreds):
        return decimal
    raise NumberError(
        place,
        "could have a decimal mark or a thousands mark, and nothing else in the table says which. "
        "Save the numbers without thousands marks, or with another count of decimals than three",
    )
