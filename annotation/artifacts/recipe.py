"""The choices that a user can make, with their defaults. Light enough for `--help`."""

from dataclasses import dataclass

from annotation.artifacts.views import SENTENCE2

LINEAR = "linear"
PAPER_EPSILONS = (0.0, 0.001, 0.01, 0.02, 0.1)
DEFAULT_EPSILON = 0.01  # the paper's choice for SNLI
HYP_SEEDS = 5
HARD, EASY = "Hard", "Easy"


@dataclass(frozen=True)
class Recipe:
    view: str = SENTENCE2
    folds: int = 10
    seed: int = 0
    keep_prior: bool = False
    held_out: int = 8_000  # rows on which a weighting is tried, if the file has as many


@dataclass(frozen=True)
class Tuning:
    """How an encoder is fine-tuned."""

    epochs: int = 3
    batch_size: int = 32
    learning_rate: float = 3e-5
    max_tokens: int = 128
