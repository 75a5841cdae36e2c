"""Sentence alignment beside Gale and Church's (1993), and its time and memory beside labelling's.

Usage: bench/documents.py FOLDER [FLAG...]

FOLDER has chapters as NAME.zh and NAME.en, a sentence a line, and NAME.groups.json with each group's lines from 0.
The flags go to `birole convert` and `birole label`.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from itertools import accumulate
from pathlib import Path

BIROLE = Path(__file__).parents[1] / "target/release/birole"
Group = tuple[tuple[int, ...], ...]
# The paper's probability of each kind of group, and the variance of a translation's length for each character.
PRIORS = {(1, 1): 0.89, (1, 0): 0.0099, (0, 1): 0.0099, (2, 1): 0.089, (1, 2): 0.089, (2, 2): 0.011}
VARIANCE = 6.8


def gale_church(source: list[str], target: list[str]) -> list[Group]:
    """The source's lengths are scaled by the ratio of the two texts', as the paper does for unlike languages."""
    ratio = sum(map(len, target)) / sum(map(len, source))
    xs, ys = [0, *accumulate(len(it) * ratio for it in source)], [0, *accumulate(map(len, target))]
    best = {(0, 0): (0.0, (0, 0))}
    for i in range(len(xs)):
        for j in range(1 if i == 0 else 0, len(ys)):
            costs = []
            for (p, q), prior in PRIORS.items():
                if p <= i and q <= j:
                    x, y = xs[i] - xs[i - p], ys[j] - ys[j - q]
                    chance = math.erfc(abs(x - y) / math.sqrt(VARIANCE * (x + y) + 1e-9))
                    costs.append((best[i - p, j - q][0] - math.log(prior * chance + 1e-300), (p, q)))
            best[i, j] = min(costs)
    groups: list[Group] = []
    i, j = len(source), len(target)
    while i or j:
        p, q = best[i, j][1]
        groups.append((tuple(range(i - p, i)), tuple(range(j - q, j))))
        i, j = i - p, j - q
    return groups


def timed(*args: str | Path) -> str:
    """Runs the command, and gives its seconds and its peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen([BIROLE, *args])
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"birole {args[0]} failed")
    return f"{time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def run(texts: list[list[str]], flags: list[str], labels: bool = False) -> tuple[list[Group], str]:
    """The groups that the command finds, and what that costs. If it `labels` their records, what that costs too."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("a.zh", "a.en", "a.jsonl")]
        for path, lines in zip(paths, texts, strict=False):
            path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        cost = "aligning " + timed("convert", *paths[:2], "--documents", "--sentence-lines", "-o", paths[2], *flags)
        if labels:
            cost += "; labelling " + timed("label", paths[2], "-o", Path(folder, "labelled.jsonl"), *flags)
        starts = [[0, *accumulate(len(line) + 1 for line in lines)] for lines in texts]
        groups: list[Group] = []
        for record in map(json.loads, paths[2].open(encoding="utf-8")):
            spans = (record[side]["origin"]["chars"] for side in ("source", "target"))
            groups.append(
                tuple(
                    tuple(range(*(bisect_left(at, end) for end in span)))
                    for at, span in zip(starts, spans, strict=True)
                )
            )
    return groups, cost


def f1(gold: list[list[Group]], found: list[list[Group]]) -> str:
    """Strict: a group is right only with just the gold's sentences on both sides."""
    right = sum(len(set(one) & set(other)) for one, other in zip(gold, found, strict=True))
    precision, recall = (100 * right / sum(map(len, groups)) for groups in (found, gold))
    return f"P {precision:.1f}  R {recall:.1f}  F1 {2 * precision * recall / (precision + recall):.1f}"


def skipped(texts: list[list[str]], gold: list[Group], flags: list[str]) -> tuple[int, int, int]:
    """Takes out the English of one in ten one-to-one groups. Gives how many are found, reported, and taken out."""
    draw = random.Random(1)
    cut = {group[1][0]: group[0][0] for group in gold if all(len(side) == 1 for side in group) and draw.random() < 0.1}
    groups = run([texts[0], [line for at, line in enumerate(texts[1]) if at not in cut]], flags)[0]
    lone = {group[0][0] for group in groups if not group[1]} - {at for group in gold if not group[1] for at in group[0]}
    return len(lone & set(cut.values())), len(lone), len(cut)


def main(folder: Path, flags: list[str]) -> None:
    names = sorted(folder.glob("*.zh"))
    chapters = [
        [[line.strip() for line in name.with_suffix(end).open(encoding="utf-8")] for end in (".zh", ".en")]
        for name in names
    ]
    gold: list[list[Group]] = [
        [tuple(map(tuple, it)) for it in json.loads(name.with_suffix(".groups.json").read_text())] for name in names
    ]
    print("birole          ", f1(gold, [run(texts, flags)[0] for texts in chapters]))
    print("Gale and Church ", f1(gold, [gale_church(*texts) for texts in chapters]))
    found, reported, cut = map(sum, zip(*(skipped(*it, flags) for it in zip(chapters, gold, strict=True)), strict=True))
    print(
        f"Of {cut} sentences whose translation was taken out, {found} get an empty side, and {reported - found} others do"
    )
    book = [[line for texts in chapters for line in texts[side]] for side in (0, 1)]
    for copies in (1, 1, 1, 4):
        _, cost = run([lines * copies for lines in book], flags, labels=copies == 1)
        print(f"{copies * sum(map(len, book))} sentences: {cost}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
