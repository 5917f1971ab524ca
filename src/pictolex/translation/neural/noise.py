"""Machine-made source sentences follow their targets word for word, as real ones do not.

Noise (Edunov et al. 2018) teaches the network to supply, skip and move words all the same.
"""

import numpy as np

from pictolex.alignment.bitext import Text, offsets_of

DROPPED = 0.08
INSERTED = 0.04
# The share of words that move, and how far they typically go.
MOVED = 0.12
DISTANCE = 3.0
COMMON_WORDS = 50


def add_noise(text: Text, random: np.random.Generator) -> Text:
    """No sentence may be empty, and none becomes so."""
    kept = random.random(len(text.tokens)) >= DROPPED
    kept[text.offsets[:-1]] = True
    extra = np.flatnonzero(random.random(len(text.tokens)) < INSERTED)
    counts = text.counts
    common = np.argsort(-counts, kind="stable")[:COMMON_WORDS]
    inserted = random.choice(common, len(extra), p=counts[common] / counts[common].sum())
    places = np.concatenate([np.flatnonzero(kept), extra])
    sentences = np.repeat(np.arange(len(text)), text.lengths)[places]
    shifts = random.normal(0, DISTANCE, len(places)) * (random.random(len(places)) < MOVED)
    tokens = np.concatenate([text.tokens[kept], inserted]).astype(np.int32)
    order = np.lexsort((places + shifts, sentences))
    return Text(text.words, tokens[order], offsets_of(np.bincount(sentences)))
