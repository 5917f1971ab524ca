"""A language's symbols: its words, then one for any other word, then the caption's end."""

import numpy as np

START = -1  # stands before a caption's first word, in place of an embedding's row


def symbol_count(words: int) -> int:
    return words + 2


def to_symbols(word_ids: np.ndarray, words: int) -> np.ndarray:
    return np.where(word_ids < 0, words, word_ids).astype(np.int64)
