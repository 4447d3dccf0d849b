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
import paper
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


def race(heading: str, unit: str, contestants: dict[str, tuple[Callable[[], float], str]], rounds: int) -> float:
    """Measure each contestant's rate once a round, print the medians with their settings, and return argmine's."""
    rates: dict[str, list[float]] = {name: [] for name in contestants}
    for i in range(rounds):
        for name in reversed(rates) if i % 2 else rates:
            time.sleep(SETTLE_SECONDS)
            rates[name].append(contestants[name][0]())
            progress(f"round {i + 1}, {name}: {rates[name][-1]:,.1f} {unit}")
    ours = median(rates["argmine"])
    rows = [
        [name, f"{median(r):,.2f}", f"{min(r):,.2f} to {max(r):,.2f}", f"{ours / median(r):.2f}", contestants[name][1]]
        for name, r in rates.items()
    ]
    table(heading, ["", unit, "range", "argmine / this", "settings"], rows)
    return ours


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
        contestants = {"argmine": ours}
        contestants |= {name: contestant(name) for name in engines if self.options.peer.lower() in name.lower()}
        rate = race(f"Mining {size}", "abstracts a second", contestants, self.options.rounds)
        self.share_of_peak("int8", rate / len(abstracts) * sum(map(len, sentences)))

    def share_of_peak(self, arithmetic: str, passes: float) -> None:
        """Print the work of the encoder's linear layers, at so many pieces a second, beside the processor's peak."""
        c = transformers.AutoConfig.from_pretrained(self.options.encoder)
        done = passes * 2 * c.num_hidden_layers * c.hidden_size * (4 * c.hidden_size + 2 * c.intermediate_size)
        peak = product.peaks()[arithmetic] * self.options.cores
        print(f"\nLinear layers: {done / 1e9:.0f} of a peak {peak / 1e9:.0f} {arithmetic} GFLOP/s, {done / peak:.0%}.")

    def pipeline(self) -> None:
        """Compare the whole command with the pipeline of Mayer et al., which gets argmine's components to pair."""
        records = [record for record in self.records if record.get("abstract")][: self.options.pipeline_abstracts]
        path = product.write_records(records, self.scratch / "pipeline.csv")
        sentences = [sentence for abstract in self.argmine.sentences(path) for sentence in abstract]
        peer = paper.Pipeline(sentences, self.argmine.components(path), self.options.cores)
        contestants: dict[str, tuple[Callable[[], float], str]] = {
            "argmine": (lambda: len(records) / self.argmine.mine(path).seconds, "the whole command, start to exit"),
            "Mayer et al., PyTorch": (lambda: len(records) / peer.seconds(), f"{peer.pair_count:,} pairs"),
        }
        race(f"The whole task on {len(records)} abstracts", "abstracts a second", contestants, self.options.rounds)

    def scaling(self) -> None:
        """Compare the whole command on all the cores with itself on one."""
        count = min(self.options.records or len(self.records), len(self.records))
        path, cores = self.input_of(count), sorted(os.sched_getaffinity(0))
        contestants: dict[str, tuple[Callable[[], float], str]] = {
            "argmine": (lambda: count / self.argmine.mine(path).seconds, f"{len(cores)} cores"),
            "argmine on one core": (lambda: count / self.argmine.mine(path, cores[:1]).seconds, "1 core"),
        }
        race(f"Scaling on {count:,} records", "records a second", contestants, self.options.rounds)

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
        rate = race(heading, "pieces a second", contestants, self.options.rounds)
        self.share_of_peak("fp32", 3 * rate)  # the backward pass is two more products


PARTS = {
    "mining": Benchmark.mining,
    "pipeline": Benchmark.pipeline,
    "scaling": Benchmark.scaling,
    "footprint": Benchmark.footprint,
    "training": Benchmark.training,
}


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
    add("--peer", default="", help="mine only beside the peers whose name holds this, such as ONNX")
    add("--pipeline-abstracts", type=positive, default=30, help="abstracts for the paper's pipeline")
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
