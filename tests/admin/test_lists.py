import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import AccountRequest
from annotation.admin import base, filters
from annotation.models import Annotation, Pool, Project
from tests.admin.helpers import listed
from tests.builders import add_member, add_pairs, rate

MARCH_1 = 1_740_787_200_000
DAY = 86_400_000


@pytest.fixture
def work(project):
    english = add_pairs(project, [("Hello there.", "Hi."), ("Sit down.", "Have a seat.")])
    finnish = add_pairs(project, [("Äiti soitti.", "Se oli mutsi.")], "fi")
    russian = add_pairs(project, [("Здравствуйте.", "ПРИВЕТ!")], "ru")
    one, two, three = (add_member(project, f"annotator{n}", ["en", "fi", "ru"]) for n in (1, 2, 3))
    return [
        rate(english[0], one, "4", MARCH_1),
        rate(english[0], two, "3", MARCH_1 + DAY - 1),
        rate(english[0], three, "1", MARCH_1 + DAY),
        rate(finnish[0], one, "4", MARCH_1 + 2 * DAY),
        rate(russian[0], two, "trash", MARCH_1 + 3 * DAY),
    ]


@pytest.mark.parametrize("few_pairs", [1, 1000], ids=["as if large", "small"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, [4, 3, 2, 1, 0]),
        ({"q": "äITI"}, [3]),
        ({"q": "привет"}, [4]),
        ({"q": "fi-1"}, [3]),
        ({"q": "seat"}, []),
        ({"annotator": "annotator1"}, [3, 0]),
        ({"language": "en"}, [2, 1, 0]),
        ({"label": "trash"}, [4]),
        ({"kind": "uncounted"}, [2]),
        ({"kind": "repeat"}, []),
        ({"since": "2025-03-02"}, [4, 3, 2]),
        ({"until": "2025-03-01"}, [1, 0]),
        ({"since": "0001-01-01", "until": "9999-12-31"}, [4, 3, 2, 1, 0]),
        ({"q": "hello", "label": "4", "language": "en", "annotator": "annotator1"}, [0]),
    ],
)
def test_annotations_are_filtered(admin_client, work, monkeypatch, few_pairs, query, expected):
    monkeypatch.setattr(filters, "FEW_PAIRS", few_pairs)
    assert listed(admin_client, "annotation/annotation", **query) == [work[n] for n in expected]


def test_a_label_is_found_by_its_value_on_each_scale(admin_client, work):
    binary = Project.objects.create(name="binary", scale_source="binary")
    pairs, user = add_pairs(binary, 2), add_member(binary, "annotator1")
    rate(pairs[0], user, "0")  # the code that "1" has on the paraphrase scale
    yes = rate(pairs[1], user, "1")
    assert listed(admin_client, "annotation/annotation", label="1") == [yes, work[2]]


def test_pairs_are_filtered_and_an_unfinished_import_is_hidden(admin_client, project, work):
    add_pairs(project, [("Hello again.", "Hi again.")])
    Pool.objects.filter(language="en").update(visible_through=2, unseen=1)

    def ids(**query):
        return [pair.external_id for pair in listed(admin_client, "annotation/pair", **query)]

    assert ids() == ["en-1", "en-2", "fi-1", "ru-1"]
    assert ids(q="HELLO") == ids(status="accepted") == ids(label="3") == ["en-1"]


@pytest.mark.parametrize(
    "query",
    [{"since": "soon"}, {"q": "a\0b"}, {"q": "x" * 201}, {"annotator": "nobody"}, {"label": "9"}],
)
def test_a_bad_filter_is_explained_and_matches_nothing(admin_client, work, query):
    response = admin_client.get("/admin/annotation/annotation/", query)
    assert response.context["cl"].result_list == []
    assert 'class="notice error"' in response.text


@pytest.mark.parametrize("path", ["annotation/annotation", "annotation/pool", "accounts/user"])
@pytest.mark.parametrize(
    "query",
    [{"p": "9" * 30}, {"p": "-1"}, {"o": "1.-4.5.99.x"}, {"all": ""}, {"_popup": 1, "_facets": 1}],
)
def test_odd_addresses_are_no_error(admin_client, work, path, query):
    assert admin_client.get(f"/admin/{path}/", query).status_code == 200


def test_fields_cannot_be_probed_through_the_address(admin_client, work):
    assert len(listed(admin_client, "accounts/user", password__startswith="no such")) == 4


def test_pages_count_only_a_little_ahead(admin_client, project, monkeypatch):
    monkeypatch.setattr(base, "COUNTED_AHEAD", 60)
    pairs = add_pairs(project, 105)
    assert "1–50 of more than 60" in admin_client.get("/admin/annotation/pair/").text
    assert "51–100 of 105" in admin_client.get("/admin/annotation/pair/?p=2").text
    assert listed(admin_client, "annotation/pair", p=3) == pairs[100:]


def test_counts_per_language_and_per_person(admin_client, work):
    pools = listed(admin_client, "annotation/pool")
    assert [(one.language, one.size, one.answers, one.annotators) for one in pools] == [
        ("en", 2, 3, 3),
        ("fi", 1, 1, 1),
        ("ru", 1, 1, 1),
    ]
    people = listed(admin_client, "accounts/user", q="ANNOT", o="3.-0")
    assert [(one.username, one.answers, one.counted_answers) for one in people] == [
        ("annotator3", 1, 0),
        ("annotator2", 2, 2),
        ("annotator1", 2, 2),
    ]
    page = admin_client.get(f"/admin/accounts/user/{work[0].annotator_id}/change/")
    assert [(row["language"], row["answered"]) for row in page.context["work"]] == [
        ("en", 1),
        ("fi", 1),
    ]


def test_people_are_found_by_assigned_language(admin_client, project, work):
    newcomer = add_member(project, "newcomer", ["fi"])
    assert newcomer in listed(admin_client, "accounts/user", language="fi")
    assert newcomer not in listed(admin_client, "accounts/user", language="en")


def pages(annotation):
    lists = ("annotation/annotation", "annotation/pair", "annotation/pool", "accounts/user")
    return [
        *(f"/admin/{path}/" for path in (*lists, "annotation/project", "requests")),
        "/admin/",
        "/admin/annotation/annotation/?q=first&label=4",
        "/admin/p/default/members/",
        f"/admin/annotation/annotation/{annotation.pk}/change/",
        f"/admin/annotation/pair/{annotation.pair_id}/change/",
        f"/admin/annotation/pair/{annotation.pair_id}/delete/",
        f"/admin/annotation/pool/{annotation.pool_id}/delete/",
        f"/admin/annotation/project/{annotation.pool.project_id}/change/",
        f"/admin/accounts/user/{annotation.annotator_id}/change/",
        f"/admin/accounts/user/{annotation.annotator_id}/delete/",
        f"/admin/accounts/user/{annotation.annotator_id}/discard/",
    ]


def test_query_counts_do_not_grow_with_the_data(admin_client, project):
    def grow(size):
        pairs = add_pairs(project, size)
        for n in range(size):
            AccountRequest.objects.create(username=f"wish-{size}-{n}")
            user = add_member(project, f"annotator-{size}-{n}")
            rate(pairs[n], user, "4")
            rate(Annotation.objects.earliest("id").pair, user, "4")

    def counts():
        found = {}
        for path in pages(Annotation.objects.earliest("id")):
            admin_client.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert admin_client.get(path).status_code == 200
            found[path] = len(queries)
            assert not any(
                'COUNT(*) AS "__count" FROM "annotation_annotation"' in query["sql"]
                for query in queries
                if not path.endswith("/delete/")
            )
        return found

    grow(2)
    small = counts()
    grow(15)
    assert counts() == small
    assert max(count for path, count in small.items() if path != "/admin/") <= 14


def test_users_text_is_shown_as_text(admin_client, project):
    markup = "<img src=x onerror=alert(1)>"
    project.scale_source = f'name = "{markup}"\nlabels = ["{markup}", "4"]'
    project.save()
    (pair,) = add_pairs(project, [(f"first {markup}", markup)])
    user = add_member(project, markup)
    annotation = rate(pair, user, markup)
    type(pair).objects.update(external_id=markup, extra=f'{{"{markup}": "{markup}"}}')
    pair.notes.create(author=user, text=markup)
    AccountRequest.objects.create(username=f"x{markup}", languages=markup, message=markup)
    for path in pages(annotation):
        assert "<img src=x" not in admin_client.get(path).text, path
    assert admin_client.get("/admin/annotation/annotation/").text.count("&lt;img src=x") >= 4
