"""Two invented languages that describe the same kind of scene, with a known dictionary.

A scene has a creature, its colour, an action and a place. Its features are the sum of a vector for
each of these. Helper words and the plural leave no trace in a photo.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from pictolex.corpus.tables import CAPTIONS, Corpus

SIZES = {"creature": 24, "colour": 8, "action": 12, "place": 10}
MEANINGS = [f"{kind}{number}" for kind, size in SIZES.items() for number in range(size)]
HELPERS = ["one", "many", "in", "is"]
WIDTH = 256
LOOKS = {m: np.random.default_rng([0, n]).normal(size=WIDTH) for n, m in enumerate(MEANINGS)}
LATIN, GREEK = "abcdefghiklmnoprstuv", "αβψδεφγηικλμνοπρστθω"


def draw_scenes(count, seed):
    rng = np.random.default_rng(seed)
    scenes = []
    for _ in range(count):
        creature = int(SIZES["creature"] * rng.random() ** 1.5)
        # Creatures have habits, so that a word's company says something about it.
        numbers = [creature, *((creature * k + rng.integers(3)) for k in (3, 5, 7))]
        parts = [f"{kind}{n % SIZES[kind]}" for kind, n in zip(SIZES, numbers, strict=True)]
        scenes.append((f"{seed}-{len(scenes)}", *parts, rng.random() < 0.4))
    return scenes


@dataclass
class ToyLanguage:
    seed: int
    alphabet: str = LATIN
    backwards: bool = False

    def __post_init__(self):
        rng = np.random.default_rng(self.seed)
        self.words = {
            meaning: "".join(rng.choice(list(self.alphabet), 2 if meaning in HELPERS else 6))
            for meaning in HELPERS + MEANINGS
        }
        ending = "".join(rng.choice(list(self.alphabet), 2))
        self.words |= {f"{m}s": self.words[m] + ending for m in MEANINGS if "creature" in m}

    def describe(self, scene, rng):
        _, creature, colour, action, place, several = scene
        meanings = ["many" if several else "one", *[colour] * (rng.random() < 0.7)]
        meanings += [creature + "s" * several, *["is", action] * (rng.random() < 0.7)]
        meanings += ["in", place] * (rng.random() < 0.7)
        return [self.words[meaning] for meaning in meanings][:: -1 if self.backwards else 1]

    def rows(self, scenes, photos=True, named=True):
        """Each is an image's name, its digest and a caption's tokens."""
        rng = np.random.default_rng(self.seed)
        return [
            (scene[0] if named else None, scene[0] if photos else None, self.describe(scene, rng))
            for scene in scenes
            for _ in range(2)
        ]


def corpus_of(rows, min_count=3):
    images, digests, tokens = zip(*rows, strict=True)
    columns = [["train"] * len(rows), images, digests, [" ".join(t) for t in tokens], tokens]
    counts = Counter(word for caption in tokens for word in caption).most_common()
    words, counts = zip(*(item for item in counts if item[1] >= min_count), strict=True)
    return Corpus(pa.table(columns, schema=CAPTIONS.schema), list(words), np.array(counts))


def features_of(corpus, scenes, noise=1.0):
    rng = np.random.default_rng(len(corpus))
    looks = {scene[0]: sum(LOOKS[part] for part in scene[1:5]) for scene in scenes}
    rows = [looks[photo] + noise * rng.normal(size=WIDTH) for photo in corpus.photos]
    return np.array(rows, np.float32).reshape(-1, WIDTH)
