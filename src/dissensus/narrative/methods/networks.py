"""How networks were analysed. A step that no network reached is not described."""

from collections.abc import Iterator

import pandas as pd

from dissensus.core.errors import listing
from dissensus.core.result import Result
from dissensus.narrative.formats import level
from dissensus.narrative.methods.references import Citations
from dissensus.networks import references
from dissensus.networks.alignment import MIN_SHARED
from dissensus.networks.names import GroupsFrom
from dissensus.networks.posterior import PRIOR_LINKS
from dissensus.networks.rewiring import SIZE_TOLERANCE
from dissensus.networks.scores import available_scores
from dissensus.networks.verdicts import MAX_DEFAULT_GROUPS, default_share
from dissensus.positions.measures.cpc import MEHLHAFF
from dissensus.scaling.latent import N_AXES


def paragraphs(result: Result, cite: Citations) -> list[Iterator[str]]:
    """Describe the camps, and then what was measured of them."""
    if result.summary["groups_from"].isna().all():
        return [_camps(result, cite)]
    return [_camps(result, cite), _measures(result, cite)]


def _is_first_release(result: Result) -> bool:
    """Say whether a result was saved by 0.1.0, whose methods differ."""
    return "aei_normalized" not in result.summary


def _camps(result: Result, cite: Citations) -> Iterator[str]:
    settings, summary = result.settings, result.summary
    network = "the network" if len(summary) == 1 else "each network"
    part = f"the components of {network} that are large enough to be camps"
    if _is_first_release(result) or not (summary["n_components"] > 1).any():
        part = f"the largest component of {network}"
    yield (
        f"We analysed {part} as an undirected graph, without weights, self-links or repeated links."
    )
    if (least := settings["min_weight"]) is not None:
        yield f"Pairs with a total weight below {least:g} were dropped first."
    model = f"the degree-corrected planted partition model {cite(references.PLANTED_PARTITION)}"
    searched = summary["restarts"].notna().any()
    if settings.get("node_groups"):
        opening = "Where we supplied the camps" if searched else "We supplied the camps, and"
        whom = "accounts without one"
        if not _is_first_release(result) and summary["n_in_small_groups"].any():
            whom += ", or in a group too small to be a camp,"
        yield (
            f"{opening} {whom} were left out. The evidence for them is the description length "
            f"that they save over a single group under {model}, in nats per link."
        )
    if searched or not settings.get("node_groups"):
        yield from _search(result, model)


def _search(result: Result, model: str) -> Iterator[str]:
    settings, count = result.settings, result.settings["n_groups"]
    restarts = _range(result.summary["restarts"])
    sought = f"the split into {count or 2} camps"
    if count == "auto":
        sought = "the number of camps and the split"
    effort = f", with {restarts} restarts" if restarts else ""
    yield (
        f"We searched for {sought} with the least description length under {model}, among "
        f"assortative splits{effort}."
    )
    if not _is_first_release(result):
        yield "An account with one link was kept in its neighbour's camp."
    if count is None:
        yield (
            f"Where a camp was itself about as sharply divided, we took up to {MAX_DEFAULT_GROUPS} "
            "camps; a network in which no such division stood out counts as fragmented."
        )
    share = settings["min_share"]
    if share is None and isinstance(count, int):
        share = default_share(count)
    rule = "A network counts as divided if the split describes it more briefly than one group does"
    if share != 0:
        each = f"each of K camps holds {default_share(1):g}/K"
        if share is not None:
            each = f"each camp holds {100 * share:.3g}%"
        rule += f", and {each} of the accounts or more, without being a cluster padded to that size"
    yield f"{rule}. The evidence is the length saved, in nats per link."
    if (result.summary["groups_from"] == GroupsFrom.ASSUMED).any():
        yield (
            "Where the network was not divided we assumed camps regardless, and measured the best "
            "split of the allowed sizes by the model's terms for the links alone."
        )
    elif result.summary["groups_from"].isna().any():
        yield "Polarization was measured in divided networks only."


def _measures(result: Result, cite: Citations) -> Iterator[str]:
    settings = result.settings
    yield _elites(result, cite)
    yield (
        "We measured polarization by the adaptive E–I index, or AEI "
        f"{cite(references.PARTISAN_SORTING)}, which is (i − e)/(i + e) for the mean densities of "
        "links inside (i) and between (e) camps, and decomposed it into each camp's elite "
        "cohesion, mass amplification and mass cohesion, and the bridge between camps "
        f"{cite(references.ANATOMY)}."
    )
    if settings["resamples"]:
        yield from _intervals(result, cite)
    yield from _nulls(result, cite)
    if settings["scores"]:
        yield f"We also computed {listing(_score(name, cite) for name in settings['scores'])}."
    if settings["ideology"]:
        yield from _ideology(result, cite)
    if len(result.tables.get("alignment", ())):
        yield from _alignment(result, cite)


def _elites(result: Result, cite: Citations) -> str:
    if result.settings.get("node_elites"):
        return "We supplied the elites; all other accounts are mass."
    majority = ". Where the core is most of the camp, the model was fitted again inside it"
    if _is_first_release(result):
        majority = " and the core is at most half of the camp"
    return (
        f"A camp's elite is the core of a hub-and-spoke model {cite(references.HUB_AND_SPOKE)} "
        "fitted inside it, if that describes the camp more briefly than a random graph "
        f"does{majority}. All other accounts are mass."
    )


def _intervals(result: Result, cite: Citations) -> Iterator[str]:
    yield (
        f"Intervals ({level(result.settings)}) are percentiles of {result.settings['resamples']:,} "
        f"Bayesian-bootstrap resamples of the links, with a prior of {PRIOR_LINKS:g} links on each "
        "component."
    )
    if _is_first_release(result) or result.summary["aei_posterior"].isna().all():
        yield "They hold the accounts, camps and elites fixed."
        return
    yield (
        "To allow for error in the camps that we searched for, each resample took its labels from "
        "their posterior under a degree-corrected block model, by Gibbs sampling; accounts kept "
        f"their tiers. Reliability is the κ {cite(references.KAPPA)} between the camps found "
        "afresh in two random halves of the links, over several splits."
    )


def _nulls(result: Result, cite: Citations) -> Iterator[str]:
    nulls = _range(result.summary["nulls"])
    if not nulls:
        return
    given = result.summary["groups_from"].dropna() == GroupsFrom.GIVEN
    again = (
        "searched again, by the model's terms for the links alone, for camps within "
        f"{SIZE_TOLERANCE:.0%} of the observed sizes"
    )
    if given.all():
        again = "given the same camps"
    elif given.any():
        again += ", or given the camps that we supplied"
    yield (
        f"The adjusted AEI subtracts the mean over {nulls} rewirings that keep every degree "
        f"{cite(references.NOISE)}. Each was reconnected by further swaps of links, and {again}."
    )
    if not _is_first_release(result):
        yield "The normalized AEI divides that difference by one minus the same mean."


def _score(name: str, cite: Citations) -> str:
    score = available_scores().get(name)
    if score is None:
        return name  # It was saved by an installation that had more scores.
    words = score.about or score.label
    return f"{words} {cite(score.citation)}" if score.citation else words


def _ideology(result: Result, cite: Citations) -> Iterator[str]:
    yield (
        "Latent positions are from a correspondence analysis of accounts by the elites that "
        f"they link to, on whichever of the first {N_AXES} axes gave the masses the highest "
        f"cluster-polarization coefficient {cite(MEHLHAFF)}."
    )
    if nulls := _range(result.ideology["nulls"]):
        yield (
            f"Its null repeats these steps on {nulls} rewirings that keep each account's "
            "numbers of links to elites and to the mass."
        )


def _alignment(result: Result, cite: Citations) -> Iterator[str]:
    yield (
        "Alignment between two networks is the normalized mutual information (NMI) of their "
        "camps, over the accounts in both, those elite in both, or those mass in both. It is "
        f"undefined for fewer than {MIN_SHARED} such accounts."
    )
    if not result.settings["resamples"]:
        return
    yield "Its intervals resample those accounts, with the lower end reduced for chance."
    if not _is_first_release(result):
        yield (
            "As error in the labels lowers NMI, we compared networks and tiers by their agreement: "
            f"the κ {cite(references.KAPPA)} between the camps in random halves of the two "
            "networks' links, divided by the geometric mean of the κ between each network's own "
            f"halves {cite(references.ATTENUATION)}. The odd split in which a half's search found "
            "another division was left out. The intervals are by the delta method, over accounts "
            "and random splits."
        )


def _range(counts: "pd.Series[int]") -> str | None:
    """Write how many of something the networks had, leaving out those that had none."""
    counts = counts[counts.fillna(0) > 0]
    if counts.empty:
        return None
    return " to ".join(f"{end:,}" for end in sorted({counts.min(), counts.max()}))
