"""Exports in JSON: one document a line as a collector writes them, or one in the whole file."""

import io
import json
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pandas as pd
import pyarrow as pa

from dissensus.core.errors import InputError, option
from dissensus.events.exports import bluesky, mastodon, twitter
from dissensus.events.exports.records import CUT, FIELDS, MALFORMED, Event
from dissensus.io.pairing import ADDRESSES, DIDS, NUMBERS
from dissensus.io.sources import UNICODE, Source, parsing
from dissensus.io.table import Table


class _Layout(NamedTuple):
    fits: Callable[[dict[str, Any]], bool]
    shape: Any
    read: Callable[[Any], list[Event]]
    id_style: str = NUMBERS


JETSTREAM = "Bluesky Jetstream"
FORMATS = {
    "Zeeschuimer": _Layout(twitter.is_captured, twitter.Captured, twitter.read_captured),
    "X API v2": _Layout(twitter.is_v2, twitter.Tweet, twitter.read_tweets),
    "Twitter v1.1": _Layout(twitter.is_v1, twitter.Tweet, twitter.read_tweets),
    JETSTREAM: _Layout(bluesky.is_jetstream, bluesky.Message, bluesky.read_jetstream, DIDS),
    "Bluesky feed": _Layout(bluesky.is_feed, bluesky.FeedItem, bluesky.read_feed, DIDS),
    "Mastodon": _Layout(mastodon.is_status, mastodon.Status, mastodon.read_status, ADDRESSES),
}
BATCH_EVENTS = 100_000
_AT_ONCE = 500  # Events that are turned into columns while they are still in the processor's cache.
_DOCUMENTS_SAMPLED = 1000
_JSON_START = re.compile(rb'(?m)^[\xef\xbb\xbf\xff\xfe\s\[]{0,99}\{\s*"')
_BINARY = (b"PAR1", b"ARROW1", b"PK\x03\x04")
_decode_leniently = json.JSONDecoder(strict=False).raw_decode


def json_format(source: Source) -> str | None:
    """Name the export that the file's first documents belong to, even if a line is broken."""
    if includes_file(source.path):
        return "X API v2"
    if not _JSON_START.search(text_head(source)):
        return None
    with closing(_lines(source)) as lines:
        documents = (found for line in lines for found in _documents(line, lines, source.name))
        for document in filter(None, islice(documents, _DOCUMENTS_SAMPLED)):
            for name, layout in FORMATS.items():
                if layout.fits(document):
                    return name
    return None


def text_head(source: Source) -> bytes:
    """Return the start of a text file, in which ASCII looks the same in UTF-8 and UTF-16."""
    head = b""
    with source.binary() as stream, suppress(EOFError):  # A collector may never have closed it.
        for _ in range(256):
            head += stream.read(256)
    return b"" if head.startswith(_BINARY) else head.replace(b"\0", b"")


def includes_file(path: Path) -> Path | None:
    """Return the file in which academictwitteR keeps the `includes` of a page of posts."""
    if not re.fullmatch(r"data_\d*\.json", path.name):
        return None
    other = path.with_name(path.name.replace("data", "users"))
    return other if other.is_file() else None


def json_batches(source: Source, kind: str) -> Iterator[Table]:
    """Read an export as tables with the columns in `FIELDS`."""
    pieces: list[pa.Table] = []
    start = count = 0
    for events in _events(source, FORMATS[kind]):
        pieces.append(_as_columns(events))
        count += len(events)
        if count >= BATCH_EVENTS:
            yield _as_table(pieces, start, source.name)
            pieces, start, count = [], start + count, 0
    if pieces:
        yield _as_table(pieces, start, source.name)


def _events(source: Source, layout: _Layout) -> Iterator[list[Event]]:
    if other := includes_file(source.path):
        with parsing(f"{source.name} with {other.name}", "a page of academictwitteR"):
            page = b'{"data": %b, "includes": %b}' % (source.path.read_bytes(), other.read_bytes())
            yield layout.read(_convert(json.loads(page), layout.shape))
        return
    decode, read = msgspec.json.Decoder(layout.shape).decode, layout.read
    events: list[Event] = []
    lines = _lines(source)
    for line in lines:
        try:
            events += read(decode(line))
        except (ValueError, RecursionError, msgspec.DecodeError):
            # An array, an indented object, a line cut short, or half an emoji.
            for document in _documents(line, lines, source.name):
                try:
                    events += (
                        [(CUT,)] if document is None else read(_convert(document, layout.shape))
                    )
                except (RecursionError, msgspec.DecodeError):
                    events.append((MALFORMED,))
        if len(events) >= _AT_ONCE:
            yield events
            events = []
    yield events


def _convert(document: dict[str, Any], shape: Any) -> Any:
    text = json.dumps(document, ensure_ascii=False)
    return msgspec.json.decode(text.encode(errors="replace"), type=shape)


def _as_columns(events: list[Event]) -> pa.Table:
    kinds, *columns = zip_longest(*events) if events else [()]
    arrays = [pa.array(kinds, pa.int8())]
    for cells in columns:
        try:
            arrays.append(pa.array(cells, pa.large_string()))
        except pa.ArrowTypeError:  # Ids or times as numbers.
            texts = [str(cell) if type(cell) in (int, str) else None for cell in cells]
            arrays.append(pa.array(texts, pa.large_string()))
    arrays += [pa.nulls(len(events), pa.large_string())] * (len(FIELDS) - len(arrays))
    return pa.table(arrays, names=FIELDS)


def _as_table(pieces: list[pa.Table], start: int, name: str) -> Table:
    frame = pa.concat_tables(pieces).combine_chunks().to_pandas()
    return Table(frame.set_axis(pd.RangeIndex(start + 1, start + 1 + len(frame))), name)


def _lines(source: Source) -> Generator[bytes, None, None]:
    """Yield the lines in UTF-8. One may be cut inside a character, so they are not yet checked."""
    with source.binary() as raw:
        encoding = source.encoding_of(raw.read(4), UNICODE)  # Enough for any byte-order mark.
    with source.binary() as raw:
        try:
            if encoding == "utf-8-sig":
                yield from raw
            else:
                yield from map(str.encode, io.TextIOWrapper(raw, encoding))
        except EOFError:  # A compressed file that was never closed.
            yield b"{"


def _documents(line: bytes, lines: Iterator[bytes], name: str) -> Iterator[dict[str, Any] | None]:
    """Yield the objects that begin on a line, and None where they break off."""
    if line.strip(b"\xef\xbb\xbf \t\r\n") in (b"{", b"[{"):
        line = _indented_objects(line, lines)
    text, place = line.decode(errors="surrogateescape"), 0
    while True:
        while place < len(text) and text[place] in "[], \t\r\n\ufeff\0":
            place += 1
        if place == len(text):
            return
        try:
            value, end = _decode_leniently(text, place)
            text[place:end].encode()
        except UnicodeEncodeError:
            raise InputError(
                f"Part of {name} is not UTF-8 text. Pass its encoding, such as "
                f"{option('encoding', 'cp1252')}."
            ) from None
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            yield None
            return
        yield value
        place = end


def _indented_objects(opening: bytes, rest: Iterator[bytes]) -> bytes:
    """Read on to the line that closes an object, which is indented no more than its opening."""
    indent = opening[: len(opening) - len(opening.lstrip())]
    lines = [opening]
    for line in rest:
        if len(lines) == 1 and line.startswith(indent + b"{"):
            return line + b"{"  # The opening was all that a collector wrote of its line.
        lines.append(line)
        if line.startswith(indent + b"}") and not line.rstrip().endswith(b"{"):
            break
    return b"".join(lines)
