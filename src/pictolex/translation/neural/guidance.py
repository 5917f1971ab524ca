"""How sure the phrase-based decoder is of each n-gram, as a reward in the network's search.

This is the minimum-Bayes-risk combination of Stahlberg et al. (2017). Unlike a reranker, the
search may also write translations that the decoder never listed.
"""

import numpy as np

from pictolex.alignment.bitext import Text, take_runs
from pictolex.translation.neural.network import EDGE
from pictolex.translation.phrases.index import ABSENT, WORD_BITS, look_up, number_phrases

ORDER = 4


class Guidance:
    """The n-grams of a batch's candidates. `owners` has each candidate's sentence in the batch.

    A history is the numbers of the n-grams, of each length up to `ORDER`, that end a translation.
    """

    def __init__(self, candidates: Text, owners: np.ndarray, chances: np.ndarray) -> None:
        self.size = len(candidates.words)
        bounds = np.repeat(candidates.offsets, 2)[1:-1]
        tokens = np.insert(candidates.tokens, bounds, EDGE).astype(np.int64)
        rows = np.repeat(np.arange(len(candidates)), candidates.lengths + 2)
        # Each sentence has a copy of the vocabulary, so that one trie serves the batch.
        offsets = candidates.offsets + 2 * np.arange(len(candidates) + 1)
        text = Text([], tokens + owners[rows] * self.size, offsets)
        self.keys, numbers = number_phrases(text, ORDER)
        held = np.unique((rows[:, None] << 32 | numbers)[numbers != ABSENT])
        self.posteriors = np.bincount(held & 0xFFFFFFFF, chances[held >> 32]).astype(np.float32)

    def extend(self, histories: np.ndarray, owners: np.ndarray, words: np.ndarray) -> np.ndarray:
        """The histories after one more word each."""
        return look_up(self.keys, self._first_keys(histories, owners) + words[:, None])

    def values(self, histories: np.ndarray) -> np.ndarray:
        return np.where(histories == ABSENT, 0, self.posteriors[histories])

    def unigrams(self, sentences: int, first: int) -> np.ndarray:
        """Sentences × the words from `first` on: their posteriors."""
        keys = np.arange(sentences)[:, None] * self.size + np.arange(first, self.size)
        return self.values(look_up(self.keys, keys))

    def reward(
        self, scores: np.ndarray, histories: np.ndarray, owners: np.ndarray, weights: np.ndarray
    ) -> None:
        """Add to `scores[row, word]` the weighted posteriors of the n-grams that it would end."""
        for first, weight in zip(self._first_keys(histories, owners).T, weights, strict=True):
            bounds = np.searchsorted(self.keys, np.stack([first, first + self.size], 1).ravel())
            ngrams, offsets = take_runs(bounds, np.arange(0, len(bounds), 2))
            rows = np.repeat(np.arange(len(first)), np.diff(offsets))
            scores[rows, self.keys[ngrams] - first[rows]] += weight * self.posteriors[ngrams]

    def _first_keys(self, histories: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """For each length, the key of the n-gram that word 0 would end."""
        contexts = histories[:, :-1].astype(np.int64)
        prefixes = np.where(contexts == ABSENT, len(self.keys), contexts) + 1
        return (np.pad(prefixes, ((0, 0), (1, 0))) << WORD_BITS) + owners[:, None] * self.size
