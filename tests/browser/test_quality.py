"""The tutorial, the entry test, adjudication and review, by keyboard."""

from playwright.sync_api import expect

from accounts.models import User
from annotation.models import Membership, Note, Pair
from annotation.services.checks import mark_check
from tests.browser.steps import PHONE, assert_accessible, log_in
from tests.builders import PASSWORD, add_member, add_pairs, rate
from tests.crowds import add_crowd, at_random, careful


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def as_admin(page, path):
    User.objects.create_superuser("admin1", password=PASSWORD)
    log_in(page, "admin1", f"/admin/login/?next={path}")


def test_from_the_tutorial_through_a_second_attempt_to_the_first_pair(page, project):
    project.tutorial_pairs = project.entry_test_pairs = 1
    project.save()
    for pair in add_pairs(project, 4)[:3]:
        mark_check(pair, "4", "They say the same.")
    add_member(project, "annotator1")
    log_in(page, "annotator1")
    page.wait_for_url("**/training/en/")
    assert_accessible(page)
    press(page, "1")
    expect(page.locator("#feedback")).to_contain_text("They say the same.")
    assert_accessible(page)
    expect(page.get_by_role("link", name="Continue")).to_be_focused()
    press(page, "Enter")
    press(page, "1")
    expect(page.locator("h1")).to_have_text("Entry test, second attempt")
    press(page, "Numpad4")
    expect(page.get_by_role("button", name="Start annotating")).to_be_focused()
    press(page, "Enter")
    expect(page.locator("#sentence1")).to_have_text("First 4")


def test_adjudicating_by_keyboard(page, project):
    users = add_member(project, "annotator1"), add_member(project, "annotator2")
    pairs = add_pairs(project, 3)
    for pair in pairs:
        rate(pair, users[0], "4")
        rate(pair, users[1], "1")
    Note.objects.create(pair=pairs[0], author=users[0], text="An idiom?")
    as_admin(page, "/admin/p/default/adjudicate/")
    expect(page.get_by_text("An idiom?")).to_be_visible()
    assert_accessible(page)
    press(page, "3")
    press(page, "z")
    expect(page.locator("#verdict")).to_contain_text("The verdict is Mostly good")
    for key in ("2", "n", "Delete"):
        press(page, key)
    expect(page.get_by_text("That is the end of this queue.")).to_be_visible()
    verdicts = Pair.objects.order_by("id").values_list("verdict_code", flat=True)
    assert list(verdicts) == [1, None, 4]


def test_excluding_in_one_step_and_marking_a_check_pair_on_a_phone(new_page, project):
    add_crowd(project, {"annotator1": careful, "annotator2": careful, "annotator3": at_random})
    page = new_page(**PHONE)
    as_admin(page, "/admin/p/default/quality/")
    assert_accessible(page)
    case = page.get_by_role("form", name="annotator3")
    case.get_by_role("button", name="Exclude").click()
    expect(case.get_by_role("button", name="Undo")).to_be_visible()
    assert Membership.objects.get(standing="excluded").user.username == "annotator3"

    page.goto("/admin/p/default/checks/?id=en-1")
    page.get_by_label("Mostly bad").check()
    with page.expect_navigation():
        page.get_by_role("button", name="Use as a check pair").click()
    expect(page.locator("table.checks")).to_contain_text("Mostly bad")
    assert_accessible(page)
