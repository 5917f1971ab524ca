"""Score one method's dictionary against a pair's gold dictionaries."""

from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pictolex.evaluation.lexicon_statistics import summarize
from pictolex.evaluation.lexicon_words import GoldDictionary, GoldWords
from pictolex.lexicon.reading import read_lexicon
from pictolex.lexicon.scores import Scores
from pictolex.storage.digests import digest_of
from pictolex.storage.files import JsonFormat

LEXICON_METRICS = JsonFormat("lexicon-metrics", 1)
PAIR_METRICS = JsonFormat("pair-metrics", 1)
FREQUENCY_BANDS = {1: "1–9", 10: "10–19", 20: "20–49", 50: "50–199", 200: "200+"}
CURVE_POINTS = 20


def evaluate_lexicon(
    scores: Scores, gold: GoldWords, confidence: Mapping[str, float], resamples: int
) -> dict[str, Any]:
    """`confidence` is that of each source word's first translation, or empty."""
    results, dictionaries = {}, gold.cut_to(scores.source_words, scores.target_words)
    first = next(iter(dictionaries.values()), None)
    for name, ranks in rank_gold(scores, dictionaries).items():
        dictionary, whole = dictionaries[name], ranks[:, 0]
        words = list(dictionary.covered)
        total = len(words) + dictionary.uncovered
        results[name] = {
            "signature": _signature(dictionary, scores.target_words, resamples),
            "words": len(words),
            "gold_words": total,
            "coverage": round(100 * len(words) / max(total, 1), 4),
            "known_words_left_out": dictionary.known,
            "whole_vocabulary": summarize(whole, resamples),
            "dictionary_candidates": summarize(ranks[:, 1], resamples),
            "all_gold_words": summarize(np.r_[whole, [np.inf] * dictionary.uncovered], resamples),
            **_breakdowns(dictionary, whole, resamples),
        }
        if first and dictionary is not first:
            fresh = ranks[np.array([word not in first.covered for word in words], bool)]
            results[name]["not_in_first_dictionary"] = {
                "whole_vocabulary": summarize(fresh[:, 0], resamples),
                "dictionary_candidates": summarize(fresh[:, 1], resamples),
            }
        if confidence and words:
            certainty = np.array([confidence[word] for word in words])
            results[name]["by_confidence"] = _by_confidence(whole, certainty, resamples)
        results[name]["ranks"] = dict(zip(words, whole.tolist(), strict=True))
    return {"shared_photos": gold.shared_photos, "dictionaries": results}


def rank_gold(scores: Scores, dictionaries: Mapping[str, GoldDictionary]) -> dict[str, np.ndarray]:
    """Where each covered word's best gold translation stands, from 1.

    The first column counts the whole target vocabulary; the second, the dictionary's words alone.
    """
    column = {word: position for position, word in enumerate(scores.target_words)}
    listed = {
        name: np.unique([column[t] for gold in d.covered.values() for t in gold.translations])
        for name, d in dictionaries.items()
    }
    ranks: dict[str, dict[str, tuple[int, int]]] = {name: {} for name in dictionaries}
    for words, rows in scores.row_blocks() if dictionaries else ():
        for word, row in zip((scores.source_words[i] for i in words), rows, strict=True):
            for name, dictionary in dictionaries.items():
                if gold := dictionary.covered.get(word):
                    best = min((column[t] for t in gold.translations), key=lambda t: (-row[t], t))
                    ahead = row > row[best]
                    ahead[:best] |= row[:best] == row[best]  # as in the dictionary file
                    ranks[name][word] = (1 + ahead.sum(), 1 + ahead[listed[name]].sum())
    return {
        name: np.array([ranks[name][word] for word in dictionary.covered], int).reshape(-1, 2)
        for name, dictionary in dictionaries.items()
    }


def read_confidence(lexicon: Path | str) -> dict[str, float]:
    """The confidence of each word's first translation; empty for a method that gives none."""
    table = read_lexicon(lexicon)
    if "confidence" not in table.column_names:
        return {}
    columns = (table[name].to_pylist() for name in ("source", "rank", "confidence"))
    return {word: value for word, rank, value in zip(*columns, strict=True) if rank == 1}


def gather_metrics(methods: Mapping[str, Path | str], default: str, path: Path | str) -> None:
    """One file with every method's scores, though not their ranks of single words."""
    gathered = {method: LEXICON_METRICS.read(file) for method, file in methods.items()}
    for metrics in gathered.values():
        for result in metrics["dictionaries"].values():
            del result["ranks"]
    PAIR_METRICS.write(path, {"default_method": default, "methods": gathered})


def _breakdowns(dictionary: GoldDictionary, ranks: np.ndarray, resamples: int) -> dict[str, Any]:
    starts, bands = list(FREQUENCY_BANDS), list(FREQUENCY_BANDS.values())
    words = dictionary.covered.values()
    frequency = np.array(
        [bands[bisect_right(starts, w.count) - 1] if w.count else "" for w in words]
    )
    parts = np.array([word.part_of_speech or "" for word in words])
    return {
        "by_frequency": {
            band: summarize(ranks[frequency == band], resamples)
            for band in bands
            if band in frequency.tolist()
        },
        "by_part_of_speech": {
            part: summarize(ranks[parts == part], resamples)
            for part in sorted(set(parts.tolist()) - {""})
        },
    }


def _by_confidence(ranks: np.ndarray, confidence: np.ndarray, resamples: int) -> dict[str, Any]:
    order = np.argsort(-confidence, kind="stable")
    ranks, confidence = ranks[order], confidence[order]
    sizes = np.unique(-(-len(ranks) * np.arange(1, CURVE_POINTS + 1) // CURVE_POINTS))
    return {
        "most_confident_third": summarize(ranks[: -(-len(ranks) // 3)], resamples),
        "curve": [
            {
                "coverage": round(100 * size / len(ranks), 4),
                "p@1": round(100 * float(np.mean(ranks[:size] == 1)), 4),
                "least_confidence": float(confidence[size - 1]),
                "mean_confidence": round(float(confidence[:size].mean()), 4),
            }
            for size in sizes.tolist()
        ],
    }


def _signature(dictionary: GoldDictionary, candidates: list[str], resamples: int) -> str:
    """Two scores are comparable when their signatures are equal."""
    gold = {word: sorted(entry.translations) for word, entry in dictionary.covered.items()}
    parts = {
        "words": len(gold),
        "gold": digest_of(gold)[:8],
        "candidates": len(candidates),
        "vocabulary": digest_of(sorted(candidates))[:8],
        "match": "any",
        "ties": "frequent",
        "resamples": resamples,
        "version": LEXICON_METRICS.version,
    }
    return "|".join(f"{key}:{value}" for key, value in parts.items())
