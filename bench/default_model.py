"""The figures of the default settings."""

from everyday import from_raw_text
from runs import Json, Runs, both, lead, table

# The only roles that DuConv marks.
DUCONV = "--roles ARG0,ARG1,ARG2,ARG3,ARG4,ARG5,ARGM-TMP,ARGM-LOC,ARGM-PRP"
# Each is joint inference with one thing changed.
VARIANTS = ["--link-model paper", "--views span,projection", "--precision f32"]


def print_inference(runs: Runs) -> None:
    pud = runs.corpora / "pud/dev.jsonl"
    separate = runs.given(pud, "--inference separate")
    rows = []
    for flags in ["--inference separate", "--inference joint-hard", "--inference joint", *VARIANTS]:
        output = runs.given(pud, flags)
        scores, paired = runs.score(pud, output), runs.score(pud, output, "--paired=gold", separate)
        gain = "" if output == separate else lead(paired["bootstrap"]["mean"])
        rows.append([f"`{flags}`", *both(scores)[:2], paired["mean"]["f1"], gain, scores["links"]["f1"]])
    header = "Flags; Chinese; English; Paired predicates, mean; Its lead over `separate`; Argument links"
    table("PUD, tokens and predicates given", header, rows)
    table("Predicate pairs", "F1", [[runs.score(pud, separate)["pairs"]["f1"]]])


def print_raw_text(runs: Runs) -> None:
    sides = []
    for name, file in [("simplified", "dev.jsonl"), ("traditional", "dev.traditional.jsonl")]:
        gold = runs.corpora / "pud" / file
        output = runs.write(f"labelled-{file}", from_raw_text(runs, gold, "--candidates"))
        scores = runs.score(gold, output, "--end-to-end --errors")
        sides += [("English", scores["target"]), (f"Chinese, {name}", scores["source"])]
    del sides[2]
    rows = [
        [name, side["f1"], side["tokens"]["f1"], side["predicates"]["f1"], miscalibration(side)] for name, side in sides
    ]
    table("PUD from raw text", "Text; Roles; Tokens; Predicates; Calibration error", rows)

    errors = [(name, side["errors"]) for name, side in sides[:2]]
    rows = [[name, *(kind["f1_lost"] for kind in it["kinds"].values()), it["oracle_f1"]] for name, it in errors]
    kinds = "; ".join(kind.replace("_", " ").capitalize() for kind in errors[0][1]["kinds"])
    table("F1 lost from raw text", f"Text; {kinds}; Best that the candidates allow", rows)


def print_corpora(runs: Runs) -> None:
    rows = []
    for name, flags in [("en-ewt", ""), ("en-masc", ""), ("zh-gsd", ""), ("zh-duconv", DUCONV)]:
        gold = runs.corpora / name / "dev.jsonl"
        scores = runs.score(gold, runs.given(gold), f"{flags} --errors")
        rows.append(
            [f"`{name}`", scores["precision"], scores["recall"], scores["f1"], miscalibration(scores["source"])]
        )
    table("One language, tokens and predicates given", "Corpus; Precision; Recall; F1; Calibration error", rows)


def print_least_scores(runs: Runs) -> None:
    pud = runs.corpora / "pud/dev.jsonl"
    rows = []
    for flags in ["--inference joint", "--min-score 0.7", "--min-score 0.9"]:
        scores = runs.score(pud, runs.given(pud, flags), "--errors")
        errors = (miscalibration(scores[side]) for side in ("source", "target"))
        rows.append([f"`{flags}`", scores["precision"], scores["recall"], *errors])
    table("Least scores", "Flags; Precision; Recall; Calibration error, Chinese; English", rows)


def print_word_links(runs: Runs) -> None:
    links = runs.output("align", [runs.corpora / "pud/dev.jsonl"], suffix="txt")
    scores = runs.score(runs.corpora / "pud/dev.content-word-links.txt", links, "--partial-gold")
    table("Word links", "Precision; Recall; F1", [[scores["precision"], scores["recall"], scores["f1"]]])


def miscalibration(side: Json) -> str:
    return f"{side['errors']['calibration_error']:.3f}"


def print_tables(runs: Runs) -> None:
    for print_some in (print_inference, print_raw_text, print_corpora, print_least_scores, print_word_links):
        print_some(runs)
