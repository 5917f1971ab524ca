"""Photos captioned in both languages: a word and its translation describe the very same ones."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from pictolex.corpus.tables import Corpus
from pictolex.lexicon.refinement.usage import Usage
from pictolex.lexicon.scores import blocks

SMOOTHING = 0.5


@dataclass(frozen=True)
class SharedPhotos:
    source: sparse.csr_array  # forms × shared photos: one where the form describes the photo
    target: sparse.csr_array

    @classmethod
    def find(
        cls, corpora: tuple[Corpus, Corpus], source: Usage, target: Usage
    ) -> "SharedPhotos | None":
        _, ours, theirs = np.intersect1d(corpora[0].photos, corpora[1].photos, return_indices=True)
        if not len(ours):
            return None
        return cls(source.photos[:, ours].sign(), target.photos[:, theirs].sign())

    def evidence(self, targets: np.ndarray) -> np.ndarray:
        """The smoothed PMI of each source word (row) with each of its `targets`."""
        theirs = self.target[: targets.max() + 1]
        together = np.concatenate(
            [
                np.take_along_axis((self.source[words] @ theirs.T).toarray(), targets[words], 1)
                for words in blocks(len(targets), theirs.shape[0])
            ]
        )
        ours = self.source[: len(targets)].sum(axis=1)
        expected = ours[:, None] * theirs.sum(axis=1)[targets] / theirs.shape[1]
        return np.asarray(np.log((together + SMOOTHING) / (expected + SMOOTHING)))
