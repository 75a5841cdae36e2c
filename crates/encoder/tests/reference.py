"""Writes reference.json: the figures from `transformers` that the encoder's test compares with.

Run it with `torch` and `transformers` installed; the test itself needs neither.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

MODEL = "FacebookAI/xlm-roberta-base"
SENTENCES = ["The court rejected the unenforceable appeal .", "法院 驳回 了 上诉 。"]
LAYERS = [1, 5, 8]
STRIDE = 96  # Every 96th value of each subword's vector is kept.

tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModel.from_pretrained(MODEL).eval()
cases = []
for sentence in SENTENCES:
    words = sentence.split()
    pieces = [(i, piece) for i, word in enumerate(words) for piece in tokenizer.tokenize(word) if piece != "▁"]
    ids = tokenizer.convert_tokens_to_ids(["<s>", *(piece for _, piece in pieces), "</s>"])
    with torch.no_grad():
        states = model(torch.tensor([ids]), output_hidden_states=True).hidden_states
    values = [[round(value, 5) for value in states[layer][0, 1:-1, ::STRIDE].flatten().tolist()] for layer in LAYERS]
    cases.append({"words": words, "word_of": [i for i, _ in pieces], "values": values})
reference = {"layers": LAYERS, "stride": STRIDE, "cases": cases}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, ensure_ascii=False) + "\n", encoding="utf-8")
