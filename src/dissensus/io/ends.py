"""Which columns of a table make its links: the two ends, the weight, and the kind of event."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, listing, option
from dissensus.io.headers import bare_name
from dissensus.io.ids import as_text
from dissensus.io.link_headers import (
    AUTHOR_NAME,
    NEVER_ACCOUNTS,
    NOT_ACCOUNTS,
    SOURCE_NAME,
    TARGET_NAME,
    TEXT_NAME,
    TIME_START,
    WEIGHT_NAME,
)
from dissensus.io.link_options import NO_COLUMN, LinkOptions
from dissensus.io.marks import NOT_A_REPOST, find_kind_columns, plain_word, sort_out
from dissensus.io.names import only_choice
from dissensus.io.numbers import decimal_marks, is_number
from dissensus.io.pairing import check_overlap, check_pairing
from dissensus.io.table import Table
from dissensus.io.totals import find_total

_RETWEET = r"^\s*RT @(?P<author>\w+)"
_PLAIN_TARGET = re.compile(r"target|tgt|trg|dst|dest|to$")
_APP = r"<a href|Twitter for |.* App$"
_SAMPLE_ROWS = 10_000


@dataclass(frozen=True)
class Ends:
    """The columns that make a table a list of links.

    Attributes:
        kind: The columns that tell reposts from other events.
        in_text: Whether `target` is a post's text, which names its author in `RT @name:`.
    """

    source: str
    target: str
    weight: str | None = None
    kind: tuple[str, ...] = ()
    repost_values: tuple[str, ...] | None = None
    in_text: bool = False

    @property
    def names(self) -> list[str]:
        """Return the columns that must be read."""
        return list(
            dict.fromkeys(filter(None, [self.source, self.target, self.weight, *self.kind]))
        )

    @property
    def accounts(self) -> tuple[str, str]:
        """Return the columns of `reposts` that hold the two ends."""
        return self.source, f"RT @ in {self.target}" if self.in_text else self.target

    def reposts(self, table: Table) -> Table:
        """Return a batch's reposts, with its other events counted in `dropped`."""
        table = table.with_labels(*map(table.column, (self.source, self.target)))
        kept, dropped = sort_out(table, self.kind, self.repost_values)
        # Under ids that are numbers, a spreadsheet's row of sums would pass for a link.
        ends_in_number = len(table) and is_number(str(table.frame[self.target].iloc[-1]))
        if ends_in_number and (total := find_total(table, -1)) and total.column == self.source:
            raise InputError(
                f"{table.locate(self.source, -1)} has {total.word!r}, and seems to be a total. "
                "Delete the row, or move it up if it is a link."
            )
        if self.in_text:
            authors = as_text(table.frame[self.target]).str.extract(_RETWEET)["author"]
            sources = as_text(table.frame[self.source]).str.strip().str.removeprefix("@")
            ends = dict(zip(self.accounts, (sources, authors), strict=True))
            table = replace(table, frame=table.frame.assign(**ends))
            dropped[NOT_A_REPOST] += int(np.count_nonzero(kept & authors.isna()))
            kept &= authors.notna().to_numpy()
        return replace(table.take(kept), dropped=dict(Counter(table.dropped) + dropped))


def find_ends(
    table: Table, given: LinkOptions, taken: Collection[str] = (), *, is_log: bool = False
) -> Ends:
    """Use the columns that the user named, and find the others if there is no doubt.

    Args:
        table: The first batch.
        given: What the user said.
        taken: Columns that are known to hold something else.
        is_log: Whether both ends must be accounts. An edge list may link accounts to hashtags.
    """
    if table.frame.shape[1] < 2:
        raise InputError(
            f"There is only one column in {table.name}, and a link needs two: the account that "
            "reposts, and the account that is reposted."
        )
    sample = table.part(slice(None, None, 1 + len(table) // _SAMPLE_ROWS))
    source, target = (name and sample.column(name) for name in (given.source, given.target))
    if given.kind is None:
        # An account, too, may be called RT.
        of_ends = re.compile(f"{SOURCE_NAME.pattern}|{TARGET_NAME.pattern}|column[12]")
        names = [name for name in sample.frame.columns if name not in (source, target, *taken)]
        kind = find_kind_columns(sample, [n for n in names if not of_ends.fullmatch(bare_name(n))])
    else:
        kind = [] if given.kind == NO_COLUMN else [sample.column(given.kind)]
    if given.repost_values and not kind:
        raise InputError(f"{option('repost_values')} needs {option('kind')}: the column to search.")

    if given.weight is None:
        weights = [name for name in sample.frame if WEIGHT_NAME.fullmatch(bare_name(str(name)))]
    else:
        weights = [] if given.weight == NO_COLUMN else [sample.column(given.weight)]
    weight = only_choice(list(map(str, weights)), "weight", table.name)
    free = [name for name in sample.frame.columns if name not in (*taken, *kind, weight)]
    if table.headed:
        source, target = _by_name(sample, free, source, target)
    else:
        source, target, third = _by_place(table.part(slice(1000)), free, source, target)
        if given.weight is None and not is_log:
            weight = third
    if source == target:
        raise InputError(f"{option('source')} and {option('target')} are both {source!r}.")

    values = tuple(map(plain_word, given.repost_values or ())) or None
    ends = Ends(source, target, weight, tuple(kind), values, _retweets(sample, target).any().item())
    reposts, of_reposts = ends.reposts(sample), is_log or ends.in_text
    check_pairing(reposts, *ends.accounts, of_reposts=of_reposts)
    is_usual = SOURCE_NAME.fullmatch(bare_name(source)) and TARGET_NAME.fullmatch(bare_name(target))
    is_stated = not table.headed or is_usual or (given.source and given.target)
    if not is_stated and (of_reposts or len(free) > 2):
        check_overlap(reposts, *ends.accounts)
    return ends


def _by_name(
    sample: Table, free: list[str], source: str | None, target: str | None
) -> tuple[str, str]:
    def named(pattern: re.Pattern[str], names: Collection[str] = free) -> list[str]:
        return [n for n in names if pattern.fullmatch(bare_name(n)) and n not in (source, target)]

    targets = [target] if target else named(TARGET_NAME)
    texts = [n for n in named(TEXT_NAME, list(sample.frame.columns)) if _retweets(sample, n).any()]
    if texts and not target:
        targets = [name for name in targets if _names_authors(sample, name, texts[0])] or texts[:1]

    # Twitter's own tables have an author, and a "source" that is the app which posted.
    sources = [source] if source else [n for n in named(SOURCE_NAME) if not _most(sample, n, _APP)]
    has_partner = any(_PLAIN_TARGET.match(name.lower()) for name in targets)
    may_be_app = list(map(bare_name, sources)) == ["source"] and not has_partner
    if not source and targets and (not sources or may_be_app):
        sources += named(AUTHOR_NAME)
    if len(sources) > 1 and len(targets) == 1:  # Handles pair with handles, and ids with ids.
        authors = _accounts_in(sample, targets[0])
        sources = [name for name in sources if _accounts_in(sample, name) & authors] or sources

    rest = [n for n in free if n not in sources + targets and _could_hold_accounts(sample, n)]
    source = only_choice(sources, "source", sample.name)
    target = only_choice(targets, "target", sample.name)
    if not (source and target) and len(rest) != 2 - len(sources + targets):
        raise _which_columns(sample, "it is not clear which columns hold the accounts")
    return source or rest.pop(0), target or rest.pop(0)


def _accounts_in(sample: Table, name: str) -> set[str]:
    cells = as_text(sample.frame[name]).dropna()
    if _retweets(sample, name).any():
        cells = cells.str.extract(_RETWEET)["author"].dropna()
    return set(cells.str.strip().str.removeprefix("@").unique())


def _retweets(table: Table, name: str) -> np.ndarray:
    """Mark the cells that begin with `RT @name`."""
    if table.frame[name].dtype.kind in "iuf":
        return np.zeros(len(table), bool)
    return as_text(table.frame[name]).str.match(_RETWEET).to_numpy(bool)


def _names_authors(sample: Table, name: str, text: str) -> bool:
    """Tell a column of reposted accounts from a flag, and from the accounts replied to."""
    of_retweets = sample.frame[name][_retweets(sample, text)]
    replied_to = bare_name(name).startswith("touser") or of_retweets.isna().mean() > 0.5
    return not (replied_to or _most(sample, name, "(?i)(true|false)$"))


def _could_hold_accounts(sample: Table, name: str) -> bool:
    # In a table of two columns, both are meant as ends unless one is plainly something else.
    pattern = NOT_ACCOUNTS if sample.frame.shape[1] > 2 else NEVER_ACCOUNTS
    if pattern.fullmatch(bare_name(name)):
        return False
    cells = as_text(sample.frame[name]).dropna()
    measured = cells.str.fullmatch(r"-?\d+[.,]\d*[1-9]").any()
    return not (measured or cells.empty or _most(sample, name, f"{TIME_START}|{_APP}"))


def _by_place(
    sample: Table, free: list[str], source: str | None, target: str | None
) -> tuple[str, str, str | None]:
    """Return the ends of a list without a header, and a third column that could be its weight."""
    names = [name for name in free if sample.frame[name].notna().any()]
    if len(names) < 2:
        names = list(sample.frame.columns)
    if not (source and target) and (doubt := _doubt(sample, names)):
        raise _which_columns(sample, doubt)
    rest = [name for name in names if name not in (source, target)]
    source, target = source or rest.pop(0), target or rest.pop(0)
    weighted = rest and [source, target] == names[:2] and _is_weight(sample, rest[0])
    return source, target, rest[0] if weighted else None


def _doubt(sample: Table, names: list[str]) -> str | None:
    """Say why the first two of several unnamed columns may not be the accounts."""
    if len(names) < 3:
        return None
    first, second, third = (as_text(sample.frame[name]) for name in names[:3])
    if len(names) > 4 or (len(names) == 4 and third.hasnans):
        return "rows have more cells than a link, as in a matrix or a list of neighbours"
    weighted = _is_weight(sample, names[2])
    steps = np.diff(pd.to_numeric(first[1:], errors="coerce").to_numpy(float))
    rising = (steps == 1).all() or (len(steps) >= 20 and (steps > 0).all())
    numbered = rising and len(first) >= 5 and (third.nunique() > 2 or not weighted)
    apart = not first.isin(second).any()
    seconds = apart and first.str.fullmatch(r"1\d{9}(\d{3})?").all()
    if numbered or seconds or any(_most(sample, name, TIME_START) for name in names[:2]):
        return "the first columns hold times or row numbers"
    if apart and not weighted and set(third.dropna()) & {*first, *second}:
        return "the third column holds accounts too"
    return None


def _is_weight(sample: Table, name: str) -> bool:
    """Tell weights from words, and from times in seconds."""
    numbers = decimal_marks(as_text(sample.frame[name].dropna()))
    return bool(numbers) and not _most(sample, name, r"\d{9}")


def _most(sample: Table, name: str, pattern: str) -> bool:
    """Say whether most of a column's cells, blanks apart, begin with a pattern."""
    return bool(as_text(sample.frame[name].dropna()).str.match(pattern).mean() > 0.5)


def _which_columns(table: Table, doubt: str) -> InputError:
    return InputError(
        f"In {table.name}, {doubt}. Pass {option('source')} and {option('target')}, from "
        f"{listing(map(repr, table.frame.columns), most=100)}."
    )
