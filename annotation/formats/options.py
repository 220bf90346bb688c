"""The options that settle how a file is read, and their form on the command line."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
QUOTING = ("auto", "yes", "no", "backslash")
HEADER = ("auto", "yes", "no")


@dataclass(frozen=True)
class ReadOptions:
    columns: str = ""
    encoding: str = "utf-8"
    delimiter: str = ""
    quoting: str = "auto"
    header: str = "auto"
    sheet: str = ""


def add_read_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading files (needed only where a file is ambiguous)")
    group.add_argument(
        "--columns",
        metavar="ROLE=COLUMN,...",
        help="which column is which, by name or by number from 1: sentence1=left,sentence2=3",
    )
    group.add_argument(
        "--encoding", help="such as windows-1252 (default: UTF-8, or what a byte-order mark says)"
    )
    group.add_argument("--delimiter", help=f"{', '.join(DELIMITERS)}, or any one character")
    group.add_argument("--quoting", choices=QUOTING, help='whether "..." around a field is quoting')
    group.add_argument("--header", choices=HEADER, help="whether the first row names the columns")
    group.add_argument("--sheet", help="the name of the sheet to read from a workbook")


def read_options(values: Mapping[str, Any]) -> ReadOptions:
    """The reader's options out of a command's or a form's values."""
    names = (field.name for field in fields(ReadOptions))
    return ReadOptions(**{name: values[name] for name in names if values.get(name)})
