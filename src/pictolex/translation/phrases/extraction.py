"""Every phrase pair that the word links allow, with where it stood among its neighbours."""

import numpy as np

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.links import Links
from pictolex.alignment.threads import map_blocks
from pictolex.storage.kernels import lean_kernel

# Where a phrase's source words lie, seen from those of the phrase before it. A step over words
# that are already translated is no jump, which approximates Galley and Manning's (2008) blocks.
MONOTONE, SWAP, JUMP_RIGHT, JUMP_LEFT = range(4)
ORIENTATIONS = 4

OCCURRENCE = np.dtype(
    [
        ("source", np.int32),  # positions in the whole text
        ("target", np.int32),
        ("source_length", np.int8),
        ("target_length", np.int8),
        ("before", np.int8),  # its own orientation
        ("after", np.int8),  # that of the next phrase
    ],
    align=True,
)


def extract(bitext: Bitext, links: Links, longest: int, threads: int = 1) -> np.ndarray:
    """Occurrences of pairs with up to `longest` words a side (Koehn, Och and Marcu 2003)."""
    source, target = bitext.source.offsets, bitext.target.offsets
    first_target, last_target = _reach(links, source, 0)
    first_source, last_source = _reach(links, target, 1)

    def work(start: int, stop: int) -> np.ndarray:
        reach = first_target, last_target, first_source, last_source
        block = source[start : stop + 1], target[start : stop + 1]
        found = np.empty(2 * longest * (source[stop] - source[start]), OCCURRENCE)
        while (count := _extract(*block, *reach, longest, found)) > len(found):
            found = np.empty(count, OCCURRENCE)
        return found[:count].copy()

    return np.concatenate(map_blocks(work, len(bitext), threads, 1024))


def _reach(links: Links, offsets: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The first and last position that each word links to; the last is -1 where there is none."""
    words = offsets[links.sentences] + links.pairs[:, side]
    first, last = np.full(offsets[-1], 2**30, np.int32), np.full(offsets[-1], -1, np.int32)
    np.minimum.at(first, words, links.pairs[:, 1 - side])
    np.maximum.at(last, words, links.pairs[:, 1 - side])
    return first, last


@lean_kernel
def _orientation(
    first_target: np.ndarray, done: int, start: int, end: int, next_start: int, next_end: int
) -> int:
    """Of one source span after another, once `done` target words are written."""
    rightwards = next_start >= end
    for i in range(end if rightwards else next_end, next_start if rightwards else start):
        if done <= first_target[i] < 2**30:
            return JUMP_RIGHT if rightwards else JUMP_LEFT
    return MONOTONE if rightwards else SWAP


@lean_kernel
def _extract(
    source_offsets: np.ndarray,
    target_offsets: np.ndarray,
    first_targets: np.ndarray,
    last_targets: np.ndarray,
    first_sources: np.ndarray,
    last_sources: np.ndarray,
    longest: int,
    found: np.ndarray,
) -> int:
    """Returns how many there are, even if `found` is too short for them."""
    count = 0
    for pair in range(len(source_offsets) - 1):
        source, target = source_offsets[pair], target_offsets[pair]
        n, m = source_offsets[pair + 1] - source, target_offsets[pair + 1] - target
        first_target, last_target = first_targets[source:], last_targets[source:]
        first_source, last_source = first_sources[target:], last_sources[target:]
        for start in range(n):
            low, high = m, -1
            for end in range(start + 1, min(start + longest, n) + 1):
                low, high = min(low, first_target[end - 1]), max(high, last_target[end - 1])
                if high - low >= longest:
                    break
                consistent = high >= 0
                for j in range(low, high + 1):
                    consistent &= first_source[j] >= start and last_source[j] < end
                if not consistent:
                    continue
                # The linked target words on either side. Those between may join the phrase.
                left, right = low - 1, high + 1
                while left >= 0 and last_source[left] < 0:
                    left -= 1
                while right < m and last_source[right] < 0:
                    right += 1
                a, b = (first_source[left], last_source[left] + 1) if left >= 0 else (0, 0)
                before = _orientation(first_target, low, a, b, start, end)
                a, b = (first_source[right], last_source[right] + 1) if right < m else (n, n)
                after = _orientation(first_target, high + 1, start, end, a, b)
                for first in range(max(left + 1, high + 1 - longest), low + 1):
                    for stop in range(high + 1, min(right, first + longest) + 1):
                        if count < len(found):
                            new = found[count]
                            new.source, new.source_length = source + start, end - start
                            new.target, new.target_length = target + first, stop - first
                            new.before, new.after = before, after
                        count += 1
    return count
