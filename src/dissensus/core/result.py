"""The result that every measure returns: named tables, with what made them."""

import json
import os
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from dissensus.core import display, plain
from dissensus.core.schema import schemas_of
from dissensus.core.version import __version__

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The layout of `to_json`. The saved folder has a format of its own.
JSON_FORMAT = 1


@dataclass(repr=False, eq=False)
class Result:
    """A set of named tables. Each is also an attribute, as in `result.estimates`.

    Attributes:
        kind: The function that made it, such as "cpc" or "network".
        tables: The DataFrames, by name.
        settings: The options as they were used, the seed included.
        findings: What the tables say first, in a few sentences.
        notes: Cautions about the input or the method.
        shown: The columns of each table that a terminal or notebook shows at first.
        details: What figures and exports need beyond the tables, such as a network's links.
        version: The version of dissensus that made it.
        further_findings: What else the tables say, which only the report shows.
        workers: The threads that made it, which also limit the drawing in a save. It is not saved.

    Examples:
        >>> import dissensus as ds
        >>> result = ds.cpc({"x": [0, 2, 8, 10], "party": list("aabb")}, "x", group="party")
        >>> print(result.estimates.set_index("measure").estimate["cpc"].round(3))
        0.941
    """

    kind: str
    tables: dict[str, pd.DataFrame]
    settings: dict[str, Any]
    findings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    shown: dict[str, list[str]] = field(default_factory=dict)
    details: dict[str, pd.DataFrame] = field(default_factory=dict)
    version: str = __version__
    further_findings: list[str] = field(default_factory=list)
    workers: int | None = None

    def __post_init__(self) -> None:
        self.settings = plain.value(self.settings)  # So that they equal their saved copy.

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables: dict[str, pd.DataFrame] = self.__dict__.get("tables", {})
        if name not in tables:
            raise AttributeError(f"This result has no {name!r}. Its tables: {', '.join(tables)}.")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return display.as_text(self, self.notes)

    def _repr_html_(self) -> str:
        return display.as_html(self)

    @property
    def seed(self) -> int | None:
        """The seed that repeats this result."""
        return self.settings.get("seed")

    def to_json(self) -> str:
        """Return the settings and tables as JSON, as `--json` prints them."""
        schemas = schemas_of(self.kind)
        tables = {
            name: plain.rows(table, schemas[name].with_role("id") if name in schemas else ["node"])
            for name, table in self.tables.items()
        }
        return json.dumps({"format": JSON_FORMAT, "settings": self.settings, "tables": tables})

    def to_networkx(self, network: str | None = None) -> "nx.Graph":
        """Return the analysed graph, with each account's group and tier as attributes.

        Args:
            network: Which network, where the result has several.
        """
        return _above("storage.graphs").to_networkx(self, network)

    def to_gexf(self, path: str | os.PathLike[str], network: str | None = None) -> None:
        """Write the graph of `to_networkx` as a file that Gephi opens."""
        _above("storage.graphs").write_gexf(self, path, network)

    def plot(self, ax: "Axes | None" = None, **options: Any) -> "Figure":
        """Draw the main figure. `dissensus.plots` has the others.

        Args:
            ax: Where to draw. By default, on a new figure.
            **options: The figure's own options, such as `measure="reiljan"`.
        """
        figure: Figure = _above("plots").main_figure(self, ax=ax, **options)
        return figure

    def save(
        self,
        folder: str | os.PathLike[str],
        *,
        pseudonymize: bool | str = False,
        rows: bool = False,
    ) -> Path:
        """Write the tables, figures and report to a folder that `dissensus.load` reopens.

        Args:
            folder: Where to save. Earlier results there are replaced; other files are kept.
            pseudonymize: Replace ids in everything written: True, or a secret key as text.
            rows: Also keep what describes single respondents. Most survey licences forbid
                sharing that, so by default only aggregates are written.
        """
        saved: Path = _above("storage.saving").save(self, folder, pseudonymize, rows)
        return saved


def _above(module: str) -> Any:
    """Reach a higher layer. Nothing else in the package imports upward."""
    return import_module(f"dissensus.{module}")
