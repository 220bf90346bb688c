from playwright.sync_api import expect

from accounts.models import User
from tests.browser.steps import assert_accessible, log_in
from tests.builders import PASSWORD
from tests.reports.corpus import add_worked_example


def test_a_lead_follows_a_cell_to_its_pairs_and_downloads_a_chart(page, project):
    add_worked_example(project)
    User.objects.create_superuser("admin", password=PASSWORD)
    page.set_viewport_size({"width": 360, "height": 740})
    log_in(page, "admin", "/admin/login/?next=/admin/p/default/agreement/")
    assert_accessible(page)

    with page.expect_download() as download:
        page.get_by_label("Confusion matrix, English as SVG").click()
    assert "Label of annotator1" in download.value.path().read_text("utf-8")

    page.get_by_label("4 Good and trash: 1").click()
    expect(page.get_by_text("1 pair that annotator1 labelled 4 and another trash.")).to_be_visible()
    expect(page.get_by_role("cell", name="First 97")).to_be_visible()
