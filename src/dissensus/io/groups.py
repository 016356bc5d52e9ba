"""Which category a user's code or label means, and which categories are no groups at all."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.checks import as_list
from dissensus.core.errors import InputError, listing, option, unknown
from dissensus.io.categories import spellings
from dissensus.io.ids import spell
from dissensus.io.names import name_key
from dissensus.io.numbers import MISSING_SIGNS
from dissensus.io.scales import LONG_CODE, far_codes, looks_like_code, means_no_answer
from dissensus.io.value_labels import codes_by_name, codes_still_serve, label_numbers

_NO_PARTY = re.compile(
    r"^\W*(-?\d+\W+)?((some |an)?other|none|no party|no one|neither|undecided)s?"
    r"($|\s*[(,/:]|\s+(of|part|spec|cand|answer|ment))",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"(grand |sub-?)?totals?|mean|average", re.IGNORECASE)


def find_group(column: str, names: pd.Index, labels: Mapping[Any, str], wanted: object) -> Any:
    """Return the category that a label or a code means, in any letter case if that is clear."""
    text = re.sub(r"^(-?\d+)\.0+$", r"\1", spell(wanted).strip())
    by_text = {spell(name): name for name in names}
    codes, numbers = _codes(names, labels), label_numbers(labels)
    by_number = {spell(numbers.get(code, code)): name for name, code in codes.items()}
    if codes_still_serve(numbers):
        by_number = {spell(code): name for name, code in codes.items()} | by_number
    if text in by_text or text in by_number:
        return (by_number | by_text)[text]
    # A label may begin with its code and end with a gloss, as in "(1) Liberal (Grits)".
    for pattern in (r"{}", r"(\W*-?\d+\W+)?{}(\s*\(.*\))?"):
        key = pattern.format(re.escape(name_key(text)))
        matches = [name for name in by_text if re.fullmatch(key, name_key(name))]
        if len(matches) == 1:
            return by_text[matches[0]]
    raise unknown(f"group in {column!r} called", wanted, by_text)


def merge_groups(
    column: str, groups: pd.Categorical, labels: Mapping[Any, str], members: Mapping[Any, Any]
) -> pd.Categorical:
    """Merge categories into named groups, in the order given. The others become missing."""
    places = np.full(len(groups.categories) + 1, -1)
    for place, (group, own) in enumerate(members.items()):
        for member in as_list(own):
            found = groups.categories.get_loc(find_group(column, groups.categories, labels, member))
            if places[found] not in (-1, place):
                other = list(members)[places[found]]
                raise InputError(f"keep_groups puts {member!r} in both {other!r} and {group!r}.")
            places[found] = place
    return pd.Categorical.from_codes(places[groups.codes], pd.Index(list(members)))


def _codes(names: pd.Index, labels: Mapping[Any, str]) -> dict[Any, Any]:
    """Return the code behind each category."""
    code_of = codes_by_name(labels)
    codes = {name: code_of.get(name, name) for name in names.tolist()}
    whole = {n: c for n, c in codes.items() if labels and re.fullmatch(r"-?\d+", spell(c))}
    return codes | {name: int(spell(code)) for name, code in whole.items()}


def check_groups(
    column: str, groups: pd.Categorical, labels: Mapping[Any, str], na_is_missing: bool
) -> None:
    """Stop unless every category can be taken for a group of its own."""
    if not labels:
        check_spellings(column, groups)
    if doubtful := doubtful_groups(groups, labels, na_is_missing):
        codes = _codes(groups.categories, labels)
        real = [code for name, code in codes.items() if name not in doubtful]
        if label_numbers(labels):  # A code would be read as the number in a label.
            real = [name for name in codes if name not in doubtful]
        raise InputError(
            f"Column {column!r} has groups that do not look like parties: "
            f"{listing(map(repr, doubtful))}. To leave them out, list the groups to compare, in "
            f"{option('keep_groups', real if 0 < len(real) <= 30 else None)}. "
            "If they are real, list them too."
        )


def check_spellings(column: str, groups: pd.Categorical) -> None:
    """Stop at names such as SP and Sp, which may be one party or two."""
    if alike := spellings(groups.categories.tolist()):
        raise InputError(
            f"Column {column!r} has {listing(map(repr, alike[0]))}, which differ only in letter "
            "case. If they are one group, spell them alike; if not, list the groups in "
            f"{option('keep_groups')}."
        )


def doubtful_groups(
    groups: pd.Categorical, labels: Mapping[Any, str], na_is_missing: bool = False
) -> list[Any]:
    """Return the categories that seem to stand for no answer or no party.

    Args:
        groups: The column.
        labels: Its value labels. Only among these do "other" and "none" count.
        na_is_missing: Whether the table writes a missing number as NA.
    """
    codes = _codes(groups.categories, labels)
    words = [name for name in codes if isinstance(name, str)]
    abbreviations = all(word.isupper() and len(word) > 1 for word in words)
    short = all(len(word) <= 5 or word.isupper() for word in words)

    def is_doubtful(name: str) -> bool:
        if name == "NA":
            return na_is_missing or not abbreviations
        if name == "DK" and not labels:  # Hungary has such a party, and Denmark that code.
            return not short
        if re.fullmatch(r"-?\d+", name) and not labels:
            return looks_like_code(int(name)) and not 0 <= int(name) < LONG_CODE
        if _NO_PARTY.search(name):
            return bool(labels)
        blank = name.lower() in MISSING_SIGNS
        return blank or means_no_answer(name) or bool(_SUMMARY.fullmatch(name))

    doubtful = set(filter(is_doubtful, words))
    if all(isinstance(code, int | float) for code in codes.values()):
        # A labelled party that nobody in the sample chose leaves no gap.
        parties = [c for c in labels if not isinstance(c, str) and not means_no_answer(labels[c])]
        far = far_codes(np.unique(np.array([*codes.values(), *parties], float)))
        doubtful.update(name for name, code in codes.items() if code in far)
    return [name for name in codes if name in doubtful]
