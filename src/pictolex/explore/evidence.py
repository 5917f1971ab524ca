"""Why a candidate scored as it did: each term's share of its score."""

import numpy as np

from pictolex.lexicon.scores import Product, Scores, Term, blocks


def evidence(scores: Scores, sources: np.ndarray, targets: np.ndarray) -> dict[str, np.ndarray]:
    """Each term's value for the word pairs `sources[i]`, `targets[i]`."""
    found = {}
    for name, term in scores.terms.items():
        width = term.source.shape[1] if isinstance(term, Product) else len(scores.target_words)
        parts = [_values(term, sources[b], targets[b]) for b in blocks(len(sources), width)]
        found[name] = np.concatenate([np.zeros(0), *parts])
    return found


def _values(term: Term, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    if isinstance(term, Product):  # no need for whole rows
        return np.asarray((term.source[sources] * term.target[targets]).sum(axis=1))
    words, row = np.unique(sources, return_inverse=True)
    return np.asarray(term.rows(words)[row, targets])
