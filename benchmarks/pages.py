"""Every kind of page that an admin can reach by links, and searches of the lists."""

import html
import re
import time
from collections import deque
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

import requests

from benchmarks.installation import ADMIN, Installation
from benchmarks.table import row

LISTS = [
    "/admin/",
    "/admin/p/default/",
    "/admin/accounts/user/",
    *(f"/admin/annotation/{model}/" for model in ("annotation", "pair", "pool", "project")),
]
SEARCHES = [
    f"/admin/annotation/{model}/?q={words}"
    for model in ("annotation", "pair")
    for words in ("ka", "ПАРО", "nowhere+to+be+found", "far-ahead")
]
SLOWEST_SHOWN = 5


def pages(site: Installation) -> None:
    times = _crawl(site, [*LISTS, *SEARCHES, "/", "/me/", "/p/default/me/"])
    slowest_list = max(LISTS, key=times.__getitem__)
    others = sorted((path for path in times if path not in LISTS), key=times.__getitem__)
    for what, path, goal in (
        (f"Slowest of the {len(LISTS)} lists and overviews", slowest_list, 0.3),
        (f"Slowest of {len(others)} other pages", others[-1], 2),
    ):
        row(f"{what}: `{path}`", f"{times[path]:.2f} s", f"{goal} s", times[path] <= goal)
    for path in reversed(others[-SLOWEST_SHOWN:-1]):
        row(f"Then `{path}`", f"{times[path]:.2f} s")


def open_reports(site: Installation) -> None:
    for report in ("agreement", "activity", "quality"):
        _as_admin(site).get(f"{site.url}/admin/p/default/{report}/").raise_for_status()


def _as_admin(site: Installation) -> requests.Session:
    browser = requests.Session()
    browser.cookies["sessionid"] = site.sessions[ADMIN]
    return browser


def _crawl(site: Installation, starts: list[str]) -> dict[str, float]:
    """The better of two loads, for one page of each kind."""
    browser = _as_admin(site)
    waiting, kinds, times = deque(starts), {_kind(path) for path in starts}, {}
    while waiting:
        path = waiting.popleft()
        loads = []
        for _ in range(2):
            start = time.perf_counter()
            with browser.get(site.url + path, stream=True) as answer:
                answer.raise_for_status()
                is_download = "attachment" in answer.headers.get("Content-Disposition", "")
                text = "" if is_download else answer.text
            loads.append(time.perf_counter() - start)
            if is_download:
                break
        else:
            times[path] = min(loads)
        for link in re.findall(r'<a [^>]*href="([/?][^"]*)"', text):
            target = urldefrag(urljoin(path, html.unescape(link))).url
            if _kind(target) not in kinds and not target.startswith("//"):
                kinds.add(_kind(target))
                waiting.append(target)
    return times


def _kind(path: str) -> tuple[str, ...]:
    """Pages that differ only in an id or a value are of one kind; so are mixes of filters."""
    parts = urlsplit(path)
    names = sorted(name for name, _ in parse_qsl(parts.query))
    return re.sub(r"\d+", "0", parts.path), *(names if len(names) < 3 else ["several"])
