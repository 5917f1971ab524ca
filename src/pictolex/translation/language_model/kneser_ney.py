"""Interpolated, modified Kneser-Ney estimation (Chen and Goodman 1998), as KenLM does it."""

from dataclasses import dataclass

import numpy as np

from pictolex.translation.language_model.model import (
    END,
    MARKERS,
    NO_CONTEXT,
    START,
    UNKNOWN,
    LanguageModel,
)

# For counts of 0, 1, 2 and more, where a text is too small or too regular to give estimates.
FALLBACK_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


@dataclass
class _Ngrams:
    """The n-grams of one length. Prefixes and suffixes index those that are a word shorter."""

    prefixes: np.ndarray
    suffixes: np.ndarray
    last_words: np.ndarray
    counts: np.ndarray


def estimate(
    tokens: np.ndarray, offsets: np.ndarray, words: list[str], order: int
) -> LanguageModel:
    """Sentence `i` is `tokens[offsets[i] : offsets[i + 1]]`, as positions in `words`."""
    levels = _count(tokens, offsets, len(words), order)
    lower = np.array([1 / (len(levels[0].counts) - 1)])  # uniform over all but START
    contexts, probabilities, backoffs = [], [], []
    first = NO_CONTEXT
    for level in levels:
        discounts = _discounts(level.counts)[np.minimum(level.counts, 3)]
        totals = np.bincount(level.prefixes, level.counts, len(lower))
        spared = np.bincount(level.prefixes, discounts, len(lower))
        backoff = np.divide(spared, totals, out=np.ones(len(lower)), where=totals > 0)
        contexts.append(first + level.prefixes)
        first += len(lower)
        own = (level.counts - discounts) / np.maximum(totals, 1)[level.prefixes]
        lower = own + backoff[level.prefixes] * lower[level.suffixes]
        probabilities.append(lower)
        backoffs.append(backoff)
    probabilities[0][0] = 1  # START is given, never predicted
    return LanguageModel(
        words,
        np.concatenate(contexts).astype(np.int32),
        np.concatenate([level.last_words for level in levels]).astype(np.int32),
        np.log(np.concatenate(probabilities)).astype(np.float32),
        np.log(np.concatenate([*backoffs[1:], np.ones(len(lower))])).astype(np.float32),
    )


def _count(tokens: np.ndarray, offsets: np.ndarray, vocabulary: int, order: int) -> list[_Ngrams]:
    """Counts of occurrences for the longest n-grams, and of distinct left contexts for the rest."""
    bounds = np.repeat(offsets, 2)[1:-1]
    text = np.insert(tokens.astype(np.int64), bounds, np.tile([START, END], len(offsets) - 1))
    counts = np.bincount(text + MARKERS, minlength=vocabulary + MARKERS)
    listed = counts > 0
    listed[: UNKNOWN + MARKERS + 1] = True
    counts[START + MARKERS] = 0
    empty = np.zeros(listed.sum(), np.int64)
    levels = [_Ngrams(empty, empty, np.flatnonzero(listed) - MARKERS, counts[listed])]
    ending_at = (np.cumsum(listed) - 1)[text + MARKERS]
    positions = np.arange(len(text))
    for _ in range(1, order):
        positions = positions[text[positions] != END] + 1
        keys = ending_at[positions - 1] * len(listed) + text[positions] + MARKERS
        keys, ids, counts = np.unique(keys, return_inverse=True, return_counts=True)
        suffixes = np.empty(len(keys), np.int64)
        suffixes[ids] = ending_at[positions]
        ending_at[positions] = ids
        shorter = levels[-1]
        extensions = np.bincount(suffixes, minlength=len(shorter.counts))
        # Nothing precedes an n-gram that opens a sentence, so it keeps its plain count.
        shorter.counts = np.where(extensions > 0, extensions, shorter.counts)
        levels.append(_Ngrams(keys // len(listed), suffixes, keys % len(listed) - MARKERS, counts))
    return levels


def _discounts(counts: np.ndarray) -> np.ndarray:
    seen = np.bincount(np.minimum(counts, 5), minlength=5)[1:5]
    if not seen[:3].all():
        return FALLBACK_DISCOUNTS
    times = np.arange(1, 4)
    discounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
    return np.concatenate([[0], discounts]) if (discounts > 0).all() else FALLBACK_DISCOUNTS
