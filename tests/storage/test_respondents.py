"""A default save holds nothing that describes one respondent."""

import base64
import re

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import dissensus as ds
from tests.frozen.comparing import SAVED
from tests.storage.folders import assert_same, contents

QUICK = {"resamples": 0, "nulls": 0}
N = 91


def survey():
    """Every answer and weight is unique, so it can be recognised. One party has one member."""
    rng = np.random.default_rng(5)
    party = np.array(["L", "R"] * (N // 2) + ["alone"])
    right = party == "R"
    return pd.DataFrame(
        {
            "party": party,
            "x": rng.uniform(1, 5, N) + 4 * right,
            "y": rng.uniform(1, 5, N) + 4 * ~right,
            "weight": rng.uniform(0.5, 2, N),
        }
    )


def cpc(columns=("x", "y")):
    return ds.cpc(survey(), list(columns), group="party", weights="weight", **QUICK)


MAKERS = {
    "one_column": lambda: cpc(["x"]),
    "two_columns": cpc,
    "clustered": lambda: ds.cpc(survey(), ["x", "y"], cluster="pam", weights="weight", **QUICK),
    "affective": lambda: ds.affective(
        survey(), {"L": "y", "R": "x"}, group="party", keep_groups=["L", "R"], **QUICK
    ),
    "distribution": lambda: ds.distribution(survey(), "x", weights="weight", **QUICK),
    "sorting": lambda: ds.sorting(
        survey(), ["x", "y"], group="party", keep_groups=["L", "R"], **QUICK
    ),
}


def answers_in(folder):
    """Count the survey's answers and weights among the numbers of a saved folder."""
    numbers = [
        pq.read_table(path).to_pandas().select_dtypes("float").to_numpy().ravel()
        for path in folder.glob("data/*")
    ]
    for name, content in contents(folder).items():
        if name.endswith((".csv", ".json")):
            numbers.append(np.array(re.findall(rb"\d+\.\d{6,}", content), float))
    saved = np.concatenate(numbers)
    own = survey()[["x", "y", "weight"]].to_numpy().ravel()
    return int((np.abs(own[:, None] - saved) < 1e-11).any(axis=1).sum())


def most_markers(folder):
    """Count the markers of the fullest figure, as a file or inside the report."""
    files = contents(folder)
    pictures = [content for name, content in files.items() if name.endswith(".svg")]
    pictures += map(base64.b64decode, re.findall(rb'base64,([^"]+)', files["report.html"]))
    return max(len(re.findall(rb'<use xlink:href="#(?:m|C\d)', svg)) for svg in pictures)


@pytest.mark.parametrize("name", MAKERS)
def test_a_default_save_has_no_answer_or_weight(name, tmp_path, without_figures):
    result = MAKERS[name]()
    assert answers_in(result.save(tmp_path, rows=True)) >= N - 1
    assert answers_in(result.save(tmp_path)) == 0


def test_no_respondent_is_drawn_and_the_figures_can_be_drawn_again(tmp_path, command):
    saved = contents(cpc().save(tmp_path))
    assert most_markers(tmp_path) < N / 2
    assert command("report", tmp_path).exit_code == 0
    assert contents(tmp_path) == saved


def test_rows_keeps_the_whole_result(tmp_path, without_figures):
    result = cpc()
    assert_same(ds.load(result.save(tmp_path, rows=True)), result)


def test_a_group_of_one_is_blanked_and_the_result_says_so(tmp_path, without_figures):
    result = cpc()
    loaded = ds.load(result.save(tmp_path))
    assert loaded.groups.set_index("group").mean_x.isna().to_dict() == {
        "L": False,
        "R": False,
        "alone": True,
    }
    assert "rows=True" in loaded.notes[-1]
    assert result.groups.mean_x.notna().all()


def test_assignments_stay(tmp_path, without_figures):
    result = MAKERS["clustered"]()
    assert ds.load(result.save(tmp_path)).assignments.equals(result.assignments)


def test_the_command_keeps_rows_only_when_asked(tmp_path, command, without_figures):
    survey().to_csv(tmp_path / "survey.csv", index=False)
    run = ["cpc", tmp_path / "survey.csv", "--columns", "x,y", "--group", "party"]
    assert command(*run, "--out", tmp_path / "a").exit_code == 0
    assert command(*run, "--out", tmp_path / "b", "--save-rows").exit_code == 0
    assert answers_in(tmp_path / "a") == 0 < answers_in(tmp_path / "b")


def test_an_old_folders_rows_open_but_are_not_passed_on(tmp_path, without_figures):
    old = ds.load(SAVED / "cpc")
    assert len(old.details["observations"]) == 360
    assert "observations" not in ds.load(old.save(tmp_path)).details


def test_an_edited_file_of_rows_stops_a_default_save(tmp_path, without_figures):
    result = MAKERS["affective"]()
    with (result.save(tmp_path, rows=True) / "respondents.csv").open("a") as file:
        file.write("edited")
    with pytest.raises(ds.InputError, match=r"respondents\.csv"):
        result.save(tmp_path)


def test_a_group_of_two_is_blanked_as_its_mean_and_spread_give_both_answers(
    tmp_path, without_figures
):
    people = survey()
    people.loc[0, "party"] = "alone"
    groups = ds.load(ds.cpc(people, "x", group="party", **QUICK).save(tmp_path)).groups
    assert groups.set_index("group").loc["alone", ["mean_x", "wss"]].isna().all()


@pytest.mark.parametrize("stacked", [False, True])
def test_a_mean_that_one_of_a_large_group_answered_is_blanked(stacked, tmp_path, without_figures):
    people = survey().assign(wave=1)
    people.loc[(people.party == "L") & (people.index > 0), "y"] = np.nan
    result = ds.cpc(people, ["x", "y"], group="party", by="wave", incomplete="use", **QUICK)
    assert result.groups.mean_y[0] == pytest.approx(people.y[0])
    if stacked:
        result = ds.stack({"here": result, "there": result}, by="place")
    groups = ds.load(result.save(tmp_path)).groups.set_index("group")
    assert np.isnan(groups.mean_y["L"]).all()
    assert np.isfinite([groups.mean_x["L"], groups.mean_y["R"]]).all()


def test_a_cell_of_one_is_not_passed_on_by_a_comparison(tmp_path, without_figures):
    people = survey()[:-1].assign(area=[0, *np.arange(N - 2) % 5 + 1])
    result = ds.affective(people, {"L": "y", "R": "x"}, group="party", by="area", **QUICK)
    sizes = {"area": range(6), "size": [3, 1, 4, 1, 5, 9]}
    assert answers_in(ds.difference(result, result).save(tmp_path / "a")) == 0
    correlation = ds.correlate(result, sizes, indicator="size", **QUICK)
    assert answers_in(correlation.save(tmp_path / "b")) == 0


@pytest.mark.parametrize("columns", ["q", ["q", "r"]])
def test_a_lone_extreme_answer_is_nowhere(columns, tmp_path):
    answers = {"q": [*np.arange(90) % 9, 87], "r": np.arange(91) % 9}
    result = ds.distribution(answers, columns, valid="all", **QUICK)
    loaded = ds.load(result.save(tmp_path))
    assert loaded.categories.value.max() == 8
    said = [loaded.findings, loaded.further_findings, loaded.notes, loaded.settings]
    assert not re.search(r"\b8[78]\b", str(said))
    assert not re.search(r"to 87|88.point", (tmp_path / "report.html").read_text())


def test_a_rare_answer_does_not_follow_from_the_totals(tmp_path, without_figures):
    answers = {"q": np.repeat([1, 2, 3, 4, 5], [9, 20, 30, 8, 1])}
    result = ds.distribution(answers, "q", valid=(1, 5), **QUICK)
    assert ds.load(result.save(tmp_path)).categories.value.tolist() == [1, 2, 3]


def test_no_distance_places_a_group_of_two(tmp_path, without_figures):
    people = survey()
    people.loc[0, "party"] = "alone"
    people = pd.concat([people.assign(wave=1), people.assign(wave=2), people.assign(wave=2)])
    result = ds.cpc(people, "x", group="party", by="wave", **QUICK)
    assert result.pairs.distance.notna().all()
    pairs = ds.load(result.save(tmp_path)).pairs
    few = (pairs.wave == 1) & (pairs.group_b == "alone")
    assert few.sum() == 2 and pairs.loc[few, ["cpc", "distance"]].isna().all(axis=None)
    assert pairs[~few].equals(result.pairs[~few])


def test_no_distance_gives_a_mean_that_one_of_a_group_answered(tmp_path, without_figures):
    people = survey()[:-1]
    people.loc[(people.party == "L") & (people.index > 0), "y"] = np.nan
    result = ds.cpc(people, ["x", "y"], group="party", incomplete="use", **QUICK)
    assert result.pairs.distance.notna().all()
    assert ds.load(result.save(tmp_path)).pairs.distance.isna().all()


def test_a_save_says_that_the_totals_still_hold_a_blanked_group(tmp_path, without_figures):
    assert "keep_groups" in " ".join(ds.load(cpc().save(tmp_path)).notes)
    assert "totals" not in " ".join(ds.load(MAKERS["sorting"]().save(tmp_path)).notes)


@pytest.mark.parametrize("measure", [ds.cpc, ds.sorting, ds.affective])
def test_a_group_that_is_not_kept_leaves_no_trace(measure, tmp_path, without_figures):
    columns = {"L": "y", "R": "x"} if measure is ds.affective else ["x", "y"]
    other = survey()
    other.loc[N - 1, ["x", "y", "weight"]] = [8.5, 1.5, 0.7]
    options = {"group": "party", "weights": "weight", "keep_groups": ["L", "R"]}
    first, second = (
        contents(measure(people, columns, **options).save(tmp_path)) for people in (survey(), other)
    )
    assert first == second
