"""Value labels, and the numbers that labels such as "0 - Left" put in place of their codes."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from dissensus.io.ids import spell
from dissensus.io.names import name_key
from dissensus.io.scales import LONG_CODE, Labels, means_no_answer

# "1 - Agree", "1. Agree", "(1) Agree", "1 Agree" or "Agree (1)"; but not "5 to 9" or "10k".
_NUMBERED = (
    re.compile(r"\(?(?P<number>[-+]?\d{1,3})([\s.):=–—-]*\s|[.):=–—-])(?P<words>[^\W\d]\D*)"),
    re.compile(r"(?P<words>[^\W\d]\D*)\s[(\[](?P<number>[-+]?\d{1,3})[)\]]"),
)
# A spreadsheet makes "5. Jun" of 5.6, and "2 Mio." is not 2.
_NOT_AN_ANSWER = re.compile(
    r"(jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
    r"|k|m|bn|mio|mrd|thousand|[mb]illion)\.?"
)
_MAX_POINTS = 1000


def distinct_labels(labels: Labels) -> dict[Any, str]:
    """Add its code to any label that several codes share, so that they stay apart.

    >>> distinct_labels({1: "Left", 98: "Missing", 99: "Missing"})
    {1: 'Left', 98: 'Missing (98)', 99: 'Missing (99)'}
    """
    texts = {code: " ".join(text.split()) for code, text in labels.items() if text.strip()}
    uses = Counter(texts.values())
    return {code: t if uses[t] == 1 else f"{t} ({spell(code)})" for code, t in texts.items()}


def split_label(text: str) -> tuple[float | None, str]:
    """Return the number that is written in a label, if any, and its words as a `name_key`.

    >>> split_label("(4) Agree"), split_label("5 to 9")
    ((4.0, 'agree'), (None, '5 to 9'))
    """
    key = name_key(text).replace("−", "-")
    if re.fullmatch(r"[-+]?\d+([.,]\d\d?)?", key):
        return float(key.replace(",", ".")), key
    for pattern in _NUMBERED:
        match = pattern.fullmatch(key)
        if match and not _NOT_AN_ANSWER.fullmatch(match["words"]):
            return float(match["number"]), match["words"]
    return None, key


def given_number(text: str, given: Mapping[str, float]) -> float | None:
    """Return the user's number for a label, which they may write with or without its own."""
    return given.get(name_key(text), given.get(split_label(text)[1]))


def label_numbers(labels: Labels, given: Mapping[str, float] | None = None) -> dict[Any, float]:
    """Return the number that each code stands for, or nothing if the codes are the numbers.

    `given` has the user's numbers for words, which are NaN for no answer.

    >>> label_numbers({1: "0 - Left", 3: "2 - Right"})
    {1: 0.0, 2: 1.0, 3: 2.0}
    """
    labels = {code: text for code, text in labels.items() if not isinstance(code, str)}
    written = {code: split_label(text)[0] for code, text in labels.items()}
    stated = {code: given_number(text, given or {}) for code, text in labels.items()}
    numbers = {code: n for code, n in (*written.items(), *stated.items()) if n is not None}
    points = {c: n for c, n in numbers.items() if not (math.isnan(n) or means_no_answer(labels[c]))}
    shifts = {number - code for code, number in points.items()}
    # No scale is made by "2-year" and "4-year" among words, or by "2 days" beside "2 weeks".
    words = [c for c in labels.keys() - numbers.keys() if not means_no_answer(labels[c])]
    n_words = sum(0 <= code < LONG_CODE for code in words)
    is_scale = len(set(points.values())) == len(points) > max(1, n_words)
    if shifts <= {0} or not (is_scale or any(stated[code] is not None for code in points)):
        return {}
    if len(shifts) > 1 or max(points) - min(points) > _MAX_POINTS:
        return numbers
    inside = range(int(min(points)), int(max(points)) + 1)
    return {code: code + min(shifts) for code in inside} | numbers


def category_names(labels: Labels) -> dict[Any, str]:
    """Return each code's label, or its number where numbered labels leave it between them."""
    numbers = {code: spell(number) for code, number in label_numbers(labels).items()}
    return numbers | distinct_labels(labels)


def codes_by_name(labels: Labels) -> dict[str, Any]:
    """Return the code behind each of the `category_names`."""
    return {name: code for code, name in category_names(labels).items()}


def codes_still_serve(numbers: Mapping[Any, float]) -> bool:
    """Say whether a user's number cannot be both a code and what another code stands for.

    So `wave == 2` may mean the code of the label 2016, but `trust == 10` never that of "9".
    """
    moved = {code for code, number in numbers.items() if number != code}
    return moved.isdisjoint(numbers.values())
