from playwright.sync_api import expect

from annotation.models import Annotation, Edit, Guidelines, Membership, Note, Project
from tests.browser.chromium import bytes_on_first_load
from tests.browser.steps import (
    PHONE,
    assert_accessible,
    expect_pair,
    expect_saved,
    log_in,
    press,
    stored,
)
from tests.builders import add_member, add_pairs

MARKUP = "<img src=x onerror=alert(1)> <i>Hello</i>"


def dispatch(page, **key):
    page.evaluate("key => document.body.dispatchEvent(new KeyboardEvent('keydown', key))", key)


def test_login_keys_and_trash(page, project):
    add_pairs(project, 5)
    add_member(project, "annotator1")
    log_in(page, "annotator1", "/")
    expect_pair(page, 1)
    assert_accessible(page)

    press(page, "1234")
    for key in "05t":
        page.keyboard.press(key)
    expect_pair(page, 5)
    page.click("[data-label=trash]")

    expect(page.get_by_text("There are no more English pairs")).to_be_visible()
    expect_saved(page)
    expect(page.locator("#mine")).to_have_text("5")
    labels = ["1", "2", "3", "4", "trash"]
    assert stored() == [(f"First {n}", label) for n, label in enumerate(labels, 1)]


def test_other_keyboards_rate_and_shortcuts_do_not(desk):
    for shortcut in ("Control+1", "Alt+1", "Meta+1"):
        desk.keyboard.press(shortcut)
    dispatch(desk, key="1", code="Digit1", isComposing=True, bubbles=True)
    expect_pair(desk, 1)

    dispatch(desk, key="End", code="Numpad1", bubbles=True)
    dispatch(desk, key="2", code="Numpad2", bubbles=True)
    dispatch(desk, key='"', code="Digit3", bubbles=True)  # AZERTY
    dispatch(desk, key="4", code="Digit4", shiftKey=True, bubbles=True)
    dispatch(desk, key="я", code="KeyZ", bubbles=True)

    expect_pair(desk, 4)
    expect_saved(desk)
    assert [label for _, label in stored()] == ["1", "2", "3", "4"]


def test_a_held_key_or_a_double_click_is_one_rating(desk):
    for _ in range(3):
        desk.keyboard.down("4")
    desk.keyboard.up("4")
    desk.dblclick("[data-label='2']")
    desk.keyboard.press("Space")
    desk.focus("[data-label='1']")
    for _ in range(3):
        desk.keyboard.down("Enter")

    expect_saved(desk)
    assert stored() == [("First 1", "4"), ("First 2", "2"), ("First 3", "1")]


def test_tab_and_enter_are_enough_even_if_the_pairs_run_short(desk):
    while desk.evaluate("document.activeElement.dataset.label") != "3":
        desk.keyboard.press("Tab")
    desk.context.set_offline(True)
    press(desk, ["Enter"] * 5)
    expect(desk.get_by_text("No more pairs in this browser")).to_be_visible()
    desk.context.set_offline(False)
    press(desk, ["Enter"])

    expect_saved(desk)
    assert stored() == [(f"First {n}", "3") for n in range(1, 7)]


def test_going_back_replaces_the_choice_and_logs_it(desk):
    press(desk, "12")
    desk.keyboard.press("z")
    expect_pair(desk, 2)
    expect(desk.locator("[aria-pressed=true]")).to_have_attribute("data-label", "2")
    desk.keyboard.press("4")
    expect_pair(desk, 3)
    expect_saved(desk)

    desk.reload()
    press(desk, ["Backspace", "z"])
    expect_pair(desk, 1)
    desk.keyboard.press("Escape")
    expect_pair(desk, 3)
    expect(desk.locator("#mine")).to_have_text("2")
    assert stored() == [("First 1", "1"), ("First 2", "4")]
    assert list(Edit.objects.values_list("old_code", "new_code")) == [(1, 3)]


def test_the_next_pair_comes_into_view(desk):
    desk.set_viewport_size({"width": 800, "height": 400})
    desk.locator(".meters").scroll_into_view_if_needed()
    press(desk, "4")
    expect(desk.locator("#sentence1")).to_be_in_viewport()


def test_digits_in_a_note_do_not_rate(desk):
    desk.keyboard.press("n")
    desk.keyboard.type("1 or 2? zany")
    desk.keyboard.press("Enter")
    press(desk, "3n")
    desk.keyboard.type("never mind")
    desk.keyboard.press("Escape")
    press(desk, "4")

    expect_saved(desk)
    assert stored() == [("First 1", "3"), ("First 2", "4")]
    assert list(Note.objects.values_list("pair__sentence1", "text")) == [
        ("First 1", "1 or 2? zany")
    ]


def test_any_script_is_shown_as_text_on_a_phone(new_page, project):
    pairs = [
        ("iPhone 15 Pro Max رائع", "Only English"),
        ("我们今天晚上去看电影" * 30, MARKUP + "x" * 200),
    ]
    add_pairs(project, pairs, "ar")
    add_member(project, "annotator1", ["ar"])
    Guidelines.objects.create(project=project, text=f"# Rules\n{MARKUP}\n\n|a|\n|-:|\n|b|")
    page = new_page(**PHONE)
    log_in(page, "annotator1")

    expect(page.locator("#sentence1")).to_have_attribute("dir", "rtl")
    expect(page.locator("#sentence1")).to_have_attribute("lang", "ar")
    expect(page.locator("#sentence2")).to_have_attribute("dir", "ltr")
    page.tap("[data-label='4']")
    expect(page.locator("#sentence2")).to_have_text(pairs[1][1])
    expect(page.locator("[data-label='1']")).to_be_in_viewport()
    expect(page.locator("main img, main i")).to_have_count(0)
    assert_accessible(page)


def test_a_short_sentence_leaves_its_room_to_a_long_one(new_page, project):
    add_pairs(project, [("Short.", "我们今天晚上去看电影" * 14)])
    add_member(project, "annotator1")
    page = new_page(**PHONE)
    log_in(page, "annotator1")

    expect(page.locator("#sentence1")).to_have_text("Short.")
    first, second = (half.bounding_box() for half in page.locator(".pair > div").all())
    assert first["height"] < second["height"] / 2


def test_a_visitor_annotates_on_a_scale_of_the_leads_own(page, transactional_db):
    scale = 'labels = [{value = "same", key = "s"}, {value = "<b>other", key = "o"}]'
    add_pairs(Project.objects.create(name="open", access="public", scale_source=scale), 3)
    page.goto("/")
    expect(page.get_by_text("a keyed hash of your IP address")).to_be_visible()
    press(page, "so")
    expect_saved(page)

    page.click("text=Visitor")
    expect(page.locator(".entry [aria-pressed=true]")).to_have_text(["<b>other", "same"])
    assert list(Annotation.objects.values_list("annotator__kind", flat=True)) == ["visitor"] * 2


def test_the_goal_and_a_milestone_are_marked(desk):
    Membership.objects.update(daily_goal=3)
    desk.reload()
    expect(desk.locator("#today-count")).to_have_text("0")
    press(desk, "444")
    expect(desk.locator("#cheer")).to_have_text("You have reached today’s goal.")
    press(desk, "4444444")
    expect(desk.locator("#cheer")).to_have_text("That makes 10. Thank you!")
    expect(desk.locator("#today-count")).to_have_text("10")


def test_the_first_load_is_at_most_40_kb(desk, server):
    Membership.objects.update(daily_goal=100)
    loaded = bytes_on_first_load(desk, "/")

    kinds = {address.rpartition(".")[2] for address, _ in loaded}
    assert {"css", "js", "svg"} <= kinds
    assert {f"{server.url}/", f"{server.url}/api/next/"} <= {address for address, _ in loaded}
    assert all(address.startswith(server.url) for address, _ in loaded)
    assert 10_000 < sum(size for _, size in loaded) <= 40_000, loaded
    named = desk.evaluate(
        "[...document.querySelectorAll('link, script')].map(e => e.href ?? e.src)"
    )
    assert {address for address, _ in loaded if address.endswith(".js")} <= set(named)
