"""The model's tables (section 3.1), laid end to end in one vector, and their M-step."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from pictolex.alignment.hmm import estimate_translation
from pictolex.alignment.model4 import smooth
from pictolex.alignment.pairs import UNSEEN, WordPairs
from pictolex.translation.beam.vocabulary import Vocabulary

# A jump over more chunks than this counts as one over this many.
MAX_JUMP = 10
NULL = -1


class Layout(NamedTuple):
    """Where each table starts. `ChunkModel.shapes` gives its axes; the last one sums to 1."""

    head: int
    chunk: int
    fertility: int
    head_choice: int
    deletion: int
    insertion: int
    reorder: int
    chunk_reorder: int
    null: int
    unseen: int  # stands just before `lexicon`, where the slot -1 finds it
    lexicon: int


class Tables(NamedTuple):
    """A model as kernels read it."""

    size: int
    e_class_count: int
    f_class_count: int
    at: Layout
    probabilities: np.ndarray
    e_classes: np.ndarray
    f_classes: np.ndarray
    alignment_starts: np.ndarray
    alignments: np.ndarray


@dataclass(frozen=True)
class ChunkModel:
    size: int
    vocabulary: Vocabulary
    probabilities: np.ndarray

    @classmethod
    def from_model4(
        cls,
        size: int,
        vocabulary: Vocabulary,
        lexicon: np.ndarray,
        null: np.ndarray,
        fertility: np.ndarray,
    ) -> "ChunkModel":
        """Model 4's lexicon and fertilities, with every other table uniform (section 3.3)."""
        shapes = cls(size, vocabulary, np.empty(0)).shapes.values()
        uniform = [np.full(math.prod(shape), 1 / shape[-1]) for shape in shapes]
        model = cls(size, vocabulary, np.concatenate(uniform))
        translated = fertility[:, 1 : size + 1].astype(np.float64) + UNSEEN
        model["fertility"][:-1] = translated / translated.sum(axis=1, keepdims=True)
        model["head_choice"][:] = 1 / np.arange(1, size + 1)
        model["null"][:] = np.maximum(np.append(null, 0), UNSEEN)
        model["unseen"][:] = UNSEEN
        model["lexicon"][:] = np.maximum(np.append(lexicon, 1), UNSEEN)
        return model

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        _, columns, e_classes, f_classes = self.vocabulary
        e_kinds, f_kinds = int(e_classes.max()) + 1, int(f_classes.max()) + 1
        offsets = 2 * self.size - 1
        return {
            "head": (len(e_classes), self.size + 1),  # ε(chunk size, or 0 | e)
            "chunk": (offsets, e_kinds, e_kinds),  # η(head's class | offset to it, class)
            "fertility": (len(e_classes), self.size),  # ν(φ - 1 | head)
            "head_choice": (self.size,),  # 1 / φ, which is not learnt
            "deletion": (e_kinds, e_kinds, 2),  # δ(deleted | class, head's class)
            "insertion": (e_kinds, self.size),  # ι(spurious words | head's class)
            # The extra class is NULL's in `reorder`, and the sentence start's in `chunk_reorder`.
            "reorder": (e_kinds + 1, f_kinds, offsets),  # ρ(offset from f's head | classes)
            "chunk_reorder": (e_kinds + 1, f_kinds, 2 * MAX_JUMP + 1),  # ϱ(jump | heads' classes)
            "null": (len(f_classes),),  # τ(f | NULL)
            "unseen": (1,),
            "lexicon": (len(columns),),  # τ(f | e), by slot
        }

    @cached_property
    def layout(self) -> Layout:
        sizes = [math.prod(self.shapes[name]) for name in Layout._fields]
        return Layout(*accumulate(sizes[:-1], initial=0))

    def __getitem__(self, name: str) -> np.ndarray:
        return self.part(self.probabilities, name)

    def part(self, vector: np.ndarray, name: str) -> np.ndarray:
        """A view of one table in a vector of probabilities or of counts."""
        start, shape = getattr(self.layout, name), self.shapes[name]
        return vector[start : start + math.prod(shape)].reshape(shape)

    @cached_property
    def tables(self) -> Tables:
        return Tables(
            self.size,
            self.shapes["insertion"][0],
            self.shapes["reorder"][1],
            self.layout,
            self.probabilities,
            self.vocabulary.e_classes,
            self.vocabulary.f_classes,
            *_word_alignments(self.size),
        )

    def maximized(self, counts: np.ndarray, smoothing: float) -> "ChunkModel":
        """The M-step. Each row gets `smoothing` counts more, spread as in the rows like it."""
        new = ChunkModel(self.size, self.vocabulary, self.probabilities.copy())
        classes = self.vocabulary.e_classes
        for name in ("head", "fertility"):
            own = self.part(counts, name)
            by_class = np.zeros((classes.max() + 1, own.shape[1]))
            np.add.at(by_class, classes, own)
            new[name][:] = smooth(own, _backed_off(by_class, smoothing)[classes], smoothing)
        for name in ("chunk", "deletion", "insertion", "reorder", "chunk_reorder", "null"):
            new[name][:] = _backed_off(self.part(counts, name), smoothing)
        rows = WordPairs(*self.vocabulary[:2]).rows
        lexicon = self.part(counts, "lexicon") + LEXICON_MEMORY * self["lexicon"]
        new["lexicon"][:] = estimate_translation(lexicon, rows)
        new["lexicon"][-1] = 1  # the unknown word
        return new


# The last round's lexicon is worth this many counts a word. Without it, a pair that one round's
# neighbourhoods happen to miss could never return.
LEXICON_MEMORY = 0.1


def _backed_off(counts: np.ndarray, weight: float) -> np.ndarray:
    """Smooths towards the table without its first condition, and so on down to the uniform."""
    prior = _backed_off(counts.sum(axis=0), weight) if counts.ndim > 1 else 1 / len(counts)
    return smooth(counts, prior, weight)


@cache
def _word_alignments(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Every word alignment of a chunk pair, by e's length and head, then f's length and head.

    The heads are linked, and e's other words yield one word at most. A row holds the position in e
    of each word of f (or NULL), the head's fertility, the spurious words, and e's kept words
    as bits.
    """
    starts, rows = [0], []
    for e_last, e_head, f_last, f_head in product(range(size), repeat=4):
        if e_head <= e_last and f_head <= f_last:
            for others in product(range(NULL, e_last + 1), repeat=f_last):
                links = [*others[:f_head], e_head, *others[f_head:]]
                kept = [i for i in others if i not in (NULL, e_head)]
                if len(set(kept)) == len(kept):
                    totals = [links.count(e_head), links.count(NULL), sum(1 << i for i in kept)]
                    rows.append(links + [NULL] * (size - len(links)) + totals)
        starts.append(len(rows))
    return np.array(starts), np.array(rows, np.int32)
