"""The figures of the default settings on everyday text, by kind, and what joint inference changes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from runs import Json, Runs, read, sides, table

KINDS = ["tatoeba", "technical", "questions", "headlines", "written", "chat"]


def without_light_verbs_nouns(record: Json) -> Json:
    """The everyday sets mark no nouns, so the frame that a light verb's noun gets is neither right nor wrong."""
    frames = record.get("target", {}).get("frames", [])
    light = (frame for frame in frames if frame.get("roleset", "").endswith(".LV"))
    nouns = [it["tokens"] for frame in light for it in frame["arguments"] if it["role"] == "ARGM-PRR"]
    kept = [index for index, frame in enumerate(frames) if frame["predicate"]["tokens"] not in nouns]
    if len(kept) == len(frames):
        return record
    pairs = [{**pair, "target": kept.index(pair["target"])} for pair in record["pairs"] if pair["target"] in kept]
    return {**record, "target": {**record["target"], "frames": [frames[index] for index in kept]}, "pairs": pairs}


def from_raw_text(runs: Runs, gold: Path, flags: str = "") -> list[Json]:
    return [without_light_verbs_nouns(record) for record in read(runs.output("label", [runs.raw(gold)], flags))]


def print_kinds(runs: Runs) -> None:
    golds = {kind: read(runs.corpora / f"everyday-{kind}/dev.jsonl") for kind in KINDS}
    outputs = {kind: from_raw_text(runs, runs.corpora / f"everyday-{kind}/dev.jsonl") for kind in KINDS}
    rows = []
    for name, kinds in [*((f"`everyday-{kind}`", [kind]) for kind in KINDS), ("All", KINDS)]:
        gold, system = (
            runs.write(f"{role}-{'-'.join(kinds)}.jsonl", (record for kind in kinds for record in records[kind]))
            for role, records in [("gold", golds), ("system", outputs)]
        )
        scores = runs.score(gold, system, "--end-to-end")
        chinese = scores["source"]
        english, links = (scores[part]["f1"] if part in scores else "" for part in ("target", "links"))
        rows.append([name, len(read(gold)), chinese["f1"], english, chinese["tokens"]["f1"], links])
    table("Everyday text, raw", "Dev set; Records; Chinese; English; Chinese words; Argument links", rows)


def arguments(record: Json) -> Iterator[tuple[str, int, str, range]]:
    for name, side in sides(record).items():
        for frame in side["frames"]:
            for argument in frame["arguments"]:
                yield name, frame["predicate"]["tokens"][0], argument["role"], range(*argument["tokens"])


def print_joint_changes(runs: Runs) -> None:
    """An argument is replaced if the other output has one on some of its words, or with its role, in that frame."""
    pairs = [runs.corpora / f"everyday-{kind}/dev.jsonl" for kind in KINDS if kind != "chat"]
    rows = []
    for name, files in [("`pud`", [runs.corpora / "pud/dev.jsonl"]), ("Everyday pairs", pairs)]:
        counts = Counter[tuple[str, bool]]()
        for file in files:
            outputs = (runs.given(file, f"--inference {mode}") for mode in ("separate", "joint"))
            for records in zip(*map(read, [file, *outputs]), strict=True):
                gold, separate, joint = (set(arguments(record)) for record in records)
                for own, other, changes in [(joint, separate, ("added", "in")), (separate, joint, ("removed", "out"))]:
                    for argument in own - other:
                        rivals = (it for it in other - own if it[:2] == argument[:2])
                        replaced = any(it[2] == argument[2] or set(it[3]) & set(argument[3]) for it in rivals)
                        counts[changes[replaced], argument in gold] += 1
        cells = (f"{counts[kind, True]} / {counts[kind, False]}" for kind in ("added", "removed", "in", "out"))
        rows.append([name, *cells])
    table("What joint inference changes, right / wrong", "Dev set; Added; Removed; Swapped in; Swapped out", rows)


def print_tables(runs: Runs) -> None:
    print_kinds(runs)
    print_joint_changes(runs)
