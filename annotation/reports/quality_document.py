from collections import Counter

from annotation.models import Membership
from annotation.presenting.document import (
    Block,
    Cell,
    Column,
    Document,
    Figures,
    Link,
    Paragraph,
    Section,
    Table,
    Value,
)
from annotation.reports.evidence import FLAGGED, NOT_ENOUGH_DATA
from annotation.reports.links import person_cell
from annotation.reports.quality import AnnotatorQuality, QualityReport, SelfAgreement
from annotation.reports.wording import simulation_warning, statistic

PEOPLE_SHOWN = 200
MIN_REPEATS = 10


def quality_document(report: QualityReport, with_flags: bool = True) -> Document:
    """The admin's page lists the flags by itself, with their buttons."""
    verdicts = Counter(person.verdict for person in report.annotators)
    not_counting = sum(person.standing in Membership.NOT_COUNTING for person in report.annotators)
    figures = [
        ("Annotators", len(report.annotators)),
        ("Flagged", verdicts[FLAGGED]),
        ("Too little data", verdicts[NOT_ENOUGH_DATA]),
        ("Not counting", not_counting),
    ]
    summary = Figures([(name, f"{number:,}") for name, number in figures])
    sections = [Section("", [*simulation_warning(report.simulated), summary])]
    if with_flags and verdicts[FLAGGED]:
        sections.append(Section("Flags", [_flags(report)]))
    sections += [
        Section("Reliability", _reliability(report)),
        Section("Agreement with oneself", _repeats(report)),
    ]
    return Document("Quality", sections, report._selection.describe())


def _name(report: QualityReport, person: AnnotatorQuality) -> Cell:
    return person_cell(report._selection.project.name, person._pk, person.name)


def _flags(report: QualityReport) -> Table:
    rows: list[list[Cell | Value]] = [
        [_name(report, person), " ".join(person.reasons)]
        for person in report.annotators
        if person.flagged
    ]
    return Table("", [Column("Annotator"), Column("Evidence")], rows, preview=PEOPLE_SHOWN)


def _reliability(report: QualityReport) -> list[Block]:
    columns = [
        Column("Annotator"),
        Column("Verdict"),
        Column("Annotations", ","),
        Column("Reliability", ".2f"),
        Column("Agreement", ".0%"),
        Column("Shift", "+z.2f"),
        Column("Checks", ","),
        Column("Failed", ","),
        Column("Remarks"),
    ]
    rows: list[list[Cell | Value]] = [
        [
            _name(report, person),
            Cell(person.verdict, marked=person.flagged),
            person.annotations,
            person.reliability,
            person.agreement,
            person.shift,
            person.checks,
            person.checks_failed,
            _remarks(person),
        ]
        for person in report.annotators
    ]
    note = (
        "Reliability is 0 at chance and 1 for a typical careful annotator here, whether strict "
        "or lenient. Agreement is the share of labels equal to a trusted partner's. Shift is the "
        "mean number of steps above the middle annotator."
    )
    blocks: list[Block] = [
        Table("", columns, rows, note, "Nobody has annotated yet.", PEOPLE_SHOWN)
    ]
    if any(person.standing in Membership.NOT_COUNTING for person in report.annotators):
        text = "Dropping those who disagree raises kappa. Report it with and without them."
        link = Link("project:agreement", (report._selection.project.name,))
        blocks.append(Paragraph(text, "note", link, "See both figures"))
    return blocks


def _remarks(person: AnnotatorQuality) -> str:
    if person.standing == Membership.Standing.GOOD:
        return person.note
    return f"{Membership.Standing(person.standing).label}. {person.note}".strip()


def _repeats(report: QualityReport) -> list[Block]:
    def figures(repeats: SelfAgreement) -> list[Cell | Value]:
        kappas = [
            statistic(kappa) if repeats.pairs >= MIN_REPEATS else Cell(None, NOT_ENOUGH_DATA)
            for kappa in repeats.kappa.values()
        ]
        return [repeats.pairs, repeats.observed, *kappas]

    people = [person for person in report.annotators if person.repeats.pairs]
    if not people:
        return [Paragraph("No pair has been repeated. Set a repeat rate to measure this.", "note")]
    columns = [Column("Annotator"), Column("Repeats", ","), Column("Same label", ".0%")]
    columns += [Column(f"Kappa, {scheme}", ".2f") for scheme in report.repeats.kappa]
    rows: list[list[Cell | Value]] = [
        [Cell("All whose work counts", marked=True), *figures(report.repeats)],
        *([_name(report, person), *figures(person.repeats)] for person in people),
    ]
    note = "Intra-annotator agreement: Cohen's kappa between a first answer and its repeat."
    return [Table("", columns, rows, note, preview=PEOPLE_SHOWN)]
