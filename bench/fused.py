"""A BERT encoder as ONNX Runtime's fused operators, quantised to int8.

The graph is built directly, because the optimiser fuses an exported graph only where it
recognises the exporter's pattern, and silently leaves the rest slow.
"""

from pathlib import Path

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import PreTrainedModel


class Graph:
    """Collects operators and the weights that they use."""

    def __init__(self) -> None:
        """Start empty."""
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def add(self, op: str, *inputs: str | torch.Tensor, outputs: int = 1, **attributes: float) -> list[str]:
        """Add an operator on named values and weights, and return the names of its outputs."""
        names = [self.weight(i) if isinstance(i, torch.Tensor) else i for i in inputs]
        node = f"{op}{len(self.nodes)}"
        results = [f"{node}_{i}" for i in range(outputs)]
        domain = None if op == "MatMul" else "com.microsoft"
        self.nodes.append(helper.make_node(op, names, results, node, None, domain, None, **attributes))
        return results

    def weight(self, value: torch.Tensor) -> str:
        """Store a weight and return its name."""
        self.weights.append(numpy_helper.from_array(value.contiguous().numpy(), f"weight{len(self.weights)}"))
        return str(self.weights[-1].name)


def write_int8(model: PreTrainedModel, path: Path) -> None:
    """Write a graph from int32 `ids` and `mask`, each (sentences, pieces), to the last hidden states."""
    state, config, graph = model.state_dict(), model.config, Graph()

    def norm(name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return state[f"{name}.LayerNorm.weight"], state[f"{name}.LayerNorm.bias"]

    def product(x: str, name: str) -> str:
        return graph.add("MatMul", x, state[f"{name}.dense.weight"].T)[0]

    def residual(x: str, skip: str, name: str) -> str:
        inputs = product(x, name), skip, *norm(name), state[f"{name}.dense.bias"]
        return graph.add("SkipLayerNormalization", *inputs, epsilon=config.layer_norm_eps)[0]

    positions = state["embeddings.position_embeddings.weight"] + state["embeddings.token_type_embeddings.weight"][0]
    embedding = "ids", "", state["embeddings.word_embeddings.weight"], positions, "", *norm("embeddings"), "mask"
    x, lengths = graph.add("EmbedLayerNormalization", *embedding, outputs=2, epsilon=config.layer_norm_eps)
    for layer in (f"encoder.layer.{i}" for i in range(config.num_hidden_layers)):
        weight, bias = (
            torch.cat([state[f"{layer}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")])
            for kind in ("weight", "bias")
        )
        [mixed] = graph.add("Attention", x, weight.T, bias, lengths, num_heads=config.num_attention_heads)
        x = residual(mixed, x, f"{layer}.attention.output")
        [wide] = graph.add("BiasGelu", product(x, f"{layer}.intermediate"), state[f"{layer}.intermediate.dense.bias"])
        x = residual(wide, x, f"{layer}.output")

    shape = ["sentences", "pieces"]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT32, shape) for name in ("ids", "mask")]
    output = helper.make_tensor_value_info(x, TensorProto.FLOAT, [*shape, config.hidden_size])
    fp32 = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.weights),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    quantize_dynamic(
        fp32,
        path,
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        reduce_range=True,  # 7-bit weights cannot saturate AVX2's 16-bit sums
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
