from typing import Any

from annotation.management.reporting import ReportCommand
from annotation.presenting.document import Document


class Command(ReportCommand):
    help = "Estimate each annotator's reliability, and flag the careless with the evidence."
    filters = ("language",)

    def compute(self, options: dict[str, Any]) -> Any:
        from annotation.reports.quality import quality_report

        return quality_report(self.selection(options))

    def document(self, report: Any) -> Document:
        from annotation.reports.quality_document import quality_document

        return quality_document(report)
