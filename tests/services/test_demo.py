from accounts.identity import Annotator
from accounts.models import User
from annotation import clock
from annotation.models import Annotation, Project
from annotation.services.annotating import next_pairs
from annotation.services.deleting import delete_project
from annotation.services.demo import add_demo
from tests.admin.helpers import assert_totals_are_right


def test_the_demo_is_simulated_and_leaves_work_in_every_language(project, admin_user):
    add_demo()
    demo = Project.objects.get(name="demo")
    assert not demo.is_public
    assert not project.pools.exists()
    pools = demo.pools.all()
    assert [pool.language for pool in pools] == ["de", "en", "fi", "fr", "ru", "sv"]
    for pool in pools:
        assert (pool.finished, pool.started, pool.unseen) == (26, 6, 8)
        assert set(pool.annotations.values_list("label_code", flat=True)) == {0, 1, 2, 3, 4}
        assert next_pairs(pool.pk, Annotator(admin_user.pk)).state == "ready"
    for user in User.objects.exclude(pk=admin_user.pk):
        assert user.kind == "simulated"
        assert user.username.startswith("simulated-")
        assert not user.has_usable_password()
    assert not Annotation.objects.filter(made_ms__gt=clock.now_ms()).exists()
    assert_totals_are_right()


def test_adding_it_again_changes_nothing_and_deleting_it_leaves_nothing(project):
    account = User.objects.create_user("simulated-1")
    add_demo()
    before = list(Annotation.objects.values_list())
    add_demo()
    assert list(Annotation.objects.values_list()) == before
    assert not account.annotations.exists()
    delete_project(Project.objects.get(name="demo"))
    assert (list(User.objects.all()), Annotation.objects.count()) == ([account], 0)
