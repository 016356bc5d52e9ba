"""The errors that users see, and the phrases that their messages share."""

import csv
import io
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class DissensusError(Exception):
    """The root of every error that dissensus raises on purpose."""


class InputError(DissensusError, ValueError):
    """The data or an option cannot be used. The message names the cause and the remedy."""


def option(name: str, value: object = None) -> str:
    """Spell an option for both interfaces, so that either kind of user can copy it.

    >>> option("keep_groups", [1, 2])
    'keep_groups=[1, 2] (--keep-groups 1,2)'
    >>> option("valid", (0, 10))
    'valid=(0, 10) (--valid 0:10)'
    """
    flag = "--" + name.replace("_", "-")
    if value is None:
        return f"{name} ({flag})"
    if value is True:
        typed = flag
    elif isinstance(value, Mapping):
        typed = " ".join(f"{flag} {shlex.quote(_typed_entry(k, v))}" for k, v in value.items())
    else:
        typed = f"{flag} {shlex.quote(_typed(value))}"
    return f"{name}={value!r} ({typed})"


def _typed_entry(key: object, value: object) -> str:
    if isinstance(value, list) and value:
        return _typed([f"{key}={value[0]}", *value[1:]])
    return f"{key}={_typed(value)}"


def _typed(value: object) -> str:
    if isinstance(value, tuple):
        return ":".join(map(str, value))
    if isinstance(value, list):  # As a row of CSV, so that an item may hold a comma.
        row = io.StringIO()
        csv.writer(row, lineterminator="").writerow(value)
        return row.getvalue()
    return str(value)


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items as a sentence would, cutting a long list short.

    >>> listing([98, 99, 999])
    '98, 99 and 999'
    """
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def unknown(kind: str, name: object, known: Iterable[object]) -> InputError:
    """Build the error for a name that is not among those known, suggesting the nearest.

    >>> str(unknown("column", "prty", ["party", "age"]))
    "There is no column 'prty'. Did you mean 'party'?"
    """
    choices = {str(choice).casefold(): str(choice) for choice in known}
    message = f"There is no {kind} {name!r}."
    if nearest := get_close_matches(str(name).casefold(), choices, n=1):
        message += f" Did you mean {choices[nearest[0]]!r}?"
    elif choices:
        message += f" The choices are {listing(map(repr, choices.values()), most=12)}."
    return InputError(message)


def printable(text: str) -> str:
    """Keep the text in a user's file from steering their terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


@contextmanager
def writing_to(place: object) -> Iterator[None]:
    """Name the place in an error that names none, as that of a full disk does not."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = str(place)
        raise
