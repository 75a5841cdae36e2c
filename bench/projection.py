"""The figures of `project`, beside its baseline."""

from pathlib import Path

from runs import Json, Runs, read, table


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
    print_projection(runs)
