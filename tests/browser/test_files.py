import pytest
from playwright.sync_api import expect

from accounts.models import User
from tests.browser.steps import PHONE, assert_accessible, log_in
from tests.builders import PASSWORD


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["wide", "phone"])
def test_a_lead_uploads_corrects_imports_and_downloads(new_page, project, tmp_path, screen):
    User.objects.create_superuser("lead1", password=PASSWORD)
    (tmp_path / "pairs.csv").write_text("old;new;grade\nSit down.;Take a seat.;4\n")
    with (tmp_path / "huge.tsv").open("wb") as huge:
        huge.truncate(100_000_001)
    page = new_page(**screen)
    log_in(page, "lead1", "/admin/p/default/import/")

    page.set_input_files("[name=file]", tmp_path / "huge.tsv")
    expect(page.get_by_text("opusparcus import_pairs")).to_be_visible()
    assert_accessible(page)
    page.set_input_files("[name=file]", tmp_path / "pairs.csv")
    page.fill("[name=language]", "English")
    page.get_by_role("button", name="Upload and preview").click()

    page.get_by_label("Sentence 1").select_option(label="1. old")
    page.get_by_label("Sentence 2").select_option(label="2. new")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("Would import 1 pair")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported 1 pair")).to_be_visible()

    page.get_by_role("link", name="Export").click()
    page.select_option("#pairs_status", "all")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download pairs").click()
    assert '"sentence1":"Sit down."' in download.value.path().read_text()
