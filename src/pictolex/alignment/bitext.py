"""Sentences and sentence pairs as flat arrays of word ids, the form that kernels read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from pictolex.storage.arrays import ArrayFormat

BITEXT = ArrayFormat("bitext", 1)
SIDES = ("source", "target")


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where each run of these lengths starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def take_runs(offsets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions that the chosen runs cover, and those runs' new offsets."""
    lengths = np.diff(offsets)[rows]
    taken = offsets_of(lengths)
    return np.arange(taken[-1]) + np.repeat(offsets[:-1][rows] - taken[:-1], lengths), taken


@dataclass(frozen=True)
class Text:
    """Sentence `n` is `tokens[offsets[n] : offsets[n + 1]]`; a token is an index into `words`."""

    words: list[str]
    tokens: np.ndarray  # int32
    offsets: np.ndarray  # int64

    @classmethod
    def from_sentences(
        cls, sentences: Iterable[Sequence[str]], known: Sequence[str] = ()
    ) -> "Text":
        """The `known` words keep their ids. The others follow them, most frequent first."""
        sentences = list(sentences)
        counts = Counter(chain.from_iterable(sentences))
        words = list(dict.fromkeys(chain(known, (word for word, _ in counts.most_common()))))
        ids = {word: n for n, word in enumerate(words)}
        tokens = np.fromiter(map(ids.__getitem__, chain.from_iterable(sentences)), np.int32)
        return cls(words, tokens, offsets_of([len(sentence) for sentence in sentences]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, n: int) -> np.ndarray:
        return self.tokens[self.offsets[n] : self.offsets[n + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.tokens, minlength=len(self.words))

    def sentences(self) -> Iterator[list[str]]:
        return ([self.words[token] for token in self[n].tolist()] for n in range(len(self)))

    def recoded(self, known: Sequence[str] = (), names: Sequence[str] = ()) -> "Text":
        """With the ids of the `known` words, and with other `names` for the words if given."""
        names = names or self.words
        ids = {word: n for n, word in enumerate(dict.fromkeys(chain(known, names)))}
        codes = np.fromiter(map(ids.__getitem__, names), np.int32)
        return Text(list(ids), codes[self.tokens], self.offsets)

    def select(self, rows: np.ndarray) -> "Text":
        """The sentences that a mask or an array of indices picks, with the same word ids."""
        positions, offsets = take_runs(self.offsets, rows)
        return Text(self.words, self.tokens[positions], offsets)


@dataclass(frozen=True)
class Bitext:
    """One pair for each line of input, the empty and the over-long among them."""

    source: Text
    target: Text

    @classmethod
    def from_sentences(
        cls, source: Iterable[Sequence[str]], target: Iterable[Sequence[str]]
    ) -> "Bitext":
        return cls(Text.from_sentences(source), Text.from_sentences(target))

    def __post_init__(self) -> None:
        if len(self.source) != len(self.target):
            raise ValueError(f"{len(self.source)} source, {len(self.target)} target sentences")

    def __len__(self) -> int:
        return len(self.source)

    @property
    def sides(self) -> tuple[Text, Text]:
        return self.source, self.target

    def swapped(self) -> "Bitext":
        return Bitext(self.target, self.source)

    def select(self, rows: np.ndarray) -> "Bitext":
        return Bitext(self.source.select(rows), self.target.select(rows))

    def usable(self, max_length: int) -> np.ndarray:
        """Which pairs have words on both sides, and no more than `max_length` on either."""
        lengths = np.stack([self.source.lengths, self.target.lengths])
        return np.asarray((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= max_length))

    def save(self, path: Path | str) -> None:
        sides = dict(zip(SIDES, self.sides, strict=True))
        arrays = {f"{name}/tokens": side.tokens for name, side in sides.items()}
        arrays |= {f"{name}/offsets": side.offsets for name, side in sides.items()}
        BITEXT.write(path, arrays, source=self.source.words, target=self.target.words)

    @classmethod
    def load(cls, path: Path | str) -> "Bitext":
        arrays, words = BITEXT.read(path)
        return cls(*(Text(words[s], arrays[f"{s}/tokens"], arrays[f"{s}/offsets"]) for s in SIDES))
