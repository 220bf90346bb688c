import html
import re

import pytest
from django.urls import reverse

from accounts.models import User
from annotation.models import Project
from annotation.presenting.render import FORMATS
from tests.builders import add_member, add_pairs
from tests.reports.corpus import add_labelled, add_worked_example

MARKUP = "<img src=x onerror=alert(1)>"


def pages(project, user):
    names = ("overview", "agreement", "activity")
    return [
        *(reverse(f"project:{name}", args=[project.name]) + "?" for name in names),
        reverse("project:annotator", args=[project.name, user.pk]) + "?",
        reverse("project:confused", args=[project.name]) + "?first=3&second=4",
    ]


@pytest.fixture(params=["no pairs", "no annotations", "one untimed annotation", "many"])
def member(request, project):
    user = add_member(project, MARKUP)
    if request.param != "no pairs":
        add_pairs(project, 2, "fi")
    if request.param == "one untimed annotation":
        add_labelled(project, [{MARKUP: "4"}], start_ms=None)
    if request.param == "many":
        add_worked_example(project, MARKUP)
    return user


def test_every_page_and_download_opens_and_shows_names_as_text(admin_client, project, member):
    for url in pages(project, member):
        page = admin_client.get(url)
        assert page.status_code == 200
        assert "<img src=x" not in page.text
        assert not re.search(r"<style|<[^>]* style=", page.text)
        for format, (_, extension, media_type) in FORMATS.items():
            file = admin_client.get(f"{url}&format={format}")
            assert file["Content-Type"] == media_type
            assert file["Content-Disposition"].endswith(f'.{extension}"')


def test_charts_download_with_the_pages_filters(admin_client, project):
    add_worked_example(project)
    add_labelled(project, [{"a": "1", "b": "1"}], "fi")
    url = reverse("project:agreement", args=["default"])
    links = re.findall(r'href="(\?[^"]*chart=[^"]*)"', admin_client.get(f"{url}?language=en").text)
    svg, pdf = (admin_client.get(url + html.unescape(link)) for link in links[:2])
    assert "English" in svg.text and "Finnish" not in svg.text
    assert pdf.content.startswith(b"%PDF")
    assert pdf["Content-Disposition"] == 'attachment; filename="default-kappa-by-language.pdf"'


def test_a_cell_leads_to_its_pairs_page_by_page(admin_client, project):
    add_labelled(project, [{"a": "1", "b": "4"}] * 101 + [{"a": "4", "b": "4"}])
    agreement = admin_client.get(reverse("project:agreement", args=["default"])).text
    link = re.search(r'href="([^"]*first=1&amp;second=4)"', agreement)[1]
    first = admin_client.get(html.unescape(link)).text
    assert "101 pairs" in first and first.count("a: 1, b: 4") == 100
    second = admin_client.get(html.unescape(re.search(r'href="([^"]*)">Next page', first)[1])).text
    assert "First 101" in second and "Next page" not in second


@pytest.mark.parametrize(
    ("page", "status"),
    [
        ("agreement/?since=soon", 400),
        ("agreement/?language=Klingonese", 400),
        ("activity/?annotator=nobody", 400),
        ("agreement/?format=docx", 400),
        ("agreement/?chart=kappa-by-language", 400),
        ("agreement/?chart=none&format=svg", 404),
        ("agreement/pairs/?first=9&second=1", 400),
        ("agreement/pairs/?first=1&second=1&page=0", 400),
        ("agreement/pairs/?first=1&second=1&page=999", 200),
        ("activity/?since=0001-01-01&until=9999-12-31", 200),
        (f"annotators/{10**30}/", 404),
    ],
)
def test_mistaken_addresses_get_a_page(admin_client, project, page, status):
    add_worked_example(project)
    assert admin_client.get(f"/admin/p/default/{page}").status_code == status


def test_only_a_projects_leads_see_its_reports(client, project):
    annotator = add_member(project, "annotator1")
    other = Project.objects.create(name="other")
    lead = add_member(other, "lead", role="lead")
    User.objects.filter(pk=lead.pk).update(is_staff=True)
    for user, status in ((annotator, 302), (lead, 404)):
        client.force_login(user)
        for url in pages(project, annotator):
            assert client.get(f"{url}&format=json").status_code == status
    assert client.get(reverse("project:annotator", args=["other", annotator.pk])).status_code == 404


def test_the_admin_opens_on_the_overview(admin_client, project):
    add_pairs(project, 1234)
    page = admin_client.get(reverse("admin:index")).text
    assert "1,234" in page
    assert "Cannot finish English: it has no annotator" in page
