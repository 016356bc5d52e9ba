"""Which columns a name, a pattern or a range means."""

import re
from collections.abc import Collection, Iterable, Sequence

from dissensus.core.errors import InputError, listing, option, unknown


def name_key(name: object) -> str:
    """Return what two spellings of one name have in common.

    >>> name_key(" Left  Right ")
    'left right'
    """
    return " ".join(str(name).replace("\ufeff", "").split()).casefold()


def find_column(name: object, columns: Collection[str]) -> str:
    """Return the column that `name` means, whatever its letter case and spaces."""
    if str(name) in columns:
        return str(name)
    key = name_key(name)
    matches = [column for column in columns if name_key(column) == key]
    if len(matches) == 1:
        return matches[0]
    numbered = re.compile(rf"{re.escape(key)} \(\d+\)")
    matches += [column for column in columns if numbered.fullmatch(name_key(column))]
    if matches:
        choices = listing(map(repr, matches))
        raise InputError(f"There are several columns {name!r}. Name one of {choices}.")
    raise unknown("column", name, columns)


def expand(names: Iterable[object], columns: Sequence[str]) -> list[str]:
    """Return the columns that names, patterns and ranges mean. A column's own name comes first.

    >>> expand(["s*", "a:s1"], ["a", "b", "S1", "S2"])
    ['S1', 'S2', 'a', 'b', 'S1']
    """
    keys = [name_key(column) for column in columns]
    found = []
    for name in names:
        key = name_key(name)
        if key in keys or not re.search("[*:]", key):
            found.append(find_column(name, columns))
        elif "*" in key:
            pattern = re.compile(".*".join(map(re.escape, re.split(r"\*+", key))))
            matches = [column for column in columns if pattern.fullmatch(name_key(column))]
            if not matches:
                raise unknown("column like", name, columns)
            found += matches
        else:
            first, last = (find_column(end, columns) for end in str(name).split(":", 1))
            if columns.index(first) > columns.index(last):
                raise InputError(f"Column {last!r} comes before {first!r}. Write {last}:{first}.")
            found += columns[columns.index(first) : columns.index(last) + 1]
    return found


def only_choice(choices: Sequence[str], role: str, place: str) -> str | None:
    """Return the one column or sheet that could be meant, if any. Of several, none is guessed."""
    if len(choices) > 1:
        raise InputError(
            f"In {place}, {listing(map(repr, choices), most=20)} could each be the {role}. "
            f"Name the right one in {option(role)}."
        )
    return choices[0] if choices else None


def needed_columns(only: Collection[object], columns: Sequence[str]) -> list[str] | None:
    """Return the columns to read, in the file's order, or None to read them all."""
    try:
        needed = set(expand(only, columns))
    except InputError:  # The error comes later, when it can suggest any of the file's columns.
        return None
    return [column for column in columns if column in needed] or None
