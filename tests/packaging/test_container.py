"""What can be tried of the image without a Docker engine: its commands, and the compose file."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from tests.packaging.conftest import InstalledSite
from tests.server import ROOT, free_port
from tests.trials.programs import postgres

DOCKERFILE = (ROOT / "Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_compose_accepts_the_file_with_nothing_set():
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    command = ["docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    services = json.loads(subprocess.check_output(command, cwd=ROOT))["services"]
    assert [port["host_ip"] for port in services["app"]["ports"]] == ["127.0.0.1"]
    assert "ports" not in services["db"]


def make_password(folder):
    """Run the database container's first lines, with its volume at `folder`."""
    *shell, script = SERVICES["db"]["entrypoint"]
    [user] = re.findall(r"^USER (\d+)$", DOCKERFILE, re.M)
    assert user != "0" and f"chown {user} " in script
    script = script.replace("$$", "$").replace(f"chown {user}", f"chown {os.getuid()}")
    script = script.replace("/password/", f"{folder}/").partition("exec ")[0]
    subprocess.run([*shell, script], check=True)
    return (folder / "plain").read_text()


def test_each_installation_makes_up_its_own_password_once(tmp_path, tmp_path_factory):
    password = make_password(tmp_path)
    assert re.fullmatch("[0-9a-f]{48}", password)
    assert make_password(tmp_path) == password != make_password(tmp_path_factory.mktemp("other"))


def test_the_images_commands_against_postgres_with_that_password(from_wheel, tmp_path):
    port = free_port()
    # On loopback and a free port, since there is no container around them.
    commands = DOCKERFILE.replace("0.0.0.0", "127.0.0.1").replace("8000", str(port))
    health, serve = map(json.loads, re.findall(r"CMD (\[.*\])", commands))
    with postgres(make_password(tmp_path)) as cluster:
        url = SERVICES["app"]["environment"]["DATABASE_URL"]
        url = url.replace("@db/opusparcus", f"@127.0.0.1:{cluster.port}/postgres")
        site = InstalledSite(from_wheel, tmp_path, url)
        assert "no password supplied" in site.run("export_pairs", check=False).stderr

        def is_healthy():
            return not subprocess.run(health, env=site.environment, capture_output=True).returncode

        site.environment["PGPASSFILE"] = str(tmp_path / "pgpass")
        site.arguments = lambda *_: serve
        with site.serving(port=port):
            assert is_healthy()
            cluster.stop()
            assert not is_healthy()
