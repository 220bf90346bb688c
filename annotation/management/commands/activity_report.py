from typing import Any

from annotation.management.reporting import ReportCommand
from annotation.presenting.document import Document
from annotation.reports.activity import ActivityReport, activity_report
from annotation.reports.activity_document import activity_document


class Command(ReportCommand):
    help = "Report annotation times, sessions, and whether long sessions cost agreement."

    def compute(self, options: dict[str, Any]) -> ActivityReport:
        return activity_report(self.selection(options))

    def document(self, report: ActivityReport) -> Document:
        return activity_document(report)
