"""What an artifact report holds. Without NumPy, so that a web worker can show a stored one."""

from dataclasses import dataclass, field, replace
from typing import Any

from annotation.artifacts.examples import Example


@dataclass(frozen=True)
class ViewScore:
    """The numbers are None where there are too few rows."""

    verdict: str
    artifact: bool | None = None
    auc: float | None = None
    interval: tuple[float, float] | None = None  # 95 %
    accuracy: float | None = None
    majority: float | None = None  # the accuracy of always giving the commonest label


@dataclass(frozen=True)
class Giveaway:
    label: str
    word: str
    view: str
    rows: int  # that hold the word
    with_label: int  # of those
    examples: list[str]


@dataclass(frozen=True)
class LanguageFindings:
    rows: int
    labels: dict[str, int]
    views: dict[str, ViewScore]
    too_few: str = ""
    rare_labels: dict[str, int] = field(default_factory=dict)  # too rare to learn, and left out
    giveaways: list[Giveaway] = field(default_factory=list)
    surface_means: dict[str, dict[str, float]] = field(default_factory=dict)  # by label, then cue
    hard: int | None = None
    easy: int | None = None


@dataclass(frozen=True)
class ArtifactReport:
    source: str
    model: str
    folds: int
    rows: int
    unlabelled: int
    views: dict[str, ViewScore]  # over several languages, their mean weighted by rows
    languages: dict[str, LanguageFindings]
    split_view: str
    _split: dict[str, list[Example]] = field(default_factory=dict)  # "hard" and "easy"

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "ArtifactReport":
        languages = {
            code: replace(
                LanguageFindings(**found),
                views=_views(found["views"]),
                giveaways=[Giveaway(**giveaway) for giveaway in found["giveaways"]],
            )
            for code, found in value["languages"].items()
        }
        return replace(cls(**value), views=_views(value["views"]), languages=languages)


def _views(value: dict[str, Any]) -> dict[str, ViewScore]:
    return {
        view: ViewScore(**score | {"interval": score["interval"] and tuple(score["interval"])})
        for view, score in value.items()
    }
