"""Invented texts for the parity tests, and how an encoder's view of them is recorded."""

import json
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch

ROOT = Path(__file__).resolve().parent.parent

SENTENCES = [
    "Ferns lowered indoor CO2 by 4.2% (95% CI, 1.1 to 7.3; P < .001).",
    "However, the naïve Müller-Lyer group didn't improve with 5 µg/kg of β-blocker.",
    "No.",
    "We conclude that watering the ferns twice a week, rather than daily, keeps the air of small offices as fresh "
    "as opening a window does, although the effect was weaker in winter, the rooms were not chosen at random, and "
    "longer trials in larger buildings are needed before ferns can be recommended to every employer.",
]

# Each of these has tripped some tokenizer.
AWKWARD = [
    "",
    " ",
    "  two  spaces\tand a tab \n\nthen lines \r\n",
    "Purée pure\u0301e PURÉE İstanbul ΟΔΟΣ Straße ǅ ﬁne",
    "p≤0.05, n≠3, 37°C ± 0.5, 10–20 m², ½ a dose… “quoted” $5 a^b `c` \u037e",
    "zero\u200bwidth soft\u00adhyphen \ufeffmark nul\x00byte bell\x07 bad\ufffdbyte private\ue000use",
    "no\u00a0break thin\u2009space line\u2028break next\x85line form\x0cfeed \u3000wide",
    "蕨类植物 freshen部屋のair 고사리 папоротник سرخس फ़र्न \uf900 \U00020000",
    "ferns 🌿 and 👩\u200d🔬 and 𝛼=0.05",
    "it's they're we've I'm she'll he'd don't IT'S 'tis ''s",
    "[CLS] [SEP] [MASK] <s> </s> <mask> ##s are only text",
    "a" * 100 + " " + "a" * 101 + " " + "ferns" * 30,
    "\u0301 \u0301a a\u0301\u0323 .\u0301 " + "=" * 37,
]


def tokens(tokenizer: Any, text: str) -> list[tuple[int, int, int]]:  # noqa: ANN401
    """Return the id and byte offsets of each piece, with special tokens in the text taken as text."""
    found = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True)
    byte = list(accumulate((len(char.encode()) for char in text), initial=0))
    return [(i, byte[a], byte[b]) for i, (a, b) in zip(found["input_ids"], found["offset_mapping"], strict=True)]


def hidden_states(model: torch.nn.Module, ids: Sequence[int]) -> torch.Tensor:
    """Return the last hidden states of one sequence, (pieces, hidden)."""
    with torch.inference_mode():
        states: torch.Tensor = model.eval()(input_ids=torch.tensor([ids])).last_hidden_state[0]
    return states.float().clone()


def write_rows(path: Path, rows: Sequence[object]) -> None:
    """Write a JSON array with a row on each line."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("[\n" + ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows) + "\n]\n")


def write_states(path: Path, model: torch.nn.Module, tokenizer: Any, texts: Sequence[str], every: int = 1) -> None:  # noqa: ANN401
    """Record ids and hidden states. Of the flattened states, one in `every` is kept."""
    rows = []
    for text in texts:
        ids = tokenizer(text)["input_ids"]
        states = hidden_states(model, ids).flatten()[::every].tolist()
        rows.append({"text": text, "ids": ids, "every": every, "states": [round(v, 5) for v in states]})
    write_rows(path, rows)
