"""Answers as survey tools write them: in words, as "1 - Strongly disagree", or under labels."""

from collections.abc import Collection, Mapping

import numpy as np

from dissensus.core.errors import InputError
from dissensus.io.names import name_key
from dissensus.io.numbers import MISSING_SIGNS, is_number
from dissensus.io.scales import Floats, looks_like_code, means_no_answer
from dissensus.io.table import Table
from dissensus.io.value_labels import given_number, label_numbers, split_label


class WordsError(InputError):
    """A column has words, or codes among numbered labels, whose worth only the user knows."""

    def __init__(self, problem: str, words: list[str]) -> None:
        super().__init__(problem, words)
        self.problem, self.words = problem, words


def read_numbers(
    table: Table, name: str, recode: Mapping[str, float], no_answer: Collection[str]
) -> tuple[Floats, dict[float, str]]:
    """Return a column's answers as numbers, and the words that go with any of those numbers.

    Args:
        table: The table.
        name: The column.
        recode: The user's number for each word, or for each "column:word".
        no_answer: The user's words and codes for no answer.
    """
    given = recoded(name, recode) | {name_key(word): np.nan for word in no_answer}
    if table.frame[name].dtype.kind in "iufb":
        if name in table.labels:
            return _from_labels(table, name, given)
        return table.floats(name), {}
    if MISSING_SIGNS.isdisjoint(given):  # Otherwise "None" may be an answer.
        try:
            return table.numbers(name), {}
        except InputError:
            pass
    return _from_words(table, name, given)


def recoded(name: str, recode: Mapping[str, float]) -> dict[str, float]:
    """Return the user's numbers for the words of one column, by their `name_key`."""
    given = {name_key(word): number for word, number in recode.items()}
    return given | {key.removeprefix(f"{name_key(name)}:"): n for key, n in given.items()}


def _from_words(
    table: Table, name: str, given: Mapping[str, float]
) -> tuple[Floats, dict[float, str]]:
    places, cells = table.distinct(name)
    numbers = np.full(len(cells) + 1, np.nan)
    labels: dict[float, str] = {}
    words, unknown = [], {}
    for place, cell in enumerate(cells):
        if not isinstance(cell, str) or is_number(cell):
            continue
        words.append(cell)
        stated, written = given_number(cell, given), split_label(cell)[0]
        if stated is not None:
            numbers[place] = stated
        # Of "2 days" and "2 weeks", neither is the answer 2.
        elif written is not None and name_key(labels.setdefault(written, cell)) == name_key(cell):
            numbers[place] = written
        elif name_key(cell) not in MISSING_SIGNS:
            unknown[cell] = place
    if unknown:
        first, place = next(iter(unknown.items()))
        where = table.locate(name, int(np.argmax(places == place)))
        raise WordsError(f"{where} has {first[:60]!r}, which is not a number", list(unknown))
    return np.fmax(table.numbers(name, blank=words), numbers[places]), labels


def _from_labels(
    table: Table, name: str, given: Mapping[str, float]
) -> tuple[Floats, dict[float, str]]:
    """Go by the labels where they are numbers: the codes behind them may be any others."""
    codes = table.numbers(name)
    labels = {code: text for code, text in table.labels[name].items() if not isinstance(code, str)}
    stated = {code: given_number(text, given) for code, text in labels.items()}
    numbers = label_numbers(labels, given)
    numbers_and_blanks = numbers | {code: n for code, n in stated.items() if n is not None}
    if numbers:
        points = [n for c, n in numbers.items() if n == n and not means_no_answer(labels.get(c))]
        for code in sorted(set(np.unique(codes[~np.isnan(codes)])) - set(numbers_and_blanks)):
            word = labels.get(code, f"{code:g}")
            is_outside = looks_like_code(code) and not min(points) <= code <= max(points)
            if not (is_outside or means_no_answer(word) or word in given):
                problem = f"The labels of column {name!r} are numbers, but for {word!r}"
                raise WordsError(problem, [word])
    values = codes.copy()
    for code, number in numbers_and_blanks.items():
        values[codes == code] = number
    worded = [code for code, text in labels.items() if not is_number(text) and stated[code] is None]
    return values, {numbers.get(code, code): labels[code] for code in worded}
