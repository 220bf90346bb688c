"""How well careless annotators are found, and how good the consensus is.

python -m benchmarks.quality flags [--seeds N] [--people N] [--online N] [--strict N]
python -m benchmarks.quality consensus FOLDER    # also times crowd-kit, if it is installed
"""

import argparse
import csv
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from annotation.scales import Scale, load_scale
from annotation.stats.assessment import Answers, assess
from annotation.stats.consensus import consensus
from annotation.stats.couples import agreement_with_partners
from benchmarks.simulated_crowd import CARELESS_KINDS, WORLDS, Crowd, simulate

Methods = dict[str, Callable[[], dict[int, int]]]

DEADLINE = 40
WEB_SCALE = 'ordered = true\nlabels = ["0", "1", "2", "3", "4"]'


@dataclass(frozen=True)
class Trial:
    caught: np.ndarray  # for each careless person: flagged at their 40th annotation
    accused: np.ndarray  # for each honest person: flagged at any look
    honest_agreement: float


def flagged_after(crowd: Crowd, annotations: int) -> np.ndarray:
    columns = (crowd.items, crowd.annotators, crowd.codes)
    answers = Answers.of_ratings(*(column[:annotations] for column in columns))
    return assess(load_scale("paraphrase"), answers, np.zeros(len(crowd.kinds), bool)).flagged


def run_trial(crowd: Crowd, every: int = 1) -> Trial:
    """Look whenever the crowd has made `every` annotations a head; ten times rarer past 100."""
    careless = np.isin(crowd.kinds, CARELESS_KINDS)
    deadlines = np.flatnonzero((crowd.ordinals == DEADLINE) & careless[crowd.annotators])
    caught = [flagged_after(crowd, row + 1)[crowd.annotators[row]] for row in deadlines.tolist()]
    people, total = len(careless), len(crowd.items)
    step = people * every
    early = range(step, total, step)
    looks = [n for n in early if n % (10 * step) == 0 or crowd.ordinals[n - step : n].min() <= 100]
    accused = np.any([flagged_after(crowd, n) for n in [*looks, total]], axis=0)

    honest = np.flatnonzero(crowd.kinds[crowd.annotators] == "honest")
    honest = honest[np.argsort(crowd.items[honest])]
    agreement = np.nanmean(agreement_with_partners(crowd.items[honest], crowd.codes[honest], 5))
    return Trial(np.array(caught), accused[~careless], float(agreement))


def report_flags(options: argparse.Namespace) -> None:
    print("| World | Honest agreement | Careless flagged at their 40th | Honest ever flagged |")
    print("|---|---|---|---|")
    for name in options.world or WORLDS:
        trials = [
            run_trial(
                simulate(WORLDS[name], seed, options.people, 500, options.online, options.strict),
                options.every,
            )
            for seed in range(options.first_seed, options.first_seed + options.seeds)
        ]
        caught = np.concatenate([trial.caught for trial in trials])
        accused = np.concatenate([trial.accused for trial in trials])
        print(
            f"| {name} | {np.mean([trial.honest_agreement for trial in trials]):.1%} "
            f"| {caught.mean():.1%} of {len(caught)} | {accused.mean():.1%} of {len(accused)} |",
            flush=True,
        )


def crowd_corpus(folder: Path, name: str) -> tuple[Scale, np.ndarray, dict[int, int]]:
    """The scale, the columns item, annotator and label, and the true labels of `rte` or `web`."""
    files = {
        "rte": ("rte_annotations.tsv", "rte_truth.tsv"),
        "web": ("web_labels.csv", "web_truth.csv"),
    }
    labels, truth = (_numbers(folder / file) for file in files[name])
    return load_scale("binary" if name == "rte" else WEB_SCALE), labels.T, dict(truth.tolist())


def _numbers(path: Path) -> np.ndarray:
    with path.open(encoding="utf-8", newline="") as file:
        delimiter = "\t" if path.suffix == ".tsv" else ","
        rows = list(csv.reader(file, delimiter=delimiter, quoting=csv.QUOTE_NONE))[1:]
    return np.array([[int(field.lstrip("w")) for field in row[:3]] for row in rows])


def our_labels(scale: Scale, columns: np.ndarray) -> dict[int, int]:
    result = consensus(scale, *columns)
    return dict(zip(result.items.tolist(), result.codes.tolist(), strict=True))


def accuracy(labels: dict[int, int], truth: dict[int, int]) -> float:
    return sum(labels[item] == label for item, label in truth.items()) / len(truth)


def report_consensus(options: argparse.Namespace) -> None:
    print("| Corpus | Method | Accuracy | CPU seconds, best of five |\n|---|---|---|---|")
    for name in ("rte", "web"):
        scale, columns, truth = crowd_corpus(options.folder, name)
        methods: Methods = {"this project": partial(our_labels, scale, columns)}
        methods |= _crowd_kit(columns)
        for method, run in methods.items():
            seconds = []
            for _ in range(5):
                start = time.process_time()
                labels = run()
                seconds.append(time.process_time() - start)
            print(f"| {name} | {method} | {accuracy(labels, truth):.4f} | {min(seconds):.3f} |")


def _crowd_kit(columns: np.ndarray) -> Methods:
    try:
        import pandas as pd
        from crowdkit.aggregation import DawidSkene
    except ImportError:
        return {}
    frame = pd.DataFrame(columns.T, columns=["task", "worker", "label"])
    return {"crowd-kit Dawid-Skene": lambda: DawidSkene().fit_predict(frame).to_dict()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    flags = commands.add_parser("flags")
    flags.set_defaults(run=report_flags)
    flags.add_argument("--world", action="append", choices=WORLDS)
    flags.add_argument("--seeds", type=int, default=30)
    flags.add_argument("--first-seed", type=int, default=1000)
    flags.add_argument("--people", type=int, default=40)
    flags.add_argument("--online", type=int, default=0, help="people working at once; 0 for all")
    flags.add_argument("--strict", type=int, default=0, help="honest people a whole step stricter")
    flags.add_argument("--every", type=int, default=1, help="annotations a head between looks")
    labels = commands.add_parser("consensus")
    labels.set_defaults(run=report_consensus)
    labels.add_argument("folder", type=Path, help="holds the rte and web crowd files")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
