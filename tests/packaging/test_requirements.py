import tomllib

from packaging.requirements import Requirement

from tests.server import ROOT


def test_requirements_pin_what_the_project_declares():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pinned = dict(line.split("==") for line in lines if not line.startswith("#"))
    declared = [Requirement(text) for text in project["dependencies"]]
    assert sorted(pinned) == sorted(requirement.name for requirement in declared)
    assert all(pinned[requirement.name] in requirement.specifier for requirement in declared)
