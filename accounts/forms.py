from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm
from django.contrib.auth.hashers import check_password

from accounts.account_requests import is_name_taken
from accounts.models import AccountRequest, User

NAME_TAKEN = "That name is taken. Choose another."
PASSWORD_HELP = "At least 8 characters; not a common password, and not digits alone."


class LoginForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That user name and password do not match. Capital letters matter."
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        self.fields["username"].label = "User name"

    def get_invalid_login_error(self) -> forms.ValidationError:
        waiting = AccountRequest.objects.pending().filter(username=self.cleaned_data["username"])
        if any(check_password(self.cleaned_data["password"], wish.password) for wish in waiting):
            return forms.ValidationError("Your request is still waiting for an admin's approval.")
        return super().get_invalid_login_error()


class NewAccountForm(BaseUserCreationForm):
    class Meta(BaseUserCreationForm.Meta):  # type: ignore[name-defined]
        model = User
        labels = {"username": "User name"}
        help_texts = {"username": "Letters, digits and @ . + - _"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        word_plainly(self.fields["password1"], self.fields["password2"])


class AccountRequestForm(NewAccountForm):
    languages = forms.CharField(
        label="Languages you can annotate", max_length=200, help_text="Such as English, Finnish."
    )
    message = forms.CharField(
        label="Message to the admin",
        max_length=500,
        required=False,
        help_text="Optional. Say who you are, so that they can recognise you.",
        widget=forms.Textarea({"rows": 3}),
    )

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if is_name_taken(name):
            raise forms.ValidationError(NAME_TAKEN)
        return name


def word_plainly(password: forms.Field, again: forms.Field) -> None:
    password.label, password.help_text = "Password", PASSWORD_HELP
    again.label, again.help_text = "Password again", ""
