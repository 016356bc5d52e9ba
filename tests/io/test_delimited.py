import bz2
import gzip
import io
import lzma
import pickle
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pytest

import dissensus as ds
from dissensus.io import delimited, limits
from dissensus.io.sources import Source
from dissensus.io.tables import read_table, source_tables
from tests.io.writing import refusal, write

PLAIN = "party,x\nLeft,1.5\nLeft,2\nRight,8\n"


def survey(path, **options):
    table = read_table(path, wanted=["party", "x"], **options)
    return list(zip(table.groups("party")[0], table.numbers("x"), strict=True)), table.dropped


ROWS = [("Left", 1.5), ("Left", 2), ("Right", 8)]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", "   "),
        PLAIN.replace(",", " , "),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ",,\n"),
        PLAIN.rstrip(),
        PLAIN + "\n\n,\n",
        "\ufeff" + PLAIN,
        "\n\n" + PLAIN,
        "# made by a script, in 2024\n" + PLAIN,
        "# " + PLAIN,
        "Our survey\n" + PLAIN,
        "party\n\n" + PLAIN,
        "sep=;\n PARTY ;X\nLeft;1,5\nLeft;2\nRight;8\n",
        "party,x\nLeft,1.5,\nLeft,2,\nRight,8,\n",
        ",party,x\n0,Left,1.5\n1,Left,2\n2,Right,8\n",
        "party x\nLeft\t1.5\nLeft\t2\nRight\t8\n",
        "# a long preamble\n" * 300 + PLAIN,
        "#,party,x\n1,Left,1.5\n2,Left,2\n3,Right,8\n",
        '"party" "x"\n"1" "Left" 1.5\n"2" "Left" 2\n"3" "Right" 8\n',
        'party, x, name\nLeft, 1.5, "Doe, J"\n"Left" , 2, 5" disk\nRight, 8, "Bud" Cramer\n',
        'party,x,note\nLeft,1.5,"two\n#lines"\nLeft,2\nRight,8,\n',
        'party,x\nYour party?,Place yourself\n"{""ImportId"":""1""}",\n' + PLAIN[8:],
    ],
)
def test_ways_of_saving_one_table(tmp_path, text):
    assert survey(write(tmp_path, text)) == (ROWS, {})


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        (PLAIN + "Data were collected in March,\n", {"note under the table": 1}),
        (PLAIN + "Source: Smith, Jones, and Lee\n", {"note under the table": 1}),
        (PLAIN + "\nPreliminary\n* weighted by age, 2020\n", {"note under the table": 2}),
        (PLAIN.replace("Right", "\n,\nRight"), {"empty row": 2}),
        (PLAIN.replace("Right", "# wave 2, by phone\nRight"), {"comment line": 1}),
        (PLAIN.replace("Right", "party,x\nRight"), {"repeated header": 1}),
        ("Exported,Monday\n" + PLAIN, {"row above the table": 1}),
        ("party,x,y\nLeft,1.5,1\nLeft,2,1\nRight,8,1\nRight,1", {"line cut short": 1}),
    ],
)
def test_rows_that_are_not_data_are_counted(tmp_path, text, dropped):
    assert survey(write(tmp_path, text)) == (ROWS, dropped)


@pytest.mark.parametrize(
    "last", ["SD,3", "Right,", "Smith", "\nRight,9", "Total,11.5", "\nMean,3.8", "Data: a,1"]
)
def test_a_last_row_of_data_is_kept(tmp_path, last):
    assert len(read_table(write(tmp_path, f"{PLAIN}{last}\n"))) == 4


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("party,x\n", "no rows"),
        ("# nothing\n", "no rows"),
        ("party,x\nLeft,1\nLeft,1,5\nRight,2\n", "Row 3 of data.csv has 3 cells"),
        ("id,party,x\n1,Left,1,5\n2,Right,2,5\n", "Row 2 of data.csv has 4 cells"),
        ('party,x\n"Left,1\nLeft,2\n"Right",3\nRight,4\n', "Row 2 of data.csv opens a quote"),
        ("party,x,x\nLeft,1,2\n", "several columns 'x'"),
        ("prty,x\nLeft,1\n", "Did you mean 'prty'"),
        ("Title\nparty,x\nLeft,1\n\nLeft,high\n", "Row 5 of data.csv, in column 'x', has 'high'"),
        ("<html><body>Not found</body></html>", "not a table"),
    ],
)
def test_refusals(tmp_path, text, said):
    assert said in refusal(survey, write(tmp_path, text))


@pytest.mark.parametrize("wanted", [[], ["left right"]])
@pytest.mark.parametrize(("above", "below"), [("", ""), ("Our survey\n\n", "\nSource: a, b\n")])
def test_one_column_with_decimal_commas(tmp_path, wanted, above, below):
    path = write(tmp_path, f"{above}left right\n1,5\n2,25\n3\n{below}")
    assert read_table(path, wanted=wanted).numbers("left right").tolist() == [1.5, 2.25, 3]


def test_a_word_that_begins_a_single_column_is_an_answer(tmp_path):
    assert ds.read(write(tmp_path, "x\nLeft\n2\n")).to_dict("list") == {"x": ["Left", "2"]}


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("title", ["Survey of parties, wave 2", "Election survey, 2023"])
def test_a_title_as_wide_as_the_table(tmp_path, title, gap):
    frame = ds.read(write(tmp_path, f"{title}\n{gap}{PLAIN}"))
    assert frame.to_dict("list") == {"party": ["Left", "Left", "Right"], "x": [1.5, 2, 8]}


@pytest.mark.parametrize(
    "body", ["\nAnn,Oslo\nBo,Rome\n", "Red,Left\nRed,3\n", "Red,Left\nBlue,3\nPink,Right\n"]
)
def test_a_wordy_header_is_no_title(tmp_path, body):
    assert list(ds.read(write(tmp_path, "the name,a place\n" + body))) == [
        "the name",
        "a place",
    ]


@pytest.mark.parametrize("name", ["% of votes", "# of seats"])
def test_a_header_may_begin_like_a_comment(tmp_path, name):
    path = write(tmp_path, f"# by hand, in May\n{name},party\n10,A\n20,B\n")
    assert ds.read(path).to_dict("list") == {name: [10, 20], "party": ["A", "B"]}
    assert read_table(path, wanted=[name]).numbers(name).tolist() == [10, 20]


def test_rows_that_begin_like_a_label_are_data(tmp_path):
    assert len(ds.read(write(tmp_path, "speaker,side\n" + "Smith:,Left\nJones:,Right\n" * 9))) == 18


def test_a_header_above_an_empty_row_may_be_the_shorter(tmp_path):
    frame = ds.read(write(tmp_path, "party,x\n\nD,1,\nR,7,\n"))
    assert frame.to_dict("list") == {"party": ["D", "R"], "x": [1, 7]}


def test_headings_tell_repeated_names_apart(tmp_path):
    frame = ds.read(write(tmp_path, ",House,,Senate,\nYear,D,R,D,R\n1954,80,84,77,89\n"))
    assert frame.to_dict("records") == [
        {"Year": 1954, "House D": 80, "House R": 84, "Senate D": 77, "Senate R": 89}
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Vihreät", "Parti Québécois", "Øst–Vest €", "É"])
def test_encodings(tmp_path, encoding, name):
    path = write(tmp_path, f"party,x\n{name},1\n", encoding=encoding)
    assert survey(path)[0] == [(name, 1)]


@pytest.mark.parametrize("name", ["٧", "−", "🙂✅", "按棺"])
def test_short_utf8_is_not_taken_for_another_encoding(tmp_path, name):
    assert survey(write(tmp_path, f"party,x\n{name},1\n"))[0] == [(name, 1)]


def test_an_encoding_can_be_given(tmp_path):
    path = write(tmp_path, "party,x\nЯблоко,1\n", encoding="cp1251")
    assert survey(path, encoding="cp1251")[0] == [("Яблоко", 1)]
    assert "--encoding" in refusal(survey, path, encoding="utf-8")
    assert "no text encoding" in refusal(survey, path, encoding="klingon")


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/data.csv", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "compress",
    [gzip.compress, bz2.compress, lzma.compress, zipped, lambda b: pa.compress(b, "zstd", True)],
)
def test_compression_is_known_by_content(tmp_path, monkeypatch, compress):
    content = compress(PLAIN.encode())
    assert survey(write(tmp_path, content))[0] == ROWS
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert survey("-")[0] == ROWS
    assert "cannot be read" in refusal(survey, write(tmp_path, content[:-12]))


def test_paths_that_are_no_files(tmp_path):
    assert "no file" in refusal(read_table, tmp_path / "absent.csv")
    assert "folder" in refusal(read_table, tmp_path)


@pytest.mark.parametrize("row", [b"1,2\n", b"\n", b"1"])
def test_a_small_file_that_unpacks_to_a_billion_rows(tmp_path, monkeypatch, row):
    monkeypatch.setattr(limits, "MIN_UNPACKED_BYTES", 5_000_000)
    content = gzip.compress(b"party,x\n1,2\n") + gzip.compress(row * 1_000_000) * 1000
    assert "unpacks to more than" in refusal(survey, write(tmp_path, content))


@pytest.mark.parametrize(
    ("start", "said"),
    [
        (b"\0" * 12 + bytes.fromhex("c2ea8160b31411cf"), "a SAS file"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD", "a SAS file"),
        (b"SQLite format 3\0", "an SQLite database"),
        (b"%PDF-1.7\n", "a PDF document"),
        (pickle.dumps([1]), "a Python pickle"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, start, said):
    assert f"is {said}, which is not read" in refusal(read_table, write(tmp_path, start))


def test_a_second_header_row_names_further_items(tmp_path):
    body = "".join(f"{n},{'AB'[n % 2]},{n},{-n}\n" for n in range(1, 7))
    frame = ds.read(write(tmp_path, "id,party,Rate these,\n,Response,Tax,Rail\n" + body))
    assert frame["Rail"].tolist() == [-1, -2, -3, -4, -5, -6]
    assert frame.attrs["dropped"] == {"second header row": 1}
    assert len(ds.read(write(tmp_path, "id,party,x,y\n,A,Left,Right\n" + body))) == 7


def test_words_in_a_post_do_not_make_spaces_the_separator(tmp_path):
    text = "who,whom,text\n" + "a,b,a b c d\n" * 5 + "a,b,came from there to here\n"
    assert ds.read(write(tmp_path, text)).shape == (6, 3)


def test_limits(tmp_path, monkeypatch):
    wide = ",".join(["a"] * (limits.MAX_COLUMNS + 1))
    assert "columns" in refusal(read_table, write(tmp_path, f"{wide}\n{wide}\n"))
    assert "columns" in refusal(read_table, write(tmp_path, "a " * 2_000_000))
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    assert "more than 2 rows" in refusal(read_table, write(tmp_path, PLAIN))
    monkeypatch.setattr(limits, "MAX_LINE_LENGTH", 1000)
    assert "in a line" in refusal(read_table, write(tmp_path, "a,b\n" + "x" * 2_000_000))


@pytest.mark.parametrize("block", [7, 300, 900, 5000])
def test_batches_hold_the_same_rows(tmp_path, monkeypatch, block):
    notes = ['"a\nb, ""c"""', "", "plain", '5" disk']
    lines = [f"{n},{notes[n % 4]}" if n % 90 else "# a comment" for n in range(1, 400)]
    path = write(tmp_path, "Title\nn,note\n" + "\n".join(lines) + "\n\nSource: us\n")
    whole = read_table(path)
    monkeypatch.setattr(delimited, "BLOCK", block)
    batches = list(source_tables(Source(path), ["n"]))
    assert np.concatenate([b.numbers("n") for b in batches]).tolist() == [
        n for n in range(1, 400) if n % 90
    ]
    assert len(batches) > 1 or block != 900
    again = read_table(path)
    assert again.frame.equals(whole.frame)
    assert again.rows.tolist() == whole.rows.tolist() == [n + 2 for n in range(1, 400) if n % 90]
    assert again.dropped == whole.dropped == {"comment line": 4, "note under the table": 1}
