"""The paper's Table 1, for reading."""

from annotation.artifacts.evaluation import CrossEvaluation
from annotation.artifacts.views import PARTIAL_VIEWS
from annotation.presenting.document import (
    BarChart,
    Cell,
    Column,
    Document,
    Section,
    Series,
    Table,
)
from annotation.reports.artifacts_document import describe_source


def cross_evaluation_document(report: CrossEvaluation) -> Document:
    view = PARTIAL_VIEWS[report.recipe.view].lower()
    seeds = f" Mean of {report.hyp_seeds} seeds." if report.hyp_seeds > 1 else ""
    hyp, hyp_chart = _scores(
        report,
        title="Hyp AUC",
        format=".3f",
        scores=[(row.hyp_auc, row.hyp_gains) for row in report.results],
        note=f"Hyp ({report.models['hyp']}) sees {view}; 0.5 means that no artifact is left."
        f"{seeds} Marked: closer to 0.5 than the unweighted model.",
        references=[(0.5, "chance")],
    )
    norm, norm_chart = _scores(
        report,
        title="Norm accuracy",
        format=".1%",
        scores=[(row.norm_accuracy, row.norm_gains) for row in report.results],
        note=f"Norm ({report.models['norm']}) sees both sentences. "
        "Marked: above the unweighted model.",
        references=[],
    )
    weights = Table(
        "Weights",
        [Column("Weights"), Column("Effective sample size", ".0%")],
        [[row.name, row.effective_share] for row in report.results],
        f"From {report.recipe.folds}-fold cross-prediction with the "
        f"{report.models['estimator']} model. No test set takes part in the search.",
    )
    hard = f"in {report.hard_source}" if report.hard_source else "the unweighted Hyp's mistakes"
    tests = Table(
        "Test sets",
        [
            Column("Test set"),
            Column("Rows", ","),
            Column("Left out", ","),
            Column("Majority baseline", ".1%"),
        ],
        [[name, part.rows, part.unlabelled, part.majority] for name, part in report.tests.items()],
        f"Hard is the rows of {report.split_test} that are {hard}; Easy is the rest.",
    )
    subtitle = "Trained on " + describe_source(report.source, report.rows, report.unlabelled)
    return Document(
        "Cross-dataset evaluation",
        [Section("", [hyp, norm, hyp_chart, norm_chart, weights, tests])],
        subtitle,
    )


def _scores(
    report: CrossEvaluation,
    title: str,
    format: str,
    scores: list[tuple[dict[str, float], list[str]]],
    note: str,
    references: list[tuple[float, str]],
) -> tuple[Table, BarChart]:
    """Every weighting as a table; the chart draws the first and the searched one."""
    tests, names = list(report.tests), [row.name for row in report.results]

    rows: list[list[Cell | str]] = [
        [name, *(Cell(values[test], marked=test in gains) for test in tests)]
        for name, (values, gains) in zip(names, scores, strict=True)
    ]
    table = Table(title, [Column("Weights"), *(Column(test, format) for test in tests)], rows, note)
    return table, BarChart(
        title=f"{title} before and after",
        x_label="Test set",
        y_label=title,
        categories=tests,
        series=[Series(names[at], [scores[at][0][test] for test in tests]) for at in (0, -1)],
        format=format,
        y_range=(0, 1),
        references=references,
        in_print=False,
    )
