"""How long `balance_weights` takes with its defaults, on a labelled file and on ten times as much.

python -m benchmarks.weights FILE
"""

import argparse
import json
import random
import resource
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from annotation.artifacts.examples import Example, encode_rows, read_source
from tests.server import Site

TIMES = 10


def enlarged(rows: Sequence[Example]) -> list[Example]:
    """The rows and spliced ones. Copies would share a fold and bring no new word pairs.

    The halves recur with their label, so the artifact is far stronger: this is for timing only.
    """
    chance = random.Random(0)
    by_label: dict[str, list[Example]] = {}
    for row in rows:
        by_label.setdefault(row.label, []).append(row)

    def splice(one: str, other: str) -> str:
        start, end = one.split(), other.split()
        return " ".join(start[: len(start) // 2] + end[len(end) // 2 :])

    more: list[Example] = []
    for row in list(rows) * (TIMES - 1):
        other = chance.choice(by_label[row.label])
        first, second = (
            splice(row.sentence1, other.sentence1),
            splice(row.sentence2, other.sentence2),
        )
        more.append(row._replace(id=f"spliced-{len(more)}", sentence1=first, sentence2=second))
    return [*rows, *more]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", help="such as a sample of SNLI's training set")
    rows = read_source(parser.parse_args().file).rows
    print("| Rows | Seconds | Against the first | Peak MB | Held-out Hyp AUC | Effective sample |")
    print("|---:|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        site, file, first = Site(folder), Path(folder, "rows.jsonl"), 0.0
        site.run("project", "default")  # sets up the database, which is not what is timed
        for sample in (rows, enlarged(rows)):
            file.write_bytes(b"".join(encode_rows(sample)))
            start = time.perf_counter()
            done = site.run("balance_weights", file, "--output", "out.jsonl", "--format", "json")
            seconds = time.perf_counter() - start
            first = first or seconds
            result = next(iter(json.loads(done.stdout)["languages"].values()))
            megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(
                f"| {len(sample):,} | {seconds:.1f} | {seconds / first:.1f} | {megabytes:,.0f} "
                f"| {result['hyp_auc']['before']:.3f} to {result['hyp_auc']['after']:.3f} "
                f"| {result['effective_share']:.0%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
