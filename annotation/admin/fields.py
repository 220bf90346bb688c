"""Form fields that several admin forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from annotation.errors import UserError
from annotation.services.members import language_codes


@contextmanager
def as_form_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise forms.ValidationError(str(error)) from error


class LanguagesField(forms.Field):
    """A list of language codes, typed as codes or names with commas between."""

    def __init__(self, **kwargs: Any) -> None:
        kwargs.setdefault("widget", forms.TextInput({"placeholder": "en, Finnish"}))
        super().__init__(**kwargs)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        with as_form_error():
            return language_codes(value or "")
