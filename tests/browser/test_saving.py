"""The queue: whatever goes wrong, each choice arrives once, in order, under its owner."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation import clock
from annotation.models import Annotation, Edit, Hold, Pair
from annotation.services.deleting import delete_pairs
from tests.browser.steps import expect_pair, expect_saved, log_in, press, stored
from tests.builders import add_member, add_pairs
from tests.server import free_port

SAVE = "**/api/annotations/"
FIRST_THREE = [("First 1", "1"), ("First 2", "2"), ("First 3", "3")]


def expect_trouble(page, text):
    expect(page.locator("#trouble")).to_contain_text(text)
    expect(page.locator("#trouble")).to_be_visible()


def test_the_next_pair_does_not_wait_for_the_server(desk):
    held_up = []
    desk.route(SAVE, lambda route: held_up.append(route))
    shown = desk.evaluate("""() => [1, 2, 3].map((key) => {
        dispatchEvent(new KeyboardEvent("keydown", {key}));
        return document.getElementById("sentence1").textContent;
    })""")
    assert shown == ["First 2", "First 3", "First 4"]
    expect(desk.locator("#save-status")).not_to_have_text("All saved")
    assert len(held_up) <= 1

    desk.unroute(SAVE)
    expect_saved(desk)
    assert stored() == FIRST_THREE


def test_choices_survive_a_dropped_network_and_a_reload(desk):
    desk.route(SAVE, lambda route: route.abort())
    press(desk, "124z3")
    expect_trouble(desk, "No connection to the server. Your last 4 answers are kept")
    Hold.objects.update(expires_ms=0)  # so the same pairs come again, with other tickets
    reloaded_ms = clock.now_ms()
    desk.reload()
    expect_pair(desk, 4)
    expect(desk.locator("#mine")).to_have_text("3")
    expect(desk.locator("#save-status")).to_have_text("4 not saved")
    assert stored() == []

    desk.unroute(SAVE)
    expect_saved(desk)
    expect(desk.locator("#trouble")).to_be_hidden()
    press(desk, "4")
    expect_pair(desk, 5)
    assert stored()[:3] == FIRST_THREE
    assert Annotation.objects.order_by("id")[0].made_ms < reloaded_ms


@pytest.mark.parametrize(
    "answer",
    [
        {"status": 503, "json": {"error": "The disk is full."}},
        {"status": 404, "body": "<h1>A proxy's page</h1>"},
        {"status": 200, "body": "<h1>Log in to the hotel's network</h1>"},
    ],
)
def test_it_says_when_the_server_is_not_saving_and_catches_up(desk, answer):
    desk.route(SAVE, lambda route: route.fulfill(**answer))
    press(desk, "123")
    expect_trouble(desk, "The server is not saving")
    desk.unroute(SAVE)
    expect_saved(desk)
    assert stored() == FIRST_THREE


def test_a_save_whose_answer_is_lost_is_stored_once(desk):
    desk.route(SAVE, lambda route: (route.fetch(), route.abort()), times=1)
    press(desk, "123")
    expect_saved(desk)
    expect(desk.locator("#mine")).to_have_text("3")
    assert stored() == FIRST_THREE
    assert not Edit.objects.exists()


def test_choices_wait_out_an_expired_login_and_another_person(desk, project):
    add_member(project, "annotator2")
    Session.objects.all().delete()
    press(desk, "123")
    expect_trouble(desk, "Your login has expired")
    login_link = desk.get_attribute("#log-in", "href")

    other_tab = desk.context.new_page()
    log_in(other_tab, "annotator2")
    press(other_tab, "4")
    expect_saved(other_tab)
    expect_trouble(desk, "signed in as someone else")
    expect(desk.locator("[data-label='1']")).to_be_disabled()
    assert stored() == stored(annotator__username="annotator2") == [("First 1", "4")]

    other_tab.close()
    Session.objects.all().delete()
    log_in(desk, "annotator1", login_link)
    expect_pair(desk, 4)
    expect_saved(desk)
    assert stored(annotator__username="annotator1") == FIRST_THREE


def test_two_tabs_send_each_choice_once(desk):
    tabs = [desk, desk.context.new_page(), desk.context.new_page()]
    for tab in tabs[1:]:
        tab.goto("/")
        expect_pair(tab, 1)
    sent = []
    desk.context.on("response", lambda r: r.url.endswith("/annotations/") and sent.append(r.status))
    press(tabs[1], "1")
    expect_pair(desk, 2)
    expect_saved(desk)

    desk.route(SAVE, lambda route: route.abort())
    press(desk, "23")
    expect_trouble(desk, "No connection")
    expect_pair(tabs[1], 4)
    desk.goto("about:blank")  # the other two now compete for what it has left
    for tab in tabs[1:]:
        expect_saved(tab)
    assert stored() == FIRST_THREE
    assert sent == [200] * 3


def test_a_refused_choice_is_shown_and_blocks_nothing(desk):
    delete_pairs(Pair.objects.filter(position=1))
    press(desk, "123")
    refusal = desk.locator("#refusals")
    expect(refusal).to_contain_text("“First 1” and “Second 1” was not saved. This pair has been")
    expect(desk.locator("#save-status")).to_have_text("1 not saved")
    assert stored() == FIRST_THREE[1:]

    desk.reload()
    refusal.get_by_text("Dismiss").click()
    expect_saved(desk)


def test_it_saves_where_the_browser_forbids_storage(desk):
    desk.add_init_script("""for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {get() { throw new Error("denied"); }});
    }""")
    desk.reload()
    expect_pair(desk, 1)
    desk.context.set_offline(True)
    press(desk, "123")
    expect_trouble(desk, "kept only in this tab, so leave it open")
    desk.context.set_offline(False)
    expect_saved(desk)
    assert stored() == FIRST_THREE


def test_holds_are_renewed_only_while_the_page_is_used(desk):
    desk.clock.install()
    desk.reload()
    expect_pair(desk, 1)
    calls = []
    desk.on("request", lambda request: calls.append(request.url))
    desk.clock.fast_forward("12:00:00")
    desk.clock.run_for(2000)
    desk.evaluate("fetch('/healthz')")  # any earlier request has been reported by now
    assert [url for url in calls if "/api/" in url] == []

    Hold.objects.all().delete()
    with desk.expect_response("**/api/next/"):
        desk.mouse.move(50, 200)
    assert Hold.objects.count() == 5
    expect_pair(desk, 1)


def test_waiting_and_done_resume_by_themselves(new_page, project):
    project.per_pair = 1
    project.save()
    add_pairs(project, 1)
    first, second = new_page(), new_page()
    second.clock.install()
    for page, name in ((first, "annotator1"), (second, "annotator2")):
        add_member(project, name)
        log_in(page, name)
        expect_pair(first, 1)
    expect(second.get_by_text("Waiting for a pair")).to_be_visible()

    Hold.objects.update(expires_ms=0)
    second.clock.fast_forward(5000)
    press(second, "4")
    expect(second.get_by_text("There are no more English pairs")).to_be_visible()
    press(first, "3")  # left open past its hold
    expect_saved(first)
    assert stored(counted=False) == [("First 1", "3")]

    first.close()
    add_pairs(project, 1)
    second.clock.fast_forward(30_000)
    expect_pair(second, 2)


def test_plain_http_on_another_host_under_a_sub_path(serve, new_page, project):
    add_pairs(project, 9)
    add_member(project, "annotator1")
    port = free_port()
    url = f"http://annotate.test:{port}/tools/para/"
    with serve(port=port, OPUSPARCUS_URL=url):
        page = new_page(base_url=url)
        strays = []
        page.on(
            "response", lambda r: (r.status >= 400 or url not in r.url) and strays.append(r.url)
        )
        log_in(page, "annotator1", url)
        assert page.evaluate("isSecureContext") is False
        press(page, "124")
        expect_saved(page)
        page.click("text=annotator1")
        page.locator(".entry [data-label='3']").first.click()
        expect_saved(page)
    assert stored() == FIRST_THREE
    assert strays == []
