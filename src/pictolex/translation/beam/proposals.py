"""Which outputs the first stage tries: an inverted lexicon and inserted strings (section 3.4)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pictolex.alignment.pairs import WordPairs
from pictolex.config.chunks import SearchSettings
from pictolex.translation.beam.options import PAD, best_of_each, distinct_rows
from pictolex.translation.beam.vocabulary import Vocabulary

# A word's class counts as this many occurrences of it, when choosing what to insert around it.
CLASS_WEIGHT = 5.0
# A frame is a string with this in place of its one translated word.
CENTRE = -2


class Proposals(NamedTuple):
    """Scores are log-probabilities, best first, and -inf where a row has run out."""

    translations: np.ndarray  # by f and rank: e
    translation_scores: np.ndarray
    strings: np.ndarray  # by e and rank: e with untranslated words around it, padded
    string_scores: np.ndarray


def learn_proposals(
    vocabulary: Vocabulary,
    lexicon: np.ndarray,
    tokens: np.ndarray,
    fertilities: np.ndarray,
    segments: np.ndarray,
    width: int,
    settings: SearchSettings,
) -> Proposals:
    """`tokens` is the training text's e side, with each token's Viterbi fertility.

    A string has up to `width` words, which share their number in `segments`.
    """
    words = len(vocabulary.e_classes)
    rows = WordPairs(*vocabulary[:2]).rows
    joint = lexicon * (np.bincount(tokens, fertilities, words) + 0.1)[rows]
    inverted = joint / np.bincount(vocabulary.columns, joint)[vocabulary.columns]
    translations, translation_scores = _ranked(
        sparse.coo_array((inverted, (vocabulary.columns, rows))), settings.translations
    )
    strings, string_scores = _ranked_strings(
        *_frames(tokens, fertilities, segments, width), vocabulary.e_classes, settings.insertions
    )
    return Proposals(translations, translation_scores, strings, string_scores)


def _ranked_strings(
    centres: np.ndarray, frames: np.ndarray, classes: np.ndarray, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each word in its commonest frames, and in those of its class."""
    words = np.arange(len(classes))
    # Every word, seen translated or not, is at least proposed bare.
    bare = np.tile([CENTRE] + [PAD] * (frames.shape[1] - 1), (len(words), 1))
    frames, kinds = distinct_rows(np.concatenate([frames, bare]))
    counts = sparse.csr_array((np.ones(len(kinds)), (np.append(centres, words), kinds)))
    members = sparse.csr_array((np.ones(len(words)), (words, classes)))
    by_class = _relative_to_commonest((members.T @ counts).tocoo(), limit)
    mixed = _relative_to_commonest((counts + CLASS_WEIGHT * members @ by_class).tocoo(), limit)
    chosen, scores = _ranked(mixed.tocoo(), limit)
    strings = np.where(frames[chosen] == CENTRE, words[:, None, None], frames[chosen])
    return strings.astype(np.int32), scores


def _frames(
    tokens: np.ndarray, fertilities: np.ndarray, segments: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each translated word with each choice of the untranslated words next to it."""
    places = np.flatnonzero(fertilities)
    silent = np.append(np.where(fertilities == 0, segments, -1), [-1] * width)
    centres, frames = [], []
    for length in range(1, width + 1):
        for before in range(length):
            window = places[:, None] + np.arange(length) - before
            fits = (silent[window] == segments[places, None]).sum(axis=1) == length - 1
            frame = np.full((fits.sum(), width), PAD, np.int32)
            frame[:, :length] = tokens[window[fits]]
            frame[:, before] = CENTRE
            centres.append(tokens[places[fits]])
            frames.append(frame)
    return np.concatenate(centres), np.concatenate(frames)


def _relative_to_commonest(counts: sparse.coo_array, limit: int) -> sparse.csr_array:
    kept = best_of_each(counts.row, counts.data, limit)
    rows, shares = counts.row[kept], counts.data[kept]
    shares = shares / shares[np.searchsorted(rows, rows)]
    return sparse.csr_array((shares, (rows, counts.col[kept])), counts.shape)


def _ranked(chances: sparse.coo_array, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's likeliest columns, and their logs."""
    kept = best_of_each(chances.row, chances.data, limit)
    kept = kept[chances.data[kept] > 0]
    rows = chances.row[kept]
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
    columns = np.zeros((chances.shape[0], limit), np.int32)
    scores = np.full(columns.shape, -np.inf, np.float32)
    columns[rows, ranks], scores[rows, ranks] = chances.col[kept], np.log(chances.data[kept])
    return columns, scores
