"""The README of a release, with the header by which Hugging Face finds its files."""

import json
import re
from pathlib import Path

from annotation.languages import language_name
from annotation.models import Project
from annotation.presenting.document import Column, Table, Value
from annotation.presenting.markdown import block_to_markdown, escape
from annotation.reports.agreement_document import kappa_tables
from annotation.reports.release import ANNOTATIONS_FILE, Release, ReleaseOptions, write_data
from annotation.reports.wording import counted
from annotation.stats.outcome import DISAGREEMENT, TRASHED

NOT_STATED = "Not stated."

_HUB_LICENCE = re.compile(r"cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-4\.0|mit|apache-2\.0")
_HUB_SPLITS = {"": "train", "dev": "validation", "test": "test"}
_FIELDS = """\
| Field of a pair | Meaning |
| --- | --- |
| `id`, `language`, `sentence1`, `sentence2` | The pair as it was imported |
| `status`, `reason` | `accepted` and empty, since discarded pairs are left out |
| `score`, `label` | The outcome; `score` is empty on a scale that has no order |
| `adjudicated` | Whether an adjudicator's verdict decided the outcome |"""


def write_release(project: Project, folder: Path, options: ReleaseOptions) -> Release:
    release = write_data(project, folder, options)
    (folder / "README.md").write_text(data_card(release), encoding="utf-8")
    return release


def data_card(release: Release) -> str:
    project = release.project
    parts = [
        _header(release),
        f"# {escape(project.name)}",
        _summary(release),
        _simulation_note(release),
        "## Source",
        project.source.strip() or NOT_STATED,
        "## Licence",
        escape(project.licence) or NOT_STATED,
        "## Files",
        *_files(release),
        "## Counts",
        block_to_markdown(_counts(release)),
        block_to_markdown(_labels(release)),
        "## From annotations to labels",
        _rule(release),
        "## Agreement",
        "Over the pairs with two or more counted annotations, discarded ones included, with 95% "
        "bootstrap intervals. With two annotators Fleiss' kappa is Scott's pi.",
        *map(block_to_markdown, kappa_tables(release.agreement)),
        _exclusion_note(release),
        "## Guidelines",
        *_guidelines(release),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _header(release: Release) -> str:
    """YAML, with each value written as JSON so that the language `no` is not read as false."""
    languages = list(dict.fromkeys(file.language for file in release.files))
    lines = [f"pretty_name: {json.dumps(release.project.name)}"]
    lines.append(f"language_bcp47: {json.dumps(languages)}")
    licence = "-".join(release.project.licence.lower().split())
    if _HUB_LICENCE.fullmatch(licence):
        lines.append(f"license: {licence}")
    configs = {
        language: {_HUB_SPLITS[f.split]: f.name for f in release.files if f.language == language}
        for language in languages
    }
    if release.options.format == "jsonl":
        lines.append("configs:")
        for name, files in (configs | {"annotations": {"train": ANNOTATIONS_FILE}}).items():
            lines += [f"- config_name: {json.dumps(name)}", "  data_files:"]
            for split, path in files.items():
                lines += [f"  - split: {split}", f"    path: {json.dumps(path)}"]
    return "\n".join(["---", *lines, "---"])


def _summary(release: Release) -> str:
    names = ", ".join(dict.fromkeys(language_name(file.language) for file in release.files))
    pairs = sum(file.pairs for file in release.files)
    return escape(
        f"{counted(pairs, 'sentence pair')} in {names}, labelled on the "
        f"{release.project.scale.name} scale by {counted(len(release.annotators), 'annotator')}. "
        f"The project asks for {counted(release.project.per_pair, 'annotation')} of each pair."
    )


def _simulation_note(release: Release) -> str:
    simulated = sum(name.startswith("simulated-") for name in release.annotators)
    if not simulated:
        return ""
    return (
        f"**Simulated annotators: {simulated:,} of {len(release.annotators):,}.** Their labels "
        "were made by a program, not by people, and their pseudonyms start with `simulated-`."
    )


def _files(release: Release) -> list[str]:
    rows: list[list[Value]] = [
        [file.name, f"{language_name(file.language)} accepted pairs", file.pairs]
        for file in release.files
    ]
    rows.append([ANNOTATIONS_FILE, "Every annotation, also of discarded and unfinished pairs"])
    rows[-1].append(release.annotations.total())
    options = release.options
    fields = _FIELDS
    if options.consensus == "model":
        fields += "\n| `confidence` | The consensus model's probability of the label |"
    if options.extra_columns:
        fields += "\n| `source_...` | The other columns of the imported files |"
    if options.format == "opusparcus":
        fields = (
            "Each line has an id, two sentences and the score (or the label, on a scale that has "
            "no order), separated by tabs, with no header and no quoting."
        )
    split = (
        f"The development and test sets share no sentence, whatever its case or spacing. The split "
        f"aimed at {options.test_share:.0%} for testing, with seed {options.seed}."
    )
    return [
        block_to_markdown(Table("", [Column("File"), Column("Holds"), Column("Rows", ",")], rows)),
        split if options.split else "",
        fields,
        "An annotation has `pair_id`, `language`, both sentences, `annotator` (a pseudonym), "
        "`label`, `time` (UTC) and `counted`. It does not count if the pair had "
        "enough already or the annotator was excluded, which is so for "
        f"{counted(release.annotations[False], 'annotation')}.",
    ]


def _counts(release: Release) -> Table:
    names = ("Accepted", "Discarded as trash", "Discarded for disagreement")
    columns = [Column("Language"), *(Column(name, ",") for name in names)]
    columns += [
        Column("Discard rate", ".1%"),
        Column("Adjudicated", ","),
        Column("Unfinished", ","),
    ]
    rows = []
    for code, counts in release.languages.items():
        accepted, discards = counts.labels.total(), counts.discards
        rate = discards.total() / (accepted + discards.total()) if accepted or discards else None
        figures = [accepted, discards[TRASHED], discards[DISAGREEMENT], rate]
        rows.append([language_name(code), *figures, counts.adjudicated, counts.unfinished])
    return Table("", columns, rows, "The discard rate is the share of the finished pairs.")


def _labels(release: Release) -> Table:
    values = release.project.scale.values[:-1]
    rows: list[list[Value]] = [
        [language_name(code), *(counts.labels[value] for value in values)]
        for code, counts in release.languages.items()
    ]
    columns = [Column("Language"), *(Column(value, ",") for value in values)]
    return Table("Accepted pairs by label", columns, rows)


def _rule(release: Release) -> str:
    if release.options.consensus == "model":
        rule = (
            "A model of the Dawid-Skene family, which estimates each annotator's reliability, gave "
            "each finished pair its label. A pair was discarded only if that label was trash."
        )
    elif release.project.scale.ordered:
        rule = (
            "A pair was accepted if more than half of its counted annotations lay on two "
            "neighbouring grades. Its score is the mean of those, and its label is the score "
            "rounded, halves down."
        )
    else:
        rule = "A pair was accepted if more than half of its counted annotations gave one label."
    return f"{rule} An adjudicator's verdict, where there is one, overrides this."


def _exclusion_note(release: Release) -> str:
    excluded = release.agreement.with_excluded
    if not excluded:
        return ""
    kappa = excluded.average.schemes["exact"].kappa
    return (
        f"These figures leave out {counted(len(excluded.annotators), 'excluded annotator')}. With "
        f"them, the average exact kappa is {'undefined' if kappa is None else f'{kappa:.2f}'}."
    )


def _guidelines(release: Release) -> list[str]:
    scale = release.project.scale
    rows = [[label.value, label.name, label.description] for label in scale.labels]
    table = Table("", [Column("Label"), Column("Name"), Column("Meaning")], rows)
    parts = [escape(scale.question), block_to_markdown(table), scale.guidelines.strip()]
    own = release.project.guidelines.filter(language__in=["", *release.languages])
    for guidelines in own.order_by("language"):
        audience = language_name(guidelines.language) if guidelines.language else "all languages"
        parts += [f"### For {escape(audience)}", guidelines.text.strip()]
    return parts
