"""The pairs that one round trusts, from which the next round learns."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from pictolex.lexicon.refinement.matrices import tally
from pictolex.lexicon.refinement.usage import Usage

PER_LOG_SCENES = 1.5
FURTHEST_BEHIND = 10.0
SMALLEST_SHARE = 0.1


@dataclass(frozen=True)
class Anchors:
    """Many source words may share a target, and a source word may be split among a few."""

    sources: np.ndarray
    targets: np.ndarray  # each one's best
    table: sparse.csr_array  # source words × target words: shares


def choose_anchors(source: Usage, targets: np.ndarray, values: np.ndarray, share: float) -> Anchors:
    """The surest `share` of the source words, given each one's best targets and their scores."""
    best_for_target = np.full(targets.max() + 1, -np.inf)
    np.maximum.at(best_for_target, targets, values)
    behind = np.minimum(best_for_target[targets[:, 0]] - values[:, 0], FURTHEST_BEHIND)
    sureness = values[:, 0] - behind / 2 + PER_LOG_SCENES * np.log(source.scene_counts)
    chosen = np.argsort(-sureness, kind="stable")[: int(np.ceil(share * len(source)))]
    shares = special.softmax(values[chosen], axis=1)
    row, rank = np.nonzero(shares >= np.minimum(SMALLEST_SHARE, shares[:, :1]))
    shape = (len(source), len(best_for_target))
    table = tally(chosen[row], targets[chosen[row], rank], shape, shares[row, rank])
    return Anchors(chosen, targets[chosen, 0], table)
