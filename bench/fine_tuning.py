"""What fine-tuning on 200 Chinese sentences with a renamed role gains on others like them, and costs in English."""

import json
import subprocess
import time
from dataclasses import replace

from runs import Json, Runs, read, table

SENTENCES = 200


def renamed(record: Json) -> Json:
    side: Json = json.loads(json.dumps(record["source"]).replace('"ARGM-ADV"', '"Adverbial"'))
    return {"source": side}


def print_tables(runs: Runs) -> None:
    # Dev sentences, since the model has trained on the others. It is scored on those that it is not tuned on.
    records = list(map(renamed, read(runs.corpora / "zh-gsd/dev.jsonl")))
    corrected, chinese = (
        runs.write("corrected.jsonl", records[:SENTENCES]),
        runs.write("rest.jsonl", records[SENTENCES:]),
    )
    english = runs.write("english.jsonl", read(runs.corpora / "en-masc/dev.jsonl"))
    tuned = replace(runs, model=runs.folder / "fine-tuned")
    start = time.perf_counter()
    subprocess.run(
        [runs.birole, "train", corrected, "--model", runs.model or "base", "-o", f"{tuned.model}"], check=True
    )
    seconds = round(time.perf_counter() - start)
    rows = [
        [name, *(it.score(gold, it.given(gold))["f1"] for gold in (chinese, english)), taken]
        for name, it, taken in [("Before", runs, ""), ("After", tuned, seconds)]
    ]
    table("Fine-tuning", "Model; Chinese, with the new role; English (`en-masc`); Seconds", rows)
