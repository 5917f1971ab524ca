"""CNN-mean and CNN-avgmax (Kiela, Vulić and Clark 2015): a word is the set of its whole photos."""

import numpy as np
from scipy import sparse

from pictolex.config.ranking import RankingSettings
from pictolex.corpus.tables import NO_PHOTO, UNKNOWN, Corpus
from pictolex.lexicon.scores import AverageMax, Scores, Term
from pictolex.lexicon.similarity import cosine, unit_rows, with_csls
from pictolex.vision.features import Features


def rank_by_photos(
    method: str,
    corpora: tuple[Corpus, Corpus],
    features: Features,
    settings: RankingSettings,
) -> Scores:
    """Both arguments are for the source and then the target; a row of `features` is a photo."""
    ours, theirs = (side[np.arange(len(side))].astype(np.float32) for side in features)
    term: Term
    if method == "cnn-mean":
        source, target = (photo_sets(corpus) for corpus in corpora)
        term = cosine(source @ ours, target @ theirs)
    else:
        source, target = (photo_sets(corpus, settings.photos_per_word) for corpus in corpora)
        term = AverageMax(source, target, unit_rows(ours), unit_rows(theirs))
    scores = Scores(corpora[0].words, corpora[1].words, {"visual": term})
    return with_csls(scores, settings.neighbours) if settings.similarity == "csls" else scores


def photo_sets(corpus: Corpus, most: int | None = None) -> sparse.csr_array:
    """Words × photos: an equal share for each photo that has the word in a caption.

    Photos are in the order of their digests, so a word's first `most` are a fair sample.
    """
    photos = corpus.caption_photos.repeat(np.diff(corpus.offsets))
    seen = (corpus.tokens != UNKNOWN) & (photos != NO_PHOTO)
    shape = (len(corpus.words), len(corpus.photos))
    pairs = np.unique(np.ravel_multi_index((corpus.tokens[seen], photos[seen]), shape))
    word, photo = np.unravel_index(pairs, shape)
    if most:
        kept = np.arange(len(word)) - np.searchsorted(word, word) < most
        word, photo = word[kept], photo[kept]
    shares = 1 / np.bincount(word)[word]
    return sparse.csr_array((shares.astype(np.float32), (word, photo)), shape=shape)
