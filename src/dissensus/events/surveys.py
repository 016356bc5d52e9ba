"""The first pass over a log's exports, after which each file knows what its events are."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError
from dissensus.core.parallel import Runner
from dissensus.events.exports import repeats
from dissensus.events.parts import LogFile

Match = Callable[[pd.Series], np.ndarray] | None


def survey_exports(
    files: list[LogFile], folder: Path, match: Match, runner: Runner
) -> tuple[list[LogFile], repeats.Posts | None]:
    """Parse the exports into a temporary `folder`. `match` gives the topics of posts' texts."""
    check_alike(files)
    files = [replace(f, cache=folder / str(n)) if f.export else f for n, f in enumerate(files)]
    surveys = runner.map(_survey, match, [f for f in files if f.export], "Parsing exports")
    if not surveys:
        return files, None
    kinds = iter(repeats.final_kinds(surveys))
    files = [replace(file, kinds=next(kinds)) if file.export else file for file in files]
    return files, repeats.join_posts(surveys)


def check_alike(files: list[LogFile]) -> None:
    """Refuse files that name accounts in two ways, as each way's would pass for a camp."""
    names = {file.id_style: file.part.name for file in files if file.id_style}
    if len(names) > 1:
        (first, one), (second, other), *_ = names.items()
        raise InputError(
            f"{one} knows accounts by their {first}, and {other} by their {second}, so no account "
            "could be in both. Study the two apart, or give each period its own events."
        )


def _survey(match: Match, file: LogFile) -> repeats.FirstPass:
    return repeats.survey((table.frame for table in file.tables()), match)
