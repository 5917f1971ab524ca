"""From the ranks of gold translations to scores, intervals and significance."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

CUTOFFS = (1, 5, 10, 20)
MEASURES = ("mrr", *(f"p@{k}" for k in CUTOFFS))


def summarize(ranks: np.ndarray, resamples: int) -> dict[str, Any]:
    """MRR, and P@k in percent, with 95% intervals. A word that has no rank is at infinity."""
    if not len(ranks):
        return {"words": 0}
    distinct, counts = np.unique(ranks, return_counts=True)
    values = np.column_stack([1 / distinct, *(100.0 * (distinct <= k) for k in CUTOFFS)])
    means, low, high = _bootstrap(values, counts, resamples).round(4).tolist()
    return {
        "words": len(ranks),
        **dict(zip(MEASURES, means, strict=True)),
        "intervals": {name: [a, b] for name, a, b in zip(MEASURES, low, high, strict=True)},
    }


@dataclass(frozen=True)
class PairedTest:
    """P@1 of two dictionaries on the words that both were tested on."""

    words: int
    first: float
    second: float
    difference: float
    low: float
    high: float
    p_value: float


def paired_test(
    first: Mapping[str, int], second: Mapping[str, int], resamples: int = 10_000
) -> PairedTest | None:
    """McNemar's exact test, with a bootstrap interval for `second` minus `first`."""
    from scipy.stats import binomtest  # slow to load, and scoring does not need it

    if not (words := first.keys() & second.keys()):
        return None
    right = np.array([(first[word] == 1, second[word] == 1) for word in words], int)
    lost, _, won = counts = np.bincount(right[:, 1] - right[:, 0] + 1, minlength=3)
    change = _bootstrap(np.array([[-100.0], [0.0], [100.0]]), counts, resamples)[:, 0].tolist()
    p_value = float(binomtest(won, won + lost).pvalue) if won + lost else 1.0
    before, after = (100 * right.mean(axis=0)).tolist()
    return PairedTest(len(words), before, after, change[0], change[1], change[2], p_value)


def _bootstrap(values: np.ndarray, counts: np.ndarray, resamples: int) -> np.ndarray:
    """Each column's mean and the ends of its interval, where row `i` occurs `counts[i]` times."""
    total = counts.sum()
    draws = np.random.default_rng(0).multinomial(total, counts / total, resamples) @ values
    return np.vstack([counts @ values, np.percentile(draws, (2.5, 97.5), axis=0)]) / total
