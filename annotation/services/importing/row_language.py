"""The language of a row: its own column, else the option, else what a release id starts with."""

from functools import lru_cache

from annotation.errors import UserError
from annotation.formats.shapes import RELEASE_ID
from annotation.languages import language_code, language_name


@lru_cache(maxsize=1024)
def row_language(written: str, given: str) -> tuple[str, str]:
    """The code, or else the problem. Both are empty if nothing names a language."""
    if not written:
        return given, ""
    try:
        code = language_code(written)
    except UserError as error:
        return "", str(error)
    if given and code != given:
        return "", (
            f"the row says {language_name(code)}, but --language says {language_name(given)}.\n"
            "Without that option each row goes to its own language."
        )
    return code, ""


def language_in_id(pair_id: str) -> str:
    match = RELEASE_ID.fullmatch(pair_id)
    return row_language(match[1], "")[0] if match else ""
