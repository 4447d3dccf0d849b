"""The peer for training: PyTorch fine-tuning the encoder under one linear layer, two abstracts a step."""

import random
import time
from collections.abc import Sequence

import torch

from inference import Sentence, load_encoder, pad

ABSTRACTS_PER_STEP = 2
LABELS = 5
# What one more batch is taken to cost, in padded pieces. The largest never splits a step.
BATCH_COSTS = (30, 100, 300, 10**6)


def split_by_length(sentences: Sequence[Sentence], batch_cost: int) -> list[list[Sentence]]:
    """Return the batches with the least sum of padded pieces and `batch_cost` for each batch."""
    ordered = sorted(sentences, key=len)
    best: list[tuple[int, list[list[Sentence]]]] = [(0, [])]  # for each prefix: its cost and batches
    for end, longest in enumerate(ordered, 1):
        cost, start = min((best[i][0] + (end - i) * len(longest) + batch_cost, i) for i in range(end))
        best.append((cost, [*best[start][1], ordered[start:end]]))
    return best[-1][1]


class Trainer:
    """Frozen embeddings, the encoder's own dropout of 0.1, clipping and fused AdamW."""

    def __init__(self, name: str, abstracts: Sequence[list[Sentence]], cores: int) -> None:
        """Load the encoder, and find how best to batch a step's sentences."""
        self.cores = cores
        self.encoder = load_encoder(name)
        self.encoder.train()
        self.encoder.get_submodule("embeddings").requires_grad_(requires_grad=False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, LABELS)
        self.parameters = [p for p in (*self.encoder.parameters(), *self.head.parameters()) if p.requires_grad]
        self.optimiser = torch.optim.AdamW(self.parameters, lr=1e-4, fused=True)

        shuffled = random.Random(1).sample(abstracts, len(abstracts))
        self.steps = [
            [sentence for abstract in shuffled[i : i + ABSTRACTS_PER_STEP] for sentence in abstract]
            for i in range(0, len(shuffled), ABSTRACTS_PER_STEP)
        ]
        self.seconds(self.steps[:1], BATCH_COSTS[0])  # the first step allocates the optimiser's state
        self.batch_cost = min(BATCH_COSTS, key=lambda cost: self.seconds(self.steps[:4], cost))

    def seconds(self, steps: Sequence[list[Sentence]], batch_cost: int) -> float:
        """Time these steps. Batching and padding are not timed."""
        torch.set_num_threads(self.cores)
        prepared = [[pad(batch) for batch in split_by_length(step, batch_cost)] for step in steps]
        start = time.perf_counter()
        for batches in prepared:
            states = [self.encoder(ids, attention_mask=mask).last_hidden_state[mask.bool()] for ids, mask in batches]
            scores = self.head(torch.cat(states))
            # The labels are arbitrary: the work is the same whatever they are.
            loss = torch.nn.functional.cross_entropy(scores, torch.arange(len(scores)) % LABELS)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(self.parameters, 5.0, foreach=True)
            self.optimiser.step()
            self.optimiser.zero_grad()
        return time.perf_counter() - start

    def pieces(self) -> int:
        """Return the pieces in an epoch, without padding."""
        return sum(len(sentence) for step in self.steps for sentence in step)

    def rate(self) -> float:
        """Train for an epoch, and return pieces a second."""
        return self.pieces() / self.seconds(self.steps, self.batch_cost)

    def settings(self) -> str:
        """Describe the batching that was chosen."""
        batches = [batch for step in self.steps for batch in split_by_length(step, self.batch_cost)]
        padded = sum(len(batch) * len(batch[-1]) for batch in batches)
        return f"{len(batches) / len(self.steps):.1f} batches a step, {1 - self.pieces() / padded:.0%} padding"
