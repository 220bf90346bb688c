"""The names that columns usually go by, and the --columns option that overrides them."""

import re
from collections.abc import Sequence

from annotation.errors import UserError
from annotation.formats.text import quoted

SENTENCES = ("sentence1", "sentence2")

# In order of preference, and in the form that `plain` gives.
USUAL_NAMES = {
    "id": ("pairid", "sentencepairid", "itemid", "taskid", "id", "gemid", "guid", "uid", "idx"),
    "label": (
        *("goldlabel", "label", "entailmentlabel", "entailmentjudgment", "isduplicate"),
        *("isparaphrase", "quality", "annotscore", "labels", "class", "category", "rating"),
        *("annotation", "answer", "score", "similarityscore", "similarity", "relatednessscore"),
    ),
    "language": ("language", "lang", "languagecode"),
    "annotator": (
        *("annotator", "annotatorname", "annotatorid", "worker", "workerid", "rater", "coder"),
        *("username", "user", "userid"),
    ),
    "time": ("time", "timestamp", "annotatedat", "createdat", "created", "datetime", "date"),
    "counted": ("counted",),
}
# In a table of annotations, crowdsourcing tools call the pair's id just this.
ANNOTATED_ITEM_NAMES = ("item", "task", "pair")

_STEMS = ("sentence", "sent", "s", "text", "txt", "question", "q", "string", "phrase", "utterance")
_ENDINGS = (("1", "2"), ("a", "b"), ("one", "two"), ("left", "right"), ("first", "second"))
_CERTAIN_SENTENCES = (
    *(
        (stem + one, stem + two)
        for stem in _STEMS
        for one, two in _ENDINGS
        if stem[1:] or one == "1"
    ),
    *((one + stem, two + stem) for stem in _STEMS if stem[1:] for one, two in _ENDINGS),
    ("premise", "hypothesis"),
)
# These may well mean something else, so they count only where none of the above is found.
_LIKELY_SENTENCES = (
    *((first, "hypothesis") for first in ("context", "text")),
    *((first, "paraphrase") for first in ("original", "sentence", "text", "source")),
    *(("source", "target"), ("src", "tgt"), ("input", "target"), ("text", "textpair")),
)
_ALL_NAMES = frozenset(
    name
    for names in (*USUAL_NAMES.values(), *_CERTAIN_SENTENCES, *_LIKELY_SENTENCES)
    for name in names
)


def plain(name: str) -> str:
    """`Sentence 1`, `sentence_1` and `"SENTENCE1"` are one name."""
    return re.sub(r"[\W_]+", "", name[:200].casefold())


def is_usual_name(cell: str) -> bool:
    """Whether the cell is a column's name rather than a short sentence such as `Answer!`."""
    return not cell.endswith((".", "!", "?")) and plain(cell) in _ALL_NAMES


def sentence_columns(names: Sequence[str]) -> list[tuple[str, str]]:
    """Each two plain names among these that usually hold a pair."""
    present = {plain(name) for name in names if is_usual_name(name)}
    for candidates in (_CERTAIN_SENTENCES, _LIKELY_SENTENCES):
        if found := [pair for pair in candidates if present.issuperset(pair)]:
            return found
    return []


def numbered_twins(names: Sequence[str]) -> list[tuple[int, int]]:
    """The positions of names like `lause1` and `lause2`, whatever the word."""
    positions = {
        plain(name): position
        for position, name in enumerate(names)
        if re.fullmatch(r"[^\W\d_]{2,30}(?:[ _-]?[12]|[ _-][aAbB])", name)
    }
    return [
        (position, positions[name[:-1] + two])
        for name, position in positions.items()
        for one, two in _ENDINGS[:2]
        if name.endswith(one) and name[:-1] + two in positions
    ]


def parse_columns(text: str, roles: Sequence[str]) -> dict[str, str]:
    """The column that --columns gives each role: a name, a number from 1, or "" for none.

    Besides `role=column,...` it takes the roles in the file's order (`id,-,sentence1,sentence2`),
    or just the columns of the two sentences (`left,right`), with the id's before them if wanted.
    """
    items = [item.strip() for item in text.split(",")] if text.strip() else []
    by_plain_name = {plain(role): role for role in roles} | {"pairid": "id"}
    if not any("=" in item for item in items):
        listed = {by_plain_name.get(plain(item)): str(n) for n, item in enumerate(items, 1)}
        if not items or all(role in listed for role in SENTENCES) or "annotator" in listed:
            return {role: number for role, number in listed.items() if role}
        if len(items) in (2, 3) and all(items):
            return dict(zip(("id", *SENTENCES)[-len(items) :], items, strict=True))
    chosen = {}
    for item in items:
        role, equals, column = item.partition("=")
        if not equals or plain(role) not in by_plain_name:
            raise UserError(
                f"--columns does not understand {quoted(item)}. Write ROLE=COLUMN, as in --columns "
                f"sentence1=left,sentence2=3. The roles are {', '.join(roles)}."
            )
        chosen[by_plain_name[plain(role)]] = column.strip()
    return chosen
