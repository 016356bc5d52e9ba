"""A log's columns are taken for what they are, or the user is asked."""

import json

import numpy as np
import pandas as pd
import pytest

import dissensus as ds
from dissensus.events.networks import read_network
from tests.events.exports import writers
from tests.io.writing import pairs, refusal, write
from tests.studies.logs import dropped_from_log, events_of, study

N = 120
SOURCE, TARGET = np.random.default_rng(0).integers(30, size=(2, N))
REPOSTERS, AUTHORS = ([f"u{number}" for number in end] for end in (SOURCE, TARGET))
LINKS = list(zip(REPOSTERS, AUTHORS, strict=True))
APPS = np.resize(["TweetDeck", "web", "IFTTT"], N)
DAYS = pd.Timestamp("2023-03-01") + pd.to_timedelta(np.arange(N) % 28, unit="D")


@pytest.mark.parametrize(
    "columns",
    [
        {"source": APPS, "user_screen_name": REPOSTERS, "retweet_screen_name": AUTHORS},
        {"source": APPS, "from_user": REPOSTERS, "text": [f"RT @{name}: Hi" for name in AUTHORS]},
        {"user_id": SOURCE, "screen_name": REPOSTERS, "retweeted_user": AUTHORS},
        {"username": AUTHORS, "retweeted_by": REPOSTERS},
        {"forwarded_from": AUTHORS, "channel": REPOSTERS},
        {"orig_user": AUTHORS, "rt_user": REPOSTERS},
    ],
)
def test_the_ends_are_the_columns_that_share_accounts_in_the_direction_named(columns):
    assert pairs(read_network(pd.DataFrame(columns))) == LINKS


@pytest.mark.parametrize("read", [read_network, study])
@pytest.mark.parametrize(
    "columns",
    [
        {"user_id": SOURCE, "retweeted_id": 10**6 + TARGET, "lang": "en"},
        {"date": DAYS, "username": REPOSTERS, "lang": np.resize(["en", "fi"], N), "text": "Hi"},
        {"source": APPS, "original_poster": AUTHORS, "text": "Hi"},
    ],
)
def test_guessed_ends_must_share_an_account(read, columns):
    assert "share no account" in refusal(read, pd.DataFrame(columns))


def test_ends_that_the_user_or_the_header_names_need_share_none():
    log = pd.DataFrame({"user_id": SOURCE, "retweeted_id": 100 + TARGET})
    assert events_of(study(log, source="user_id", target="retweeted_id")) == {"network": N}
    assert events_of(study(log.set_axis(["from", "to"], axis=1))) == {"network": N}


def test_whole_records_are_no_ids():
    users = [{"id": int(number), "followers": place} for place, number in enumerate(SOURCE)]
    assert "holds records" in refusal(study, {"source": users, "target": TARGET})


@pytest.mark.parametrize("name", ["retweeted_at", "retweet_datetime", "repost_ts"])
@pytest.mark.parametrize("other", ["created_at", "time", "post_date"])
def test_a_reposts_time_beside_the_originals_is_asked_for(name, other):
    log = {"source": REPOSTERS, "target": AUTHORS, other: DAYS - pd.Timedelta("60D"), name: DAYS}
    assert f"'{other}' and '{name}'" in refusal(study, log, window="1M")
    assert events_of(study(log, window="1M", time=name)) == {"2023-03-01": N}


def test_dates_that_a_spreadsheet_turned_round_are_refused():
    times = np.where(DAYS.day <= 12, DAYS.strftime("%Y-%d-%m"), DAYS.strftime("%d/%m/%Y"))
    log = {"source": REPOSTERS, "target": AUTHORS, "time": times}
    assert "days for months" in refusal(study, log, window="1M", date_order="dmy")


@pytest.mark.parametrize(
    "columns",
    [
        {"is_forward": [1, 0]},
        {"retweet_flag": [True, False]},
        {"collection": ["app.bsky.feed.repost", "app.bsky.feed.like"]},
        {"object_type": ["tweet", "tweet"], "type": ["retweet", "like"]},
    ],
)
def test_further_marks_of_a_repost(columns):
    marks = {name: np.resize(values, N) for name, values in columns.items()}
    result = study({"source": REPOSTERS, "target": AUTHORS, **marks})
    assert dropped_from_log(result) == {"not a repost": N // 2}


def test_a_log_with_a_file_or_a_folder_for_each_kind(tmp_path):
    log = pd.DataFrame({"source": REPOSTERS, "target": AUTHORS})
    log["type"] = np.resize(["retweet", "like", "mention"], N)
    for kind, rows in log.groupby("type"):
        rows.to_csv(tmp_path / f"{kind}.csv")
    assert events_of(study(tmp_path)) == {"network": N // 3}
    log.to_parquet(tmp_path / "parts", partition_cols=["type"])
    assert "type=like" in refusal(study, tmp_path / "parts")
    assert events_of(study(tmp_path / "parts" / "type=retweet")) == {"network": N // 3}


@pytest.fixture
def events():
    return pd.DataFrame(
        {"source": SOURCE + 1, "target": TARGET + 1, "key": range(1, N + 1)}
    ).assign(time=DAYS.tz_localize("UTC"), kind="repost", text="Hi")


@pytest.fixture
def four_cat(events):
    return pd.DataFrame(writers.documents(events, "4cat"))


def test_a_tabular_export_takes_the_users_time_and_weight(four_cat):
    table = four_cat.assign(seen=DAYS + pd.Timedelta("31D"), n=2)
    assert events_of(study(table, time="seen", weight="n", window="1M")) == {"2023-04-01": 2 * N}
    assert "Leave out kind" in refusal(study, table, kind="is_quote_tweet")


def test_an_export_with_pseudonyms_at_one_end_is_refused(four_cat):
    table = four_cat.assign(author="hash" + four_cat.author)
    assert "share no account" in refusal(study, table)


def test_an_export_whose_ids_pandas_saved_as_numbers(events, tmp_path):
    posts = [post | {"id_str": int(post["id_str"])} for post in writers.documents(events, "v1.1")]
    path = write(tmp_path, "\n".join(map(json.dumps, posts)))
    assert events_of(study(path)) == {"network": N}


def test_a_cross_table_is_a_matrix_but_not_with_its_totals():
    ends = [pd.Series(REPOSTERS + AUTHORS, name="who"), pd.Series(AUTHORS + REPOSTERS)]
    found = read_network(pd.crosstab(*ends))
    assert set(map(frozenset, pairs(found))) == set(map(frozenset, LINKS))
    assert "is a total" in refusal(ds.network, pd.crosstab(*ends, margins=True))


@pytest.mark.parametrize(
    "columns",
    [
        {"content_type": ["tweet", "photo"]},
        {"subject_type": ["app.bsky.feed.post"]},
        {"is_retweeted": [True, False]},
        {"user": ["someone"]},
    ],
)
def test_other_columns_take_no_links_away(columns):
    others = {name: np.resize(values, N) for name, values in columns.items()}
    assert pairs(read_network({"source": REPOSTERS, "destination": AUTHORS, **others})) == LINKS


def test_a_file_of_replies_with_a_flag_for_quotes(tmp_path):
    log = pd.DataFrame({"source": REPOSTERS, "target": AUTHORS, "is_quote": False})
    (folder := tmp_path / "state=MT").mkdir()
    for kind in ("retweet", "reply"):
        log.assign(type=kind).to_csv(folder / kind)
    assert dropped_from_log(study(tmp_path)) == {"reply": N}


def test_ids_that_pandas_saved_as_floats_still_overlap(tmp_path):
    log = pd.DataFrame({"user_id": SOURCE, "retweeted_user_id": TARGET.astype(float)})
    assert events_of(study(write(tmp_path, log.to_csv()))) == {"network": N}


@pytest.mark.parametrize("form", ["v2 pages", "mastodon", "jetstream 1"])
def test_files_that_name_accounts_in_two_ways_make_no_camps(events, tmp_path, form):
    export = writers.write(tmp_path / "export", events, form)
    pd.DataFrame({"source": REPOSTERS, "target": AUTHORS}).to_csv(plain := tmp_path / "plain")
    assert "no account could be in both" in refusal(study, tmp_path)
    apart = study(None, periods={"one": {"events": export}, "other": {"events": plain}})
    assert events_of(apart) == {"one": N, "other": N}


def test_a_repost_in_a_feed_and_in_jetstream_counts_once(tmp_path):
    post = "at://did:plc:bo/app.bsky.feed.post/p"
    event = writers.commit("ann", "repost", "k", DAYS[0], {"subject": {"uri": post}}, 1)
    reason = {"by": {"did": "did:plc:ann"}, "uri": "at://did:plc:ann/app.bsky.feed.repost/k"}
    item = {"post": {"uri": post, "author": {"did": "did:plc:bo"}}, "reason": reason}
    writers.write_lines(tmp_path / "stream", [event])
    writers.write_lines(tmp_path / "feed", [item])
    assert dropped_from_log(study(tmp_path)) == {"repeat of an event": 1}


def test_zeeschuimer_gives_all_of_a_long_post(tmp_path):
    note = {"note_tweet_results": {"result": {"text": "It begins, and ends on tax"}}}
    original = {"legacy": {"user_id_str": "2", "full_text": "It begins"}, "note_tweet": note}
    legacy = {"user_id_str": "1", "retweeted_status_result": {"result": original}}
    path = writers.write_lines(tmp_path / "log", [{"rest_id": "9", "legacy": legacy}])
    assert events_of(study(path, topics=["tax"])) == {"tax": 1}


def test_a_file_beside_its_compressed_copy_is_not_counted_twice(tmp_path):
    for name in ("log.csv", "log.csv.gz"):
        pd.DataFrame(LINKS, columns=["source", "target"]).to_csv(tmp_path / name)
    assert "log.csv is in" in refusal(study, tmp_path)
    assert events_of(study(tmp_path / "*.gz")) == {"network": N}
