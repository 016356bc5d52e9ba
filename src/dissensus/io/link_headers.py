"""The usual names of a list's columns of links, and whether its first row holds names at all."""

import re
from collections.abc import Sequence

from dissensus.io.headers import HeaderRule, Row, bare_name, filled, is_word, recurs
from dissensus.io.numbers import MISSING_SIGNS, is_number

# The usual names of columns, as `bare_name` gives them.
WEIGHT_NAME = re.compile(r"(edge|link)?weights?")
TEXT_NAME = re.compile(r"(full|tweet|post|original)?text|tweet|body|content|hashtags?|message")
_ACCOUNT = r"(user|author|account|node|vertex|actor|id|name|screen|handle|str|did)*"
SOURCE_NAME = re.compile(
    rf"{_ACCOUNT}(source|src|from|sender|retweeter|reposter|(retweeted|reposted|shared)by"
    rf"|follower|ego|citing){_ACCOUNT}|vertex1"
)
TARGET_NAME = re.compile(
    rf"{_ACCOUNT}(target|tgt|trg|dst|dest|destination|to|receiver|recipient|retweeted|reposted"
    rf"|(forwarded|fwd)from|followed|followee|alter|cited|original|orig(?=user|author)){_ACCOUNT}|vertex2"
    "|retweet(screenname|userid)"
)
AUTHOR_NAME = re.compile(rf"(user|author|account|screen|handle){_ACCOUNT}")
NEVER_ACCOUNTS = re.compile(
    rf"{WEIGHT_NAME.pattern}|\w*text|tweet|body|content|message|\w*(?<!ac)count"
    r"|(n|num)?re(tweet|post)s|w|n|size|freq(uency)?|value|strength"
)
NOT_ACCOUNTS = re.compile(
    rf"{NEVER_ACCOUNTS.pattern}|hashtags?|\w*(reply|replied|quote)\w*"
    r"|(unix)?(time|date)(time|stamp)?|createdat|year|type"
    r"|kind|label|topic|notes?|comments?|(edge|link|tweet|post|row)?(id|no|nr|number)|index|row"
    r"|(unnamed|indexlevel|column)\d+|"
)
_USUAL = re.compile(
    rf"{SOURCE_NAME.pattern}|{TARGET_NAME.pattern}|{_ACCOUNT}[12ab]?|(v|x|var|col(umn)?)[012]"
    "|whom?|head|tail|parent|child|poster|tweeter|mentioned|hashtag"
)
TIME_START = r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}\b|\d\d?:\d\d"
_MARKED = re.compile(rf"@|did:|https?:|{TIME_START}")


class LinkHeader(HeaderRule):
    """The header of an edge list, which often has none."""

    header_is_optional = True

    def recognises(self, row: Row) -> bool:
        """Know the names that the user gave, or else the usual ones for the two ends."""
        if self.wanted:
            return super().recognises(row)
        if any(re.match(TIME_START, cell) for cell in set(row)):  # A post may say "from" and "to".
            return False
        keys = [bare_name(cell) for cell in set(row) if len(cell) < 40]
        return any(map(SOURCE_NAME.fullmatch, keys)) and any(map(TARGET_NAME.fullmatch, keys))

    def is_title(self, row: Row, below: Row, body: Sequence[Row], set_apart: bool) -> bool:
        """Know also a short title over a gap, and words without usual names over a header."""
        if super().is_title(row, below, body, set_apart):
            return True
        if _has_usual_names(row):
            return False
        is_over_header = is_word(row[0]) and self.suspects(below, body) and not recurs(below, body)
        return is_over_header or (set_apart and filled(row) < filled(below))

    def suspects(self, first: Row, body: Sequence[Row]) -> bool:
        """Take a row for a header if it has usual names, or is plainly unlike the rows below."""
        if LinkHeader().recognises(first) or _heads_row_names(first, body):
            return True
        cells = [cell.strip() for cell in first]
        # v1 is an account where v2 and v30 are.
        stems = {_stem(cell) for row in body if row != first for cell in row[:2]} - {""}
        if stems & set(map(_stem, cells[:2])):
            return False
        if any(is_number(cell) or re.match(TIME_START, cell) for cell in cells):
            return False
        columns = [[row[at].strip() for row in body if at < len(row)] for at in range(len(cells))]
        further = [c for c, below in zip(cells[2:], columns[2:], strict=True) if c not in below]
        return (
            any(map(_stands_out, cells, columns))
            or _has_usual_names(cells)
            or any(key and NOT_ACCOUNTS.fullmatch(key) for key in map(bare_name, further))
            or (len(cells) > 2 and not cells[0])
        )


def _has_usual_names(row: Row) -> bool:
    return sum(bool(key and _USUAL.fullmatch(key)) for key in map(bare_name, row)) >= 2


def _stem(account: str) -> str:
    return re.sub(r"\d+$", "0", account.strip())


def _stands_out(cell: str, below: list[str]) -> bool:
    """Know a word above numbers, times, or ids with a prefix such as @, did: or https:."""
    top = [each for each in below[: max(1, min(len(below) // 2, 20))] if each]
    if not top or cell.lower() in MISSING_SIGNS:
        return False
    marked = len(below) >= 5 and all(map(_MARKED.match, filter(None, below)))
    return all(map(is_number, top)) or (marked and not _MARKED.match(cell))


def _heads_row_names(first: Row, body: Sequence[Row]) -> bool:
    """Know a corner cell above row numbers, or above the names of a matrix's rows."""
    corner, *top = (cell.strip() for cell in first)
    side = [row[0].strip() for row in body if filled(row) > 1]
    if len(top) < 2 or len(set(side)) < len(side) or is_number(corner):
        return False
    return not corner or (len(side) > 2 and set(side) <= set(top))
