from playwright.sync_api import expect

from accounts.models import User
from tests.artifacts.planted import CUE, add_accepted, planted
from tests.browser.steps import assert_accessible, log_in
from tests.builders import PASSWORD


def test_a_lead_starts_a_run_and_its_result_appears(page, project):
    add_accepted(project, planted(400))
    User.objects.create_superuser("admin", password=PASSWORD)
    page.set_viewport_size({"width": 360, "height": 740})
    log_in(page, "admin", "/admin/login/?next=/admin/p/default/artifacts/")
    page.get_by_role("button", name="Check the accepted pairs").click()
    expect(page.get_by_text("Running since")).to_be_visible()

    expect(page.get_by_role("cell", name=CUE, exact=True)).to_be_visible(timeout=120_000)
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Easy", exact=True).click()
    assert download.value.suggested_filename == "default-easy.jsonl"
