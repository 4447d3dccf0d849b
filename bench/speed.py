"""Compare argmine's mining and training speed with PyTorch and ONNX Runtime, on the same cores."""

import argparse
import logging
import os
import platform
import re
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from statistics import median

import transformers

import finetune
import inference
import product

# Idle worker threads spin for a while before they sleep, and would slow the next contestant.
SETTLE_SECONDS = 0.3


def progress(message: str) -> None:
    """Say what is running, on standard error."""
    print(message, file=sys.stderr, flush=True)


def table(heading: str, columns: list[str], rows: Iterable[list[str]]) -> None:
    """Print a Markdown table."""
    lines = ["| " + " | ".join(row) + " |" for row in (columns, ["---"] * len(columns), *rows)]
    print(f"\n{heading}\n", *lines, sep="\n", flush=True)


def race(heading: str, unit: str, contestants: dict[str, tuple[Callable[[], float], str]], rounds: int) -> None:
    """Measure each contestant's rate once a round, and print the medians beside their settings."""
    rates: dict[str, list[float]] = {name: [] for name in contestants}
    for i in range(rounds):
        for name in reversed(rates) if i % 2 else rates:
            time.sleep(SETTLE_SECONDS)
            rates[name].append(contestants[name][0]())
            progress(f"round {i + 1}, {name}: {rates[name][-1]:,.1f} {unit}")
    ours = median(rates["argmine"])
    rows = [
        [name, f"{median(r):,.1f}", f"{min(r):,.1f} to {max(r):,.1f}", f"{ours / median(r):.2f}", contestants[name][1]]
        for name, r in rates.items()
    ]
    table(heading, ["", unit, "range", "argmine / this", "settings"], rows)


class Benchmark:
    """The comparisons, each of which prints a table."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        """Build argmine and read the records."""
        self.options, self.scratch = options, scratch
        self.argmine = product.Argmine(scratch, options.model)
        self.records = product.read_records(options.exports)

    def input_of(self, count: int) -> Path:
        """Return a CSV file with so many of the records, or the whole folder."""
        if count >= len(self.records):
            return Path(self.options.exports).resolve()
        return product.write_records(self.records[:count], self.scratch / f"{count}.csv")

    def pieces(self, path: Path) -> list[list[inference.Sentence]]:
        """Return the ids of each sentence of each abstract, as argmine splits them."""
        tokenizer = transformers.AutoTokenizer.from_pretrained(self.options.encoder)
        # argmine cuts a longer sentence into parts; the peers are spared the rest of it.
        return [tokenizer(s, truncation=True, max_length=256)["input_ids"] for s in self.argmine.sentences(path)]

    def mining(self) -> None:
        """Compare the whole command with peers that only encode."""
        path = self.input_of(self.options.records or len(self.records))
        abstracts = self.pieces(path)
        sentences = [sentence for abstract in abstracts for sentence in abstract]
        engines = inference.engines(self.options.encoder, self.scratch)

        def contestant(name: str) -> tuple[Callable[[], float], str]:
            progress(f"tuning {name}")
            peer = inference.tune(engines[name], sentences, self.options.cores)
            cosine = inference.similarity(engines[name], engines["PyTorch fp32"], sentences[:8])
            settings = f"batches of {peer.batch_size}, {peer.workers} at a time; cosine with fp32 {cosine:.3f}"
            return lambda: len(abstracts) / peer.seconds(sentences), settings

        ours = lambda: len(abstracts) / self.argmine.mine(path).seconds, "the whole command, start to exit"
        size = f"{len(abstracts):,} abstracts, {len(sentences):,} sentences, {sum(map(len, sentences)):,} pieces"
        contestants = {"argmine": ours} | {name: contestant(name) for name in engines}
        race(f"Mining {size}", "abstracts a second", contestants, self.options.rounds)

    def footprint(self) -> None:
        """Measure the time to the first result and peak memory, as the input grows."""
        rows = []
        counts = sorted(min(count, len(self.records)) for count in self.options.memory_records)
        for count, rounds in zip(counts, (self.options.rounds, 1), strict=True):
            progress(f"start and memory, {count} records")
            runs = [self.argmine.mine(self.input_of(count)) for _ in range(rounds)]
            first, peak = median(run.first_seconds for run in runs), max(run.peak_mb for run in runs)
            rows.append([f"{count:,}", str(rounds), f"{first:.2f}", f"{peak:.0f}"])
        table("Start and memory of argmine mine", ["records", "runs", "first result, s", "peak memory, MB"], rows)

    def training(self) -> None:
        """Compare an epoch of argmine train with PyTorch fine-tuning the encoder."""
        members = self.options.members
        settings = {"encoder": self.options.encoder, "batch": finetune.ABSTRACTS_PER_STEP, "members": members}
        recipe = product.write_recipe(self.options.brat, self.options.train_abstracts, settings, self.scratch)
        abstracts = self.pieces(recipe.parent / "train")
        progress("tuning PyTorch's training")
        peer = finetune.Trainer(self.options.encoder, abstracts, self.options.cores)
        contestants: dict[str, tuple[Callable[[], float], str]] = {
            "argmine": (lambda: self.argmine.training_rate(recipe), f"encoder and heads; members = {members}"),
            "PyTorch fp32": (peer.rate, f"encoder and one linear layer; {peer.settings()}"),
        }
        heading = f"Training on {len(abstracts)} abstracts, {peer.pieces():,} pieces"
        race(heading, "pieces a second", contestants, self.options.rounds)


PARTS = {"mining": Benchmark.mining, "footprint": Benchmark.footprint, "training": Benchmark.training}


def positive(text: str) -> int:
    """Parse a count."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("exports", type=Path, help="a folder of CSV files with an abstract column")
    add("brat", type=Path, help="a brat folder to train on, such as AbstRCT's train/neoplasm_train")
    add("--records", type=positive, help="mine a seeded sample of so many records, not all")
    add("--memory-records", type=positive, nargs=2, default=[100, 1000], help="two sizes of input")
    add("--train-abstracts", type=positive, default=24, help="abstracts in the training epoch")
    add("--members", type=positive, default=1, help="sets of heads that argmine trains")
    add("--rounds", type=positive, default=3, help="times that each contestant is measured")
    add("--cores", type=positive, default=2, help="cores that everything is pinned to")
    add("--only", choices=PARTS, nargs="+", default=list(PARTS), help="the parts to run")
    add("--model", default="small", help="argmine's model: a name, or a folder's absolute path")
    add("--encoder", default="sentence-transformers/all-MiniLM-L6-v2", help="the encoder of that model")
    options = parser.parse_args()
    if options.cores > len(os.sched_getaffinity(0)):
        parser.error(f"--cores: only {len(os.sched_getaffinity(0))} are available")
    return options


def main() -> None:
    """Pin this process, and so its threads and children, and run the parts."""
    options = parse_options()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    warnings.filterwarnings("ignore", ".*deprecated")  # PyTorch's dynamic quantisation
    logging.disable(logging.WARNING)  # unused pooler weights
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]

    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else platform.machine()}, {options.cores} cores, load {os.getloadavg()[0]:.1f}.")
    print(", ".join(f"{name} {version(name)}" for name in ("torch", "transformers", "onnxruntime")), end=". ")
    print(f"Medians of {options.rounds} rounds.")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for part in options.only:
            PARTS[part](benchmark)


if __name__ == "__main__":
    main()
