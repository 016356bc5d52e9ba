"""What the table `alignment` says, in sentences.

Two halves of one network give its elites a far higher NMI than its masses, so the tiers are only
ever compared by `agreement`.
"""

from collections.abc import Iterator

import pandas as pd

from dissensus.core.errors import listing, option
from dissensus.core.resampling import normal_quantile
from dissensus.narrative.findings.phrases import Settings, counted, in_brackets, level
from dissensus.narrative.formats import number

_WHOM = {"all": "all shared accounts", "elite": "elites", "mass": "masses"}


def alignment_findings(
    table: pd.DataFrame, settings: Settings, subject: str = "The networks' camps"
) -> Iterator[str]:
    """Say how far the camps, which `subject` names, agree, and whether the elites' agree more."""
    known = table.dropna(subset="agreement")
    if known.empty:
        yield from _uncorrected(table, subject)
        return
    one_pair = len(table) == len(_WHOM)
    n_pairs = known["tier"].value_counts()
    parts = []
    for tier, whom in _WHOM.items():
        rows = known[known["tier"] == tier]
        if rows.empty:
            continue
        part = f"{number(rows['agreement'].mean())} among {whom}"
        if n_pairs.nunique() > 1:
            part += f" ({counted(len(rows), 'pair')})"
        elif one_pair and tier == "all":
            part += in_brackets(
                rows["agreement_low"].item(), rows["agreement_high"].item(), settings
            )
        parts.append(part)
    what = "an agreement" if one_pair else "a mean agreement"
    if not one_pair and n_pairs.nunique() == 1:
        what += f", over {counted(n_pairs.iloc[0], 'pair')},"
    yield f"{subject} have {what} of {listing(parts)}, allowing for error in the labels."
    gaps = table.dropna(subset="gap")
    if len(gaps) == 1:
        yield _one_gap(gaps.iloc[0], one_pair, settings)
    elif len(gaps):
        yield _many_gaps(gaps, settings)


def _uncorrected(table: pd.DataFrame, subject: str) -> Iterator[str]:
    everyone = table[table["tier"] == "all"]
    why = "; ".join(everyone["reason"].dropna().unique())
    if everyone["nmi"].notna().any():
        what = "an NMI" if len(everyone) == 1 else "a mean NMI"
        advice = f"To allow for that, raise {option('resamples')}"
        why = f"It cannot be corrected ({why})" if why else advice
        yield (
            f"{subject} have {what} of {number(everyone['nmi'].mean())}, which error in the labels "
            f"lowers. {why}."
        )
    elif why:
        yield f"No alignment can be given: {why}."


def _one_gap(row: "pd.Series[float]", one_pair: bool, settings: Settings) -> str:
    claim = "Elites and masses do not clearly differ"
    if row["gap_low"] > 0:
        claim = "Elites agree more than masses"
    elif row["gap_high"] < 0:
        claim = "Masses agree more than elites"
    if not one_pair:
        claim += f" between {row['network_a']} and {row['network_b']}"
    ends = in_brackets(row["gap_low"], row["gap_high"], settings)
    return f"{claim}: the gap is {number(row['gap'])}{ends}."


def _many_gaps(gaps: pd.DataFrame, settings: Settings) -> str:
    """Count the gaps that stay clear when the intervals widen for their number (Bonferroni)."""
    alpha = level(settings)
    widening = normal_quantile(1 - alpha / len(gaps)) / normal_quantile(1 - alpha)
    reach = (gaps["gap_high"] - gaps["gap_low"]) / 2 * widening
    counts = {
        "elites agree more than masses": (gaps["gap"] > reach).sum(),
        "masses agree more than elites": (gaps["gap"] < -reach).sum(),
    }
    claims = [f"{claim} in {count:,}" for claim, count in counts.items() if count]
    outcome = listing(claims) if claims else "elites and masses clearly differ in none"
    return f"Of {len(gaps):,} pairs, allowing for their number, {outcome}."
