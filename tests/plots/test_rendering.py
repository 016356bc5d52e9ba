"""Which figures a result has, which of them lead, and their files."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

import dissensus as ds
from dissensus.core.progress import watcher
from dissensus.plots import files, registry, rendering
from dissensus.plots.style import house_style, offscreen
from tests.plots.results import result

SAVED = Path(__file__).parents[1] / "frozen" / "saved_by_0_1_0"


@pytest.fixture
def without_files(monkeypatch):
    monkeypatch.setattr(rendering, "to_files", lambda figure: {"svg": b""})
    monkeypatch.setattr(rendering, "_MIN_FOR_HELPER", 1000)


@pytest.mark.parametrize(
    ("name", "leading"),
    [
        ("cpc", ["densities", "measures"]),
        ("by_year", ["trend", "measures", "scatter"]),
        ("network", ["decomposition", "network", "aei"]),
    ],
)
def test_the_few_figures_that_lead_come_first(without_files, name, leading):
    rendered = rendering.render_all(result(name))
    assert [figure.name for figure in rendered if figure.leads] == leading
    assert [figure.name for figure in rendered[: len(leading)]] == leading
    assert max(len(figure.caption) for figure in rendered) < 400


@pytest.mark.parametrize("folder", sorted(path.name for path in SAVED.iterdir()))
def test_results_saved_by_0_1_0_still_draw(without_files, folder):
    rendered = rendering.render_all(ds.load(SAVED / folder))
    assert len(rendered) >= (1 if folder == "difference" else 2) and rendered[0].leads


@pytest.mark.parametrize("name", ["cpc", "by_year", "affective", "distribution", "party_system"])
def test_every_figure_is_drawn_again_without_the_rows(without_files, name):
    details = {key: table for key, table in result(name).details.items() if key != "observations"}
    names = [
        [figure.name for figure in rendering.render_all(each)]
        for each in (result(name), replace(result(name), details=details))
    ]
    assert names[0] == names[1]


def test_a_figure_that_fails_is_an_error(monkeypatch):
    broken = replace(registry._ENTRIES["densities"], draw=lambda result: 1 / 0)
    monkeypatch.setitem(registry._ENTRIES, "densities", broken)
    with pytest.raises(ZeroDivisionError):
        rendering.render_all(result("cpc"))


def test_drawing_reports_its_progress(without_files):
    steps = []
    token = watcher.set(lambda *step: steps.append(step))
    rendering.render_all(result("cpc"))
    watcher.reset(token)
    assert steps[0] == ("Drawing figures", 0, 2) and steps[-1] == ("Writing figures", 2, 2)


def test_an_option_that_no_figure_takes_is_refused():
    with pytest.raises(ds.InputError, match="No figure of this result takes measur"):
        result("cpc").plot(measur="cpc")


def test_the_second_process_writes_the_same_files():
    with house_style(), offscreen(), files.helper(wanted=True) as queue:
        theirs = queue(ds.plots.densities(result("odd_groups"))).result()
        ours = files.to_files(ds.plots.densities(result("odd_groups")))
    assert theirs == ours
    assert b"/Type3" not in ours["pdf"] and b"/FontFile2" in ours["pdf"]


@pytest.mark.parametrize("executable", ["", "frozen-app", "missing/python"])
def test_without_a_second_process_this_one_does_the_work(monkeypatch, tmp_path, executable):
    monkeypatch.setattr(sys, "executable", executable and str(tmp_path / executable))
    monkeypatch.setattr(rendering, "_MIN_FOR_HELPER", 1)
    (figure,) = rendering.render_all(result("difference"))
    assert figure.files["png"].startswith(b"\x89PNG")


@pytest.fixture
def helpers(monkeypatch):
    """Record whether each save asks for the second process, on two cores. Nothing is drawn."""
    wanted = []
    monkeypatch.setattr("dissensus.core.parallel._cores", lambda: 2)
    monkeypatch.setattr(rendering, "entries", lambda result: [])
    monkeypatch.setattr(rendering, "_MIN_FOR_HELPER", 0)
    monkeypatch.setattr(rendering, "helper", lambda on: wanted.append(on) or files.helper(False))
    return wanted


@pytest.mark.parametrize("workers", [None, 1, 2])
def test_one_worker_starts_no_second_process(workers, helpers, tmp_path):
    run = {"nulls": 0, "resamples": 0, "workers": workers}
    survey, chamber = ds.simulate.positions(90).data, ds.simulate.roll_calls(20, 40)
    log = ds.simulate.log(200, topics=["tax"])
    waves = ds.cpc(survey.assign(wave=survey.index % 3), "x1", group="group", by="wave", **run)
    results = [
        waves,
        ds.stack({"a": waves, "b": waves}, by="place"),
        ds.difference(waves, waves),
        ds.correlate(waves, {"wave": [0, 1, 2], "y": [3, 1, 2]}, indicator="y", **run),
        ds.sorting(survey, ["x1", "x2"], group="group", **run),
        ds.distribution(survey, "x1", **run),
        ds.affective(survey, {"A": "x1", "B": "x2"}, valid="all", **run),
        ds.party_system({"x": [1, 4, 8], "vote": [30, 30, 40]}, "x", "vote", valid=(0, 10), **run),
        ds.roll_calls(chamber.votes, chamber.members, **run),
        ds.network(ds.simulate.network(200).links, **run),
        ds.study(log.events, **log.settings, **run),
    ]
    for made in results:
        made.save(tmp_path / "saved", pseudonymize=True)
    assert helpers == [workers != 1] * len(results)


def test_the_command_passes_its_workers_on(helpers, command, tmp_path):
    ds.simulate.positions(90).data.to_csv(tmp_path / "survey.csv", index=False)
    run = ["cpc", tmp_path / "survey.csv", "--columns", "x1", "--group", "group", "--workers", 1]
    assert command(*run, "--out", tmp_path / "saved").exit_code == 0
    assert helpers == [False]
