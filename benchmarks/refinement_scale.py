"""Time and memory of `refined` on two generated corpora with a given number of words each.

Words are Zipf-distributed stems with endings, and features and vectors are random. So the figures
say nothing of quality. The dictionary and the scores are written as in a run.
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa

from pictolex.captioner.words import WordVectors
from pictolex.config.refinement import RefinementSettings
from pictolex.corpus.tables import Corpus
from pictolex.lexicon.refinement.confidence import write_with_confidence
from pictolex.lexicon.refinement.learning import refine

TOKENS_PER_WORD, CAPTION_LENGTH, CAPTIONS_PER_PHOTO = 60, 12, 5
ENDINGS = ("", "e", "en", "s")


def generate(words: int, seed: int) -> tuple[Corpus, WordVectors]:
    """Half as many forms again lie outside the vocabulary."""
    rng, letters = np.random.default_rng(seed), list("abcdefghiklmnoprstuvwz")
    stems = ("".join(rng.choice(letters, rng.integers(4, 10))) for _ in range(words // 2))
    forms = rng.permutation(sorted({stem + end for stem in stems for end in ENDINGS}))
    shares = 1 / np.arange(1, words * 3 // 2 + 1)
    counts = np.ceil(shares / shares.sum() * words * TOKENS_PER_WORD).astype(np.int64)
    tokens = rng.permutation(np.arange(len(counts)).repeat(counts))
    offsets = np.arange(0, len(tokens), CAPTION_LENGTH)

    photos = pa.array([f"{seed}-{i // CAPTIONS_PER_PHOTO}" for i in range(len(offsets) - 1)])
    captions = pa.ListArray.from_arrays(offsets, pa.array(forms).take(tokens))
    table = pa.table({"image": photos, "digest": photos, "tokens": captions})
    corpus = Corpus(table, forms[:words].tolist(), counts[:words])
    vectors = rng.standard_normal((2, words, 256), np.float32)
    return corpus, WordVectors(corpus.words, corpus.counts, *vectors)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=int)
    words = parser.parse_args().words
    corpora, vectors = zip(generate(words, 0), generate(words, 1), strict=True)
    rng = np.random.default_rng(2)
    features = tuple(rng.random((len(c.photos), 2048)).astype(np.float16) for c in corpora)
    start = time.process_time()
    scores = refine(corpora, features, RefinementSettings(), vectors)
    with tempfile.TemporaryDirectory() as folder:
        scores.save(Path(folder, "scores"))
        write_with_confidence(Path(folder, "table"), Path(folder, "verdict"), scores, *corpora)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{words:,} words, {len(corpora[0].tokens):,} tokens and {len(features[0]):,} photos")
    print(f"{time.process_time() - start:.0f} CPU seconds, {peak:.2f} GB at most")
