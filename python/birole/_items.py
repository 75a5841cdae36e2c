"""What users hand in, as the JSON of a record."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ._record import Json, Record, Side

Path = str | os.PathLike[str]

Names = str | Sequence[str | int]
"""Several names, in a list or with commas between."""

Sentence = str | Mapping[str, Any] | Side | Record
"""Raw text, or a side or a record with what is known of it."""

Item = Sentence | tuple[Sentence, Sentence | None]
"""A sentence, a whole record, or a source and its target."""


def to_list(names: Names | None) -> list[str]:
    given = names.split(",") if isinstance(names, str) else names or []
    return [str(name).strip() for name in given]


def _side(sentence: object) -> Json:
    if isinstance(sentence, str):
        return {"text": sentence}
    if isinstance(sentence, Side):
        return asdict(sentence)
    given = sentence.to_dict() if isinstance(sentence, Record) else sentence
    if not isinstance(given, Mapping):
        raise TypeError(f"expected text, a dict, a Side or a Record, and got {type(sentence).__name__}")
    return _side(given["source"]) if "source" in given else dict(given)


def _record(item: object) -> Json:
    if isinstance(item, Record):
        return item.to_dict()
    if isinstance(item, Mapping) and "text" not in item:
        return dict(item)
    if isinstance(item, str | bytes | Mapping) or not isinstance(item, Iterable):
        return {"source": _side(item)}
    sides = list(item)
    if len(sides) != 2:
        raise ValueError(f"a pair has a source and a target, and this has {len(sides)} parts")
    source, target = sides
    return (
        _record(source)
        if target is None and isinstance(source, Record | Mapping)
        else {"source": _side(source), "target": None if target is None else _side(target)}
    )


def to_json(item: object) -> str:
    text = json.dumps(_record(item), ensure_ascii=False, allow_nan=False)
    text.encode()  # Refuses half of a surrogate pair.
    return text


def to_json_or_error(item: object) -> str:
    """An item that cannot be read keeps its place, as in the command."""
    try:
        return to_json(item)
    except (TypeError, ValueError) as error:
        return json.dumps({"source": "", "error": str(error)})
