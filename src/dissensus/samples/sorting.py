"""The stages of `sorting` that are its own: its checks, and the choice of its draws."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError, option
from dissensus.core.options import ResamplingOptions
from dissensus.io.value_labels import codes_by_name
from dissensus.positions.plan import VALUES_BY_DEFAULT, DrawPlan
from dissensus.positions.sorting.analysis import analyse
from dissensus.positions.sorting.options import SortingOptions
from dissensus.samples.cells import Cells
from dissensus.samples.measuring import Analyse
from dissensus.samples.reading import Selection

MAX_ITEMS = 200  # Every pair of them has its draws.
_TERMS_FOR_AN_ITEM = 4  # Its squares, its categories and its products cost about so many values.


def check_group(selection: Selection) -> None:
    if selection.groups.group is None:
        raise InputError(f"Pass {option('group')}, the column that names each row's party.")


def choose_analysis(
    cells: Cells, options: SortingOptions, resampling: ResamplingOptions
) -> tuple[Analyse, DrawPlan]:
    """Return how to analyse a cell, and the draws that all of them can afford."""
    if len(cells.columns) > MAX_ITEMS:
        raise InputError(f"sorting takes at most {MAX_ITEMS} items, not {len(cells.columns):,}.")
    plan = DrawPlan.choose(resampling, VALUES_BY_DEFAULT / (_TERMS_FOR_AN_ITEM * cells.work()))
    return partial(analyse, scores=_scores(cells) if options.ordered else None), plan


def _scores(cells: Cells) -> np.ndarray:
    """Return each group's place on its scale: its code, or its rank in an order that is stated."""
    name, groups = cells.settings["group"], list(cells.cells[0].group_names or ())
    kind = cells.table.frame[name].dtype
    is_merged = isinstance(cells.settings["keep_groups"], Mapping)
    if is_merged or len(groups) <= 2:
        return np.arange(len(groups), dtype=float)
    code_of: dict[Any, Any] = codes_by_name(cells.table.labels.get(name, {}))
    if isinstance(kind, pd.CategoricalDtype) and kind.ordered:
        code_of = {category: place for place, category in enumerate(kind.categories)}
    codes = pd.to_numeric(pd.Series([code_of.get(group, group) for group in groups]), "coerce")
    if codes.hasnans:
        example = option("keep_groups", {str(group): [group] for group in groups[:3]})
        raise InputError(
            f"The groups in {name!r} are words, which have no order. List them all from one end to "
            f"the other, in the form {example}."
        )
    return codes.to_numpy(float)
