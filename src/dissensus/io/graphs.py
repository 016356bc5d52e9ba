"""Links from a networkx graph, or from a graph file."""

import re
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, option, unknown
from dissensus.core.links import Links
from dissensus.io.graph_files import Record, read_records
from dissensus.io.headers import bare_name
from dissensus.io.ids import as_text, encode_ids
from dissensus.io.link_headers import WEIGHT_NAME
from dissensus.io.link_options import NO_COLUMN, LinkOptions
from dissensus.io.matrices import matrix_market_links
from dissensus.io.names import name_key
from dissensus.io.sources import Source, parsing
from dissensus.io.table import Table

# The attribute that keeps a file's own number for a node, where its name is the account.
SERIAL_ID = "serial id"
_NODE_LINK = re.compile(r'\s*\{(?:[^\[]|\[\s*\])*?"(nodes|links|edges)"\s*:\s*\[\s*\{')
# igraph writes a missing attribute as its language prints it.
_NO_VALUE = ["", "None", "nan", "NaN"]


def graph_format(file: Source) -> str | None:
    """Name a file's format, if it is one for graphs."""
    if file.format == "json":
        with file.text() as stream:
            return "node-link" if _NODE_LINK.match(stream.read(10_000)) else None
    return file.format if file.format in ("xml", "gml", "matrix market") else None


def graph_file_links(file: Source, given: LinkOptions) -> Links:
    """Read GraphML, GEXF, GML, node-link JSON or Matrix Market."""
    if given.source or given.target:
        raise InputError(f"{file.name} has no columns to name as {option('source')} or target.")
    with parsing(file.name, "a graph"):
        if file.format == "matrix market":
            return matrix_market_links(file)
        nodes, edges, directed, node_defaults, edge_defaults = read_records(file)
    # The nodes come first, so each keeps its place.
    mentions = [node.get("id") for node in nodes]
    mentions += [edge.get(end) for end in ("source", "target") for edge in edges]
    places, own_ids = pd.factorize(as_text(pd.Series(mentions, dtype=object)))
    declared, source, target = np.split(
        places.astype(np.int32), [len(nodes), len(nodes) + len(edges)]
    )
    if len(own_ids) > len(nodes) and file.format != "xml":  # Only XML may leave nodes undeclared.
        raise InputError(f"The links of {file.name} name nodes that it has no ids for.")
    nodes = [node_defaults | node for node in nodes + [{}] * (len(own_ids) - len(nodes))]
    about = pd.DataFrame(nodes, dtype=object).drop(columns="id", errors="ignore")
    about = about.apply(as_text).replace(_NO_VALUE, None)
    names, more = _accounts(pd.Series(own_ids), about)
    ids, (order,) = encode_ids(Table(names.to_frame("id"), f"the nodes of {file.name}"), "id")
    if len(ids) < len(nodes) or (declared != np.arange(len(declared))).any():
        raise InputError(f"A node of {file.name} is listed twice, or has no id of its own.")
    cells = Table(about, rows=about.index)
    attributes = pd.DataFrame({name: cells.typed(name) for name in about} | more)
    weight = _weights(edges, given.weight, edge_defaults)
    return Links(
        ids[order], source, target, weight, None if attributes.empty else attributes, {}, directed
    )


def networkx_links(graph: Any, weight: str | None) -> Links:
    """Take every link of a networkx graph, and its nodes' attributes."""
    nodes = list(graph.nodes)
    ids = pd.Index(nodes, dtype=object, tupleize_cols=False)
    if ids.infer_objects().dtype.kind != "f":
        ids = ids.infer_objects()
    repeated = ids.astype("str").duplicated()
    if repeated.any():
        raise InputError(
            f"Two nodes of the graph are both written {str(ids[repeated][0])!r}, and ids are "
            "matched as text. Relabel one, or merge them."
        )
    place = {node: number for number, node in enumerate(nodes)}
    edges = list(graph.edges(data=True))
    source, target = (np.array([place[edge[end]] for edge in edges], np.int32) for end in (0, 1))
    about = pd.DataFrame([found for _, found in graph.nodes(data=True)], dtype=object)
    weights = _weights([edge[2] for edge in edges], weight, graph.graph.get("edge_default", {}))
    attributes = about if about.shape[1] else None
    return Links(ids, source, target, weights, attributes, directed=graph.is_directed())


def _weights(edges: list[Record], given: str | None, defaults: Record) -> np.ndarray | None:
    keys = sorted(set(defaults).union(*edges), key=str)
    if given is None or given == NO_COLUMN:
        found = [key for key in keys if WEIGHT_NAME.fullmatch(bare_name(str(key)))]
    else:
        found = [key for key in keys if name_key(key) == name_key(given)]
        if not found:
            raise unknown("attribute of links called", given, keys)
    if not found or given == NO_COLUMN:
        return None
    cells = pd.Series([edge.get(found[0], defaults.get(found[0])) for edge in edges])
    return Table(cells.to_frame("weight"), "the graph's links").numbers("weight")


def _accounts(ids: pd.Series, about: pd.DataFrame) -> tuple[pd.Series, dict[str, pd.Series]]:
    """Return the accounts, which are names if the ids only number them, and their aliases."""
    for key in ("name", "label", "Name", "Label"):
        if key not in about:
            continue
        names = about[key].str.strip().str.normalize("NFC")
        if names.nunique() <= 0.8 * len(names) or names.equals(ids):
            continue  # A class of nodes, or no news.
        if not ids.str.fullmatch(r"n?(0|[1-9]\d{0,6})").all():
            return ids, {"handle": about.get("handle", names)}
        unclear = names.isna() | names.duplicated(keep=False)
        names = names.mask(unclear, names.fillna("node") + " (" + ids + ")")
        return names, {SERIAL_ID: ids}
    return ids, {}
