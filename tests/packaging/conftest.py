import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.server import ROOT, Site


class InstalledSite(Site):
    """Runs the `opusparcus` command of a virtual environment, with no way to the checkout."""

    def __init__(self, venv, folder, *arguments, **environment):
        super().__init__(folder, *arguments, **environment)
        self.venv = venv
        for name in ("DJANGO_SETTINGS_MODULE", "PYTHONPATH"):
            self.environment.pop(name, None)
        self.environment["PATH"] = f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"

    def arguments(self, *arguments):
        return [self.venv / "bin/opusparcus", *map(str, arguments)]


def install(requirement, venv):
    """Install only the product. Its dependencies are borrowed, so that no network is needed."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    [packages] = venv.glob("lib/python*/site-packages")
    # A folder named in a .pth file is not searched for more of them, such as the checkout's own.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    pip = [venv / "bin/python", "-m", "pip", "install", "--no-compile"]
    subprocess.run([*pip, *options, requirement], check=True, cwd=venv)
    return venv


@pytest.fixture(scope="package")
def source(tmp_path_factory):
    """What .dockerignore lets through, which has to be all that the package is built from."""
    folder = tmp_path_factory.mktemp("source")
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    for path in (found for rule in rules if rule.startswith("!") for found in ROOT.glob(rule[1:])):
        if path.is_dir():
            shutil.copytree(path, folder / path.name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(path, folder)
    return folder


@pytest.fixture(scope="package")
def from_wheel(source, tmp_path_factory):
    """By way of the source distribution, as a release would be."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, source]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = folder.glob("*.whl")
    return install(wheel, folder / "venv")
