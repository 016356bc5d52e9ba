"""How far each party votes as one, and how often the two largest vote against each other.

These count the votes that were cast, so they have no sampling error.
"""

from typing import NamedTuple

import numpy as np

from dissensus.core.measure import Measure
from dissensus.core.references import Reference
from dissensus.positions.arithmetic import ratio

RICE = Reference(
    "Rice",
    1925,
    "Rice, S. A.",
    "The behavior of legislative groups: A method of measurement",
    "Political Science Quarterly",
    "40(1), 60–72",
)
PARTY_LINE = Measure(
    name="party_line_votes",
    label="Party-line votes",
    kinds=("roll_calls",),
    about="the share of the roll calls on which the majorities of the two largest parties differed",
    bounds=(0, 1),
    rank=50,
)


class PartyVotes(NamedTuple):
    """Each group's yeas and nays, as groups by roll calls, and its number of members."""

    yeas: np.ndarray
    nays: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, votes: np.ndarray, groups: np.ndarray, n_groups: int) -> "PartyVotes":
        """Count by group. Members of the group −1 are left out."""
        yeas, nays = np.zeros((2, n_groups, votes.shape[1]), int)
        for group in np.unique(groups[groups >= 0]):
            own = votes[groups == group]
            yeas[group], nays[group] = (own > 0).sum(axis=0), (own < 0).sum(axis=0)
        return cls(yeas, nays, np.bincount(groups[groups >= 0], minlength=n_groups))

    def two_largest(self) -> np.ndarray:
        """Return the numbers of the two groups with most members, or of as many as have any."""
        by_size = np.argsort(-self.sizes, kind="stable")[:2]
        return by_size[self.sizes[by_size] > 0]

    def party_line(self) -> np.ndarray:
        """Mark the roll calls on which the majorities of the two largest groups were opposed."""
        majorities = np.sign(self.yeas - self.nays)[self.two_largest()]
        return np.asarray((majorities > 0).any(axis=0) & (majorities < 0).any(axis=0))

    def rice_cohesion(self) -> np.ndarray:
        """Return the mean of |yeas − nays|/(yeas + nays) over the roll calls (Rice 1925).

        A roll call counts for a group if two of its members voted, as one cannot be divided.
        """
        cast = self.yeas + self.nays
        margins = ratio(abs(self.yeas - self.nays), cast, 0) * (cast >= 2)
        return ratio(margins.sum(axis=1), (cast >= 2).sum(axis=1))

    def unity(self) -> np.ndarray:
        """Return the share of a group's votes on party-line roll calls that its majority shared.

        This is Congressional Quarterly's party unity score, with absences left out.
        """
        yeas, nays = self.yeas[:, self.party_line()], self.nays[:, self.party_line()]
        unity = ratio(np.maximum(yeas, nays).sum(axis=1), (yeas + nays).sum(axis=1))
        return np.where(self.sizes > 1, unity, np.nan)
