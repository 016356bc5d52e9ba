"""Times as logs write them, read as days on the calendar of the study's time zone.

General date parsers swap day and month value by value, and fill in what is absent. Here pandas is
always given a format, and a value is read only if all of it fits.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dissensus.core.errors import InputError, option
from dissensus.io.numbers import whole_text

_DAY = 86_400
_EXCEL_DAYS_TO_1970 = 25_569
# No log of reposts is older or newer. The bounds tell the units of a number apart.
_FIRST, _LAST = 315_532_800, 4_102_444_800  # 1980 and 2100
_NUMBER = r"^\+?\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?$"
_GROUPED = r"^\d{1,3}(?:[,.' \x{a0}\x{202f}]\d{3}){2,}$"
# A clock time, whose seconds cannot change the day, and what stands around it.
_PARTS = (
    r"^(?P<date>.*?)(?:[t: ](?P<clock>\d\d?[:.]\d\d)(?:[:.][0-6]\d(?:[.,]\d+)?)? ?"
    r"(?:(?P<half>[ap])\.?m\.?)? ?(?P<zone>(?:z|utc|gmt)? ?(?:[-+]\d\d?:?(?:\d\d)?)?)"
    r"(?: \(.*\)| utc)?(?P<rest> .*)?)?$"
)
_PLAIN_DATE = (
    (r"\b((mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|klo)\b|[^\pL\pN]", " "),
    (r"(\d)(?:st|nd|rd|th)\b", r"\1"),
    (r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*", r" \1 "),
    (r" +", " "),
)
_CLEAR_DATES = ("%Y %m %d", "%b %d %Y", "%d %b %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%Y%m%d")
_UNCLEAR_DATE = r"\d\d? \d\d? (\d{4}|\d\d)"
_IN_ORDER = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}


class OrderNeeded(InputError):
    """The log has dates such as 01/02/2023, and their order is not yet known."""


@dataclass(frozen=True)
class Clock:
    """The zone whose days the periods are, that of times which name none, and the dates' order."""

    timezone: str = "UTC"
    log_timezone: str = "UTC"
    date_order: str | None = None


class Days(NamedTuple):
    """Each time's day since 1970 (NaN if none), which were blank, and whether any had no zone."""

    days: np.ndarray
    blank: np.ndarray
    zoneless: bool


def read_days(column: pd.Series, clock: Clock) -> Days:
    """Read a column of times in any of the usual forms, each value by its own shape.

    >>> times = pd.Series(["2023-02-28T23:30:00-02:00", "1677664800000", "44986.5", None])
    >>> read_days(times, Clock()).days.tolist()
    [19417.0, 19417.0, 19417.0, nan]
    """
    blank = column.isna().to_numpy()
    if pd.api.types.is_datetime64_any_dtype(column):
        seconds, zoned = _from_timestamps(pa.array(column))
    elif pd.api.types.is_numeric_dtype(column):
        seconds, zoned = _from_numbers(column.to_numpy(float, na_value=np.nan))
    else:
        texts = pc.utf8_trim(whole_text(column), " \t\r\n'\xa0")
        seconds, zoned = _from_text(texts, clock.date_order)
        blank = np.asarray(pc.equal(texts, ""))
    seconds = np.where((seconds >= _FIRST) & (seconds < _LAST), seconds, np.nan)
    zoned, zoneless = zoned & ~np.isnan(seconds), ~zoned & ~np.isnan(seconds)
    if clock.log_timezone != clock.timezone:
        local = pd.to_datetime(seconds[zoneless], unit="s").tz_localize(
            clock.log_timezone, np.ones(zoneless.sum(), bool), nonexistent="shift_forward"
        )
        seconds[zoneless] = _seconds(local)
        zoned |= zoneless
    if clock.timezone != "UTC":
        times = pd.to_datetime(seconds[zoned], unit="s", utc=True)
        seconds[zoned] = _seconds(times.tz_convert(clock.timezone).tz_localize(None))
    return Days(np.floor(seconds / _DAY), blank, bool(zoneless.any()))


def unclear_dates(column: pd.Series) -> set[str]:
    """Return each date such as 01/02/23, as its three numbers."""
    plain = _plain(_split(whole_text(column).unique())[0].unique())
    return set(plain[plain.str.fullmatch(_UNCLEAR_DATE)])


def settle_order(dates: Collection[str]) -> tuple[str, str] | None:
    """Return the order that a log's `unclear_dates` must be in, if any shows it, and that date."""
    texts = pd.Series(sorted(dates), dtype="str")
    dmy, mdy = (~np.isnan(_parse(texts, _IN_ORDER[order])) for order in ("dmy", "mdy"))
    day_first, month_first = (texts[one].str.replace(" ", "/") for one in (dmy > mdy, mdy > dmy))
    if len(day_first) and len(month_first):
        raise InputError(
            f"The log has both {day_first.iloc[0]!r}, with the day first, and "
            f"{month_first.iloc[0]!r}, with the month first. Write all dates as 2023-03-01."
        )
    firsts, thirds = ({int(date.split()[place]) for date in dates} for place in (0, 2))
    # A log has more days of the month than years.
    if len(day_first) and max(thirds) <= 31 and len(thirds) > len(firsts):
        raise InputError(
            f"In dates such as {day_first.iloc[0]!r}, the year seems to come first. If so, pass "
            f"{option('date_order', 'ymd')}, and otherwise 'dmy'."
        )
    if len(day_first):
        return "dmy", day_first.iloc[0]
    return ("mdy", month_first.iloc[0]) if len(month_first) else None


def _seconds(times: Any) -> np.ndarray:
    return _from_timestamps(pa.array(times))[0]


def _from_timestamps(times: Any) -> tuple[np.ndarray, np.ndarray]:
    if not pa.types.is_timestamp(times.type):
        times = times.cast(pa.timestamp("s"))
    per_second = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[times.type.unit]
    seconds = pc.divide(times.cast(pa.int64()), per_second).cast(pa.float64())
    return np.asarray(seconds), np.full(len(times), times.type.tz is not None)


def _from_numbers(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Read Unix time in any unit, Excel's days, and dates run together such as 20230301."""
    seconds, zoned = np.full(len(numbers), np.nan), np.zeros(len(numbers), bool)
    for per_second in (1, 1e3, 1e6, 1e9):
        unix = (numbers >= _FIRST * per_second) & (numbers < _LAST * per_second)
        seconds[unix], zoned[unix] = np.floor(numbers[unix] / per_second), True
    excel = numbers < 100_000
    seconds[excel] = np.floor((numbers[excel] - _EXCEL_DAYS_TO_1970) * _DAY + 1e-3)
    for scale, form in ((1, "%Y%m%d"), (1e4, "%Y%m%d%H%M"), (1e6, "%Y%m%d%H%M%S")):
        digits = (numbers >= 1980e4 * scale) & (numbers < 2100e4 * scale)
        if digits.any():
            seconds[digits] = _parse(
                pd.Series(numbers[digits].astype(np.int64), dtype="str"), [form]
            )
    return seconds, zoned


def _from_text(texts: pa.Array, order: str | None) -> tuple[np.ndarray, np.ndarray]:
    # Most logs are in ISO 8601 or Unix time throughout, which Arrow reads fastest.
    present = pc.if_else(pc.equal(texts, ""), None, texts)
    for form in (pa.timestamp("ns", "UTC"), pa.timestamp("ns"), pa.int64()):
        try:
            present[:16].cast(form)  # A cast that fails does so slowly.
            values = present.cast(form)
        except pa.ArrowInvalid:
            continue
        if form == pa.int64():
            return _from_numbers(np.asarray(values).astype(float))
        return _from_timestamps(values)
    encoded = pc.dictionary_encode(texts)
    seconds, zoned = _from_words(encoded.dictionary, order)
    numbers = _numbers_in(encoded.dictionary)
    is_number = ~np.isnan(numbers)
    seconds[is_number], zoned[is_number] = _from_numbers(numbers[is_number])
    rows = encoded.indices.to_numpy()
    return seconds[rows], zoned[rows]


def _numbers_in(texts: pa.Array) -> np.ndarray:
    rounded = texts.filter(pc.match_substring_regex(texts, r"^\d[.,]\d{1,5}E\+(?:09|1\d)$"))
    if len(rounded):
        raise InputError(
            f"A spreadsheet has rounded the times, as in {rounded[0].as_py()!r}. Use the original "
            "file, or save that column as whole numbers."
        )
    grouped = pc.match_substring_regex(texts, _GROUPED)
    digits = pc.replace_substring_regex(texts.filter(grouped), r"\D", "")
    texts = pc.replace_with_mask(texts, grouped, digits)
    numbers = pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, None)
    return np.asarray(pc.replace_substring(numbers, ",", ".").cast(pa.float64()))


def _from_words(texts: pa.Array, order: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Read dates, clocks and zones apart, as a log has few distinct ones of each."""
    dates, clocks, zones = map(pc.dictionary_encode, _split(texts))
    plain = _plain(dates.dictionary)
    unclear = np.flatnonzero(plain.str.fullmatch(_UNCLEAR_DATE))
    if len(unclear) and order is None:
        raise OrderNeeded(
            f"In dates such as {dates.dictionary[unclear[0]].as_py()!r}, the day and the month "
            "could be either way round, and no date in the log settles it. Pass "
            f"{option('date_order', 'dmy')} if the day comes first, or 'mdy' if the month does."
        )
    _check_not_swapped(plain)
    midnight = _parse(plain, [*_CLEAR_DATES, *_IN_ORDER.get(order or "", ())])

    hours = pd.Series(clocks.dictionary, dtype="str").str.replace(".", ":").replace("", "0:00")
    since_midnight = _parse("1970 " + hours, ["%Y %H:%M", "%Y %I:%M%p"])

    offsets = pd.Series(zones.dictionary, dtype="str").str.replace(r"[a-z: ]", "", regex=True)
    offsets = offsets.str.replace(r"^(.)(\d|\d{3})$", r"\g<1>0\2", regex=True).replace("", "+")
    to_utc = _parse("1970 " + offsets.str.ljust(5, "0"), ["%Y %z"])

    seconds = midnight[dates.indices] + since_midnight[clocks.indices] + to_utc[zones.indices]
    return seconds, np.asarray(pc.not_equal(zones.dictionary, ""))[zones.indices]


def _check_not_swapped(dates: pd.Series) -> None:
    """Know a column in which a spreadsheet made dates of just those that it could turn round."""
    made = dates.str.extract(r"^\d{4} \d+ (\d+)$").dropna().astype(int)
    left = dates.str.extract(r"^(\d\d?) (\d\d?) \d+$").dropna().astype(int).max(axis=1)
    if len(made) > 2 and len(left) > 2 and made[0].max() <= 12 < left.min():
        raise InputError(
            "The dates up to the 12th are written in one way, and the later ones in another: a "
            "spreadsheet has taken their days for months. Use the original file."
        )


def _split(texts: pa.Array) -> tuple[pa.Array, pa.Array, pa.Array]:
    """Return each time's date, clock and zone."""
    texts = pc.replace_substring_regex(pc.ascii_lower(texts), r"[\s\pZ]{2,}|[^ \PZ]|\n", " ")
    texts = pc.replace_substring_regex(texts, r"(\dt\d\d)(\d\d)(?:\d\d)?", r"\1:\2")
    texts = pc.replace_substring_regex(texts, r"^\d\d?:", r" \0")
    date, clock, half, zone, rest = pc.extract_regex(texts, _PARTS).flatten()
    nothing = pa.scalar("", texts.type)
    half = pc.if_else(pc.equal(half, ""), half, pc.utf8_rpad(half, 2, "m"))
    join = pc.binary_join_element_wise
    return join(date, rest, nothing), join(clock, half, nothing), pc.utf8_trim(zone, " ")


def _plain(dates: pa.Array) -> pd.Series:
    """Spell dates as three fields with a space between, without weekdays."""
    for pattern, replacement in _PLAIN_DATE:
        dates = pc.replace_substring_regex(dates, pattern, replacement)
    return pd.Series(pc.utf8_trim(dates, " "), dtype="str")


def _parse(texts: pd.Series, formats: Sequence[str]) -> np.ndarray:
    """Return seconds since 1970 by the first format that each text fits, or else NaN."""
    seconds = np.full(len(texts), np.nan)
    for form in formats:
        unread = np.isnan(seconds)
        if unread.any():
            times = pd.to_datetime(texts[unread], format=form, errors="coerce", utc=True)
            seconds[unread] = _seconds(times)
    return seconds
