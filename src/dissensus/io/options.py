"""The options that say how a table's answers and groups are to be read."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dissensus.core.errors import InputError, option
from dissensus.core.options import Options, declare
from dissensus.core.values import Pairs, Value, split_items

Range = tuple[float, float]
EVERYTHING: Range = (-math.inf, math.inf)
# In `valid` and `missing`, the key of what holds for every measured column without its own entry.
MEASURED = "*"


def parse_range(valid: Any) -> Range:
    """Read one range of real answers: a pair, "LOW:HIGH" or "all"."""
    if isinstance(valid, str) and valid.strip().casefold() == "all":
        return EVERYTHING
    try:
        low, high = map(float, valid.split(":") if isinstance(valid, str) else valid)
    except (TypeError, ValueError):
        low = high = math.nan
    if not low < high:
        raise InputError(
            f"valid takes the lowest and the highest real answer, as in {option('valid', (0, 10))}"
            f', or "all", not {valid!r}.'
        )
    return low, high


def by_column(given: Any) -> dict[Any, Any]:
    """Return `valid` or `missing` as a mapping from columns, however it was given."""
    if isinstance(given, Mapping):
        return dict(given)
    return {} if given is None else {MEASURED: given}


def _named_lists(texts: tuple[str, ...]) -> dict[str, list[str]]:
    """Part comma-separated items, of which each belongs to the last NAME= before it.

    >>> _named_lists(("a=1,2,b=3", "4"))
    {'a': ['1', '2'], 'b': ['3'], '*': ['4']}
    """
    lists: dict[str, list[str]] = {}
    for text in texts:
        key = MEASURED
        for item in split_items(text):
            name, _, value = item.rpartition("=")
            key = name.strip() or key
            lists.setdefault(key, []).append(value.strip())
    return lists


@dataclass(frozen=True)
class KeepGroups(Value):
    """A list of groups, or a mapping from each group's name to its codes or labels."""

    metavar: str = "A,B"

    def parse(self, name: str, texts: tuple[str, ...]) -> Any:
        lists = _named_lists(texts)
        alone = lists.pop(MEASURED, [])
        if not lists:
            return alone or None
        return lists | {group: [group] for group in alone}


class _Missing(Value):
    def parse(self, name: str, texts: tuple[str, ...]) -> Any:
        lists = _named_lists(texts)
        return lists if set(lists) - {MEASURED} else lists.get(MEASURED)


class _Valid(Value):
    def check(self, name: str, value: Any) -> Any:
        for span in by_column(value).values():
            parse_range(span)
        return value

    def parse(self, name: str, texts: tuple[str, ...]) -> Any:
        lists = _named_lists(texts)
        if any(len(spans) > 1 for spans in lists.values()):
            raise InputError("--valid takes one LOW:HIGH for all columns, or COLUMN=LOW:HIGH.")
        ranges = {column: spans[0] for column, spans in lists.items()}
        return ranges if set(ranges) - {MEASURED} else ranges.get(MEASURED)


class _Recode(Pairs):
    def check(self, name: str, value: Any) -> dict[str, float]:
        try:
            numbers = {str(word): float(number) for word, number in value.items()}
        except (AttributeError, TypeError, ValueError):
            numbers = {"": math.nan}
        of_numbers = any(re.fullmatch(r"([^\d:].*:)?[-+]?\d+(\.\d+)?", word) for word in numbers)
        if of_numbers or not all(map(math.isfinite, numbers.values())):
            example = option("recode", {"Left": 0, "Right": 10})
            raise InputError(
                f"recode takes a number for each word, as in {example}. It changes no numbers."
            )
        return numbers


@dataclass(frozen=True, kw_only=True)
class AnswerOptions(Options):
    """Which of a column's values are answers, and what its words are worth."""

    valid: Any = declare(
        None, _Valid("LOW:HIGH"), "The ends of the scale; or COLUMN=LOW:HIGH for each; or 'all'."
    )
    missing: Any = declare(
        None, _Missing("A,B"), "Codes or words that stand for no answer; or COLUMN=A,B."
    )
    recode: Mapping[str, float] | None = declare(
        None, _Recode("WORD=NUMBER"), "The number of each answer that is written in words."
    )

    def columns(self) -> list[object]:
        """Return the columns that these options name."""
        return [key for key in by_column(self.valid) | by_column(self.missing) if key != MEASURED]
