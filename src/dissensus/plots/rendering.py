"""A result's main figure, and all of its figures as files."""

import inspect
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dissensus.core.errors import InputError, listing
from dissensus.core.parallel import Runner
from dissensus.core.progress import report_progress
from dissensus.core.result import Result
from dissensus.plots.facets import Facets
from dissensus.plots.files import helper, to_files
from dissensus.plots.labels import label
from dissensus.plots.registry import Entry, NothingToDraw, entries
from dissensus.plots.style import MUTED, house_style, offscreen

_MIN_LEADING, _MAX_LEADING = 2, 4
_MIN_FOR_HELPER = 8  # Fewer figures are done before a second process has started.


@dataclass(frozen=True)
class Rendered:
    """A figure as files.

    Attributes:
        name: The files' name.
        title: Its heading in the report.
        caption: What it shows.
        size: Its width and height in inches.
        files: The files' contents, by extension.
        leads: Whether it is one of the few that the report shows unfolded.
    """

    name: str
    title: str
    caption: str
    size: tuple[float, float]
    files: dict[str, bytes]
    leads: bool = False


def main_figure(result: Result, ax: Axes | None = None, **options: Any) -> Figure:
    """Draw the figure that says most about a result. Every result has one.

    Args:
        result: Any result.
        ax: Where to draw. By default, on a new figure.
        options: Options such as `measure`. The first figure that takes them all is drawn.

    Examples:
        >>> import dissensus as ds
        >>> result = ds.cpc({"x": [0, 2, 8, 10], "party": list("aabb")}, "x", group="party")
        >>> figure = ds.plots.main_figure(result, measure="variance")
    """
    refusal = InputError(f"No figure of this result takes {listing(options)}.")
    for entry in entries(result):
        if options.keys() <= inspect.signature(entry.draw).parameters.keys():
            try:
                return entry.draw(result, ax, **(entry.options | options))
            except NothingToDraw as error:
                refusal = error
    if options:
        raise refusal
    return _explanation(result, ax)


def render_all(result: Result) -> list[Rendered]:
    """Return every figure that a result has: first those that lead, from the main one."""
    todo = entries(result)
    drawn = []
    two_cores = len(todo) >= _MIN_FOR_HELPER and Runner(result.workers).workers > 1
    with house_style(), offscreen(), helper(two_cores) as queue:
        for done, entry in enumerate(todo):
            report_progress("Drawing figures", done, len(todo))
            with suppress(NothingToDraw):
                figure = entry.draw(result, **entry.options)
                drawn.append((entry, figure, queue(figure)))

        leading = _leading([entry for entry, _, _ in drawn])
        rendered: list[Rendered] = []
        # The helper works from the front of the queue, and this process from the back.
        for done, (entry, figure, job) in enumerate(reversed(drawn), 1):
            files = None if job.cancel() else job.result()
            size = figure.get_figwidth(), figure.get_figheight()
            about = entry.name, entry.title, vars(figure)["caption"], size
            rendered.insert(0, Rendered(*about, files or to_files(figure), entry.name in leading))
            report_progress("Writing figures", done, len(drawn))
    return sorted(rendered, key=lambda figure: not figure.leads)


def _leading(drawn: list[Entry]) -> list[str]:
    """Name the main figure, and the first to answer each other question."""
    first: dict[str | None, str] = {}
    for entry in drawn:
        if entry.answers or not first:
            first.setdefault(entry.answers, entry.name)
    names = list(first.values())[:_MAX_LEADING]
    others = [entry.name for entry in drawn if entry.name not in names]
    return names + others[: max(0, _MIN_LEADING - len(names))]


def _explanation(result: Result, ax: Axes | None) -> Figure:
    """Stand in for a figure where nothing could be measured."""
    table = result.tables.get("summary", result.tables.get("estimates"))
    reasons = [] if table is None else list(table["reason"].dropna().unique()[:2])
    lines = ["Nothing to draw", *(label(reason, 5, lines=3) for reason in reasons)]
    with house_style():
        facets = Facets(ax, pd.DataFrame(index=[0]), height=1.6)
        facets.ax.text(0.5, 0.5, "\n".join(lines), ha="center", va="center", color=MUTED)
        facets.ax.set_axis_off()
    return facets.figure
