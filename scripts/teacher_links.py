"""Links the words of tokenised pairs with LaBSE (Feng et al. 2022), for `birole train` to teach its encoder.

Usage: python3 scripts/teacher_links.py PAIRS.jsonl... -o CORPORA/bitext/links.jsonl

The inputs are records with tokens: labelled corpora, or what `birole align --raw` writes as JSON Lines. The output has
each pair's tokens and word links. It needs `pip install torch transformers`, and downloads LaBSE (1.9 GB).
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/LaBSE"
# The layers whose cosines are averaged, counted from 1.
LAYERS = (7, 8)
MAX_TOKENS = 80
TEMPERATURE = 0.03
# A radius in words, and the cosine that each link so near on both sides adds: one for phrases, one for clauses.
NEIGHBOUR_BONUSES = ((1, 0.02), (5, 0.01))
THRESHOLD = 0.3
# How sure an unlinked word must be of its neighbour's partner to share it, as `up` shares 放弃 with `give`.
ATTACH_THRESHOLD = 0.8

Json = dict[str, Any]


class Encoded(NamedTuple):
    # For each subword, its unit vectors at LAYERS, side by side.
    vectors: Tensor
    # For each subword, a one-hot row that says which word it belongs to.
    words: Tensor


class Teacher:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModel.from_pretrained(MODEL, num_hidden_layers=max(LAYERS)).eval()

    def encode(self, sentences: Sequence[list[str]]) -> list[Encoded]:
        """Runs batches of sentences of like length, to waste little on padding."""
        order = sorted(range(len(sentences)), key=lambda index: len("".join(sentences[index])))
        encoded = {}
        for start in range(0, len(order), 16):
            indices = order[start : start + 16]
            words = [sentences[index] for index in indices]
            batch = self.tokenizer(words, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt")
            states = self.model(**batch, output_hidden_states=True).hidden_states
            for row, index in enumerate(indices):
                word_of = {at: word for at, word in enumerate(batch.word_ids(row)) if word is not None}
                layers = (states[layer][row, list(word_of)] for layer in LAYERS)
                # Centring removes what all the subwords share: the language and the topic. The extra 2 in the
                # divisor keeps the subwords of a very short sentence from cancelling out.
                vectors = [functional.normalize(it - it.sum(0) / (len(it) + 2)) for it in layers]
                membership = torch.eye(len(words[row]))[list(word_of.values())]
                encoded[index] = Encoded(torch.cat(vectors, 1), membership)
        return [encoded[index] for index in range(len(sentences))]


def picks(scores: Tensor, own: Encoded, other: Encoded) -> Tensor:
    """The probability that each of our words picks each of theirs, by its surest subword."""
    by_subword = (scores / TEMPERATURE).softmax(1) @ other.words
    return (own.words[:, :, None] * by_subword[:, None, :]).amax(0)


def neighbour_sums(cells: Tensor, radius: int) -> Tensor:
    rows, columns = (((at := torch.arange(size))[:, None] - at).abs().le(radius).float() for size in cells.shape)
    return rows @ cells @ columns - cells


def attached(links: Tensor, picked: Tensor) -> Tensor:
    """The links that join a row without any to the partner of the row above or below it."""
    padded = functional.pad(links, (0, 0, 1, 1))
    return (picked > ATTACH_THRESHOLD) & (padded[:-2] | padded[2:]) & ~links.any(1, keepdim=True)


def link(source: Encoded, target: Encoded) -> list[list[int]]:
    """Words that pick each other are linked (Dou and Neubig 2021), and likely links vouch for their neighbours."""
    if not (len(source.vectors) and len(target.vectors)):
        return []
    cosines = source.vectors @ target.vectors.T / len(LAYERS)
    strengths = torch.zeros(source.words.shape[1], target.words.shape[1])
    for _ in range(4):
        bonuses = torch.stack([bonus * neighbour_sums(strengths, radius) for radius, bonus in NEIGHBOUR_BONUSES])
        scores = cosines + source.words @ bonuses.sum(0) @ target.words.T
        forward, backward = picks(scores, source, target), picks(scores.T, target, source)
        strengths = (forward * backward.T).sqrt()
    links = strengths > THRESHOLD
    links |= attached(links, forward) | attached(links.T, backward).T
    return [[int(row), int(column)] for row, column in links.nonzero()]


def read_pairs(paths: Sequence[Path]) -> Iterator[Json]:
    """Yields each pair of texts once, with the tokens that it first came with."""
    seen = set()
    for path in paths:
        for record in map(json.loads, path.read_bytes().splitlines()):
            sides = {name: record[name] for name in ("source", "target") if name in record}
            texts = tuple(side["text"] for side in sides.values())
            fits = len(sides) == 2 and all(0 < len(side["tokens"]) <= MAX_TOKENS for side in sides.values())
            if fits and texts not in seen:
                seen.add(texts)
                yield {name: {key: side[key] for key in ("lang", "text", "tokens")} for name, side in sides.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    teacher, pairs = Teacher(), list(read_pairs(args.pairs))
    with torch.inference_mode(), args.output.open("w", encoding="utf-8") as output:
        for start in range(0, len(pairs), 1000):
            chunk = pairs[start : start + 1000]
            sources, targets = (
                teacher.encode([[token["text"] for token in pair[side]["tokens"]] for pair in chunk])
                for side in ("source", "target")
            )
            for pair, source, target in zip(chunk, sources, targets, strict=True):
                print(json.dumps({**pair, "word_links": link(source, target)}, ensure_ascii=False), file=output)


if __name__ == "__main__":
    main()
