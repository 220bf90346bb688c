import json
import re
import shutil
import subprocess

import requests

from tests.packaging.conftest import InstalledSite, install
from tests.server import HttpAnnotator
from tests.trials.programs import program


def test_the_wheel_does_everything_away_from_the_checkout(from_wheel, tmp_path):
    site = InstalledSite(from_wheel, tmp_path)
    where = "import annotation; print(annotation.__file__)"
    assert site.run("shell", "-v0", "-c", where).stdout.startswith(str(from_wheel))
    (tmp_path / "pairs.tsv").write_text("One.\tTwo.\n")
    site.run("import_pairs", "pairs.tsv", "--language", "en")
    site.add_annotator("boss", "--admin")
    with site.serving("--demo", "--workers", "1"):
        boss = HttpAnnotator(site.url, "boss")
        boss.save(boss.next()["pairs"][0]["ticket"], "4")
        for path in ("/p/default/", "/admin/", "/admin/p/demo/agreement/"):
            page = boss.session.get(site.url + path)
            files = re.findall(r'"(/static/[^"]+)"', page.text)
            assert page.ok and files
            assert [file for file in files if not requests.get(site.url + file).ok] == []
    report = json.loads(site.run("agreement_report", "--project=demo", "--format=json").stdout)
    assert sorted(report["languages"]) == ["de", "en", "fi", "fr", "ru", "sv"]
    assert not list(from_wheel.rglob("*.sqlite3"))


def test_pip_installs_from_git(source, tmp_path):
    repository = shutil.copytree(source, tmp_path / "repository")
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in ("init", "add .", "commit --no-gpg-sign --message=Everything"):
        subprocess.run(git + step.split(), cwd=repository, check=True, capture_output=True)
    site = InstalledSite(install(f"git+{repository.as_uri()}", tmp_path / "venv"), tmp_path)
    shutil.rmtree(repository)
    assert site.run("--help").stdout.startswith("Usage: opusparcus COMMAND")
    assert "nli" in site.run("project", "pilot", "--scale", "nli").stdout
