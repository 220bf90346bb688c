"""Real PostgreSQL, nginx and small disks, each private to one test and on loopback only."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.server import ROOT, free_port, skip_outside_ci

# It refuses to run as root.
AS_POSTGRES = {"user": "postgres", "group": "postgres"} if os.getuid() == 0 else {}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def program(name):
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", *debian]))
    return found or skip_outside_ci(f"{name} is not installed")


class Cluster:
    """A PostgreSQL server that a test may stop."""

    def __init__(self, folder):
        self.folder, self.port, self.disk = folder, free_port(), None
        self.url = f"postgres://opusparcus@127.0.0.1:{self.port}/postgres"
        self.programs = Path(program("initdb")).resolve().parent

    def run(self, name, *arguments, check=True):
        command = [self.programs / name, "-D", self.folder / "disk/data", *arguments]
        command = self.disk.enter + command if self.disk else command
        result = subprocess.run(command, cwd=self.folder, capture_output=True, **AS_POSTGRES)
        assert result.returncode == 0 or not check, result.stderr

    def start(self, check=True):
        # Off for the server as a whole, to show that the product turns it on for itself.
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c synchronous_commit=off"
        self.run("pg_ctl", "-l", self.folder / "log", "-w", "-o", options, "start", check=check)

    def stop(self, mode="immediate", check=True):
        self.run("pg_ctl", "-m", mode, "-w", "stop", check=check)


@contextmanager
def postgres(password=None, on_small_disk=False):
    # Not under pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="opusparcus-postgres-") as folder, ExitStack() as stack:
        cluster = Cluster(Path(folder))
        if os.getuid() == 0:
            shutil.chown(folder, "postgres")
        if on_small_disk:
            cluster.disk = stack.enter_context(small_disk(cluster.folder / "disk", **AS_POSTGRES))
        login = ["-A", "trust"]
        if password:
            (cluster.folder / "password").write_text(password)
            login = ["-A", "scram-sha-256", "--pwfile", cluster.folder / "password"]
        cluster.run("initdb", "-U", "opusparcus", "-E", "UTF8", "--locale=C", "--no-sync", *login)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop(check=False)


def documented_nginx_location():
    return re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)[1]


@contextmanager
def nginx(folder, port, location):
    """HTTPS for localhost. Yields the certificate that a client must trust."""
    folder.mkdir()
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -days 1"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(
        [program("openssl"), *request.split(), *names], cwd=folder, check=True, capture_output=True
    )
    spools = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
        http {{
            access_log off;
            {" ".join(f"{spool}_temp_path {spool};" for spool in spools)}
            server {{
                listen 127.0.0.1:{port} ssl;
                ssl_certificate certificate.pem;
                ssl_certificate_key key.pem;
                {location}
            }}
        }}""")
    process = subprocess.Popen([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
        assert process.poll() is None
        yield str(folder / "certificate.pem")
    finally:
        process.terminate()
        process.wait()


class SmallDisk:
    """A file system in memory that only commands started through `enter` can see."""

    def __init__(self, keeper, folder, user):
        self.enter = ["nsenter", "--target", str(keeper.pid), "-U", "-m", "--preserve-credentials"]
        self.ballast, self.user = folder / "ballast", user

    def fill(self):
        fill = ["dd", "if=/dev/zero", f"of={self.ballast}", "bs=1M", "count=129"]
        assert subprocess.run(self.enter + fill, capture_output=True, **self.user).returncode == 1

    def make_room(self):
        subprocess.run([*self.enter, "rm", self.ballast], check=True, **self.user)


@contextmanager
def small_disk(folder, **user):
    folder.mkdir()
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("A private file system needs Linux's unshare and nsenter")
    script = 'mount -t tmpfs -o size=128m tmpfs "$0" && echo mounted && exec cat'
    private = ["unshare", "--map-current-user", "--keep-caps", "--mount"]
    command = [*private, "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **user) as keeper:
        if not keeper.stdout.readline():
            pytest.skip("This machine does not let users mount a private file system")
        yield SmallDisk(keeper, folder, user)
