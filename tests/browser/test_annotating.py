from tests.browser.steps import assert_accessible


def test_home(page, project):
    page.goto("/")
    assert_accessible(page)
