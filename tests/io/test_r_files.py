"""Files that R wrote, by `fixtures/r/write.R`."""

import numpy as np
import pandas as pd
import pytest

import dissensus as ds
from dissensus.io.r_files import read_r_object
from dissensus.io.sources import Source
from dissensus.io.tables import read_table
from tests.io.writing import refusal


@pytest.fixture
def folder(inputs):
    return inputs.parent / "r"


@pytest.mark.parametrize("name", ["survey.rds", "both.rda"])
def test_a_data_frame(folder, name):
    table = read_table(folder / name, wanted=["party"])
    assert table.categories("party").codes.tolist() == [1, 0, -1, 1]
    assert table.categories("party").categories.tolist() == ["NA", "Vihreät"]
    assert table.frame["said"].fillna("").tolist() == ["a", "", "NA", "é"]
    np.testing.assert_array_equal(table.numbers("x"), [0, np.nan, 8, 10])
    np.testing.assert_array_equal(table.numbers("voted"), [1, np.nan, 0, 1])
    assert table.frame["day"].isna().tolist() == [False, True, False, False]
    assert table.frame["day"].iloc[0] == pd.Timestamp("2023-03-01")
    assert table.frame["time"].iloc[0] == pd.Timestamp("2023-03-01 12:00")


def test_havens_labels_and_declared_missing_values(folder):
    table = read_table(folder / "survey.rds")
    np.testing.assert_array_equal(table.numbers("trust"), [1, 5, 8, np.nan])
    assert table.labels["trust"][8] == "Don't know"
    assert table.variable_labels == {"trust": "Trust in parliament"}


def test_matrices(folder):
    assert ds.read(folder / "matrix.rds").to_dict("list") == {"V1": [1.5, 2], "V2": [3, 4]}
    votes = ds.read(folder / "both.rda", sheet="votes").fillna(0).to_dict("list")
    assert votes == {"a": [1, 6], "b": [0, 1], "c": [6, 6], "row_names": ["Ann", "Bo"]}


def test_a_list_is_no_table_but_can_be_read_whole(folder):
    assert "no data frame" in refusal(ds.read, folder / "list.rds")
    assert "no matrix of numbers" in refusal(ds.read, folder / "words.rds")
    found = read_r_object(Source(folder / "list.rds"))
    assert (found["votes"].loc["Bo", "a"], found["codes"]["nay"].tolist()) == (6, [6])


def test_two_columns_of_one_name_are_refused(folder):
    assert "two columns called 'x'" in refusal(ds.read, folder / "twice.rds")


def test_several_objects(folder):
    message = refusal(ds.read, folder / "both.rda")
    assert "'survey' and 'votes' could each be" in message and "(--sheet)" in message
    assert "Did you mean 'votes'" in refusal(ds.read, folder / "both.rda", sheet="vote")


def test_real_files(real_data):
    assert ds.read(real_data / "parties" / "anes_partytherms.rda").shape == (33830, 19)
    assert ds.read(real_data / "roll_calls" / "UN.rda").shape == (59, 239)
    assert read_r_object(Source(real_data / "roll_calls" / "s109.rda"))["votes"].shape == (102, 645)
