"""An assessment in plain words: a verdict for each annotator, and the grounds for it."""

import math

from annotation.reports.wording import counted, label_names
from annotation.scales import Scale
from annotation.stats.assessment import Assessment
from annotation.stats.reliability import MIN_COMPARED
from annotation.stats.signs import RUN_LENGTH

FLAGGED = "flagged"
NOT_ENOUGH_DATA = "not enough data"
_CAREFUL = {-1: "strict", 0: "reliable", 1: "lenient"}


def verdict(found: Assessment, person: int) -> str:
    if found.flagged[person]:
        return FLAGGED
    if found.reliability.noisy[person]:
        return "noisy"
    if found.reliability.careful[person]:
        return _CAREFUL[found.reliability.lean[person]]
    return NOT_ENOUGH_DATA


def reasons(scale: Scale, found: Assessment, person: int) -> list[str]:
    """One sentence for each flag; none for someone who is not flagged."""
    same, haste, checks = found.one_label, found.haste, found.checks
    sentences = []
    if same.flagged[person]:
        share = same.partner_share[person]
        sentences.append(
            f"Gave one label, {label_names(scale)[same.code[person]]}, to "
            f"{same.times[person]:,} of {same.total[person]:,} pairs"
            + ("." if math.isnan(share) else f"; partners gave it to {share:.0%} of theirs.")
        )
    if found.reliability.careless[person]:
        sentences.append(f"Agreement is close to chance. {_agreement(found, person)}")
    if haste.flagged[person]:
        sentences.append(
            f"Answered faster than anyone reads: {haste.hasty[person]:,} of "
            f"{haste.timed[person]:,} answers came in runs of {RUN_LENGTH} or more, at "
            f"{haste.seconds[person]:.2f} s each."
        )
    if checks.flagged[person]:
        sentences.append(
            f"Failed {checks.missed[person]:,} of {checks.answered[person]:,} check pairs."
        )
    return sentences


def note(found: Assessment, person: int) -> str:
    """Why someone who is not flagged has their verdict, where that needs saying."""
    estimate = found.reliability
    if found.flagged[person]:
        return ""
    if estimate.noisy[person]:
        return _agreement(found, person)
    if estimate.careful[person]:
        if not estimate.lean[person]:
            return ""
        shift = estimate.shift[person]
        side = "lower" if shift < 0 else "higher"
        return f"Consistent with others, but rates {abs(shift):.1f} steps {side} on average."
    if estimate.compared[person] < MIN_COMPARED:
        return "Too few pairs shared with trusted partners."
    if estimate.confirmed[person] < MIN_COMPARED and estimate.log_odds[person] < 0:
        return "Disagrees with partners, but no third person shows who is right."
    return "The shared pairs do not yet tell care from chance."


def _agreement(found: Assessment, person: int) -> str:
    estimate = found.reliability
    return (
        f"Chose the same label as a trusted partner on {estimate.agreement[person]:.0%} of "
        f"{counted(round(estimate.compared[person]), 'pair')}; chance gives "
        f"{estimate.chance[person]:.0%} and careful annotators reach "
        f"{estimate.typical[person]:.0%}."
    )
