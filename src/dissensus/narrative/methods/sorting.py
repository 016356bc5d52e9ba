"""How sorting, constraint and overlap were measured."""

from collections.abc import Iterator

from dissensus.core.errors import listing
from dissensus.narrative.findings.phrases import Settings
from dissensus.positions.sorting.by_group import MAX_CATEGORIES, N_BINS


def sentences(settings: Settings) -> Iterator[str]:
    """Yield the subject, and then what the measures' own definitions leave open."""
    yield f"We related the answers to {listing(settings['columns'])} to {settings['group']}."
    if settings["ordered"]:
        yield "The groups were taken as a scale, and all correlations are Pearson's."
    else:
        yield "An item's correlation with the group is the correlation ratio η."
    yield (
        f"For an overlap, an item of over {MAX_CATEGORIES} values was cut at its quantiles into "
        f"{N_BINS} bins."
    )
    if settings["nulls"]:
        yield (
            "Constraint was set against unrelated items with the design's sampling error, and the "
            "other measures against groups that do not differ."
        )
