"""Results. Their fields are those of the record format, and a range is a pair that `text[a:b]` takes."""

import html
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from . import _native

Json = dict[str, Any]
Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of one side's text."""

    text: str
    chars: Range


@dataclass(frozen=True, slots=True)
class Token(Excerpt):
    """A word or a mark."""


@dataclass(frozen=True, slots=True)
class Span(Excerpt):
    """A run of tokens."""

    tokens: Range


@dataclass(frozen=True, slots=True)
class Argument(Span):
    """A span in a role."""

    role: str
    score: float | None
    meaning: str | None


@dataclass(frozen=True, slots=True)
class Frame:
    """One predicate and who did what in it."""

    predicate: Span
    roleset: str | None
    meaning: str | None
    arguments: list[Argument]


@dataclass(frozen=True, slots=True)
class Origin:
    """Where in a document a side was found."""

    file: str
    chars: Range


@dataclass(frozen=True, slots=True)
class Side:
    """One language's half of a record."""

    lang: str | None
    text: str
    tokens: list[Token] = field(repr=False)
    frames: list[Frame]
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """Two arguments that say the same thing, by their places in their frames."""

    source: int
    target: int
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    """Two frames that translate each other, by their places in their sides."""

    source: int
    target: int
    links: list[Link]


@dataclass(frozen=True, slots=True)
class Finding:
    """One difference between a sentence and its translation."""

    kind: str
    severity: str
    source: Excerpt
    target: Excerpt
    probability: float | None = None
    role: str | None = None
    predicate: str | None = None
    message: str | None = None


@dataclass(frozen=True, slots=True)
class Check:
    """The verdict on a translation."""

    score: float
    similarity: float
    findings: list[Finding]


@dataclass(frozen=True, slots=True)
class Record:
    """A labelled sentence, or a sentence and its translation. `to_dict` has also its trees, tags and candidates."""

    id: str
    source: Side
    target: Side | None
    word_links: list[tuple[int, int]] = field(repr=False)
    pairs: list[Pair]
    check: Check | None
    error: str | None
    _json: str = field(repr=False)

    @classmethod
    def from_dict(cls, record: Json) -> "Record":
        """The record that `to_dict` gave, or that the command wrote as a line of JSON."""
        return from_json(_native.render([json.dumps(record)], "jsonl").rstrip("\n"))

    def to_dict(self) -> Json:
        """The record as the command writes it."""
        record: Json = json.loads(self._json)
        return record

    def to_rows(self) -> list[Json]:
        """A row for each argument and its partner, with the CSV's columns, for `pandas.DataFrame`."""
        columns, rows = json.loads(_native.rows(self._json))
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def __str__(self) -> str:
        return render([self], "table")

    def _repr_html_(self) -> str:
        page = html.escape(render([self], "html"))
        return f'<div><iframe title="Semantic roles" style="width:100%;height:26em;border:0" srcdoc="{page}"></iframe></div>'


def to_rows(records: Iterable[Record]) -> list[Json]:
    """The rows of all the records."""
    return [row for record in records for row in record.to_rows()]


def render(records: Iterable[Record], format: str = "html") -> str:
    """The records as a whole file, in any format that the command writes."""
    return _native.render([record._json for record in records], format)


def from_json(text: str) -> Record:
    it = json.loads(text)
    return Record(
        id=it["id"],
        source=_side(it["source"]),
        target=_side(it["target"]) if "target" in it else None,
        word_links=[(source, target) for source, target in it.get("word_links", [])],
        pairs=[
            Pair(pair["source"], pair["target"], [Link(**link) for link in pair["links"]])
            for pair in it.get("pairs", [])
        ],
        check=_check(it["check"]) if "check" in it else None,
        error=it.get("error"),
        _json=text,
    )


def _excerpt(it: Json) -> tuple[str, Range]:
    return it["text"], tuple(it["chars"])


def _span(it: Json) -> tuple[str, Range, Range]:
    return *_excerpt(it), tuple(it["tokens"])


def _frame(it: Json) -> Frame:
    arguments = [Argument(*_span(one), one["role"], one.get("score"), one.get("meaning")) for one in it["arguments"]]
    return Frame(Span(*_span(it["predicate"])), it.get("roleset"), it.get("meaning"), arguments)


def _side(it: Json) -> Side:
    tokens = [Token(*_excerpt(token)) for token in it["tokens"]]
    origin = Origin(it["origin"]["file"], tuple(it["origin"]["chars"])) if "origin" in it else None
    return Side(it.get("lang"), it["text"], tokens, [_frame(frame) for frame in it["frames"]], origin)


def _finding(it: Json) -> Finding:
    source, target = (Excerpt(*_excerpt(it[side])) for side in ("source", "target"))
    details = (it.get(name) for name in ("probability", "role", "predicate", "message"))
    return Finding(it["kind"], it["severity"], source, target, *details)


def _check(it: Json) -> Check:
    return Check(it["score"], it["similarity"], [_finding(finding) for finding in it["findings"]])
