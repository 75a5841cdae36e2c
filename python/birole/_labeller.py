"""The model, and the jobs that it does."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any, Literal

from . import _native
from ._items import Item, Names, Path, Sentence, to_json, to_json_or_error
from ._record import Json, Record, from_json

Job = Literal["label", "align", "check", "project"]


class Labeller:
    """A loaded model. It takes a second or two to start, so make one and share it, between threads too.

    The keywords are the flags of `birole label`, with its defaults; `dictionary` is a file or a list of words,
    and `glossary`, for `check`, a file or pairs of terms. `model="small"` is faster and needs no download.
    A wrong one raises `ValueError`, and a model or encoder that cannot be had raises `OSError`. The encoder
    is loaded, or downloaded, when text first needs it.
    """

    def __init__(
        self,
        *,
        langs: Names | None = None,
        tokenized: bool = False,
        dictionary: Path | Iterable[str] | None = None,
        glossary: Path | Iterable[tuple[str, str]] | None = None,
        predicates: Literal["verbs", "all"] | None = None,
        keep_predicates: bool = False,
        inference: Literal["separate", "joint-hard", "joint"] | None = None,
        no_c2: bool = False,
        no_c3: bool = False,
        without: Names | None = None,
        with_: Names | None = None,
        views: Names | None = None,
        trees: int | None = None,
        keep_trees: bool = False,
        merge: Literal["mean", "koomen", "zhuang", "zhuang-sparse"] | None = None,
        link_model: Literal["extended", "paper"] | None = None,
        aligner: Literal["encoder", "statistical"] | None = None,
        symmetry: Literal["intersect", "grow-diag-final-and"] | None = None,
        min_score: float | None = None,
        candidates: bool = False,
        max_chars: int | None = None,
        model: Path | None = None,
        encoder: Path | None = None,
        precision: Literal["int8", "f32"] | None = None,
        threads: int | None = None,
    ) -> None:
        if dictionary is not None:
            dictionary = (
                _native.read_dictionary(dictionary) if isinstance(dictionary, str | os.PathLike) else list(dictionary)
            )
        if glossary is not None:
            glossary = _terms(glossary, langs)
        self._options: dict[str, Any] = {name: value for name, value in locals().items() if name != "self"}
        if threads is not None and threads < 1:
            raise ValueError(f"threads is {threads}; give 1 or more")
        given = {name.strip("_"): value for name, value in self._options.items() if value is not None}
        settings = {name: value for name, value in given.items() if name not in ("threads", "tokenized")}
        self._engine = _native.Engine(json.dumps(settings, default=_plain), tokenized, threads or 0)

    def label(self, source: Sentence, target: Sentence | None = None) -> Record:
        """Labels a sentence, with its translation if it has one. One that cannot be labelled raises `ValueError`."""
        return self._one("label", source, target)

    def align(self, source: Sentence, target: Sentence | None = None) -> Record:
        """Gives a pair only its tokens and its `word_links`."""
        return self._one("align", source, target)

    def check(self, source: Sentence, target: Sentence | None = None) -> Record:
        """Labels the two sides separately, and gives the record a `check` of the translation."""
        return self._one("check", source, target)

    def project(self, labelled: Sentence, target: Sentence | None = None) -> Record:
        """Carries the frames of a side, or of a record's source, over to its translation."""
        if isinstance(labelled, str):
            raise TypeError("raw text has no labels to carry over; give a Record, or a dict with `frames`")
        return self._one("project", labelled, target)

    def pipe(self, items: Iterable[Item], job: Job = "label") -> Iterator[Record]:
        """Does a job on each item, lazily, in order and on all threads. One that cannot be done gets an `error`."""
        if isinstance(items, str | bytes | Mapping):
            raise TypeError("pipe takes many items; put a single one in a list")
        return self._run(self._engine.stream(job), map(to_json_or_error, items))

    def events(self, items: Iterable[Item]) -> list[Json]:
        """A row for each event, as `birole events` gives them, for `pandas.DataFrame`. Raw text is labelled first.

        An item that cannot be labelled has no rows, and gives a warning.
        """
        if isinstance(items, str | bytes | Mapping | Record):
            raise TypeError("events takes many items; put a single one in a list")
        stream = self._engine.stream("label" if self._options["tokenized"] else "label_raw")
        rows = []
        for record in self._run(stream, map(to_json_or_error, items)):
            if record.error is not None:
                warnings.warn(f"record {record.id}: {record.error}", stacklevel=2)
            rows += self._events(record)
        return rows

    def _events(self, record: Record) -> list[Json]:
        rows: list[Json] = json.loads(self._engine.events(record._json))
        return rows

    def read_documents(
        self, *paths: Path, unpaired: bool = False, sentence_lines: bool = False, encoding: str | None = None
    ) -> Iterator[Record]:
        """The sentences of running text in files or folders, lazily and unlabelled, as `--documents` reads them.

        Exactly two paths are a text and its translation, whose sentences are aligned, unless they are `unpaired`.
        """
        return map(from_json, self._engine.documents(list(paths), unpaired, sentence_lines, encoding))

    def _one(self, job: Job, source: Sentence, target: Sentence | None) -> Record:
        [record] = self._run(self._engine.stream(job), iter([to_json((source, target))]))
        if record.error is not None:
            raise ValueError(record.error)
        return record

    def _run(self, stream: _native.Stream, texts: Iterator[str]) -> Iterator[Record]:
        number, size = 1, self._engine.batch_size()
        # The statistical aligner's batch is work for all threads.
        one_at_a_time = self._options["aligner"] == "statistical"
        while batch := list(islice(texts, size)):
            stream.push(batch, number)
            number += len(batch)
            yield from map(from_json, stream.pop(one_at_a_time or stream.is_full()) or [])
        while done := stream.pop(True):
            yield from map(from_json, done)

    def __reduce__(self) -> tuple[Any, tuple[()]]:
        """Only the options are pickled; the model is loaded again."""
        return partial(type(self), **self._options), ()


def align(pairs: Iterable[Item], **options: Any) -> Iterator[Record]:
    """Gives each pair its tokens and `word_links`, lazily and in order. The keywords are those of `Labeller`."""
    return Labeller(**options).pipe(pairs, "align")


def events(items: Iterable[Item], **options: Any) -> list[Json]:
    """A row for each event of raw or labelled items, for `pandas.DataFrame`. The keywords are those of `Labeller`."""
    return Labeller(**options).events(items)


def _terms(glossary: Path | Iterable[Any], langs: Names | None) -> list[Any]:
    """Each pair of terms as the engine takes it, which is also what a pickled labeller comes back with."""
    if isinstance(glossary, str | os.PathLike):
        names = langs.split(",") if isinstance(langs, str) else [str(lang) for lang in langs or []]
        return [
            [{"text": text, "lang": lang} for text, lang in pair] for pair in _native.read_glossary(glossary, names)
        ]
    pairs = glossary.items() if isinstance(glossary, Mapping) else glossary
    return [[{"text": term} if isinstance(term, str) else term for term in pair] for pair in pairs]


def _plain(value: Any) -> object:
    """A path, a set or a NumPy number as JSON can hold it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else list(value)
