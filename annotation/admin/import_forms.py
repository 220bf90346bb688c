"""The forms of the import pages."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms

from annotation.errors import UserError
from annotation.formats.options import DELIMITERS, ReadOptions, read_options
from annotation.languages import language_code

KINDS = {"pairs": "Sentence pairs", "annotations": "Annotations made elsewhere"}
ROLE_NAMES = {
    "id": "Id",
    "sentence1": "Sentence 1",
    "sentence2": "Sentence 2",
    "language": "Language",
    "annotator": "Annotator",
    "label": "Label",
    "time": "Time",
    "counted": "Counted",
}
NO_COLUMN = "none"

_PAIR_ROLES = ("sentence1", "sentence2", "id", "language")
_FOR_PAIRS_ONLY = ("min_edit_ratio", "limit", "sample")
_READING = ("encoding", "delimiter", "header", "quoting", "sheet")


class LanguageField(forms.CharField):
    def __init__(self) -> None:
        help_text = "A code or a name, such as fi or Finnish. Not needed if the rows name theirs."
        super().__init__(required=False, max_length=70, help_text=help_text)

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        try:
            return text and language_code(text)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None


class UploadForm(forms.Form):
    file = forms.FileField(help_text="TSV, CSV, JSON Lines, JSON or xlsx, compressed or not.")
    kind = forms.ChoiceField(label="It holds", choices=KINDS)
    language = LanguageField()


def _choice(label: str, **choices: str) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices={"": "Automatic"} | choices)


class PreviewForm(forms.Form):
    """Each field is named after the command's option, and empty means what the command does."""

    language = LanguageField()
    id_prefix = forms.CharField(
        required=False, max_length=50, help_text="For files whose ids count from the same number."
    )
    min_edit_ratio = forms.FloatField(
        label="Least edit ratio",
        required=False,
        min_value=0,
        max_value=100,
        help_text="Leaves out pairs that are nearly identical. Opusparcus used 0.4.",
    )
    limit = forms.IntegerField(label="Only the first", required=False, min_value=1)
    sample = forms.IntegerField(label="A random sample of", required=False, min_value=1)
    skip_bad_rows = forms.BooleanField(required=False)
    encoding = forms.CharField(required=False, max_length=40, help_text="Such as windows-1252.")
    delimiter = _choice("Delimiter", **{name: name.capitalize() for name in DELIMITERS})
    header = _choice("Header", yes="The first row names the columns", no="The first row is data")
    quoting = _choice("Quoting", yes="Quotes enclose fields", no="Quotes are text")
    sheet = forms.CharField(required=False, max_length=100, help_text="In a workbook.")

    def __init__(self, data: Any, kind: str) -> None:
        super().__init__(data, label_suffix="")
        self.roles = _PAIR_ROLES if kind == "pairs" else tuple(ROLE_NAMES)
        for name in _FOR_PAIRS_ONLY if kind != "pairs" else ():
            del self.fields[name]
        for role in self.roles:
            # The choices are known only once the file has been read with the other fields.
            self.fields[f"{role}_column"] = forms.RegexField(
                rf"^(column\d{{1,4}}|{NO_COLUMN})$",
                label=ROLE_NAMES[role],
                required=False,
                widget=forms.Select,
            )

    def offer_columns(self, names: Sequence[str], found: dict[str, str]) -> None:
        columns = [(f"column{n}", f"{n}. {name[:40]}") for n, name in enumerate(names, 1)]
        for role in self.roles:
            automatic = f"Found: {found[role][:40]}" if role in found else "Automatic"
            if role in found and self.data.get(f"{role}_column"):
                automatic = "Automatic"
            choices = [("", automatic), *columns, (NO_COLUMN, "None")]
            self.fields[f"{role}_column"].widget.choices = choices

    def read_options(self) -> ReadOptions:
        chosen = {role: self.cleaned_data[f"{role}_column"] for role in self.roles}
        columns = ",".join(
            f"{role}={'' if column == NO_COLUMN else column}"
            for role, column in chosen.items()
            if column
        )
        return read_options(self.cleaned_data | {"columns": columns})

    def import_values(self) -> dict[str, Any]:
        names = ("language", "id_prefix", "skip_bad_rows", *_FOR_PAIRS_ONLY)
        return {name: value for name in names if (value := self.cleaned_data.get(name))}

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"{role}_column"] for role in self.roles]

    def reading_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _READING]

    def other_fields(self) -> list[forms.BoundField]:
        return [f for f in self if f.name not in _READING and not f.name.endswith("_column")]

    def in_own_words(self, message: str) -> str:
        """The reader's messages name the command's options; here those are fields."""
        message = re.sub(r"--columns( \w+=[\w=,]*)?", "the Columns section", message)
        for name in self.fields:
            message = message.replace(f"--{name.replace('_', '-')}", f"“{self[name].label}”")
        return message
