"""How sure the phrase-based decoder is of each n-gram, as a reward in the network's search.

This is the minimum-Bayes-risk combination of Stahlberg et al. (2017). Unlike a reranker, the
search may also write translations that the decoder never listed.
"""

from collections.abc import Iterator

import numpy as np

from pictolex.alignment.bitext import Text, take_runs
from pictolex.translation.neural.network import EDGE
from pictolex.translation.phrases.index import ABSENT, WORD_BITS, look_up, number_phrases

ORDER = 4


class Guidance:
    """The n-grams of a batch's candidates. `owners` has each candidate's sentence in the batch.

    A history is a translation's words × `ORDER`: the numbers of the n-grams that end at each word.
    As in BLEU, a repeated n-gram earns only the probability of the candidates that repeat it.
    """

    def __init__(self, candidates: Text, owners: np.ndarray, chances: np.ndarray) -> None:
        self.size = len(candidates.words)
        bounds = np.repeat(candidates.offsets, 2)[1:-1]
        tokens = np.insert(candidates.tokens, bounds, EDGE).astype(np.int64)
        rows = np.repeat(np.arange(len(candidates)), candidates.lengths + 2)
        # Each sentence has a copy of the vocabulary, so that one trie serves the batch.
        offsets = candidates.offsets + 2 * np.arange(len(candidates) + 1)
        self.keys, numbers = number_phrases(
            Text([], tokens + owners[rows] * self.size, offsets), ORDER
        )
        held, times = np.unique(
            (rows[:, None] << 32 | numbers)[numbers != ABSENT], return_counts=True
        )
        # N-gram × times already written. The last row is for ABSENT, and the last column is zero.
        exactly = np.zeros((len(self.keys) + 1, times.max() + 1), np.float32)
        np.add.at(exactly, (held & 0xFFFFFFFF, times - 1), chances[held >> 32].astype(np.float32))
        self.posteriors = exactly[:, ::-1].cumsum(axis=1)[:, ::-1]

    def extend(
        self, histories: np.ndarray, owners: np.ndarray, words: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The histories after one more word each, and the posteriors that it earns."""
        ngrams = look_up(self.keys, self._first_keys(histories, owners) + words[:, None])[:, None]
        return np.hstack([histories, ngrams]), self._earned(ngrams, histories)

    def offers(self, histories: np.ndarray, owners: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """For each length of n-gram: the rows, the next words and what those would earn."""
        for n, first in enumerate(self._first_keys(histories, owners).T):
            bounds = np.searchsorted(self.keys, np.stack([first, first + self.size], 1).ravel())
            ngrams, offsets = take_runs(bounds, np.arange(0, len(bounds), 2))
            rows = np.repeat(np.arange(len(first)), np.diff(offsets))
            earned = self._earned(ngrams[:, None], histories[rows, :, n])
            yield rows, self.keys[ngrams] - first[rows], earned

    def _earned(self, ngrams: np.ndarray, before: np.ndarray) -> np.ndarray:
        times = np.minimum((before == ngrams).sum(axis=1), self.posteriors.shape[1] - 1)
        return self.posteriors[ngrams[:, 0], times]

    def _first_keys(self, histories: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """For each length, the key of the n-gram that word 0 would end."""
        contexts = histories[:, -1, :-1]
        prefixes = np.where(contexts == ABSENT, len(self.keys), contexts) + 1
        return (np.pad(prefixes, ((0, 0), (1, 0))) << WORD_BITS) + owners[:, None] * self.size
