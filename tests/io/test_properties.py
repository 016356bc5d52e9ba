"""Seeded files, saved in random ways or damaged, end in the right answer or a clear error."""

import csv
import gzip
import io
import random

import networkx as nx
import numpy as np
import pandas as pd
import pyreadstat
import pytest

import dissensus as ds
from dissensus import InputError
from dissensus.io.links import read_links
from dissensus.io.sources import Source
from dissensus.io.tables import read_table
from tests.io.writing import pairs, write

NAMES = ["ann", "Ann", "NA", "null", "007", "7", "Åsa", "a b", 'x"y', "p,q;r", "=1+1", "1" * 19]
PARTIES = ["Left", "Grüne", "Social Democrats", "Law, Order", "O'Brien; list"]


def save(rng, folder, header, rows, separator):
    """Write rows as someone might, in several unusual ways at once."""
    if header and rng.random() < 0.3:
        header, rows = ["", *header], [[str(n), *row] for n, row in enumerate(rows)]
    lines = [header, *rows] if header else list(rows)
    if header and rng.random() < 0.4:
        lines[:0] = [["Our data, wave 2"], []]
    if rng.random() < 0.4:
        lines.insert(rng.randrange(len(lines)), [])
    if rng.random() < 0.4:
        lines += [[], ["Source: our own work, 2024"]]
    if rng.random() < 0.4:
        width = len(rows[0]) + rng.randrange(2)
        lines = [line + [""] * (width - len(line)) for line in lines]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n"])
    csv.writer(
        text := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=ending
    ).writerows(lines)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return write(folder, text.getvalue(), encoding=encoding)


@pytest.mark.parametrize("seed", range(100))
def test_a_survey_saved_in_random_ways(tmp_path, seed):
    rng = random.Random(seed)
    size, separator, mark = rng.choice([2, 5, 80]), rng.choice(",;\t|"), rng.choice(".,")
    parties = rng.choices(PARTIES, k=size)
    values = [round(rng.gauss(0, 900), 2) for _ in parties]
    grouping = rng.choice(["", ","])
    marks = str.maketrans(".,", ",." if mark == "," else ".,")
    rows = [
        [p, f"{v:{grouping}.2f}".translate(marks)] for p, v in zip(parties, values, strict=True)
    ]
    path = save(rng, tmp_path, rng.choice([["party", "x"], [" Party", "X "]]), rows, separator)
    table = read_table(path, wanted=rng.choice([[], ["party", "x"]]))
    assert table.groups("party")[0].tolist() == parties
    assert table.numbers("x").tolist() == values


@pytest.mark.parametrize("seed", range(100))
def test_links_saved_in_random_ways(tmp_path, seed):
    rng = random.Random(seed)
    ids = rng.choice([NAMES, [str(n) for n in range(30)], [str(10**18 + 7 * n) for n in range(9)]])
    links = [(rng.choice(ids), rng.choice(ids)) for _ in range(rng.choice([25, 200]))]
    weight = rng.choice([[], ["2"]])
    header = rng.choice([None, ["Source", "Target", "Weight"][: 2 + len(weight)]])
    path = save(rng, tmp_path, header, [[*link, *weight] for link in links], rng.choice(",;\t|"))
    assert pairs(read_links(path)) == links


TITLES = ["", "Our data\n\n", "Table 1: what we found, by wave\n\n", "Title\nOf 2024-01-01\n\n"]
NOTES = ["", "\nSource: ours, 2024\n", "Note: preliminary\n", "# end\n"]


def with_margins(rng, folder, rows, separator):
    """Write a table between a title and a note, which hold marks and spaces of their own."""
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows(rows)
    return write(folder, rng.choice(TITLES) + text.getvalue() + rng.choice(NOTES))


@pytest.mark.parametrize("seed", range(150))
def test_no_title_note_or_text_is_taken_for_the_shape_of_a_log(tmp_path, seed):
    rng = random.Random(seed)
    separator, account = rng.choice(",;\t|   "), rng.choice(["{}", "@user{}", "Name {}"]).format
    links = [(account(rng.randrange(9)), account(rng.randrange(9))) for _ in range(40)]
    others = {
        "weight": ["2.5", "1.25"] if separator == "," else ["2,5", "1,25"],
        "time": ["2023-03-01", "2023-03-01 10:00"],
        "text": ["tax, now", "tax, now", "from here to there"],
    }
    more = rng.sample(sorted(others), rng.randrange(3))
    header = [*rng.choice([["From", "To"], ["V1", "V2"], ["user_id", "retweeted_user_id"]]), *more]
    rows = [[*link, *(rng.choice(others[name]) for name in more)] for link in links]
    found = read_links(with_margins(rng, tmp_path, [header, *rows], separator))
    assert pairs(found) == links
    assert (found.weight is not None) == ("weight" in more)


@pytest.mark.parametrize("seed", range(100))
def test_no_title_or_note_is_taken_for_the_shape_of_a_survey(tmp_path, seed):
    rng = random.Random(seed)
    separator = rng.choice(",;\t|   ")
    mark = "." if separator == "," else rng.choice(".,")
    parties = rng.choices(["Left", "Green Party", "Party 3"], k=rng.choice([8, 60]))
    values = [round(rng.gauss(0, 3), 2) for _ in parties]
    rows = [[p, f"{v:.2f}".replace(".", mark)] for p, v in zip(parties, values, strict=True)]
    frame = ds.read(with_margins(rng, tmp_path, [["party", "x"], *rows], separator))
    assert frame.to_dict("list") == {"party": parties, "x": values}


FRAME = pd.DataFrame({"source": np.arange(60) % 7 + 10, "target": np.arange(60) + 100})
GRAPH = nx.from_pandas_edgelist(FRAME, create_using=nx.DiGraph)
WRITERS = {
    "csv": lambda path: FRAME.to_csv(path, index=False),
    "edgelist": lambda path: FRAME.to_csv(path, index=False, header=False, sep=" "),
    "gz": lambda path: path.write_bytes(gzip.compress(FRAME.to_csv().encode(), mtime=0)),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "parquet": FRAME.to_parquet,
    "xlsx": lambda path: FRAME.to_excel(path, index=False),
    "dta": lambda path: pyreadstat.write_dta(FRAME, path),
    "sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "graphml": lambda path: nx.write_graphml(GRAPH, path),
    "gexf": lambda path: nx.write_gexf(GRAPH, path),
    "gml": lambda path: nx.write_gml(GRAPH, path),
}


def n_trials(kind):
    """Try fewer where each file takes a new process."""
    return 4 if kind in ("xlsx", "sav", "por", "ods") else 20


def links_or_none(path):
    try:
        return pairs(read_links(path))
    except InputError:
        return None


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_cut_short(tmp_path, kind):
    WRITERS[kind](path := tmp_path / f"links.{kind}")
    content, whole = path.read_bytes(), pairs(read_links(path))
    assert len(whole) == len(FRAME)
    for end in random.Random(0).sample(range(len(content)), n_trials(kind)):
        found = links_or_none(write(tmp_path, content[:end]))
        if kind in ("csv", "edgelist", "jsonl"):
            # Nothing shows that plain text was cut, but all rows before the cut must be right.
            assert found is None or found[:-1] == whole[: len(found) - 1]
        else:
            assert found in (None, whole)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_with_a_wrong_byte(tmp_path, kind):
    WRITERS[kind](path := tmp_path / f"links.{kind}")
    content, whole = path.read_bytes(), pairs(read_links(path))
    rng = random.Random(1)
    for _ in range(n_trials(kind)):
        damaged = bytearray(content)
        damaged[rng.randrange(len(content))] = rng.choice(b'\0\n ",;<[{#9e\xff')
        found = links_or_none(write(tmp_path, bytes(damaged)))
        if found is not None and kind in (
            "csv",
            "edgelist",
            "jsonl",
            "gz",
            "graphml",
            "gexf",
            "gml",
        ):
            assert len(set(whole) - set(found)) <= 2


@pytest.mark.parametrize(
    "name", ["r/survey.rds", "r/both.rda", "misread/anes.por", "misread/plain.ods"]
)
def test_a_mangled_table_is_read_or_refused(tmp_path, inputs, name):
    with Source(inputs.parent / name).binary() as stream:
        content = stream.read()
    rng, n_refused = random.Random(2), 0
    for _ in range(n_trials(name[-3:])):
        damaged = bytearray(content)
        for _ in range(5):
            damaged[rng.randrange(len(content))] = rng.randrange(256)
        try:
            ds.read(write(tmp_path, bytes(damaged)))
        except InputError:
            n_refused += 1
    assert n_refused
