"""A platform such as Heroku: three settings, the Procfile, and a new disk at every start."""

import shutil

import requests

from tests.server import ROOT, free_port
from tests.trials.crowd import Crowd


def test_logins_and_tickets_outlive_the_disk(postgres_site):
    site, port = postgres_site, free_port()
    site.environment |= {
        "OPUSPARCUS_URL": "https://annotate.example",
        "OPUSPARCUS_SECRET_KEY": "given " * 10,
    }
    site.run("collectstatic", "--noinput")
    cookies = {"sessionid": Crowd(site, pairs=2).sessions["annotator0"], "csrftoken": "x" * 32}
    headers = {"Host": "annotate.example", "Origin": "https://annotate.example"}
    line = (ROOT / "Procfile").read_text().removeprefix("web: python manage.py serve")
    options = line.replace("$PORT", str(port)).replace("0.0.0.0", "127.0.0.1").split()

    def after_a_restart(path, **body):
        shutil.rmtree(site.folder / "data")
        with site.serving(*options, port=port):
            sent = {"cookies": cookies, "headers": headers | {"X-CSRFToken": "x" * 32}}
            return requests.post(site.url + path, json=body, **sent).json()

    [pair] = after_a_restart("/api/next/", language="en")["pairs"]
    answer = after_a_restart("/api/annotations/", ticket=pair["ticket"], label="4")
    assert answer["progress"] == {"mine": 1}
