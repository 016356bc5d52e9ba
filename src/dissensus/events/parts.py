"""One part of a log: what its columns are, and its reposts in batches."""

import pickle
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from dissensus.core.errors import InputError, listing, option, writing_to
from dissensus.events import exports
from dissensus.events.exports import documents, tabular
from dissensus.events.files import LogPart
from dissensus.events.options import LogOptions
from dissensus.io.ends import Ends, find_ends
from dissensus.io.frames import BATCH_ROWS, columnar_tables
from dissensus.io.headers import bare_name
from dissensus.io.link_headers import TEXT_NAME, LinkHeader
from dissensus.io.link_options import LinkOptions
from dissensus.io.names import name_key
from dissensus.io.pairing import HANDLES, NUMBERS, check_overlap, check_pairing, id_style
from dissensus.io.sources import Source
from dissensus.io.table import Table
from dissensus.io.tables import source_tables

_SAMPLE_ROWS = 10_000
_TIME_NAME = re.compile(
    r"(unix|relationship)?(time|date)(time|stamp)?(utc|ms|us)?|created(at|utc)?|ts"
)
# The time of the repost or of its original, and only the user knows which the log's events are.
_RIVAL_TIME = re.compile(rf"(re)?(tweet|post)(ed)?(at|{_TIME_NAME.pattern})")


@dataclass(frozen=True)
class Columns(Ends):
    """The columns of one part of a log. `flags` has a (topic, column) for each flagged topic."""

    time: str | None = None
    text: str | None = None
    topic: str | None = None
    flags: tuple[tuple[str, str], ...] = ()

    @property
    def names(self) -> list[str]:
        more = [self.time, self.text, self.topic, *(column for _, column in self.flags)]
        return list(dict.fromkeys([*super().names, *filter(None, more)]))


@dataclass(frozen=True)
class LogFile:
    """A part of a log, ready to read.

    Attributes:
        columns: Its columns. An export's are the fields of its events, and its `extra` ones.
        id_style: How it names accounts, as by numbers or by handles.
        kinds: What each event of an export is, once all the files are surveyed.
        cache: Where an export's events are kept between passes, so that it is parsed once.
    """

    part: LogPart
    given: LinkOptions
    columns: Columns
    id_style: str | None
    export: str | None = None
    extra: tuple[str, ...] = ()
    kinds: np.ndarray | None = None
    cache: Path | None = None

    def tables(self) -> Iterator[Table]:
        """Read every event, in batches."""
        # A worker on another machine lacks the folder, and reads the file again.
        if self.cache is None or not self.cache.parent.is_dir():
            yield from self._parsed()
        elif self.cache.is_file():
            with pa.input_stream(self.cache, "lz4") as stream:
                while size := stream.read(8):
                    yield pickle.loads(stream.read(int.from_bytes(size)))
        else:
            unfinished = self.cache.with_suffix(".part")
            with writing_to(unfinished), pa.output_stream(unfinished, "lz4") as stream:
                for table in self._parsed():
                    content = pickle.dumps(table, protocol=5)
                    stream.write(len(content).to_bytes(8))
                    stream.write(content)
                    yield table
            unfinished.replace(self.cache)

    def reposts(self) -> Iterator[tuple[Table, dict[str, str]]]:
        """Read the reposts in batches, each with the handles that it gives."""
        if self.kinds is not None:
            return exports.sift(self.tables(), self.kinds)
        return ((self.columns.reposts(table), {}) for table in self.tables())

    def settings(self) -> dict[str, Any]:
        """Return the columns as a result records them. An export's are no choice of the user's."""
        keys = ("source", "target", "weight", "time", "text", "topic", "repost_values")
        used = self.given if self.export else self.columns
        kind = ", ".join(self.columns.kind) or None
        return {key: getattr(used, key, None) for key in keys} | {"kind": kind}

    def _parsed(self) -> Iterator[Table]:
        data = _opened(self.part, self.given)
        if isinstance(data, Table):
            starts = range(0, max(len(data), 1), BATCH_ROWS)
            tables: Iterator[Table] = (data.part(slice(at, at + BATCH_ROWS)) for at in starts)
        elif self.export in documents.FORMATS:
            return documents.json_batches(data, self.export)
        elif self.export:
            ends = [tabular.COLUMNS[self.export][end] for end in ("source", "target")]
            tables = source_tables(data, ends, sheet=self.given.sheet)
        else:
            names = self.columns.names
            tables = source_tables(data, LinkHeader(names), sheet=self.given.sheet, only=names)
        if self.export:
            return (tabular.as_events(table, self.export, self.extra) for table in tables)
        return (table.with_labels(self.columns.text) for table in tables)


def open_log(
    part: LogPart,
    given: LogOptions,
    flags: dict[str, str],
    needs_time: bool = False,
    needs_text: bool = False,
) -> LogFile:
    """Recognise an export, or find a table's columns. `flags` has each flagged topic's column."""
    data = _opened(part, given)
    of_topics = list(filter(None, [given.topic, *flags.values()]))
    if isinstance(data, Source) and (export := documents.json_format(data)):
        if of_topics:
            raise InputError(
                f"{data.name} is a {export} export, which has no column {of_topics[0]!r}. "
                f"Mark its {option('topics')} by keywords."
            )
        stated = export == documents.JETSTREAM and "created" in (given.time or "").lower()
        columns = Columns("source", "target", time="created" if stated else "time", text="text")
        return LogFile(part, given, columns, documents.FORMATS[export].id_style, export)

    sample = _sample(data, given, [*given.columns, *of_topics])
    try:
        export = _table_export(sample, given)
        if export:
            return _tabular_export(part, sample, given, flags, export)
        time = _find(sample, "time", given.time, needs_time)
        text = _find(sample, "text", given.text, needs_text)
        topic = given.topic and sample.column(given.topic)
        marks = tuple((name, sample.column(column)) for name, column in flags.items())
        taken = [time, needs_text and text, topic, *(column for _, column in marks)]
        ends = find_ends(sample, given, [name for name in taken if name], is_log=True)
    except InputError as error:
        if sample.name in str(error):
            raise
        raise InputError(f"In {sample.name}: {error}") from None
    if not (needs_text or (given.terms and (text not in ends.accounts))):
        text = None
    columns = Columns(**asdict(ends), time=time, text=text, topic=topic, flags=marks)
    sources = ends.reposts(sample.part(slice(_SAMPLE_ROWS))).frame[ends.source]
    return LogFile(part, given, columns, id_style(sources))


def _table_export(sample: Table, given: LinkOptions) -> str | None:
    """Name the export that a table is, unless the user asks for other links, such as replies."""
    export = tabular.table_format(sample.frame.columns)
    if export and sample.has(given.target):
        return export if name_key(given.target) == tabular.COLUMNS[export]["target"] else None
    return export


def _opened(part: LogPart, given: LinkOptions) -> Source | Table:
    return Source(part, given.encoding) if isinstance(part, Path) else part


def _sample(data: Source | Table, given: LinkOptions, names: list[str]) -> Table:
    """Read the first rows, with all of their columns."""
    if isinstance(data, Table):
        return data
    if data.format == "parquet":
        return next(columnar_tables(data, batch_rows=_SAMPLE_ROWS))
    return next(source_tables(data, LinkHeader(names), sheet=given.sheet))


def _tabular_export(
    part: LogPart, sample: Table, given: LogOptions, flags: dict[str, str], export: str
) -> LogFile:
    """Take the export's own ends and kinds, and any other column that the user names."""
    if sample.has(given.kind) and "retweet" not in str(given.kind).lower():
        raise InputError(
            f"{sample.name} is a {export} export, whose reposts are known by their own columns. "
            f"Leave out {option('kind')}, or name another {option('target')} for other links."
        )
    own = tabular.COLUMNS[export]
    ends = sample.column(own["source"]), sample.column(own["target"])
    check_pairing(sample, *ends, of_reposts=True)
    if not (given.source and given.target):
        check_overlap(sample, *ends)
    # An option may be meant for the log's other files, so a column that is not here is no fault.
    named = {role: getattr(given, role) for role in ("time", "text", "weight")}
    chosen = {r: n for r, n in named.items() if sample.has(n) and name_key(n) != own.get(r)}
    if given.topic:
        chosen["topic"] = given.topic
    extra = (*chosen.values(), *flags.values())
    for name in extra:
        sample.column(name)
    columns = Columns("source", "target", time="time", text="text")
    roles: dict[str, Any] = {role: f"extra {name}" for role, name in chosen.items()}
    marks = tuple((topic, f"extra {column}") for topic, column in flags.items())
    style = HANDLES if export == tabular.FOUR_CAT else NUMBERS
    return LogFile(part, given, replace(columns, flags=marks, **roles), style, export, extra)


def _find(sample: Table, role: str, given: str | None, needed: bool) -> str | None:
    """Return the column that the user named, or else the only one with a usual name."""
    if given is not None:
        return sample.column(given)
    pattern = _TIME_NAME if role == "time" else TEXT_NAME
    names = list(sample.frame.columns)
    found = [name for name in names if pattern.fullmatch(bare_name(name))]
    if role == "time" and not found:
        found = [name for name in names if sample.frame[name].dtype.kind == "M"]
    rivals = [n for n in names if role == "time" and _RIVAL_TIME.fullmatch(bare_name(n))]
    if role in found and not rivals:
        return role
    if not needed and len(found) > 1:  # A post's text holds its hashtags too.
        found = [name for name in found if "hashtag" not in name.lower()]
    if len(found) == 1 and set(rivals) <= set(found):
        return found[0]
    if not needed:
        return None
    use = "Periods need the time" if role == "time" else "Keywords need the text"
    choices = listing(map(repr, dict.fromkeys(found + rivals) or names), most=12)
    raise InputError(f"{use} of each event. Name its column with {option(role)}, from {choices}.")
