"""How a delimited text file is laid out, judged from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from dissensus.io import limits
from dissensus.io.headers import HeaderRule, Heading, Row, filled, is_word, read_heading, recurs
from dissensus.io.numbers import is_number
from dissensus.io.sources import EmptyError

# In order of preference: a comma may be a decimal mark, and a space part of a name.
SEPARATORS = ("\t", ";", "|", ",", " ")
_SAMPLE_LINES = 500
_SAMPLE_WIDTH = 1_000_000
_ATTRIBUTES = re.compile(r"^(\S+ \S+) \{(?:.*?'weight': (?:np\.\w+\()?([-+.\deE]+))?.*\}$", re.M)
_ESCAPED_QUOTE = re.compile(r'\\"\w')
_WORDS_OF_R = {"NA", "NaN", "Inf", "TRUE", "FALSE"}

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_LENGTH))


@dataclass(frozen=True)
class Layout:
    """What is needed to read the rows.

    Attributes:
        separator: What parts the cells. A space stands for any run of spaces and tabs.
        heading: The header, and the number of lines above the first row of data.
        quotes_text: Whether text is in quotes, as R writes it, so that a bare NA is missing.
        escapes_quotes: Whether a quote inside a cell follows a backslash, as in R's write.table.
    """

    separator: str
    heading: Heading
    quotes_text: bool
    escapes_quotes: bool


def is_comment(line: str, separator: str, width: int | None = None) -> bool:
    """Tell a comment from a row whose first cell is a hashtag, or a header that begins with #."""
    if not line.startswith(("#", "% ", "%\n", "%%", "// ")):
        return False
    if separator == " " or re.match(r"[#%/]+( |$)", line):
        return True
    cells = len(next(csv.reader([line], delimiter=separator)))
    return cells == 1 if width is None else cells != width


def squeeze(text: str) -> str:
    """Part cells by single spaces, and turn networkx's attributes into a weight."""
    if "{" in text:
        text = _ATTRIBUTES.sub(lambda match: f"{match[1]} {match[2] or 1}", text)
    if any(gap in text for gap in ("\t", "  ", " \n", "\n ")) or " " in (text[:1], text[-1:]):
        return "\n".join(" ".join(line.split()) for line in text.split("\n"))
    return text


def find_layout(sample: str, name: str, rule: HeaderRule) -> Layout:
    """Find the separator, the header and the first row of data."""
    escapes = sample.startswith('"') and _ESCAPED_QUOTE.search(sample) is not None
    if escapes:
        sample = sample.replace('\\"', '""')
    lines = [line + "\n" for line in sample.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]]
    # Some of the marks may be text, so only a count far past the limit is refused unread.
    n_marks = max(line.count(mark) for line in lines for mark in SEPARATORS)
    limits.check_limit(name, n_marks // 20, limits.MAX_COLUMNS, "columns")
    separator = _find_separator([line[:_SAMPLE_WIDTH] for line in lines], rule)
    records = list(_records(lines, separator, rule))
    rows = [cells for _, cells in records]
    if not any(map(filled, rows)):
        raise EmptyError(name)
    if separator == " ":
        _join_titles(rows, rule)
    start, headed = rule.find(rows)
    first, body = rows[start], list(filter(filled, rows[start + 1 :]))
    limits.check_limit(name, len(first), limits.MAX_COLUMNS, "columns")
    first_lines = [number for number, _ in records] + [len(lines)]
    quoted = headed and _quotes_its_text(lines[first_lines[start] :], first)
    if headed and (quoted or separator != ",") and _has_row_names(first, body):
        first.insert(0, "")
    width = len(first)
    if not headed:  # An edge list may give a weight to some links only.
        weighted = [len(row) for row in body if separator == " " and all(map(is_number, row[2:]))]
        width = max(width, _usual_width(body)[0], *weighted)
    heading = read_heading(rows, start, headed, width)
    return Layout(separator, heading._replace(n_rows=first_lines[heading.n_rows]), quoted, escapes)


def _records(lines: list[str], separator: str, rule: HeaderRule) -> Iterator[tuple[int, list[str]]]:
    """Yield the line at which each row begins, and its cells."""
    numbers: list[int] = []

    def feed() -> Iterator[str]:
        for number, line in enumerate(lines):
            if not numbers and is_comment(line, separator):
                bare = line.lstrip("#%/ ")  # NumPy writes its header as a comment.
                if rule.recognises(bare.split(None if separator == " " else separator)):
                    line = bare
                elif rule.header_is_optional or not _heads_data(lines[number:], separator):
                    continue
            numbers.append(number)
            yield squeeze(line) if separator == " " else line

    for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
        yield numbers[0], cells
        numbers.clear()


def _heads_data(lines: list[str], separator: str) -> bool:
    """Know a header such as "% of votes,party": it is as wide as the row of numbers under it."""
    first, second = (line.split(separator) for line in [*lines, ""][:2])
    fits = separator != " " and len(first) == len(second) > 1
    return fits and any(map(is_number, second)) and not is_comment(lines[1], separator)


def _join_titles(rows: list[list[str]], rule: HeaderRule) -> None:
    """Make one cell again of each line of prose that spaces split above the table."""
    width, count = _usual_width(rows[1:])
    for place, row in enumerate(rows):
        is_row = rule.recognises(row) or all(map(is_number, row[2:]))
        if count and len(row) > width and not is_row:
            rows[place] = [" ".join(row)]
        elif len(row) > 1:
            return


def _usual_width(rows: Iterable[Row]) -> tuple[int, int]:
    """Return the commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.items(), key=lambda item: item[::-1], default=(1, 0))


def _find_separator(lines: list[str], rule: HeaderRule) -> str:
    """Choose the mark that shows the header's names, or else that splits the most rows alike.

    Spaces are in names and prose too, so they must split twice as many rows as any mark does.
    """
    if any(map(_ATTRIBUTES.match, lines[:200])):
        return " "
    tables = {}
    for mark in SEPARATORS:
        tables[mark] = [row for _, row in islice(_records(lines, mark, rule), 200) if filled(row)]
    if _is_one_column(tables["\t"], rule):
        return "\t"
    # A mark inside quotes leaves one of them behind in the first cell.
    split = {m: [r for r in tables[m] if len(r) > 1 and not r[0].count('"') % 2] for m in tables}
    spaced = split.pop(" ")
    naming = [mark for mark in split if any(map(rule.recognises, split[mark]))]
    if _has_decimal_commas(tables[" "], rule):
        split[","] = []
    best = max(naming or split, key=lambda mark: len(split[mark]) + _usual_width(split[mark])[1])
    if naming or 2 * len(spaced) <= len(tables[" "]):
        return best
    if best == "\t" and _mixes_tabs_and_spaces(split[best], spaced):
        return " "
    return best if 2 * len(split[best]) >= _usual_width(spaced)[1] else " "


def _has_decimal_commas(spaced: list[list[str]], rule: HeaderRule) -> bool:
    """Say whether the commas of rows that spaces part are inside numbers, but for some prose."""
    cells = [cell for row in spaced for cell in row if "," in cell]
    inner = [cell for cell in cells if re.search(r",\S", cell)]
    n_in_prose = sum(cell.endswith(",") for cell in cells)
    width, n_alike = _usual_width(spaced)
    # `Acct 1,2` is a link, unless the table needs a header to be one.
    is_clear = width > 2 or not rule.header_is_optional
    is_split = 2 * n_alike > len(spaced)
    return is_clear and is_split and len(inner) > n_in_prose and all(map(is_number, inner))


def _mixes_tabs_and_spaces(tabbed: list[list[str]], spaced: list[list[str]]) -> bool:
    """Say whether rows without a tab belong to the table, in which no cell has a space."""
    others = [row for row in spaced if row not in tabbed]
    are_alike = others and _usual_width(spaced)[1] == len(spaced)
    belong = are_alike or any(recurs(row, tabbed) for row in others)
    return bool(belong) and all(row in spaced for row in tabbed)


def _is_one_column(rows: list[list[str]], rule: HeaderRule) -> bool:
    """Know one named column, in which a comma is a decimal mark. Two would have two names."""
    cells = [row[0].strip() for row in rows]
    start = next((place for place, cell in enumerate(cells) if is_number(cell)), 0)
    if any(len(row) > 1 for row in rows) or not start or re.search("[,;|]", cells[start - 1]):
        return False
    if rule.wanted:
        return rule.recognises([cells[start - 1]])
    numbers = [cell for cell in cells[start:] if not is_word(cell) and " " not in cell]
    return not rule.header_is_optional and 2 * len(numbers) > len(cells) - start


def _quotes_its_text(lines: list[str], header: Row) -> bool:
    """Say whether the header is in quotes, and no word but R's own stands outside any."""
    text = "".join(line for line in lines[:200] if not line.startswith("#"))
    outside = " ".join(text.split('"')[::2])
    words = set(re.findall(r"(?<![\w.])[^\W\d]\w*", outside))
    return lines[0].count('"') >= 2 * filled(header) and words <= _WORDS_OF_R


def _has_row_names(header: Row, body: list[list[str]]) -> bool:
    """Know R's way of writing a first column of row names, with no cell for it in the header."""
    width, count = _usual_width(body)
    if width != len(header) + 1 or count < len(body) - 1:
        return False
    ends_in_data = any(row[-1].strip() for row in body if len(row) == width)
    return ends_in_data and len({row[0] for row in body}) == len(body)
