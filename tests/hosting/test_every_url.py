import re
from urllib.parse import quote, urlsplit

import pytest
from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.test import Client
from django.urls import get_resolver
from django.utils.regex_helper import normalize

from accounts import links
from accounts.identity import Annotator
from accounts.models import AccountRequest, User
from annotation.models import ArtifactRun, Note, Pair, Project, Study
from annotation.services import annotating
from tests.builders import add_member, add_pairs, rate
from tests.hosting.who_may_see import EVERYONE, MEMBERS, WHO_MAY_SEE

# The project's texts and people are marked, so that a leak shows in any page or file.
SECRET = "confidential"
ONLY_FOR_LEADS = "colleague"
INLINE = re.compile(r"<style|<script(?![^>]*(src=|type=\"application/json))|<[^<>]* (style|on\w+)=")


def routes(patterns, prefix=""):
    for pattern in patterns:
        [(text, _), *_] = normalize(pattern.pattern.regex.pattern)
        route = prefix + re.sub(r"%\((\w+)\)s", r"<\1>", text)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


class World:
    def __init__(self):
        ours, theirs = (Project.objects.create(name=name) for name in ("ours", "theirs"))
        pairs = add_pairs(ours, [(f"{SECRET} {n}", f"Second {n}") for n in range(6)])
        add_pairs(theirs, 2)
        colleague = add_member(ours, f"{SECRET}-{ONLY_FOR_LEADS}")
        self.people = {
            "annotator": add_member(ours, "annotator1"),
            "lead": add_member(ours, "lead1", role="lead"),
            "other lead": add_member(theirs, "lead2", role="lead"),
            "admin": User.objects.create_superuser("admin1"),
        }
        annotation = rate(pairs[0], colleague, "1")
        rate(pairs[0], self.people["annotator"], "4")
        Pair.objects.filter(pk=pairs[0].pk).update(check_code=0)
        Note.objects.create(pair=pairs[0], author=colleague, text=f"{SECRET} {ONLY_FOR_LEADS}")
        AccountRequest.objects.create(username=f"{SECRET}-applicant", project="ours")
        ArtifactRun.objects.create(project=ours, state="failed", message=SECRET)
        batch = ours.imports.create(source=SECRET, added=6, positions={"en": [1, 6]})
        study = Study.objects.create(project=ours, language="en", completion_code=SECRET)
        served = annotating.next_pairs(pairs[0].pool_id, Annotator(self.people["annotator"].pk))
        self.call = {"project": "ours", "language": "en", "label": "4", "text": "A note."}
        self.call["ticket"] = served.pairs[0].ticket
        self.values = {
            "project": "ours",
            "project_name": "ours",
            "language": "en",
            "colours": "00ff00",
            "app_label": "annotation",
            "url": "nothing/",
            "part": "hard",
            "content_type_id": ContentType.objects.get_for_model(Pair).pk,
            "pk": colleague.pk,
            "user_pk": colleague.pk,
            "pair_pk": pairs[0].pk,
            "study_pk": study.pk,
            "batch_pk": batch.pk,
            "kind": "pairs",
            "token": "0" * 32,
        }
        link = links.password_link(User.objects.create(username="newcomer"))
        self.values_under = {
            "study/": {"token": study.token},
            "accounts/": {"token": link.split("/")[-2]},
            "admin/r/": {"object_id": pairs[0].pk},
            "admin/annotation/annotation/": {"object_id": annotation.pk},
            "admin/annotation/pair/": {"object_id": pairs[0].pk},
            "admin/annotation/pool/": {"object_id": pairs[0].pool_id},
            "admin/annotation/project/": {"object_id": ours.pk},
            "admin/accounts/user/": {"object_id": colleague.pk},
        }

    def path(self, route):
        values = self.values.copy()
        for prefix, own in self.values_under.items():
            values |= own if route.startswith(prefix) else {}
        return "/" + re.sub(r"<(\w+)>", lambda name: str(values[name[1]]), route)

    def client(self, role):
        client = Client()
        if role in self.people:
            client.force_login(self.people[role])
        return client

    def ask(self, client, route):
        if route.startswith("api/"):
            return client.post(self.path(route), self.call, content_type="application/json")
        if route.endswith("<part>.jsonl"):  # it needs a finished report, but only its split
            runs = ArtifactRun.objects.all()
            runs.update(state="done", split='{"hard": [["en", "en-1"]]}')
            response = client.get(self.path(route), follow=True)
            runs.update(state="failed")
            return response
        return client.get(self.path(route), follow=True)


@pytest.fixture
def world(project):
    return World()


def text_of(response):
    return response.getvalue().decode(errors="replace")


def got_in(response, *also_refused):
    went_to = [urlsplit(url).path for url, _ in getattr(response, "redirect_chain", [])]
    return not (
        response.status_code in (401, 403, 404, *also_refused)
        or any(path.endswith("/login/") for path in went_to)
        or "Perhaps it was deleted?" in text_of(response)  # how Django's admin says 404
    )


def everything_stored():
    models = [m for m in apps.get_models() if m._meta.app_label in ("accounts", "annotation")]
    return {model: list(model.objects.order_by("pk").values()) for model in models}


def test_every_route_is_in_the_table():
    assert set(routes(get_resolver().url_patterns)) == set(WHO_MAY_SEE)


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_who_gets_in_and_what_they_see(world, role):
    client, faults = world.client(role), []
    hidden = {"annotator": ONLY_FOR_LEADS}.get(role) if role in MEMBERS else SECRET
    for route, allowed in WHO_MAY_SEE.items():
        response = world.ask(client, route)
        text = text_of(response)
        if response.status_code >= 500 or got_in(response) != (role in allowed):
            faults.append((route, response.status_code))
        if hidden and hidden in text:
            faults.append((route, "leak"))
        if response["Content-Type"].startswith("text/html") and (
            INLINE.search(text) or "Content-Security-Policy" not in response
        ):
            faults.append((route, "content security policy"))
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize("role", ["visitor", "annotator", "other lead"])
def test_those_kept_out_change_nothing_by_posting(world, role):
    client = world.client(role)
    before = everything_stored()
    form = {"post": "yes", "label": "4", "name": "taken", "user": world.values["user_pk"]}
    for route, allowed in WHO_MAY_SEE.items():
        if role not in allowed and not route.startswith("api/"):
            assert not got_in(client.post(world.path(route), form, follow=True), 405), route
    assert everything_stored() == before


@pytest.mark.parametrize("odd", ["9" * 30, "-1", "\0", "ä'\"<%"], ids=ascii)
def test_odd_numbers_and_queries_are_never_a_server_error(world, odd):
    client, faults = world.client("admin"), []
    client.raise_request_exception = False
    names = "q p o page language project annotator label status since until format pair user"
    query = dict.fromkeys(names.split(), odd)
    # Posting to these would log out, or start a report in another process.
    acting = {"accounts/logout/", "admin/logout/", "admin/p/<project_name>/artifacts/"}
    for route in sorted(WHO_MAY_SEE.keys() - acting):
        path = world.path(route)
        responses = [client.get(path, query), client.post(path, query)]
        if (with_odd_number := re.sub(r"(?<=/)\d+(?=/)", lambda _: quote(odd), path)) != path:
            responses.append(client.get(with_odd_number))
        faults += [
            (answer.request["REQUEST_METHOD"], answer.request["PATH_INFO"], answer.exc_info)
            for answer in responses
            if answer.status_code >= 500
        ]
    assert not faults, "\n".join(map(str, faults))
