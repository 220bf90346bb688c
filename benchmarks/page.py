"""The annotation page in Chromium: key press to next pair on a slow link, and bytes on first load.

python -m benchmarks.page [--presses N] [--delay-ms MS] [--pace-ms MS]
"""

import argparse
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.corpus import write_pairs
from tests.browser.chromium import bytes_on_first_load, find_chromium
from tests.server import HttpAnnotator, Site

# The first animation frame after a key press is the one that draws its result. A message posted
# from that frame arrives when its layout and paint are done.
_STOPWATCH = """() => {
  window.presses = [];
  const shown = () => document.querySelector(".pair").textContent;
  addEventListener("keydown", ({timeStamp}) => {
    const before = shown();
    let scriptMs;
    addEventListener("keydown", () => (scriptMs = performance.now() - timeStamp), {once: true});
    requestAnimationFrame(() => {
      const isNext = shown() !== before && !document.querySelector("[data-label]").disabled;
      const channel = new MessageChannel();
      channel.port1.onmessage = () => {
        presses.push([isNext, scriptMs, performance.now() - timeStamp]);
      };
      channel.port2.postMessage(null);
    });
  }, {capture: true});
}"""


@dataclass(frozen=True)
class PageFigures:
    first_load_bytes: int
    presses: int
    in_next_frame: int  # presses whose next pair was in the very next frame
    script_ms: float  # median, from the key press until the next pair is in the document
    median_ms: float  # from the key press until that frame has been painted
    p95_ms: float
    saved: int


def measure(presses: int = 100, delay_ms: int = 200, pace_ms: int = 300) -> PageFigures:
    """Set up a fresh installation, and press a key every `pace_ms`."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Site(folder)
        site.run("import_pairs", write_pairs(Path(folder) / "pairs.tsv", 4 * presses + 100))
        site.add_annotator("annotator1")
        with site.serving():
            browser = playwright.chromium.launch(executable_path=find_chromium())
            page = browser.new_page()
            cookies = HttpAnnotator(site.url, "annotator1").session.cookies
            page.context.add_cookies(
                [{"name": name, "value": value, "url": site.url} for name, value in cookies.items()]
            )
            loaded = bytes_on_first_load(page, f"{site.url}/")
            timed = _press_keys(page, presses, delay_ms, pace_ms)
            browser.close()
        saved = site.run("export_annotations").stdout.splitlines()
    times = sorted(ms for _, _, ms in timed)
    return PageFigures(
        first_load_bytes=sum(size for _, size in loaded),
        presses=presses,
        in_next_frame=sum(is_next for is_next, _, _ in timed),
        script_ms=statistics.median(ms for _, ms, _ in timed),
        median_ms=statistics.median(times),
        p95_ms=times[int(0.95 * (len(times) - 1))],
        saved=len(saved),
    )


def _press_keys(
    page: Page, presses: int, delay_ms: int, pace_ms: int
) -> list[tuple[bool, float, float]]:
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", unlimited | {"latency": delay_ms})
    page.evaluate(_STOPWATCH)
    for number in range(presses):
        page.keyboard.press("1234"[number % 4])
        page.wait_for_timeout(pace_ms)
    expect(page.locator("#save-status")).to_have_text("All saved", timeout=60_000)
    return page.evaluate("presses")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=100)
    parser.add_argument("--delay-ms", type=int, default=200, help="added to every request")
    parser.add_argument("--pace-ms", type=int, default=300, help="between key presses")
    figures = measure(**vars(parser.parse_args()))
    print(f"First load: {figures.first_load_bytes:,} bytes")
    print(f"Next pair in the next frame: {figures.in_next_frame} of {figures.presses} key presses")
    print(f"Key press to next pair in the document: median {figures.script_ms:.1f} ms")
    print(f"Key press to paint: median {figures.median_ms:.1f} ms, p95 {figures.p95_ms:.1f} ms")
    print(f"Saved: {figures.saved} of {figures.presses}")


if __name__ == "__main__":
    main()
