"""Write what the tests of the papers' systems compare with: tiny word vectors, and pairs of texts."""

import io
import tempfile
from pathlib import Path

import fasttext
import numpy
import sentencepiece
import torch
from transformers import AutoModel, AutoTokenizer

from samples import ROOT, SENTENCES, write_rows

VECTORS = ROOT / "internal/vectors/testdata"
WORDS = ["ferns", "Ferns", "the", "a", "fernlike", "naïve", "β", "95", "CO2", "recommendations", "植"]


def write_fasttext() -> None:
    """Train a tiny model, and record its vectors for known and unknown words."""
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch) / "text"
        text.write_text("\n".join(SENTENCES * 20), encoding="utf-8")
        model = fasttext.train_unsupervised(
            str(text), dim=3, bucket=101, minn=1, maxn=4, epoch=1, lr=0.0, thread=11, verbose=0
        )
    draw = numpy.random.default_rng(1).standard_normal  # so little text trains nothing worth keeping
    model.set_matrices(draw(model.get_input_matrix().shape), draw(model.get_output_matrix().shape))
    model.save_model(str(VECTORS / "fasttext.bin"))
    write_rows(VECTORS / "fasttext.json", [{"word": w, "vector": model.get_word_vector(w).tolist()} for w in WORDS])


def write_bytepairs() -> None:
    """Learn pieces as BPEmb did. Each one's vector is its id, so a lookup shows how a word was cut."""
    stored = io.BytesIO()
    lines = iter(sentence.lower().translate(str.maketrans("123456789", "0" * 9)) for sentence in SENTENCES)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=lines, model_writer=stored, model_type="bpe", vocab_size=150, minloglevel=2
    )
    pieces = sentencepiece.SentencePieceProcessor(model_proto=stored.getvalue())
    rows = "".join(f"{pieces.id_to_piece(i)} {i}\n" for i in range(len(pieces)))
    (VECTORS / "bytepairs.txt").write_text(f"{len(pieces)} 1\n{rows}", encoding="utf-8")
    cuts = {word: pieces.encode(word.lower().translate(str.maketrans("123456789", "0" * 9))) for word in WORDS}
    write_rows(VECTORS / "bytepairs.json", [{"word": w, "vector": [ids[0], ids[-1]]} for w, ids in cuts.items()])


def write_pairs() -> None:
    """Record the tiny encoders' ids and first hidden state for two texts at once, whole and cut short."""
    rows = []
    for name in ("bert", "roberta"):
        folder = ROOT / "internal/encoder/testdata" / name
        tokenizer = AutoTokenizer.from_pretrained(folder)
        model = AutoModel.from_pretrained(folder, add_pooling_layer=False, dtype=torch.float32).eval()
        for first, second, limit in ((2, 0, 96), (0, 2, 20), (2, 1, 20), (1, 0, 41)):
            pair = SENTENCES[first], SENTENCES[second]
            inputs = tokenizer(*pair, truncation=True, max_length=limit, return_tensors="pt")
            with torch.inference_mode():
                state = [round(v, 5) for v in model(**inputs).last_hidden_state[0, 0].tolist()]
            ids = inputs["input_ids"][0].tolist()
            rows.append({"encoder": name, "texts": pair, "limit": limit, "ids": ids, "state": state})
    write_rows(ROOT / "internal/baseline/testdata/pairs.json", rows)


if __name__ == "__main__":
    VECTORS.mkdir(exist_ok=True)
    write_fasttext()
    write_bytepairs()
    write_pairs()
