"""How one language uses its words: all that the refinement reads from a corpus."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from pictolex.corpus.tables import NO_PHOTO, Corpus
from pictolex.lexicon.refinement.matrices import tally
from pictolex.lexicon.refinement.plain_text import relevance
from pictolex.lexicon.refinement.relatives import find_relatives

PLACES = (-2, -1, 1, 2)
MOST_SCENES_LENT = 12  # so that a frequent relative never drowns a word's own evidence


@dataclass(frozen=True)
class Usage:
    """Forms are the vocabulary's words, then the rarer ones. A scene is all that is said about
    one photo, or else one line of text.

    Within a scene a count is damped to its root: five captions of a photo repeat one another.
    """

    words: list[str]
    counts: np.ndarray
    tokens: float
    scenes: sparse.csr_array  # forms × scenes
    photos: sparse.csr_array  # forms × photos
    neighbours: list[sparse.csr_array]  # for each of PLACES, forms × (forms and the caption's edge)
    kinship: sparse.csr_array  # words × forms

    @classmethod
    def of(cls, corpus: Corpus, relatives: bool) -> "Usage":
        seen = pc.unique(pc.list_flatten(corpus.captions["tokens"])).to_pylist()
        forms = corpus.words + sorted(set(seen) - set(corpus.words))
        tokens = replace(corpus, words=forms).tokens
        lengths = np.diff(corpus.offsets)
        weights = relevance(tokens, lengths, corpus.captions["image"].is_null().to_numpy())
        weights = weights.repeat(lengths)
        scene = _caption_scenes(corpus.captions).repeat(lengths)
        scenes = tally(tokens, scene, (len(forms), len(corpus)), weights).sqrt()
        photo = corpus.caption_photos.repeat(lengths)
        shown = photo != NO_PHOTO
        photos = tally(tokens[shown], photo[shown], (len(forms), len(corpus.photos))).sqrt()
        neighbours = [
            _pairs(tokens, _shifted(tokens, lengths, place, len(forms)), scene, weights, len(forms))
            for place in PLACES
        ]
        kinship = sparse.csr_array((len(corpus.words), len(forms)), dtype=np.float32)
        if relatives:
            kinship = find_relatives(forms, len(corpus.words), scenes)
        counts = np.bincount(tokens, weights)[: len(corpus.words)]
        return cls(corpus.words, counts, weights.sum(), scenes, photos, neighbours, kinship)

    def __len__(self) -> int:
        return len(self.words)

    def most_frequent(self, size: int) -> "Usage":
        return replace(
            self, words=self.words[:size], counts=self.counts[:size], kinship=self.kinship[:size]
        )

    @cached_property
    def lending(self) -> sparse.csr_array:
        """Words × forms: the share of each form's evidence that a word takes, and all its own."""
        shares = MOST_SCENES_LENT / np.maximum(np.diff(self.scenes.indptr), MOST_SCENES_LENT)
        own = sparse.eye_array(*self.kinship.shape)
        return sparse.csr_array(own + self.kinship @ sparse.diags_array(shares), dtype=np.float32)

    @property
    def frequencies(self) -> np.ndarray:
        return self.counts / self.tokens

    @property
    def scene_counts(self) -> np.ndarray:
        """The number of scenes in which each word occurs."""
        return np.diff(self.scenes.indptr)[: len(self)]


def _caption_scenes(captions: pa.Table) -> np.ndarray:
    """For each caption, the first caption of the same photo."""
    photos = pc.coalesce(captions["digest"], captions["image"]).combine_chunks()
    first = pc.index_in(photos, value_set=photos, skip_nulls=True).fill_null(-1).to_numpy()
    return np.where(first < 0, np.arange(len(first)), first)


def _shifted(tokens: np.ndarray, lengths: np.ndarray, place: int, edge: int) -> np.ndarray:
    """The token `place` steps from each one: `edge` just beyond the caption, and -1 further out."""
    ends = lengths.cumsum()
    position = np.arange(len(tokens)) - (ends - lengths).repeat(lengths) + place
    beyond = np.maximum(-position, position + 1 - lengths.repeat(lengths))
    return np.select([beyond <= 0, beyond == 1], [np.roll(tokens, -place), edge], -1)


def _pairs(
    tokens: np.ndarray, others: np.ndarray, scene: np.ndarray, weights: np.ndarray, forms: int
) -> sparse.csr_array:
    """How often each two forms are paired, damped within a scene."""
    kept = others >= 0
    shape = (forms, forms + 1)
    pairs, pair = np.unique(
        np.ravel_multi_index((tokens[kept], others[kept]), shape), return_inverse=True
    )
    by_scene = tally(pair, scene[kept], (len(pairs), scene.max() + 1), weights[kept] ** 2)
    rows, columns = np.unravel_index(pairs, shape)
    return tally(rows, columns, shape, by_scene.sqrt().sum(axis=1))
