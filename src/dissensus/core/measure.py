"""A measure's facts, which stand beside its formula and reach every output from there."""

from dataclasses import dataclass
from math import inf

from dissensus.core.references import Reference
from dissensus.core.registry import Registry


@dataclass(frozen=True, kw_only=True)
class Measure:
    """What tables, findings, figures and the methods paragraph need to know of a measure.

    Each family of measures subclasses this to add its formula. Making a record registers it.

    Attributes:
        name: Its name in tables and options, such as "cpc".
        label: Its name for people, as on an axis.
        kinds: The kinds of result that can hold it.
        about: What it is, as a phrase for the methods paragraph.
        bounds: The least and the greatest value that it can take.
        citation: Its source.
        rank: Its place among a result's measures; the lowest comes first.
    """

    name: str
    label: str
    kinds: tuple[str, ...]
    about: str = ""
    bounds: tuple[float, float] = (-inf, inf)
    citation: Reference | None = None
    rank: int = 100

    def __post_init__(self) -> None:
        _MEASURES.add(self.kinds, self.name, self)


_MEASURES: Registry[Measure] = Registry()


def measures_of(kind: str) -> dict[str, Measure]:
    """Return the measures that a kind of result can hold, by name and in order of rank."""
    ranked = sorted(_MEASURES.of(kind).values(), key=lambda measure: measure.rank)
    return {measure.name: measure for measure in ranked}
