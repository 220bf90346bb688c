from playwright.sync_api import expect

from annotation.models import Participant
from tests.browser.steps import assert_accessible, expect_pair, log_in, press, stored
from tests.builders import add_member, add_pairs


def test_from_study_link_to_completion_code(new_page, project):
    add_pairs(project, 20)
    add_member(project, "lead1", role="lead")
    lead = new_page()
    log_in(lead, "lead1")
    lead.goto("/admin/p/default/studies/")
    lead.click("text=New study")
    lead.fill("[name=title]", "Same meaning?")
    lead.fill("[name=consent]", "You may **stop** at any time.")
    lead.fill("[name=quota]", "3")
    lead.fill("[name=completion_code]", "C0FFEE42")
    lead.click("text=Make the link")
    link = lead.inner_text("#study-link").replace("{{%PROLIFIC_PID%}}", "5f3c9a1b2d4e6f7a8b9c0d1e")

    page = new_page()
    page.goto(f"{link}&STUDY_ID=1&SESSION_ID=2")
    expect(page.locator(".prose strong")).to_have_text("stop")
    assert not Participant.objects.exists()
    assert_accessible(page)
    page.click("text=I agree")
    press(page, "43")
    expect_pair(page, 3)
    expect(page.locator(".languages")).to_have_text("English 2 of 3")
    assert "C0FFEE42" not in page.content()
    press(page, "2")

    expect(page.locator("#completion-code")).to_have_text("C0FFEE42")
    expect(page.get_by_text("Return to Prolific")).to_have_attribute(
        "href", "https://app.prolific.com/submissions/complete?cc=C0FFEE42"
    )
    assert_accessible(page)
    assert [label for _, label in stored(annotator__kind="participant")] == ["4", "3", "2"]
    lead.reload()
    expect(lead.locator("tr", has_text="5f3c9a1b")).to_contain_text("Completed")
    assert_accessible(lead)
