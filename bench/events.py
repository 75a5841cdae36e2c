"""How often the two sides of a pair agree on `negated`, and how often head words are those of a treebank.

Usage: bench/events.py PAIRS.jsonl... [--treebank LABELS.jsonl...]

The pairs are labelled, with their frames paired. A treebank's records have frames, and tokens with heads.
"""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

BIROLE = Path(__file__).parents[1] / "target/release/birole"
Json = dict[str, Any]


def read(paths: list[Path]) -> list[Json]:
    return [json.loads(line) for path in paths for line in path.open(encoding="utf-8")]


def events(records: list[Json], *flags: str) -> list[Json]:
    lines = "".join(json.dumps(record) + "\n" for record in records)
    command = [str(BIROLE), "events", "-", "--from", "jsonl", *flags]
    output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def agreement(name: str, rows: list[Json]) -> None:
    pairs = [row for row in rows if row["side"] == "source" and row["partner_predicate"] is not None]
    by_role = [
        [any(it["role"] == "ARGM-NEG" for it in row[f"{side}arguments"]) for side in ("", "partner_")] for row in pairs
    ]
    for measure, ends in [
        ("negated", [[row["negated"], row["partner_negated"]] for row in pairs]),
        ("ARGM-NEG", by_role),
    ]:
        both, either = sum(map(all, ends)), sum(map(any, ends))
        print(f"{name}, by {measure}: {both} of {either} on both sides, {100 * both / either:.1f}%")


def heads(records: list[Json]) -> None:
    gold = events(records)
    for side in (record[name] for record in records for name in ("source", "target") if name in record):
        side["tokens"] = [{"text": token["text"], "chars": token["chars"]} for token in side["tokens"]]
    right, total = Counter[str](), Counter[str]()
    for expected, row in zip(gold, events(records), strict=False):
        for name in ("agent", "patient"):
            if row[name] is not None and row[name] == expected[name]:
                total[row["lang"]] += 1
                right[row["lang"]] += row[f"{name}_head"] == expected[f"{name}_head"]
    for lang, count in total.items():
        print(f"Heads of agents and patients in {lang}: {100 * right[lang] / count:.1f}% of {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+", type=Path)
    parser.add_argument("--treebank", nargs="+", type=Path, default=[])
    args = parser.parse_args()
    labelled = [record for record in read(args.pairs) if "target" in record]
    agreement("Gold labels", events(labelled))
    raw = [{side: record[side]["text"] for side in ("source", "target")} for record in labelled]
    for model in ("base", "small"):
        agreement(f"Raw text with {model}", events(raw, "--model", model))
    if args.treebank:
        heads(read(args.treebank))
