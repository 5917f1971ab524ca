"""The self-learning loop: score every pair, trust the surest, learn from them, and score again."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from pictolex.captioner.words import WordVectors
from pictolex.config.refinement import RefinementSettings
from pictolex.corpus.tables import Corpus
from pictolex.corpus.word_pairs import WordPair
from pictolex.lexicon.refinement.anchors import choose_anchors
from pictolex.lexicon.refinement.scoring import Scorer
from pictolex.lexicon.scores import Scores
from pictolex.vision.features import Features

ANCHOR_SHARES = (0.25, 0.8)  # of the learning words, in the first round and in the last


def refine(
    corpora: tuple[Corpus, Corpus],
    features: Features,
    settings: RefinementSettings,
    vectors: tuple[WordVectors, WordVectors] | None = None,
    known: Sequence[WordPair] = (),
) -> Scores:
    """`refined` with the captioner's `vectors`, and `quick` without. Scores are log odds.

    Each tuple is for the source and then the target; a row of `features` is a photo.
    """
    whole = Scorer.of(corpora, features, settings, vectors, known)
    frequent, anchors = whole.most_frequent(settings.learning_words), None
    for share in tqdm(np.linspace(*ANCHOR_SHARES, settings.rounds), "Refining", unit="round"):
        _, targets, values = frequent.score(anchors)
        anchors = choose_anchors(frequent.source, targets, values, share)
    return whole.score(anchors).scores
