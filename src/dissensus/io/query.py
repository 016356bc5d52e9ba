"""The rows that `where` selects. Its text is parsed and checked, and never run as Python."""

import ast
import keyword
import operator
import re
from collections.abc import Callable, Collection
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dissensus.core.errors import InputError, option
from dissensus.io import scales
from dissensus.io.answers import codes_error
from dissensus.io.numbers import MISSING_SIGNS
from dissensus.io.options import AnswerOptions
from dissensus.io.sifting import SiftedColumn, read_column, without_codes, without_missing
from dissensus.io.table import Table
from dissensus.io.value_labels import codes_still_serve, label_numbers
from dissensus.io.words import recoded

Operators = dict[type[ast.AST], Callable[[Any, Any], Any]]

_ARITHMETIC: Operators = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_ORDER: Operators = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_LOGIC: Operators = {ast.And: operator.and_, ast.Or: operator.or_}
_ALLOWED = {
    *(*_ARITHMETIC, *_ORDER, *_LOGIC, ast.Eq, ast.NotEq, ast.In, ast.NotIn, ast.Not, ast.Invert),
    *(ast.BinOp, ast.BoolOp, ast.Compare, ast.UnaryOp, ast.UAdd, ast.USub),
    *(ast.Name, ast.Load, ast.Constant, ast.List, ast.Tuple, ast.Set),
}
# The methods that pandas users write, by their number of arguments. Each is only a comparison.
_METHODS = {
    **dict.fromkeys([("isna", 0), ("isnull", 0)], "{} == None"),
    **dict.fromkeys([("notna", 0), ("notnull", 0)], "{} != None"),
    ("isin", 1): "{} in ({})",
    ("between", 2): "({1}) <= {0} <= ({2})",
}
_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[&|]|\.\w+(?=\()"""
    r"|`(?P<quoted>[^`]+)`|(?<![\w.])(?P<bare>[^\W\d][\w.]*?)(?=\.\w+\(|[^\w.]|$)"
)
_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:.*)?)?)?")
_DAY_OR_MONTH_FIRST = re.compile(r"\s*\d\d?[./-]\d\d?[./-]")
_EXAMPLE = option("where", "year >= 2000 and party in [1, 2]")


class _Methods(ast.NodeTransformer):
    """Rewrites each of `_METHODS` as its comparison. Any other call stays, and is refused."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        method = node.func
        if not (isinstance(method, ast.Attribute) and isinstance(method.value, ast.Name)):
            return node
        form = _METHODS.get((method.attr, len(node.args)))
        if form is None or node.keywords:
            return node
        comparison = form.format(method.value.id, *map(ast.unparse, node.args))
        return ast.parse(comparison, mode="eval").body


def _parse(query: str) -> tuple[ast.expr, dict[str, str]]:
    """Return the condition's tree, and the column that each name in it stands for."""
    if not isinstance(query, str):
        raise InputError(f"where takes a condition as text, such as {_EXAMPLE}.")
    names: dict[str, str] = {}

    def stand_in(match: re.Match[str]) -> str:
        name = match["quoted"] or match["bare"]
        if not name or keyword.iskeyword(match[0]):
            return {"&": " and ", "|": " or "}.get(match[0], match[0])
        alias = f"column_{len(names)}"
        names[alias] = name
        return alias

    try:
        tree = ast.parse(_TOKEN.sub(stand_in, query).replace("\n", " ").strip(), mode="eval").body
        tree = _Methods().visit(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise _unworkable(query, "it is not well formed") from None
    if any(type(node) not in _ALLOWED for node in ast.walk(tree)):
        allowed = "columns, numbers, quoted text, comparisons, in, arithmetic, and, or, not"
        raise _unworkable(query, f"only {allowed}, .isna(), .isin() and .between() are allowed")
    return tree, names


def _unworkable(query: str, why: object) -> InputError:
    return InputError(
        f"The condition {query[:200]!r} cannot be worked out: {why}. Write it like {_EXAMPLE}."
    )


def query_columns(query: str | None) -> list[str]:
    """Return the columns that a condition names.

    >>> query_columns("govt.party == 1 and `left right` < 5")
    ['govt.party', 'left right']
    """
    return [] if query is None else list(_parse(query)[1].values())


def select_rows(
    table: Table, query: str, options: AnswerOptions | None = None, measured: Collection[str] = ()
) -> NDArray[np.bool_]:
    """Mark the rows for which a condition is true. Stop if it takes a code for a quantity."""
    tree, names = _parse(query)
    columns = {alias: table.column(name) for alias, name in names.items()}
    condition = _Condition(table, columns, options or AnswerOptions(), measured)
    try:
        with np.errstate(over="raise", divide="ignore", invalid="ignore"):
            chosen = condition.truth(tree).to_numpy(bool, na_value=False)
    except InputError:
        raise
    except (ArithmeticError, RecursionError):
        raise _unworkable(query, "a number in it is too large, or it is too long") from None
    except (TypeError, ValueError, NotImplementedError) as error:
        raise _unworkable(query, str(error).rstrip(".")) from None
    for column, codes in condition.doubts:
        if taken := [code for code in codes if (column.values[chosen] == code).any()]:
            raise codes_error(column, taken, "which where compares", condition.options)
    return chosen


def _for_each_row(result: object) -> "pd.Series[bool]":
    if not isinstance(result, pd.Series) or result.dtype.kind != "b":
        raise TypeError("it is not true or false for each row")
    return result.astype("boolean")


class _Condition:
    """Works out a checked tree on a table's columns."""

    def __init__(
        self, table: Table, names: dict[str, str], options: AnswerOptions, measured: Collection[str]
    ) -> None:
        self.table, self.names, self.options, self.measured = table, names, options, measured
        self.doubts: list[tuple[SiftedColumn, list[float]]] = []

    def truth(self, node: ast.expr) -> "pd.Series[bool]":
        """Return true or false for each row, or NA where a blank is compared by size."""
        if isinstance(node, ast.BoolOp):
            result = reduce(_LOGIC[type(node.op)], map(self.truth, node.values))
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.Invert):
            result = ~self.truth(node.operand)
        elif isinstance(node, ast.Compare):
            sides = zip(pairwise([node.left, *node.comparators]), node.ops, strict=True)
            result = reduce(operator.and_, (self._compare(*pair, op) for pair, op in sides))
        else:
            result = self._value(node)
        return _for_each_row(result)

    def _compare(self, left: ast.expr, right: ast.expr, op: ast.cmpop) -> Any:
        if type(op) in _ORDER:
            first, second = self._ordered(left, right), self._ordered(right, left)
            result = _for_each_row(_ORDER[type(op)](first, second))
            return result.mask(pd.isna(first) | pd.isna(second))
        if isinstance(right, ast.Name) and not isinstance(left, ast.Name):
            left, right = right, left
        items = getattr(right, "elts", [right])
        others = [self._value(item) for item in items]
        if isinstance(left, ast.Name):
            column = self._to_match(self.names[left.id], others)
        else:
            column = pd.Series(self._value(left), self.table.frame.index)
        if len(others) == 1 and others[0] is not None:
            same = column == others[0]
        else:
            if column.dtype.kind == "M":
                others = list(pd.to_datetime(others))
            same = column.isin(others)
            if any(item is None for item in others):
                same |= self._blanks(left)
        same = same.astype("boolean").fillna(False)
        return ~same if isinstance(op, ast.NotEq | ast.NotIn) else same

    def _blanks(self, node: ast.expr) -> Any:
        """Mark the blanks, among which are the codes that the options list for a column."""
        if not isinstance(node, ast.Name):
            return pd.isna(self._value(node))
        name = self.names[node.id]
        listed = without_missing(self.table, [name], self.options).frame[name].isna()
        return listed | self._typed(name).isna()

    def _value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return self._typed(self.names[node.id])
        if isinstance(node, ast.BinOp):
            return _ARITHMETIC[type(node.op)](self._number(node.left), self._number(node.right))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub | ast.UAdd):
            return self._number(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            raise TypeError("a list can only follow in")
        return self.truth(node)

    def _number(self, node: ast.expr) -> Any:
        """Return floats, in which 9**9**9 overflows at once instead of taking hours."""
        if isinstance(node, ast.Name):
            return self._quantity(self.names[node.id])
        value = self._value(node)
        if isinstance(value, pd.Series):
            return value.astype(float)
        if not isinstance(value, int | float):
            raise TypeError("arithmetic takes only numbers")
        return np.float64(value)

    def _ordered(self, node: ast.expr, other: ast.expr) -> Any:
        """Return one side of a comparison by size. Of text, only ISO dates have an order."""
        value = self._value(node)
        if not isinstance(node, ast.Name):
            return value
        name, bound = self.names[node.id], self._value(other)
        if value.dtype.kind in "iuf" or isinstance(bound, int | float):
            quantity = self._quantity(name)
            return value.where(quantity.notna()) if self._mean_codes(name, [bound]) else quantity
        if value.dtype.kind == "M" and _DAY_OR_MONTH_FIRST.match(str(bound)):
            raise InputError(f"In where, {bound!r} could be two dates. Write it as 2023-03-01.")
        if value.dtype != "str":
            return value
        value = value.mask(value.str.lower().isin(MISSING_SIGNS))
        texts = list(value.dropna().unique())
        if isinstance(bound, str):
            texts.append(bound)
        if not all(map(_ISO_DATE.fullmatch, texts)):
            raise InputError(
                f"Column {name!r} is compared as text, which has no order. List the values to "
                "keep with in; or write numbers without quotes, and all dates as 2023-03-01."
            )
        return value

    def _mean_codes(self, name: str, values: list[Any]) -> bool:
        """Say whether values can only be codes, as 2 is where the labels are 2016 and 2020."""
        numbers = label_numbers(self.table.labels.get(name, {}))
        are_codes = [value in numbers for value in values if isinstance(value, int | float)]
        return any(are_codes) and codes_still_serve(numbers)

    def _typed(self, name: str) -> "pd.Series[Any]":
        column = self.table.typed(name)
        if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
            return column
        if column.dtype.kind == "O":
            return self._names(name)
        return column

    def _names(self, name: str) -> "pd.Series[Any]":
        names = pd.Series(self.table.categories(name), self.table.frame.index)
        return names.astype(object).infer_objects()

    def _quantity(self, name: str) -> "pd.Series[float]":
        """Return a column as numbers, and note any of them that may be codes."""
        column = read_column(self.table, name, self.options, name in self.measured)
        codes = []
        if column.valid is None and name not in self.measured:
            codes = scales.possible_codes(column.counts, column.labels)
        column, codes = without_codes(column, codes, self.options)
        self.doubts.append((column, codes))
        return pd.Series(column.values, self.table.frame.index)

    def _to_match(self, name: str, others: list[Any]) -> "pd.Series[Any]":
        """Return a column's labels or its codes, unless a slip would make every row differ."""
        texts = [other for other in others if isinstance(other, str)]
        numbers = [other for other in others if isinstance(other, int | float)]
        labels = self.table.labels.get(name, {})
        stand_for = label_numbers(labels, recoded(name, self.options.recode or {}))
        if numbers and stand_for and not self._mean_codes(name, numbers):
            codes = self.table.frame[name]
            return codes.map(stand_for).fillna(codes.mask(codes.isin(stand_for.values())))
        column = self._names(name).astype("str") if texts and labels else self._typed(name)
        if texts and column.dtype.kind in "iufb":
            raise InputError(
                f"Column {name!r} holds numbers, so write {texts[0]!r} without quotes."
            )
        if numbers and column.dtype == "str":
            raise InputError(
                f"Column {name!r} holds text, so it cannot be compared with a number. Put the "
                "value in quotes, or correct the cells that are not numbers."
            )
        present = set(column.dropna().unique()) if texts and column.dtype == "str" else set()
        for text in sorted(set(texts) - present):
            word = re.compile(rf"(\(-?\d+\) )?{re.escape(text.strip())}( \(.*)?", re.IGNORECASE)
            if near := sorted(filter(word.fullmatch, present)):
                raise InputError(f"Column {name!r} has no {text!r}. Did you mean {near[0]!r}?")
        return column
