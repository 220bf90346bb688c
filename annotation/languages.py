"""One code for each language, however it is written, so that a language has one pool."""

import re
from functools import cache, lru_cache

from django.conf.locale import LANG_INFO

from annotation.errors import UserError

MAX_CODE_LENGTH = 35

_HAN_SCRIPTS = {"Hans": "Simplified", "Hant": "Traditional"}


@lru_cache(maxsize=1024)
def language_code(text: str) -> str:
    """The BCP 47 code for `EN`, `en-GB`, `eng`, `English` or `suomi`.

    A region is dropped. A script stays where it is not the language's usual one (`sr-Latn`), and
    so does a private-use part, which is the way to ask for a pool of its own (`pt-x-brazil`).
    """
    written = text.strip()
    code = None
    if len(written) <= 2 * MAX_CODE_LENGTH:
        code = _from_tag(written) or _from_tag(_codes_by_name().get(written.casefold(), ""))
    if code is None or len(code) > MAX_CODE_LENGTH:
        raise UserError(
            f"{written[:40]!r} is not a known language. Give a code such as en or smn, an English "
            "name such as Finnish, or a code of your own that starts with x-, such as x-slang."
        )
    return code


@lru_cache(maxsize=1024)
def language_name(code: str) -> str:
    """The English name of a code that `language_code` gave; the code itself if it has none."""
    public, _, private = f"-{code}".partition("-x-")
    language, _, script = public[1:].partition("-")
    name = LANG_INFO.get(language, {}).get("name") or _registry().get(language, [""])[0]
    if not name:
        return code
    details = [_HAN_SCRIPTS.get(script) or _registry().get(script, [script])[0]] if script else []
    details += [private] if private else []
    return f"{name} ({', '.join(details)})" if details else str(name)


def _from_tag(text: str) -> str | None:
    import langcodes  # Slow to load, and most requests never need it.

    if not re.fullmatch(r"[A-Za-z0-9]{1,8}([-_][A-Za-z0-9]{1,8})*", text):
        return None
    try:
        tag = langcodes.Language.get(text).prefer_macrolanguage()
    except ValueError:
        return None
    if not tag.language or tag.language == "x" or not tag.is_valid():
        return None
    if tag.language.startswith("x-"):
        return tag.language
    script = tag.maximize().script
    usual_script = langcodes.Language.make(language=tag.language).maximize().script
    parts = [tag.language, script if script != usual_script else None, tag.private]
    return "-".join(part for part in parts if part)


@cache
def _registry() -> dict[str, list[str]]:
    """The English names of every language and script, from IANA's list inside langcodes."""
    from langcodes.registry_parser import parse_registry

    return {
        entry["Subtag"]: [re.sub(r" \(.*\)$", "", name) for name in entry["Description"]]
        for entry in parse_registry()
        if entry.get("Type") in ("language", "script") and ".." not in entry["Subtag"]
    }


@cache
def _codes_by_name() -> dict[str, str]:
    candidates: dict[str, set[str]] = {}
    for code, names in _registry().items():
        if code.islower():  # Scripts are capitalised.
            for name in names:
                candidates.setdefault(name.casefold(), set()).add(code)
    # Of languages that share a name, the one with a two-letter code is meant; else it is unclear.
    codes = {
        name: min(found, key=len)
        for name, found in candidates.items()
        if len(found) == 1 or min(map(len, found)) == 2
    }
    for code, info in LANG_INFO.items():
        for name_key in ("name", "name_local"):
            if name_key in info:
                codes[str(info[name_key]).casefold()] = code
    return codes
