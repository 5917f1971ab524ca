"""Numbers for a text's phrases: a trie held as one sorted array of (prefix, last word) keys."""

from collections.abc import Callable

import numpy as np

from pictolex.alignment.bitext import Text

ABSENT = -1
WORD_BITS = 28


def number_phrases(text: Text, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The keys, and the number of the phrase at each position and of each length less one."""
    levels: list[np.ndarray] = []

    def number(keys: np.ndarray) -> np.ndarray:
        first = sum(map(len, levels))
        distinct, numbers = np.unique(keys, return_inverse=True)
        levels.append(distinct)
        return first + numbers

    numbers = _walk(text, longest, number)
    return np.concatenate(levels), numbers


def find_phrases(text: Text, longest: int, known: np.ndarray) -> np.ndarray:
    """The numbers that `number_phrases` gave to this text's phrases, or `ABSENT`."""
    return _walk(text, longest, lambda keys: look_up(known, keys))


def look_up(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's number, or `ABSENT`."""
    slots = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[slots] == keys, slots, ABSENT)


def _walk(text: Text, longest: int, number: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    numbers = np.full((len(text.tokens), longest), ABSENT, np.int32)
    positions, ends = np.arange(len(text.tokens)), np.repeat(text.offsets[1:], text.lengths)
    prefixes = np.full(len(positions), ABSENT, np.int64)
    for more in range(longest):
        found = number((prefixes + 1 << WORD_BITS) + text.tokens[positions + more])
        numbers[positions, more] = found
        goes_on = (found != ABSENT) & (positions + more + 1 < ends[positions])
        positions, prefixes = positions[goes_on], found[goes_on]
    return numbers
