"""Runs the argmine binary, and prepares what it reads."""

import csv
import json
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Timing:
    """One run of a command, from the start of its process."""

    seconds: float
    first_seconds: float
    peak_mb: float


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    """Run a command from the repository's root, and stop with its message if it fails."""
    done = subprocess.run(command, cwd=BENCH.parent, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done


def peaks() -> dict[str, float]:
    """Return what one core can do with operands in its first cache, in operations a second: fp32 and int8."""
    log = run("go", "test", "./internal/kernel", "-run", "^$", "-bench", "Peak", "-benchtime", "0.2s", "-count", "5")
    found = re.findall(r"^BenchmarkPeak/(\w+).* ([\d.]+) GFLOP/s", log.stdout, re.MULTILINE)
    return {kind: max(float(rate) for name, rate in found if name == kind) * 1e9 for kind, _ in found}


def read_records(folder: Path) -> list[dict[str, str]]:
    """Return the rows of a folder's CSV files, in a seeded random order."""
    records: list[dict[str, str]] = []
    for path in sorted(folder.glob("*.csv")):
        with path.open(newline="", encoding="utf-8-sig") as file:
            records += csv.DictReader(file)
    if not records:
        sys.exit(f"{folder}: no CSV records")
    return random.Random(1).sample(records, len(records))


def write_records(records: list[dict[str, str]], path: Path) -> Path:
    """Write records as CSV, and return the path."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list({column: None for record in records for column in record}))
        writer.writeheader()
        writer.writerows(records)
    return path


def write_recipe(brat: Path, count: int, settings: dict[str, str | int], folder: Path) -> Path:
    """Write a recipe for one epoch on a seeded sample of a brat folder, copied to `train` beside it."""
    texts = sorted(brat.glob("*.txt"))
    if len(texts) <= count:
        sys.exit(f"{brat}: has {len(texts)} brat texts, and {count + 1} are needed")
    held_out, *sample = random.Random(1).sample(texts, count + 1)
    for name, part in (("dev", [held_out]), ("train", sample)):
        (folder / name).mkdir(exist_ok=True)
        for text in part:
            shutil.copy(text, folder / name)
            shutil.copy(text.with_suffix(".ann"), folder / name)
    lines = [f"{key} = {json.dumps(value)}" for key, value in ({"version": 1, "epochs": 1} | settings).items()]
    recipe = folder / "recipe.toml"
    recipe.write_text("\n".join([*lines, "[[data]]", 'train = "train"', 'dev = "dev"', ""]))
    return recipe


class Argmine:
    """The binary, built from this checkout."""

    def __init__(self, scratch: Path, model: str) -> None:
        """Build it."""
        self.scratch, self.model = scratch, model
        self.binary, self.output = scratch / "argmine", scratch / "mined.jsonl"
        run("env", "CGO_ENABLED=0", "go", "build", "-o", self.binary, "./cmd/argmine")

    def mine(self, path: Path, cores: Sequence[int] = ()) -> Timing:
        """Mine a file or folder to JSON Lines, pinned to some cores if they are given."""
        command: list[str | Path] = [self.binary, "mine", path, "--format", "jsonl", "--model", self.model]
        if cores:
            command = ["taskset", "--cpu-list", ",".join(map(str, cores)), *command]
        return Timing(**json.loads(run(sys.executable, BENCH / "stopwatch.py", self.output, *command).stdout))

    def sentences(self, path: Path) -> list[list[str]]:
        """Return the sentences that argmine encodes, for each record that has any."""
        self.mine(path)
        with self.output.open(encoding="utf-8") as lines:
            # A funding or copyright line is never encoded, and gets the role "none" with certainty.
            abstracts = [
                [
                    record["text"][s["start"] : s["end"]]
                    for s in record.get("sentences", [])
                    if (s.get("role"), s.get("score")) != ("none", 1)
                ]
                for record in map(json.loads, lines)
            ]
        return [sentences for sentences in abstracts if sentences]

    def components(self, path: Path) -> list[list[str]]:
        """Return the spans that argmine finds in each record."""
        self.mine(path)
        with self.output.open(encoding="utf-8") as lines:
            found = [record.get("components", []) for record in map(json.loads, lines)]
        return [[c["text"] for c in components if c["origin"] == "span"] for components in found]

    def training_rate(self, recipe: Path) -> float:
        """Train, and return the pieces a second that argmine reports for the steps of its first epoch."""
        log = run(self.binary, "train", recipe, "-o", self.scratch / "trained", "--restart").stderr
        found = re.search(r"^epoch 1/.* (\d+) pieces/s", log, re.MULTILINE)
        if not found:
            sys.exit(f"argmine train reported no speed:\n{log}")
        return float(found[1])
