"""Bluesky: Jetstream in both of its versions, and the feeds of its API."""

from typing import Any

from msgspec import field

from dissensus.events.exports.records import DELETES, OTHER, REPOST, Event, Fields, Id, other_kind

_POST, _REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"


class PostReference(Fields):
    uri: str = ""


class Embed(Fields):
    record: Fields | None = None
    external: PostReference | None = None


class Content(Fields):
    """The record of a post or a repost."""

    subject: PostReference | str | None = None
    createdAt: str | None = None
    text: str = ""
    tags: list[str] | None = None
    embed: Embed | None = None
    reply: Fields | None = None


class Profile(Fields):
    did: str | None = None
    handle: str | None = None


class Message(Fields):
    """An event. Version 1 nests its `commit`, and version 2 is all in `payload`."""

    did: str | None = None
    time_us: Id = None
    commit: "Message | None" = None
    operation: str | None = None
    collection: str | None = None
    rkey: str | None = None
    record: Content | None = None
    payload: "Message | None" = None
    time: Id = None
    identity: Profile | None = None


def is_jetstream(document: dict[str, Any]) -> bool:
    payload = document.get("payload")
    if isinstance(payload, dict):
        return str(payload.get("did")).startswith("did:")
    nested = any(isinstance(document.get(key), dict) for key in ("commit", "identity", "account"))
    return nested and "did" in document and "time_us" in document


def read_jetstream(message: Message) -> list[Event]:
    """Read one event. A repost has no text, so a post's record carries its own for the join."""
    event = message.payload or message
    commit = event.commit or event
    collection, record = commit.collection, commit.record
    if collection != _REPOST and collection != _POST:
        if event.identity:
            return [(OTHER, None, None, event.did, None, None, event.identity.handle)]
        return [(OTHER,)]
    key = commit.rkey and f"at://{event.did}/{collection}/{commit.rkey}"
    if commit.operation != "create" or record is None:
        undoes = commit.operation == "delete" and collection == _REPOST
        return [(DELETES, key) if undoes else (OTHER,)]
    if collection == _POST:
        return [
            (other_kind(record.embed and record.embed.record, record.reply), key, _text(record))
        ]
    post = record.subject.uri if isinstance(record.subject, PostReference) else ""
    author = post.split("/")[2] if post.startswith("at://did:") else None
    time = event.time_us or event.time
    return [(REPOST, key, None, event.did, author, time, None, None, post, record.createdAt)]


def _text(record: Content) -> str:
    text = record.text
    for tag in record.tags or ():
        text += f" #{tag}"
    if record.embed and record.embed.external:
        text += f" {record.embed.external.uri}"
    return text


class PostView(Fields):
    uri: str | None = None
    author: Profile = field(default_factory=Profile)
    record: Content = field(default_factory=Content)


class Resharing(Fields):
    by: Profile | None = None
    uri: str | None = None  # Newer servers give it, and Jetstream knows the repost by it.
    indexedAt: str | None = None
    indexed_at: str | None = None  # As the Python client writes it.


class FeedItem(Fields):
    """An item of an author's feed or a timeline, or a page of them."""

    post: PostView | None = None
    reason: Resharing | None = None
    feed: "list[FeedItem] | None" = None


def is_feed(document: dict[str, Any]) -> bool:
    items = document.get("feed")
    item = items[0] if isinstance(items, list) and items else document
    post = item.get("post") if isinstance(item, dict) else None
    return isinstance(post, dict) and str(post.get("uri")).startswith("at://")


def read_feed(item: FeedItem) -> list[Event]:
    post, reason = item.post, item.reason
    if post is None:
        return [event for each in item.feed or () for event in read_feed(each)]
    record, author = post.record, post.author
    if reason is None or reason.by is None:  # A pinned post has a reason too, but nobody's.
        return [(other_kind(record.embed and record.embed.record, record.reply), post.uri)]
    by, time = reason.by, reason.indexedAt or reason.indexed_at
    key = reason.uri or f"{by.did} {post.uri} {time}"
    return [(REPOST, key, _text(record), by.did, author.did, time, by.handle, author.handle)]
