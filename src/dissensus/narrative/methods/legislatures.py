"""How votes became ideal points, and those a measure of polarization."""

from collections.abc import Iterator

from dissensus.core.errors import listing
from dissensus.core.references import Reference
from dissensus.legislatures.parties import PARTY_LINE, RICE
from dissensus.narrative.findings.phrases import Settings
from dissensus.narrative.formats import level
from dissensus.narrative.methods.references import Citations
from dissensus.scaling.held_out import HELD_OUT_SHARE, MIN_GAIN
from dissensus.scaling.item_response import INTERCEPT_VARIANCE

CLINTON_JACKMAN_RIVERS = Reference(
    "Clinton, Jackman and Rivers",
    2004,
    "Clinton, J., Jackman, S., and Rivers, D.",
    "The statistical analysis of roll call data",
    "American Political Science Review",
    "98(2), 355–370",
)
MINKA = Reference(
    "Minka",
    2001,
    "Minka, T. P.",
    "Expectation propagation for approximate Bayesian inference",
    "Proceedings of the Seventeenth Conference on Uncertainty in Artificial Intelligence",
    "362–369",
)


def scaling(settings: Settings, cite: Citations) -> Iterator[str]:
    """Describe the ideal points, and the groups that they are compared in."""
    apart = f", on a separate scale for each {listing(settings['by'])}" if settings["by"] else ""
    yield (
        f"We estimated ideal points by the probit item-response model "
        f"{cite(CLINTON_JACKMAN_RIVERS)}{apart}."
    )
    if settings["where"]:
        yield f"We used the rows where {settings['where']}."
    yield (
        "Absences and abstentions were taken as missing. We left out unanimous roll calls, and "
        f"members with fewer than {settings['min_votes']:,} votes."
    )
    yield (
        f"The points are posterior means, approximated by expectation propagation {cite(MINKA)}, "
        "under a standard normal prior on the points, a normal prior of variance "
        f"{INTERCEPT_VARIANCE:g} on the intercepts, and an estimated mixture of two normals on "
        "the slopes."
    )
    if settings["dimensions"] == "auto":
        yield (
            f"With {HELD_OUT_SHARE:.0%} of the votes held out, a second dimension was kept if it "
            f"added {MIN_GAIN:.0%} or more to the log-likelihood that the first gained on them."
        )
    if len(settings["columns"]) == 2:
        yield "Two dimensions were each scaled by the root mean square of their slopes."
    else:
        yield "The points have one dimension."
    if settings["resamples"] != 0:
        yield "The points' errors also allow for the choice of the roll calls' prior."
    if settings["group"]:
        kept = f" ({listing(settings['keep_groups'])})" if settings["keep_groups"] else ""
        yield f"We measured polarization between the groups in {settings['group']}{kept}."


def inference(settings: Settings, cite: Citations) -> Iterator[str]:
    """Describe the intervals and the test of the measures, and the parties' own figures."""
    if settings["resamples"]:
        yield (
            f"Intervals ({level(settings)}) add the variance over draws of the points to that over "
            f"{settings['resamples']:,} bootstrap resamples of the members, and allow for the "
            "bias from both."
        )
    if settings["nulls"]:
        yield f"The null is from {settings['nulls']:,} permutations of the groups."
    yield (
        f"{PARTY_LINE.label} are {PARTY_LINE.about}. Party unity is the share of a party's votes "
        f"on those that went with its majority, and cohesion is Rice's index {cite(RICE)}."
    )
