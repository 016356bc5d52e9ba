"""Account ids, which are matched as text and must never have been rounded."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dissensus.core.errors import InputError
from dissensus.io.numbers import arrow_text

if TYPE_CHECKING:
    from dissensus.io.table import Table

# Says where the value at a position of a column stands, for a message.
Locate = Callable[[int], str]

MISSING_WORDS = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "<NA>", "\\N"]
MISSING_WORDS += ["#N/A", "#VALUE!", "#REF!", "#DIV/0!"]
_SAMPLE_ROWS = 2000
_WHOLE = r"^-?\d+(\.0)?$|^\d(\.\d+)?[eE]\+\d\d$"
# Numbers that are too large for the digits shown, or for a float to have held them.
_ROUNDED = (
    r"^-?\d([.,]\d{1,10})?[eE]\+(1[1-9]|[2-9]\d)$|^\d[.,]\d+[eE]\+?(1[5-9]|[2-9]\d)$|^\d{16,}\.0$"
)


def as_text(column: pd.Series) -> pd.Series:
    """Spell each value, with whole floats as integers. What is missing stays so."""
    if isinstance(column.dtype, pd.StringDtype):
        return column.astype("str")
    if pd.api.types.is_integer_dtype(column.dtype):
        digits = pc.cast(pa.array(column), pa.large_string())
        return pd.Series(digits, index=column.index, dtype="str")
    values = column.astype(object)
    if pd.api.types.infer_dtype(values) == "string":
        with suppress(UnicodeError):
            return values.astype("str")
    spelled = [None if gone else spell(v) for v, gone in zip(values, values.isna(), strict=True)]
    return pd.Series(spelled, index=column.index, dtype="str")


def spell(value: object) -> str:
    """Spell one value. A float too large to be exact is left in scientific form.

    >>> spell(7.0), spell(1.5), spell(2.0**60)
    ('7', '1.5', '1.152921504606847e+18')
    """
    if isinstance(value, float | np.floating) and float(value).is_integer():
        exact = abs(float(value)) < (2**24 if isinstance(value, np.float32) else 2**53)
        return str(int(value)) if exact else np.format_float_scientific(value, trim="-")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value).encode(errors="backslashreplace").decode()  # Arrow refuses half an emoji.


def column_ids(table: "Table", name: object) -> pd.Series:
    """Return a column of ids as text. A blank is missing, and a rounded id is an error."""
    ids, (places,) = encode_ids(table, table.column(name))
    texts = as_text(pd.Series(ids)).array
    return pd.Series(texts.take(places, allow_fill=True), index=table.frame.index)


def encode_ids(table: "Table", *names: str) -> tuple[pd.Index, list[np.ndarray]]:
    """Number the accounts of several columns together, with −1 for a blank.

    Returns:
        Each account once, in its own type, and each column as places among them (int32).
    """
    frame = table.with_labels(*names).frame
    columns = [_unrounded(frame[name], partial(table.locate, name)) for name in names]
    if all(map(_fits_int64, columns)):
        numbers = [pa.array(column).cast(pa.int64()) for column in columns]
        codes, distinct = _encode(_joined(numbers, pa.int64()))
        return pd.Index(distinct.to_numpy()), np.split(codes, len(names))

    cells = _joined([arrow_text(as_text(column)) for column in columns], pa.large_string())
    integers = _plain_integers(cells)
    codes, distinct = _encode(cells if integers is None else integers)
    distinct = distinct.cast(pa.large_string())

    def locate(place: int) -> str:
        column, row = divmod(int(np.argmax(codes == place)), len(table))
        return table.locate(names[column], row)

    if integers is None and not (tidied := _tidy(distinct, locate)).equals(distinct):
        places, distinct = _encode(pa.chunked_array([tidied]))
        codes = np.append(places, np.int32(-1))[codes]
    ids: pd.Index = pd.Index(pd.Series(distinct, dtype="str"))
    if not all(isinstance(column.dtype, pd.StringDtype) for column in columns):
        ids = _in_own_types(ids, columns, codes)
    return ids, np.split(codes, len(names))


def _unrounded(column: pd.Series, locate: Locate) -> pd.Series:
    """Turn floats back into the integers that they were, and refuse ids whose digits are lost."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        kind = column.cat.categories.dtype
        column = column.astype("Int64" if pd.api.types.is_integer_dtype(kind) else kind)
    if pd.api.types.is_float_dtype(column.dtype):
        values = column.to_numpy(np.float64, na_value=np.nan)
        lost = np.abs(values) >= (2**24 if str(column.dtype).lower() == "float32" else 2**53)
        if lost.any():
            raise _rounded(locate(int(lost.argmax())), f"{values[lost][0]:g}")
        return column if (values % 1 > 0).any() else column.astype("Int64")

    # A spreadsheet keeps 15 digits of a long id, and a float 53 bits.
    texts = as_text(column.head(_SAMPLE_ROWS)).str.strip()
    long = texts.str.fullmatch(r"[1-9][0-9]{16,19}").to_numpy(bool)
    numbers = set(texts[long].tolist())
    zeroed = len(numbers) >= 3 and not any(number[15:].strip("0") for number in numbers)
    floated = len(numbers) >= 30 and all(float(number) == int(number) for number in numbers)
    if zeroed or floated:
        raise _rounded(locate(int(long.argmax())), texts[long].iloc[0])
    return column


def _tidy(ids: pa.Array, locate: Locate) -> pa.Array:
    """Spell alike the ids that are one account's, and make blanks missing."""
    ids = pc.utf8_trim_whitespace(ids)
    ids = pc.if_else(pc.equal(ids, ""), None, ids)
    accented = pc.invert(pc.string_is_ascii(ids)).fill_null(False)
    composed = [unicodedata.normalize("NFC", text) for text in ids.filter(accented).to_pylist()]
    ids = pc.replace_with_mask(ids, accented, pa.array(composed, ids.type))
    place = pc.index(pc.match_substring_regex(ids, _ROUNDED), True).as_py()
    if place >= 0:
        raise _rounded(locate(place), ids[place].as_py())

    # Among names, NA and 7.0 are names too.
    words = pc.is_in(ids, pa.array(MISSING_WORDS))
    others = ids.filter(pc.invert(words)).drop_null()
    if not all(pc.all(pc.match_substring_regex(s, _WHOLE)).as_py() for s in (others[:9], others)):
        return ids
    place = pc.index(words, True).as_py()
    if place >= 0 and len(others) >= 10:
        if pc.max(pc.binary_length(others)).as_py() < 9:  # Too short to be a platform's ids.
            raise InputError(
                f"{locate(place)} has {ids[place].as_py()!r} among ids that are numbers, so it "
                "could be an account or a missing one. Empty those cells, or give it another id."
            )
        ids = pc.if_else(words, None, ids)
    return _as_integers(ids, locate)


def _as_integers(ids: pa.Array, locate: Locate) -> pa.Array:
    """Respell 7.0 (pandas), 7.000000e+00 (NumPy) and 1e+05 (R), lest one id become two."""
    ids = pc.replace_substring_regex(ids, r"\.0$", "")
    scientific = pc.match_substring(ids, "+").fill_null(False)
    integers = []
    for place in np.flatnonzero(scientific).tolist():
        text = ids[place].as_py()
        number = Decimal(text)
        every_digit = number.as_tuple().exponent in range(-30, 1) and number < 2**53
        if not (every_digit or re.fullmatch(r"\de\+0\d", text)) or number % 1:
            raise _rounded(locate(place), text)
        integers.append(str(int(number)))
    return pc.replace_with_mask(ids, scientific, pa.array(integers, ids.type))


def _rounded(where: str, value: str) -> InputError:
    return InputError(
        f"{where} has the id {value}, which a spreadsheet or other program has rounded: different "
        "accounts may now share an id. Go back to the original file, and load its ids as text."
    )


def _fits_int64(column: pd.Series) -> bool:
    return column.dtype.kind == "i" or (column.dtype.kind == "u" and not (column >= 2**63).any())


def _joined(columns: list[Any], kind: pa.DataType) -> pa.ChunkedArray:
    chunks = [chunk for cells in columns for chunk in getattr(cells, "chunks", [cells])]
    return pa.chunked_array([chunk for chunk in chunks if len(chunk)], kind)


def _encode(cells: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Return each cell's place among the distinct values, and those values."""
    if cells.null_count == len(cells):
        return np.full(len(cells), -1, np.int32), pa.array([], cells.type)
    if cells.type == pa.int64() and not cells.null_count:
        low, high = pc.min_max(cells).as_py().values()
        if low >= 0 and high < len(cells):
            # A table of small integers is several times as fast as hashing.
            chunks, used = [chunk.to_numpy() for chunk in cells.chunks], np.zeros(high + 1, bool)
            for chunk in chunks:
                used[chunk] = True
            place = np.cumsum(used, dtype=np.int32) - 1
            return np.concatenate(list(map(place.take, chunks))), pa.array(np.flatnonzero(used))
    chunks = cells.dictionary_encode().chunks
    codes = np.concatenate([chunk.indices.fill_null(-1).to_numpy() for chunk in chunks])
    return codes, chunks[-1].dictionary


def _plain_integers(cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Return text as integers, which are quicker to number, if they spell the very same text."""
    for chunk in cells.chunks:
        _, offsets, content = chunk.buffers()
        if content is None or not content.size:
            return None
        starts = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
        first = np.frombuffer(content, np.uint8).take(starts[:-1], mode="clip")
        odd = np.flatnonzero(first < ord("1"))  # 0 is plain, but not 007, −0 or 0x7.
        if first.max() > ord("9") or (starts[odd + 1] - starts[odd] > 1).any():
            return None
    try:
        return cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return None


def _in_own_types(texts: pd.Index, columns: list[pd.Series], codes: np.ndarray) -> pd.Index:
    """Return each account as it first appears, unless that is text, which may have been trimmed."""
    rows = np.flatnonzero((codes >= 0) & ~pd.Index(codes).duplicated())
    values = np.concatenate([column.to_numpy(object) for column in columns])[rows]
    own = texts.to_numpy(object, copy=True)
    for place, value in zip(codes[rows].tolist(), values, strict=True):
        if isinstance(value, float | np.floating) and "." not in own[place]:
            own[place] = int(value)
        elif not isinstance(value, str | bytes):
            own[place] = value
    index: pd.Index = pd.Index(own, dtype=object, tupleize_cols=False)
    alike = pd.api.types.infer_dtype(own) in ("string", "integer")
    return index.infer_objects() if alike else index
