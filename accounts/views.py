"""The ways in: logging in, following a one-time link, and asking for an account."""

import re

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts import account_requests, links, tallies
from accounts.addresses import address_digest
from accounts.forms import NAME_TAKEN, AccountRequestForm, LoginForm, NewAccountForm, word_plainly
from accounts.models import AccountRequest
from accounts.throttling import WINDOW_SECONDS, throttled, too_many_tries, welcome

# Refused forms count too: each one says whether a name is taken.
FORMS_PER_ADDRESS = 200

log_in = throttled(
    LoginView.as_view(
        template_name="accounts/login.html",
        authentication_form=LoginForm,
        extra_context={"has_admin": links.has_admin},
    )
)


@never_cache
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only sending the form uses the link up, because mail scanners open links too."""
    link = links.find_link(token)
    if link is None:
        return _link_gone(request)
    sent = request.POST if request.method == "POST" else None
    form: NewAccountForm | SetPasswordForm
    if link.user is None:
        form = NewAccountForm(sent)
    else:
        form = SetPasswordForm(link.user, sent, label_suffix="")
        word_plainly(form.fields["new_password1"], form.fields["new_password2"])
    if not form.is_valid():
        return render(request, "accounts/link.html", {"form": form, "account": link.user})

    user = form.save(commit=False)  # hashing is slow, so it stays outside the transaction
    if link.user is None:
        user.is_staff = user.is_superuser = True
    with transaction.atomic():
        if not links.use_up(link):
            return _link_gone(request)
        user.save(update_fields=["password"] if link.user else None)
    login(request, user)
    response = redirect(settings.LOGIN_REDIRECT_URL if link.user else "admin:index")
    welcome(response, user.username)
    return response


@never_cache
def request_account(request: HttpRequest) -> HttpResponse:
    address = address_digest(request)
    if not account_requests.has_room(address):
        return render(request, "accounts/request_closed.html", status=429)
    if request.method != "POST":
        return render(request, "accounts/request.html", {"form": AccountRequestForm()})
    sent = tallies.add(f"account requests from {address}", WINDOW_SECONDS)
    if sent.times > FORMS_PER_ADDRESS:
        return too_many_tries(request, sent.seconds_left)

    form = AccountRequestForm(request.POST)
    if form.is_valid():
        project = re.search(r"/p/([\w-]{1,60})/", request.GET.get("next", ""), re.ASCII)
        wish = AccountRequest(
            username=form.cleaned_data["username"],
            password=form.save(commit=False).password,
            languages=form.cleaned_data["languages"],
            message=form.cleaned_data["message"],
            project=project[1] if project else "",
            address=address,
        )
        if account_requests.submit(wish):
            return render(request, "accounts/request_sent.html", {"name": wish.username})
        form.add_error("username", NAME_TAKEN)
    return render(request, "accounts/request.html", {"form": form})


def _link_gone(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/link_gone.html", status=410)
