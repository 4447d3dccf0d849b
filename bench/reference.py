"""Record what transformers makes of real encoders, for the Go parity tests.

Of the corpora only digests are kept, never text.
"""

import argparse
import hashlib
import json
import struct
from pathlib import Path

from transformers import AutoModel, AutoTokenizer

from samples import AWKWARD, ROOT, SENTENCES, tokens, write_states

ENCODERS = ["sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-cased", "FacebookAI/roberta-base"]

# A prime, so that the states kept fall on every piece and, in turn, on every hidden unit.
EVERY = 37


def digest(data: bytes) -> str:
    """Return the first 32 bits of the SHA-256."""
    return hashlib.sha256(data).hexdigest()[:8]


def corpus_texts(corpora: Path) -> list[str]:
    """Return each AbstRCT file, and each SciARK abstract with its sentences joined by spaces."""
    abstrct = [path.read_bytes().decode() for path in (corpora / "abstrct/AbstRCT_corpus/data").glob("*/*/*.txt")]
    sciark = json.loads((corpora / "sciark/dataset/SciARK.json").read_bytes())
    return abstrct + [" ".join(abstract["sentences"]) for abstract in sciark.values()]


def main() -> None:
    """Write the digests of every text's pieces, and hidden states for the invented sentences."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds abstrct/ and sciark/")
    texts = sorted(set(corpus_texts(parser.parse_args().corpora) + SENTENCES + AWKWARD))
    rows = [[digest(text.encode())] for text in texts]
    for name in ENCODERS:
        tokenizer = AutoTokenizer.from_pretrained(name)
        for row, text in zip(rows, texts, strict=True):
            row.append(digest(b"".join(struct.pack("<3i", *token) for token in tokens(tokenizer, text))))
        path = ROOT / "internal/encoder/testdata" / f"{name.split('/')[1]}.json"
        write_states(path, AutoModel.from_pretrained(name), tokenizer, SENTENCES, EVERY)
    lines = ["\t".join(row) + "\n" for row in [["text", *ENCODERS], *sorted(rows)]]
    (ROOT / "internal/tokenize/testdata/digests.tsv").write_text("".join(lines))


if __name__ == "__main__":
    main()
