"""The way in for one network: a platform's export, or anything that `io.links` reads."""

import re
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dissensus.core.errors import InputError
from dissensus.core.links import Links
from dissensus.core.parallel import Runner
from dissensus.events.exports import handle_column
from dissensus.events.exports.documents import json_format, text_head
from dissensus.events.files import find_parts
from dissensus.events.options import LogOptions
from dissensus.events.parts import LogFile, open_log
from dissensus.events.surveys import survey_exports
from dissensus.io.ids import encode_ids
from dissensus.io.link_options import LinkOptions
from dissensus.io.links import NoLinksError, read_links, usable_links
from dissensus.io.sources import Source, is_path
from dissensus.io.tables import join_tables


def read_network(data: Any, options: LinkOptions | None = None) -> Links:
    """Read a network, which must have links. An export, or a folder of them, gives its reposts."""
    given: dict[str, Any] = {
        each.name: getattr(options, each.name, None) for each in fields(LinkOptions)
    }
    if not is_path(data):
        return read_links(data, **given)
    as_log = LogOptions(**given, terms=False)
    if Path(data).expanduser().is_dir():
        files = [open_log(part, as_log, {}) for part in find_parts(data)]
        if not all(file.export for file in files):
            raise InputError(f"{data} is a folder, and not a platform's export. Name a file in it.")
        return _export_links(files, Path(data).name)
    source = Source(data, as_log.encoding)
    if _may_be_export(source, as_log.target) and (file := open_log(source, as_log, {})).export:
        return _export_links([file], source.name)
    return read_links(source, **given)


def _may_be_export(source: Source, target: str | None) -> bool:
    """Look for an export, unless the user asks for other links than reposts."""
    if target and not re.search("retweet|repost|reblog|referenced", target.lower()):
        return False
    head = text_head(source).lower()
    tabular = b"retweeted_user" in head and (b"referenced_tweets." in head or b"unix_time" in head)
    return tabular or json_format(source) is not None


def _export_links(files: list[LogFile], name: str) -> Links:
    batches = []
    handles: dict[str, str] = {}
    with TemporaryDirectory() as folder:
        for file in survey_exports(files, Path(folder), None, Runner(1))[0]:
            used = ["source", "target", *filter(None, [file.columns.weight])]
            for reposts, names in file.reposts():
                batches.append(replace(reposts, frame=reposts.frame[used]))
                handles |= names
    if not batches:
        raise NoLinksError(name, {})
    table = join_tables(batches)
    ids, (source, target) = encode_ids(table, "source", "target")
    weight = table.numbers(table.frame.columns[2]) if table.frame.shape[1] > 2 else None
    links = Links(ids, source, target, weight, handle_column(ids, handles), table.dropped)
    return usable_links(links, name)
