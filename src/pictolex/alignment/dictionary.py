"""The lexicon method `aligned`: translations ranked by their links in parallel text."""

import numpy as np
from scipy import sparse

from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.links import Links
from pictolex.errors import PictolexError
from pictolex.lexicon.scores import Entries, Scores
from pictolex.lexicon.table import Confidence

# Small, so that sharing sentences mostly orders the candidates that links leave tied.
SENTENCE_WEIGHT = 0.2


def link_counts(bitext: Bitext, links: Links) -> sparse.csr_array:
    """Source words × target words."""
    words = links.words(bitext)
    shape = (len(bitext.source.words), len(bitext.target.words))
    return sparse.csr_array((np.ones(len(words[0]), np.float32), words), shape=shape)


def rank_by_links(
    bitext: Bitext, links: Links, min_counts: tuple[int, int]
) -> tuple[Scores, Confidence]:
    """Over the words seen that often. A confidence is the pair's share of the word's links."""
    kept = [np.flatnonzero(t.counts >= n) for t, n in zip(bitext.sides, min_counts, strict=True)]
    if not all(map(len, kept)):
        raise PictolexError("No word of the parallel text is seen `min_count` times; lower it.")
    counts = link_counts(bitext, links)
    # One more than the count keeps a word that was seen once or twice from looking certain.
    shares = (counts / (counts.sum(axis=1)[:, None] + 1)).tocsr()[kept[0]][:, kept[1]]

    linked = bitext.select(np.diff(links.offsets) > 0)
    source, target = (_presence(text)[:, ids] for text, ids in zip(linked.sides, kept, strict=True))
    together = (source.T @ target).tocoo()
    together.data *= 2 / (source.sum(axis=0)[together.row] + target.sum(axis=0)[together.col])

    words = ([text.words[n] for n in ids] for text, ids in zip(bitext.sides, kept, strict=True))
    terms = {"links": shares, "sentences": SENTENCE_WEIGHT * together.tocsr()}
    scores = Scores(next(words), next(words), {k: Entries(matrix) for k, matrix in terms.items()})

    def confidence(targets: np.ndarray, _: np.ndarray) -> np.ndarray:
        rows = np.repeat(np.arange(len(targets)), targets.shape[1])
        return np.asarray(shares[rows, targets.ravel()]).reshape(targets.shape)

    return scores, confidence


def _presence(text: Text) -> sparse.csr_array:
    """Sentences × words, one where the word occurs."""
    rows = np.repeat(np.arange(len(text)), text.lengths)
    found = (np.ones(len(rows), bool), (rows, text.tokens))
    return sparse.csr_array(found, shape=(len(text), len(text.words))).astype(np.float32)
