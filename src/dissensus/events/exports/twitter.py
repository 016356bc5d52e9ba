"""X: its API v2 and v1.1, as they came or from twarc2 or academictwitteR, and Zeeschuimer."""

from html import unescape
from typing import Any

from dissensus.events.exports.records import REPOST, Event, Fields, Id, NoList, other_kind

_V2_MARKS = {"referenced_tweets", "referenced_posts", "__twarc"}
_V2_MARKS |= {"edit_history_tweet_ids", "edit_history_post_ids"}
_REPOSTED = ("retweeted", "reposted")


class User(Fields):
    id: Id = None
    id_str: Id = None
    username: str | None = None
    screen_name: str | None = None


class Address(Fields):
    expanded_url: str | None = None


class Entities(Fields):
    urls: list[Address] | NoList = None
    mentions: list[User] | NoList = None


class Includes(Fields):
    users: list[User] | NoList = None
    tweets: "list[Tweet] | NoList" = None
    posts: "list[Tweet] | NoList" = None


class Tweet(Fields):
    """A post under either version's names, a reference to one, or a page of them."""

    id: Id = None
    text: str | None = None
    created_at: str | None = None
    entities: Entities | None = None
    # Version 2.
    author_id: Id = None
    author: User | None = None
    type: str | None = None
    referenced_tweets: "list[Tweet] | NoList" = None
    referenced_posts: "list[Tweet] | NoList" = None
    note_tweet: "Tweet | None" = None
    note_post: "Tweet | None" = None
    data: "list[Tweet] | Tweet | None" = None
    includes: Includes | None = None
    # Version 1.1.
    id_str: Id = None
    user: User | None = None
    full_text: str | None = None
    extended_tweet: "Tweet | None" = None
    retweeted_status: "Tweet | None" = None
    quoted_status: Fields | None = None
    is_quote_status: bool | None = None
    in_reply_to_status_id: Id = None
    in_reply_to_status_id_str: Id = None
    statuses: "list[Tweet] | None" = None


def is_v2(document: dict[str, Any]) -> bool:
    posts = document.get("data")
    post = posts[0] if isinstance(posts, list) and posts else posts
    if isinstance(post, dict):
        return "id" in post and ("author_id" in post or "includes" in document)
    return "id" in document and not _V2_MARKS.isdisjoint(document)


def is_v1(document: dict[str, Any]) -> bool:
    posts = document.get("statuses")
    post = posts[0] if isinstance(posts, list) and posts else document
    user = post.get("user") if isinstance(post, dict) and "created_at" in post else None
    return isinstance(user, dict) and ("id_str" in user or "id" in user)


def read_tweets(page: Tweet) -> list[Event]:
    """Read a post, or a page whose `includes` hold the originals and their authors."""
    posts = page.data or page.statuses
    if posts is None:
        # Without an id it is a page with no results, or the API's word of an error.
        return [_event(page, {}, {})] if page.id or page.id_str else []
    if isinstance(posts, Tweet):
        posts = [posts]
    included = page.includes or Includes()
    originals = {post.id: post for post in (*posts, *(included.tweets or included.posts or ()))}
    handles = {user.id: user.username for user in included.users or ()}
    return [_event(post, originals, handles) for post in posts]


def _event(post: Tweet, originals: dict[Id, Tweet], handles: dict[Id, str | None]) -> Event:
    original = post.retweeted_status
    quotes: object = post.quoted_status or post.is_quote_status
    replies: object = post.in_reply_to_status_id_str or post.in_reply_to_status_id
    for reference in post.referenced_tweets or post.referenced_posts or ():
        if reference.type in _REPOSTED:
            original = originals.get(reference.id, reference)
        quotes = quotes or reference.type == "quoted"
        replies = replies or reference.type == "replied_to"
    key = post.id_str or post.id
    if original is None:
        return other_kind(quotes, replies), key
    source, source_handle = _author(post)
    target, target_handle = _author(original)
    if target is None:
        target, target_handle = _named_in_text(post, handles)
    text = _text(original) or _text(post)
    source_handle = source_handle or handles.get(source)
    target_handle = target_handle or handles.get(target)
    return REPOST, key, text, source, target, post.created_at, source_handle, target_handle


def _author(post: Tweet) -> tuple[Id, str | None]:
    user = post.author or post.user
    if user is None:
        return post.author_id, None
    return post.author_id or user.id_str or user.id, user.username or user.screen_name


def _named_in_text(post: Tweet, handles: dict[Id, str | None]) -> tuple[Id, str | None]:
    """Find the account of a repost's `RT @name:`, where the original was not collected."""
    mentioned = (post.entities and post.entities.mentions) or ()
    prefix = (post.text or "").partition(":")[0].lower()
    for account, handle in (*((user.id, user.username) for user in mentioned), *handles.items()):
        if account and handle and prefix == f"rt @{handle.lower()}":
            return account, handle
    return None, None


def _text(post: Tweet) -> str:
    """Return a post's whole text, and the addresses that its short links stand for."""
    whole = post.note_tweet or post.note_post or post.extended_tweet or post
    text = unescape(whole.full_text or whole.text or "")
    entities = whole.entities or post.entities
    for address in (entities and entities.urls) or ():
        text += f" {address.expanded_url or ''}"
    return text


class Legacy(Tweet):
    user_id_str: str | None = None
    screen_name: str | None = None
    retweeted_status_result: "Captured | None" = None


class Captured(Fields):
    """Any level of what Zeeschuimer keeps of X's own site, where posts and users nest alike."""

    rest_id: str | None = None
    legacy: Legacy | None = None
    screen_name: str | None = None
    user: User | None = None
    data: "Captured | None" = None
    result: "Captured | None" = None
    tweet: "Captured | None" = None
    core: "Captured | None" = None
    user_results: "Captured | None" = None
    note_tweet: "Captured | None" = None
    note_tweet_results: "Captured | None" = None
    text: str | None = None


def is_captured(document: dict[str, Any]) -> bool:
    if "rest_id" in document:  # 4CAT passes on only the `data`.
        return "legacy" in document
    return document.get("source_platform") in ("twitter.com", "x.com") and "data" in document


def read_captured(item: Captured) -> list[Event]:
    post = _as_tweet(item)
    if isinstance(post, Legacy) and post.retweeted_status_result:
        post.retweeted_status = _as_tweet(post.retweeted_status_result)
    return [_event(post, {}, {})]


def _as_tweet(item: Captured) -> Tweet:
    while inner := item.data or item.result or item.tweet:
        item = inner
    post = item.legacy or Legacy()
    post.id_str = item.rest_id or post.id_str
    post.author_id, post.user = post.user_id_str, item.user
    note = item.note_tweet and item.note_tweet.note_tweet_results
    if note and note.result:  # The rest of a post of over 280 characters.
        post.full_text = note.result.text or post.full_text
    user = item.core and item.core.user_results and item.core.user_results.result
    if user:
        # The handle has moved from `legacy` to `core`.
        names = [part.screen_name for part in (user.core, user.legacy) if part]
        post.user = User(id_str=user.rest_id, screen_name=next(filter(None, names), None))
    return post
