"""Graph files beside networkx's reading of them, and Matrix Market beside the matrix itself."""

import json
import random
from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from dissensus import InputError
from dissensus.io.links import read_links
from tests.io.writing import pairs, refusal, write

FORMATS = {
    "graphml": (nx.write_graphml, nx.read_graphml),
    "gexf": (nx.write_gexf, nx.read_gexf),
    "gml": (nx.write_gml, nx.read_gml),
    "json": (
        lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges="links"))),
        lambda path: nx.node_link_graph(json.loads(path.read_text()), edges="links"),
    ),
}
NAMES = ["007", "7", "NA", "a b", 'x"y', "<&>", "Åsa", "#tag", "[z]", "1" * 19]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("form", FORMATS)
def test_random_graphs_agree_with_networkx(tmp_path, form, seed):
    rng = random.Random(seed)
    graph = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph][seed % 4](about="weight")
    for name in NAMES:
        graph.add_node(name, side=rng.choice("LR"), seats=rng.randrange(9), lean=rng.random())
    graph.add_weighted_edges_from((*rng.sample(NAMES, 2), rng.uniform(1, 9)) for _ in range(30))
    save, load = FORMATS[form]
    save(graph, path := tmp_path / "graph")
    expected, links = load(path), read_links(path)

    ends = tuple if expected.is_directed() else sorted
    found = zip(map(ends, pairs(links)), links.weight, strict=True)
    assert sorted(found) == sorted((ends(e[:2]), e[2]) for e in expected.edges(data="weight"))
    assert links.directed == expected.is_directed()
    nodes = pd.DataFrame.from_dict(dict(expected.nodes(data=True)), orient="index")
    for name in ("side", "seats", "lean"):
        assert links.attributes[name].set_axis(links.ids).to_dict() == nodes[name].to_dict()


def test_graphml_by_hand_and_from_yed(tmp_path):
    text = """<?xml version="1.0"?><g:graphml xmlns:g="g" xmlns:y="y">
    <g:key id="d" for="node" yfiles.type="nodegraphics"/>
    <g:key id="w" attr.name="weight"><g:default>2</g:default></g:key><g:graph>
    <g:node id="n0"><g:data key="d"><y:Shape> <y:NodeLabel>ann</y:NodeLabel> </y:Shape></g:data>
    </g:node><g:node id="n1"><g:data key="d"><y:NodeLabel>bo</y:NodeLabel></g:data></g:node>
    <g:edge source="n1" target="n0"><g:data key="w">5</g:data></g:edge>
    <g:edge source="n0" target="n1"/><g:data key="w">9</g:data></g:graph></g:graphml>"""
    links = read_links(write(tmp_path, text))
    assert (pairs(links), links.weight.tolist()) == ([("bo", "ann"), ("ann", "bo")], [5, 2])


def test_d3_names_nodes_by_their_place(tmp_path):
    graph = {"nodes": [{"name": "ann"}, {"name": "bo"}], "links": [{"source": 1, "target": 0}]}
    assert pairs(read_links(write(tmp_path, json.dumps(graph)))) == [("bo", "ann")]
    graph["nodes"] = [{"id": "ann"}, {"id": "bo"}]
    assert "no ids for" in refusal(read_links, write(tmp_path, json.dumps(graph)))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("<graphml><graph><hyperedge/></graph></graphml>", "hyperedges"),
        ("<html><body/></html>", "only GraphML and GEXF"),
        ("graph [ node [ id 1 ] node [ id 1 ] edge [ source 1 target 1 ] ]", "no id of its own"),
        ("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "no ids for"),
        ('graph [ node [ id 1 label "a ] ]', "damaged"),
        ("graph [ ] graph [ ]", "one whole graph"),
        ('{"nodes": [{"id": 1}, {"id": 2}], "edges": [[1, 2]]}', "cannot be read"),
        (
            '{"nodes": [{"key": "1"}, {"key": "0"}], "edges": [{"source": "0", "target": "1"}]}',
            "id",
        ),
        ('// saved\n{"nodes": [{"id": 1}], "links": [{"source": 1, "target": 1}]}', "holds lists"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1,5\n", "no numbers"),
    ],
)
def test_refusals(tmp_path, text, said):
    assert said in refusal(read_links, write(tmp_path, text))


def test_whole_numbers_as_r_writes_them(tmp_path):
    text = "%%MatrixMarket matrix coordinate integer general\n% a, b\n2 2 1\n1 2 1e+05\n"
    assert read_links(write(tmp_path, text)).weight.tolist() == [100_000]


SYMMETRIC = np.array([[3, 1, 0, 2], [1, 0, 4, 0], [0, 4, 5, 0], [2, 0, 0, 1.0]])
MATRICES = [
    kind(m) for m in (SYMMETRIC, np.triu(SYMMETRIC)) for kind in (np.array, sparse.coo_array)
]


@pytest.mark.parametrize("matrix", MATRICES)
def test_matrix_market_keeps_every_entry_and_shows_a_cut(tmp_path, matrix):
    io.mmwrite(path := tmp_path / "links.mtx", matrix)
    links = read_links(path)
    found = sparse.coo_array((links.weight, (links.source, links.target)), shape=(4, 4))
    np.testing.assert_array_equal(found.toarray(), np.triu(SYMMETRIC))
    cut = "".join(path.read_text().splitlines(keepends=True)[:-1])
    assert "cut short" in refusal(read_links, write(tmp_path, cut))


@pytest.mark.parametrize("matrix", MATRICES)
def test_mangled_matrix_market_never_ends_the_process(tmp_path, matrix):
    io.mmwrite(path := tmp_path / "links.mtx", matrix)
    content, rng = path.read_bytes(), random.Random(0)
    for _ in range(60):
        at = rng.randrange(15, len(content))
        insert = rng.choice([b"", b"\0", b"\n", b"\r", b" ", b"%", b"-", b"e", b"9" * 9, b"\xff"])
        with suppress(InputError):
            links = read_links(write(tmp_path, content[:at] + insert + content[at + 1 :]))
            assert max(links.source.max(), links.target.max()) < len(links.ids)
