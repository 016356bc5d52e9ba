import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from dissensus.io.labels import read_node_elites, read_node_groups
from dissensus.io.links import read_links
from tests.io.writing import refusal, write


@pytest.fixture
def links():
    graph = nx.path_graph([3, 1, 2, 0])
    nx.set_node_attributes(graph, {3: "left", 1: "left", 2: "right"}, "Side")
    nx.set_node_attributes(graph, {3: False, 1: True}, "known")
    nx.set_node_attributes(graph, {3: "ann", 1: "bob", 2: "cy"}, "handle")
    return read_links(graph)


def given(folder, spec):
    return write(folder, spec) if isinstance(spec, str) and "\n" in spec else spec


@pytest.mark.parametrize(
    "spec",
    [
        "side",
        {"1": "left", 2.0: "right", 3: "left ", 0: None, 77: "absent"},
        pd.Series(["left", "right", "left"], index=[1, 2, 3]),
        pd.DataFrame({"party": ["left", "right", "left"], "user_id": [1, 2, 3], "age": 50}),
        "1,left\n2,right\n3,left\n",
        "77 left\n1 left\n2 right\n3 left\n3 left\n",
        "who;wing\n1;left\n2;right\n3;left\n0;\n",
        ",who,wing\n0,1,left\n1,2,right\n2,3,left\n",
        "bob,left\ncy,right\nann,left\n",
    ],
)
def test_groups(tmp_path, links, spec):
    groups = read_node_groups(given(tmp_path, spec), links)
    assert groups.categories.tolist() == ["left", "right"]
    assert groups.codes.tolist() == [0, 0, 1, -1]


@pytest.mark.parametrize(
    "spec",
    [
        "known",
        [1],
        {"1", "77"},
        np.array([1]),
        pd.Series([1, 77]).head(2),
        pd.Series([False, True]),
        {1: "elite", 2: "mass"},
        "1\n",
        "id\n1\n77\n",
        "1,elite\n2,mass\n",
        "id,group,elite\n1,a,TRUE\n2,a,FALSE\n3,b,\n",
    ],
)
def test_elites(tmp_path, links, spec):
    assert read_node_elites(given(tmp_path, spec), links).tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    ("read", "spec", "said"),
    [
        (read_node_groups, "sides", "Did you mean 'Side'"),
        (read_node_groups, {"x": "left"}, "No account"),
        (read_node_groups, {}, "no accounts"),
        (read_node_groups, {"left": [1, 2]}, "{id: label}"),
        (read_node_groups, ["a", "a", "b", "b"], "{id: label}"),
        (read_node_groups, "1,left\n1,right\n", "two different labels"),
        (read_node_groups, "id,a,b\n1,x,y\n", "Call that column 'group'"),
        (read_node_groups, "1\n2\n", "a group beside each id"),
        (read_node_groups, {1: "left", 2: "unknown"}, "'unknown'"),
        (read_node_elites, [0, 1, 0, 0], "{id: label}"),
        (read_node_elites, {1: "left"}, "not 'left'"),
    ],
)
def test_refusals(tmp_path, links, read, spec, said):
    assert said in refusal(read, given(tmp_path, spec), links)


def test_a_matrix_takes_labels_in_its_own_order():
    links = read_links(sparse.eye_array(3, k=1))
    assert read_node_groups(np.array([5, 5, 6]), links).tolist() == [5, 5, 6]
    assert read_node_elites([0, 0, 1], links).tolist() == [False, False, True]


def test_the_user_names_the_column_of_ids(tmp_path, links):
    path = write(tmp_path, "id,user_id,tunnus,party\n1,3,1,left\n2,1,2,right\n3,2,3,left\n")
    message = refusal(read_node_groups, path, links)
    assert "'id' and 'user_id' could each hold" in message and "(--node-id)" in message
    assert read_node_groups(path, links, "user_id").codes.tolist() == [0, 1, 0, -1]
    assert read_node_groups(path, links, "tunnus").codes.tolist() == [0, 0, 1, -1]
