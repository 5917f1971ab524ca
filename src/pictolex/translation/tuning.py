"""Log-linear weights for any decoder, by maximizing expected BLEU over its n-best lists.

The objective is that of Smith and Eisner (2006). Unlike Och's line search it is smooth and has no
random restarts, so a few hundred sentences give steady weights.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

ORDER = 4
# Penalties on the weights' size, in turn. The weaker, the nearer the objective is to real BLEU.
PENALTIES = (3e-3, 3e-4, 5e-5)
SMOOTHING = 0.01
Tokens = Sequence[str]


@dataclass(frozen=True)
class Candidates:
    """One sentence's translations, best first. A translation scores `features[i] @ weights`."""

    sentences: list[list[str]]
    features: np.ndarray


def tune(
    decode: Callable[[np.ndarray], Sequence[Candidates]],
    references: Sequence[Sequence[Tokens]],
    weights: np.ndarray,
    rounds: int = 8,
) -> np.ndarray:
    """Decode and refit in turn; return the weights that decoded best, at the L1 norm of the first.

    `references[i]` holds the references of sentence `i`.
    """
    pool, size = Pool(references), np.abs(weights).sum()
    best, best_score = weights, -np.inf
    for remaining in tqdm(range(rounds, -1, -1), "Tuning", unit="round"):
        known = len(pool)
        score = pool.add(decode(weights))
        if score > best_score:
            best, best_score = weights, score
        if not remaining or len(pool) == known:
            break
        weights = pool.fit(weights)
        weights *= size / np.abs(weights).sum()
    return best


class Pool:
    """Every candidate seen so far, with its BLEU statistics."""

    def __init__(self, references: Sequence[Sequence[Tokens]]) -> None:
        self._references = [_References(own) for own in references]
        self._candidates: list[dict[tuple[tuple[str, ...], bytes], np.ndarray]] = [
            {} for _ in references
        ]

    def __len__(self) -> int:
        return sum(map(len, self._candidates))

    def add(self, lists: Sequence[Candidates]) -> float:
        """Returns the BLEU, from 0 to 100, of the first candidates."""
        firsts = np.zeros(2 * ORDER + 1)
        for known, references, new in zip(self._candidates, self._references, lists, strict=True):
            for words, features in zip(map(tuple, new.sentences), new.features, strict=True):
                row = np.concatenate([references.statistics(words), features])
                known[words, features.astype(np.float32).tobytes()] = row
            firsts += references.statistics(tuple(new.sentences[0]) if new.sentences else ())
        return 100 * float(np.exp(_log_bleu(firsts)[0]))

    def fit(self, weights: np.ndarray) -> np.ndarray:
        """The weights that rank the pool best, searched from `weights`."""
        sizes = np.array([len(known) for known in self._candidates if known])
        starts = np.cumsum(sizes) - sizes
        rows = np.array([row for known in self._candidates for row in known.values()])
        statistics, features = rows[:, : 2 * ORDER + 1].copy(), rows[:, 2 * ORDER + 1 :]
        features = features - np.repeat(
            np.add.reduceat(features, starts) / sizes[:, None], sizes, 0
        )
        spread = features.std(axis=0)
        varies = spread > 1e-6
        if not varies.any():
            return weights.copy()
        features = features[:, varies] / spread[varies]

        def loss(point: np.ndarray, penalty: float) -> tuple[float, np.ndarray]:
            scores = features @ point
            chances = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
            chances /= np.repeat(np.add.reduceat(chances, starts), sizes)
            value, slope = _log_bleu(chances @ statistics)
            gains = statistics @ slope
            gains -= np.repeat(np.add.reduceat(chances * gains, starts), sizes)
            return penalty * point @ point - value, 2 * penalty * point - chances * gains @ features

        point = weights[varies] * spread[varies]
        point /= np.linalg.norm(point) or 1
        for penalty in PENALTIES:
            options = {"maxiter": 40}
            point = minimize(loss, point, (penalty,), "L-BFGS-B", jac=True, options=options).x
        # A feature that no list tells apart keeps its share of the weight.
        fitted = weights.astype(np.float64)
        point /= spread[varies]
        if point.any():
            fitted[varies] = point * (np.abs(weights[varies]).sum() or 1) / np.abs(point).sum()
        return fitted


class _References:
    def __init__(self, references: Sequence[Tokens]) -> None:
        self._lengths = sorted(map(len, references))
        self._ngrams: Counter[tuple[str, ...]] = Counter()
        for words in map(tuple, references):
            for n in range(1, ORDER + 1):
                self._ngrams |= Counter(words[i : i + n] for i in range(len(words) - n + 1))
        self._known: dict[tuple[str, ...], np.ndarray] = {}

    def statistics(self, words: tuple[str, ...]) -> np.ndarray:
        """Matches and totals for each n-gram length, then the nearest reference's length."""
        if words not in self._known:
            matches, unused = [0] * ORDER, dict(self._ngrams)
            for start in range(len(words)):
                for n in range(min(ORDER, len(words) - start)):
                    left = unused.get(ngram := words[start : start + n + 1])
                    if left is None:
                        break
                    if left:
                        unused[ngram] = left - 1
                        matches[n] += 1
            totals = [max(len(words) - n, 0) for n in range(ORDER)]
            nearest = min(self._lengths, key=lambda length: abs(length - len(words)))
            self._known[words] = np.array([*matches, *totals, nearest], np.float64)
        return self._known[words]


def _log_bleu(statistics: np.ndarray) -> tuple[float, np.ndarray]:
    """The value, and its gradient in the summed statistics."""
    matches, totals, wanted = np.split(statistics + SMOOTHING, [ORDER, 2 * ORDER])
    value = np.log(matches / totals).mean()
    slope = np.concatenate([1 / matches, -1 / totals, [0]]) / ORDER
    if wanted[0] > totals[0]:
        value += 1 - wanted[0] / totals[0]
        slope[ORDER] += wanted[0] / totals[0] ** 2
        slope[-1] = -1 / totals[0]
    return value, slope
