"""The interface that both kinds of model stand behind."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np

from annotation.artifacts.corpus import Corpus

Inputs = Any  # one row for each pair, in the learner's own form; `inputs[positions]` picks rows
Predictor = Callable[[Inputs], np.ndarray]  # gives each row a probability for each label
Progress = Callable[[str], None]
Task = TypeVar("Task")
Result = TypeVar("Result")


class Learner(Protocol):
    name: str
    is_random: bool  # whether another seed gives another model

    def encode(self, view: str, corpora: Sequence[Corpus]) -> list[Inputs]:
        """What the model sees of each corpus, if it is to be trained on rows of the first."""

    def fit(
        self, inputs: Inputs, y: np.ndarray, labels: int, weights: np.ndarray | None, seed: int
    ) -> Predictor:
        """A fresh model, trained on these rows."""

    def map(self, train: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
        """Do several trainings, as many at a time as suits this kind of model."""


@dataclass(frozen=True)
class Models:
    """The paper's three roles."""

    estimator: Learner  # of P(label | view), from which the weights are made
    hyp: Learner  # sees the view alone
    norm: Learner  # sees both sentences

    @property
    def names(self) -> dict[str, str]:
        return {"estimator": self.estimator.name, "hyp": self.hyp.name, "norm": self.norm.name}


def quiet(step: str) -> None:
    """The `Progress` of a caller that shows none."""
