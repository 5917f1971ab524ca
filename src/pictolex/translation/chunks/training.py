"""EM for the chunk model (section 3.3)."""

import logging

import numpy as np
from tqdm import trange

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.climbing import Model4Tables
from pictolex.alignment.pairs import Grid, WordPairs, index_pairs
from pictolex.alignment.threads import count_blocks
from pictolex.config.chunks import ChunkModelSettings
from pictolex.errors import PictolexError
from pictolex.storage.kernels import kernel
from pictolex.translation.beam.bits import MAX_WORDS
from pictolex.translation.beam.vocabulary import with_unknown_word
from pictolex.translation.chunks.chart import Chart
from pictolex.translation.chunks.chunkings import Chunkings
from pictolex.translation.chunks.inside import Pair, factor_room
from pictolex.translation.chunks.neighbours import Pool, admit, climb, expect, new_pool
from pictolex.translation.chunks.starts import BEAM, PARTIAL, admit_starts
from pictolex.translation.chunks.tables import ChunkModel, Tables

# The other rounds climb only from the last round's Viterbi chunking, which is much cheaper.
ROUNDS_BETWEEN_SEARCHES = 3
_MAX_MOVES = 256

log = logging.getLogger(__name__)


def train_chunk_model(
    bitext: Bitext, model4: Model4Tables, settings: ChunkModelSettings, threads: int = 1
) -> tuple[ChunkModel, Chunkings]:
    """The model, and its Viterbi chunking of `bitext`. `model4` generates source from target."""
    model = ChunkModel.from_model4(
        settings.size,
        with_unknown_word(model4),
        model4.translation,
        model4.null,
        model4.fertility,
    )
    step = ExpectationStep(bitext, model, threads)
    if not step.words:
        raise PictolexError(
            f"No sentence pair can be cut into chunks of up to {settings.size} words. Each side "
            f"needs 1 to {MAX_WORDS} words, and at most {settings.size} times the other's."
        )
    for done in trange(settings.rounds + 1, desc="Chunk model", unit="round"):
        counts, likelihood = step(model, settings.reach, done % ROUNDS_BETWEEN_SEARCHES == 0)
        log.info("After %d rounds: perplexity %.2f", done, np.exp(-likelihood / step.words))
        if done < settings.rounds:
            model = model.maximized(counts, settings.smoothing)
    return model, step.chunkings


class ExpectationStep:
    """The E-step over one text. It keeps each pair's Viterbi chunking for the next call."""

    def __init__(self, bitext: Bitext, model: ChunkModel, threads: int = 1) -> None:
        e_lengths, f_lengths = bitext.target.lengths, bitext.source.lengths
        balanced = np.maximum(e_lengths, f_lengths) <= model.size * np.minimum(e_lengths, f_lengths)
        self._rows = np.flatnonzero(bitext.usable(MAX_WORDS) & balanced)
        usable = bitext.select(self._rows).swapped()
        pairs, grid = index_pairs(usable)
        known = WordPairs(*model.vocabulary[:2])
        slots = known.carry(np.arange(len(known.columns), dtype=np.int32), pairs, -1)
        self._grid = grid._replace(slots=slots[grid.slots])
        self._threads = threads
        self.words = len(usable.target.tokens)
        self.chunkings = Chunkings(bitext, np.zeros(len(bitext.target.tokens), np.int64))

    def __call__(self, model: ChunkModel, reach: float, search: bool) -> tuple[np.ndarray, float]:
        """The expected counts and the log-likelihood. The first call must `search`."""
        tables, places = model.tables, self.chunkings.bitext.target.offsets[self._rows]

        def work(start: int, stop: int, counts: tuple[np.ndarray, ...]) -> float:
            pool, factors = new_pool(reach), factor_room(tables)
            stacks = np.empty((MAX_WORDS + 1, BEAM), PARTIAL)
            return _expect_block(
                tables, self._grid, pool, factors, stacks, search,
                self.chunkings.chunks, places, counts[0], start, stop,
            )  # fmt: skip

        shapes = [len(model.probabilities)]
        (counts,), likelihood = count_blocks(work, len(self._rows), self._threads, shapes)
        return counts, likelihood


@kernel
def _expect_block(
    tables: Tables,
    grid: Grid,
    pool: Pool,
    factors: np.ndarray,
    stacks: np.ndarray,
    search: bool,
    viterbi: np.ndarray,
    places: np.ndarray,
    counts: np.ndarray,
    start: int,
    stop: int,
) -> float:
    likelihood, size, moves = 0.0, tables.size, np.empty((_MAX_MOVES, 3), np.int64)
    for n in range(start, stop):
        e = grid.source[grid.source_offsets[n] : grid.source_offsets[n + 1]]
        f = grid.target[grid.target_offsets[n] : grid.target_offsets[n + 1]]
        slots = grid.slots[grid.cells[n] : grid.cells[n + 1]].reshape(len(e), len(f))
        pair = Pair(e, f, slots, factors)
        chart = Chart(
            np.zeros((len(e) * size * size, len(f) * size * size)),
            np.zeros((len(e) * size, len(f) * size), np.int64),
        )
        pool.state[0] = 0
        if viterbi[places[n]]:
            for k in range(len(e)):
                pool.chunkings[0, k] = viterbi[places[n] + k]
            pool.chunkings[0, len(e)] = 0
            admit(tables, pair, chart, pool)
        if search:
            admit_starts(tables, pair, chart, pool, stacks)
        climb(tables, pair, chart, pool, moves)
        likelihood += expect(tables, pair, pool, counts)
        chunk = 1
        for k in range(len(e)):
            chunk = pool.chunkings[pool.state[1], k] if chunk else 0
            viterbi[places[n] + k] = chunk
    return likelihood
