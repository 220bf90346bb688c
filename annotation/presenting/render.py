"""One way in to every format. Each renderer is imported only when it is asked for."""

from collections.abc import Callable

from annotation.presenting.document import Chart, Document

# Each format's name for people, file extension and media type.
FORMATS = {
    "text": ("Text", "txt", "text/plain; charset=utf-8"),
    "json": ("JSON", "json", "application/json"),
    "csv": ("CSV", "csv", "text/csv; charset=utf-8"),
    "markdown": ("Markdown", "md", "text/markdown; charset=utf-8"),
    "latex": ("LaTeX", "tex", "application/x-tex"),
    "html": ("HTML", "html", "text/html; charset=utf-8"),
}
CHART_FORMATS = {"svg": "image/svg+xml", "pdf": "application/pdf"}


def render(report: object, document: Callable[[], Document], format: str) -> str:
    """JSON is the report's own value; the other formats present its document."""
    match format:
        case "json":
            from annotation.presenting.json import to_json

            return to_json(report)
        case "text":
            from annotation.presenting.text import to_text

            return to_text(document())
        case "csv":
            from annotation.presenting.spreadsheet import to_csv

            return to_csv(document())
        case "markdown":
            from annotation.presenting.markdown import to_markdown

            return to_markdown(document())
        case "latex":
            from annotation.presenting.latex import to_latex

            return to_latex(document())
        case "html":
            from annotation.presenting.html import to_html

            return to_html(document())
    raise ValueError(f"Unknown format {format!r}")


def render_chart(chart: Chart, format: str) -> bytes:
    if format == "pdf":
        from annotation.presenting.pdf import to_pdf

        return to_pdf(chart)
    from annotation.presenting.svg import to_svg

    return to_svg(chart).encode()
