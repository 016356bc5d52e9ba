"""Columns that mark events: flags, and kinds such as "retweet" and "quote"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from dissensus.core.errors import InputError
from dissensus.io.headers import bare_name
from dissensus.io.ids import as_text, spell
from dissensus.io.names import name_key
from dissensus.io.numbers import MISSING_SIGNS
from dissensus.io.table import Table

QUOTE, REPLY, NOT_A_REPOST = "quote", "reply", "not a repost"

# With what spreadsheets write in the languages of much of Europe.
_YES = {"true", "t", "yes", "y", "x", "✓", "✔", "on", "tosi", "kyllä", "wahr", "ja", "vrai", "oui"}
_YES |= {"sant", "sand", "waar", "verdadero", "verdadeiro", "vero", "sí", "si", "sim", "prawda"}
_NO = {"", "false", "f", "no", "n", "off", "epätosi", "ei", "falsch", "nein", "faux", "non", "nej"}
_NO |= {"falskt", "falsk", "onwaar", "nee", "falso", "não", "fałsz", *MISSING_SIGNS}
_KINDS = {
    None: re.compile(
        r"rt|(re-?tweet|re-?post|re-?blog|boost|re-?share|share|forward)(g?e?d|s)?|\S+\.feed\.repost"
    ),
    QUOTE: re.compile(r"qt|quote[ds]?([ _-]?(re)?(tweet|post|status))?"),
    REPLY: re.compile(r"reply|replies|replied([ _]to)?|comment|re"),
    NOT_A_REPOST: re.compile(
        r"mt|mention\w*|original([ _]?(tweet|post))?|tweet|like[ds]?|app\.bsky\.(?!feed\.repost)\S+"
    ),
}
_MAX_KINDS = 20
_KIND_COLUMN = re.compile(r"\w*(type|kind)|relation(ship)?|interaction|action|verb")
_PLAIN_KIND_COLUMN = re.compile(r"(event|tweet)?(type|kind)|relation(ship)?|(inter)?action|verb")
_REPOST_FLAG = re.compile(
    r"is(retweet|repost|reblog|rt|forward(ed)?|share)|(retweet|repost|rt)flag"
)
_FLAG_OR_COUNT = re.compile(r"retweet|repost|reblog|rt")
_OTHER_FLAGS = {QUOTE: re.compile(r"isquote(d|tweet|status|post)?"), REPLY: re.compile(r"isreply")}


def plain_word(value: object) -> str:
    """Return what the ways of typing one word have in common.

    >>> plain_word(" Retweet. "), plain_word(1.0)
    ('retweet', '1')
    """
    word = name_key(unicodedata.normalize("NFKC", spell(value)))
    return word.rstrip(".!").strip("'\"") if any(map(str.isalpha, word)) else word


def as_flag(word: str) -> bool | None:
    """Read a plain word as yes or no, if it is either."""
    if re.fullmatch(r"[01]([.,]0+)?", word):
        return word[0] == "1"
    return True if word in _YES else False if word in _NO else None


def read_flags(table: Table, name: str) -> np.ndarray:
    """Read a column of yes and no, in any usual spelling. A blank is no."""
    places, codes, words = _words(table, name := table.column(name))
    # Labels such as "Climate" and "Other" leave it to their codes.
    flags = [as_flag(word) for word in (codes if None in map(as_flag, words) else words)]
    if None in flags:
        odd = flags.index(None)
        raise InputError(
            f"{table.locate(name, int(np.argmax(places == odd)))} has {codes[odd][:60]!r}, which "
            "is neither yes nor no. Write a flag as 1 or 0, or as true or false."
        )
    return np.array(flags, bool).take(places)


def _words(table: Table, name: str) -> tuple[np.ndarray, list[str], list[str]]:
    """Return each cell's place among the distinct values, and those without and with labels."""
    places, values = table.distinct(name)
    labels = table.labels.get(name, {})
    codes = [*map(plain_word, values), ""]
    return places, codes, [*(plain_word(labels.get(v, v)) for v in values), ""] if labels else codes


def find_kind_columns(sample: Table, names: list[str]) -> list[str]:
    """Find the columns that tell reposts from quotes and replies, though nobody named them."""
    kinds = {name: _kinds_in(sample, name) for name in names}
    # A repost of a quote has both flags, so a flag for reposts decides alone.
    reposts = [name for name in names if None in kinds[name]]
    reposts += [name for name in names if _flags_reposts(sample, name)]
    flags = [name for name in names if _flagged_kind(name)]
    # One file of a log may hold nothing but likes.
    return reposts[:1] or [name for name in names if kinds[name]][:1] or flags


def _kinds_in(sample: Table, name: str) -> set[str | None]:
    """Return the kinds of event in a column that names kinds, by its name or by its values."""
    column = sample.frame[name]
    if column.dtype.kind not in "OU" and name not in sample.labels:
        return set()
    values = list(sample.labels.get(name, {}).values()) or as_text(column).dropna().unique()[:200]
    words = set(map(plain_word, values))
    found = {kind for kind, pattern in _KINDS.items() if any(map(pattern.fullmatch, words))}
    is_plain = None in found and (len(found) > 1 or len(words) == 1)
    # "tweet" or "like" may also be a content_type, so they count only under the plainest names.
    names = _KIND_COLUMN if found - {NOT_A_REPOST} else _PLAIN_KIND_COLUMN
    is_named = names.fullmatch(bare_name(name))
    return found if len(words) <= _MAX_KINDS and (is_plain or is_named) else set()


def _flags_reposts(sample: Table, name: str) -> bool:
    if not _FLAG_OR_COUNT.fullmatch(bare_name(name)):
        return bool(_REPOST_FLAG.fullmatch(bare_name(name)))
    words = set(sample.frame[name].dropna().astype("str").str.lower())
    return {as_flag(word) for word in words if word.isalpha()} == {True, False}


def sort_out(
    table: Table, columns: Sequence[str], repost_values: Sequence[str] | None
) -> tuple[np.ndarray, Counter[str]]:
    """Mark the reposts, and count the other events by what they are."""
    kept, dropped = np.ones(len(table), bool), Counter[str]()
    for name in columns:
        if repost_values is None and (kind := _flagged_kind(name)):
            places, reasons = read_flags(table, name).astype(int), [None, kind]
        else:
            places, codes, words = _words(table, name)
            reasons = [_reason(*pair, repost_values) for pair in zip(codes, words, strict=True)]
        counts = np.bincount(places[kept].astype(int) % len(reasons), minlength=len(reasons))
        for reason, count in zip(reasons, counts.tolist(), strict=True):
            if reason and count:
                dropped[reason] += count
        kept &= np.array([reason is None for reason in reasons])[places]
    return kept, dropped


def is_other_event(column: str, word: str) -> bool:
    """Say whether a column's name and a value of it are usual for an event that is no repost."""
    others = (pattern for kind, pattern in _KINDS.items() if kind)
    is_kind = _PLAIN_KIND_COLUMN.fullmatch(bare_name(column)) is not None
    return is_kind and any(pattern.fullmatch(plain_word(word)) for pattern in others)


def _flagged_kind(column: str) -> str | None:
    key = bare_name(column)
    return next((kind for kind, pattern in _OTHER_FLAGS.items() if pattern.fullmatch(key)), None)


def _reason(code: str, word: str, repost_values: Sequence[str] | None) -> str | None:
    if repost_values is None:
        reposts = bool(as_flag(word) or _KINDS[None].fullmatch(word))
    else:
        flags = {as_flag(value) for value in repost_values if value} - {None}
        reposts = bool({code, word} & {*repost_values} or (word and as_flag(word) in flags))
    if reposts:
        return None
    return next((kind for kind in (QUOTE, REPLY) if _KINDS[kind].fullmatch(word)), NOT_A_REPOST)
