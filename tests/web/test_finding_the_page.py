import pytest
from django.contrib.sessions.models import Session

from accounts.models import User
from annotation.models import Guidelines, Membership, Project
from annotation.web.colours import text_colour
from tests.builders import add_member, add_pairs, rate


def shown(response):
    """The project and language of an annotation page, or the name of another page."""
    if "page_settings" in response.context:
        settings = response.context["page_settings"]
        return settings["project"], settings["language"]
    return response.templates[0].name.removeprefix("annotator/")


@pytest.fixture
def member(client, project):
    user = add_member(project, "annotator1", ["en", "fi"])
    client.force_login(user)
    return user


@pytest.mark.parametrize("path", ["/", "/p/default/", "/me/", "/p/default/me/", "/projects/"])
def test_a_fresh_install_asks_for_a_login(client, project, path):
    response = client.get(path)
    assert response.url == f"/accounts/login/?next={path}"
    assert "csrftoken" in response.cookies


def test_one_language_with_pairs_is_no_choice(client, project, member):
    add_pairs(project, 1)
    add_pairs(project, 1, "sv")
    add_pairs(Project.objects.create(name="demo"), 1)
    add_pairs(Project.objects.create(name="open", access="public"), 1)
    assert shown(client.get("/")) == shown(client.get("/p/default/")) == ("default", "en")
    assert [desk.project.name for desk in client.get("/projects/").context["desks"]] == [
        "default",
        "open",
    ]


def test_a_member_is_not_led_into_a_public_project_unasked(client, member):
    add_pairs(Project.objects.create(name="open", access="public"), 1)
    assert shown(client.get("/")) == "choose.html"


def test_a_choice_of_language_is_made_once(client, project, member):
    add_pairs(project, 1)
    (finnish,) = add_pairs(project, 1, "fi")
    assert shown(client.get("/")) == "choose.html"
    rate(finnish, member, "4")
    assert shown(client.get("/")) == ("default", "fi")
    assert shown(client.get("/p/default/?language=English")) == ("default", "en")
    assert shown(client.get("/")) == ("default", "en")


def test_an_admin_chooses_among_all_projects_until_given_one(admin_client, admin_user, project):
    add_pairs(project, 1)
    add_pairs(Project.objects.create(name="demo"), 1, "de")
    assert shown(admin_client.get("/")) == "choose.html"
    Membership.objects.create(project=project, user=admin_user, languages=["en"])
    assert shown(admin_client.get("/")) == ("default", "en")


def test_empty_pages_say_what_to_do(client, admin_client, project, member):
    assert 'href="/admin/p/default/import/"' in admin_client.get("/").text
    assert "(English, Finnish) have no pairs. Ask the project’s lead" in client.get("/").text
    Membership.objects.all().delete()
    assert "You have not been assigned a language" in client.get("/").text


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/p/secret/", 403, "not a member"),
        ("/p/secret/me/", 403, "not a member"),
        ("/p/secret/progress/?midnight=0", 403, "not a member"),
        ("/p/nothing/", 404, "no project named"),
        ("/p/nothing/whoami/", 404, "no project named"),
        ("/p/default/?language=sv", 403, "no Swedish pairs for you"),
        ("/p/default/?language=%00", 400, "not a known language"),
        ("/p/default/progress/?midnight=²", 400, "milliseconds"),
    ],
)
def test_refusals(client, project, member, path, status, message):
    add_pairs(project, 1, "sv")
    add_pairs(Project.objects.create(name="secret"), 1)
    response = client.get(path)
    assert (response.status_code, message in response.text) == (status, True)


def test_looking_at_a_public_project_stores_nothing(client, db):
    add_pairs(Project.objects.create(name="open", access="public"), 1)
    page = client.get("/")
    assert shown(page) == ("open", "en")
    assert client.get("/p/open/me/").status_code == 200
    assert client.get("/p/open/whoami/").json()["owner"] == page.context["page_settings"]["owner"]
    assert (User.objects.count(), Session.objects.count()) == (0, 0)


def test_guidelines_are_safe_markdown_for_this_language(client, project, member):
    add_pairs(project, 1)
    for language, text in {
        "": "**All** <script>x</script> [link](javascript:x) ![picture](http://example.org/a.png)",
        "en": "# English only",
        "fi": "Finnish only",
    }.items():
        Guidelines.objects.create(project=project, language=language, text=text)
    page = client.get("/").text
    assert "<strong>All</strong> &lt;script&gt;x&lt;/script&gt; [link](javascript:x)" in page
    assert "<h2>English only</h2>" in page
    assert "Finnish only" not in page
    assert "<img" not in page


def test_label_colours_get_legible_text(client):
    assert client.get("/colours/f2c230-1b6b3a.css").text.splitlines() == [
        ".label-0{--label:#f2c230;--on-label:#000}",
        ".label-1{--label:#1b6b3a;--on-label:#fff}",
    ]
    assert (text_colour("747474"), text_colour("777777")) == ("#fff", "#000")


@pytest.mark.parametrize("size", [2, 40])
def test_the_queries_do_not_grow_with_the_work(
    client, project, member, size, django_assert_num_queries
):
    for pair in add_pairs(project, size):
        rate(pair, member, "4")
    client.get("/")
    with django_assert_num_queries(8) as queries:
        client.get("/")
    assert not any("annotation_pair" in query["sql"] for query in queries)
    with django_assert_num_queries(15):
        client.get("/p/default/me/")
