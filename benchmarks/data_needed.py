"""The table of docs/data-needed.md: `quick` on samples of a finished `photos` run."""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
from lexicon_trials import Trial, row

from pictolex.corpus.tables import Corpus
from pictolex.explore.run_folder import RunFolder

ALL = None
SIZES = [(250, 250), (500, 500), (1000, 1000), (2000, 2000), (ALL, ALL), (300, ALL)]
CONFIDENT = 0.8


def sample(corpus: Corpus, photos: int | None, captions: int, seed: int) -> pa.Table:
    """Some photos, with at most so many captions each."""
    rng = np.random.default_rng(seed)
    chosen = rng.permutation(len(corpus.photos))[:photos]
    rows = [rng.permutation(np.flatnonzero(corpus.caption_photos == p))[:captions] for p in chosen]
    return corpus.captions.take(np.sort(np.concatenate(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="such as results/photos")
    parser.add_argument("--pair", default="de-en")
    parser.add_argument("--samples", type=int, default=3)
    options = parser.parse_args()
    whole = Trial.of(RunFolder.find(options.run), options.pair)
    source, target = whole.corpora

    row(
        *("Source photos", "Target photos", "Captions a photo", "Source words", "Test words"),
        *("P@1", "Lowest to highest", "Test words right", f"Confidence of {CONFIDENT} or more"),
    )
    for captions in (5, 1):
        for ours, theirs in SIZES:
            # Against a whole corpus, only the small side has fewer captions.
            their_captions = captions if ours == theirs else 5
            figures = []
            for seed in range(1 if (ours, captions) == (ALL, 5) else options.samples):
                trial = whole.with_captions(
                    sample(source, ours, captions, seed),
                    sample(target, theirs, their_captions, seed),
                )
                found = trial.outcome()
                words, right = len(trial.corpora[0].words), found.right
                sure = right[found.confidence >= CONFIDENT]
                figures.append([words, len(right), right.sum(), len(sure), sure.sum()])
            words, tested, right, sure, sure_right = np.array(figures).T
            precision = 100 * right / tested
            row(
                *(f"{ours or len(source.photos):,}", f"{theirs or len(target.photos):,}", captions),
                *(f"{words.mean():,.0f}", f"{tested.mean():,.0f}", precision.mean()),
                f"{precision.min():.1f} to {precision.max():.1f}",
                f"{right.mean():,.0f}",
                f"{sure.mean():,.0f}, {sure_right.sum() / max(sure.sum(), 1):.0%} right",
            )


if __name__ == "__main__":
    main()
