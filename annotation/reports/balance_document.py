"""What balancing gained and cost, for reading."""

from annotation.artifacts.balancing import Balanced, BalanceReport
from annotation.artifacts.scores import CHANCE
from annotation.artifacts.views import PARTIAL_VIEWS
from annotation.presenting.document import Block, Column, Document, Paragraph, Section, Table
from annotation.reports.artifacts_document import describe_source, language_title

_AT_CHANCE = 0.03
_METHODS = {
    "paper": "the paper's Algorithm 1 with {}",
    "sharpened": "the paper's Algorithm 1 on a sharpened estimate, with {}",
    "given": "residual weights at the given {}",
    "searched": "residual weights at the searched {}",
    "uniform": "no artifact found, so the weights are uniform within each label",
}


def balance_document(report: BalanceReport) -> Document:
    sections = [
        Section(language_title(code), _language(report, balanced))
        for code, balanced in report.languages.items()
    ] + [
        Section(language_title(code), [Paragraph(f"{reason} These rows keep weight 1.", "warning")])
        for code, reason in report.too_few.items()
    ]
    subtitle = describe_source(report.source, report.rows, report.unlabelled)
    return Document("Artifact-balancing weights", sections, subtitle)


def _language(report: BalanceReport, result: Balanced) -> list[Block]:
    hyp, norm, models = result.hyp_auc, result.norm_accuracy, report.models
    prior = "Labels keep their proportions" if report.recipe.keep_prior else "Labels weigh the same"
    blocks: list[Block] = [
        Paragraph(f"Method: {_METHODS[result.method].format(result.weighting)}. {prior}."),
        Table(
            "Gain and cost",
            [Column("Measure"), Column("Before", "s"), Column("After", "s")],
            [
                ["Held-out Hyp AUC (0.5 is the goal)", f"{hyp.before:.3f}", f"{hyp.after:.3f}"],
                ["Held-out Norm accuracy", f"{norm.before:.1%}", f"{norm.after:.1%}"],
                [
                    "Effective sample size",
                    f"{result.rows:,} (100%)",
                    f"{result.effective_sample_size:,.0f} ({result.effective_share:.0%})",
                ],
                ["Largest weight", "1.00", f"{result.largest_weight:,.2f}"],
            ],
            f"On {result.held_out_rows:,} rows held out of this file. Hyp ({models['hyp']}) sees "
            f"{PARTIAL_VIEWS[report.recipe.view].lower()}; Norm ({models['norm']}) sees both "
            f"sentences. The estimator ({models['estimator']}) has an AUC of "
            f"{result.estimator_auc:.3f}.",
        ),
    ]
    leeway = max(_AT_CHANCE, 2 * result.hyp_auc_error)
    if result.method != "uniform" and abs(hyp.after - CHANCE) > leeway:
        state = "part of the artifact is left" if hyp.after > CHANCE else "the artifact is inverted"
        advice = (
            "No strength came closer. That happens with few rows, or if a cue decides the label."
            if result.method == "searched"
            else "Leave out --epsilon, --sharpen and --strength to search for the right strength."
        )
        blocks.append(Paragraph(f"Hyp is not at chance: {state}. {advice}", "warning"))
    return blocks
