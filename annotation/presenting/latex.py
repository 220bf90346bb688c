"""A document as a LaTeX file. Each table can be pasted into a paper that loads booktabs."""

import re
import unicodedata
from itertools import groupby

from anyascii import anyascii

from annotation.presenting.document import (
    Block,
    Cell,
    Document,
    Paragraph,
    Table,
    as_table,
    one_line,
)

ROWS_ON_A_PAGE = 30
LONG_TEXT = 40

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{booktabs,float,graphicx,longtable}
\floatplacement{table}{H}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
% pdflatex has no font for most scripts, so \nonlatin{original}{romanised} prints the second.
% With XeLaTeX or LuaLaTeX and a font for your script, change #2 to #1 here.
"""
_NONLATIN = r"\providecommand{\nonlatin}[2]{#2}"
_SYMBOLS = {
    **{character: "\\" + character for character in "&%#_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},
    **{c: rf"{{\ttfamily\char{ord(c)}}}" for c in '"$\\^~'},
    **{"<": "$<$", ">": "$>$", "|": "$|$", "\xa0": "~", "…": r"\dots{}", "·": r"$\cdot$"},
    **{"–": "{--}", "—": "{---}", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "−": "$-$"},
    **{"≤": r"$\le$", "≥": r"$\ge$", "×": r"$\times$", "±": r"$\pm$", "→": r"$\to$"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ı": r"\i{}"},
    **{"œ": r"\oe{}", "Œ": r"\OE{}", "ł": r"\l{}", "Ł": r"\L{}"},
}
_GREEK = {"α": r"$\alpha$", "β": r"$\beta$", "ε": r"$\varepsilon$", "κ": r"$\kappa$"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def to_latex(document: Document) -> str:
    parts = [
        _PREAMBLE + _NONLATIN,
        r"\begin{document}",
        rf"{{\LARGE {escape(document.title)}\par}}",
        escape(document.subtitle),
    ]
    for section in document.sections:
        if section.title and section.printed():
            parts.append(rf"\section*{{{escape(section.title)}}}")
        parts += map(_block, section.printed())
    return "\n\n".join(filter(None, [*parts, r"\end{document}"])) + "\n"


def escape(text: str) -> str:
    """Any text, in a form that pdflatex sets with its default fonts."""
    parts: list[str] = []
    for settable, group in groupby(unicodedata.normalize("NFC", one_line(text)), _settable):
        run = "".join(group)
        if settable:
            parts += map(_character, run)
        else:
            romanised = escape(anyascii(run) or "?")
            parts.append(_GREEK.get(run) or rf"\nonlatin{{{run}}}{{{romanised}}}")
    # Doubled hyphens and apostrophes would join into a dash or a quotation mark.
    return "".join(
        part + "{}" if part in "-'" and following == part else part
        for part, following in zip(parts, [*parts[1:], ""], strict=False)
    )


def _settable(character: str) -> bool:
    return bool(_character(character))


def _character(character: str) -> str:
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    base, *marks = list(unicodedata.normalize("NFD", character))
    if re.fullmatch("[A-Za-z]", base) and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return ""


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return escape(block.text)
    table = as_table(block)
    if not table.rows:
        return escape(f"{table.title}: {table.empty}" if table.title else table.empty)
    source = _table(table)
    # Repeated here so that the table compiles wherever it is pasted.
    return f"{_NONLATIN}\n{source}" if r"\nonlatin" in source else source


def _table(table: Table) -> str:
    rows = list(table.shown())
    long = [max(len(text) for text, _ in col) > LONG_TEXT for col in zip(*rows, strict=True)]
    shape = "".join(
        rf"p{{{0.5 / sum(long):.2f}\linewidth}}" if wraps else "r" if column.format else "l"
        for column, wraps in zip(table.columns, long, strict=True)
    )
    head = [r"\toprule", _row([escape(column.name) for column in table.columns]), r"\midrule"]
    body = [_row([_cell(text, cell) for text, cell in row]) for row in rows]
    caption = escape(". ".join(filter(None, [table.title, table.note])))
    caption = rf"\caption[]{{{caption}}}" if caption else ""
    if len(rows) > ROWS_ON_A_PAGE or (any(long) and len(rows) > 5):
        lines = [
            rf"{{\footnotesize\begin{{longtable}}{{{shape}}}",
            caption and caption + r"\\",
            *head,
            r"\endhead",
            *body,
            r"\bottomrule",
            r"\end{longtable}}",
        ]
    else:
        lines = [
            r"\begin{table}",
            r"\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{shape}}}",
            *head,
            *body,
            r"\bottomrule",
            r"\end{tabular}}",
            caption,
            r"\end{table}",
        ]
    return "\n".join(filter(None, lines))


def _cell(text: str, cell: Cell) -> str:
    if isinstance(cell.value, int | float) and text.startswith("-"):
        text = "−" + text[1:]
    return rf"\textbf{{{escape(text)}}}" if cell.marked else escape(text)


def _row(cells: list[str]) -> str:
    # booktabs would read an opening parenthesis after a rule as that rule's option.
    return ("{}" if cells[0].startswith("(") else "") + " & ".join(cells) + r" \\"
