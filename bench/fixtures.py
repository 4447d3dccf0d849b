"""Write the tiny tokenizers, checkpoints and random encoders that the Go tests read offline."""

import json
import unicodedata
from collections import OrderedDict
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import ByteLevelBPETokenizer

from samples import AWKWARD, ROOT, SENTENCES, tokens, write_rows, write_states

TOKENIZE = ROOT / "internal/tokenize/testdata"
TENSORFILE = ROOT / "internal/tensorfile/testdata"
ENCODER = ROOT / "internal/encoder/testdata"

# No size is a multiple of a vector register's width, so that the kernels' edges are used.
SIZES = {"hidden_size": 20, "num_attention_heads": 2, "intermediate_size": 36, "num_hidden_layers": 2}


def wordpiece_vocabulary(texts: list[str]) -> dict[str, int]:
    """Return most characters of the texts, as they are and normalised, and a few longer pieces."""
    text = "".join(texts)
    seen = set(text + text.lower() + unicodedata.normalize("NFD", text + text.lower()))
    chars = sorted(c for c in seen if c.isprintable() and c not in " z植")  # those left out give [UNK]
    longer = ["fern", "ferns", "Fern", "pure", "puree", "Purée", "the", "lower", "##ed", "##ing", "##fern", "##aaa"]
    inner = ["##" + c for c in chars if c.isalnum() or unicodedata.category(c).startswith("M")]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *chars, *inner, *longer]
    return {piece: i for i, piece in enumerate(pieces)}


def bpe_tokenizer(texts: list[str], size: int, *, prefix_space: bool = False) -> transformers.RobertaTokenizer:
    """Return a byte-level BPE learnt from the texts."""
    learner = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    learner.train_from_iterator(texts, size, min_frequency=1, special_tokens=special, show_progress=False)
    model = json.loads(learner.to_str())["model"]
    merges: list[Any] = [tuple(pair) for pair in model["merges"]]  # annotated as strings, but taken as pairs
    return transformers.RobertaTokenizer(vocab=model["vocab"], merges=merges, add_prefix_space=prefix_space)


def save_tokenizer(tokenizer: transformers.TokenizersBackend, folder: Path) -> None:
    """Write tokenizer.json, on one line."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def write_tokenizers() -> None:
    """Write a tokenizer for each setting, with its pieces for every sample."""
    texts = SENTENCES + AWKWARD
    vocab = wordpiece_vocabulary(texts)
    bert = transformers.BertTokenizer
    for name, tokenizer in {
        "uncased": bert(vocab=vocab, do_lower_case=True),
        "cased": bert(vocab=vocab, do_lower_case=False),
        "accented": bert(vocab=vocab, do_lower_case=True, strip_accents=False, tokenize_chinese_chars=False),
        "bpe": bpe_tokenizer(texts, 520),
        "bpe-prefix": bpe_tokenizer(texts, 400, prefix_space=True),
    }.items():
        save_tokenizer(tokenizer, TOKENIZE / name)
        write_rows(TOKENIZE / name / "pieces.json", [{"text": t, "tokens": tokens(tokenizer, t)} for t in texts])


def write_checkpoints() -> None:
    """Write one state dictionary in every format, with each kind of view and element."""
    base = torch.arange(24, dtype=torch.float32).reshape(4, 6) / 4 - 2
    state = OrderedDict(
        base=base,
        tied=base,
        transposed=base.T,
        rows=base[1:3],
        stepped=base[1:, ::2],
        permuted=base.reshape(2, 3, 4).permute(2, 0, 1),
        repeated=base[0].expand(2, 6),
        scalar=base[2, 3],
        empty=base[:0],
        half=base.half(),
        brain=base.bfloat16(),
        double=base.double(),
        small=(base * 4).to(torch.int8),
        position_ids=torch.arange(5).expand(1, 5),
    )
    vars(state)["_metadata"] = OrderedDict({"": {"version": 1}})
    TENSORFILE.mkdir(parents=True, exist_ok=True)
    torch.save(state, TENSORFILE / "zip.bin")
    torch.save(dict(state), TENSORFILE / "dict.bin")
    torch.save(state, TENSORFILE / "legacy.bin", _use_new_zipfile_serialization=False)
    torch.save(torch.nn.Linear(1, 1), TENSORFILE / "module.bin")
    save_file({name: t.contiguous().clone() for name, t in state.items()}, TENSORFILE / "all.safetensors")


def randomise(model: torch.nn.Module) -> None:
    """Make every weight matter: a fresh model's biases are zero and its attention nearly uniform."""
    with torch.no_grad():
        for name, weight in model.named_parameters():
            weight.normal_(1.0 if name.endswith("LayerNorm.weight") else 0.0, 0.3)
            weight.copy_(weight.half())  # so that half precision stores it exactly


def save_encoder(model: transformers.PreTrainedModel, folder: Path) -> None:
    """Write config.json, and the weights in half precision."""
    model.config.save_pretrained(folder)
    save_file({name: t.half() for name, t in model.state_dict().items()}, folder / "model.safetensors")


def write_encoders() -> None:
    """Write a BERT, the same laid out as SciBERT is, and a RoBERTa, with their hidden states."""
    texts = SENTENCES[:3]
    vocab = wordpiece_vocabulary([text.lower() for text in texts])
    del vocab["Fern"], vocab["Purée"]
    vocab = {piece: i for i, piece in enumerate(vocab)}
    wordpiece = transformers.BertTokenizer(vocab=vocab, do_lower_case=True)
    config = transformers.BertConfig.from_dict({"vocab_size": len(vocab), "max_position_embeddings": 96, **SIZES})
    bert = transformers.BertModel(config, add_pooling_layer=False)
    randomise(bert)
    save_tokenizer(wordpiece, ENCODER / "bert")
    save_encoder(bert, ENCODER / "bert")
    write_states(ENCODER / "bert.json", bert, wordpiece, texts)

    old = ENCODER / "bert-legacy"
    old.mkdir(exist_ok=True)
    kept = [*SIZES, "vocab_size", "max_position_embeddings", "type_vocab_size", "hidden_act"]
    (old / "config.json").write_text(json.dumps({key: getattr(config, key) for key in kept}, indent=2) + "\n")
    (old / "vocab.txt").write_text("".join(piece + "\n" for piece in vocab), encoding="utf-8")
    state = OrderedDict()
    for name, tensor in bert.state_dict().items():
        renamed = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta")
        # Checkpoints converted from TensorFlow hold their matrices as transposed views.
        state["bert." + renamed] = tensor.half().t().contiguous().t()
    state["cls.predictions.decoder.weight"] = state["bert.embeddings.word_embeddings.weight"]
    torch.save(state, old / "pytorch_model.bin", _use_new_zipfile_serialization=False)

    bpe = bpe_tokenizer(texts, 300)
    settings = {"vocab_size": len(bpe), "max_position_embeddings": 98, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
    roberta = transformers.RobertaModel(transformers.RobertaConfig.from_dict(settings | SIZES), add_pooling_layer=False)
    randomise(roberta)
    save_tokenizer(bpe, ENCODER / "roberta")
    save_encoder(roberta, ENCODER / "roberta")
    write_states(ENCODER / "roberta.json", roberta, bpe, texts)


if __name__ == "__main__":
    torch.manual_seed(1)
    write_tokenizers()
    write_checkpoints()
    write_encoders()
