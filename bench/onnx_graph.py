"""The encoder as an int8 ONNX graph with all of ONNX Runtime's fused steps, which its optimiser finds only in some exports."""

from pathlib import Path
from typing import Any

from onnx import TensorProto, helper, numpy_helper, save
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, cat


def write(model: Any, path: Path) -> None:
    """Takes an XLM-R or a BERT of `transformers`. The graph has its inputs, and gives the last layer."""
    nodes: list[Any] = []
    weights: list[Any] = []

    def step(kind: str, *inputs: str | Tensor, outputs: int = 1, **attributes: object) -> str:
        name = f"step{len(nodes)}"
        names = [given if isinstance(given, str) else f"{name}.{at}" for at, given in enumerate(inputs)]
        for given, its_name in zip(inputs, names, strict=True):
            if not isinstance(given, str):
                weights.append(numpy_helper.from_array(given.detach().contiguous().numpy(), its_name))
        domain = "" if kind in ("MatMul", "Cast") else "com.microsoft"
        results = [name, f"{name}.mask"][:outputs]
        nodes.append(helper.make_node(kind, names, results, name, domain=domain, **attributes))
        return name

    def added(block: Any, inner: str, skip: str) -> str:
        product, norm = step("MatMul", inner, block.dense.weight.T), block.LayerNorm
        return step("SkipLayerNormalization", product, skip, norm.weight, norm.bias, block.dense.bias, epsilon=norm.eps)

    ids, mask = (step("Cast", name, to=TensorProto.INT32) for name in ("input_ids", "attention_mask"))
    tables, norm = model.embeddings, model.embeddings.LayerNorm
    # RoBERTa numbers its positions from 2.
    first = 0 if model.config.model_type == "bert" else 2
    positions = tables.position_embeddings.weight[first:] + tables.token_type_embeddings.weight[0]
    embedding = (ids, "", tables.word_embeddings.weight, positions, "", norm.weight, norm.bias, mask)
    states = step("EmbedLayerNormalization", *embedding, outputs=2, epsilon=norm.eps)
    lengths = f"{states}.mask"
    for layer in model.encoder.layer:
        parts = [getattr(layer.attention.self, part) for part in ("query", "key", "value")]
        matrix, bias = cat([part.weight for part in parts]).T, cat([part.bias for part in parts])
        attention = step("Attention", states, matrix, bias, lengths, num_heads=model.config.num_attention_heads)
        states = added(layer.attention.output, attention, states)
        expand = layer.intermediate.dense
        states = added(layer.output, step("BiasGelu", step("MatMul", states, expand.weight.T), expand.bias), states)

    inputs = [
        helper.make_tensor_value_info(it, TensorProto.INT64, ["n", "m"]) for it in ("input_ids", "attention_mask")
    ]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, ["n", "m", model.config.hidden_size])
    sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "encoder", inputs, [output], weights)
    save(helper.make_model(graph, opset_imports=sets, ir_version=8), path)
    floats = {"DefaultTensorType": TensorProto.FLOAT}
    quantize_dynamic(path, path, ["MatMul", "Attention"], True, weight_type=QuantType.QInt8, extra_options=floats)
