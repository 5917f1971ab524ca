"""BLEU, chrF, WER and PER against one reference or many, with bootstrap intervals and tests."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import BLEU, CHRF

from pictolex.alignment.languages import Language
from pictolex.corpus.lines import all_lines, read_text
from pictolex.corpus.normalize import base_language
from pictolex.storage.files import JsonFormat

TRANSLATION_METRICS = JsonFormat("translation-metrics", 1)
TRANSLATION_COMPARISON = JsonFormat("translation-comparison", 1)
SEED = 12345
# Written without spaces. sacreBLEU's own Japanese tokenizer needs a further dictionary.
BLEU_TOKENIZERS = {"zh": "zh", **dict.fromkeys(["ja", "yue", "th", "lo", "km", "my"], "char")}

Words = Sequence[str]


class Measure(NamedTuple):
    statistics: np.ndarray  # a row a sentence; sums of rows give a score
    score: Callable[[list[float]], float]
    signature: str


def read_translations(path: Path | str) -> list[str]:
    return all_lines(read_text(Path(path), "utf-8"))


def score_translations(
    translations: Sequence[str], references: Sequence[Words], language: Language, resamples: int
) -> dict[str, Any]:
    """`references` holds each sentence's. One that has none is not scored."""
    return _summary(_measures(translations, references, language), resamples)[0]


def compare_translations(
    systems: Mapping[str, Sequence[str]],
    references: Sequence[Words],
    language: Language,
    resamples: int,
) -> dict[str, Any]:
    """Each system's scores, and Koehn's (2004) paired bootstrap test of every two."""
    scores, samples = {}, {}
    for name, translations in systems.items():
        measures = _measures(translations, references, language)
        scores[name], samples[name] = _summary(measures, resamples)
    tests = []
    for first, second in combinations(systems, 2):
        test: dict[str, Any] = {"first": first, "second": second}
        for metric, before in samples[first].items():
            changes = samples[second][metric] - before
            against = min((changes <= 0).sum(), (changes >= 0).sum())
            test[metric] = {
                "difference": round(scores[second][metric] - scores[first][metric], 2),
                "interval": _interval(changes),
                "p_value": min(1.0, round(2 * float(against + 1) / (resamples + 1), 5)),
            }
        tests.append(test)
    return {"systems": scores, "tests": tests}


def _summary(
    measures: dict[str, Measure], resamples: int
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The scores, and those of resampled test sets, which are the same for every system."""
    size = len(measures["bleu"].statistics)
    samples = {
        name: np.array([own.score((w @ own.statistics).tolist()) for w in _draws(size, resamples)])
        for name, own in measures.items()
    }
    summary = {
        **{
            name: round(m.score(m.statistics.sum(axis=0).tolist()), 2)
            for name, m in measures.items()
        },
        "sentences": size,
        "intervals": {name: _interval(own) for name, own in samples.items()},
        "signatures": {name: own.signature for name, own in measures.items()},
        "resamples": resamples,
    }
    return summary, samples


def _draws(size: int, resamples: int) -> Iterator[np.ndarray]:
    """How often each sentence is in each resampled test set."""
    random = np.random.default_rng(SEED)
    return (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(resamples))


def _interval(samples: np.ndarray) -> list[float]:
    return [round(float(x), 2) for x in np.percentile(samples, [2.5, 97.5])]


def _measures(
    translations: Sequence[str], references: Sequence[Words], language: Language
) -> dict[str, Measure]:
    # Blank lines at the end of the source may have no line among the references.
    translations = [line for line, own in zip(translations, references, strict=False) if own]
    references = [own for own in references if own]
    if len(translations) != len(references):
        raise ValueError(f"{len(translations)} translations of {len(references)} sentences")
    most = max(map(len, references))
    streams = [[own[k] if k < len(own) else None for own in references] for k in range(most)]

    lowercase = language.tokenizer.lowercase
    tokenizer = BLEU_TOKENIZERS.get(base_language(language.code), "13a")
    measures = {
        "bleu": _sacre(BLEU(lowercase, force=True, tokenize=tokenizer), translations, streams),
        "chrf": _sacre(CHRF(lowercase=lowercase), translations, streams),
    }
    words = list(
        zip(language.tokenize(translations), map(language.tokenize, references), strict=True)
    )
    signature = f"nrefs:{most}|case:{'lc' if lowercase else 'mixed'}|tok:{language.method}"
    for name, errors in (("wer", Levenshtein.distance), ("per", _unordered_errors)):
        # Against the nearest reference; among those equally near, the longest.
        nearest = [max((-errors(own, ref), len(ref)) for ref in refs) for own, refs in words]
        measures[name] = Measure(np.abs(nearest), lambda x: 100 * x[0] / max(x[1], 1), signature)
    return measures


def _sacre(metric: Any, translations: Sequence[str], streams: Any) -> Measure:
    """The two calls that sacreBLEU's own significance tests make."""
    return Measure(
        np.array(metric._extract_corpus_statistics(translations, streams)),
        lambda sums: metric._compute_score_from_stats(sums).score,
        str(metric.get_signature()),
    )


def _unordered_errors(words: Words, reference: Words) -> int:
    return max(len(words), len(reference)) - (Counter(words) & Counter(reference)).total()
