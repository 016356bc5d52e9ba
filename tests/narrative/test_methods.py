"""The methods paragraph says what was done, and nothing that was not."""

import networkx as nx
import pytest

import dissensus as ds
from dissensus.narrative.methods import methods
from tests.plots.results import MAKERS, QUICK, links, result, survey


def text_of(made):
    return " ".join(methods(made)[0])


@pytest.mark.parametrize("name", MAKERS)
def test_the_references_are_the_works_cited(name):
    paragraphs, references = methods(result(name))
    text = " ".join(paragraphs)
    assert references and all(f"({work.names} {work.year})" in text for work in references)
    assert text.endswith(f"dissensus {ds.__version__}, with seed 0.")
    assert "None" not in text and "nan" not in text.split()


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({"group": "party"}, ["given by party", "30 bootstrap", "2 permutations"], ["weighted"]),
        ({"group": "party", "resamples": 0, "nulls": 0}, ["not standardized"], ["Interv", "null"]),
        (
            {"group": "party", "weights": "year", "strata": "region", "psu": "like_left"},
            ["weighted by year", "units in like_left within the strata of region (Rao and Wu"],
            [],
        ),
        (
            {"cluster": "hclust", "linkage": "ward", "n_groups": "auto", "confidence": 0.9},
            ["ward linkage", "silhouette", "(90%)", "clustered afresh", "uniform"],
            ["permutations"],
        ),
        (
            {"group": "party", "standardize": True, "by": "year", "valid": (-9, 9.5)},
            ["were standardized", "Each value of year", "outside -9 to 9.5"],
            [],
        ),
    ],
)
def test_the_options_of_positions_are_described(options, said, unsaid):
    text = text_of(ds.cpc(survey(60), "x", **(QUICK | options)))
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({"restarts": 3}, ["3 restarts", "holds 0.2/K", "2 rewirings", "searched again"], ["NMI"]),
        (
            {"nulls": 0, "resamples": 0, "min_share": 0},
            ["hub-and-spoke"],
            ["rewir", "Interv", "holds"],
        ),
        (
            {"node_groups": {n: n % 2 for n in range(200)}, "node_elites": [0, 1]},
            ["We supplied the camps", "We supplied the elites", "given the same camps"],
            ["searched", "hub-and-spoke"],
        ),
        ({"n_groups": "auto", "min_weight": 0.5}, ["number of camps", "0.2/K", "below 0.5"], []),
    ],
)
def test_the_options_of_networks_are_described(options, said, unsaid):
    text = text_of(ds.network(links(200), **(QUICK | options)))
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []


def test_an_undivided_network_claims_no_measures_unless_they_were_assumed():
    assert "AEI" not in text_of(result("undivided"))
    assumed = text_of(ds.network(nx.karate_club_graph(), assume_divided=True, **QUICK))
    assert "assumed camps regardless" in assumed and "AEI" in assumed


def test_a_study_describes_its_periods():
    assert "2019 (2019-01-21 to 2019-04-14)" in text_of(result("study"))
    assert "windows of 6 weeks that start 3 weeks apart" in text_of(result("windows"))


def test_a_difference_tells_its_samples_apart():
    text = text_of(result("difference"))
    assert "first sample, we used the rows where year == 2023" in text
    assert "second sample, we used the rows where year == 2011" in text


def test_a_comparison_opens_with_the_measure_and_claims_no_null_that_it_did_not_use():
    text = text_of(result("difference"))
    assert text.startswith("We compared two samples: the first is year == 2023")
    assert text.index("We measured") < text.index("first sample,") < text.index("Intervals")
    # The normalized CPC is made from the null's mean. Reiljan's index is only tested against it.
    assert "permutations of the groups" in text
    feelings = result("affective")
    assert "permutations of the groups" in text_of(feelings)
    assert "permutations of the groups" not in text_of(ds.difference(feelings, feelings))


def test_intervals_over_accounts_are_described():
    assert "jackknife" in text_of(result("study"))


@pytest.mark.parametrize(
    ("kind", "constant", "value", "said"),
    [
        ("network", "networks.SIZE_TOLERANCE", 0.05, "within {:.0%} of the observed sizes"),
        ("network", "networks.N_AXES", 5, "first {} axes"),
        ("network", "networks.PRIOR_LINKS", 0.5, "prior of {} links"),
        ("roll_calls", "legislatures.INTERCEPT_VARIANCE", 25, "variance {} on the intercepts"),
        ("sorting", "sorting.N_BINS", 10, "into {} bins"),
    ],
)
def test_constants_are_taken_from_the_code(kind, constant, value, said, monkeypatch):
    if kind == "roll_calls":
        chamber = ds.simulate.roll_calls(20, 40)
        made = ds.roll_calls(chamber.votes, chamber.members, nulls=0, resamples=0)
    elif kind == "sorting":
        made = ds.sorting(ds.simulate.positions(90).data, ["x1", "x2"], group="group")
    else:
        made = result(kind)
    assert said.format(value) in text_of(made)
    monkeypatch.setattr(f"dissensus.narrative.methods.{constant}", 3 * value)
    assert said.format(3 * value) in text_of(made)
