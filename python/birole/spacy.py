"""A spaCy component: `nlp.add_pipe("birole")` gives each `Doc` its `doc._.frames` and `doc.spans["birole"]`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ._labeller import Labeller
from ._record import Json, Record
from ._record import Span as OurSpan

# The span group has a span for each predicate, labelled `V`, and after it one for each of its arguments.
SPANS_KEY = "birole"
# The component is given whole documents, where the command is given sentences.
MAX_CHARS = 100_000


@dataclass(frozen=True, slots=True)
class Argument:
    """A span in a role."""

    role: str
    span: Span
    score: float | None
    meaning: str | None

    @property
    def text(self) -> str:
        return self.span.text


@dataclass(frozen=True, slots=True)
class Frame:
    """One predicate and who did what in it."""

    predicate: Span
    roleset: str | None
    meaning: str | None
    arguments: list[Argument]


def _frames(doc: Doc) -> list[Frame]:
    """The frames are kept in the span group's attributes, which `DocBin` stores even without user data."""

    def span(chars: list[int], label: str) -> Span:
        # Character offsets still hold after tokens are merged or split.
        found = doc.char_span(chars[0], chars[1], label, alignment_mode="expand")
        return doc[0:0] if found is None else found

    def frame(it: Json) -> Frame:
        arguments = [
            Argument(a["role"], span(a["chars"], a["role"]), a["score"], a["meaning"]) for a in it["arguments"]
        ]
        return Frame(span(it["chars"], "V"), it["roleset"], it["meaning"], arguments)

    return [frame(it) for it in doc.spans[SPANS_KEY].attrs.get("frames", [])] if SPANS_KEY in doc.spans else []


Doc.set_extension("frames", getter=_frames, force=True)


class Component:
    """Labels documents on the tokens that they have, and never changes those."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.options = {"max_chars": MAX_CHARS, **options}

    @cached_property
    def labeller(self) -> Labeller:
        return Labeller(**self.options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """Labels lazily, in the labeller's own batches and on all threads, whatever the `batch_size`."""
        ours, theirs = tee(docs)
        for doc, record in zip(ours, self.labeller.pipe(map(_side, theirs)), strict=True):
            if record.error is not None:
                raise ValueError(f"birole cannot label {doc.text[:40]!r}: {record.error}")
            _annotate(doc, record)
            yield doc


def _side(doc: Doc) -> Json:
    words = [token for token in doc if not token.is_space]
    side: Json = {"text": doc.text, "lang": None if doc.lang_ in ("xx", "mul") else doc.lang_}
    # spaCy's default for Chinese is a token for each character. Our own words label better, and map back exactly.
    if doc.lang_ != "zh" or any(len(token) > 1 for token in words):
        side["tokens"] = [{"text": token.text, "chars": [token.idx, token.idx + len(token)]} for token in words]
    return side


def _annotate(doc: Doc, record: Record) -> None:
    def stored(span: OurSpan, **fields: object) -> Json:
        return {"chars": list(span.chars), **fields}

    frames = [
        stored(
            frame.predicate,
            roleset=frame.roleset,
            meaning=frame.meaning,
            arguments=[stored(it, role=it.role, score=it.score, meaning=it.meaning) for it in frame.arguments],
        )
        for frame in record.source.frames
    ]
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs={"frames": frames})
    for frame in _frames(doc):
        doc.spans[SPANS_KEY].extend([frame.predicate, *(argument.span for argument in frame.arguments)])


@Language.factory("birole", default_config={"options": {}}, assigns=["doc.spans", "doc._.frames"])
def make_component(nlp: Language, name: str, options: dict[str, Any]) -> Component:
    """`options` are the keywords of `birole.Labeller`."""
    return Component(options)
