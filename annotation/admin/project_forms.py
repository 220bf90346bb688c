from typing import Any

from django import forms

from annotation.admin.fields import as_form_error
from annotation.errors import Conflict
from annotation.languages import language_code
from annotation.scales import BUILT_IN, MAX_FILE_BYTES, load_scale
from annotation.services.projects import check_scale_change

OWN = "own"
MAX_GUIDELINES_CHARACTERS = 50_000

_EXAMPLE = 'name = "similarity"\nordered = true\nlabels = ["1", "2", "3", "4", "5"]'


def _scale_choices() -> list[tuple[str, str]]:
    built_in = [(name, f"{name}: {', '.join(load_scale(name).values)}") for name in BUILT_IN]
    return [*built_in, (OWN, "your own, in TOML")]


class ProjectForm(forms.ModelForm):
    scale = forms.ChoiceField(choices=_scale_choices)
    own_scale = forms.CharField(
        label="Your own scale",
        required=False,
        max_length=MAX_FILE_BYTES,
        widget=forms.Textarea({"rows": 8, "placeholder": _EXAMPLE, "spellcheck": "false"}),
        help_text="Labels from lowest to highest. Trash is added for you.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        source = self.instance.scale_source
        is_own = source not in BUILT_IN
        self.initial.update(scale=OWN if is_own else source, own_scale=source if is_own else "")
        self.fields[
            "per_pair"
        ].help_text = "Raising it reopens pairs; lowering it uncounts nothing."
        try:
            check_scale_change(self.instance, next(name for name in BUILT_IN if name != source))
        except Conflict:
            self.fields["scale"].disabled = self.fields["own_scale"].disabled = True
            self.fields["scale"].help_text = "It cannot change now that its labels are in use."

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if chosen.get("scale") in BUILT_IN:
            self.instance.scale_source = chosen["scale"]
        elif "scale" in chosen and "own_scale" in chosen:
            self._take_own_scale(chosen["own_scale"])
        return chosen

    def _take_own_scale(self, typed: str) -> None:
        # A browser changes the line ends of a text that nobody has touched.
        if typed.splitlines() == self.instance.scale_source.strip().splitlines():
            return
        try:
            with as_form_error():
                load_scale(typed)
            self.instance.scale_source = typed
        except forms.ValidationError as error:
            self.add_error("own_scale", error)


class GuidelinesForm(forms.ModelForm):
    text = forms.CharField(
        max_length=MAX_GUIDELINES_CHARACTERS,
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text="Markdown. Annotators see it above the scale's criteria.",
    )

    def clean_language(self) -> str:
        with as_form_error():
            return self.cleaned_data["language"] and language_code(self.cleaned_data["language"])
