"""A back-off n-gram model as an automaton, so that a decoder's state is one integer."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pictolex.storage.kernels import inlined_kernel, kernel, lean_kernel

UNKNOWN, END, START = -1, -2, -3
MARKERS = 3
NO_CONTEXT = -1
_VACANT = -2
_FIELDS = ("contexts", "last_words", "log_probabilities", "backoffs")

# One n-gram. A state is the slot of the n-gram that is its context. Unigrams come first, by word.
_SLOT = np.dtype(
    [
        ("context", np.int32),  # in a unigram, which has none: where the hashed slots start
        ("word", np.int32),
        ("log_probability", np.float32),
        ("backoff", np.float32),
        ("next", np.int32),  # the longest suffix that can matter to a later word
        ("shorter", np.int32),  # the state to back off to
        ("followers", np.uint64),  # a Bloom filter of next words, which spares most cache misses
    ],
    align=True,
)


@dataclass(frozen=True)
class LanguageModel:
    """N-grams, shortest first, each an earlier one (or `NO_CONTEXT`) and a word. Logs are natural.

    Word ids are positions in `words`, or a marker. A word with no unigram scores as `UNKNOWN`.
    """

    words: list[str]
    contexts: np.ndarray
    last_words: np.ndarray
    log_probabilities: np.ndarray
    backoffs: np.ndarray

    @cached_property
    def table(self) -> np.ndarray:
        """What `advance` reads."""
        unigrams = len(self.words) + MARKERS
        table = np.zeros(unigrams + len(self.contexts) * 3 // 2 + 1, _SLOT)
        table["context"] = _VACANT
        matters = self.backoffs != 0
        matters[self.contexts[self.contexts != NO_CONTEXT]] = True
        _fill(table, unigrams, matters, *self.arrays("").values())
        return table

    @property
    def start(self) -> int:
        """The state before a sentence's first word."""
        return int(self.table[START + MARKERS]["next"])

    def score(self, tokens: np.ndarray, offsets: np.ndarray, whole: bool = True) -> np.ndarray:
        """Each sentence's log-probability. What is not `whole` has no start and no end."""
        return _score(self.table, self.start if whole else NO_CONTEXT, whole, tokens, offsets)

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}/{field}": getattr(self, field) for field in _FIELDS}

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, np.ndarray], name: str, words: list[str]
    ) -> "LanguageModel":
        return cls(words, *(arrays[f"{name}/{field}"] for field in _FIELDS))


@inlined_kernel
def _follower_bit(word: int) -> np.uint64:
    return np.uint64(1) << np.uint64(word & 63)


@inlined_kernel
def _find(table: np.ndarray, state: int, word: int) -> int:
    """The slot that holds an n-gram longer than one word, or else the vacant one that would."""
    key = (np.uint64(state) << np.uint64(32)) + np.uint64(word + MARKERS)
    mixed = (key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
    first = table[0].context
    slot = first + np.int64((mixed * np.uint64(len(table) - first)) >> np.uint64(32))
    while True:
        entry = table[slot]
        if entry.context == _VACANT or (entry.context == state and entry.word == word):
            return slot
        slot = slot + 1 if slot + 1 < len(table) else first


@lean_kernel
def advance(table: np.ndarray, state: int, word: int) -> tuple[float, int]:
    """The log-probability of `word` in `state`, and the state after it."""
    unigram = table[word + MARKERS]
    word = unigram.word
    bit = _follower_bit(word)
    total = 0.0
    while state != NO_CONTEXT:
        context = table[state]
        if context.followers & bit:
            entry = table[_find(table, state, word)]
            if entry.context != _VACANT:
                return total + entry.log_probability, entry.next
        total += context.backoff
        state = context.shorter
    return total + unigram.log_probability, unigram.next


@kernel
def _fill(
    table: np.ndarray,
    unigrams: int,
    matters: np.ndarray,
    contexts: np.ndarray,
    last_words: np.ndarray,
    log_probabilities: np.ndarray,
    backoffs: np.ndarray,
) -> None:
    slots = np.empty(len(contexts), np.int64)
    for slot in range(unigrams):
        table[slot].context, table[slot].word = unigrams, UNKNOWN
    for ngram in range(len(contexts)):
        word = last_words[ngram]
        if contexts[ngram] == NO_CONTEXT:
            state, slot, shorter = unigrams, word + MARKERS, NO_CONTEXT
        else:
            state = slots[contexts[ngram]]
            slot = _find(table, state, word)
            shorter = advance(table, np.int64(table[state].shorter), np.int64(word))[1]
            table[state].followers |= _follower_bit(word)
        slots[ngram] = slot
        entry = table[slot]
        entry.context, entry.word, entry.shorter = state, word, shorter
        entry.log_probability, entry.backoff = log_probabilities[ngram], backoffs[ngram]
        entry.next = slot if matters[ngram] else shorter
    for slot in range(unigrams):
        if table[slot].word == UNKNOWN:
            table[slot] = table[UNKNOWN + MARKERS]


@kernel
def _score(
    table: np.ndarray, start: int, ends: bool, tokens: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    totals = np.zeros(len(offsets) - 1)
    for sentence in range(len(totals)):
        state, end = start, offsets[sentence + 1]
        for position in range(offsets[sentence], end + ends):
            word = tokens[position] if position < end else END
            log_probability, state = advance(table, state, word)
            totals[sentence] += log_probability
    return totals
