"""Times birole and its peers in turns, on the same cores and pairs. `bench/speed` installs the peers and runs this."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from runs import Json, read, sides, table

WHOLE, ONE_THREAD, ENCODER = "birole, whole job", "birole, whole job on one thread", "birole, encoder alone"
PYTORCH, ONNX, TODAY = (
    "PyTorch f32, encoder alone",
    "ONNX Runtime int8, encoder alone",
    "A pass a predicate, and SimAlign",
)
DECODER, LP_SOLVE, COLD = "birole, joint decoder", "lp_solve, the same programs", "birole, one pair from a cold process"
SOLVING, PIPE = "lp_solve, without starting and parsing", "birole, whole job by Python's pipe"
SMALL, SMALL_COLD = "birole small, whole job", "birole small, one pair from a cold process"
SMALL_ONNX = "ONNX Runtime int8, small's encoder alone"
# The runs of each part, beside the whole job.
PARTS = {
    "small": [SMALL, SMALL_ONNX, COLD, SMALL_COLD],
    "encoders": [PYTORCH, ENCODER, ONNX],
    "others": [PIPE, ONE_THREAD, TODAY, DECODER, LP_SOLVE],
}
RATIOS = [
    (SMALL, WHOLE),
    (SMALL, SMALL_ONNX),
    (SMALL_COLD, COLD),
    (WHOLE, PYTORCH),
    (WHOLE, ONNX),
    (ENCODER, ONNX),
    (WHOLE, TODAY),
    (DECODER, LP_SOLVE),
    (DECODER, SOLVING),
    (WHOLE, ONE_THREAD),
    (PIPE, WHOLE),
]


def measure(*command: object) -> Json:
    """The seconds and peak megabytes of a process, or what it prints of them as JSON."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=out, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        result = {"seconds": time.perf_counter() - start, "megabytes": usage.ru_maxrss / 1024}
        out.seek(0)
        log.seek(0)
        if status != 0:
            sys.exit(f"{command} failed:\n{log.read().decode()}")
        return result | dict(json.loads((out.read().splitlines() or [b"{}"])[-1]))


def found(pattern: str, text: str) -> float:
    match = re.search(pattern, text)
    return float(match[1]) if match else sys.exit(f"no {pattern!r} in:\n{text}")


def decode(label: list[object], programs: Path) -> Json:
    """Has birole write its programs, and sums up the times that it gives for them."""
    for old in programs.glob("*.lp"):
        old.unlink()
    measure(*label, "-o", os.devnull, "--dump-lp", programs)
    times = [found(r"seconds: (\S+)", path.read_text()) for path in programs.glob("*.lp")]
    return {"seconds": sum(times), "programs": len(times), "slowest": max(times)}


def lp_solve(programs: Path) -> Json:
    """lp_solve's own count of its CPU time: in all, and for solving alone. Each optimum must be ours."""
    seconds = solving = 0.0
    for path in programs.glob("*.lp"):
        if "bin " not in (program := path.read_text()):
            continue
        run = subprocess.run(["lp_solve", "-S1", "-time", path], capture_output=True, text=True, check=True)
        if abs(found(r"objective function: (\S+)", run.stdout) - found(r"objective: (\S+),", program)) > 1e-5:
            sys.exit(f"lp_solve has another optimum for:\n{program}\n{run.stdout}")
        seconds += found(r"solving: \S+ \((\S+)s", run.stderr)
        solving += found(r"solving: (\S+)s", run.stderr)
    return {"seconds": seconds, "solving": solving}


def report(results: dict[str, list[Json]]) -> None:
    if LP_SOLVE in results:
        results[SOLVING] = [{"seconds": run["solving"]} for run in results[LP_SOLVE]]
    seconds = {name: [run["seconds"] for run in runs] for name, runs in results.items()}
    median = {name: statistics.median(times) for name, times in seconds.items()}
    peak = {name: max(run.get("megabytes", 0) for run in runs) for name, runs in results.items()}
    rows = (
        [name, f"{median[name]:.4g}", f"{min(times):.4g} to {max(times):.4g}", round(peak[name]) or ""]
        for name, times in seconds.items()
    )
    table("Times", "Run; Median seconds; Spread; Peak MB", rows)
    timed = [(ours, theirs) for ours, theirs in RATIOS if ours in median and theirs in median]
    ratios = ([ours, theirs, f"{median[theirs] / median[ours]:.2f}x"] for ours, theirs in timed)
    table("Ratios of the medians", "Ours; Against; Speed", ratios)
    if DECODER in results:
        slowest = max(run["slowest"] for run in results[DECODER])
        print(f"\nAll {results[DECODER][0]['programs']} optima agree, and the slowest took {slowest * 1000:.2f} ms.")
    batches = {name: [run["batch"] for run in runs] for name, runs in results.items() if "batch" in runs[0]}
    print("Subwords in the peers' batches:", batches)
    if top := max((run["peak"] or 0 for run in results.get(ENCODER, [])), default=0):
        rate = results[ENCODER][0]["products"] / median[ENCODER]
        print(
            f"The encoder does {rate / 1e9:.0f} billion products a second, {rate / top:.0%} of the peak, {top / 1e9:.0f}."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with bitext/ntrex.zh and bitext/ntrex.en")
    parser.add_argument("--build", type=Path, default=Path("target/release"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--pairs", type=int, help="time only the first so many pairs")
    args = parser.parse_args()
    wanted = [WHOLE, *(title for part in args.only or PARTS for title in PARTS[part])]

    with tempfile.TemporaryDirectory() as name:
        folder, birole = Path(name), args.build / "birole"
        labelled, words, pair = folder / "labelled.jsonl", folder / "words.json", folder / "pair.txt"
        bitext = folder / "ntrex.zh", folder / "ntrex.en"
        for path in bitext:
            path.write_bytes(
                b"".join((args.corpora / "bitext" / path.name).read_bytes().splitlines(True)[: args.pairs])
            )
        label = [birole, "label", *bitext]
        peer = [sys.executable, Path(__file__).with_name("peers.py")]
        measure(*label, "-o", labelled, *(["--model", "small"] if args.only == ["small"] else []))
        tokens = [[it["text"] for it in side["tokens"]] for record in read(labelled) for side in sides(record).values()]
        words.write_text(json.dumps(tokens))
        pair.write_text("法院驳回了上诉。 ||| The court rejected the appeal.", encoding="utf-8")
        for size in [size for size, title in [("base", ONNX), ("small", SMALL_ONNX)] if title in wanted]:
            cosine = measure(*peer, "export", folder, size)["cosine"]
            print(f"ONNX Runtime's cosine with PyTorch, for {size}: {cosine}", file=sys.stderr)

        runs: dict[str, Callable[[], Json]] = {
            WHOLE: lambda: measure(*label, "-o", labelled),
            PIPE: lambda: measure(sys.executable, Path(__file__).with_name("pipe.py"), *bitext),
            PYTORCH: lambda: measure(*peer, "pytorch", folder, "base"),
            ENCODER: lambda: measure(args.build / "examples/speed", words),
            ONNX: lambda: measure(*peer, "onnx_runtime", folder, "base"),
            ONE_THREAD: lambda: measure(*label, "-o", labelled, "--threads", 1),
            TODAY: lambda: measure(*peer, "todays_way", folder, "base"),
            DECODER: lambda: decode(label, folder / "programs"),
            LP_SOLVE: lambda: lp_solve(folder / "programs"),
            COLD: lambda: measure(birole, "label", pair, "-o", os.devnull),
            SMALL: lambda: measure(*label, "-o", folder / "small.jsonl", "--model", "small"),
            SMALL_ONNX: lambda: measure(*peer, "onnx_runtime", folder, "small"),
            SMALL_COLD: lambda: measure(birole, "label", pair, "-o", os.devnull, "--model", "small"),
        }
        results: dict[str, list[Json]] = defaultdict(list)
        for nth in range(args.rounds):
            for title in wanted:
                results[title].append(runs[title]())
                print(f"Round {nth + 1}, {title}: {results[title][-1]}", file=sys.stderr)
    report(results)


if __name__ == "__main__":
    main()
