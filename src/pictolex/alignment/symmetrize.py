"""One set of links from the two directions' alignments, by the heuristics of Koehn et al. 2003."""

import numpy as np

from pictolex.alignment.bitext import Bitext, offsets_of
from pictolex.alignment.links import Links
from pictolex.config.alignment import Symmetrization
from pictolex.storage.kernels import kernel

FORWARD, BACKWARD, BOTH = 1, 2, 3
NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))
# In the last step a link needs this many of its two words to be unlinked; 3 means never.
UNLINKED_WORDS = {"grow-diag": 3, "grow-diag-final": 1, "grow-diag-final-and": 2}


def symmetrize(
    bitext: Bitext, forward: np.ndarray, backward: np.ndarray, method: Symmetrization
) -> Links:
    """`forward` holds a source position or -1 for each target token; `backward` the reverse."""
    heights, widths = bitext.source.lengths, bitext.target.lengths
    cells = offsets_of(heights * widths)
    votes = np.zeros(cells[-1], np.uint8)
    for text, chosen, vote in (
        (bitext.target, forward, FORWARD),
        (bitext.source, backward, BACKWARD),
    ):
        tokens = np.flatnonzero(chosen >= 0)
        n = np.repeat(np.arange(len(text)), text.lengths)[tokens]
        own, other = tokens - text.offsets[n], chosen[tokens]
        i, j = (other, own) if vote == FORWARD else (own, other)
        votes[cells[n] + i * widths[n] + j] |= vote
    if method in UNLINKED_WORDS:
        linked = np.zeros((2, max(heights.max(initial=0), widths.max(initial=0))), np.int64)
        _grow(votes, cells, heights, widths, UNLINKED_WORDS[method], linked)
    return Links.from_cells(votes > 0 if method == "union" else votes == BOTH, bitext)


@kernel
def _grow(
    votes: np.ndarray,
    cells: np.ndarray,
    heights: np.ndarray,
    widths: np.ndarray,
    unlinked_words: int,
    linked: np.ndarray,
) -> None:
    """Raise to `BOTH` the links of one direction that are accepted."""
    for n in range(len(heights)):
        height, width = heights[n], widths[n]
        matrix = votes[cells[n] : cells[n + 1]].reshape(height, width)
        linked.fill(0)
        for i in range(height):
            for j in range(width):
                if matrix[i, j] == BOTH:
                    linked[0, i] = linked[1, j] = 1
        grown = True
        while grown:
            grown = False
            for i in range(height):
                for j in range(width):
                    if matrix[i, j] != BOTH:
                        continue
                    for down, across in NEIGHBOURS:
                        y, x = i + down, j + across
                        inside = 0 <= y < height and 0 <= x < width
                        if inside and matrix[y, x] and linked[0, y] + linked[1, x] < 2:
                            matrix[y, x], linked[0, y], linked[1, x], grown = BOTH, 1, 1, True
        for vote in (FORWARD, BACKWARD):
            for i in range(height):
                for j in range(width):
                    if matrix[i, j] == vote and 2 - linked[0, i] - linked[1, j] >= unlinked_words:
                        matrix[i, j], linked[0, i], linked[1, j] = BOTH, 1, 1
