"""A log's files read side by side, and each batch of events sorted into topics and counted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, listing, option
from dissensus.core.links import Links
from dissensus.core.parallel import Runner, stop_if_abandoned
from dissensus.events import times
from dissensus.events.exports import repeats
from dissensus.events.exports.documents import JETSTREAM
from dissensus.events.exports.records import hashes
from dissensus.events.files import LogPart
from dissensus.events.options import LogOptions
from dissensus.events.parts import Columns, LogFile, open_log
from dissensus.events.surveys import survey_exports
from dissensus.events.tally import (
    OUTSIDE,
    UNTIMED,
    WHOLE_LOG,
    Tally,
    add_up,
    check_topic_count,
    count_reposts,
)
from dissensus.events.texts import SampledTexts, TextSample, find_posts
from dissensus.events.topics import Topic, match_keywords
from dissensus.io.categories import tidy
from dissensus.io.ids import as_text, encode_ids, spell
from dissensus.io.link_options import NO_COLUMN
from dissensus.io.marks import read_flags
from dissensus.io.numbers import MISSING_SIGNS, whole_text
from dissensus.io.table import Table

UNREADABLE_TIME = "unreadable time"
NO_TOPIC = "no topic"
SEVERAL_TOPICS = "several topics"
UNSEEN_POST = "post not in the log"
_MAX_UNREADABLE = 0.01
_MAX_BACKFILLED = 0.05
_BLUESKY_OPENED = 19_297  # November 2022. An earlier date is a wrong clock's, and no backfill.


class Slicer(Protocol):
    """What counting needs of a study's calendar. A day is its number since 1970."""

    @property
    def needs_times(self) -> bool:
        """Say whether an event without a time is in no period."""

    def covers(self, days: np.ndarray) -> np.ndarray:
        """Say which days may be in a period."""

    def slices(self, days: np.ndarray) -> np.ndarray:
        """Return the first day of each day's slice, which no period's edge cuts."""


@dataclass(frozen=True)
class Rules:
    """How a log's events are sorted. `posts` has the topics of posts whose reposts lack a text."""

    options: LogOptions
    calendar: Slicer
    topics: tuple[Topic, ...] = ()
    keep_overlap: bool = False
    posts: repeats.Posts | None = None

    @property
    def clock(self) -> times.Clock:
        given = self.options
        return times.Clock(given.timezone, given.log_timezone or given.timezone, given.date_order)

    @property
    def by_keyword(self) -> list[Topic]:
        return [topic for topic in self.topics if topic.keywords]

    def match(self, texts: pd.Series) -> np.ndarray:
        return match_keywords(whole_text(as_text(texts)), self.by_keyword)


def tally_log(parts: list[LogPart], rules: Rules, runner: Runner) -> tuple[Tally, list[LogFile]]:
    """Read a log, and return its counts and what its parts turned out to be."""
    files = runner.map(_open, rules, parts, "Opening files")
    with TemporaryDirectory(prefix="dissensus-", ignore_cleanup_errors=True) as folder:
        match = rules.match if rules.by_keyword else None
        files, posts = survey_exports(files, Path(folder), match, runner)
        tally, files = _tally_with_times(files, replace(rules, posts=posts), runner)
    tally.remarks |= _remarks_on_columns(rules.options, files)
    return tally, [replace(file, kinds=None, cache=None) for file in files]


def _open(rules: Rules, part: LogPart) -> LogFile:
    flags = {topic.name: topic.flag for topic in rules.topics if topic.flag}
    return open_log(part, rules.options, flags, rules.calendar.needs_times, bool(rules.by_keyword))


def _remarks_on_columns(given: LogOptions, files: list[LogFile]) -> dict[str, str]:
    """Say what was taken from columns that the user did not name."""
    remarks = {}
    kinds = sorted({name for file in files for name in file.columns.kind})
    if kinds and given.kind is None:
        remarks["kind"] = (
            f"Reposts were told from other events by {listing(map(repr, kinds))}. To take "
            f"every row as a repost, pass {option('kind', NO_COLUMN)}."
        )
    if given.weight is None and any(file.columns.weight for file in files):
        remarks["weight"] = (
            "A row counts as so many reposts as its weight. To count it once, pass "
            f"{option('weight', NO_COLUMN)}."
        )
    return remarks


def _tally_with_times(
    files: list[LogFile], rules: Rules, runner: Runner
) -> tuple[Tally, list[LogFile]]:
    """Count the log, and again if the whole of it shows that its times must be read otherwise."""
    try:
        tally = _tally_files(files, rules, runner)
    except times.OrderNeeded as doubt:
        dates = set().union(*runner.stream(_unclear_dates, None, files, "Checking dates"))
        settled = times.settle_order(dates)
        if settled is None:
            raise doubt from None
        order, example = settled
        rules = replace(rules, options=replace(rules.options, date_order=order))
        tally = _tally_files(files, rules, runner)
        first = "day" if order == "dmy" else "month"
        tally.remarks["order"] = f"Dates were read with the {first} first, as {example!r} must be."
    n_read, n_unreadable = tally.times["read"], tally.times["unreadable"]
    if tally.times["backfilled"] > max(2, _MAX_BACKFILLED * n_read):
        raise InputError(
            f"{tally.times['backfilled']:,} of {n_read:,} reposts were collected days after their "
            f"own dates, as in a backfill. Pass {option('time', 'createdAt')} to use their own "
            f"dates, or {option('time', 'time_us')} for when they were collected."
        )
    if n_unreadable <= max(1, _MAX_UNREADABLE * (n_read + n_unreadable)):
        return tally, files
    fault = f"{tally.remarks[UNREADABLE_TIME]} So it is with {n_unreadable:,} events."
    if rules.calendar.needs_times or rules.options.time:
        raise InputError(
            f"{fault} Write times as 2023-03-01 10:00:00 or as Unix time, or name another column "
            f"with {option('time')}."
        )
    # Nobody asked for that column: it only had a likely name.
    files = [replace(file, columns=replace(file.columns, time=None)) for file in files]
    tally = _tally_files(files, rules, runner)
    tally.remarks[UNREADABLE_TIME] = f"{fault} The times were not used."
    return tally, files


def _unclear_dates(_: None, file: LogFile) -> set[str]:
    name = file.columns.time
    if name is None:
        return set()
    return set().union(*(times.unclear_dates(table.frame[name]) for table in file.tables()))


def _tally_files(files: list[LogFile], rules: Rules, runner: Runner) -> Tally:
    sample = TextSample()

    def tallies() -> Iterator[Tally]:
        for tally, texts in runner.stream(_tally_file, rules, files, "Reading events"):
            sample.update(texts)
            yield tally

    total = add_up(tallies())
    total.texts = sample.finished()
    bluesky = [file for file in files if file.export == JETSTREAM]
    if total.texts and bluesky:
        reposts, texts = total.texts
        found = runner.map(_find_posts, reposts["text"].to_numpy(), bluesky, "Finding texts")
        total.texts = SampledTexts(reposts, pd.concat([texts, *chain.from_iterable(found)]))
    return total


def _find_posts(wanted: np.ndarray, file: LogFile) -> list[pd.Series]:
    return find_posts((table.frame for table in file.tables()), wanted)


def _tally_file(rules: Rules, file: LogFile) -> tuple[Tally, TextSample]:
    sample = TextSample()

    def tallies() -> Iterator[Tally]:
        for reposts, handles in file.reposts():
            stop_if_abandoned()
            yield replace(_Batch(reposts, file.columns, rules).tally(sample), handles=handles)

    return add_up(tallies()), sample


class _Batch:
    """A batch of reposts, as it is whittled down to those that a network takes."""

    def __init__(self, reposts: Table, columns: Columns, rules: Rules) -> None:
        self.table, self.columns, self.rules = reposts, columns, rules
        self.dropped = Counter(reposts.dropped)
        self.kept = np.ones(len(reposts), bool)
        self.events = self._weights()
        self.remarks: dict[str, str] = {}
        self.times = Counter[str]()

    def drop(self, reason: str, rows: np.ndarray) -> None:
        self.dropped[reason] += int(self.events[self.kept & rows].sum())
        self.kept &= ~rows

    def tally(self, sample: TextSample) -> Tally:
        """Count the batch, and offer its texts to the sample."""
        ids, (source, target) = encode_ids(self.table, *self.columns.accounts)
        self.drop("blank id", (source < 0) | (target < 0))
        days = self._days()
        timed = days[self.kept & (days != UNTIMED)]
        self._drop_other_days(days)
        topics = self._topics()

        kept, place = self.kept, np.cumsum(self.kept) - 1
        texts = pd.Index(as_text(pd.Series(ids)))
        links = Links(texts, source[kept], target[kept], self.events[kept])
        slices = np.where(days == UNTIMED, UNTIMED, self.rules.calendar.slices(days))[kept]
        rows = {topic: place[rows[kept[rows]]] for topic, rows in topics.items()}
        if self.rules.options.terms and self.columns.text:
            sample.add(links, *self._texts(self.columns.text), slices, rows)

        tally = count_reposts(links, slices, rows)
        tally.read = tally.kept.total() + self.dropped.total()
        tally.dropped, tally.remarks, tally.times = +self.dropped, self.remarks, self.times
        tally.span = (int(timed.min()), int(timed.max())) if len(timed) else None
        tally.id_kinds = {ids.dtype.kind} if len(ids) else set()
        if ids.dtype == object:
            tally.own_ids = dict(zip(texts, ids, strict=True))
        return tally

    def _weights(self) -> np.ndarray:
        """Return the number of reposts that each row stands for. A blank is 1."""
        name = self.columns.weight
        if name is None:
            return np.ones(len(self.table), np.int64)
        weights = np.nan_to_num(self.table.numbers(name), nan=1.0)
        wrong = (weights < 0) | (weights % 1 > 0) | (weights > 1e12)
        if wrong.any():
            raise InputError(
                f"{self.table.locate(name, int(wrong.argmax()))} has {weights[wrong][0]:g}, but a "
                "log's weight is a number of reposts. To count each row once, pass "
                f"{option('weight', NO_COLUMN)}."
            )
        self.dropped["zero weight"] += int(np.count_nonzero(weights == 0))
        self.kept &= weights > 0
        return np.asarray(weights, np.int64)

    def _texts(self, name: str) -> tuple[pd.Series, np.ndarray]:
        """Return the texts and their hashes. Jetstream's reposts have only their posts' keys."""
        texts = as_text(self.table.frame[name])
        keys = hashes(texts)
        if self.rules.posts is not None and "subject" in self.table.frame:
            subjects = self.table.frame["subject"]
            keys = np.where(subjects.isna(), keys, hashes(subjects))
        return texts if self.kept.all() else texts[self.kept], keys[self.kept]

    def _days(self) -> np.ndarray:
        if self.columns.time is None:
            return np.full(len(self.table), UNTIMED)
        clock, column = self.rules.clock, self.table.frame[self.columns.time]
        days, blank, zoneless = times.read_days(column, clock)
        unreadable = self.kept & np.isnan(days) & ~blank
        self.times["read"] = int(np.count_nonzero(self.kept & ~np.isnan(days)))
        self.times["unreadable"] = int(np.count_nonzero(unreadable))
        stated = self.table.frame.get("created") if self.rules.posts is not None else None
        if stated is not None and self.columns.time == "time" and not self.rules.options.time:
            own = times.read_days(stated.str[:10], times.Clock(date_order="ymd")).days
            self.times["backfilled"] = int(np.sum((own >= _BLUESKY_OPENED) & (own < days - 2)))
        if unreadable.any():
            place = int(unreadable.argmax())
            self.remarks[UNREADABLE_TIME] = (
                f"{self.table.locate(self.columns.time, place)} has "
                f"{spell(column.iloc[place])[:60]!r}, which cannot be read as a time"
                f"{f' in the order {clock.date_order!r}' if clock.date_order else ''}."
            )
        if self.rules.calendar.needs_times:
            self.drop(UNREADABLE_TIME, unreadable)
        if zoneless and clock.timezone == clock.log_timezone != "UTC":
            self.remarks["zone"] = (
                f"Times that name no zone were taken to be in {clock.timezone}. If they are in "
                f"UTC, pass {option('log_timezone', 'UTC')}."
            )
        return np.asarray(np.nan_to_num(days, nan=UNTIMED), np.int64)

    def _drop_other_days(self, days: np.ndarray) -> None:
        if self.rules.calendar.needs_times:
            self.drop("no time", days == UNTIMED)
            self.drop(OUTSIDE, ~self.rules.calendar.covers(days))

    def _topics(self) -> dict[str, np.ndarray]:
        """Return each topic's rows, having dropped those with no topic or too many."""
        if self.columns.topic:
            topics = self._topics_in_column(self.columns.topic)
        elif self.rules.topics:
            marks = {name: read_flags(self.table, column) for name, column in self.columns.flags}
            marks |= self._keyword_marks()
            topics = {name: np.flatnonzero(marked) for name, marked in marks.items()}
        else:
            return {WHOLE_LOG: np.arange(len(self.table))}
        every = np.concatenate([np.empty(0, np.int64), *topics.values()])
        n_topics = np.bincount(every, minlength=len(self.table))
        self.drop(NO_TOPIC, n_topics == 0)
        if not self.rules.keep_overlap:
            self.drop(SEVERAL_TOPICS, n_topics > 1)
        return topics

    def _keyword_marks(self) -> dict[str, np.ndarray]:
        names = [topic.name for topic in self.rules.by_keyword]
        if not names:
            return {}
        frame = self.table.frame
        found = np.zeros((len(frame), len(names)), bool)
        found[self.kept] = self.rules.match(frame[self.columns.text][self.kept])
        if self.rules.posts is not None and "subject" in frame:
            joined = frame["subject"].notna().to_numpy()
            seen = np.ones(len(frame), bool)
            seen[joined], found[joined] = self.rules.posts.look_up(
                frame["subject"][joined], len(names)
            )
            self.drop(UNSEEN_POST, ~seen)
        return dict(zip(names, found.T, strict=True))

    def _topics_in_column(self, name: str) -> dict[str, np.ndarray]:
        places, values = self.table.distinct(name)
        labels = self.table.labels.get(name, {})
        topics: dict[str, list[int]] = {}
        for place in np.unique(places[self.kept & (places >= 0)]).tolist():
            topic = tidy(spell(labels.get(values[place], values[place])))
            if topic and topic.lower() not in MISSING_SIGNS:
                topics.setdefault(topic, []).append(place)
        check_topic_count(len(topics))
        return {topic: np.flatnonzero(np.isin(places, own)) for topic, own in topics.items()}
