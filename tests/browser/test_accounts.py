from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from accounts import account_requests, links
from accounts.models import AccountRequest
from tests.browser.steps import PHONE, assert_accessible, log_in
from tests.builders import PASSWORD, add_member, add_pairs


def send(page, fields):
    for label, value in fields.items():
        page.get_by_label(label, exact=True).fill(value)
    with page.expect_navigation():
        page.locator("main button").click()


@pytest.fixture
def phone(new_page, project):
    add_pairs(project, 2)
    return new_page(**PHONE)


def test_asking_for_an_account_from_a_projects_link(phone, project):
    phone.goto("/p/default/")
    assert_accessible(phone)
    phone.get_by_role("link", name="Ask for an account").click()
    send(
        phone,
        {
            "User name": "newcomer",
            "Password": PASSWORD,
            "Password again": "a slip",
            "Languages you can annotate": "English",
        },
    )
    assert_accessible(phone)
    send(phone, {"Password": PASSWORD, "Password again": PASSWORD})
    expect(phone.get_by_role("heading")).to_have_text("Request sent")

    wish = AccountRequest.objects.get(project="default")
    add_member(project, account_requests.approve(wish).username)
    log_in(phone, "newcomer", phone.get_by_role("link", name="log in").get_attribute("href"))
    expect(phone.locator("#sentence1")).to_have_text("First 1")


def test_a_one_time_link_leads_straight_to_the_first_pair(phone, project):
    path = urlsplit(links.password_link(add_member(project, "annotator1"))).path
    phone.goto(path)
    assert_accessible(phone)
    send(phone, {"Password": "a brand new phrase", "Password again": "a brand new phrase"})
    expect(phone.locator("#sentence1")).to_have_text("First 1")
    phone.goto(path)
    expect(phone.get_by_role("heading")).to_have_text("This link no longer works")
