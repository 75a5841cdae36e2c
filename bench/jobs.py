"""The figures of `check` and `project`, each beside its baseline."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import mean

from runs import Json, Runs, read, table


def checks(runs: Runs, name: str, pairs: Sequence[tuple[str, str]]) -> list[Json]:
    path = runs.write(name, ({"source": source, "target": target} for source, target in pairs))
    return [record["check"] for record in read(runs.output("check", [path]))]


def is_serious(check: Json) -> bool:
    return any(finding["severity"] == "serious" for finding in check["findings"])


def print_check(runs: Runs) -> None:
    items = read(runs.corpora / "demetr/dev.jsonl")
    pairs = sorted({(item["source"], item[which]) for item in items for which in ("good", "bad")})
    checked = dict(zip(pairs, checks(runs, "demetr.jsonl", pairs), strict=True))
    rows = []
    for kind in [*sorted({item["kind"] for item in items}), "all"]:
        rivals = [
            [checked[it["source"], it[which]] for which in ("good", "bad")]
            for it in items
            if kind in (it["kind"], "all")
        ]
        wins = [100.0 * mean(good[field] > bad[field] for good, bad in rivals) for field in ("score", "similarity")]
        rows.append([kind, len(rivals), *wins, 100.0 * mean(is_serious(bad) for _, bad in rivals)])
    table("DEMETR", "Damage; Items; Sound one scores higher; By `similarity`; Has a serious finding", rows)

    sound = [(record["source"]["text"], record["target"]["text"]) for record in read(runs.corpora / "pud/dev.jsonl")]
    shifted = [(source, target) for (source, _), (_, target) in pairwise(sound)]
    rows = []
    for name, found in [
        ("Sound", checks(runs, "sound.jsonl", sound)),
        ("Shifted by one", checks(runs, "shifted.jsonl", shifted)),
    ]:
        kept = [100.0 * mean(check["score"] >= least for check in found) for least in (0.1, 0.3, 0.5)]
        rows.append([name, 100.0 * mean(map(is_serious, found)), *kept])
    table("PUD", "Pairs; Has a serious finding; Kept at 0.1; At 0.3; At 0.5", rows)


def plainly_projected(record: Json) -> Json:
    """The target, with each source span as the stretch from the first word that it is linked to, to the last."""

    def image(span: Json) -> list[int]:
        return sorted(target for source, target in record["word_links"] if source in range(*span["tokens"]))

    frames: dict[int, Json] = {}
    for frame in record["source"]["frames"]:
        linked = [(it["role"], image(it)) for it in frame["arguments"]]
        arguments = [{"role": role, "tokens": [words[0], words[-1] + 1]} for role, words in linked if words]
        for word in image(frame["predicate"])[-1:]:
            frames.setdefault(word, {"predicate": {"tokens": [word, word + 1]}, "arguments": arguments})
    return {"source": {**record["target"], "frames": list(frames.values())}}


def print_projection(runs: Runs) -> None:
    gold, rows = read(runs.corpora / "pud/dev.jsonl"), []
    for title, given, wanted in [
        ("Chinese to English", "source", "target"),
        ("English to Chinese", "target", "source"),
    ]:
        labelled = runs.write(f"{given}.jsonl", ({"source": record[given]} for record in gold))
        right = runs.write(f"right-{wanted}.jsonl", ({"source": record[wanted]} for record in gold))
        bare = runs.write(f"bare-{wanted}.jsonl", ({"source": {**record[wanted], "frames": []}} for record in gold))
        records = read(runs.output("project", [labelled, bare]))
        outputs: list[Path] = [
            runs.write("ours.jsonl", ({"source": record["target"]} for record in records)),
            runs.write("plain.jsonl", map(plainly_projected, records)),
        ]
        ours, plain = (runs.score(right, output, "--end-to-end") for output in outputs)
        rows.append([title, ours["precision"], ours["recall"], ours["f1"], plain["f1"]])
    table("Projection on PUD", "Direction; Precision; Recall; F1; Plain projection's F1", rows)


def print_tables(runs: Runs) -> None:
    print_check(runs)
    print_projection(runs)
