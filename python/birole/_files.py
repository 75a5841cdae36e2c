"""Reading and writing every format that the command does."""

from collections.abc import Iterable, Iterator
from typing import Literal

from . import _native
from ._items import Item, Names, Path, to_json, to_list
from ._record import Record, from_json


def read(
    source: Path,
    target: Path | None = None,
    *,
    format: str | None = None,
    tokenized: bool = False,
    langs: Names | None = None,
    columns: Names | None = None,
    encoding: str | None = None,
) -> Iterator[Record]:
    """The records of a file, or of a source file and its target file, lazily. The extension names the `format`.

    A record that cannot be read keeps its place, with an `error`. A fault of the whole file raises `ValueError`.
    """
    texts = _native.read((source, target), format, tokenized, to_list(langs), to_list(columns), encoding)
    return map(from_json, texts)


def write(
    records: Iterable[Item], path: Path, *, format: str | None = None, side: Literal["source", "target"] | None = None
) -> None:
    """Writes records to a file, as a stream. The extension names the `format`, and `.gz` compresses.

    `side` keeps a format of single sentences to one language. A failure leaves any old file as it was.
    """
    _native.write(map(to_json, records), path, format, side)
