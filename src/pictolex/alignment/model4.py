"""Training Models 3 and 4 in one direction, and finding their best alignments."""

from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.classes import with_unknown_words
from pictolex.alignment.climbing import MAX_FERTILITY, MAX_JUMP, Counts, Model4Tables, climb
from pictolex.alignment.hmm import HmmAligner, Vocabulary, estimate_translation, make_lattice
from pictolex.alignment.lattice import null_probabilities
from pictolex.alignment.pairs import UNSEEN, Grid, WordPairs, index_pairs
from pictolex.alignment.threads import count_blocks, map_blocks

NEIGHBOUR_CUTOFF = 1e-3
# The counts that a word or class needs to depart from the rest.
FERTILITY_SMOOTHING, JUMP_SMOOTHING = 16.0, 20.0


@dataclass(frozen=True)
class Model4:
    """Generates a text's target from its source. It is Model 3 if its tables say so."""

    tables: Model4Tables
    jumps: np.ndarray  # of the HMM whose alignments the climb starts from

    def viterbi(self, bitext: Bitext, threads: int = 1) -> np.ndarray:
        """The source position of each target token in the best alignment found, or -1 for NULL.

        `bitext` has the model's word ids, and later ones for unknown words.
        """
        usable = (bitext.source.lengths > 0) & (bitext.target.lengths > 0)
        pairs, grid = index_pairs(bitext.select(usable))
        model = Model4(_carried(self.tables, pairs, *grid.words), self.jumps)
        links = model.start(grid, threads)
        # The same types as in training, so that the kernel is compiled once.
        unused = Counts(*(np.zeros((0,) * len(s), np.int64) for s in _shapes(model.tables)))
        map_blocks(
            lambda *block: climb(model.tables, grid, links, unused, 1.0, True, *block),
            len(grid.cells) - 1,
            threads,
        )
        everywhere = np.full_like(bitext.target.tokens, -1)
        everywhere[np.repeat(usable, bitext.target.lengths)] = links
        return everywhere

    def start(self, grid: Grid, threads: int) -> np.ndarray:
        """The HMM's alignments, with this model's lexicon. The other direction is a stand-in."""
        own = self.tables
        sides = (
            Vocabulary(np.ones(grid.words[0], np.float32), own.source_classes),
            Vocabulary(own.null, own.target_classes),
        )
        translation = np.stack([own.translation] * 2, axis=1)
        lattice = make_lattice(grid, translation, sides, np.stack([self.jumps] * 2))
        return lattice.likeliest_positions(threads)[0]


def train_direction(
    bitext: Bitext, hmm: HmmAligner, direction: int, model3_only: bool, threads: int
) -> Model4:
    """Direction 0 generates the target from the source. `bitext` is what `hmm` was trained on."""
    pairs, grid = index_pairs(bitext.swapped() if direction else bitext)
    given, emitted = hmm.sides[direction], hmm.sides[1 - direction]
    order = np.argsort(hmm.pairs.columns, kind="stable") if direction else slice(None)
    classes, widths = hmm.settings.classes, 2 * MAX_JUMP + 1
    tables = Model4Tables(
        *pairs,
        np.ascontiguousarray(hmm.translation[order, direction]),
        emitted.null,
        np.ones((len(given.null), MAX_FERTILITY + 1)),
        0.5,
        given.classes,
        emitted.classes,
        np.ones((classes + 1, classes, widths)),
        np.ones((classes, widths)),
        np.ones((widths, widths)),
        False,
    )
    assert hmm.jumps is not None
    model = Model4(tables, hmm.jumps[direction])

    # The HMM's alignments, as they are, give the first fertilities and distortions.
    links = model.start(grid, threads)
    tables = estimate(tables, expected_counts(tables, grid, links, threads, improve=False))
    tables = tables._replace(translation=model.tables.translation, null=model.tables.null)
    rounds = [True] * hmm.settings.model3_rounds
    rounds += [] if model3_only else [False] * hmm.settings.model4_rounds
    for model3 in tqdm(rounds, "Models 3 and 4", leave=False):
        tables = tables._replace(model3=model3)
        tables = estimate(tables, expected_counts(tables, grid, links, threads))
    return Model4(tables._replace(model3=model3_only), model.jumps)


def expected_counts(
    tables: Model4Tables,
    grid: Grid,
    links: np.ndarray,
    threads: int,
    improve: bool = True,
    cutoff: float = NEIGHBOUR_CUTOFF,
) -> Counts:
    """Climb from `links`, in place, and count around where that ends."""

    def count(start: int, stop: int, counts: tuple[np.ndarray, ...]) -> None:
        climb(tables, grid, links, Counts(*counts), cutoff, improve, start, stop)

    return Counts(*count_blocks(count, len(grid.cells) - 1, threads, _shapes(tables))[0])


def estimate(tables: Model4Tables, counts: Counts) -> Model4Tables:
    rows = WordPairs(tables.starts, tables.columns).rows
    jumps = np.arange(-MAX_JUMP, MAX_JUMP + 1)
    any_head = smooth(counts.head.sum(axis=(0, 1)), 1 / len(jumps), len(jumps))
    head_by_class = smooth(counts.head.sum(axis=0), any_head, JUMP_SMOOTHING)
    any_rest = smooth(counts.rest.sum(axis=0), (jumps > 0) / MAX_JUMP, MAX_JUMP)
    any_diagonal = smooth(counts.diagonal.sum(axis=0), 1 / len(jumps), len(jumps))
    any_fertility = smooth(counts.fertility.sum(axis=0), 1 / (MAX_FERTILITY + 1), 1)
    return tables._replace(
        translation=estimate_translation(counts.translation, rows),
        null=null_probabilities(counts.null),
        fertility=smooth(counts.fertility, any_fertility, FERTILITY_SMOOTHING),
        p1=float((counts.null.sum() + 1) / (counts.translation.sum() + 2)),
        head=smooth(counts.head, head_by_class, JUMP_SMOOTHING),
        rest=smooth(counts.rest, any_rest, JUMP_SMOOTHING),
        diagonal=smooth(counts.diagonal, any_diagonal, JUMP_SMOOTHING),
    )


def smooth(counts: np.ndarray, prior: np.ndarray | float, weight: float) -> np.ndarray:
    """Distributions over the last axis."""
    return np.asarray((counts + weight * prior) / (counts.sum(axis=-1, keepdims=True) + weight))


def _shapes(tables: Model4Tables) -> list[tuple[int, ...]]:
    return [getattr(tables, name).shape for name in Counts._fields]


def _carried(tables: Model4Tables, pairs: WordPairs, sources: int, targets: int) -> Model4Tables:
    """The tables for another text's pairs. Its unknown words get the mean fertility."""
    unknown = ((0, sources - len(tables.fertility)), (0, 0))
    null, target_classes = Vocabulary(tables.null, tables.target_classes).extended(targets)
    return tables._replace(
        **pairs._asdict(),
        translation=WordPairs(*tables[:2]).carry(tables.translation, pairs, UNSEEN),
        null=null,
        fertility=np.pad(tables.fertility, unknown, mode="mean"),
        source_classes=with_unknown_words(tables.source_classes, sources),
        target_classes=target_classes,
    )
