from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.forms import PASSWORD_HELP
from accounts.models import User
from annotation.admin.fields import LanguagesField, as_form_error
from annotation.admin.scope import Scope
from annotation.models import Membership, Project
from annotation.services.members import check_name

NEEDS_LANGUAGES = "Give an annotator at least one language."


def project_field(scope: Scope) -> forms.ModelChoiceField:
    """Out of sight where there is only one."""
    field = forms.ModelChoiceField(
        Project.objects.led_by(scope.user), to_field_name="name", empty_label=None
    )
    if len(scope.projects) == 1:
        field.disabled, field.initial = True, scope.projects[0].name
        field.widget = forms.HiddenInput()
    return field


class AccountForm(forms.ModelForm):
    """The admin leaves out the fields that the person using it may not change."""

    new_password = forms.CharField(
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=f"Empty keeps the present one. {PASSWORD_HELP}",
    )

    class Meta:
        labels = {"username": "User name", "is_superuser": "Admin"}
        help_texts = {
            "username": "Letters, digits and @ . + - _",
            "is_active": "Someone deactivated cannot log in or annotate. Their annotations stay.",
            "is_superuser": "Sees and changes everything.",
        }

    def clean_username(self) -> str:
        name = User.normalize_username(self.cleaned_data["username"])
        if name != self.instance.username:
            with as_form_error():
                check_name(name, but=self.instance.pk)
        return name

    def _get_validation_exclusions(self) -> set[str]:
        # A name from an imported file may hold any character, and may stay as it is.
        return super()._get_validation_exclusions() | {"username"}  # type: ignore[misc]

    def clean_new_password(self) -> str:
        if password := self.cleaned_data["new_password"]:
            validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password


class NewPersonForm(AccountForm):
    project = forms.ModelChoiceField(Project.objects.none())
    languages = LanguagesField(required=False, help_text="Codes or names, with commas between.")
    role = forms.ChoiceField(
        choices=Membership.Role.choices, help_text="A lead also gets these admin pages."
    )
    scope: Scope

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["project"] = project_field(self.scope)
        self.fields["new_password"].label = "Password"
        self.fields[
            "new_password"
        ].help_text = "Leave it empty to get a one-time link, with which they choose their own."

    def clean(self) -> dict[str, Any]:
        super().clean()
        chosen = self.cleaned_data
        leads = chosen.get("is_superuser") or chosen.get("role") == Membership.Role.LEAD
        if chosen.get("languages") == [] and not leads:
            self.add_error("languages", NEEDS_LANGUAGES)
        return chosen


class MemberForm(forms.ModelForm):
    languages = LanguagesField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A row holds the person's standing in one project, so it never moves to another.
        self.fields["project"].disabled = self.instance.pk is not None
        for name in ("project", "role", "languages", "quota"):
            self.fields[name].widget.attrs["aria-label"] = name.capitalize()


class EnrolForm(forms.Form):
    """Add an account that exists to a project."""

    name = forms.CharField(label="User name", max_length=150)
    languages = LanguagesField()

    def __init__(self, data: Any, scope: Scope) -> None:
        super().__init__(data, label_suffix="")
        self.scope = scope

    def clean_name(self) -> User:
        accounts = self.scope.people().filter(kind=User.Kind.ACCOUNT)
        person = accounts.filter(username=self.cleaned_data["name"]).first()
        if person is None or not self.scope.may_enrol(person):
            raise forms.ValidationError(
                "There is no such account."
                if self.scope.user.is_superuser
                else "None of your members has that name. An admin can add anyone."
            )
        return person
