"""Columns of names or codes as categories."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError
from dissensus.io.ids import spell
from dissensus.io.value_labels import category_names, distinct_labels


def categorise(column: pd.Series, labels: Mapping[Any, str]) -> pd.Categorical:
    """Make sorted categories: labelled ones by their code, and ordered ones as they were."""
    codes, distinct = factorise(column)
    values = [tidy(value) for value in distinct.tolist()]
    if len({isinstance(value, str) for value in values if value is not None}) > 1:
        values = [None if value is None else spell(value) for value in values]
    if spellings(values):
        values = _one_spelling(values, np.bincount(codes[codes >= 0], minlength=len(values)))
    present = {value for value in values if value is not None}
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        order = list(dict.fromkeys(value for value in values if value is not None))
    else:
        order = sorted(present, key=None if len(set(map(type, present)) - {int}) < 2 else str)
    place = {value: rank for rank, value in enumerate(order)}
    lookup = np.array([*(place.get(value, -1) for value in values), -1])
    shown = order
    names = category_names(labels)
    if names.keys() & present:
        # A code without a label must not take the name of another code's label.
        shown = list(distinct_labels({v: names.get(v, spell(v)) for v in order}).values())
    if not np.array_equal(lookup[:-1], np.arange(len(values))):
        codes = lookup[codes]
    return pd.Categorical.from_codes(codes, pd.Index(shown, tupleize_cols=False), validate=False)


def factorise(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each row's place among the values that occur, which keep any order that they have."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        known = column.array
        if not set(range(len(known.categories))) <= set(pd.unique(known.codes[:10_000]).tolist()):
            known = known.remove_unused_categories()
        return known.codes, known.categories
    try:
        return pd.factorize(column)
    except (TypeError, NotImplementedError):
        raise InputError(
            f"Column {column.name!r} holds lists. Save one plain value in each row."
        ) from None


def tidy(value: Any) -> Any:
    """Return text with single spaces and composed accents, None for a blank, and 7 for 7.0."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", " ".join(value.split())) or None
    return int(value) if isinstance(value, float) and value.is_integer() else value


def spellings(values: Sequence[Any]) -> list[list[str]]:
    """Return each set of names that differ only in letter case."""
    alike: dict[str, list[str]] = {}
    for value in dict.fromkeys(values):
        if isinstance(value, str):
            alike.setdefault(value.casefold(), []).append(value)
    return [names for names in alike.values() if len(names) > 1]


def _one_spelling(values: list[Any], counts: np.ndarray) -> list[Any]:
    """Spell a word in its commonest case. Short forms, such as SP and Sp, may be two parties."""
    uses: Counter[Any] = Counter()
    for value, count in zip(values, counts.tolist(), strict=True):
        uses[value] += count
    chosen: dict[Any, str] = {}
    for names in spellings(values):
        usual_cases = all(n.islower() or n.isupper() or n[1:].islower() or " " in n for n in names)
        word = len(names[0]) >= (3 if any(map(str.islower, names)) else 5)
        if word and usual_cases and not re.search(r"\d", names[0]):
            chosen |= dict.fromkeys(names, min(names, key=lambda name: (-uses[name], name)))
    return [chosen.get(value, value) for value in values]
