import pytest
from django.core.management import CommandError, call_command

from annotation.models import Pair
from annotation.services.checks import mark_check

HEADER = "id,sentence1,sentence2,label,Explanation\n"


@pytest.fixture
def run(project, tmp_path, capsys):
    def command(name, text, *options):
        (tmp_path / "file.csv").write_text(text)
        call_command(name, tmp_path / "file.csv", *options)
        return capsys.readouterr().out

    return command


def checks():
    columns = ("sentence1", "check_code", "check_explanation", "status")
    return list(Pair.objects.checks().order_by("id").values_list(*columns))


def test_known_pairs_are_marked_and_new_ones_added(run, project):
    run("import_pairs", "id,sentence1,sentence2\n1,Hi.,Hello.\n2,Go.,Stay.\n", "--language=en")
    text = HEADER + '7,Hello.,Hi.,4,"Same, really."\n2,Yes.,Olives.,Bad,\n3,Yes.,Olives.,1,\n'
    assert run("import_checks", text, "--language=English") == (
        "Check pairs: 1 added, and 1 marked among the pairs that the project had. "
        "With no explanation: 1.\n"
    )
    only = Pair.Status.CHECK_ONLY
    assert checks() == [("Hi.", 3, "Same, really.", only), ("Yes.", 0, "", only)]
    pool = project.pools.get()
    assert (pool.unseen, pool.check_only) == (1, 2)

    run("import_checks", HEADER + "1,Yes.,Olives.,2,Changed.\n", "--language=en")
    assert checks()[1] == ("Yes.", 1, "Changed.", only)
    mark_check(Pair.objects.get(external_id="1"), None)
    pool.refresh_from_db()
    assert (pool.unseen, pool.check_only) == (2, 1)


def test_rows_may_name_their_language(run, project):
    run("import_checks", "sentence1,sentence2,label,language\nHei.,Moi.,4,fi\nHi.,Yo.,3,en\n")
    assert [(p.language, p.check_only) for p in project.pools.all()] == [("en", 1), ("fi", 1)]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (HEADER + "1,A b.,C d.,4,\n2,E f.,G h.,9,\n", ["--language=en"], "line 3: '9' is not a"),
        (HEADER + "1,A b.,C d.,4,\n2,C d.,A b.,1,\n", ["--language=en"], "line 3: line 2 gives"),
        (HEADER + f"1,A b.,C d.,4,{'x' * 2001}\n", ["--language=en"], "line 2: The explanation"),
        (HEADER + "1,A b.,C d.,4,\n", [], "--language"),
        ("sentence1,sentence2\nA b.,C d.\n", ["--language=en"], "label"),
    ],
)
def test_a_bad_file_adds_nothing(run, text, options, message):
    with pytest.raises(CommandError, match=message):
        run("import_checks", text, *options)
    assert not Pair.objects.exists()
