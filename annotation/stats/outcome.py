"""What a finished pair's counted labels come to in the released corpus."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from annotation.scales import Scale

DISAGREEMENT = "disagreement"
TRASHED = "trash"


@dataclass(frozen=True)
class Outcome:
    label_code: int | None = None  # None when the pair is discarded
    score: float | None = None  # None also on an unordered scale
    discard_reason: str = ""
    disputed: bool = False  # discarded, and not because most annotators chose trash


@lru_cache(maxsize=65536)
def outcome(scale: Scale, codes: tuple[int, ...]) -> Outcome:
    """Keep the pair if most labels lie on two neighbouring grades, or on one unordered label."""
    votes = Counter(codes)
    width = 2 if scale.ordered else 1
    windows = [range(low, low + width) for low in range(scale.trash_code - width + 1)]
    support = [sum(votes[code] for code in window) for window in windows]
    most = max(support)
    if 2 * most <= len(codes):
        trashed = votes[scale.trash_code]
        return Outcome(
            discard_reason=TRASHED if 2 * trashed >= len(codes) else DISAGREEMENT,
            disputed=2 * trashed <= len(codes),
        )
    kept = {
        code
        for window, held in zip(windows, support, strict=True)
        if held == most
        for code in window
    }
    if not scale.ordered:
        return Outcome(label_code=kept.pop())
    grades = scale.grades
    ratings = [grades[code] for code in codes if code in kept]
    score = sum(ratings) / len(ratings)
    # Rounding the distance lets a half go down whatever the floating-point error.
    nearest = min(range(len(grades)), key=lambda code: round(abs(grades[code] - score), 9))
    return Outcome(label_code=nearest, score=score)
