"""Cognates, loans, names and numbers."""

import numpy as np
from rapidfuzz import distance, process
from scipy import sparse

from pictolex.lexicon.refinement.relatives import plain
from pictolex.lexicon.scores import blocks


def spelling_evidence(source: list[str], target: list[str]) -> sparse.csr_array:
    source, target = [plain(word) for word in source], [plain(word) for word in target]
    parts = []
    for block in blocks(len(source), len(target)):
        alike = process.cdist(
            [source[word] for word in block],
            target,
            scorer=distance.Indel.normalized_similarity,
            score_cutoff=0.5,
            dtype=np.float32,
        )
        parts.append(sparse.csr_array(np.maximum(10.6 * alike**3 - 1, 0) + 5 * (alike == 1)))
    return sparse.vstack(parts, format="csr").astype(np.float32)
