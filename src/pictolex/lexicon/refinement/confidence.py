"""The chance that an entry is right, and whether a run gave a dictionary at all.

A logistic model, fitted once on German and Czech corpora of many sizes, scrambled ones included.
A run needs no gold. The scores must be in log odds, with a `context` term.
"""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import special

from pictolex.corpus.tables import Corpus
from pictolex.lexicon.scores import Entries, Product, Scores
from pictolex.lexicon.table import Confidence, write_lexicon
from pictolex.storage.files import JsonFormat

# {"usable", "expected_precision", "message"}
VERDICT = JsonFormat("verdict", 1)
JUDGED_WORDS = 200
LEAST_PRECISION = 0.3
# The log odds that an entry is right grow with each of these.
WEIGHTS = {
    "bias": -5.95,
    "prominence": 1.6,  # the log of its height above the word's poorer candidates
    "lead": 0.43,  # over the word's next candidate, up to 4
    "lag": -0.2,  # behind the word's best candidate
    "rival": -0.14,  # its lag behind the source word that scores highest with this target, up to 10
    "agreement": 0.25,  # the mean context score of all the best pairs: do the corpora match at all?
    "sparseness": -55.0,  # one over the root of the smaller corpus's tokens
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Verdict:
    usable: bool
    expected_precision: float  # on the most frequent words that the user has not given
    message: str


def confidence_for(scores: Scores, source: Corpus, target: Corpus) -> Confidence:
    def confidence(targets: np.ndarray, values: np.ndarray) -> np.ndarray:
        known = _known(scores, targets)
        signs = _signs(scores, source, target, targets, values - np.maximum(known, 0))
        chances = special.expit(sum(WEIGHTS[name] * sign for name, sign in signs.items()))
        return np.minimum.accumulate(np.where(known == 0, chances, known > 0), axis=1)

    return confidence


def write_with_confidence(
    table: Path | str, verdict: Path | str, scores: Scores, source: Corpus, target: Corpus
) -> None:
    """Write the dictionary, and the verdict on it."""

    def confidence(targets: np.ndarray, values: np.ndarray) -> np.ndarray:
        chances = confidence_for(scores, source, target)(targets, values)
        found = _judge(chances[_known(scores, targets)[:, 0] <= 0, 0])
        log.log(logging.INFO if found.usable else logging.WARNING, "%s", found.message)
        VERDICT.write(verdict, vars(found))
        return chances

    write_lexicon(table, scores, confidence)


def _judge(chances: np.ndarray) -> Verdict:
    judged = chances[:JUDGED_WORDS]
    if not len(judged):
        return Verdict(True, 1.0, "Every word's translation is among the known pairs.")
    precision = round(float(judged.mean()), 2)
    share = f"about {precision:.0%} of the {len(judged)} most frequent words"
    if precision >= LEAST_PRECISION:
        return Verdict(True, precision, f"Expect {share} to be translated right.")
    return Verdict(
        False,
        precision,
        f"The two corpora share too little to give a dictionary: expect only {share} to be "
        "translated right. Check that each caption belongs to its photo and that both languages "
        "describe similar scenes, or add more captioned photos.",
    )


def _signs(
    scores: Scores, source: Corpus, target: Corpus, targets: np.ndarray, values: np.ndarray
) -> dict[str, np.ndarray | float]:
    ranked = -np.sort(-values, axis=1)
    best, second = ranked[:, :1], ranked[:, min(1, values.shape[1] - 1), None]
    poorer = np.median(ranked[:, values.shape[1] // 2 :], axis=1, keepdims=True)
    best_for_target = np.full(len(target.words), -np.inf)
    np.maximum.at(best_for_target, targets, values)
    context = scores.terms["context"]
    assert isinstance(context, Product)
    agreement = np.vecdot(context.source, context.target[targets[:, 0]])
    return {
        "bias": 1.0,
        "prominence": np.log1p(np.maximum(values - poorer, 0)),
        "lead": np.clip(values - second, 0, 4),
        "lag": best - values,
        "rival": np.minimum(best_for_target[targets] - values, 10),
        "agreement": np.average(agreement, weights=np.sqrt(source.counts)),
        "sparseness": min(source.counts.sum(), target.counts.sum()) ** -0.5,
    }


def _known(scores: Scores, targets: np.ndarray) -> np.ndarray:
    """Positive for each candidate that the user knows to be right, and negative for wrong."""
    known = scores.terms.get("known")
    if not isinstance(known, Entries):
        return np.zeros(targets.shape)
    return np.asarray(known.matrix[np.arange(len(targets))[:, None], targets].toarray())
