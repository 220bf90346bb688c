"""The commands `project` and `add_annotator`."""

import io

import pytest
from django.core.management import CommandError, call_command

from accounts.links import find_link
from accounts.models import User
from annotation.management.commands.project import SWITCHES
from annotation.models import Pool, Project
from annotation.services.standing import set_standing
from tests.builders import PASSWORD, add_member, add_pairs, rate


def run(line):
    output = io.StringIO()
    call_command(*line.split(), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def test_a_project_is_created_changed_and_printed(project):
    run("project inference --scale nli --access public --per-pair 3 --tie-breaker")
    printed = run("project inference --hold-seconds 30 --no-tie-breaker")
    made = Project.objects.get(name="inference")
    assert (made.access, made.per_pair, made.hold_seconds) == ("public", 3, 30)
    assert not made.tie_breaker
    assert "nli (entailment, neutral, contradiction, trash)" in printed


def test_every_setting_has_an_option():
    fields = {field.name for field in Project._meta.fields}
    assert fields == {"id", "name", "access", "scale_source", *SWITCHES}


def test_a_scale_is_read_from_a_file_and_fixed_once_used(project, tmp_path):
    (tmp_path / "scale.toml").write_text('labels = ["same", "different"]')
    run(f"project default --scale {tmp_path}/scale.toml")
    rate(add_pairs(project, 1)[0], add_member(project, "annotator1"), "same")
    with pytest.raises(CommandError, match="cannot change"):
        run("project default --scale binary")
    run("project default --per-pair 1")
    assert Pool.objects.get().accepted == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("project a/b", "letters, numbers"),
        ("project new --per-pair 0", "greater than or equal to 1"),
        ("project new --check-rate nan", "invalid number"),
        ("project new --tutorial-pairs 99999999999999999999", "tutorial_pairs"),
        ("project new --scale likert", "neither a built-in scale"),
        ("add_annotator new", "--languages"),
        ("add_annotator new --languages Klingonese", "not a known language"),
        ("add_annotator new --languages en --project missing", "no project named"),
        ("add_annotator <b> --languages en", "cannot be a user name"),
        ("add_annotator new --languages en --password-stdin", "no password"),
    ],
)
def test_a_mistake_stores_nothing(project, monkeypatch, line, message):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    with pytest.raises(CommandError, match=message):
        run(line)
    assert (Project.objects.count(), User.objects.count()) == (1, 0)


def test_an_annotator_is_added_with_a_password(project, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f" {PASSWORD}\r\n"))
    assert run("add_annotator annotator1 --languages EN,Finnish --password-stdin") == ""
    user = User.objects.get()
    assert user.check_password(f" {PASSWORD}")
    assert not user.is_superuser
    assert list(user.memberships.values_list("role", "languages")) == [("annotator", ["en", "fi"])]


def test_without_a_password_only_a_link_is_printed(project):
    (link,) = run("add_annotator admin1 --admin").splitlines()
    assert find_link(link.split("/")[-2]).user == User.objects.get(is_superuser=True)


def test_an_existing_account_keeps_what_is_not_named(project):
    user = add_member(project, "annotator1", ["en"])
    set_standing(project, user.pk, "excluded")
    run("add_annotator annotator1 --lead")
    run("add_annotator annotator1 --languages fi")
    member = user.memberships.get()
    assert (member.role, member.languages, member.standing) == ("lead", ["fi"], "excluded")
    assert User.objects.get().check_password(PASSWORD)


def test_a_member_of_another_project_gets_a_link_without_joining_this_one(project):
    user = add_member(Project.objects.create(name="pilot"), "annotator1")
    assert find_link(run("add_annotator annotator1").split("/")[-2]).user == user
    assert not project.memberships.exists()


def test_a_visitor_is_not_turned_into_an_account(project):
    User.objects.create(username="visitor-1", kind=User.Kind.VISITOR)
    with pytest.raises(CommandError, match="not an account"):
        run("add_annotator visitor-1 --languages en")
