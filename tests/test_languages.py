import pytest

from annotation.errors import UserError
from annotation.languages import language_code, language_name


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("en", ["en", "EN", " en-GB ", "en_US", "eng", "eng-Latn", "English", "english"]),
        ("fi", ["fin", "Finnish", "suomi"]),
        ("de", ["ger", "deu", "Deutsch"]),
        ("ru", ["Русский"]),
        ("he", ["iw"]),
        ("smn", ["Inari Sami"]),
        ("zh", ["cmn", "zh-CN", "zh-Hans", "Chinese"]),
        ("zh-Hant", ["zh-TW", "ZH-HANT"]),
        ("sr-Latn", ["sr-latn-RS"]),
        ("pt-x-brazil", ["pt-BR-x-Brazil"]),
        ("x-slang", ["X-Slang"]),
    ],
)
def test_every_spelling_gives_one_code(code, spellings):
    assert {language_code(text) for text in [code, *spellings]} == {code}


@pytest.mark.parametrize("text", ["", "xx", "und", "x", "Englsh", "en,fi", "e\0n", "a" * 5000])
def test_what_is_no_language_is_refused(text):
    with pytest.raises(UserError, match="not a known language"):
        language_code(text)


def test_names():
    codes = ["fi", "smn", "zh-Hant", "sr-Latn", "pt-x-brazil", "x-slang"]
    assert [language_name(code) for code in codes] == [
        *("Finnish", "Inari Sami", "Chinese (Traditional)", "Serbian (Latin)"),
        *("Portuguese (brazil)", "x-slang"),
    ]
