"""Time argmine agree on a million ratings, beside irrCAC for Python on the same files.

Usage: agreement.py [--ratings N] [--rounds N]

argmine is timed from start to exit, and writes its whole report. The peer is timed from reading the
file, after its imports, and computes only the five coefficients that are compared.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from irrCAC.raw import CAC

ROOT = Path(__file__).resolve().parent.parent
ANNOTATORS = 10
PER_ITEM = 4
LABELS = ["none", "evidence", "claim"]
METHODS = {
    "fleiss": "fleiss",
    "conger": "conger",
    "brennan_prediger": "bp",
    "krippendorff": "krippendorff",
    "ac1": "gwet",
}


def simulate(ratings: int, folder: Path) -> dict[str, Path]:
    """Write the same simulated ratings in both layouts."""
    rng = np.random.default_rng(1)
    items = ratings // PER_ITEM
    truth = rng.choice(len(LABELS), size=items, p=[0.7, 0.2, 0.1]).repeat(PER_ITEM)
    given = np.where(rng.random(truth.size) < 0.8, truth, rng.integers(len(LABELS), size=truth.size))
    teams = rng.random((items, ANNOTATORS)).argsort(axis=1)[:, :PER_ITEM]
    long = pd.DataFrame(
        {
            "item": np.arange(items).repeat(PER_ITEM),
            "annotator": [f"a{g}" for g in teams.ravel()],
            "label": np.array(LABELS)[given],
        }
    )
    files = {"long": folder / "long.csv", "wide": folder / "wide.csv"}
    long.to_csv(files["long"], index=False)
    long.pivot(index="item", columns="annotator", values="label").to_csv(files["wide"])
    return files


def run_argmine(binary: Path, file: Path) -> dict[str, float]:
    """Return argmine's coefficients."""
    done = subprocess.run([binary, "agree", file, "--format", "json"], check=True, stdout=subprocess.PIPE)
    report = json.loads(done.stdout)
    return {key: report[key]["value"] for key in METHODS}


def run_peer(layout: str, file: Path) -> dict[str, float]:
    """Return irrCAC's coefficients. It gets numbers, on which it is faster than on strings."""
    codes = {label: float(k) for k, label in enumerate(LABELS)}
    table = pd.read_csv(file)
    if layout == "long":
        table = table.assign(label=table["label"].map(codes)).pivot(index="item", columns="annotator", values="label")
    else:
        table = table.set_index("item").apply(lambda column: column.map(codes))
    peer = CAC(table, categories=list(codes.values()), digits=9)
    return {key: float(getattr(peer, method)()["est"]["coefficient_value"]) for key, method in METHODS.items()}


def main() -> None:
    """Print the median times as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        binary = Path(scratch) / "argmine"
        subprocess.run(["go", "build", "-o", binary, "./cmd/argmine"], cwd=ROOT, check=True)
        print(f"| {args.ratings:,} ratings | argmine (s) | irrCAC (s) | greatest difference |")
        print("| --- | --- | --- | --- |")
        for layout, file in simulate(args.ratings, Path(scratch)).items():
            ours, theirs, difference = [], [], 0.0
            for _ in range(args.rounds):
                start = time.perf_counter()
                got = run_argmine(binary, file)
                middle = time.perf_counter()
                want = run_peer(layout, file)
                ours.append(middle - start)
                theirs.append(time.perf_counter() - middle)
                difference = max(difference, *(abs(got[key] - want[key]) for key in METHODS))
            print(f"| {layout} | {statistics.median(ours):.2f} | {statistics.median(theirs):.2f} | {difference:.0e} |")
            if difference > 1e-6:
                raise SystemExit(f"the coefficients differ: {got} and {want}")


if __name__ == "__main__":
    main()
