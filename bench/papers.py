"""The experiments of Koomen et al. (2005) and Zhuang and Zong (2010), on our corpora."""

import json
from pathlib import Path

from runs import Runs, both, lead, read, sides, table

TREES = 5
ZHUANG = f"--views maxent --trees {TREES} --merge zhuang"
# Each row of Zhuang and Zong's ablation, with its published F1 in Chinese and English.
ABLATIONS = [
    ("Joint1 -c2 -c3", "joint-hard --no-c2 --no-c3", "78.18 / 76.32"),
    ("Joint1 -c3", "joint-hard --no-c3", "78.33 / 76.55"),
    ("Joint1 -c2", "joint-hard --no-c2", "78.62 / 76.83"),
    ("Joint1", "joint-hard", "78.89 / 77.21"),
    ("Joint2 -c2", "joint --no-c2", "79.09 / 77.13"),
    ("Joint2", "joint", "79.53 / 77.87"),
]


def parsed(runs: Runs, gold: Path) -> Path:
    """The gold's sentences with the parser's trees and the encoder's word links, which the encoder need not redo."""
    return runs.given(gold, f"--views maxent --trees {TREES} --keep-trees --inference separate")


def with_one_tree(runs: Runs, gold: Path, rank: int) -> Path:
    records = read(parsed(runs, gold))
    for side in (side for record in records for side in sides(record).values() if "trees" in side):
        side["trees"] = side["trees"][: rank + 1][-1:]
    return runs.write(f"{gold.parent.name}-tree-{rank}.jsonl", records)


def print_parsers(runs: Runs) -> None:
    ewt, pud = runs.corpora / "en-ewt", runs.corpora / "pud"
    trees = parsed(runs, ewt / "dev.jsonl")
    roles = runs.score(ewt / "dev.gold_conll", trees, "--trees")
    arcs = runs.score(ewt / "dev.conllu", trees, "--trees")
    rows: list[list[object]] = [
        ["`en-ewt`, phrases", roles["f1"], "", "", roles["pruning_recall_phrases"]],
        ["`en-ewt`, dependencies", "", arcs["uas"], arcs["las"], roles["pruning_recall_dependencies"]],
    ]
    for name, lang in [("target", "en"), ("source", "zh")]:
        gold, system = (
            runs.write(f"{kind}.{lang}.jsonl", ({"source": record[name]} for record in read(path)))
            for kind, path in [("gold", pud / "dev.jsonl"), ("parsed", parsed(runs, pud / "dev.jsonl"))]
        )
        arcs = runs.score(pud / f"dev.{lang}.conllu", system, "--trees")
        recall = runs.score(gold, system, "--trees")["pruning_recall_dependencies"]
        rows.append([f"`pud` {lang}, dependencies", "", arcs["uas"], arcs["las"], recall])
    table("Parsers", "Trees; Bracket F1; UAS; LAS; Pruning recall", rows)


def print_koomen(runs: Runs) -> None:
    gold = runs.corpora / "en-ewt/dev.jsonl"
    singles = {
        learner: [runs.given(with_one_tree(runs, gold, rank), f"--views {learner} --trees 1") for rank in range(TREES)]
        for learner in ("maxent", "winnow")
    }
    rows = [[f"`{name}`", *(runs.score(gold, output)["f1"] for output in outputs)] for name, outputs in singles.items()]
    table("Koomen: single systems", "Learner; Phrases 1; Dependencies 1; Phrases 2; Dependencies 2; Phrases 3", rows)

    best = max((outputs[0] for outputs in singles.values()), key=lambda output: runs.score(gold, output)["f1"])
    rows = []
    for flags in ["--merge koomen", "--merge koomen --without 3,4,5,6,7", "--merge mean"]:
        scores = runs.score(
            gold, runs.given(parsed(runs, gold), f"--views maxent,winnow {flags} --trees {TREES}"), against=best
        )
        rows.append([f"`{flags}`", scores["precision"], scores["recall"], scores["f1"], lead(scores["bootstrap"])])
    table(
        "Koomen: combined",
        "Both learners, five trees; Precision; Recall; F1; Lead over the better learner on one tree",
        rows,
    )


def print_zhuang(runs: Runs) -> None:
    gold = runs.corpora / "pud/dev.jsonl"
    singles = [runs.given(with_one_tree(runs, gold, rank), f"{ZHUANG} --inference separate") for rank in range(TREES)]
    combined = runs.given(gold, f"{ZHUANG} --inference separate")
    rows: list[list[object]] = []
    for rank, output in enumerate(singles):
        # Scored on the combination's pairs, so that all rows count the same predicates.
        paired = [
            {**record, "pairs": [{**pair, "links": []} for pair in other["pairs"]]}
            for record, other in zip(read(output), read(combined), strict=True)
        ]
        scores = runs.score(gold, runs.write(f"single-{rank}.jsonl", paired), "--paired")
        rows.append([f"Tree {rank + 1}", *both(scores), "", "75.69 / 73.62 (the best)" if rank == 0 else ""])
    rows.append(["SrcCmb, TrgCmb", *both(runs.score(gold, combined, "--paired")), "", "78.01 / 76.13"])
    for name, flags, published in ABLATIONS:
        scores = runs.score(gold, runs.given(gold, f"{ZHUANG} --inference {flags}"), "--paired", combined)
        rows.append([name, *both(scores), lead(scores["bootstrap"]["mean"]), published])
    table("Zhuang", "System; Chinese; English; Mean; Lead over the combination; Published", rows)

    joint = runs.given(gold, f"{ZHUANG} --inference joint")
    before, after = (runs.score(gold, output, "--paired") for output in (combined, joint))
    rows = []
    for role in ["ARG0", "ARG1", "ARG2", "ARGM-ADV", "ARGM-LOC", "ARGM-MNR", "ARGM-TMP"]:
        cells = (scores[side]["roles"][role]["f1"] for side in ("source", "target") for scores in (before, after))
        rows.append([role, *cells])
    table("Zhuang: F1 by role", "Role; SrcCmb; Joint2, Chinese; TrgCmb; Joint2, English", rows)


def print_weights(runs: Runs) -> None:
    folder = runs.model or Path(__file__).parent.parent / "crates/birole/model"
    names = [
        "source_threshold",
        "target_threshold",
        "link_threshold",
        "target_weight",
        "link_weight",
        "unlinked_penalty",
    ]
    rows = [
        [f"`{entry['inference']}`", *(f"{entry[n]:.2f}" for n in names)]
        for entry in json.loads((folder / "model.json").read_bytes())["weights"]
        if entry["merge"] == "zhuang"
    ]
    table("Zhuang: tuned weights", "Inference; Ts; Tt; Ta; λ1; λ2; λ3", rows)


def print_ensembles(runs: Runs) -> None:
    gold = runs.corpora / "pud/dev.jsonl"
    rows: list[list[object]] = []
    for views in ["span", "span,maxent,winnow", "maxent,winnow", "maxent"]:
        separate, joint = (runs.given(gold, f"--views {views} --inference {mode}") for mode in ("separate", "joint"))
        scores = runs.score(gold, joint, "--paired", separate)
        before = runs.score(gold, separate, "--paired")["mean"]["f1"]
        rate = round(len(read(gold)) / runs.seconds[joint])
        rows.append([f"`{views}`", before, scores["mean"]["f1"], lead(scores["bootstrap"]["mean"]), rate])
    table("Ensembles of views", "`--views`; `separate`; `joint`; Lead; Pairs a second", rows)

    trees = [runs.corpora / f"pud/dev.{lang}.conllu" for lang in ("zh", "en")]
    output = runs.output("label", trees, "--views maxent,winnow --aligner statistical")
    scores = runs.score(gold, output, "--end-to-end")
    row = [*both(scores)[:2], scores["pairs"]["f1"], scores["links"]["f1"]]
    table("With no download", "Chinese; English; Predicate pairs; Argument links", [row])


def print_tables(runs: Runs) -> None:
    for print_some in (print_ensembles, print_parsers, print_koomen, print_zhuang, print_weights):
        print_some(runs)
