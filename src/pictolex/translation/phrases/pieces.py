"""Any text as pieces that the search can take: none empty, and none too long."""

import unicodedata

import numpy as np

from pictolex.alignment.bitext import Text
from pictolex.translation.phrases.search import LONGEST_SENTENCE


def cut_into_pieces(text: Text, longest: int = LONGEST_SENTENCE) -> tuple[Text, np.ndarray]:
    """The pieces, and the sentence of each. A cut follows punctuation where there is any."""
    cuts: list[int] = []
    for sentence in np.flatnonzero(text.lengths > longest):
        start, end = text.offsets[sentence : sentence + 2].tolist()
        while end - start > longest:
            places = range(start + longest, start + longest // 4, -1)
            start = max(places, key=lambda place: _pause(text.words[text.tokens[place - 1]]))
            cuts.append(start)
    offsets = np.union1d(text.offsets, np.array(cuts, np.int64))
    sentences = np.searchsorted(text.offsets, offsets[:-1], side="right") - 1
    return Text(text.words, text.tokens, offsets), sentences


def _pause(word: str) -> int:
    return 2 if word in {*".!?。！？।؟"} else all(unicodedata.category(c) == "Po" for c in word)
