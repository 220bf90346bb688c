"""What browser tests do again and again."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.models import Annotation
from annotation.scales import load_scale
from tests.builders import PASSWORD

# Preloading copies stylesheets into the page, which the CSP forbids.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def log_in(page, name, path="/accounts/login/"):
    page.goto(path)
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


def assert_accessible(page):
    """axe finds nothing serious, light or dark, and nothing sticks out sideways."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
        found = Axe().run(page, options=AXE_OPTIONS).response["violations"]
        serious = [
            (scheme, violation["id"], [node["html"] for node in violation["nodes"]])
            for violation in found
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def expect_pair(page, number):
    """The page shows this one of the pairs that `add_pairs` made up."""
    expect(page.locator("#sentence1")).to_have_text(f"First {number}")


def expect_saved(page):
    expect(page.locator("#save-status")).to_have_text("All saved")


def press(page, keys):
    """Each key once there is a pair to answer, as a person would."""
    for key in keys:
        expect(page.locator("[data-label=trash]")).to_be_enabled()
        page.keyboard.press(key)


def stored(**conditions):
    """(sentence 1, label) of the annotations on the paraphrase scale, in order of arrival."""
    found = Annotation.objects.filter(**conditions).order_by("id")
    labels = load_scale("paraphrase").values
    return [
        (text, labels[code]) for text, code in found.values_list("pair__sentence1", "label_code")
    ]
