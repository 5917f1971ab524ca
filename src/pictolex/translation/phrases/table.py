"""The phrase table: each source phrase's translations, with their features."""

from dataclasses import dataclass

import numpy as np

from pictolex.alignment.bitext import Bitext, offsets_of
from pictolex.alignment.links import Links
from pictolex.translation.phrases.extraction import OCCURRENCE, ORIENTATIONS, extract
from pictolex.translation.phrases.index import number_phrases

FEATURES = (
    "direct",  # log p(target | source)
    "inverse",
    "direct_lexical",
    "inverse_lexical",
    "inserted",  # target words with no link
    "dropped",  # source words with no link
    "rarity",  # one over the pair's count
)
KEPT = 30
DISCOUNT = 0.75
# How many occurrences the average orientation of a source or target phrase is worth.
ORIENTATION_PRIOR = 2.0


@dataclass(frozen=True)
class PhraseTable:
    """The phrase that `keys` numbers `p` has the rows `starts[p] : starts[p + 1]`."""

    keys: np.ndarray
    starts: np.ndarray
    tokens: np.ndarray  # row `r` translates to `tokens[offsets[r] : offsets[r + 1]]`
    offsets: np.ndarray
    features: np.ndarray  # rows × FEATURES
    orientations: (
        np.ndarray
    )  # rows × (its own, the next phrase's) × ORIENTATIONS; log-probabilities


def learn_table(bitext: Bitext, links: Links, longest: int, threads: int = 1) -> PhraseTable:
    found = extract(bitext, links, longest, threads)
    found = np.concatenate([found, _stranded_words(bitext, links, found)])
    keys, numbers = number_phrases(bitext.source, longest)
    sources = numbers[found["source"], found["source_length"] - 1].astype(np.int64)
    targets = number_phrases(bitext.target, longest)[1][found["target"], found["target_length"] - 1]
    pairs, rows, counts = np.unique(sources << 32 | targets, False, True, True)
    sources, targets = pairs >> 32, pairs & 0xFFFFFFFF

    def mean(side: str, of_words: np.ndarray) -> np.ndarray:
        running, first = np.concatenate([[0], np.cumsum(of_words)]), found[side]
        totals = np.bincount(rows, running[first + found[f"{side}_length"]] - running[first])
        return (totals / counts).astype(np.float32)

    direct_lexical, inserted = _word_scores(bitext, links)
    inverse_lexical, dropped = _word_scores(bitext.swapped(), links.swapped())
    columns = [
        _smoothed(counts, sources, targets),
        _smoothed(counts, targets, sources),
        mean("target", direct_lexical),
        mean("source", inverse_lexical),
        mean("target", inserted),
        mean("source", dropped),
        1 / counts,
    ]
    kept = best_of_groups(sources, columns[0] + sum(columns[1:4]) / 4, KEPT)
    example = np.empty(len(pairs), np.int64)
    example[rows] = np.arange(len(rows))
    first, lengths = found["target"][example[kept]], found["target_length"][example[kept]]
    offsets = offsets_of(lengths)
    return PhraseTable(
        keys,
        offsets_of(np.bincount(sources[kept], minlength=len(keys))),
        bitext.target.tokens[np.arange(offsets[-1]) + np.repeat(first - offsets[:-1], lengths)],
        offsets,
        np.stack([column[kept].astype(np.float16) for column in columns], axis=1),
        np.stack(
            [_orientations(rows, found[o], sources, targets, kept) for o in ("before", "after")], 1
        ),
    )


def best_of_groups(groups: np.ndarray, scores: np.ndarray, limit: int) -> np.ndarray:
    """The rows of each group's highest scores: by group, and then best first."""
    # A float's bits sort as it does once none is negative, so one integer sort does for both.
    shortfall = (scores.max(initial=0) - scores).astype(np.float32).view(np.int32)
    order = np.argsort(groups.astype(np.int64) << 32 | shortfall, kind="stable")
    ranks = np.arange(len(order)) - offsets_of(np.bincount(groups))[groups[order]]
    return order[ranks < limit]


def _stranded_words(bitext: Bitext, links: Links, found: np.ndarray) -> np.ndarray:
    """The links of words that never make a phrase alone, which could else not be translated."""
    source, target, sentences = bitext.source, bitext.target, links.sentences
    alone = np.zeros(len(source.words), bool)
    alone[source.tokens[found["source"][found["source_length"] == 1]]] = True
    wanted = ~alone[links.words(bitext)[0]]
    extra = np.zeros(wanted.sum(), OCCURRENCE)
    extra["source"] = (source.offsets[sentences] + links.pairs[:, 0])[wanted]
    extra["target"] = (target.offsets[sentences] + links.pairs[:, 1])[wanted]
    extra["source_length"] = extra["target_length"] = 1
    return extra


def _smoothed(counts: np.ndarray, given: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Kneser-Ney log-probabilities (Foster, Kuhn and Johnson 2006): most pairs are seen once."""
    lower = np.bincount(predicted)[predicted] / len(counts)
    spared = DISCOUNT * np.bincount(given)[given]
    return np.log((counts - DISCOUNT + spared * lower) / np.bincount(given, counts)[given])


def _link_counts(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each link, how many join the same two words."""
    _, same, counts = np.unique(sources.astype(np.int64) << 32 | targets, False, True, True)
    return counts[same]


def _word_scores(bitext: Bitext, links: Links) -> tuple[np.ndarray, np.ndarray]:
    """Each target token's log-probability given the words it links to, and whether it has none."""
    target = bitext.target
    source_words, target_words = links.words(bitext)
    chances = _link_counts(source_words, target_words) / np.bincount(source_words)[source_words]
    places = target.offsets[links.sentences] + links.pairs[:, 1]
    linked = np.bincount(places, minlength=len(target.tokens))
    scores = np.bincount(places, chances, len(target.tokens)) / np.maximum(linked, 1)
    loose = target.tokens[linked == 0]
    scores[linked == 0] = np.bincount(loose)[loose] / max(len(loose), 1)
    return np.log(scores), linked == 0


def _orientations(
    rows: np.ndarray, seen: np.ndarray, sources: np.ndarray, targets: np.ndarray, kept: np.ndarray
) -> np.ndarray:
    """A pair's counts, smoothed by those of its two phrases (Chen, Foster and Kuhn 2013)."""

    def smoothed(groups: np.ndarray, wanted: np.ndarray, prior: np.ndarray) -> np.ndarray:
        size = (groups.max(initial=0) + 1) * ORIENTATIONS
        counts = np.bincount(groups * ORIENTATIONS + seen, minlength=size).astype(np.float32)
        counts = counts.reshape(-1, ORIENTATIONS).take(wanted, axis=0) + ORIENTATION_PRIOR * prior
        return counts / np.einsum("ro->r", counts)[:, None]

    overall = np.bincount(seen, minlength=ORIENTATIONS).astype(np.float32) + 1
    overall /= overall.sum()
    prior = smoothed(sources[rows], sources[kept], overall)
    prior += smoothed(targets[rows], targets[kept], overall)
    return np.log(smoothed(rows, kept, prior / 2)).astype(np.float16)
