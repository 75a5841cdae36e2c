"""The figures of `check`, each beside its baselines."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import mean

from everyday import KINDS
from runs import Json, Runs, read, table

Pair = tuple[str, str]


def checks(runs: Runs, name: str, pairs: Sequence[Pair]) -> list[Json]:
    path = runs.write(name, ({"source": source, "target": target} for source, target in pairs))
    return [record["check"] for record in read(runs.output("check", [path]))]


def is_serious(check: Json) -> bool:
    return any(finding["severity"] == "serious" for finding in check["findings"])


def print_marked_errors(runs: Runs) -> None:
    rows = []
    for name in ("mqm", "critical"):
        gold = runs.corpora / f"errors/{name}.dev.jsonl"
        for figure, values in runs.score(gold, runs.output("check", [gold])).items():
            cells = (f"{values[ranker]:.3g}" for ranker in ("check", "similarity", "length"))
            rows.append([figure, values["pairs"], *cells])
    table("Errors that people marked", "Figure; Pairs; `check`; `similarity`; Length", rows)


def print_demetr(runs: Runs) -> None:
    items = read(runs.corpora / "demetr/dev.jsonl")
    pairs = sorted({(item["source"], item[which]) for item in items for which in ("good", "bad")})
    found = zip(pairs, checks(runs, "demetr.jsonl", pairs), strict=True)
    checked = {pair: {**check, "length": -len("".join(pair))} for pair, check in found}
    rows = []
    for kind in [*sorted({item["kind"] for item in items}), "all"]:
        chosen = (item for item in items if kind in (item["kind"], "all"))
        rivals = [[checked[item["source"], item[which]] for which in ("good", "bad")] for item in chosen]
        fields = ("score", "similarity", "length")
        wins = [100.0 * mean(good[field] > bad[field] for good, bad in rivals) for field in fields]
        rows.append([kind, len(rivals), *wins, 100.0 * mean(is_serious(bad) for _, bad in rivals)])
    header = "Damage; Items; Sound one scores higher; By `similarity`; By length; Has a serious finding"
    table("DEMETR", header, rows)


def print_sound_pairs(runs: Runs) -> None:
    def texts(names: Sequence[str]) -> list[Pair]:
        records = (record for name in names for record in read(runs.corpora / name / "dev.jsonl"))
        return [(record["source"]["text"], record["target"]["text"]) for record in records if "target" in record]

    everyday, news = texts([f"everyday-{kind}" for kind in KINDS]), texts(["pud"])
    shifted = [(source, target) for (source, _), (_, target) in pairwise(news)]
    rows = []
    for nth, (name, pairs) in enumerate([("Everyday", everyday), ("`pud`", news), ("`pud`, shifted by one", shifted)]):
        found = checks(runs, f"pairs-{nth}.jsonl", pairs)
        kept = [100.0 * mean(check["score"] >= least for check in found) for least in (0.2, 0.3, 0.5)]
        rows.append([name, 100.0 * mean(not is_serious(check) for check in found), *kept])
    table("Sound and unrelated pairs", "Pairs; No serious finding; Kept at 0.2; At 0.3; At 0.5", rows)


def print_tables(runs: Runs) -> None:
    for print_some in (print_marked_errors, print_demetr, print_sound_pairs):
        print_some(runs)
