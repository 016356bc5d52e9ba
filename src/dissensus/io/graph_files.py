"""GraphML, GEXF, GML and node-link JSON, as a record for each node and each link.

networkx reads them too, but takes four times as long, as it builds a graph that is of no use here.
"""

import html
import json
import re
from typing import Any, NamedTuple
from xml.parsers import expat

from dissensus.core.errors import InputError
from dissensus.io.sources import Source

Record = dict[str, Any]

_GML_TOKEN = re.compile(
    r'#.*|([A-Za-z_][\w.-]*+)(?:\s++|(?=["\[]))("[^"]*"|\[|[^\s\[\]"]++)|(\S)', re.ASCII
)
_GML_ENTITY = re.compile(r"&#?\w+;")  # Without its semicolon, &sect is text.


class GraphRecords(NamedTuple):
    """A graph's nodes, each with its `id`, and its links, each with its `source` and `target`."""

    nodes: list[Record]
    edges: list[Record]
    directed: bool
    node_defaults: Record
    edge_defaults: Record


def read_records(file: Source) -> GraphRecords:
    """Read a graph file, keeping its own ids, the order of each link's ends, and any repeats."""
    with file.text() as stream:
        text = stream.read()
    if file.format == "xml":
        return _XmlGraph(text, file.name).graph()
    return _from_gml(text) if file.format == "gml" else _from_json(text)


def _from_json(text: str) -> GraphRecords:
    content = json.loads(text)
    nodes = list(map(dict, content["nodes"]))
    edges = list(map(dict, content["links" if "links" in content else "edges"]))
    if all(isinstance(edge.get("source"), int) for edge in edges):  # D3 knows nodes by place.
        nodes = [{"id": place} | node for place, node in enumerate(nodes)]
    return GraphRecords(nodes, edges, bool(content.get("directed", True)), {}, {})


def _from_gml(text: str) -> GraphRecords:
    found: dict[str, list[Record]] = {"graph": [], "node": [], "edge": []}
    unclosed: list[Record] = [{}]
    for key, value, other in map(re.Match.groups, _GML_TOKEN.finditer(text)):
        if value == "[":
            unclosed.append({})
            if len(unclosed) <= 3:  # Deeper lists are attributes, whatever they are called.
                found.get(key, []).append(unclosed[-1])
        elif key:
            if "&" in value:
                value = _GML_ENTITY.sub(lambda match: html.unescape(match[0]), value)
            unclosed[-1][key] = value.strip('"')
        elif other == "]" and len(unclosed) > 1:
            unclosed.pop()
        elif other:
            raise ValueError("a name has no value, or a bracket no partner")
    if len(unclosed) > 1 or len(found["graph"]) != 1:
        raise ValueError("it does not hold exactly one whole graph")
    directed = found["graph"][0].get("directed") == "1"
    return GraphRecords(found["node"], found["edge"], directed, {}, {})


class _XmlGraph:
    """GraphML or GEXF, in any version and namespace, read without building a tree."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.records: dict[str, list[Record]] = {"node": [], "edge": []}
        self.defaults: dict[str, Record] = {"node": {}, "edge": {}}
        self.titles: dict[tuple[str, str], str] = {}
        self.directions: list[str | None] = []
        # What is being read or declared: a node or an edge, one of its attributes, and its text.
        self.kind, self.key = "", ""
        self.text: list[str] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self.text.append
        parser.EntityDeclHandler = self._refuse
        parser.Parse(text.lstrip(), True)

    def graph(self) -> GraphRecords:
        if len(self.directions) != 1:
            self._refuse()
        nodes, edges = self.records.values()
        stated = (e.get("type") == "directed" or e.get("directed") == "true" for e in edges)
        directed = self.directions[0] == "directed" or any(stated)
        return GraphRecords(nodes, edges, directed, self.defaults["node"], self.defaults["edge"])

    def _start(self, tag: str, fields: Record) -> None:
        tag = tag.rpartition(":")[2]
        if tag in self.records:
            self.kind = tag
            self.records[tag].append(fields)
        elif tag in ("data", "default"):
            self.key = fields.get("key", self.key)
            self.text.clear()
        elif tag == "attvalue":
            self._set(fields.get("for") or fields["id"], fields.get("value"))
        elif tag == "attributes":
            self.kind = fields.get("class", "")
        elif tag in ("key", "attribute"):
            self.kind = fields.get("for", "all") if tag == "key" else self.kind
            self.key = fields["id"]
            is_label = fields.get("yfiles.type") == "nodegraphics"  # Its only text is yEd's label.
            title = "label" if is_label else fields.get("attr.name") or fields.get("title")
            self.titles |= {(kind, self.key): title or self.key for kind in self._kinds()}
        elif tag == "graph":
            self.kind = ""
            self.directions.append(fields.get("edgedefault") or fields.get("defaultedgetype"))
        elif tag == "hyperedge":
            self._refuse()

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "data":
            self._set(self.key, "".join(self.text).strip())
        elif tag == "default":
            for kind in self._kinds():
                self.defaults[kind][self.titles[kind, self.key]] = "".join(self.text).strip()
        elif tag in self.records:
            self.kind = ""
            self.text.clear()

    def _kinds(self) -> list[str]:
        return [kind for kind in self.records if self.kind in (kind, "all")]

    def _set(self, key: str, value: str | None) -> None:
        if records := self.records.get(self.kind):  # The graph has attributes of its own too.
            records[-1].setdefault(self.titles.get((self.kind, key), key), value)

    def _refuse(self, *_: object) -> None:
        raise InputError(
            "Of XML, only GraphML and GEXF are read, without entities, hyperedges or several "
            f"graphs in a file. {self.name} is not such a file."
        )
