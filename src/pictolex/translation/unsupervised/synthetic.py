"""The parallel text that back-translation makes, as later stages read it."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.links import Links
from pictolex.storage.arrays import ArrayFormat
from pictolex.translation.unsupervised.spelling import Speller

SYNTHETIC = ArrayFormat("synthetic-bitext", 1)
# What a pair was made from. Its other side is a machine's.
SOURCE_TEXT, TARGET_TEXT, LEXICON = range(3)


@dataclass(frozen=True)
class Synthetic:
    """The two sides share one list of words, since either may copy a word of the other."""

    bitext: Bitext
    links: Links
    origins: np.ndarray
    word_bonus: float  # the decoder's weight for length that kept a round trip's length
    speller: Speller  # how the source side was respelt

    @property
    def into_real_text(self) -> Bitext:
        """The pairs whose target side is a person's."""
        return self.bitext.select(self.origins == TARGET_TEXT)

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
