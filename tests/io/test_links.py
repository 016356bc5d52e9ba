import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from dissensus.events.networks import read_network
from dissensus.io.links import NoLinksError, read_links
from tests.io.writing import pairs, refusal, write

TRIANGLE = [("a", "b"), ("b", "c"), ("c", "a")]
BODY = "a,b\nb,c\nc,a\n"


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "a b\nb\tc\n  c   a \n",
        "a, b\n b,c\nc ,a\n",
        "% konect\n# FromNodeId\tToNodeId\na\tb\nb\tc\nc\ta\n",
        "a b {}\nb c {'colour': 'red', 'weight': 2}\nc a {}\n",
        "a b\nb c 2\nc a\n",
        "a b 1,5\nb c 2,5\nc a 1,5\n",
        "a;b;1,5\nb;c;2,5\nc;a;1,5\n",
        "a,b,retweet\nb,c,retweet\nc,a,retweet\n",
        "Links of the climate debate\nsource target\na b\nb c\nc a\n",
        "user1,user2\n" + BODY,
        "who,whom,weight\na,b,1\nb,c,1\nc,a,2\n",
        "Target,Source\nb,a\nc,b\na,c\n",
        "retweeted_user,user_id\nb,a\nc,b\na,c\n",
        ",0,1\n0,a,b\n1,b,c\n2,c,a\n",
        ",who,whom\n0,a,b\n1,b,c\n2,c,a\n",
        '"","from","to"\n"1","a","b"\n"2","b","c"\n"3","c","a"\n',
        "Accounts,,Values\nsource,target,weight\na,b,1\nb,c,1\nc,a,2\n",
    ],
)
def test_ways_of_saving_one_network(tmp_path, text):
    links = read_links(write(tmp_path, text))
    assert (pairs(links), links.dropped) == (TRIANGLE, {})


def test_a_path_with_weights_is_not_taken_for_row_numbers(tmp_path):
    nx.write_edgelist(nx.path_graph(9), path := tmp_path / "path")
    assert pairs(read_links(path)) == [(str(n), str(n + 1)) for n in range(8)]


def test_a_title_over_pairs_of_numbers_is_no_column_name(tmp_path):
    assert pairs(read_links(write(tmp_path, "Links\n1,5\n2,5\n"))) == [("1", "5"), ("2", "5")]


def test_a_title_of_two_words_over_a_header_of_two(tmp_path):
    links = read_links(write(tmp_path, "Our data\nuser1 user2\n" + BODY.replace(",", " ")))
    assert (pairs(links), links.dropped) == (TRIANGLE, {"row above the table": 1})


def test_a_usual_header_is_no_title_over_its_units(tmp_path):
    body = "".join(f"u{n % 3},u{n % 4},2\n" for n in range(12))
    links = read_links(write(tmp_path, "who,whom,weight\nname,other name,integer\n" + body))
    assert (links.weight.tolist(), links.dropped) == ([2] * 12, {"second header row": 1})


def test_an_unknown_first_row(tmp_path):
    assert pairs(read_links(write(tmp_path, "left,right\n1,2\n"))) == [("1", "2")]
    assert pairs(read_links(write(tmp_path, "x,y\n" + BODY))) == [("x", "y"), *TRIANGLE]
    assert pairs(read_links(write(tmp_path, "x,y\n" + BODY), source="y", target="x"))[0] == (
        "b",
        "a",
    )


def test_columns_without_names_go_by_number(tmp_path):
    path = write(tmp_path, "2020-01-01,a,b\n2020-01-02,b,c\n2020-01-03,c,a\n")
    assert "--source" in refusal(read_links, path)
    assert pairs(read_links(path, source="2", target="column_3")) == TRIANGLE


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("from,sender,to\na,b,c\n", "'from' and 'sender' could each be the source"),
        ("user_id,source,retweeted_id\n1,iPhone,2\n", "could each be the source"),
        ("x,y,z\n1,2,3\n", "--source"),
        ("target,weight\na,1\nb,2\n", "--source"),
        ("party,position\na,1.5\nb,2.5\n", "--source"),
        ("a\nb\n", "only one column"),
        ("0 1 2 3 4\n1 2\n2 3\n3\n", "list of neighbours"),
        ("a likes b\nb likes c\nc likes a\n", "third column"),
        ("".join(f"{n},a{n},b\n" for n in range(6)), "row numbers"),
        ("a,b,1\nb,c,-1\n", "positive weight"),
        ("source,target,weight\na,b,strong\n", "not a number"),
        ("source,target,weight\n1,2,1\n2,3,1\n3,1,2\nTotal,6,4\n", "Row 5 of data.csv"),
        ("\ufeff% by hand\n*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n", "Pajek"),
        ("nodedef>name VARCHAR,label VARCHAR\na,A\nb,B\nedgedef>node1,node2\na,b\n", "GDF"),
        ("DL n=3\nformat=edgelist1\ndata:\n1 2\n2 3\n", "UCINET"),
        ("digraph G {\n a -> b;\n}\n", "Graphviz"),
        ("*Vertices 2\n*Edges\n1 2\n", "Pajek"),
    ],
)
def test_refusals(tmp_path, text, said):
    assert said in refusal(read_links, write(tmp_path, text))


def test_an_account_may_be_called_total(tmp_path):
    path = write(tmp_path, "source,target,weight\na,b,1\nb,c,1\nTotal,a,2\n")
    assert pairs(read_links(path))[-1] == ("Total", "a")


def test_every_row_is_used_or_counted(tmp_path):
    text = "source,target,weight\na,b,\nx,,1\n\ny,z,0\n# note\n#vote,b,2\nsum,a,3\nTotal,,6\n"
    links = read_links(write(tmp_path, text))
    assert pairs(links) == [("a", "b"), ("#vote", "b"), ("sum", "a")]
    assert sorted(links.ids) == ["#vote", "a", "b", "sum"]
    assert links.weight.tolist() == [1, 2, 3]
    assert links.dropped == {"blank id": 2, "empty row": 1, "zero weight": 1, "comment line": 1}


@pytest.mark.parametrize("text", ["", "# none\n", "source,target\n", "source,target\na,\n"])
def test_a_file_without_links(tmp_path, text):
    with pytest.raises(NoLinksError, match="no links in") as caught:
        read_links(write(tmp_path, text))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert copy.dropped == ({"blank id": 1} if "a,\n" in text else {})


@pytest.mark.parametrize(
    "data", [[], np.empty((0, 2)), pd.DataFrame(), nx.empty_graph(3), sparse.csr_array((3, 3))]
)
def test_data_without_links(data):
    with pytest.raises(NoLinksError):
        read_links(data)


@pytest.mark.parametrize("other", ["007", "-0", "+7", "0x7", "7.5", "1e5", "9" * 25, "٧", "NA"])
def test_ids_are_never_merged(tmp_path, other):
    links = read_links(write(tmp_path, f"source,target\n7,0\n{other},100000\n"))
    assert pairs(links) == [("7", "0"), (other, "100000")]


@pytest.mark.parametrize("spelled", ["100000.0", "1e+05", "1.000000000000000000e+05", " 100000"])
def test_a_number_written_as_a_float_is_the_same_account(tmp_path, spelled):
    links = read_links(write(tmp_path, f"source,target\n1,{spelled}\n100000,2\n"))
    assert pairs(links) == [("1", "100000"), ("100000", "2")]


LONG = [1234567890123456789 + n * 987654321987 for n in range(40)]


@pytest.mark.parametrize(
    "ids",
    [
        ["1,23457E+18"],
        ["1.23457e+06"],
        ["1234567890123456768.0"],
        [str(n)[:15] + "0000" for n in LONG],
        [int(float(n)) for n in LONG],
    ],
)
def test_rounded_ids_in_a_file(tmp_path, ids):
    text = "source;target\n" + "".join(f"{a};{b}\n" for a, b in zip(LONG, ids, strict=False))
    assert "Row 2 of data.csv, in column 'target'" in refusal(read_links, write(tmp_path, text))


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame({"source": [1, 2], "target": [LONG[0], None]}),
        np.array([[1, 2**24 + 1]], np.float32),
        [("a", float(LONG[0]))],
    ],
)
def test_rounded_ids_in_memory(data):
    assert "rounded" in refusal(read_links, data)


def test_na_among_numbers(tmp_path):
    def log(ids):
        return write(tmp_path, "source,target\n1,NA\n" + "".join(f"1,{n}\n" for n in ids))

    assert read_links(log(LONG)).dropped == {"blank id": 1}
    assert "'NA' among ids that are numbers" in refusal(read_links, log(range(20)))


@pytest.mark.parametrize(
    "data",
    [
        [(1, 2), (2, 3)],
        iter([[1, 2, 0.5], (2, 3, {"weight": 2})]),
        np.array([[1, 2], [2, 3]], np.uint64),
        np.array([[1, 2, 0.5], [2, 3, 1]]),
        pd.DataFrame([[1, 2], [2, 3]]),
        pd.DataFrame({"source": [1, 2, 9], "target": [2, 3, None]}),
        pd.DataFrame({"source": [1, 2], "target": [2, 3]}, dtype="category"),
        pd.DataFrame({"source": [1, 2], "target": [2.0, 3]}, dtype=object),
        nx.DiGraph([(1, 2), (2, 3)]),
        nx.DiGraph([(1, 2), (2, 3)]).edges,
    ],
)
def test_ids_in_memory_keep_their_type(data):
    links = read_links(data)
    assert pairs(links) == [(1, 2), (2, 3)]
    assert links.ids.dtype == np.int64
    assert links.source.dtype == links.target.dtype == np.int32


def test_ids_in_memory_match_as_text():
    links = read_links([(1, "a"), ("1", (2, 3)), (2**70, "a")])
    assert pairs(links) == [(1, "a"), (1, (2, 3)), (2**70, "a")]
    assert "both written '1'" in refusal(read_links, nx.Graph([(1, "1")]))
    assert "Transpose" in refusal(read_links, np.ones((2, 9)))
    assert "pair of ids" in refusal(read_links, ["ab", "cd"])


@pytest.fixture
def club():
    graph = nx.MultiDiGraph(list(nx.karate_club_graph().edges))
    graph.add_edge(0, 1, weight=2.5)
    graph.add_node(99)
    nx.set_node_attributes(graph, {n: "Hi & co" if n < 9 else "Öl" for n in range(20)}, "club")
    return graph


@pytest.mark.parametrize("save", [nx.write_graphml, nx.write_gexf, nx.write_gml])
def test_graph_files_agree_with_networkx(tmp_path, club, save):
    save(club, path := tmp_path / "graph.gz")
    links = read_links(path)
    names = links.ids.astype(int).to_numpy()
    assert sorted(zip(names[links.source], names[links.target], strict=True)) == sorted(
        club.edges()
    )
    assert len(names) == 35
    clubs = links.attributes["club"].set_axis(names).dropna()
    assert clubs.to_dict() == nx.get_node_attributes(club, "club")
    assert links.weight.sum() == 78 + 2.5


def test_graphml_defaults(tmp_path):
    text = """<graphml><key id="k" for="node" attr.name="side"><default>left</default></key><graph>
    <node id="007"/><node id="7"><data key="k">right</data></node><edge source="007" target="7"/>
    <edge source="7" target="new"/></graph></graphml>"""
    links = read_links(write(tmp_path, text))
    assert pairs(links) == [("007", "7"), ("7", "new")]
    assert links.attributes["side"].fillna("").tolist() == ["left", "right", "left"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>', "entities"),
        ("<graphml><graph/><graph/></graphml>", "several graphs"),
        ('<graphml><graph><node id="a"/><node id="a "/></graph></graphml>', "no id of its own"),
        ("<gexf><graph><edges>", "cut short"),
        ("graph [ edge [ source 1 target 2 ]", "cut short"),
        ("%%MatrixMarket matrix coordinate real general\n999999999 999999999 1\n1 2 1\n", "nodes"),
    ],
)
def test_bad_graph_files(tmp_path, text, said):
    assert said in refusal(read_links, write(tmp_path, text))


def saved(method):
    def make(frame, folder):
        method(frame, path := folder / "matrix.mtx")
        return path

    return make


@pytest.mark.parametrize("size", [4, 34])
@pytest.mark.parametrize(
    "make",
    [
        lambda frame, _: frame,
        lambda frame, _: frame.to_numpy(),
        lambda frame, _: sparse.lil_matrix(frame.to_numpy()),
        saved(lambda frame, path: frame.to_csv(path)),
        saved(lambda frame, path: frame.iloc[::-1].to_csv(path, sep=";", index_label="name")),
        saved(lambda frame, path: frame.to_csv(path, header=False, index=False)),
        saved(lambda frame, path: np.savetxt(path, frame.to_numpy())),
        saved(lambda frame, path: io.mmwrite(path, sparse.coo_array(frame.to_numpy()))),
    ],
)
def test_adjacency_matrices(tmp_path, make, size):
    graph = nx.karate_club_graph().subgraph(range(size))
    links = read_links(make(nx.to_pandas_adjacency(graph, dtype=int), tmp_path))
    assert sorted(tuple(sorted(map(int, pair))) for pair in pairs(links)) == sorted(graph.edges)


def test_a_matrix_keeps_direction_and_must_be_square(tmp_path):
    assert pairs(read_links(write(tmp_path, ",a,b,c\na,0,1,0\nb,,,1\nc,1,0,0\n"))) == TRIANGLE
    assert "square" in refusal(read_links, write(tmp_path, ",a,b,c\na,0,1,0\nb,0,0,1\n"))
    assert "square" in refusal(read_links, sparse.csr_array(np.ones((2, 5))))


def test_links_say_whether_they_have_a_direction(tmp_path):
    for graph in (nx.path_graph(5), nx.path_graph(5, nx.DiGraph)):
        nx.write_graphml(graph, tmp_path / "graph")
        io.mmwrite(tmp_path / "sparse.mtx", nx.to_scipy_sparse_array(graph))
        io.mmwrite(tmp_path / "dense.mtx", nx.to_numpy_array(graph))
        for data in (graph, nx.to_numpy_array(graph), *tmp_path.iterdir()):
            links = read_links(data)
            assert links.directed == graph.is_directed()
            assert sorted((int(a), int(b)) for a, b in pairs(links)) == list(graph.edges)


@pytest.mark.parametrize(
    ("ids", "labels", "accounts", "handles"),
    [
        (range(6), "abcdef", "abcdef", None),
        (range(10**9, 10**9 + 6), "abcdef", map(str, range(10**9, 10**9 + 6)), list("abcdef")),
        (range(6), "abcdee", [*"abcd", "e (4)", "e (5)"], None),
        (range(6), "LLLRRR", "012345", None),
    ],
)
def test_a_graph_files_accounts(tmp_path, ids, labels, accounts, handles):
    graph = nx.path_graph(ids)
    nx.set_node_attributes(graph, dict(zip(ids, labels, strict=True)), "label")
    nx.write_gexf(graph, tmp_path / "graph")
    links = read_links(tmp_path / "graph")
    assert links.ids.tolist() == list(accounts)
    assert handles == (links.attributes.handle.tolist() if "handle" in links.attributes else None)


POSTS = ["RT @b: one", "RT @c: two", "@a hello", "RT @a: three"]


@pytest.mark.parametrize(
    "columns",
    [
        {"user_id": [1, 2, 3, 3], "screen_name": list("abcc"), "text": POSTS},
        {"username": ["@a", "@b", "@c", "@c"], "tweet": POSTS, "source": "Twitter for iPhone"},
        {"screenName": list("abcc"), "text": POSTS, "retweeted": False},
        {"from_user": list("abcc"), "to_user": ["x", "y", "a", "z"], "text": POSTS},
        {"author": list("abcc"), "in_reply_to_screen_name": [None, None, "a", None], "body": POSTS},
        {"source": list("abcc"), "target": list("bcba"), "type": ["RT", "RT", "mention", "RT"]},
    ],
)
def test_accounts_are_never_the_text_the_app_or_the_account_replied_to(columns):
    links = read_links(pd.DataFrame(columns))
    assert (pairs(links), links.dropped) == (TRIANGLE, {"not a repost": 1})


@pytest.mark.parametrize("other", ["text", "tweet_text", "in_reply_to_user", "source"])
def test_a_table_of_posts_without_authors_is_refused(other):
    cells = "Twitter Web App" if other == "source" else list("bca")
    frame = pd.DataFrame({"screen_name": list("abc"), "created_at": "2023-03-01", other: cells})
    assert "--target" in refusal(read_links, frame)


@pytest.mark.parametrize("header", ["source,target\n", "Lähde,Kohde\n", ""])
def test_an_account_may_be_called_rt(tmp_path, header):
    path = write(tmp_path, header + "ann,RT\nbo,RT\n", encoding="cp1252")
    assert pairs(read_network(path))[-2:] == [("ann", "RT"), ("bo", "RT")]
