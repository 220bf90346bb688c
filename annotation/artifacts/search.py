"""Finding the strength at which an AUC that falls with it comes to 0.5."""

from collections.abc import Callable

from scipy.interpolate import PchipInterpolator

from annotation.artifacts.scores import CHANCE

MAX_STRENGTH = 32.0
MAX_TRIALS = 10
TOLERANCE = 0.003  # well inside the noise of the held-out rows
_NOT_WORTH_IT = 0.01  # where 0.5 is out of reach, so small a gain is not worth stronger weights


def search_strength(auc_at: Callable[[float], float]) -> float:
    """The weakest of the tried strengths whose AUC is as close to 0.5 as any."""
    excess = {0.0: auc_at(0.0) - CHANCE}
    while len(excess) <= MAX_TRIALS and min(map(abs, excess.values())) > TOLERANCE:
        strength = _next_strength(excess)
        if strength in excess:
            break
        excess[strength] = auc_at(strength) - CHANCE
    closest = min(map(abs, excess.values()))
    allowed = TOLERANCE if closest <= TOLERANCE else closest + _NOT_WORTH_IT
    return min(tried for tried, off in excess.items() if abs(off) <= allowed)


def _next_strength(excess: dict[float, float]) -> float:
    """Double until the AUC has passed 0.5, then go where a curve through the trials crosses it."""
    strengths = sorted(excess)
    if excess[0.0] < 0:
        return 0.0
    if excess[strengths[-1]] > 0:
        return min(max(2 * strengths[-1], 1.0), MAX_STRENGTH)
    curve = PchipInterpolator(strengths, [excess[strength] for strength in strengths])
    # Rounded, so that the printed figure gives the same weights again.
    return round(float(curve.roots(extrapolate=False)[0]), 3)
