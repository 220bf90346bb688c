from playwright.sync_api import expect

from accounts.models import User
from annotation.models import Edit, Note
from tests.browser.steps import (
    PHONE,
    assert_accessible,
    expect_saved,
    log_in,
    press,
    stored,
)
from tests.builders import PASSWORD, add_member, add_pairs


def test_editing_an_annotation_keeps_its_history(desk):
    press(desk, "12")
    expect_saved(desk)
    desk.click("text=annotator1")
    entry = desk.locator(".entry", has_text="First 2")
    entry.get_by_role("button", name="Good", exact=True).click()
    entry.get_by_label("Note").fill("Second thoughts")
    entry.get_by_role("button", name="Trash").click()
    expect_saved(desk)

    desk.reload()
    expect(entry).to_contain_text("Changed from Mostly bad, then Good")
    expect(entry.get_by_label("Note")).to_have_value("Second thoughts")
    assert stored() == [("First 1", "1"), ("First 2", "trash")]
    assert Edit.objects.count() == 2
    assert Note.objects.get().pair.sentence1 == "First 2"
    assert_accessible(desk)


def test_language_goal_and_password_on_a_phone(new_page, project):
    project.leaderboard = True
    project.save()
    add_pairs(project, 3)
    add_pairs(project, [("Hyvää yötä.", "Nuku hyvin.")] * 2, "fi")
    add_member(project, "annotator1", ["en", "fi"])
    page = new_page(**PHONE)
    log_in(page, "annotator1")
    assert_accessible(page)
    page.click("text=English")
    press(page, "4")
    expect_saved(page)

    page.click("text=annotator1")
    page.get_by_label("Daily goal").fill("20")
    page.click("text=Set goal")
    expect(page.get_by_text("1 of 20 today")).to_be_visible()
    expect(page.locator(".ranks .me")).to_have_text("1annotator1 (you)1")

    page.click("summary")
    assert_accessible(page)
    page.fill("[name=old_password]", PASSWORD)
    page.fill("[name=new_password1]", "another long password")
    page.fill("[name=new_password2]", "another long password")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your password has been changed.")).to_be_visible()
    assert User.objects.get().check_password("another long password")

    page.click("text=Finnish")
    expect(page.locator("#sentence1")).to_have_text("Hyvää yötä.")
    expect(page.locator(".languages a")).to_have_text(["English 1", "Finnish 0"])
