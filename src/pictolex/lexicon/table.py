"""The dictionary file: the best translations of every source word."""

import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pictolex.lexicon.scores import Scores
from pictolex.storage.files import atomic_path

COLUMNS = ("source", "rank", "target", "score", "confidence")
CANDIDATES = 20

# From every source word's best targets and their scores to a probability for each of them.
Confidence = Callable[[np.ndarray, np.ndarray], np.ndarray]


def top_k(rows: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best columns and scores, best first. A tie goes to the more frequent word."""
    k = min(k, rows.shape[1])
    threshold = np.partition(rows, -k, axis=1)[:, -k, None]
    row, column = np.nonzero(rows >= threshold)
    order = np.lexsort((column, -rows[row, column], row))
    starts = np.searchsorted(row, np.arange(len(rows)))
    best = column[order][starts[:, None] + np.arange(k)]
    return best, np.take_along_axis(rows, best, axis=1)


def best_candidates(scores: Scores, k: int = CANDIDATES) -> tuple[np.ndarray, np.ndarray]:
    """`top_k` for the whole source vocabulary."""
    targets, values = zip(*(top_k(rows, k) for _, rows in scores.row_blocks()), strict=True)
    return np.concatenate(targets), np.concatenate(values)


def write_lexicon(path: Path | str, scores: Scores, confidence: Confidence | None = None) -> None:
    targets, values = best_candidates(scores)
    figures = np.stack([values, confidence(targets, values)] if confidence else [values], axis=-1)
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(COLUMNS if confidence else COLUMNS[:-1])
        for source, best, numbers in zip(scores.source_words, targets, figures, strict=True):
            writer.writerows(
                (source, rank, scores.target_words[target], *(f"{x:.4f}" for x in entry))
                for rank, (target, entry) in enumerate(zip(best, numbers.tolist(), strict=True), 1)
            )
