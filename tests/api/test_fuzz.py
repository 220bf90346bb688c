"""Whatever is sent, the API answers in JSON, with a 200 or a 4xx."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts import rate_limit
from annotation.models import Annotation
from tests.api.conftest import Caller
from tests.builders import add_member, add_pairs
from tests.trials.crowd import FULL

PATHS = ["/api/next/", "/api/annotations/", "/api/notes/"]
EDGES = [-1, 0, 6, 2**31, 2**53, 2**63, -(2**63), 2**64 - 1, 10**40, 1e308, -1e308, 0.5]
ODD_TEXTS = ["", "\0", "en\0", "\ud800", "٤", "²", "1.", "1.=", "999999999.A", "%s", "x" * 199]

texts = st.sampled_from(ODD_TEXTS) | st.text(max_size=30) | st.from_regex(r"[a-z_@.-]{1,12}")
values = st.recursive(
    st.none() | st.booleans() | st.sampled_from(EDGES) | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
FIELDS = ["ticket", "label", "language", "project", "hold", "revision", "age_ms", "text"]
fuzz = settings(
    max_examples=5000 if FULL else 100,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


@pytest.fixture(params=["private", "public"])
def caller(request, project, monkeypatch):
    monkeypatch.setattr(rate_limit, "PER_MINUTE", 10**9)
    project.access = request.param
    project.save()
    add_pairs(project, 8)
    caller = Caller(add_member(project, "annotator1"))
    caller.good = {"ticket": caller.ticket(), "label": "4", "language": "en", "text": "A note."}
    return caller


def send(caller, path, content, content_type="application/json"):
    answer = caller.client.generic("POST", path, content, content_type)
    assert answer.status_code in (200, 400, 403, 404, 409)
    assert answer.status_code == 200 or isinstance(answer.json()["error"], str)
    return answer.status_code


@fuzz
@given(st.sampled_from(PATHS), st.dictionaries(st.sampled_from(FIELDS), values, max_size=2))
def test_a_good_request_with_odd_fields(caller, path, changes):
    send(caller, path, json.dumps(caller.good | changes))
    assert Annotation.objects.count() <= 1


@fuzz
@given(st.sampled_from(PATHS), st.integers(0, 140), st.integers(0, 3), st.binary(max_size=4))
def test_a_good_request_with_bytes_changed(caller, path, start, length, inserted):
    good = json.dumps(caller.good).encode()
    send(caller, path, good[:start] + inserted + good[start + length :])
    assert Annotation.objects.count() <= 1


def test_malformed_and_oversized_bodies_are_refused_and_store_nothing(caller):
    bodies = [b"", b"null", b"[]", b"\xff\xfe", b"[" * 10_000, b" " * 5_000_000, b'{"hold": NaN}']
    types = ["application/json", "multipart/form-data", "application/x-www-form-urlencoded"]
    for path in PATHS:
        assert {send(caller, path, body, kind) for body in bodies for kind in types} == {400}
    assert not Annotation.objects.exists()
