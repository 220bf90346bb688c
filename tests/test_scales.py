import pytest

from annotation.errors import UserError
from annotation.scales import BUILT_IN, load_scale, scale_source


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_scale_ends_in_trash_without_a_key(name):
    *graded, trash = load_scale(name).labels
    assert (trash.value, trash.key) == ("trash", "")
    assert all(label.key for label in graded)


def test_the_paraphrase_scale():
    scale = load_scale("paraphrase")
    assert [label.key for label in scale.labels] == ["1", "2", "3", "4", ""]
    assert scale.merged_classes == ("not paraphrase",) * 2 + ("paraphrase",) * 2 + ("trash",)


def test_a_file_saved_by_notepad(tmp_path):
    path = tmp_path / "scale.toml"
    path.write_bytes('ordered = true\r\nlabels = ["low", "mid", "hyvä"]\r\n'.encode("utf-8-sig"))
    scale = load_scale(scale_source(str(path)))
    assert scale.values == ("low", "mid", "hyvä", "trash")
    assert scale.grades == (1, 2, 3)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("labels = [", "not valid TOML"),
        ('labels = ["a"]', "2 to 20"),
        ("labels = [1, 2]", "quoted text"),
        ('labels = ["a", "A"]', "same value"),
        ('orderd = true\nlabels = ["a", "b"]', "Unknown field 'orderd'"),
        ('ordered = true\nlabels = ["2", "1"]', "lowest to the highest"),
        ('labels = [{value = "a", colour = "red;}"}, "b"]', "colour"),
        ('labels = [{value = "a", key = "z"}, "b"]', "key"),
    ],
)
def test_a_bad_scale_names_its_fault(source, message):
    with pytest.raises(UserError, match=message):
        load_scale(source)
