"""From a release file, through two annotators over HTTP, back to the same file."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

from tests.server import HttpAnnotator

SMALL_RELEASE = (
    'en-D7\t"Yes , " she said .\tShe agreed .\t3.5\n'
    "en-D12\t- Sit down .\tTake a seat .\t4.0\n"
    "en-D3\tNA\t1984\t1.0\n"
    "en-D40\tIs it late ?\tWhat time is it ?\t2.5\n"
)


def annotate_and_export(site, release):
    rows = [line.split("\t") for line in release.read_text("utf-8").splitlines()]
    scores = {(first, second): float(score) for _, first, second, score in rows}
    site.run("import_pairs", release, "--language", "en")

    def give(rounding):
        annotator = HttpAnnotator(site.url, rounding.__name__)
        answer = annotator.next()
        while answer["pairs"]:
            pair = answer["pairs"][0]
            score = scores[pair["sentence1"], pair["sentence2"]]
            answer = annotator.save(pair["ticket"], str(rounding(score)))

    site.add_annotator("floor")
    site.add_annotator("ceil")
    with site.serving(), ThreadPoolExecutor(2) as threads:
        list(threads.map(give, [math.floor, math.ceil]))
    exported = site.folder / "exported.txt"
    site.run("export_pairs", "--format", "opusparcus", "--output", exported)
    return exported.read_bytes()


def test_a_small_release_comes_back_byte_for_byte(site):
    release = site.folder / "release.txt"
    release.write_text(SMALL_RELEASE)
    assert annotate_and_export(site, release) == release.read_bytes()
    english = json.loads(site.run("agreement_report", "--format", "json").stdout)["languages"]["en"]
    assert (english["pairs"], english["exact"]["observed"]) == (4, 0.5)


def test_the_english_development_set_comes_back_byte_for_byte(site, corpora):
    release = corpora / "opusparcus" / "en-dev.txt"
    assert annotate_and_export(site, release) == release.read_bytes()
