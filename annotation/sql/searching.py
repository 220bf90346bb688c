"""Find text whatever its case, in any script.

SQLite's LIKE ignores case in ASCII only, and PostgreSQL's ILIKE follows the server's locale. So the
pattern itself lists both cases of each letter.
"""

import re
import unicodedata
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import BooleanField, Func, Q

# Letters with more forms than upper() and lower() reveal: Turkish i and Greek sigma.
_FAMILIES = ("iIıİ", "σςΣ")


def mentions(text: str, *fields: str) -> Q:
    """Rows in which one of the fields contains the text."""
    # Texts are stored as they were written, composed or not; and ß is SS in capitals.
    composed = unicodedata.normalize("NFC", text)
    spellings = {
        composed,
        unicodedata.normalize("NFD", text),
        re.sub("[ßẞ]", "ss", composed),
        re.sub("[sS]{2}", "ß", composed),
    }
    return reduce(or_, (Q(_Contains(field, one)) for one in sorted(spellings) for field in fields))


class Unindexed(Func):
    """A column whose index SQLite must not use.

    It would read and sort every row of a large pool, where a list needs only the first few by id.
    PostgreSQL's statistics tell it which way is quicker.
    """

    template = "%(expressions)s"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="+%(expressions)s", **context)


class _Contains(Func):
    """A quick LIKE on the ASCII letters rules most rows out; the slower pattern then decides."""

    output_field = BooleanField()

    def __init__(self, field: str, text: str) -> None:
        super().__init__(field)
        self.letters = [_forms(letter) for letter in text]
        self.outline = "%" + "".join(map(_in_outline, self.letters)) + "%"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, _ = compiler.compile(self.source_expressions[0])
        first, *others = self.letters
        rest = "".join(map(_in_glob, others))
        # GLOB is three times quicker when its first letter is a plain one.
        globs = [f"*{_in_glob(form)}{rest}*" for form in first]
        exact = " OR ".join(f"{column} GLOB %s" for _ in globs)
        return f"({column} LIKE %s ESCAPE '!' AND ({exact}))", [self.outline, *globs]

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, _ = compiler.compile(self.source_expressions[0])
        pattern = "".join(f"[{re.escape(forms)}]" for forms in self.letters)
        tests, values = [], []
        foreign = [forms for forms in self.letters if not forms[0].isascii()]
        if caseless := [forms for forms in foreign if len(forms) == 1]:
            tests.append(f'{column} COLLATE "C" LIKE %s')
            values.append(f"%{caseless[0]}%")
        elif foreign:
            tests.append(f"octet_length({column}) > length({column})")
        if self.outline.strip("%_ "):
            tests.append(f"lower({column} COLLATE \"C\") LIKE %s ESCAPE '!'")
            values.append(self.outline)
        tests.append(f'{column} COLLATE "C" ~ %s')
        # Inside COALESCE the tests run in this order, quickest first, whatever the planner thinks.
        return f"COALESCE({' AND '.join(tests)}, false)", [*values, pattern]


def _forms(letter: str) -> str:
    for family in _FAMILIES:
        if letter in family:
            return family
    forms = {letter, letter.lower(), letter.upper(), letter.title(), letter.upper().lower()}
    return "".join(sorted(form for form in forms if len(form) == 1))


def _in_outline(forms: str) -> str:
    if forms.isascii():
        return f"!{forms}" if forms in "%_!" else forms[0].lower()
    return forms if len(forms) == 1 else "_"


def _in_glob(forms: str) -> str:
    return f"[{forms}]" if len(forms) > 1 or forms in "*?[" else forms
