"""Reading a simulated file of each format that version 0.1.0 read too, beside that version."""

import gzip
import tempfile
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyreadstat
from scipy import io, sparse

from benchmarks.common import Row, within
from benchmarks.release import now_and_before

# Each run is a new process, so the time includes the import of a format's library.
SCRIPT = """
import sys, time, importlib.util, pandas, dissensus as ds
package = "io" if importlib.util.find_spec("dissensus.io") else "readers"
links = importlib.import_module(f"dissensus.{package}.links")
readers = {"table": ds.read, "links": links.read_links}
start = time.perf_counter()
readers[sys.argv[1]](sys.argv[2])
print(time.perf_counter() - start)
"""
# No slower, with a tenth allowed for noise.
LIMIT = 1.1


def survey(n_rows: int) -> pd.DataFrame:
    """Draw a party, a weight and eighteen answers."""
    rng = np.random.default_rng(0)
    answers = pd.DataFrame(rng.integers(11, size=(n_rows, 18))).add_prefix("q")
    parties = rng.choice(["Left", "Centre", "Right"], n_rows)
    return answers.assign(party=parties, weight=rng.uniform(0.5, 2, n_rows).round(4))


def links(n_links: int) -> pd.DataFrame:
    """Draw weighted links, ten to an account."""
    rng = np.random.default_rng(0)
    ends = rng.integers(n_links // 10, size=(n_links, 2))
    return pd.DataFrame(ends, columns=["source", "target"]).assign(weight=1 + ends[:, 0] % 3)


def graph(frame: pd.DataFrame) -> nx.DiGraph:
    made = nx.from_pandas_edgelist(frame, edge_attr="weight", create_using=nx.DiGraph)
    nx.set_node_attributes(made, {node: "LR"[node % 2] for node in made}, "side")
    return made


def with_comments(frame: pd.DataFrame, path: Path) -> None:
    lines = frame.to_csv(index=False).splitlines()
    lines[1::1000] = [f"# Another wave\n{line}" for line in lines[1::1000]]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def matrix(frame: pd.DataFrame) -> sparse.coo_array:
    size = len(frame) // 10
    return sparse.coo_array((frame.weight, (frame.source, frame.target)), shape=(size, size))


def matrix_market(frame: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as stream:
        io.mmwrite(stream, matrix(frame))


Writer = Callable[[pd.DataFrame, Path], object]
TABLES: dict[str, tuple[int, Writer]] = {
    "CSV": (500_000, lambda f, p: f.to_csv(p, index=False)),
    "CSV with decimal commas": (500_000, lambda f, p: f.to_csv(p, sep=";", decimal=",")),
    "CSV with comments": (100_000, with_comments),
    "gzipped CSV": (200_000, lambda f, p: p.write_bytes(gzip.compress(f.to_csv().encode(), 1))),
    "JSON Lines": (100_000, lambda f, p: f.to_json(p, orient="records", lines=True)),
    "Parquet": (2_000_000, lambda f, p: f.to_parquet(p)),
    "Excel": (20_000, lambda f, p: f.to_excel(p, index=False, engine="openpyxl")),
    "Stata": (200_000, lambda f, p: f.to_stata(p, write_index=False)),
    "SPSS": (200_000, pyreadstat.write_sav),
}
NETWORKS: dict[str, tuple[int, Writer]] = {
    "CSV": (3_000_000, lambda f, p: f.to_csv(p, index=False)),
    "a list parted by spaces": (3_000_000, lambda f, p: f.to_csv(p, sep=" ", index=False)),
    "GraphML": (200_000, lambda f, p: nx.write_graphml(graph(f), p)),
    "GEXF": (200_000, lambda f, p: nx.write_gexf(graph(f), p)),
    "GML": (200_000, lambda f, p: nx.write_gml(graph(f), p)),
    "Matrix Market": (3_000_000, matrix_market),
    "an adjacency table": (10_000, lambda f, p: pd.DataFrame(matrix(f).toarray()).to_csv(p)),
}


def measure(data: Path) -> list[Row]:
    """Time simulated files; the real data is too small to need it."""
    rows = []
    kinds = [("table", "rows of 20 columns", survey, TABLES), ("links", "links", links, NETWORKS)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data")
        for reader, unit, draw, formats in kinds:
            for name, (size, write) in formats.items():
                write(draw(size), path)
                times = now_and_before(SCRIPT, reader, path, repeats=3)
                rows.append(within(f"{size:,} {unit}, from {name}", *times, "0.1.0", LIMIT))
    return rows
