from typing import Any

from django.core.management.base import CommandParser

from annotation.errors import UserError
from annotation.management.reporting import ReportCommand
from annotation.presenting.document import Document
from annotation.reports.agreement import AgreementReport, agreement_report
from annotation.reports.agreement_document import agreement_document
from annotation.reports.couples import MAX_COUPLES


class Command(ReportCommand):
    help = "Report inter-annotator agreement: kappa, alpha, confusion and label distributions."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--max-couples",
            type=int,
            default=MAX_COUPLES,
            metavar="N",
            help="list Cohen's kappa for at most N couples a language; default: %(default)s",
        )

    def compute(self, options: dict[str, Any]) -> AgreementReport:
        if options["max_couples"] < 0:
            raise UserError("--max-couples cannot be negative.")
        return agreement_report(self.selection(options), options["max_couples"])

    def document(self, report: AgreementReport) -> Document:
        return agreement_document(report)
