from typing import Any

from django.core.management.base import CommandParser

from annotation.errors import UserError
from annotation.management.reporting import ReportCommand
from annotation.presenting.document import Document
from annotation.reports.agreement import AgreementReport, agreement_report
from annotation.reports.agreement_document import agreement_document
from annotation.reports.couples import MAX_COUPLES, couples_listed


class Command(ReportCommand):
    help = "Report inter-annotator agreement: kappa, alpha, confusion and label distributions."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--max-couples",
            type=int,
            metavar="N",
            help=f"couples a language with Cohen's kappa; default in JSON and CSV: {MAX_COUPLES}",
        )

    def compute(self, options: dict[str, Any]) -> AgreementReport:
        limit = options["max_couples"]
        if limit is None:
            limit = couples_listed(options["format"])
        elif limit < 0:
            raise UserError("--max-couples cannot be negative.")
        return agreement_report(self.selection(options), limit)

    def document(self, report: AgreementReport) -> Document:
        return agreement_document(report)
