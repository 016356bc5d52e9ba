"""Which files make up a log: one, a folder, a pattern, or a list of these."""

import glob
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from dissensus.core.errors import InputError
from dissensus.events.exports.documents import includes_file
from dissensus.io.frames import memory_table
from dissensus.io.marks import is_other_event
from dissensus.io.sources import Source, is_path
from dissensus.io.table import Table

# A file by its path, a pipe's content, or a table in memory.
LogPart = Path | Source | Table

COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_NOT_LOGS = {".toml", ".md", ".html", ".pdf", ".png", ".svg", ".py", ".r", ".ipynb", ".sh", ".log"}
_NOT_LOGS |= {".docx", ".yaml", ".yml", ".ini", ".db", ".crc", ".lock", ".tmp", ".bak", ".gexf"}
_NOT_LOG_NAMES = ("readme", "license", "licence", "_success", "_metadata", "_common_metadata")


def find_parts(
    events: Any, others: Collection[Path] = (), encoding: str | None = None
) -> list[LogPart]:
    """List a log's parts, each once. A folder or a pattern never takes in the `others`."""
    several = isinstance(events, list | tuple) and not any(isinstance(e, dict) for e in events)
    parts: dict[Any, LogPart] = {}
    for item in events if several else [events]:
        if not is_path(item):
            parts[len(parts)] = item if isinstance(item, Table) else memory_table(item)
            continue
        path = Path(item).expanduser()
        if path.is_file():
            parts[path.resolve()] = path.absolute()
        elif os.fspath(item) == "-" or (path.exists() and not path.is_dir()):
            parts[path] = Source(item, encoding)
        else:
            files = _files(path, others)
            # A shell's logs/* lists the folder of saved results beside the logs.
            if not files and not (several and len(events) > 1 and path.is_dir()):
                raise InputError(f"There are no files of events in {path}.")
            parts |= {file.resolve(): file.absolute() for file in files}
    if not parts:
        raise InputError("There are no files of events in that list.")
    return list(parts.values())


def _files(path: Path, others: Collection[Path]) -> list[Path]:
    # The folders that exist are meant as they are, whatever brackets their names have.
    root = next(folder for folder in (path, *path.parents) if folder.is_dir())
    found = [root]
    if root != path:
        pattern = path.relative_to(root)
        if not any(mark in str(pattern) for mark in "*?["):
            raise InputError(f"There is no file or folder {path}.")
        found = [root / name for name in glob.iglob(str(pattern), root_dir=root, recursive=True)]  # noqa: PTH207
    files = {file for item in found for file in ([item] if item.is_file() else item.rglob("*"))}
    logs = sorted(f for f in files if _is_log(f, root) and f.resolve() not in others)
    unpacked = {log.with_suffix("") for log in logs if log.suffix.lower() in COMPRESSED}
    if twice := unpacked.intersection(logs):
        raise InputError(f"{min(twice).name} is in {path} twice, once compressed. Leave one out.")
    # Spark and Arrow move a column into the names of folders, where no reader would see it.
    for folder in sorted({name for file in logs for name in file.relative_to(root).parts[:-1]}):
        column, _, value = folder.partition("=")
        if is_other_event(column, value):
            raise InputError(f"{path} has other events in {folder}. Name the reposts' folder.")
    return logs


def _is_log(file: Path, root: Path) -> bool:
    # academictwitteR keeps its query, and each page's originals and authors, beside the pages.
    page = file.with_name(file.name.replace("users", "data"))
    if file.name == "query" or includes_file(page) == file:
        return False
    inside = file.relative_to(root)
    if any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in inside.parts):
        return False
    if file.suffix.lower() in _NOT_LOGS or file.stem.lower() in _NOT_LOG_NAMES:
        return False
    return file.is_file() and file.stat().st_size > 0 and not _is_saved_result(file)


def _is_saved_result(file: Path) -> bool:
    """Know what an earlier run saved, even in the very folder that holds the log."""
    for folder in file.parents[:2]:
        if (folder / "results.json").is_file() and (folder / "data").is_dir():
            table = (folder / "data" / f"{file.stem}.parquet").is_file() and file.suffix == ".csv"
            own = file.parent != folder and file.parent.name in ("data", "figures")
            if own or table or file == folder / "results.json":
                return True
    return False
