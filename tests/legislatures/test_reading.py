"""One chamber's votes, saved in many ways, give one result or a message that names the cause."""

import numpy as np
import pandas as pd
import pytest

import dissensus as ds

QUICK = {"dimensions": 1, "resamples": 0, "nulls": 0}
CHAMBER = ds.simulate.roll_calls(30, 60)
LONG = CHAMBER.votes.astype({"vote": str}).merge(CHAMBER.members[["member", "party"]])


def coded(yea, nay, absent=None):
    """Return the long table in other codes, with a row for each absence if that has a code."""
    wide = LONG.pivot(index=["member", "party"], columns="roll_call", values="vote")
    long = wide.melt(value_name="vote", ignore_index=False).reset_index()
    codes = {"yea": yea, "nay": nay}
    return long.assign(vote=[codes.get(vote, absent) for vote in long.vote])


def widened(long):
    wide = long.pivot(index=["member", "party"], columns="roll_call", values="vote")
    return wide.add_prefix("v").rename_axis(columns=None).reset_index()


def points(*tables, **options):
    return ds.roll_calls(*tables, **(QUICK | options)).members.set_index("member").dim1


def dropped(result):
    return result.dropped.set_index("reason")["count"].to_dict()


@pytest.fixture(scope="module")
def expected():
    return points(LONG)


@pytest.mark.parametrize("layout", [lambda long: long, widened], ids=["long", "wide"])
@pytest.mark.parametrize(
    ("codes", "options"),
    [
        ((1, 0), {}),
        ((1, 6, 9), {}),
        ((True, False), {}),
        (("Aye", " NO", "Not Voting"), {}),
        (("Y", "N", "?"), {}),
        ((1, 0, 99), {"absent": 99}),
        ((1, 3, 2), {"yea": 1, "nay": "3", "absent": [2]}),
        (("jaa", "ei", "absent"), {"yea": "Jaa", "nay": "Ei"}),
    ],
)
def test_codings(expected, tmp_path, layout, codes, options):
    table = layout(coded(*codes)).sample(frac=1, random_state=0)
    pd.testing.assert_series_equal(points(table, **options), expected)
    table.to_csv(tmp_path / "votes.csv", index=False)
    pd.testing.assert_series_equal(points(tmp_path / "votes.csv", **options), expected)


@pytest.mark.parametrize("layout", [lambda long: long, widened], ids=["long", "wide"])
@pytest.mark.parametrize(
    ("codes", "message"),
    [
        ((1, 2), "Say which is which"),
        ((1, 3, 2), "Say which is which"),
        ((1, 2, 6), "Say which is which"),
        ((1, -1, 0), "--absent -1|Say which is which"),
        ((1, 0, 9), "Say which is which"),
        (("yes", "no", "teller"), "--absent teller"),
    ],
)
def test_other_codings_are_never_guessed(layout, codes, message):
    with pytest.raises(ds.InputError, match=message):
        points(layout(coded(*codes)))


@pytest.mark.parametrize("layout", [lambda long: long, widened], ids=["long", "wide"])
def test_stata_labels_are_the_words(expected, tmp_path, layout):
    table = layout(coded(2, 1, 3))
    labels = {name: {2: "Yes", 1: "No", 3: "Abstain"} for name in table if name.startswith("v")}
    table.to_stata(tmp_path / "votes.dta", write_index=False, value_labels=labels)
    assert points(tmp_path / "votes.dta").tolist() == expected.tolist()


def test_a_matrix_and_a_rollcall_object(expected):
    wide = widened(coded(1, 2, 7)).set_index("member")
    codes = {"yea": np.array([1.0]), "nay": np.array([2.0]), "missing": np.array([7, np.nan])}
    rollcall = {"votes": wide.drop(columns="party"), "codes": codes, "legis.data": wide[["party"]]}
    assert points(rollcall).tolist() == expected.tolist()
    matrix = wide.drop(columns="party").replace({2: 0, 7: np.nan}).to_numpy(float)
    assert points(matrix, right=expected.argmax()).tolist() == expected.tolist()


def test_a_rollcall_object_and_codes_that_are_words(expected):
    def rollcall(yea, nay, absent):
        wide = widened(coded(yea, nay, absent)).set_index("member")
        codes = {"yea": [yea], "nay": [nay], "missing": [absent]}
        return {"votes": wide.drop(columns="party"), "codes": codes, "legis.data": wide[["party"]]}

    assert points(rollcall("pro", "contra", "away")).tolist() == expected.tolist()
    with pytest.raises(ds.InputError, match="yea"):
        points(rollcall(1, 2, 7), yea="yes", nay="no")


def test_columns_that_describe_members_are_not_votes(expected):
    wide = widened(coded(1, 0)).assign(
        born=np.arange(1950, 1980), state="NY", district=np.arange(30)
    )
    pd.testing.assert_series_equal(points(wide), expected)
    result = ds.roll_calls(wide.assign(woman=np.arange(30) % 2), columns="v1:v60", **QUICK)
    assert result.members.dim1.tolist() == expected.tolist()


def test_voteviews_files_as_they_are(expected):
    votes = coded(1, 6, 9).drop(columns="party")
    votes = pd.concat([votes, votes[votes.member == 1].assign(member=99912)])
    votes = votes.set_axis(["icpsr", "rollnumber", "cast_code"], axis=1)
    votes = votes.astype(float).assign(congress=116, chamber="Senate")
    members = pd.DataFrame({"icpsr": [*range(1, 31), 99912], "congress": 116})
    members["chamber"] = ["Senate"] * 30 + ["President"]
    members["party_code"], members["bioname"] = [100, 200] * 15 + [200], "Name"
    earlier = members.assign(congress=115, party_code=328)

    result = ds.roll_calls(votes, pd.concat([earlier, members]), **QUICK)
    assert result.members.dim1.tolist() == expected.tolist()
    assert result.groups.group.tolist() == [100, 200] and dropped(result)["presidents"] == 1
    house = votes.assign(chamber="House", icpsr=votes.icpsr + 100)
    with pytest.raises(ds.InputError, match="--by chamber"):
        ds.roll_calls(pd.concat([votes, house]), members)


def test_parties_may_stand_in_the_votes_and_names_beside_them(expected):
    result = ds.roll_calls(LONG, CHAMBER.members[["member"]].assign(name="Doe")[1:], **QUICK)
    assert result.members.group.tolist() == CHAMBER.members.party.tolist()
    assert result.members.name.count() == 29


def test_a_file_for_each_session(expected, tmp_path, command):
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for year, file in enumerate(files, 2000):
        LONG.assign(year=year).to_csv(file, index=False)
    assert points(files, by="year").tolist() == expected.tolist() * 2
    LONG.to_csv(files[1], index=False)
    assert "differ in their columns" in command("roll-calls", *files).output


def test_what_is_dropped_is_counted():
    before = dropped(ds.roll_calls(LONG, **QUICK)).get("unanimous roll calls", 0)
    unanimous = LONG.drop_duplicates("member").assign(roll_call=99, vote="yea")
    # A newcomer casts the only nay, so that roll call is unanimous once they have gone.
    newcomer = pd.DataFrame({"member": [77], "roll_call": 99, "vote": "nay", "party": "A"})
    table = pd.concat([LONG, LONG.head(3), unanimous, newcomer])
    assert dropped(ds.roll_calls(table, **QUICK)) == {
        "rows that repeat a vote": 3,
        "members with too few votes": 1,
        "unanimous roll calls": before + 1,
    }


def test_a_member_who_changed_party_counts_for_the_longer_one():
    table = LONG.assign(party=LONG.party.mask((LONG.member == 1) & (LONG.roll_call > 50), "B"))
    result = ds.roll_calls(table, **QUICK)
    assert result.members.group[0] == "A" and "changed" in " ".join(result.notes)


def test_members_missing_from_their_table_are_scaled_but_not_compared(expected):
    result = ds.roll_calls(CHAMBER.votes, CHAMBER.members[2:], **QUICK)
    assert result.members.dim1.tolist() == expected.tolist()
    assert result.estimates.n[0] == 28 and "lacks 2 of the 30" in result.notes[0]


@pytest.mark.parametrize(
    ("tables", "options", "message"),
    [
        ([pd.concat([LONG, LONG.assign(vote="yea")])], {}, "numbered afresh"),
        ([LONG[(LONG.member <= 15) == (LONG.roll_call <= 30)]], {"min_votes": 5}, "share no roll"),
        ([LONG], {"min_votes": 100}, "Lower min_votes"),
        ([LONG.assign(vote="yea")], {}, "not unanimous"),
        ([LONG.rename(columns={"vote": "how"})], {}, r"Name the columns for vote \("),
        ([LONG.rename(columns={"roll_call": "item"})], {}, "roll_call"),
        ([pd.concat([widened(LONG)] * 2)], {}, "several rows for the member 1"),
        ([CHAMBER.votes, CHAMBER.members.assign(member=lambda m: m.member + 50)], {}, "None of"),
        (
            [CHAMBER.votes, pd.concat([CHAMBER.members, CHAMBER.members.assign(party="C")])],
            {},
            "several groups",
        ),
        ([LONG], {"yea": 1}, "together"),
        ([LONG], {"yea": "yea", "nay": "YEA"}, "only one of"),
        ([LONG], {"dimensions": 3}, "from 1 to 2"),
        ([LONG], {"right": "C"}, "no group or scaled member 'C'"),
        ([LONG], {"where": "roll_call > 100"}, "No row"),
    ],
)
def test_faults_are_named(tables, options, message):
    with pytest.raises(ds.InputError, match=message):
        points(*tables, **options)


@pytest.mark.parametrize("codes", [("yea", "nay"), (1, 0)])
def test_an_attribute_of_ones_and_zeros_is_no_roll_call(codes):
    wide = widened(coded(*codes))
    result = ds.roll_calls(wide.assign(female=np.arange(len(wide)) % 2), **QUICK)
    assert result.members.dim1.tolist() == points(wide).tolist()
    assert "not as roll calls: 'female'" in result.notes[0]


def test_a_last_row_of_totals_is_named():
    wide = widened(coded(1, 0)).astype({"member": str})
    totals = wide.sum(numeric_only=True).to_frame().T.assign(member="Total")
    table = pd.concat([wide, totals], ignore_index=True)
    with pytest.raises(ds.InputError, match="seems to be a total"):
        points(table)
    assert points(table, where="`member` != 'Total'").tolist() == points(wide).tolist()


def test_any_column_of_sessions_can_be_time():
    votes = pd.concat(LONG.assign(riksdag=number) for number in (7, 8, 9))
    trends = ds.roll_calls(votes, by="riksdag", time="riksdag", **QUICK).trends
    assert trends.slope[0] == pytest.approx(0, abs=1e-9)
    with pytest.raises(ds.InputError, match="must name one of the columns"):
        ds.roll_calls(votes, by="riksdag", time="party", **QUICK)


@pytest.mark.parametrize("others", [slice(2, 20), slice(20, 40), slice(45, None)])
def test_roll_calls_in_other_words_are_not_passed_over(expected, others):
    wide = widened(coded("Yea", "Nay"))
    names = wide.columns[others]
    wide[names] = wide[names].replace({"Yea": "Guilty", "Nay": "Not Guilty"})
    with pytest.raises(ds.InputError, match="seem to be roll calls too"):
        points(wide)
    found = points(wide, yea=["Yea", "Guilty"], nay=["Nay", "Not Guilty"])
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_several_traits_of_members_are_no_roll_calls():
    wide = widened(coded(1, 0)).iloc[:, :32]
    traits = pd.DataFrame(
        np.eye(30, 4) + np.eye(30, 4, -9), columns=["female", "new", "list", "old"]
    )
    found = points(pd.concat([traits, wide], axis=1), min_votes=5)
    np.testing.assert_allclose(found, points(wide, min_votes=5))
