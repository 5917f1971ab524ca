"""The first phrase table: each word's best candidates in the lexicon, and their collocations."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from pictolex.alignment.bitext import Text, offsets_of
from pictolex.lexicon.scores import Scores
from pictolex.lexicon.table import top_k
from pictolex.translation.phrases.extraction import ORIENTATIONS
from pictolex.translation.phrases.index import ABSENT, number_phrases
from pictolex.translation.phrases.table import FEATURES, PhraseTable

CANDIDATES = 10
# A typical word's last candidate is this much less likely than its first, in nats.
SPREAD = 3.5
# The commonest words may be left out, since the other language may have no such function word.
DROPPABLE = 30
DROPPING = -2.0
# A word's first few candidates also offer their collocations, such as "parking lot".
EXTENDED = 3
EXTRA_WORD = -1.0
COLLOCATION_SHARE = 0.3
# Two candidates of one word that are often neighbours probably translate it together.
NEIGHBOUR_SHARE = 0.05
Phrase = tuple[int, ...]


@dataclass(frozen=True)
class Seed:
    """One direction of a lexicon. The arrays are source words × candidates, best first."""

    source_words: list[str]
    target_words: list[str]
    candidates: np.ndarray
    direct: np.ndarray  # log p(candidate | word)
    inverse: np.ndarray  # log p(word | candidate)

    def table(self, target: Text) -> PhraseTable:
        """Source ids are the lexicon's, and target ids those of `target`."""
        ids = {word: n for n, word in enumerate(target.words)}
        candidates = np.array([ids[word] for word in self.target_words])[self.candidates].tolist()
        collocations = _collocations(target)
        entries: list[dict[Phrase, tuple[float, float]]] = []
        for word, own in enumerate(candidates):
            entry: dict[Phrase, tuple[float, float]] = {}
            for rank, candidate in enumerate(own):
                direct, inverse = self.direct[word, rank], self.inverse[word, rank]
                entry[candidate,] = direct, inverse
                for phrase, share in collocations.get(candidate, []) if rank < EXTENDED else []:
                    if share > COLLOCATION_SHARE or set(phrase) <= set(own[: CANDIDATES // 2]):
                        entry.setdefault(phrase, (direct + EXTRA_WORD * len(phrase[1:]), inverse))
            entries.append(entry | {(): (DROPPING, DROPPING)} if word < DROPPABLE else entry)
        phrases = [phrase for entry in entries for phrase in entry]
        features = np.zeros((len(phrases), len(FEATURES)), np.float16)
        features[:, :2] = [scores for entry in entries for scores in entry.values()]
        return PhraseTable(
            np.arange(len(entries)),
            offsets_of([len(entry) for entry in entries]),
            np.array([word for phrase in phrases for word in phrase], np.int32),
            offsets_of([len(phrase) for phrase in phrases]),
            features,
            np.zeros((len(phrases), 2, ORIENTATIONS), np.float16),
        )

    def pairs(self) -> list[tuple[str, str]]:
        """Each word and its best candidate."""
        best = (self.target_words[word] for word in self.candidates[:, 0])
        return list(zip(self.source_words, best, strict=True))


def _collocations(text: Text) -> dict[int, list[tuple[Phrase, float]]]:
    """Phrases of two or three words, each with the share of a word's occurrences that it holds."""
    numbers, counts = number_phrases(text, 3)[1], text.counts
    found: dict[int, list[tuple[Phrase, float]]] = defaultdict(list)
    for length in (2, 3):
        places = np.flatnonzero(numbers[:, length - 1] != ABSENT)
        _, firsts, seen = np.unique(numbers[places, length - 1], True, return_counts=True)
        phrases = text.tokens[places[firsts[seen > 2], None] + np.arange(length)]
        shares = seen[seen > 2, None] / counts[phrases]
        for row, column in np.argwhere(shares > NEIGHBOUR_SHARE):
            phrase = tuple(phrases[row].tolist())
            found[phrase[column]].append((phrase, shares[row, column]))
    return found


def both_seeds(scores: Scores) -> tuple[Seed, Seed]:
    """From source to target, and back."""
    rows, row_values = [], []
    columns = np.empty((len(scores.target_words), 0), np.int64)
    column_values = np.empty(columns.shape, np.float32)
    for words, block in scores.row_blocks():
        best, values = top_k(block, CANDIDATES)
        rows.append(best)
        row_values.append(values)
        best, values = top_k(np.ascontiguousarray(block.T), CANDIDATES)
        kept, column_values = top_k(np.hstack([column_values, values]), CANDIDATES)
        columns = np.take_along_axis(np.hstack([columns, words[best]]), kept, axis=1)
    forward, backward = np.concatenate(row_values), column_values
    # Scores have no unit, so their own gaps set the temperature.
    scale = SPREAD / (np.median(forward[:, 0] - forward[:, -1]) or 1)
    forward, backward = forward * scale, backward * scale

    def seed(
        words: tuple[list[str], list[str]], best: np.ndarray, own: np.ndarray, other: np.ndarray
    ) -> Seed:
        totals = other[:, 0] - log_softmax(other, axis=1)[:, 0]
        return Seed(*words, best, log_softmax(own, axis=1), own - totals[best])

    return (
        seed((scores.source_words, scores.target_words), np.concatenate(rows), forward, backward),
        seed((scores.target_words, scores.source_words), columns, backward, forward),
    )
