"""The peer for the whole task: the pipeline of Mayer et al. (2020) in PyTorch.

A BERT-base tagger reads each sentence, and a BERT-base classifier then reads every ordered pair of components.
The layers above the encoder are untrained, which changes no timing.
"""

import time
from collections.abc import Sequence
from itertools import permutations

import torch
from transformers import AutoModel, AutoTokenizer

from inference import pad

ENCODER = "google-bert/bert-base-uncased"
BATCH_SIZE = 16


class Pipeline:
    """Both stages, with their input already tokenized, sorted by length and padded."""

    def __init__(self, sentences: Sequence[str], components: Sequence[Sequence[str]], cores: int) -> None:
        """Take all the sentences, and the components of each abstract."""
        tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.cores, self.encoder = cores, AutoModel.from_pretrained(ENCODER, dtype=torch.float32).eval()
        width = self.encoder.config.hidden_size
        self.gru = torch.nn.GRU(width, width, batch_first=True, bidirectional=True)
        self.tags, self.links = torch.nn.Linear(2 * width, 5), torch.nn.Linear(width, 3)

        def batches(inputs: Sequence[Sequence[str]]) -> list[tuple[torch.Tensor, torch.Tensor]]:
            ids = sorted((tokenizer(*texts, truncation=True, max_length=256)["input_ids"] for texts in inputs), key=len)
            return [pad(ids[i : i + BATCH_SIZE]) for i in range(0, len(ids), BATCH_SIZE)]

        pairs = [pair for abstract in components for pair in permutations(abstract, 2)]
        self.sentences, self.pairs, self.pair_count = batches([[s] for s in sentences]), batches(pairs), len(pairs)

    def seconds(self) -> float:
        """Time one pass. The CRF's decoding is left out."""
        torch.set_num_threads(self.cores)
        start = time.perf_counter()
        with torch.inference_mode():
            for ids, mask in self.sentences:
                self.tags(self.gru(self.encoder(ids, attention_mask=mask).last_hidden_state)[0])
            for ids, mask in self.pairs:
                self.links(self.encoder(ids, attention_mask=mask).pooler_output)
        return time.perf_counter() - start
