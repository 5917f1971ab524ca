"""One pair's dictionary, as the page searches, explains and reviews it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pictolex.evaluation.lexicon_words import GoldWords
from pictolex.explore.evidence import evidence
from pictolex.lexicon.scores import Scores
from pictolex.report.data_files import write_words

LISTED = 3  # translations in a word's row of the list, and found by a search
FEATURED_RANKS = slice(12, 200)  # past the function words, and still with many photos


@dataclass(frozen=True)
class Dictionary:
    source: str
    target: str
    lexicon: pd.DataFrame
    scores: Scores
    gold: GoldWords
    known: Sequence[tuple[str, str, str]] = ()
    """The verdicts that the run was given."""


def write_dictionary(
    folder: Path, name: str, dictionary: Dictionary, candidates: int, budget: float
) -> None:
    """A word's entry is its gold answers, then `[target, score, confidence, *evidence]` lists."""
    scores = dictionary.scores
    table = dictionary.lexicon[dictionary.lexicon["rank"] <= candidates]
    sources = pd.Index(scores.source_words).get_indexer(pd.Index(table["source"]))
    # A translation that the user typed may be outside the vocabulary, and so without evidence.
    words = list(dict.fromkeys([*scores.target_words, *table["target"]]))
    targets = pd.Index(words).get_indexer(pd.Index(table["target"]))
    scored = targets < len(scores.target_words)
    found = evidence(scores, sources, targets * scored)
    terms = {name: values * scored for name, values in found.items() if values.any()}
    rated = "confidence" in table
    columns = [
        targets.tolist(),
        table["score"].round(2).tolist(),
        table["confidence"].round(4).tolist() if rated else [None] * len(table),
        *(values.round(2).tolist() for values in terms.values()),
    ]
    entries: list[list[Any]] = [[dictionary.gold.translations(w)] for w in scores.source_words]
    for source, candidate in zip(sources.tolist(), zip(*columns, strict=True), strict=True):
        entries[source].append(candidate)

    counts = np.array([dictionary.gold.counts.get(word, 0) for word in scores.source_words])
    confidence = np.array([entry[1][2] if rated else 0 for entry in entries])
    is_word = np.array([any(map(str.isalnum, word)) for word in scores.source_words])
    # The uses of a word that its translation is expected to get wrong.
    queue = np.argsort(-(1 - confidence) * np.maximum(counts, 1), kind="stable")
    featured = np.arange(len(entries))[FEATURED_RANKS] if len(entries) > 24 else queue
    index = {
        "name": name,
        "source": dictionary.source,
        "target": dictionary.target,
        "words": scores.source_words,
        "targets": words,
        "counts": counts.tolist() if counts.any() else None,
        "best": [[candidate[0] for candidate in entry[1 : 1 + LISTED]] for entry in entries],
        "confidence": confidence.tolist() if rated else None,
        "evidence": list(terms),
        "queue": queue[is_word[queue]].tolist(),
        "featured": int(featured[np.argmax((confidence + is_word)[featured])]),
        "known": list(dictionary.known),
    }
    write_words(folder, index, entries, budget, least=2)
