"""The best distinct translations in each sentence's lattice, by A* from its end."""

from dataclasses import dataclass

import numpy as np

from pictolex.alignment.bitext import offsets_of
from pictolex.alignment.threads import map_blocks
from pictolex.storage.kernels import lean_kernel
from pictolex.translation.phrases.heap import ENTRY, drop_top, push
from pictolex.translation.phrases.search import (
    HASH,
    NODE,
    NONE,
    ROOT,
    Lattice,
    Space,
    empty_lattice,
    search,
)

# A path from a node to the end of the sentence; `words` is a hash of what follows the node.
_SUFFIX = np.dtype([("node", np.int32), ("rest", np.int32), ("words", np.int64)], align=True)
# Many paths spell one translation. This bounds the work spent on finding each new one.
_SUFFIXES_EACH = 200
_TRIES_A_BLOCK = 2**15


@dataclass(frozen=True)
class Paths:
    """Path `p` is the nodes `steps[offsets[p] : offsets[p + 1]]`. A sentence's best is first."""

    steps: np.ndarray
    offsets: np.ndarray
    scores: np.ndarray
    sentences: np.ndarray


def best_paths(space: Space, offsets: np.ndarray, count: int, threads: int) -> Paths:
    """Up to `count` paths for each sentence. None may be empty or over `LONGEST_SENTENCE`."""

    def work(start: int, stop: int) -> tuple[np.ndarray, ...]:
        lengths = np.diff(offsets[start : stop + 1])
        lattice = empty_lattice(space, int(lengths.max()))
        room = len(lattice.nodes) + _SUFFIXES_EACH * count
        suffixes, queue = np.empty(room, _SUFFIX), np.empty(room, ENTRY)
        seen = np.empty(2 << room.bit_length() if count > 1 else 0, np.int64)
        steps = np.empty(count * lengths.sum(), NODE)
        sizes = np.zeros((stop - start, count), np.int64)
        scores = np.zeros(sizes.shape)
        block = offsets[start : stop + 1]
        used = _decode(space, lattice, block, suffixes, queue, seen, steps, sizes, scores)
        return steps[:used].copy(), sizes[sizes > 0], scores[sizes > 0], start + sizes.nonzero()[0]

    blocks = map_blocks(work, len(offsets) - 1, threads, _TRIES_A_BLOCK // space.tries + 1)
    steps, sizes, scores, sentences = map(np.concatenate, zip(*blocks, strict=True))
    return Paths(steps, offsets_of(sizes), scores, sentences)


@lean_kernel
def _is_new(seen: np.ndarray, key: int) -> bool:
    key = key * HASH | 1
    at = key >> 32 & len(seen) - 1
    while seen[at]:
        if seen[at] == key:
            return False
        at = at + 1 & len(seen) - 1
    seen[at] = key
    return True


@lean_kernel
def _decode(
    space: Space,
    lattice: Lattice,
    offsets: np.ndarray,
    suffixes: np.ndarray,
    queue: np.ndarray,
    seen: np.ndarray,
    steps: np.ndarray,
    sizes: np.ndarray,
    scores: np.ndarray,
) -> int:
    """Follows each queued suffix back along the best nodes, and queues their rivals."""
    nodes, count, used = lattice.nodes, sizes.shape[1], 0
    for sentence in range(len(sizes)):
        length = offsets[sentence + 1] - offsets[sentence]
        best = search(space, lattice, offsets[sentence], length)
        for at in range(len(seen)):
            seen[at] = 0
        score, suffix, words = np.float64(nodes[best].score), NONE, 0
        made = queued = found = 0
        while True:
            # Extend `suffix` by `best`, or else take up the next suffix in the queue.
            if best != NONE:
                rival = nodes[best].rival if count > 1 else NONE
                while rival != NONE and made < len(suffixes) - length:
                    detour = suffixes[made]
                    detour.node, detour.rest, detour.words = rival, suffix, words
                    loss = nodes[best].score - nodes[rival].score
                    queued = push(queue, queued, score - loss, made)
                    rival, made = nodes[rival].rival, made + 1
                suffixes[made].node, suffixes[made].rest = best, suffix
                suffix, made = made, made + 1
            elif queued and found < count and made < len(suffixes) - length:
                score, suffix = queue[0].priority, queue[0].item
                words = suffixes[suffix].words
                queued = drop_top(queue, queued)
            else:
                break
            node = nodes[suffixes[suffix].node]
            option = space.options[node.option]
            for at in range(option.stop - 1, option.first - 1, -1):
                words = (words + space.words[at] + 2) * HASH
                words ^= words >> 29 & 0x7FFFFFFFF
            best = node.previous
            if count > 1 and not _is_new(seen, words + best):
                best = NONE
            elif best == ROOT:
                while suffix != NONE:
                    steps[used] = nodes[suffixes[suffix].node]
                    suffix, used = suffixes[suffix].rest, used + 1
                    sizes[sentence, found] += 1
                scores[sentence, found] = score
                best, found = NONE, found + 1
    return used
