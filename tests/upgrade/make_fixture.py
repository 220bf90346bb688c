"""Record a small installation of the present schema, with its exports.

    python -m tests.upgrade.make_fixture NAME

Its annotations are simulated. Every folder made so is migrated by test_upgrade.py ever after.
Never make an old one again.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.server import HttpAnnotator, Site

HERE = Path(__file__).parent
EXPORTS = {
    f"{project}-{what}.jsonl": [f"export_{what}", "--project", project, *options]
    for project in ("default", "open")
    for what, options in [("pairs", ["--status", "all"]), ("annotations", [])]
}
FILES = {
    "en.csv": """id,sentence1,sentence2,origin
007,Sit down.,Have a seat.,film
e2,"Yes, of course.",Certainly.,book
e3,It is raining.,I lost my keys.,film
e4,=1+1,Two.,
e5,Come here.,Go away.,film
e6,Thank you.,Thanks a lot.,book
""",
    "ru.tsv": "Садитесь.\tПрисаживайтесь.\nИдёт дождь.\tЯ потерял ключи.\n",
    "nli.tsv": "A dog runs.\tAn animal moves.\nA dog runs.\tNothing moves.\n",
    "earlier.csv": """pair_id,annotator,label,time,counted
e6,earlier1,4,2020-02-29T12:00:00Z,true
e6,earlier2,1,,false
""",
}


def populate(site):
    for name, content in FILES.items():
        (site.folder / name).write_text(content, encoding="utf-8")
    site.run("project", "open", "--access", "public", "--scale", "nli")
    site.run("import_pairs", "en.csv", "--language", "en")
    site.run("import_pairs", "ru.tsv", "--language", "ru")
    site.run("import_pairs", "nli.tsv", "--language", "en", "--project", "open")
    site.run("import_annotations", "earlier.csv", "--language", "en")
    given = {"annotator1": "4 3 1 trash", "annotator2": "4 4 4", "annotator3": "2"}
    for name in given:
        site.add_annotator(name, languages="en,ru")
    with site.serving():
        for name, labels in given.items():
            annotator = HttpAnnotator(site.url, name)
            for label in labels.split():
                ticket = annotator.next()["pairs"][0]["ticket"]
                annotator.save(ticket, "2", hold=0)
                annotator.save(ticket, label, hold=0)  # an edit
            annotator.post("/api/notes/", ticket=ticket, text="Hard to say.")
        visitor = HttpAnnotator(site.url, project="open")
        visitor.save(visitor.next()["pairs"][0]["ticket"], "entailment", hold=0)
    site.run("exclude_annotator", "annotator3")
    site.run("shell", "-c", "Session.objects.all().delete(); Link.objects.all().delete()")


def main(name):
    (target := HERE / name).mkdir()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder)
        populate(site)
        for file, arguments in EXPORTS.items():
            site.run(*arguments, "--output", target.absolute() / file)
        with closing(sqlite3.connect(site.folder / "data/opusparcus.sqlite3")) as database:
            dump = "".join(f"{line}\n" for line in database.iterdump())
    (target / "database.sql").write_text(dump, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
