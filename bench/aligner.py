"""Link F1 and time of the statistical aligner beside eflomal (Östling and Tiedemann 2016), on the same text.

Needs `pip install eflomal`, which runs with its defaults. Each bitext starts with the development pairs of the
Chinese-English PUD. Their gold links cover content words only, so a link counts if both its words have a gold link.
eflomal samples, so its F1 is a median too. Its time leaves out the joining of its two directions.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import median

Link = tuple[int, int]

SYMMETRIES = ("intersect", "grow-diag-final-and")
NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def timed(*command: str | Path) -> tuple[str, tuple[float, float]]:
    """The command's output, with its seconds by the clock and on the processors."""
    before, start = os.times(), time.perf_counter()
    output = run(*command)
    seconds, after = time.perf_counter() - start, os.times()
    return output, (
        seconds,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )


def tokenised(records: str) -> list[str]:
    """JSON records as `source ||| target` lines."""
    lines = []
    for record in map(json.loads, filter(None, records.split("\n"))):
        sides = (record[side]["tokens"] for side in ("source", "target"))
        lines.append(" ||| ".join(" ".join("_".join(token["text"].split()) for token in side) for side in sides))
    return lines


def bitexts(corpora: Path, birole: Path) -> dict[str, list[str]]:
    dev, train = (tokenised((corpora / f"pud/{part}.jsonl").read_text("utf-8")) for part in ("dev", "train"))
    files = (corpora / "bitext/ntrex.zh", corpora / "bitext/ntrex.en")
    news = tokenised(run(birole, "align", "--aligner", "statistical", "--raw", "--format", "jsonl", *files))
    return {"pud/dev": dev, "+ pud/train": dev + train, "+ ntrex": dev + train + news}


def read_links(path: Path) -> list[set[Link]]:
    lines = path.read_text("utf-8").splitlines()
    return [{(int(i), int(j)) for i, j in (link.split("-") for link in line.split())} for line in lines]


def join(forward: set[Link], backward: set[Link], symmetry: str) -> set[Link]:
    """The two directions as one, in the same steps as the product's."""
    links = forward & backward
    if symmetry == "intersect":
        return links
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def claim(candidates: Iterable[Link], new_words: int) -> list[Link]:
        taken = []
        for i, j in candidates:
            if (i not in sources) + (j not in targets) >= new_words:
                sources.add(i)
                targets.add(j)
                taken.append((i, j))
        links.update(taken)
        return sorted(taken)

    either, frontier = forward ^ backward, sorted(links)
    while frontier:
        around = [(i + di, j + dj) for i, j in frontier for di, dj in NEIGHBOURS]
        frontier = claim((link for link in around if link in either), 1)
    claim(sorted(forward) + sorted(backward), 2)
    return links


def link_f1(lines: list[str], gold: Path, birole: Path, folder: Path) -> float:
    """The F1 of the first lines, which are those that the gold file has."""
    system = folder / "system.txt"
    system.write_text("".join(f"{line}\n" for line in lines[: len(gold.read_text("utf-8").splitlines())]), "utf-8")
    return float(json.loads(run(birole, "eval", gold, system, "--partial-gold", "--json"))["f1"])


def compare(text: Path, gold: Path, birole: Path, eflomal: str, runs: int) -> dict[tuple[str, str], list[float]]:
    """The median F1, seconds and processor seconds of each symmetry and aligner. The aligners take turns."""
    results: defaultdict[tuple[str, str], list[tuple[float, ...]]] = defaultdict(list)
    folder = text.parent
    forward, backward = folder / "forward.txt", folder / "backward.txt"
    for _ in range(runs):
        _, its_seconds = timed(eflomal, "--overwrite", "-i", text, "-f", forward, "-r", backward)
        directions = list(zip(read_links(forward), read_links(backward), strict=True))
        for symmetry in SYMMETRIES:
            output, seconds = timed(birole, "align", "--aligner", "statistical", "--symmetry", symmetry, text)
            results[symmetry, "birole"].append((link_f1(output.splitlines(), gold, birole, folder), *seconds))
            lines = [" ".join(f"{i}-{j}" for i, j in sorted(join(*pair, symmetry))) for pair in directions]
            results[symmetry, "eflomal"].append((link_f1(lines, gold, birole, folder), *its_seconds))
    return {key: [median(column) for column in zip(*rows, strict=True)] for key, rows in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds pud/ and bitext/")
    parser.add_argument("birole", type=Path, help="the birole binary")
    parser.add_argument("--runs", type=int, default=3, help="how often to run each aligner (default: 3)")
    args = parser.parse_args()
    eflomal = shutil.which("eflomal-align", path=Path(sys.executable).parent) or shutil.which("eflomal-align")
    if eflomal is None:
        parser.error("eflomal-align was not found; run `pip install eflomal`")
    birole, gold = args.birole.resolve(), args.corpora / "pud/dev.content-word-links.txt"

    print("| Bitext | Pairs | Symmetry | Aligner | Link F1 | Seconds | CPU seconds |\n|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "bitext.txt")
        for name, lines in bitexts(args.corpora, birole).items():
            text.write_text("".join(f"{line}\n" for line in lines), "utf-8")
            for (symmetry, aligner), (f1, seconds, cpu) in compare(text, gold, birole, eflomal, args.runs).items():
                print(f"| {name} | {len(lines)} | {symmetry} | {aligner} | {f1:.1f} | {seconds:.2f} | {cpu:.2f} |")


if __name__ == "__main__":
    main()
