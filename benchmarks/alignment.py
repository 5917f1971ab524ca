"""Alignment error and CPU time on the Hansards, beside eflomal's (`pip install eflomal`).

Each aligner runs in a fresh process on one thread, from text files to a file of links.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.languages import Languages
from pictolex.alignment.links import Links
from pictolex.alignment.models import train_aligner
from pictolex.alignment.parallel import read_pairs
from pictolex.alignment.sentences import tokenize_pairs
from pictolex.alignment.symmetrize import symmetrize
from pictolex.config.alignment import AlignmentSettings
from pictolex.config.corpus import TokenizerSettings
from pictolex.config.parallel import ParallelFiles
from pictolex.evaluation.links import read_gold_links, score_links

TUNING_SENTENCES = 100


def read(corpus: Path) -> Bitext:
    files = ParallelFiles(source=f"{corpus}.en", target=f"{corpus}.fr")
    tokenized = TokenizerSettings(method="whitespace")
    languages = Languages.of("en", tokenized, "fr", tokenized)
    return Bitext.from_sentences(*tokenize_pairs(read_pairs(files, languages), languages))


def align(bitext: Bitext, name: str) -> Links:
    settings = AlignmentSettings()
    own = settings.best if name == "best" else settings.ibm
    return train_aligner(name, bitext, own, 1, settings.max_length).align(bitext)


def measure(*command: object) -> str:
    process = subprocess.Popen(list(map(str, command)), env=os.environ | {"OMP_NUM_THREADS": "1"})
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed.")
    return f"{usage.ru_utime + usage.ru_stime:.1f} CPU s, {usage.ru_maxrss / 1024:.0f} MB"


def positions(links: Links, bitext: Bitext) -> np.ndarray:
    """Each target token's source position, from the links of one direction."""
    chosen = np.full(len(bitext.target.tokens), -1)
    chosen[bitext.target.offsets[links.sentences] + links.pairs[:, 1]] = links.pairs[:, 0]
    return chosen


def compare(corpus: Path, names: list[str], folder: Path) -> None:
    bitext, gold = read(corpus), read_gold_links(corpus.with_name("gold.en-fr"))

    def show(name: str, links: Links, cost: str) -> None:
        untouched = links.select(np.arange(TUNING_SENTENCES, len(gold)))
        every, rest = score_links(links, gold), score_links(untouched, gold[TUNING_SENTENCES:])
        print(f"{name}: AER {every['aer']}, {rest['aer']} past the tuning set; {cost}", flush=True)

    one, other = folder / "one.txt", folder / "other.txt"
    for name in names:
        if name != "eflomal":
            align(bitext.select(np.arange(10)), name)  # compiles the kernels
            cost = measure(sys.executable, __file__, corpus, name, "--write", one)
            show(name, Links.load(one), cost)
            continue
        texts = ("-s", f"{corpus}.en", "-t", f"{corpus}.fr")
        cost = measure("eflomal-align", *texts, "-f", one, "-r", other, "--overwrite")
        forward = positions(Links.load(one), bitext)
        backward = positions(Links.load(other).swapped(), bitext.swapped())
        for method in ("grow-diag-final-and", "intersection"):
            show(f"eflomal, {method}", symmetrize(bitext, forward, backward, method), cost)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="DIR/hansards/bench or DIR/hansards/all")
    parser.add_argument("aligners", nargs="*", default=["eflomal", "best", "model4"])
    parser.add_argument("--write", type=Path, help="only write the first aligner's links here")
    arguments = parser.parse_args()
    if arguments.write:
        align(read(arguments.corpus), arguments.aligners[0]).save(arguments.write)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(arguments.corpus, arguments.aligners, Path(scratch))
