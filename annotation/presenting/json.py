"""A report's value as JSON, unrounded."""

import dataclasses
from functools import cache
from typing import Any

import orjson

# Marks a dict field whose entries stand beside the other fields: `field(metadata=INLINE)`.
INLINE = {"inline": True}

_OPTIONS = (
    orjson.OPT_INDENT_2
    | orjson.OPT_SERIALIZE_NUMPY
    | orjson.OPT_NON_STR_KEYS
    | orjson.OPT_PASSTHROUGH_DATACLASS
    | orjson.OPT_APPEND_NEWLINE
)


def to_json(report: object) -> str:
    """NaN becomes null, and fields whose names start with an underscore are left out."""
    return orjson.dumps(report, default=_as_dict, option=_OPTIONS).decode()


def _as_dict(value: Any) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, inline in _public_fields(value.__class__):
        if inline:
            result.update(getattr(value, name))
        else:
            result[name] = getattr(value, name)
    return result


@cache
def _public_fields(kind: type) -> list[tuple[str, bool]]:
    fields = dataclasses.fields(kind)
    return [(f.name, "inline" in f.metadata) for f in fields if not f.name.startswith("_")]
