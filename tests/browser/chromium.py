"""The system's Chromium, for the tests and the page benchmark."""

import shutil


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)


def bytes_on_first_load(page, path):
    """What crosses the wire for each address, headers included, from an empty cache."""
    addresses, sizes = {}, {}
    network = page.context.new_cdp_session(page)
    network.on(
        "Network.requestWillBeSent",
        lambda event: addresses.update({event["requestId"]: event["request"]["url"]}),
    )
    network.on(
        "Network.loadingFinished",
        lambda event: sizes.update({event["requestId"]: event["encodedDataLength"]}),
    )
    page.goto("about:blank")
    network.send("Network.enable")
    network.send("Network.clearBrowserCache")
    page.goto(path, wait_until="networkidle")
    page.wait_for_selector("[data-label=trash]:enabled")
    network.detach()
    return [(addresses[request], int(size)) for request, size in sizes.items()]
