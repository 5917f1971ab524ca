"""The Viterbi chunking of a text, and the form in which people read it (Figure 5)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pictolex.alignment.bitext import Bitext
from pictolex.translation.beam.options import PAD
from pictolex.translation.chunks.inside import unpack


class ChunkPairs(NamedTuple):
    """A row for each pair of chunks: their padded words, and their heads' positions in them."""

    e: np.ndarray
    f: np.ndarray
    heads: np.ndarray


@dataclass(frozen=True)
class Chunkings:
    """Pair `n`'s packed chunks fill its target's places in `chunks`, in order, and then zeros."""

    bitext: Bitext
    chunks: np.ndarray

    def pairs(self, size: int) -> ChunkPairs:
        source, target = self.bitext.source, self.bitext.target
        used = self.chunks != 0
        sentences = np.repeat(np.arange(len(target)), target.lengths)[used]
        i, i_stop, i_head, j, j_stop, j_head = unpack.py_func(self.chunks[used])
        return ChunkPairs(
            _padded(target.tokens, target.offsets[sentences] + i, i_stop - i, size),
            _padded(source.tokens, source.offsets[sentences] + j, j_stop - j, size),
            np.column_stack([i_head - i, j_head - j]),
        )

    def with_joined_neighbours(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The e and f rows of each run of chunks that could itself be one chunk of this size."""
        source, target = self.bitext.source, self.bitext.target
        used = self.chunks != 0
        sentences = np.repeat(np.arange(len(target)), target.lengths)[used]
        i, i_stop, _, j, j_stop, _ = unpack.py_func(self.chunks[used])
        e, f = [], []
        for run in range(1, min(size, len(i)) + 1):
            window = np.arange(len(i) - run + 1)[:, None] + np.arange(run)
            first, last = window[:, 0], window[:, -1]
            start, stop = j[window].min(axis=1), j_stop[window].max(axis=1)
            e_lengths, f_lengths = i_stop[last] - i[first], (j_stop - j)[window].sum(axis=1)
            fits = (sentences[first] == sentences[last]) & (stop - start == f_lengths)
            fits &= np.maximum(e_lengths, f_lengths) <= size
            e_starts = target.offsets[sentences[first]] + i[first]
            f_starts = source.offsets[sentences[first]] + start
            e.append(_padded(target.tokens, e_starts[fits], e_lengths[fits], size))
            f.append(_padded(source.tokens, f_starts[fits], f_lengths[fits], size))
        return np.concatenate(e), np.concatenate(f)

    def lines(self) -> Iterator[str]:
        """`source chunks <tab> target chunks` for each pair, or nothing if it was left out.

        A star marks a head, and chunks with the same number translate each other.
        """
        offsets = self.bitext.target.offsets.tolist()
        sentences = zip(self.bitext.source.sentences(), self.bitext.target.sentences(), strict=True)
        for n, (source, target) in enumerate(sentences):
            packed = self.chunks[offsets[n] : offsets[n + 1]].tolist()
            chunks = [unpack.py_func(chunk) for chunk in packed if chunk]
            sides = (
                _bracketed(source, [chunk[3:] for chunk in chunks]),
                _bracketed(target, [chunk[:3] for chunk in chunks]),
            )
            yield "\t".join(sides) if chunks else ""


def _bracketed(words: list[str], chunks: list[tuple[int, ...]]) -> str:
    return " ".join(
        f"[ {' '.join('*' * (k == head) + words[k] for k in range(start, stop))} ]{number}"
        for number, (start, stop, head) in sorted(enumerate(chunks, 1), key=lambda item: item[1])
    )


def _padded(tokens: np.ndarray, starts: np.ndarray, lengths: np.ndarray, size: int) -> np.ndarray:
    window = tokens.take(starts[:, None] + np.arange(size), mode="clip")
    return np.where(np.arange(size) < lengths[:, None], window, PAD)
