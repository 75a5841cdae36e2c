"""The peers that `speed.py` times. Each runs in a process of its own, and prints its seconds as JSON.

Usage: python bench/peers.py PEER FOLDER SIZE, where FOLDER holds birole's `labelled.jsonl`, and SIZE is `base` or `small`.

Their times leave out loading and tokenising. They get birole's layers and `base`'s very subwords, in sorted batches, on all cores.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from runs import Json, read, sides

SIZE = sys.argv[-1]
MODEL, LAYERS = {
    "base": ("FacebookAI/xlm-roberta-base", 8),
    "small": ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 6),
}[SIZE]
# The subwords in a batch that each runtime is tried with. It is timed with its fastest.
BATCH_SIZES = (256, 512, 1024, 2048)
# Every so many pairs are in the sample that is done today's way.
SAMPLING = 20
CORES = len(os.sched_getaffinity(0))

Batch = dict[str, Any]


def load() -> tuple[Any, Any]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(CORES)
    torch.set_grad_enabled(False)
    model = AutoModel.from_pretrained(MODEL, num_hidden_layers=LAYERS, add_pooling_layer=False)
    # The two encoders have the same subwords.
    return AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base"), model.eval()


def subwords(tokenizer: Any, side: Json) -> list[int]:
    pieces = [piece for token in side["tokens"] for piece in tokenizer.tokenize(token["text"]) if piece != "▁"]
    return list(tokenizer.convert_tokens_to_ids(["<s>", *pieces, "</s>"]))


def batched(sentences: list[list[int]], size: int) -> list[Batch]:
    import numpy

    groups: list[list[list[int]]] = [[]]
    for sentence in sorted(sentences, key=len):
        if groups[-1] and (len(groups[-1]) + 1) * len(sentence) > size:
            groups.append([])
        groups[-1].append(sentence)
    padded = (numpy.array([ids + [1] * (len(group[-1]) - len(ids)) for ids in group]) for group in groups)
    return [{"input_ids": ids, "attention_mask": (ids != 1).astype("int64")} for ids in padded]


def encode(run: Callable[[Batch], object], sentences: list[list[int]]) -> Json:
    def seconds(batches: list[Batch]) -> float:
        start = time.perf_counter()
        for batch in batches:
            run(batch)
        return time.perf_counter() - start

    every = len(sentences) // 200 + 1
    # Whole batches are sampled, so that the trial has no more padding than the run.
    trials = {size: batched(sentences, size) for size in BATCH_SIZES}
    seconds(trials[BATCH_SIZES[-1]][-1:])
    samples = {size: batches[every // 2 :: every] or batches for size, batches in trials.items()}
    rates = {
        size: sum(it["attention_mask"].sum() for it in sample) / seconds(sample) for size, sample in samples.items()
    }
    best = max(rates, key=lambda size: rates[size])
    return {"seconds": seconds(trials[best]), "batch": best}


def torch_runner(model: Any) -> Callable[[Batch], Any]:
    import torch

    def run(batch: Batch) -> object:
        with torch.inference_mode():
            return model(**{name: torch.from_numpy(values) for name, values in batch.items()})

    return run


def onnx_runner(folder: Path) -> Callable[[Batch], Any]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES
    session = onnxruntime.InferenceSession(folder / f"{SIZE}.onnx", options, providers=["CPUExecutionProvider"])
    return lambda batch: session.run(None, batch)[0]


def export(folder: Path, records: list[Json]) -> Json:
    """Writes the subwords and the ONNX graph, and checks that graph against PyTorch."""
    import torch

    import onnx_graph

    tokenizer, model = load()
    sentences = [subwords(tokenizer, side) for record in records for side in sides(record).values()]
    (folder / "subwords.json").write_text(json.dumps(sentences))
    onnx_graph.write(model, folder / f"{SIZE}.onnx")
    batch = batched(sentences[:1], 1)[0]
    vectors = torch_runner(model)(batch).last_hidden_state, torch.from_numpy(onnx_runner(folder)(batch))
    cosine = float(torch.cosine_similarity(*vectors, dim=-1).mean())
    return {"cosine": cosine} if cosine > 0.9 else sys.exit(f"the ONNX graph is not the encoder: cosine {cosine}")


def pytorch(folder: Path, _: list[Json]) -> Json:
    return encode(torch_runner(load()[1]), json.loads((folder / "subwords.json").read_text()))


def onnx_runtime(folder: Path, _: list[Json]) -> Json:
    return encode(onnx_runner(folder), json.loads((folder / "subwords.json").read_text()))


def todays_way(_: Path, records: list[Json]) -> Json:
    """An encoder pass for each predicate, as AllenNLP makes, and SimAlign; on a sample, scaled to all pairs."""
    from simalign import SentenceAligner

    sample, (tokenizer, model) = records[::SAMPLING], load()
    passes = [subwords(tokenizer, side) for record in sample for side in sides(record).values() for _ in side["frames"]]
    labelling = encode(torch_runner(model), passes)["seconds"]

    aligner = SentenceAligner(MODEL, matching_methods="a", layer=LAYERS)
    aligner.embed_loader.emb_model.encoder.layer = aligner.embed_loader.emb_model.encoder.layer[:LAYERS]
    pairs = [[[token["text"] for token in side["tokens"]] for side in sides(record).values()] for record in sample]
    start = time.perf_counter()
    for source, target in pairs:
        aligner.get_word_aligns(source, target)
    return {"seconds": (labelling + time.perf_counter() - start) * len(records) / len(sample)}


if __name__ == "__main__":
    peers = {peer.__name__: peer for peer in (export, pytorch, onnx_runtime, todays_way)}
    work = Path(sys.argv[2])
    print(json.dumps(peers[sys.argv[1]](work, read(work / "labelled.jsonl"))))
