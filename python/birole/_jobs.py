"""Combining, scoring and training."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from . import _native
from ._files import write
from ._items import Item, Names, Path, to_json, to_list
from ._record import Json, Record, from_json

Labelled = Path | Iterable[Item]
"""A file, or records."""


def _given(name: str, labelled: Labelled) -> Path | tuple[str, list[str]]:
    return labelled if isinstance(labelled, str | os.PathLike) else (name, list(map(to_json, labelled)))


def combine(
    outputs: Sequence[Labelled],
    *,
    merge: Literal["koomen", "mean", "zhuang", "zhuang-sparse"] = "koomen",
    threshold: float | None = None,
    without: Names | None = None,
    with_: Names | None = None,
    constrain_agreed: bool = False,
    model: Path | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Iterator[Record]:
    """One record for each sentence, from several systems' outputs. The keywords are the flags of `birole combine`."""
    options = {**locals(), "with": to_list(with_), "without": to_list(without)}
    if isinstance(outputs, str):
        raise TypeError("combine takes several outputs; put them in a list")
    return map(from_json, _native.combine([_given(f"output {n}", it) for n, it in enumerate(outputs, 1)], options))


def evaluate(
    gold: Labelled,
    system: Labelled,
    *,
    end_to_end: bool = False,
    side: Literal["source", "target"] | None = None,
    paired: Literal["system", "gold"] | None = None,
    roles: Names | None = None,
    merge_modifiers: bool = False,
    errors: bool = False,
    trees: bool = False,
    word_links: bool = False,
    one_based: bool = False,
    partial_gold: bool = False,
    against: Labelled | None = None,
    samples: int = 10_000,
    seed: int = 1,
    format: str | None = None,
    encoding: str | None = None,
) -> Json:
    """What `birole eval --json` prints: `precision`, `recall` and `f1` in percent, and the rest beneath.

    The keywords are that command's flags. Inputs that do not hold the same sentences raise `ValueError`.
    """
    options = {**locals(), "roles": to_list(roles) or None}
    options["against"] = None if against is None else _given("against", against)
    scores: Json = json.loads(_native.evaluate(_given("gold", gold), _given("system", system), options))
    return scores


@dataclass(frozen=True, slots=True)
class TrainingReport:
    """The F1 on the `held_out` sentences, of the model that training started from and of the new one."""

    held_out: int
    before: float
    after: float
    warning: str | None


def train(
    corpora: Path | Sequence[Path] | Iterable[Record | Json],
    output: Path,
    *,
    model: Path | None = None,
    warm_start: Path | None = None,
    distil: Path | None = None,
    student_encoder: Path | None = None,
    judge: Path | None = None,
    errors: Sequence[Path] = (),
    frames: Path | None = None,
    bitext: Sequence[Path] = (),
    raw: Sequence[Path] = (),
    epochs: int | None = None,
    encoder_epochs: int | None = None,
    starts: int | None = None,
    encoder: Path | None = None,
    precision: Literal["int8", "f32"] = "int8",
    format: str | None = None,
    encoding: str | None = None,
) -> TrainingReport:
    """Trains a model into the folder `output`, or with `model="base"` or `"small"` fine-tunes a built-in one.

    `corpora` are files, folders or labelled records, and the keywords are the flags of `birole train`. A model that is
    worse than its start, or nearly empty, gets a warning.
    """
    options = dict(locals())
    given = [corpora] if isinstance(corpora, str | os.PathLike) else list(corpora)
    paths: list[Path] = [it for it in given if isinstance(it, str | os.PathLike)]
    if records := [it for it in given if not isinstance(it, str | os.PathLike)]:
        checkpoints = PurePath(output, "checkpoints")
        os.makedirs(checkpoints, exist_ok=True)
        paths.append(checkpoints / "records.jsonl")
        write(records, paths[-1])
    report = TrainingReport(**json.loads(_native.train(paths, output, options)))
    if report.warning is not None:
        warnings.warn(report.warning, stacklevel=2)
    return report
