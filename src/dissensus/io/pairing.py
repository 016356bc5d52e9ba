"""Signs that two columns do not name a link's accounts alike, so that one account would be two."""

import re

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, option
from dissensus.io.headers import bare_name
from dissensus.io.ids import MISSING_WORDS, as_text, encode_ids
from dissensus.io.table import Table

_MIN_IDS = 3
_MIN_LINKS = 30
_MIN_RESPELLED = 5
_MIN_FOR_A_STYLE = 5
_MIN_PLACEHOLDERS = 20
_NUMBER = r"-?\d+(\.0)?"
NUMBERS, HANDLES, DIDS, ADDRESSES = "numbers", "handles", "DIDs", "addresses"
_STYLES = {
    NUMBERS: _NUMBER,
    DIDS: "did:.*",
    ADDRESSES: "https?:.*",
    "handles with @": "@.*",
    HANDLES: r"[^@:]*[^@:\d.-][^@:]*",
}
_LIST = r"""\[(['"{\d].*)?\]|c\(".*\)"""
_OF_ACCOUNTS = re.compile(
    r"user|author|account|screen|handle|retweet|repost|follow|(source|target|from|to)name"
)
_OF_ANYTHING = re.compile(r"(source|src|from|target|dst|to)(id)?|column\d+|\d+")


def check_pairing(sample: Table, source: str, target: str, *, of_reposts: bool) -> None:
    """Stop unless both columns hold one id a row, written alike."""
    ends = {name: as_text(sample.frame[name]).dropna().str.strip() for name in (source, target)}
    ids = {name: pd.Series(cells[cells != ""].unique()) for name, cells in ends.items()}
    faults = (
        _not_ids(source, ids[source]),
        _not_ids(target, ids[target]),
        _placeholder(source, ends[source], ids[target]),
        _placeholder(target, ends[target], ids[source]),
        _numbers_and_names(ids, of_reposts),
        _respelled(ids),
    )
    if fault := next(filter(None, faults), None):
        raise InputError(f"In {sample.name}, {fault}")


def check_overlap(sample: Table, source: str, target: str) -> None:
    """Stop unless two columns that were only guessed to hold a link's ends share an account."""
    ids, places = encode_ids(sample, source, target)
    sources, targets = np.compress(np.minimum(*places) >= 0, places, axis=1)
    if len(sources) >= _MIN_LINKS and not np.isin(sources, targets).any():
        first, second = (str(ids[end[0]])[:40] for end in (sources, targets))
        raise InputError(
            f"In {sample.name}, {source!r} (such as {first!r}) and {target!r} (such "
            f"as {second!r}) seem to share no account. One may hold something else, "
            "such as posts or pseudonyms. Name the columns of the account that reposts and of "
            f"the account reposted, even if they are these, in {option('source')} and "
            f"{option('target')}."
        )


def id_style(column: pd.Series) -> str | None:
    """Say in which way a column names nearly all of its accounts, if it has enough to tell."""
    ids = pd.Series(as_text(column.dropna()).str.strip().unique())
    styles = (style for style, form in _STYLES.items() if ids.str.fullmatch(form).mean() > 0.9)
    return next(styles, None) if len(ids) >= _MIN_FOR_A_STYLE else None


def _not_ids(name: str, ids: pd.Series) -> str | None:
    if len(ids) and ids.str.lower().isin(["true", "false"]).all():
        return (
            f"{name!r} holds true or false, not accounts. Name their columns with "
            f"{option('source')} and {option('target')}."
        )
    if ids.str.fullmatch(_LIST).mean() > 0.1:
        return f"{name!r} holds lists. Give each link a row of its own."
    if ids.str.fullmatch(r"(?s)\{.*:.*\}").mean() > 0.1:
        return f"{name!r} holds records. Pass their ids, or pass a platform's export as its file."
    return None


def _placeholder(name: str, cells: pd.Series, other_end: pd.Series) -> str | None:
    """Know a sign for nobody, which as an account would be the hub of the network."""
    counts = cells[cells != ""].value_counts()
    if len(counts) < _MIN_IDS or counts.iloc[0] < max(_MIN_PLACEHOLDERS, len(cells) / 20):
        return None
    word, others = counts.index[0], counts.index[1:]
    # Among numbers, a word such as NA is dealt with as the ids are read.
    signs = ["[deleted]", "-", "."]
    if not others.str.fullmatch(_NUMBER).all():
        signs += MISSING_WORDS
    elif others.str.len().to_series().median() >= 8:
        signs += ["0", "-1", "0.0", "-1.0"]
    if word not in signs or (word in MISSING_WORDS and (other_end == word).any()):
        return None
    return (
        f"the commonest id in {name!r} is {word!r}, which looks like a sign for no account. "
        "Empty those cells, or give the account another id."
    )


def _numbers_and_names(ids: dict[str, pd.Series], of_reposts: bool) -> str | None:
    if min(map(len, ids.values())) < _MIN_IDS:
        return None
    numeric = {name: own.str.fullmatch(_NUMBER).mean() for name, own in ids.items()}
    names, numbers = sorted(numeric, key=numeric.__getitem__)
    if numeric[names] >= 0.1 or numeric[numbers] <= 0.9 or _most_start(ids[names], "#"):
        return None
    handles = _most_start(ids[names], "@") or _OF_ACCOUNTS.search(bare_name(names))
    key = bare_name(numbers)
    if not (of_reposts or (handles and (_OF_ACCOUNTS.search(key) or _OF_ANYTHING.fullmatch(key)))):
        return None
    return (
        f"{numbers!r} holds numbers and {names!r} holds names, so no account could be in both. "
        f"Pass {option('source')} and {option('target')} columns of the same kind."
    )


def _most_start(ids: pd.Series, sign: str) -> bool:
    return bool(ids.str.startswith(sign).mean() > 0.5)


def _respelled(ids: dict[str, pd.Series]) -> str | None:
    """Know names that each column spells in one way of its own, such as Ann and @ann."""
    spellings = []
    for own in ids.values():
        by_name = own.set_axis(own.str.strip("@'\"=").str.lower())
        spellings.append(by_name[~by_name.index.duplicated(keep=False)])
    within = sum(map(len, ids.values())) - sum(map(len, spellings))
    first, second = spellings[0].align(spellings[1], join="inner")
    differ = first != second
    if differ.sum() < max(_MIN_RESPELLED, len(differ) / 10, within):
        return None
    source, target = ids
    return (
        f"{source!r} has ids such as {first[differ].iloc[0]!r} where {target!r} has "
        f"{second[differ].iloc[0]!r}, so those accounts would each be two. Spell them alike."
    )
