"""Finds who did what to whom (PropBank semantic roles) in a sentence and its translation at once, and links the two."""

from . import spark
from ._files import read, write
from ._jobs import TrainingReport, combine, evaluate, train
from ._labeller import Labeller, align, events
from ._record import (
    Argument,
    Check,
    Excerpt,
    Finding,
    Frame,
    Link,
    Origin,
    Pair,
    Record,
    Side,
    Span,
    Token,
    render,
    to_rows,
)

__all__ = [
    "Argument",
    "Check",
    "Excerpt",
    "Finding",
    "Frame",
    "Labeller",
    "Link",
    "Origin",
    "Pair",
    "Record",
    "Side",
    "Span",
    "Token",
    "TrainingReport",
    "align",
    "combine",
    "evaluate",
    "events",
    "read",
    "render",
    "spark",
    "to_rows",
    "train",
    "write",
]
