"""Checks of the options that several functions take."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from contextlib import suppress
from math import inf
from numbers import Integral, Real
from typing import Any

from dissensus.core.errors import InputError, option, unknown


def check_count(name: str, value: object, low: int = 0, high: float = inf) -> int:
    """Return a whole number from `low` to `high`, both included."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < low:
        raise InputError(f"{option(name)} must be a whole number, {low} or more, not {value!r}.")
    if int(value) > high:
        raise InputError(f"{option(name)} can be at most {high:,}, not {value:,}.")
    return int(value)


def check_between(name: str, value: object, low: float, high: float) -> float:
    """Return a number from `low` to `high`, both included."""
    if isinstance(value, Real) and not isinstance(value, bool):
        with suppress(OverflowError):  # A whole number may be too large for a float.
            if low <= float(value) <= high:
                return float(value)
    raise InputError(f"{option(name)} must be from {low:.4g} to {high:.4g}, not {value!r}.")


def check_shares(shares: object, n_groups: int | None) -> list[float]:
    """Return the relative sizes of `n_groups` groups, or of any number of them."""
    sizes = []
    if not isinstance(shares, Mapping):  # Its keys would be taken for the sizes.
        sizes = [check_between("shares", share, 1e-9, 1e18) for share in as_list(shares)]
    if not sizes or n_groups not in (None, len(sizes)):
        raise InputError(f"{option('shares')} needs a list with one number for each group.")
    return sizes


def check_confidence(value: object) -> float:
    """Return a confidence level, as a share."""
    return check_between("confidence", value, 0.5, 0.9999)


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Return the choice that `value` spells, in any letter case."""
    if not isinstance(value, str) or value.casefold() not in choices:
        hint = unknown("choice", value, choices)
        raise InputError(f"Check {option(name)}. {hint}")
    return value.casefold()


def check_switch(name: str, value: object) -> bool:
    """Return an option that is on or off. Text such as "false" would count as on."""
    if not isinstance(value, Hashable) or value not in (True, False, None):
        raise InputError(f"{option(name)} must be true or false, not {value!r}.")
    return bool(value)


def as_list(value: Any) -> list[Any]:
    """Let users give one value where several are allowed."""
    if value is None:
        return []
    if getattr(value, "ndim", None) == 0:  # Such an array only claims to be iterable.
        return [value]
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
