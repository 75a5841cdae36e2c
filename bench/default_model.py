"""The figures of the default settings."""

from runs import Runs, both, lead, table

# The only roles that DuConv marks.
DUCONV = "--roles ARG0,ARG1,ARG2,ARG3,ARG4,ARG5,ARGM-TMP,ARGM-LOC,ARGM-PRP"


def print_tables(runs: Runs) -> None:
    pud = runs.corpora / "pud/dev.jsonl"
    separate = runs.given(pud, "--inference separate")
    rows = []
    for mode in ("separate", "joint-hard", "joint"):
        output = runs.given(pud, f"--inference {mode}")
        scores = runs.score(pud, output, against=separate)
        gain = "" if output == separate else lead(scores["bootstrap"]["mean"])
        paired = runs.score(pud, output, "--paired")["mean"]["f1"]
        rows.append([f"`{mode}`", *both(scores), gain, paired, scores["pairs"]["f1"], scores["links"]["f1"]])
    header = "Inference; Chinese; English; Mean; Lead of the mean; Mean, paired only; Predicate pairs; Argument links"
    table("PUD, tokens and predicates given", header, rows)

    rows = []
    for name, gold in [("Simplified", pud), ("Traditional", runs.corpora / "pud/dev.traditional.jsonl")]:
        scores = runs.score(gold, runs.output("label", [runs.raw(gold)]), "--end-to-end")
        for lang, side in [("Chinese", scores["source"]), ("English", scores["target"])]:
            rows.append([f"{name}: {lang}", side["f1"], side["tokens"]["f1"], side["predicates"]["f1"]])
    table("PUD from raw text", "Text; Roles; Tokens; Predicates", rows[:3])

    rows = []
    for name, flags in [("en-ewt", ""), ("zh-gsd", ""), ("zh-duconv", DUCONV)]:
        gold = runs.corpora / name / "dev.jsonl"
        scores = runs.score(gold, runs.given(gold), flags)
        rows.append([f"`{name}`", scores["precision"], scores["recall"], scores["f1"]])
    table("One language, tokens and predicates given", "Corpus; Precision; Recall; F1", rows)

    links = runs.output("align", [pud], suffix="txt")
    scores = runs.score(runs.corpora / "pud/dev.content-word-links.txt", links, "--partial-gold")
    table("Word links", "Precision; Recall; F1", [[scores["precision"], scores["recall"], scores["f1"]]])
