"""The parallel text that back-translation makes, as later stages read it."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.links import Links
from pictolex.storage.arrays import ArrayFormat
from pictolex.translation.unsupervised.spelling import Speller

SYNTHETIC = ArrayFormat("synthetic-bitext", 1)
# What a pair was made from. Its other side is a machine's.
SOURCE_TEXT, TARGET_TEXT, LEXICON = range(3)
REDRAWN = 0.5
# The commonest words' translations depend on grammar, which a random draw would break.
FUNCTION_WORDS = 30


@dataclass(frozen=True)
class Synthetic:
    """The two sides share one list of words, since either may copy a word of the other."""

    bitext: Bitext
    links: Links
    origins: np.ndarray
    word_bonus: float  # the decoder's weight for length that kept a round trip's length
    speller: Speller  # how the source side was respelt

    def into_real_text(self, seed: int) -> Bitext:
        """The pairs whose target side is a person's, with a source as varied as a person's.

        A decoder keeps to its favourite of several synonyms. So some of its words are drawn again,
        from the words of the real source text that it translates as the same target word.
        """
        (source, target), links, sentences = self.bitext.sides, self.links, self.links.sentences
        places = [
            text.offsets[sentences] + at
            for text, at in zip(self.bitext.sides, links.pairs.T, strict=True)
        ]
        alone = np.logical_and(*(np.bincount(own)[own] == 1 for own in places))
        ours, theirs = links.words(self.bitext)
        real = np.flatnonzero(alone & (self.origins[sentences] == SOURCE_TEXT))
        real = real[np.argsort(theirs[real], kind="stable")]
        first, stop = (np.searchsorted(theirs[real], theirs, side) for side in ("left", "right"))
        random = np.random.default_rng(seed)
        drawn = alone & (stop > first) & (random.random(len(alone)) < REDRAWN)
        drawn &= ~np.isin(theirs, np.argsort(-target.counts, kind="stable")[:FUNCTION_WORDS])
        tokens = source.tokens.copy()
        tokens[places[0][drawn]] = ours[real[random.integers(first[drawn], stop[drawn])]]
        return Bitext(replace(source, tokens=tokens), target).select(self.origins == TARGET_TEXT)

    def save(self, path: Path | str) -> None:
        source, target = self.bitext.source, self.bitext.target
        arrays = {
            "source/tokens": source.tokens,
            "source/offsets": source.offsets,
            "target/tokens": target.tokens,
            "target/offsets": target.offsets,
            "links/pairs": self.links.pairs,
            "links/offsets": self.links.offsets,
            "origins": self.origins,
        }
        header = {"words": source.words, "bonus": self.word_bonus, "speller": asdict(self.speller)}
        SYNTHETIC.write(path, arrays, **header)

    @classmethod
    def load(cls, path: Path | str) -> "Synthetic":
        arrays, header = SYNTHETIC.read(path)
        source, target = (
            Text(header["words"], arrays[f"{side}/tokens"], arrays[f"{side}/offsets"])
            for side in ("source", "target")
        )
        links = Links(arrays["links/pairs"], arrays["links/offsets"])
        speller = Speller(**header["speller"])
        return cls(Bitext(source, target), links, arrays["origins"], header["bonus"], speller)
