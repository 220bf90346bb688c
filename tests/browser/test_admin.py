import pytest
from playwright.sync_api import expect

from accounts.models import AccountRequest, User
from annotation.models import Annotation, Pair, Project
from annotation.services.demo import add_demo
from tests.browser.steps import PHONE, assert_accessible, expect_pair, log_in
from tests.builders import PASSWORD, add_member, add_pairs, rate


@pytest.fixture
def lead_page(page, project):
    add_member(project, "lead1", [], "lead")
    log_in(page, "lead1", "/admin/")
    return page


def test_a_lead_invites_one_person_and_approves_another(lead_page, new_page, project):
    page = lead_page
    add_pairs(project, 1)
    expect(page.get_by_role("heading", name="Start your corpus")).to_be_visible()
    page.get_by_role("link", name="Add a person").click()
    page.get_by_label("User name").fill("annotator1")
    page.get_by_label("Languages").fill("English")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()

    invited = new_page()
    invited.goto(page.locator("#link").inner_text())
    for box in invited.locator("[type=password]").all():
        box.fill(PASSWORD)
    invited.keyboard.press("Enter")
    expect_pair(invited, 1)

    AccountRequest.objects.create(username="annotator2", languages="Finnish, Swedish")
    page.get_by_role("link", name="Home").click()
    assert_accessible(page)
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("Approved annotator2")).to_be_visible()
    assert project.memberships.get(user__username="annotator2").languages == ["fi", "sv"]


def test_an_annotation_is_found_and_corrected(lead_page, project):
    page, user = lead_page, add_member(project, "annotator1")
    for pair in add_pairs(project, [("Привет!", "Здравствуйте."), ("Bye.", "See you.")]):
        rate(pair, user, "1")
    page.get_by_role("link", name="Annotations").click()
    page.get_by_label("Search").fill("ПРИВЕТ")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1–1 of 1")).to_be_visible()
    page.get_by_text("Привет!").click()
    page.get_by_label("4 Good").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#result_list tbody tr")).to_contain_text(["4 Good edited"])


def test_all_pairs_that_match_are_deleted_after_a_question(lead_page, project):
    page = lead_page
    add_pairs(project, 60)
    add_pairs(project, 2, "fi")
    page.goto("/admin/annotation/pair/?language=en")
    page.locator("#action-toggle").check()
    page.get_by_text("Select all that match").click()
    page.get_by_role("button", name="Delete…").click()
    expect(page.get_by_text("60 pairs and 0 annotations")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Delete 60 pairs").click()
    expect(page.get_by_text("Deleted 60 pairs.")).to_be_visible()
    assert Pair.objects.count() == 2


def test_a_scale_and_guidelines_are_set(lead_page):
    page = lead_page
    page.goto("/admin/p/default/settings/")
    expect(page.get_by_label("Your own scale")).to_be_hidden()
    page.select_option("#id_scale", "own")
    page.get_by_label("Your own scale").fill('labels = ["same", "different"]')
    page.get_by_text("Add another text").click()
    page.fill("[name=guidelines-0-text]", "Ignore politeness.")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved the settings.")).to_be_visible()
    page.get_by_role("link", name="Annotate", exact=True).click()
    project = Project.objects.get()
    assert project.scale.values == ("same", "different", "trash")
    assert project.guidelines.get().text == "Ignore politeness."


def test_the_pages_are_accessible_on_a_phone(new_page, project):
    add_demo()
    User.objects.create_superuser("admin", password=PASSWORD)
    user, annotation = add_member(project, "annotator1"), Annotation.objects.earliest("id")
    page = new_page(**PHONE)
    page.goto("/admin/")
    assert_accessible(page)
    log_in(page, "admin", "/admin/")
    for path in (
        "annotation/annotation/?q=sit",
        f"annotation/annotation/{annotation.pk}/change/",
        f"annotation/pair/{annotation.pair_id}/change/",
        "annotation/pool/",
        "accounts/user/",
        f"accounts/user/{user.pk}/change/",
        "p/default/members/",
    ):
        assert page.goto(f"/admin/{path}").ok
        assert_accessible(page)
