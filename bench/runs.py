"""Runs birole for the tables, and keeps each output so that no run is made twice."""

import hashlib
import json
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass
class Runs:
    birole: str
    corpora: Path
    folder: Path
    model: Path | None
    # How long each output took to make.
    seconds: dict[Path, float] = field(default_factory=dict)

    def output(self, command: str, inputs: Sequence[Path], flags: str = "", suffix: str = "jsonl") -> Path:
        """The file that the command writes."""
        arguments = [command, *map(str, inputs), *flags.split(), *(["--model", str(self.model)] if self.model else [])]
        path = self.folder / f"{hashlib.sha256(repr(arguments).encode()).hexdigest()[:16]}.{suffix}"
        if not path.exists():
            start = time.perf_counter()
            subprocess.run([self.birole, *arguments, "-o", path], check=True)
            self.seconds[path] = time.perf_counter() - start
        return path

    def given(self, gold: Path, flags: str = "") -> Path:
        """Labels with tokens and predicates given."""
        return self.output("label", [gold], f"--keep-predicates {flags}")

    def score(self, gold: Path, system: Path, flags: str = "", against: Path | None = None) -> Json:
        command = [self.birole, "eval", str(gold), str(system), "--json", *flags.split()]
        command += ["--against", str(against)] if against else []
        scores: Json = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        return scores

    def write(self, name: str, records: Iterable[Json]) -> Path:
        path = self.folder / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    def raw(self, gold: Path) -> Path:
        """The gold's text alone."""
        texts = ({name: {"text": side["text"]} for name, side in sides(record).items()} for record in read(gold))
        return self.write(f"raw-{gold.parent.name}-{gold.name}", texts)


def read(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def sides(record: Json) -> dict[str, Json]:
    return {name: record[name] for name in ("source", "target") if name in record}


def both(scores: Json) -> list[float]:
    """The F1 in Chinese, in English, and their mean."""
    return [scores[part]["f1"] for part in ("source", "target", "mean")]


def lead(bootstrap: Json) -> str:
    low, high = bootstrap["interval"]
    p = "p < 0.001" if bootstrap["p"] < 0.001 else f"p = {bootstrap['p']:.3f}"
    return f"{bootstrap['difference']:+.2f} ({low:+.2f} to {high:+.2f}), {p}"


def table(title: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, whose column names are parted by semicolons."""
    names = header.split("; ")
    print(f"\n{title}\n\n| {' | '.join(names)} |\n|{'---|' * len(names)}", flush=True)
    for row in rows:
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
