"""The peers for mining: PyTorch and ONNX Runtime running only the encoder, on sentences already tokenized."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import onnxruntime
import torch
from transformers import AutoModel, PreTrainedModel

import fused

Sentence = list[int]
# From ids and mask, each (sentences, pieces), to hidden states.
Forward = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
# Makes a Forward whose every call uses so many threads.
Engine = Callable[[int], Forward]

BATCH_SIZES = (8, 16, 32, 64)


def load_encoder(name: str) -> PreTrainedModel:
    """Return the encoder in fp32, without its pooler."""
    model: PreTrainedModel = AutoModel.from_pretrained(name, add_pooling_layer=False, dtype=torch.float32)
    return model


def pad(sentences: Sequence[Sentence]) -> tuple[torch.Tensor, torch.Tensor]:
    """Return ids and mask, as wide as the longest sentence."""
    width = max(map(len, sentences))
    ids = torch.tensor([s + [0] * (width - len(s)) for s in sentences])
    return ids, (torch.arange(width) < torch.tensor([[len(s)] for s in sentences])).long()


def pytorch(model: torch.nn.Module) -> Engine:
    """Return an engine that runs a transformers model."""

    def engine(threads: int) -> Forward:
        def forward(ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            if torch.get_num_threads() != threads:
                torch.set_num_threads(threads)
            with torch.inference_mode():
                states: torch.Tensor = model(input_ids=ids, attention_mask=mask).last_hidden_state
            return states

        return forward

    return engine


def onnx_runtime(path: Path) -> Engine:
    """Return an engine that runs a graph from `fused`."""

    def engine(threads: int) -> Forward:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return lambda ids, mask: torch.from_numpy(
            session.run(None, {"ids": ids.int().numpy(), "mask": mask.int().numpy()})[0]
        )

    return engine


def engines(name: str, scratch: Path) -> dict[str, Engine]:
    """Return every engine by its label, the fp32 reference first."""
    model = load_encoder(name)
    fused.write_int8(model, scratch / "encoder.onnx")
    quantise: Callable[..., torch.nn.Module] = torch.ao.quantization.quantize_dynamic
    return {
        "PyTorch fp32": pytorch(model),
        "PyTorch dynamic int8": pytorch(quantise(model, {torch.nn.Linear}, dtype=torch.qint8)),
        "ONNX Runtime fused int8": onnx_runtime(scratch / "encoder.onnx"),
    }


def similarity(engine: Engine, reference: Engine, sentences: Sequence[Sentence]) -> float:
    """Return the mean cosine of two engines' hidden states, to show that they run the same encoder."""
    ids, mask = pad(sentences)
    return float(torch.cosine_similarity(engine(1)(ids, mask), reference(1)(ids, mask), dim=-1)[mask.bool()].mean())


@dataclass(frozen=True)
class Peer:
    """An engine with its settings."""

    forward: Forward
    batch_size: int
    workers: int  # batches in flight

    def seconds(self, sentences: Sequence[Sentence]) -> float:
        """Time one pass over the sentences, batched by length. Sorting and padding are not timed."""
        ordered = sorted(sentences, key=len, reverse=True)
        batches = [pad(ordered[i : i + self.batch_size]) for i in range(0, len(ordered), self.batch_size)]
        with ThreadPoolExecutor(self.workers) as pool:
            start = time.perf_counter()
            list(pool.map(lambda batch: self.forward(*batch).shape, batches))
            return time.perf_counter() - start


def tune(engine: Engine, sentences: Sequence[Sentence], cores: int) -> Peer:
    """Return the fastest batch size, with the cores either sharing each batch or taking one each."""
    # Runs of neighbours in length need as little padding as the whole set does.
    ordered, run, runs = sorted(sentences, key=len), max(BATCH_SIZES), 2 * cores
    sample = ordered
    if len(ordered) > run * runs:
        starts = [(len(ordered) - run) * (2 * i + 1) // (2 * runs) for i in range(runs)]
        sample = [sentence for start in starts for sentence in ordered[start : start + run]]
    peers = []
    for workers in sorted({1, cores}):
        forward = engine(cores // workers)
        forward(*pad(sample[:run]))  # the first call sets up kernels and buffers
        peers += [Peer(forward, size, workers) for size in BATCH_SIZES]
    return min(peers, key=lambda peer: peer.seconds(sample))
