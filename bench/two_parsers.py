"""The papers' combinations on the trees of two parsers that were trained apart, as both papers had."""

from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from papers import TREES, ZHUANG, parsed
from runs import Json, Runs, lead, read, sides, table


def by_rank(trees: list[Json]) -> list[list[Json]]:
    """English trees come as a phrase tree and a dependency tree for each rank."""
    step = 2 if any("phrases" in tree for tree in trees) else 1
    return [trees[start : start + step] for start in range(0, len(trees), step)]


def with_trees(runs: Runs, gold: Path, parsers: list[Runs], name: str) -> Path:
    """The gold's sentences with our word links, and with the parsers' best trees first."""
    records = read(parsed(runs, gold))
    for record, *others in zip(records, *(read(parsed(it, gold)) for it in parsers), strict=True):
        for which, side in sides(record).items():
            ranks = zip_longest(*(by_rank(other[which].get("trees", [])) for other in others), fillvalue=list[Json]())
            side["trees"] = list(chain.from_iterable(chain.from_iterable(ranks)))[:TREES]
    return runs.write(f"{gold.parent.name}-{name}.jsonl", records)


def print_tables(runs: Runs, second_model: Path) -> None:
    second = replace(runs, model=second_model)
    choices = {"Ours": [runs], "The second": [second], "Both": [runs, second]}

    gold = runs.corpora / "en-ewt/dev.jsonl"
    inputs = {name: with_trees(runs, gold, parsers, name) for name, parsers in choices.items()}
    singles = {name: runs.given(inputs[name], "--views maxent --trees 1") for name in ("Ours", "The second")}
    rows: list[list[object]] = [[name, runs.score(gold, it)["f1"]] for name, it in singles.items()]
    perfect = runs.given(gold.with_suffix(".gold_conll"), "--views maxent --trees 1")
    rows.append(["The treebank's own trees", runs.score(gold, perfect)["f1"]])
    rows.append(["The two parsers' agreement", runs.score(singles["Ours"], singles["The second"])["f1"]])
    table("Koomen: `maxent` on each parser's best phrase tree", "Parser; F1", rows)
    rows = []
    for name, merge in [("Ours", "koomen"), ("Both", "koomen"), ("Both", "mean")]:
        output = runs.given(inputs[name], f"--views maxent,winnow --merge {merge} --trees {TREES}")
        scores = runs.score(gold, output, against=singles["Ours"])
        rows.append([name, f"`{merge}`", scores["f1"], lead(scores["bootstrap"])])
    table("Koomen: both learners on five trees", "Parsers; Merge; F1; Lead over `maxent` on one tree", rows)

    gold = runs.corpora / "pud/dev.jsonl"
    rows = []
    for name in ("Ours", "Both"):
        trees = with_trees(runs, gold, choices[name], name)
        separate, joint = (runs.given(trees, f"{ZHUANG} --inference {mode}") for mode in ("separate", "joint"))
        scores = runs.score(gold, joint, "--paired", separate)
        before = runs.score(gold, separate, "--paired")["mean"]["f1"]
        rows.append([name, before, scores["mean"]["f1"], lead(scores["bootstrap"]["mean"])])
    table("Zhuang: five trees", "Parsers; SrcCmb, TrgCmb; Joint2; Lead", rows)
