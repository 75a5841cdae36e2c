"""Labels the rows of an Apache Spark data frame. It needs the `spark` extra."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from ._labeller import Job, Labeller
from ._record import Record

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

__all__ = ["check", "events", "label"]

# How many rows go back to Spark together, which bounds a worker's memory.
_ROWS = 500

_EXCERPT = "text: string, chars: array<int>"
_SPAN = f"{_EXCERPT}, tokens: array<int>"
_ARGUMENT = f"struct<role: string, {_SPAN}, score: double, meaning: string>"
_FRAME = f"struct<predicate: struct<{_SPAN}>, roleset: string, meaning: string, arguments: array<{_ARGUMENT}>>"
_SIDE = f"struct<lang: string, text: string, tokens: array<struct<{_EXCERPT}>>, frames: array<{_FRAME}>>"
_PAIR = "struct<source: int, target: int, links: array<struct<source: int, target: int, score: double>>>"
_DETAILS = "probability: double, role: string, predicate: string, message: string"
_FINDING = f"struct<kind: string, severity: string, source: struct<{_EXCERPT}>, target: struct<{_EXCERPT}>, {_DETAILS}>"
_RECORD = f"source: {_SIDE}, target: {_SIDE}, word_links: array<array<int>>, pairs: array<{_PAIR}>, error: string"
_CHECK = f"check: struct<score: double, similarity: double, findings: array<{_FINDING}>>"
_EVENT = {
    **dict.fromkeys(["lang", "predicate", "lemma", "roleset", "agent", "patient"], "string"),
    "negated": "boolean",
    **dict.fromkeys(["modal", "time", "place", "agent_head", "patient_head", "time_head", "place_head"], "string"),
    "light_verb": "string",
    **{f"{name}_{end}": "int" for name in ("predicate", "agent", "patient") for end in ("start", "end")},
    "score": "double",
    "sentence": "string",
    "arguments": "array<struct<role: string, text: string, head: string, start: int, end: int, score: double>>",
}
_EVENT_ROW = {
    "side": "string",
    **_EVENT,
    **{f"partner_{name}": kind for name, kind in _EVENT.items()},
    "error": "string",
}

# What a worker makes of a record, with its labeller.
_Value = Callable[[Labeller, Record], Any]


def label(
    df: "DataFrame", source: str, target: str | None = None, *, output: str = "birole", **options: Any
) -> "DataFrame":
    """Adds the column `output`, with the record of each row's columns `source` and `target`.

    `options` are those of `Labeller`. A row that cannot be labelled, such as one with a null text, has an `error`.
    """
    return _add_column(
        df, [source] if target is None else [source, target], output, f"struct<{_RECORD}>", "label", _whole, options
    )


def check(df: "DataFrame", source: str, target: str, *, output: str = "birole", **options: Any) -> "DataFrame":
    """As `label`, with a `check` of each translation."""
    return _add_column(df, [source, target], output, f"struct<{_RECORD}, {_CHECK}>", "check", _whole, options)


def events(df: "DataFrame", source: str, target: str | None = None, **options: Any) -> "DataFrame":
    """A row for each event in the columns `source` and `target`, with the fields of `birole events` after its row's own.

    A column that has the name of a field gets `_` at its end. A row that cannot be labelled gives one with an `error`.
    """
    from pyspark.sql.functions import inline

    fields = ", ".join(f"`{name}`: {kind}" for name, kind in _EVENT_ROW.items())
    columns = [source] if target is None else [source, target]
    listed = _add_column(df, columns, "_birole_events", f"array<struct<{fields}>>", "label", _events, options)
    own = [f"column_{nth}" for nth in range(len(df.columns))]
    names = [name + "_" if name.lower() in _EVENT_ROW else name for name in df.columns]
    return listed.toDF(*own, "events").select(*own, inline("events")).toDF(*names, *_EVENT_ROW)


def _whole(_: Labeller, record: Record) -> Any:
    return record.to_dict()


def _events(labeller: Labeller, record: Record) -> Any:
    return labeller._events(record) if record.error is None else [{"error": record.error}]


def _add_column(
    df: "DataFrame", columns: list[str], output: str, kind: str, job: Job, value: _Value, options: dict[str, Any]
) -> "DataFrame":
    """Does `job` on each row's texts, and adds a column of this `kind` with the `value` of its record."""
    from pyspark.sql.functions import lit

    if output.lower() in map(str.lower, df.columns):
        raise ValueError(f"there is a column {output!r} already; name another with output=")
    if options.keys() & {"candidates", "keep_trees", "keep_predicates"}:
        raise ValueError("the column has no room for candidates or trees, and text has no predicates to keep")
    # A wrong option fails here, and not in each task. The folders may be on the workers alone.
    is_small = options.get("model") == "small"
    local = {name: value for name, value in options.items() if is_small or name not in ("model", "encoder")}
    # It has read any glossary, so the workers need not have the file.
    options = {**options, "glossary": Labeller(**local)._options["glossary"]}
    width, settings = len(df.columns), pickle.dumps(options)
    # Spark cannot pass on two columns of one name, or one with a dot in it.
    names = [f"column_{nth}" for nth in range(width + len(columns))]
    wide = df.select("*", *(_bytes(df, name) for name in columns)).toDF(*names)
    schema = wide.select(*names[:width], lit(None).cast(kind).alias("record")).schema

    def run(batches: Iterable[Any]) -> Iterator[Any]:
        import pyarrow
        from pyspark.sql.pandas.types import to_arrow_type

        labeller, arrow_kind = _labeller(settings), to_arrow_type(schema["record"].dataType)
        for batch in batches:
            rows = zip(*(column.to_pylist() for column in batch.columns[width:]), strict=True)
            records = labeller.pipe(map(_item, rows), job)
            for start in range(0, batch.num_rows, _ROWS):
                added = pyarrow.array([value(labeller, record) for record in islice(records, _ROWS)], arrow_kind)
                yield pyarrow.RecordBatch.from_arrays([*batch.slice(start, _ROWS).columns[:width], added], schema.names)

    return wide.mapInArrow(run, schema).toDF(*df.columns, output)


def _bytes(df: "DataFrame", name: str) -> "Column":
    """A column's texts as bytes. A number is its digits."""
    if df.columns.count(name) > 1:
        raise ValueError(f"there are several columns {name!r}; rename the one that holds the text")
    column = df[f"`{name}`" if name in df.columns else name]
    kind = df.select(column).schema[0].dataType.typeName()
    if kind in ("array", "map", "struct"):
        raise ValueError(f"the column {name!r} is of the type {kind}; name one that holds text")
    return column if kind == "binary" else column.cast("string").cast("binary")


def _item(row: tuple[bytes | None, ...]) -> dict[str, str]:
    """Texts come as bytes, since Spark's strings need not be UTF-8."""
    names = ["source", "target"][: len(row)]
    try:
        texts = {name: text.decode() for name, text in zip(names, row, strict=True) if text is not None}
        error = None if len(texts) == len(row) else f"the {next(name for name in names if name not in texts)} is null"
    except UnicodeDecodeError:
        error = "the text is not UTF-8; read its file with the `encoding` option"
    return texts if error is None else {**dict.fromkeys(names, ""), "error": error}


@lru_cache(maxsize=1)
def _labeller(settings: bytes) -> Labeller:
    """The worker's one model, with as many threads as a task has cores."""
    from pyspark import SparkFiles, TaskContext

    task = TaskContext.get()
    options = {"threads": task.cpus() if task else 1, **pickle.loads(settings)}
    for name in ("model", "encoder"):
        if options.get(name) and not os.path.exists(options[name]):
            shipped = SparkFiles.get(os.fspath(options[name]))
            if os.path.exists(shipped) or options[name] not in ("base", "small"):
                options[name] = shipped
    return Labeller(**options)
