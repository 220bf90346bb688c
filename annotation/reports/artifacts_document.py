"""The artifact report, for reading."""

from collections.abc import Iterator

from annotation.artifacts.examples import ANY_LANGUAGE
from annotation.artifacts.findings import ArtifactReport, Giveaway, LanguageFindings
from annotation.artifacts.views import PARTIAL_VIEWS, SENTENCE1, SENTENCE2, SURFACE
from annotation.languages import language_name
from annotation.presenting.document import (
    BarChart,
    Block,
    Column,
    Document,
    Paragraph,
    Section,
    Series,
    Table,
)
from annotation.reports.wording import counted

_WORDS_CHARTED = 9
_SENTENCES = {SENTENCE2: "sentence 2", SENTENCE1: "sentence 1"}
_CUES = {
    "length1": Column("Words in 1", ".1f"),
    "length2": Column("Words in 2", ".1f"),
    "overlap1": Column("Of 1 also in 2", ".0%"),
    "overlap2": Column("Of 2 also in 1", ".0%"),
    "recurrence1": Column("Times 1 occurs", ".2f"),
    "recurrence2": Column("Times 2 occurs", ".2f"),
}


def describe_source(name: str, rows: int, unlabelled: int) -> str:
    left_out = f"; {counted(unlabelled, 'row')} without a label left out" if unlabelled else ""
    return f"{name}: {counted(rows, 'labelled row')}{left_out}"


def language_title(code: str) -> str:
    return "" if code == ANY_LANGUAGE else language_name(code)


def artifacts_document(report: ArtifactReport) -> Document:
    sections = [
        Section(language_title(code), _language(report, code, found))
        for code, found in report.languages.items()
    ]
    nothing = Section("", [Paragraph(report.views[SENTENCE2].verdict, "note")])
    subtitle = describe_source(report.source, report.rows, report.unlabelled)
    return Document("Annotation artifacts", sections or [nothing], subtitle)


def _language(report: ArtifactReport, code: str, found: LanguageFindings) -> list[Block]:
    if found.too_few:
        return [Paragraph(found.too_few, "note")]
    within = f", {language_title(code)}" if len(report.languages) > 1 else ""
    blocks: list[Block] = [
        Paragraph(
            score.verdict if score.auc is not None else f"{PARTIAL_VIEWS[view]}: {score.verdict}",
            "note" if score.auc is None else "warning" if score.artifact else "good",
        )
        for view, score in found.views.items()
    ]
    if found.rare_labels:
        rare = ", ".join(f"{label} ({n})" for label, n in found.rare_labels.items())
        blocks.append(Paragraph(f"Left out, as too rare to learn: {rare}.", "note"))
    blocks += [_views(report, found, within), *_charts(found, within)]
    if found.hard is not None:
        blocks.append(
            Paragraph(
                f"Hard: {counted(found.hard, 'row')}. Easy: {found.easy:,}, which the model gets "
                f"right from {PARTIAL_VIEWS[report.split_view].lower()}."
            )
        )
    for view, name in _SENTENCES.items():
        words = [giveaway for giveaway in found.giveaways if giveaway.view == view]
        blocks.append(_giveaways(f"Give-away words in {name}{within}", words, found))
    blocks.append(_surface(f"Surface cues by label{within}", found))
    return blocks


def _views(report: ArtifactReport, found: LanguageFindings, within: str) -> Table:
    return Table(
        f"Guessing the label from part of a pair{within}",
        [
            Column("View"),
            Column("Accuracy", ".1%"),
            Column("Majority baseline", ".1%"),
            Column("AUC", ".3f"),
            Column("95% from", ".3f"),
            Column("to", ".3f"),
        ],
        [
            [
                PARTIAL_VIEWS[view],
                score.accuracy,
                score.majority,
                score.auc,
                *(score.interval or (None, None)),
            ]
            for view, score in found.views.items()
        ],
        "AUC is the mean over the labels of one against the rest; 0.5 is chance. "
        f"{report.folds}-fold cross-prediction with the {report.model} model; rows that share "
        "the viewed text share a fold.",
    )


def _charts(found: LanguageFindings, within: str) -> Iterator[BarChart]:
    scores = found.views.values()
    yield BarChart(
        title=f"AUC of each view{within}",
        x_label="View",
        y_label="AUC, with its 95% interval",
        categories=[PARTIAL_VIEWS[view] for view in found.views],
        series=[Series("AUC", [s.auc for s in scores], intervals=[s.interval for s in scores])],
        format=".3f",
        horizontal=True,
        y_range=(0, 1),
        references=[(0.5, "chance")],
        in_print=False,
    )
    each = max(1, _WORDS_CHARTED // len(found.labels))
    words = [
        word
        for label in found.labels
        for word in [word for word in found.giveaways if word.label == label][:each]
    ]
    if words:
        yield BarChart(
            title=f"The most telling words{within}",
            x_label="Word and label",
            y_label="Share of rows with that label",
            categories=[f"{word.word}: {word.label}" for word in words],
            series=[
                Series("Rows with the word", [word.with_label / word.rows for word in words]),
                Series("All rows", [found.labels[word.label] / found.rows for word in words]),
            ],
            format=".0%",
            horizontal=True,
            y_range=(0, 1),
            in_print=False,
        )


def _giveaways(title: str, words: list[Giveaway], found: LanguageFindings) -> Block:
    usual = [found.labels[word.label] / found.rows for word in words]
    shares = [word.with_label / word.rows for word in words]
    note = "Share: how many of the word's rows have the label. Usual: how many of all rows do."
    return Table(
        title,
        [
            Column("Label"),
            Column("Word"),
            Column("Rows", ","),
            Column("With label", ","),
            Column("Share", ".0%"),
            Column("Usual", ".0%"),
            Column("Example"),
        ],
        [
            [word.label, word.word, word.rows, word.with_label, share, prior, word.examples[0]]
            for word, share, prior in zip(words, shares, usual, strict=True)
        ],
        note=note if words else "",
        empty="None: no word goes with a label more often than chance allows.",
    )


def _surface(title: str, found: LanguageFindings) -> Table:
    note = "Means over each label's rows; 1 and 2 are the sentences."
    if found.views[SURFACE].artifact:
        note += " Some overlap goes with the meaning, so judge whether it should decide the label."
    return Table(
        title,
        [Column("Label"), Column("Rows", ","), *_CUES.values()],
        [
            [label, found.labels[label], *(means[cue] for cue in _CUES)]
            for label, means in found.surface_means.items()
        ],
        note,
    )
