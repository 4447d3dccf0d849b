"""Write a Hugging Face model's hidden states in the form that argmine's rnn-tagger imports.

To import ELMo, Flair or anything else, replace `embed`: it may cut the text into any tokens.
"""

import argparse
import hashlib
import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer


def embed(model: torch.nn.Module, tokenizer: Any, text: str) -> tuple[torch.Tensor, torch.Tensor]:  # noqa: ANN401
    """Return a vector for each token, and its start and end in code points."""
    windows = tokenizer(
        text, truncation=True, max_length=128, return_overflowing_tokens=True, return_offsets_mapping=True
    )
    with torch.inference_mode():
        states = [model(input_ids=torch.tensor([ids])).last_hidden_state[0] for ids in windows["input_ids"]]
    return torch.cat(states), torch.tensor([span for window in windows["offset_mapping"] for span in window])


def main() -> None:
    """Embed every text."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help='JSON Lines with a "text" field, as argmine eval --write-texts gives')
    parser.add_argument("output", type=Path, help="the .safetensors file to write")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    options = parser.parse_args()
    model, tokenizer = AutoModel.from_pretrained(options.model).eval(), AutoTokenizer.from_pretrained(options.model)
    tensors = {}
    with options.texts.open(encoding="utf-8") as lines:
        for text in {json.loads(line)["text"] for line in lines}:
            name = hashlib.sha256(text.encode()).hexdigest()
            vectors, spans = embed(model, tokenizer, text)
            tensors[name], tensors[name + ".spans"] = vectors.half(), spans.float()
    save_file(tensors, options.output)


if __name__ == "__main__":
    main()
