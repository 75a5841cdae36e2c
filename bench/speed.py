"""Times the whole job against PyTorch running the same encoder layers alone, in turns on the same cores.

Usage: python bench/speed.py CORPORA [--birole PATH] [--rounds N]    (needs `torch` and `transformers`)

birole's time runs from its start to its exit. PyTorch's leaves out loading and tokenising; it gets the very subwords
that birole encodes, sorted by length into batches, on all cores.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODEL = "FacebookAI/xlm-roberta-base"
LAYERS = 8
BATCH = 32


def run_birole(birole: str, corpora: Path, output: Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of one run."""
    start = time.perf_counter()
    files = [corpora / "bitext/ntrex.zh", corpora / "bitext/ntrex.en"]
    process = subprocess.Popen([birole, "label", *files, "-o", output])
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit("birole failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def print_pytorch_seconds(labelled: Path) -> None:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModel.from_pretrained(MODEL, num_hidden_layers=LAYERS, add_pooling_layer=False).eval()
    sentences = []
    for line in labelled.read_bytes().splitlines():
        for side in map(json.loads(line).get, ("source", "target")):
            pieces = [piece for token in side["tokens"] for piece in tokenizer.tokenize(token["text"]) if piece != "▁"]
            sentences.append(tokenizer.convert_tokens_to_ids(["<s>", *pieces, "</s>"]))
    sentences.sort(key=len)
    batches = [
        tokenizer.pad({"input_ids": sentences[at : at + BATCH]}, return_tensors="pt")
        for at in range(0, len(sentences), BATCH)
    ]
    start = time.perf_counter()
    with torch.inference_mode():
        for batch in batches:
            model(**batch)
    print(time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--birole", default="target/release/birole")
    parser.add_argument("--rounds", type=int, default=3)
    # PyTorch runs in a process of its own, or its memory would count towards that of each child.
    parser.add_argument("--pytorch-on", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.pytorch_on:
        print_pytorch_seconds(args.pytorch_on)
        return

    ours, theirs, peaks = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "labelled.jsonl"
        for _ in range(args.rounds):
            seconds, peak = run_birole(args.birole, args.corpora, output)
            ours.append(seconds)
            peaks.append(peak)
            peer = [sys.executable, __file__, args.corpora, "--pytorch-on", output]
            theirs.append(float(subprocess.run(peer, check=True, capture_output=True).stdout))
        pairs = len(output.read_bytes().splitlines())
    for name, times in [("birole, whole job", ours), ("PyTorch, encoder alone", theirs)]:
        median = statistics.median(times)
        print(f"{name}: {median:.1f} s ({min(times):.1f} to {max(times):.1f}), {pairs / median:.1f} pairs a second")
    print(f"birole is {statistics.median(theirs) / statistics.median(ours):.2f}x as fast, in {max(peaks):.0f} MB")


if __name__ == "__main__":
    main()
